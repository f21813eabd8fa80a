// The error screen and the loading of scenes, over the model drive, whose disk can be taken out.
// The console is this file: a frame runs the disk thread, and text is kept as text.
#include <stdio.h>
#include <string.h>

#include "runtime/n64dd/kiln_n64dd.h"
#include "tests/unit/n64dd_rig.h"

static char screen[512];
static uint32_t frames;
static KilnN64Pad pad;
static void (*player)(void); // acts once a frame

KilnDd *kiln_n64_disk(void) {
    return &rig.dd;
}

const KilnSurface *kiln_n64_screen(void) {
    return NULL;
}

uint32_t kiln_n64_vblanks(void) {
    return frames;
}

KilnN64Pad kiln_n64_pad(unsigned port) {
    (void)port;
    return pad;
}

void kiln_n64_show_frame(void) {
    assert_true(++frames < 1000);
    pad.pressed = 0;
    player();
    rig_frame();
}

void kiln_draw_clear(const KilnSurface *surface, uint32_t colour) {
    (void)surface, (void)colour;
    *screen = '\0';
}

int32_t kiln_draw_debug_text(const KilnSurface *surface, int32_t x, int32_t y, uint32_t colour,
                             const char *text) {
    (void)surface, (void)y, (void)colour;
    strcat(screen, text);
    return x;
}

const char *kiln_number_text(int32_t number, char room[KILN_NUMBER_BYTES]) {
    snprintf(room, KILN_NUMBER_BYTES, "%d", (int)number);
    return room;
}

static void expect(const char *text) {
    if (!strstr(screen, text))
        fail_msg("frame %u shows \"%s\"", frames, screen);
}

static void swap_disks(void) {
    if (frames == 10) {
        expect("Error 49The disk was taken out");
        model_insert(rig.other_disk);
    } else if (frames == 20) {
        expect("Error 101This is a different disk.");
        model_insert(NULL);
    } else if (frames == 30) {
        expect("Error 42Please put the game disk in.");
        model_insert(rig.disk);
    }
}

static void it_goes_once_the_right_disk_is_back(void **state) {
    (void)state;
    rig_start_afresh();
    assert_int_equal(rig_do(rig_reading(KILN_DD_READ_FILE, "far")), KILN_DD_OK);
    model.fault = FAULT_EJECT;
    model.fault_step = model.steps;
    frames = 0;
    player = swap_disks;
    KilnDdCommand read = rig_reading(KILN_DD_READ_FILE, "near");
    assert_int_equal(kiln_n64_run(&read), KILN_DD_OK);
    assert_in_range(frames, 30, 35);
    assert_memory_equal(rig.buffer, rig.bytes, NEAR_BYTES);
}

static void hammer_a_and_then_refuse(void) {
    pad.pressed = frames < 40 ? KILN_N64_A : KILN_N64_B;
}

static void a_hammered_button_erases_no_save(void **state) {
    (void)state;
    rig_start_afresh();
    model_block(rig.disk, rig_entry("single").lba)[0] ^= 1;
    frames = 0;
    player = hammer_a_and_then_refuse;
    KilnDdCommand load = rig_reading(KILN_DD_LOAD, "single");
    assert_int_equal(kiln_n64_run(&load), KILN_DD_CANCELLED);
    assert_int_equal(model.sectors_written, 0);
}

static void set_the_last_of_february(void) {
    static const uint16_t presses[] = {KILN_N64_RIGHT, KILN_N64_UP,   KILN_N64_RIGHT, KILN_N64_DOWN,
                                       KILN_N64_A,     KILN_N64_DOWN, KILN_N64_DOWN,  KILN_N64_A};
    if (frames >= 50 && frames - 50 < KILN_COUNT(presses))
        pad.pressed = presses[frames - 50];
    if (frames == 55)
        expect("2000-02-31 00:00");
}

static void a_stopped_clock_is_set_to_a_real_date(void **state) {
    (void)state;
    rig_prepare();
    model.clock[1] |= 0x8000;
    rig_switch_on();
    frames = 0;
    player = set_the_last_of_february;
    kiln_n64_show_disk_errors();
    assert_memory_equal(model.clock, ((uint16_t[]){0x0002, 0x2900, 0}), sizeof model.clock);
}

static void do_nothing(void) {
}

static void a_scene_that_cannot_load_says_why(void **state) {
    (void)state;
    rig_start_afresh();
    frames = 0;
    player = do_nothing;
    KilnArchive scene;
    assert_int_equal(kiln_n64_load("absent", rig.buffer, 99, &scene), KILN_NOT_FOUND);
    assert_int_equal(kiln_n64_load("far", rig.buffer, 99, &scene), KILN_NO_ROOM);
    assert_int_equal(kiln_n64_load("far", rig.buffer, FAR_BYTES, &scene), KILN_WRONG_FORMAT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_goes_once_the_right_disk_is_back),
        cmocka_unit_test(a_hammered_button_erases_no_save),
        cmocka_unit_test(a_stopped_clock_is_set_to_a_real_date),
        cmocka_unit_test(a_scene_that_cannot_load_says_why),
    };
    return cmocka_run_group_tests(tests, rig_set_up, rig_tear_down);
}
