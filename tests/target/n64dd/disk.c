// The disk thread alone, as a game with its own video uses it. It loads the example's scene and
// reads every file on the disk while it keeps up its frames, then counts this run in a save slot.
#include "disk.h"
#include "assets.h"
#include "formats/crc32.h"
#include "runtime/n64dd/kiln_n64dd.h"
#include "tests/target/n64dd/log.h"

#define MEMORY_BYTES (*(const volatile uint32_t *)0x80000318)
#define MI_MASK (*(volatile uint32_t *)0xA430000C)
#define VI ((volatile uint32_t *)0xA4400000)

enum { VI_INTERRUPT_LINE = 3, VI_CURRENT_LINE = 4, VI_LINES = 6, MI_ENABLE_VI = 1 << 7 };

static KilnDd disk;
static KilnDdAsic asic;
static uint8_t directory[64 * 1024];
static uint8_t file[2 * 1024 * 1024];

static _Alignas(KILN_ARCHIVE_ALIGNMENT) uint8_t scene[BYTES_FOR_SCENE_MAIN];

static volatile uint32_t vertical_blanks;
static uint32_t frames, frames_while_busy;

// --- The game's loop -------------------------------------------------------------------------

static void on_interrupt(void) {
    VI[VI_CURRENT_LINE] = 0; // acknowledges it
    vertical_blanks++;
}

static void start_video(void) {
    VI[VI_INTERRUPT_LINE] = 2;
    VI[VI_LINES] = 525;
    MI_MASK = MI_ENABLE_VI;
}

// A game would draw the message and wait for a button. This one agrees to everything.
static void talk_to_player(KilnDdStatus status) {
    static KilnDdMessage shown;
    if (status.message != shown && status.message != KILN_DD_SAY_NOTHING) {
        print(kiln_dd_message_text(status.message));
        print_line(" Error ", status.error);
    }
    shown = status.message;
    if (status.state == KILN_DD_HALTED)
        kiln_dd_resume(&disk, &(const KilnDdTime){2000, 1, 1});
}

static void run_frame(void) {
    const KilnDdStatus status = kiln_dd_status(&disk);
    frames++;
    frames_while_busy += status.state == KILN_DD_BUSY;
    talk_to_player(status);
    for (const uint32_t seen = vertical_blanks; vertical_blanks == seen;) {
    }
    kiln_dd_tick(&disk);
}

static bool carry_out(KilnDdCommand *command) {
    kiln_dd_post(&disk, command);
    do
        run_frame();
    while (!kiln_dd_finished(command));
    talk_to_player(kiln_dd_status(&disk));
    if (command->error)
        print_line("failed ", command->error);
    return !command->error;
}

// --- What it asks of the disk ----------------------------------------------------------------

static KilnBytes find_asset(const KilnArchive *archive, const char *name) {
    KilnArchiveEntry entry;
    return kiln_archive_find(archive, name, &entry) == KILN_OK ? kiln_archive_bytes(archive, &entry)
                                                               : (KilnBytes){0};
}

static bool load_scene(void) {
    KilnDdCommand read = {KILN_DD_READ_FILE, SCENE_MAIN, .buffer = scene, .capacity = sizeof scene};
    KilnArchive archive;
    KilnBitmap flag;
    KilnPcm beep;
    if (!carry_out(&read) ||
        kiln_archive_unpack(scene, read.received, sizeof scene, &archive) != KILN_OK ||
        kiln_bitmap_view(find_asset(&archive, ASSET_FLAG_KBM), &flag) != KILN_OK ||
        kiln_pcm_view(find_asset(&archive, ASSET_BEEP_KPC), &beep) != KILN_OK)
        return false;
    // Colours and samples are as the RDP and the audio interface take them.
    const uint16_t *palette = (const uint16_t *)flag.palette;
    print_line("first colour: ", palette[kiln_bitmap_pixel(&flag, 0, 0)]);
    print_line("first sample: ", *(const uint16_t *)beep.samples);
    print_line("milliseconds: ", (uint32_t)(1000.0F * (float)beep.frames / (float)beep.rate));
    return true;
}

// The thread has verified the file. This sum is of what arrived, a frame's worth at a time.
static uint32_t sum_file(uint32_t size) {
    enum { BYTES_PER_FRAME = 16 * 1024 };
    uint32_t crc = 0;
    for (uint32_t at = 0; at < size; at += BYTES_PER_FRAME) {
        crc = kiln_crc32(crc, (KilnBytes){file + at, KILN_MIN(size - at, BYTES_PER_FRAME)});
        run_frame();
    }
    return crc;
}

static bool read_files(void) {
    if (!carry_out(&(KilnDdCommand){KILN_DD_READ_DIRECTORY}))
        return false;
    const KilnDdDirectory *listing = kiln_dd_directory(&disk);
    for (unsigned i = 0; i < listing->count; i++) {
        KilnDdEntry entry;
        kiln_dd_directory_entry(listing, i, &entry);
        if (entry.copies)
            continue;
        KilnDdCommand read = {KILN_DD_READ_FILE, entry.name, .buffer = file,
                              .capacity = sizeof file};
        if (!carry_out(&read))
            return false;
        const uint32_t crc = sum_file(read.received);
        print(entry.name);
        print_line(" has CRC ", crc);
    }
    return true;
}

static bool count_this_run(void) {
    uint32_t runs = 0;
    if (!carry_out(&(KilnDdCommand){KILN_DD_LOAD, DD_SLOT_RUNS_NAME, .buffer = &runs,
                                    .capacity = sizeof runs}))
        return false;
    print_line("earlier runs: ", runs);
    runs++;
    return carry_out(
        &(KilnDdCommand){KILN_DD_SAVE, DD_SLOT_RUNS_NAME, .data = {(uint8_t *)&runs, sizeof runs}});
}

int main(void) {
    start_video();
    const KilnDdConfig config = {
        .threads = kiln_dd_bare_metal_threads(on_interrupt),
        .drive = kiln_dd_asic_drive(&asic, &disk),
        .memory_bytes = MEMORY_BYTES,
        .game = DD_GAME_CODE,
        .directory = directory,
        .directory_capacity = sizeof directory,
    };
    kiln_dd_start(&disk, &config);
    const bool succeeded = load_scene() && read_files() && count_this_run();
    print_line("frames while the disk was busy: ", frames_while_busy);
    print_line("frames missed: ", vertical_blanks - frames);
    print_line("exit ", !succeeded);
    return 0;
}
