#include "tests/target/gp2x/machine.h"

static void buttons_read_low_and_diagonals_count_twice(const KilnGp2x *gp2x) {
    static const uint32_t directions[] = {
        KILN_GP2X_UP,    KILN_GP2X_UP | KILN_GP2X_LEFT,
        KILN_GP2X_LEFT,  KILN_GP2X_LEFT | KILN_GP2X_DOWN,
        KILN_GP2X_DOWN,  KILN_GP2X_DOWN | KILN_GP2X_RIGHT,
        KILN_GP2X_RIGHT, KILN_GP2X_RIGHT | KILN_GP2X_UP,
    };
    set_register(gp2x, 0x1184, 0xFF00);
    set_register(gp2x, 0x1186, 0x08C0);
    for (int bit = 0; bit < 8; bit++) {
        set_register(gp2x, 0x1198, (uint8_t) ~(1 << bit));
        CHECK(kiln_gp2x_buttons(gp2x) == directions[bit]);
    }
    set_register(gp2x, 0x1198, 0x00FF);
    set_register(gp2x, 0x1184, 0xEE00);
    set_register(gp2x, 0x1186, 0x0040);
    CHECK(kiln_gp2x_buttons(gp2x) ==
          (KILN_GP2X_START | KILN_GP2X_A | KILN_GP2X_VOLUME_UP | KILN_GP2X_CLICK));
}

static void the_timer_loses_nothing_over_many_wraps(KilnGp2x *gp2x) {
    volatile uint32_t *counter = (volatile uint32_t *)(gp2x->registers + 0x0A00);
    for (uint32_t step = 1; step <= 30000; step++) {
        *counter += 7372800 / 8 * 5 + (step % 2 ? 7373 : -7373U);
        CHECK(kiln_gp2x_milliseconds(gp2x) == 625 * step + step % 2);
        CHECK(kiln_gp2x_tenths(gp2x) == 6250 * step + 10 * (step % 2));
    }
    *counter += 738;
    CHECK(kiln_gp2x_tenths(gp2x) == 6250 * 30000 + 1);
}

static void a_file_is_saved_whole(void) {
    uint8_t bytes[8];
    size_t size;
    CHECK(kiln_gp2x_read_file("save", bytes, sizeof bytes, &size) == KILN_NOT_FOUND);
    CHECK(kiln_gp2x_save_file("save", (KilnBytes){(const uint8_t *)"too long!", 9}) == KILN_OK);
    CHECK(kiln_gp2x_read_file("save", bytes, sizeof bytes, &size) == KILN_NO_ROOM);
    CHECK(kiln_gp2x_save_file("save", (KilnBytes){(const uint8_t *)"kept", 4}) == KILN_OK);
    machine.card_is_full = true;
    CHECK(kiln_gp2x_save_file("save", (KilnBytes){bytes, 8}) == KILN_DEVICE_ERROR);
    CHECK(kiln_gp2x_read_file("save.new", bytes, sizeof bytes, &size) == KILN_NOT_FOUND);
    CHECK(kiln_gp2x_read_file("save", bytes, sizeof bytes, &size) == KILN_OK && size == 4);
    CHECK(kiln_has_text((KilnBytes){bytes, size}, 0, "kept"));
}

static void the_second_core_starts_in_the_right_order(KilnGp2x *gp2x) {
    static const uint32_t expected[] = {0x3B480082, 0x09040F00, 0x3B400000, 0x3B420000,
                                        0x3B44FFFF, 0x3B46FFFF, 0x3B480002, 0x09040F01};
    static const uint8_t code[33] = {0xEA, [32] = 0x55};
    set_register(gp2x, 0x0904, 0x0F01);
    machine.write_count = 0;
    CHECK(kiln_gp2x_start_940(gp2x, (KilnBytes){code, 31}) == KILN_BAD_ARGUMENT);
    CHECK(kiln_gp2x_start_940(gp2x, (KilnBytes){code, sizeof code}) == KILN_OK);
    CHECK(machine.write_count == KILN_COUNT(expected));
    for (size_t i = 0; i < KILN_COUNT(expected); i++)
        CHECK(machine.writes[i] == expected[i]);
    CHECK(gp2x->shared[0] == 0xEA && gp2x->shared[32] == 0x55);
}

static void division_rounds_towards_zero(void) {
    static const volatile int32_t cases[][4] = {
        {7, 2, 3, 1},
        {-7, 2, -3, -1},
        {7, -2, -3, 1},
        {-7, -2, 3, -1},
        {INT32_MIN, 3, -715827882, -2},
        {5, INT32_MIN, 0, 5},
    };
    for (size_t i = 0; i < KILN_COUNT(cases); i++)
        CHECK(cases[i][0] / cases[i][1] == cases[i][2] && cases[i][0] % cases[i][1] == cases[i][3]);
    const volatile uint32_t largest = UINT32_MAX, divisor = 0x80000001;
    CHECK(largest / divisor == 1 && largest % divisor == 0x7FFFFFFE);
}

int main(void) {
    static const uint16_t restored[] = {0x28DA, 0x2906, 0x2908, 0x290A, 0x290C, 0x290E,
                                        0x2910, 0x2912, 0x2914, 0x3B40, 0x3B42};
    static KilnGp2x gp2x, observer;
    if (kiln_gp2x_open(&observer) != KILN_OK)
        return 3;
    for (size_t i = 0; i < KILN_COUNT(restored); i++)
        set_register(&observer, restored[i], restored[i]);
    set_register(&observer, 0x0A02, 0xFFFF);
    CHECK(kiln_gp2x_open(&gp2x) == KILN_OK);

    test_screen(&gp2x);
    test_sound(&gp2x);
    test_scenes();
    test_ordinary_c();
    a_file_is_saved_whole();
    division_rounds_towards_zero();
    buttons_read_low_and_diagonals_count_twice(&gp2x);
    the_timer_loses_nothing_over_many_wraps(&gp2x);
    the_second_core_starts_in_the_right_order(&gp2x);

    kiln_gp2x_close(&gp2x);
    kiln_gp2x_close(&gp2x);
    for (size_t i = 0; i < KILN_COUNT(restored); i++)
        CHECK(get_register(&observer, restored[i]) == restored[i]);
    CHECK(get_register(&observer, 0x3B48) == 0x82 && get_register(&observer, 0x0904) == 0x0F00);
    test_output("ok\n", 3);
    return 0;
}
