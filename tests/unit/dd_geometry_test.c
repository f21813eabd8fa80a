// The disk's geometry against figures from leo64dd_python and LuigiBlood's lbatobyte, which count
// blocks from the start of the system area.
#include "converters/n64dd/disk/container.h"
#include "tests/support/unit.h"

#define BLOCK(number) (KILN_DD_FIRST_LBA + (number))

static void assert_place(const KilnDdSystem *system, int block, KilnDdPlace expected) {
    const KilnDdPlace place = kiln_dd_place(system->type, &system->defects, BLOCK(block));
    assert_memory_equal(&place, &expected, sizeof place);
}

static void each_type_has_its_areas(void **state) {
    static const struct {
        int ram_block;
        uint32_t rom_bytes, ram_bytes, ram_offset, ram_block_bytes;
    } known[KILN_DD_TYPES] = {
        {1442, 26014080, 38444480, 26487360, 16320},
        {1990, 34957440, 29501120, 35430720, 14960},
        {2538, 43155520, 21303040, 43628800, 13600},
        {3086, 50608320, 13850240, 51081600, 12240},
        {3634, 57315840, 7142720, 57789120, 10880},
        {4112, 62516480, 1942080, 62989760, 9520},
        {4316, 64458560, 0, 64931840},
    };
    (void)state;
    for (unsigned type = 0; type < KILN_DD_TYPES; type++) {
        const KilnDdSystem system = {.type = type};
        const int ram = kiln_dd_ram_lba(type);
        assert_int_equal(ram, BLOCK(known[type].ram_block));
        assert_int_equal(kiln_dd_bytes_between(type, 0, ram), known[type].rom_bytes);
        assert_int_equal(dd_container_bytes(DD_RAM, &system), known[type].ram_bytes);
        assert_int_equal(dd_container_offset(DD_NDD, &system, ram), known[type].ram_offset);
        assert_int_equal(dd_container_bytes(DD_NDD, &system), DD_NDD_BYTES);
        if (type < 6)
            assert_int_equal(kiln_dd_block_bytes(type, ram), known[type].ram_block_bytes);
    }
}

static void blocks_lie_where_other_tools_put_them(void **state) {
    static const int blocks[] = {1200, 3000, 4315};
    static const struct {
        int64_t ndd;
        KilnDdPlace place;
        int64_t mame;
    } known[KILN_DD_TYPES][3] = {
        {{22044240, {1, 120, 0}, 41210720},
         {46887360, {1, 1021, 0}, 67586560},
         {64915520, {1, 316, 0}, 48192960}},
        {{21545120, {1, 418, 0}, 51522240},
         {48655360, {0, 1155, 0}, 36369120},
         {64916880, {1, 465, 0}, 53056320}},
        {{21452640, {0, 648, 0}, 23182560},
         {49656320, {0, 1006, 0}, 32977280},
         {64918240, {1, 614, 0}, 57514400}},
        {{21452640, {0, 648, 0}, 23182560},
         {49502640, {1, 42, 0}, 38346560},
         {64919600, {1, 763, 0}, 61567200}},
        {{21452640, {0, 648, 0}, 23182560},
         {46449440, {1, 340, 0}, 48976320},
         {64920960, {1, 912, 0}, 65214720}},
        {{21452640, {0, 648, 0}, 23182560},
         {44194560, {1, 591, 0}, 56826240},
         {64922320, {1, 1061, 0}, 68456960}},
        {{21452640, {0, 648, 0}, 23182560},
         {43335040, {1, 705, 0}, 59989600},
         {64913480, {1, 0, 0}, 36804320}},
    };
    (void)state;
    for (unsigned i = 0; i < 2 * KILN_DD_TYPES; i++) {
        KilnDdSystem system = {.type = i / 2};
        kiln_dd_default_defects(i % 2, &system.defects);
        for (size_t j = 0; j < KILN_COUNT(blocks); j++) {
            const int lba = BLOCK(blocks[j]);
            assert_int_equal(dd_container_offset(DD_NDD, &system, lba), known[i / 2][j].ndd);
            assert_int_equal(dd_container_offset(DD_MAME, &system, lba), known[i / 2][j].mame);
            assert_place(&system, blocks[j], known[i / 2][j].place);
        }
    }
}

static void bad_tracks_are_stepped_over(void **state) {
    KilnDdSystem system = {0};
    (void)state;
    for (unsigned zone = 0; zone < KILN_DD_ZONES; zone++) {
        system.defects.counts[zone] = 1;
        system.defects.tracks[zone][0] = zone ? 5 : 20;
    }
    assert_place(&system, 39, (KilnDdPlace){0, 19, 0});
    assert_place(&system, 40, (KilnDdPlace){0, 21, 0});
    assert_place(&system, 858, (KilnDdPlace){1, 304, 1});
    assert_place(&system, 1139, (KilnDdPlace){1, 164, 0});
    assert_place(&system, 1140, (KilnDdPlace){1, 162, 0});
    assert_place(&system, 1149, (KilnDdPlace){1, 158, 1});
}

static void bytes_take_the_fewest_blocks_that_hold_them(void **state) {
    Random random = {10};
    (void)state;
    assert_int_equal(kiln_dd_blocks_for(0, 0, 0), 0);
    assert_int_equal(kiln_dd_blocks_for(0, 0, 19720), 1);
    assert_int_equal(kiln_dd_blocks_for(0, 0, 19721), 2);
    for (int i = 0; i < 5000; i++) {
        const unsigned type = random_below(&random, KILN_DD_TYPES);
        const int lba = random_between(&random, 0, KILN_DD_END_LBA - 1);
        const int end =
            i % 10 ? random_between(&random, lba + 1, KILN_DD_END_LBA) : KILN_DD_END_LBA;
        const uint32_t bytes = kiln_dd_bytes_between(type, lba, end);
        assert_int_equal(kiln_dd_blocks_for(type, lba, bytes), end - lba);
        assert_int_equal(kiln_dd_blocks_for(type, lba, bytes + 1),
                         end < KILN_DD_END_LBA ? end - lba + 1 : -1);
    }
}

static void the_classic_sum_takes_every_256th_byte(void **state) {
    static uint8_t contents[16320];
    static uint8_t block[sizeof contents];
    (void)state;
    for (size_t i = 0; i < sizeof contents; i++)
        contents[i] = (uint8_t)(7 * i + i / 256);
    KilnDdSlotPass pass = {KILN_DD_CLASSIC, sizeof block};
    kiln_dd_slot_write(&pass, (KilnBytes){contents, sizeof contents - 4}, block, sizeof block);
    assert_int_equal(kiln_be32(block + sizeof block - 4), 1953);
    assert_memory_equal(block, contents, sizeof block - 4);
}

static void the_newer_copy_is_known_when_the_count_wraps(void **state) {
    KilnDdSlotPass copies[] = {{.generation = UINT32_MAX, .intact = true}, {.intact = true}};
    (void)state;
    assert_int_equal(kiln_dd_slot_newest(copies, 2), 1);
    copies[1].intact = false;
    assert_int_equal(kiln_dd_slot_newest(copies, 2), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_type_has_its_areas),
        cmocka_unit_test(blocks_lie_where_other_tools_put_them),
        cmocka_unit_test(bad_tracks_are_stepped_over),
        cmocka_unit_test(bytes_take_the_fewest_blocks_that_hold_them),
        cmocka_unit_test(the_classic_sum_takes_every_256th_byte),
        cmocka_unit_test(the_newer_copy_is_known_when_the_count_wraps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
