// A scrolling screen with 50 sprites and 16 voices, at 30 frames a second, while one scene after
// another is read and unpacked and a stream plays. It prints what it managed.
#include "runtime/n64dd/kiln_n64dd.h"
#include "tests/target/n64dd/log.h"

enum { FRAMES = 150, SPRITES = 50, VOICES = 16, SCENE_BYTES = 1024 * 1024 };

static KilnPagedMap wall;
static KilnPagedSheet flame;

static void draw(int32_t frame) {
    const KilnSurface *screen = kiln_n64_screen();
    kiln_draw_clear(screen, 0);
    kiln_draw_layer(screen, &wall, 0, 3 * frame, frame % 16, 0);
    for (int32_t i = 0; i < SPRITES; i++)
        kiln_draw_animation(screen, &flame, "burn", (uint32_t)(33 * frame + 70 * i),
                            (KilnPlace){.x = 29 * (i % 10) + frame % 8, .y = 46 * (i / 10)});
}

static uint32_t count_voices(const KilnMixer *mixer) {
    uint32_t count = 0;
    for (int voice = 0; voice < KILN_VOICE_COUNT; voice++)
        count += mixer->pool.voices[voice].level != 0;
    return count;
}

int main(void) {
    static uint8_t directory[4096];
    static _Alignas(KILN_ARCHIVE_ALIGNMENT) uint8_t assets[SCENE_BYTES], next[SCENE_BYTES];
    static KilnVab bank;
    static KilnStream stream;
    static KilnDdScene load;
    kiln_n64_start(&(KilnN64Setup){
        .directory = directory, .directory_capacity = sizeof directory, .interval = 2});
    KilnMixer *mixer = kiln_n64_start_sound(22050);
    KilnArchive scene;
    if (kiln_n64_load("main.kar", assets, sizeof assets, &scene) != KILN_OK ||
        kiln_find_map(&scene, "full.kmp", &wall) != KILN_OK ||
        kiln_find_sheet(&scene, "flame.ksp", &flame) != KILN_OK ||
        kiln_find_bank(&scene, "music/instruments.vab", &bank) != KILN_OK) {
        print("exit 1\n");
        return 1;
    }
    const bool streams = kiln_n64_pad(0).held & KILN_N64_Z;
    if (streams)
        kiln_n64_play_stream(&stream, "long.vag", false);
    // The pad's sample loops, and is at its own rate on key 69.
    for (unsigned i = 0; i < VOICES && !streams; i++)
        kiln_mixer_play_note(mixer, &bank, 2, 61 + i, 40, 8 * i);

    uint32_t scenes = 0, busy_frames = 0, fewest_voices = KILN_VOICE_COUNT, start = 0;
    for (int32_t frame = -4; frame < FRAMES; frame++) {
        if (kiln_dd_scene_status(&load) != KILN_BUSY) {
            scenes += load.archive.count == scene.count;
            kiln_dd_load_scene(kiln_n64_disk(), &load, "main.kar", next, sizeof next);
        }
        draw(frame + 4);
        kiln_n64_show_frame();
        if (frame < 0) {
            start = kiln_n64_vblanks();
            continue;
        }
        busy_frames += kiln_dd_scene_status(&load) == KILN_BUSY;
        fewest_voices = KILN_MIN(fewest_voices, count_voices(mixer));
    }
    print_line("vblanks for 150 frames: ", kiln_n64_vblanks() - start);
    print_line("fewest voices: ", fewest_voices);
    print_line("frames with the disk busy: ", busy_frames);
    print_line("kilobytes loaded: ", scenes * scene.file_size / 1024);
    print_line("gaps in the stream: ", stream.gaps);
    print("exit 0\n");
    return 0;
}
