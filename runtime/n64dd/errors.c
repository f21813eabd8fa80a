// The ready-made screen for the disk thread's errors, and waiting for the disk behind it.
#include "formats/debug_font.h"
#include "runtime/n64dd/kiln_n64dd.h"

enum {
    LEFT = (KILN_N64_WIDTH - 36 * KILN_DEBUG_FONT_ADVANCE) / 2, // of the longest message
    TOP = 80,
    ROW = KILN_DEBUG_FONT_LINE,
    BACKGROUND = 0x101840,
    WHITE = 0xFFFFFF,
    YELLOW = 0xFFE040,
    TIME_FIELDS = 5, // from the year to the minute
};

typedef struct {
    int32_t values[TIME_FIELDS];
    unsigned chosen;
} ClockForm;

static int32_t write_number(int32_t x, int32_t y, uint32_t colour, int32_t number) {
    char room[KILN_NUMBER_BYTES];
    return kiln_draw_debug_text(kiln_n64_screen(), x, y, colour, kiln_number_text(number, room));
}

static int32_t write_text(int32_t x, int32_t y, const char *text) {
    return kiln_draw_debug_text(kiln_n64_screen(), x, y, WHITE, text);
}

static void ask_for_time(ClockForm *form, unsigned pressed) {
    static const struct {
        int16_t least, most;
        const char *after;
    } fields[TIME_FIELDS] = {
        {KILN_DD_FIRST_YEAR, KILN_DD_LAST_YEAR, "-"},
        {1, 12, "-"},
        {1, 31, " "},
        {0, 23, ":"},
        {0, 59, ""},
    };
    if (pressed & (KILN_N64_LEFT | KILN_N64_RIGHT))
        form->chosen =
            (form->chosen + (pressed & KILN_N64_LEFT ? TIME_FIELDS - 1 : 1)) % TIME_FIELDS;
    const int32_t least = fields[form->chosen].least, count = fields[form->chosen].most - least + 1;
    const int32_t change = !!(pressed & KILN_N64_UP) - !!(pressed & KILN_N64_DOWN);
    int32_t *values = form->values;
    values[form->chosen] = least + (values[form->chosen] - least + change + count) % count;

    int32_t x = LEFT;
    for (unsigned i = 0; i < TIME_FIELDS; i++) {
        const uint32_t colour = i == form->chosen ? YELLOW : WHITE;
        if (values[i] < 10)
            x = write_number(x, TOP + 5 * ROW, colour, 0);
        x = write_number(x, TOP + 5 * ROW, colour, values[i]);
        x = write_text(x, TOP + 5 * ROW, fields[i].after);
    }
    write_text(LEFT, TOP + 7 * ROW, "+ Pad: change   A: set");
    if (pressed & KILN_N64_A)
        kiln_dd_resume(kiln_n64_disk(), &(KilnDdTime){.year = (uint16_t)values[0],
                                                      .month = (uint8_t)values[1],
                                                      .day = (uint8_t)values[2],
                                                      .hour = (uint8_t)values[3],
                                                      .minute = (uint8_t)values[4]});
}

static void ask_for_consent(unsigned pressed) {
    KilnDd *disk = kiln_n64_disk();
    write_text(LEFT, TOP + 5 * ROW, "A: yes   B: no");
    if (pressed & KILN_N64_A)
        kiln_dd_resume(disk, NULL);
    else if (pressed & KILN_N64_B && disk->current)
        kiln_dd_cancel(disk, disk->current);
}

void kiln_n64_show_disk_errors(void) {
    // A player who is hammering a button must not erase a save with it.
    enum { UNHEEDED_VBLANKS = 45 };
    ClockForm form = {.values = {2000, 1, 1}};
    for (const uint32_t start = kiln_n64_vblanks();; kiln_n64_show_frame()) {
        const KilnDdStatus status = kiln_dd_status(kiln_n64_disk());
        if (status.message == KILN_DD_SAY_NOTHING)
            return;
        const unsigned pressed =
            kiln_n64_vblanks() - start < UNHEEDED_VBLANKS ? 0 : kiln_n64_pad(0).pressed;
        kiln_draw_clear(kiln_n64_screen(), BACKGROUND);
        write_number(write_text(LEFT, TOP, "Error "), TOP, WHITE, (int32_t)status.error);
        write_text(LEFT, TOP + 2 * ROW, kiln_dd_message_text(status.message));
        if (status.message == KILN_DD_SAY_SET_CLOCK)
            ask_for_time(&form, pressed);
        else if (status.state == KILN_DD_HALTED)
            ask_for_consent(pressed);
    }
}

static void wait_a_frame(void) {
    kiln_draw_clear(kiln_n64_screen(), 0);
    kiln_n64_show_frame();
    kiln_n64_show_disk_errors();
}

KilnDdError kiln_n64_run(KilnDdCommand *command) {
    kiln_dd_post(kiln_n64_disk(), command);
    do
        wait_a_frame();
    while (!kiln_dd_finished(command));
    kiln_n64_show_disk_errors();
    return command->error;
}

KilnStatus kiln_n64_load(const char *name, void *buffer, size_t capacity, KilnArchive *scene) {
    KilnDdScene load;
    kiln_dd_load_scene(kiln_n64_disk(), &load, name, buffer, capacity);
    do
        wait_a_frame();
    while (kiln_dd_scene_status(&load) == KILN_BUSY);
    kiln_n64_show_disk_errors();
    *scene = load.archive;
    return kiln_dd_scene_status(&load);
}
