// Uses the loaders alone, with no kiln_init() and no interrupts. The host then looks at the two
// memories: ps1.bats says what the disc holds.
#include "runtime/ps1/hardware.h"
#include "tests/support/random.h"
#include "tests/target/ps1/report.h"

// The pattern runs into the work area of the reverb that a BIOS leaves running.
enum { GUARD = 0xA5, PATTERN_ADDRESS = 0x70000, SOUND_ADDRESS = 0x1010, BANK_ADDRESS = 0x20008 };

static KilnMemory memory;
static KilnBytes pattern; // random bytes, of an odd size
static _Alignas(4) uint8_t buffer[64 * 1024];

static uint8_t *guarded(size_t size) {
    for (size_t i = 0; i < size + 8; i++)
        buffer[i] = GUARD;
    return buffer;
}

static bool holds(const uint8_t *at, const uint8_t *wanted, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (at[i] != wanted[i])
            return false;
    return at[size] == GUARD;
}

static KilnBytes misaligned(KilnBytes file, size_t by) {
    for (size_t i = 0; i < file.size; i++)
        buffer[by + i] = file.data[i];
    return (KilnBytes){buffer + by, file.size};
}

static void any_rectangle_comes_back(void) {
    Random random = {1};
    for (int i = 0; i < 60; i++) {
        const KilnArea area = {random_between(&random, 0, 200), random_between(&random, 0, 200),
                               random_between(&random, 1, 40), random_between(&random, 1, 12)};
        const uint8_t *const source = pattern.data + i % 4;
        const size_t size = 2 * (size_t)(area.width * area.height);
        uint8_t *const copy = guarded(size) + i / 4 % 4;
        EXPECT(kiln_vram_write(area, source), KILN_OK);
        EXPECT(kiln_vram_read(area, copy), KILN_OK);
        EXPECT(holds(copy, source, size), true);
    }
    EXPECT(kiln_vram_write((KilnArea){1000, 0, 25, 1}, buffer), KILN_BAD_ARGUMENT);
    EXPECT(kiln_vram_write((KilnArea){0, -1, 1, 1}, buffer), KILN_BAD_ARGUMENT);
    EXPECT(kiln_vram_read((KilnArea){0, 0, 0, 1}, buffer), KILN_BAD_ARGUMENT);
}

static void load_textures(void) {
    static const char *const paths[] = {"TIM/4.TIM", "/tim/8.tim", "\\TIM\\16.TIM;1", "tim/24.TIM"};
    for (size_t i = 0; i < KILN_COUNT(paths); i++) {
        const KilnBytes file = misaligned(read_file(paths[i], &memory), i);
        KilnTexture texture;
        for (size_t size = 0; size < file.size - 3; size += 1 + size / 8)
            EXPECT(kiln_texture_load(&texture, (KilnBytes){file.data, size}) != KILN_OK, true);
        EXPECT(kiln_texture_load(&texture, file), KILN_OK);
        report("texture %u %u %u %u", texture.page, texture.u, texture.v, texture.height);
    }
}

// Pieces go in from the top down, so one that ran over would spoil the piece before it.
static void load_sounds(void) {
    Random random = {2};
    for (size_t end = pattern.size / 8 * 8, i = 0; end; i++) {
        const size_t wanted = 8 * (size_t)random_between(&random, 1, 60),
                     size = KILN_MIN(wanted, end);
        end -= size;
        const KilnBytes piece = misaligned(kiln_slice(pattern, end, size), i % 3 ? 0 : i % 4);
        EXPECT(kiln_sound_ram_write(PATTERN_ADDRESS + end, piece), KILN_OK);
    }
    EXPECT(kiln_sound_ram_write(0x7FFF8, kiln_slice(pattern, 0, 16)), KILN_NO_ROOM);
    EXPECT(kiln_sound_ram_write(0x2004, kiln_slice(pattern, 0, 16)), KILN_BAD_ARGUMENT);

    static KilnSoundBank bank;
    KilnSound sound;
    const KilnBytes vag = read_file("A.VAG", &memory), vab = read_file("A.VAB", &memory);
    EXPECT(kiln_sound_load(&sound, kiln_slice(vag, 0, vag.size / 2), 0x60000), KILN_TRUNCATED);
    EXPECT(kiln_bank_load(&bank, kiln_slice(vab, 0, vab.size - 99), 0x60000), KILN_TRUNCATED);
    EXPECT(kiln_sound_load(&sound, vab, 0x60000), KILN_WRONG_FORMAT);
    EXPECT(kiln_sound_load(&sound, vag, SOUND_ADDRESS), KILN_OK);
    EXPECT(kiln_bank_load(&bank, vab, BANK_ADDRESS), KILN_OK);
}

static KilnStatus try_file(KilnFile *file, const char *path, size_t capacity) {
    kiln_file_read(file, path, guarded(capacity), capacity);
    return kiln_file_wait(file);
}

static void the_drive_reports_and_recovers(void) {
    KilnFile file;
    EXPECT(try_file(&file, "MISSING.BIN", 8), KILN_NOT_FOUND);
    EXPECT(try_file(&file, "TIM", 8), KILN_NOT_FOUND);
    EXPECT(try_file(&file, "A.VAG/X", 8), KILN_NOT_FOUND);
    EXPECT(try_file(&file, "MANY/F99.TXT", 8), KILN_OK); // in a directory's third sector
    EXPECT(holds(buffer, (const uint8_t *)"99", 2), true);
    EXPECT(try_file(&file, "PATTERN.BIN", pattern.size - 1), KILN_NO_ROOM);
    EXPECT(kiln_cd_read(file.lba, buffer + 1, 4), KILN_BAD_ARGUMENT);

    // The data track is followed by an audio track, which cannot be read as data.
    EXPECT(kiln_cd_read(16, buffer, 2048), KILN_OK);
    EXPECT(kiln_cd_wait(), KILN_OK);
    EXPECT(kiln_cd_read(kiln_le32(buffer + 80) - 20, guarded(0), 2048), KILN_OK);
    EXPECT(kiln_cd_wait(), KILN_DEVICE_ERROR);
    EXPECT(buffer[0], GUARD);

    // Polled too seldom, the drive skips sectors, which must be noticed and read again.
    kiln_file_read(&file, "PATTERN.BIN", guarded(pattern.size), pattern.size);
    for (int polls = 0; kiln_file_poll(&file) == KILN_BUSY; polls++)
        spin(polls % 32 ? 20000 : 1500000);
    EXPECT(file.status, KILN_OK);
    EXPECT(holds(buffer, pattern.data, pattern.size), true);
}

int main(void) {
    memory = (KilnMemory){(uint8_t *)0x80100000, (uint8_t *)0x801F0000};
    const uint32_t interrupts = IRQ_MASK & 0x7FF;
    pattern = read_file("PATTERN.BIN", &memory);
    any_rectangle_comes_back();
    load_textures();
    load_sounds();
    the_drive_reports_and_recovers();
    EXPECT(IRQ_MASK & 0x7FF, interrupts);
    finish();
}
