// Loads the released game's title scene, whole and damaged, and draws from its tables for the host
// to see.
#include "formats/crc32.h"
#include "formats/tim.h"
#include "tests/target/ps1/report.h"

static void damage_is_refused(KilnMemory memory) {
    KilnMemory rest = memory;
    const KilnBytes file = read_file("TITLE.KAR", &rest);
    uint8_t *const bytes = (uint8_t *)file.data;
    KilnScene scene;
    KilnTexture texture;
    EXPECT(kiln_scene_load(&scene, "NONE.KAR", memory), KILN_NOT_FOUND);
    EXPECT(kiln_scene_load(&scene, "TITLE.KAR", (KilnMemory){bytes, bytes + 9999}), KILN_NO_ROOM);
    EXPECT(kiln_shortfall().needed, file.size);
    EXPECT(kiln_shortfall().free, 9999);
    EXPECT(kiln_scene_unpack(&scene, file.size - 2048, memory), KILN_TRUNCATED);
    bytes[40] ^= 1;
    EXPECT(kiln_scene_unpack(&scene, file.size, memory), KILN_BAD_CHECKSUM);
    bytes[40] ^= 1;
    bytes[file.size - 2049] ^= 1;
    EXPECT(kiln_scene_unpack(&scene, file.size, memory), KILN_BAD_CHECKSUM);
    EXPECT(kiln_scene_texture(&scene, "ui/hills.tim", &texture), KILN_NOT_FOUND);
}

// A later release may add a kind, and put it anywhere: here it is last, after what is uploaded.
static void an_unknown_kind_is_kept_as_a_file(KilnMemory memory) {
    KilnMemory rest = memory;
    const KilnBytes file = read_file("TITLE.KAR", &rest);
    uint8_t *const bytes = (uint8_t *)file.data;
    KilnScene scene;
    KILN_MUST(kiln_archive_open(file, &scene.archive));
    const uint32_t last = scene.archive.count - 1;
    const KilnArchiveEntry entry = kiln_archive_entry(&scene.archive, last);
    kiln_put_le32(bytes + KILN_ARCHIVE_HEADER_SIZE + last * KILN_ARCHIVE_ENTRY_SIZE + 4, 1000);
    kiln_put_le32(bytes + KILN_ARCHIVE_AT_CRC,
                  kiln_crc32(0, kiln_slice(file, KILN_ARCHIVE_AT_COUNT,
                                           scene.archive.directory.size - KILN_ARCHIVE_AT_COUNT)));
    KilnBytes kept;
    KilnSound sound;
    KilnTim tim;
    EXPECT(kiln_scene_unpack(&scene, file.size, memory), KILN_OK);
    EXPECT(kiln_scene_file(&scene, entry.name, &kept), KILN_OK);
    EXPECT(kept.size, entry.size);
    EXPECT(kiln_tim_view(kept, &tim), KILN_OK);
    EXPECT(kiln_scene_sound(&scene, "sfx/chime.vag", &sound), KILN_OK);
}

int main(void) {
    KilnMemory memory = kiln_free_memory();
    KILN_MUST(kiln_init(&(KilnSetup){0}, &memory));
    damage_is_refused(memory);
    an_unknown_kind_is_kept_as_a_file(memory);

    KilnScene scene;
    KilnMap wall;
    KilnSpriteSheet flame;
    KilnTypeface font;
    KilnSound sound;
    KilnBytes file;
    EXPECT(kiln_scene_load(&scene, "TITLE.KAR", memory), KILN_OK);
    EXPECT(scene.memory.next - memory.next < (int32_t)scene.archive.loaded_size / 4, true);
    for (uint8_t *at = scene.memory.next; at < memory.next + scene.archive.loaded_size; at++)
        *at = 0xEE; // what was dropped is not needed
    EXPECT(kiln_scene_map(&scene, "title/wall.kmp", &wall), KILN_OK);
    EXPECT(kiln_scene_sheet(&scene, "ui/flame.ksp", &flame), KILN_OK);
    EXPECT(kiln_scene_typeface(&scene, "ui/font.kfn", &font), KILN_OK);
    EXPECT(kiln_scene_sound(&scene, "sfx/chime.vag", &sound), KILN_OK);
    EXPECT(sound.pitch, 0x800);
    EXPECT(kiln_scene_sound(&scene, "ui/font.tim", &sound), KILN_WRONG_FORMAT);
    EXPECT(kiln_scene_file(&scene, "ui/font.tim", &file), KILN_WRONG_FORMAT);
    EXPECT(kiln_text_width(&font, "AB\xC3\xA9"), 2 * 7); // it has no glyph for the accented e

    for (int frame = 0; frame < 4; frame++) {
        kiln_map_layer(KILN_BACKDROP, &wall, 0, 5, -100, 0);
        kiln_animation(0, &flame, "burn", (8 + 3) * 70, &(KilnLook){200, 10});
        kiln_text(KILN_OVERLAY, &font, &(KilnLook){20, 20}, "A\n%cB", 'A');
        kiln_show_frame();
    }
    finish();
}
