// GS addressing, packets through the model, and TIM2.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "converters/pack/gs_place.h"
#include "converters/ps2/texture/gs_inspect.h"
#include "converters/ps2/texture/tim2_image.h"
#include "tests/support/unit.h"

static const uint8_t psms[] = {KILN_PSMCT32, KILN_PSMCT24, KILN_PSMCT16, KILN_PSMCT16S, KILN_PSMT8,
                               KILN_PSMT4,   KILN_PSMT8H,  KILN_PSMT4HL, KILN_PSMT4HH};

enum { HEADER = KILN_GS_PACKET_HEADER_BYTES };

// Each row of a table of other programs' answers: a format's name, then numbers.
static void check_table(Job *job, const char *name, size_t rows, void (*check)(const uint32_t *)) {
    const char *samples = getenv("KILN_SAMPLES");
    FILE *file = samples ? fopen(text_format(job->arena, "%s/gs/%s", samples, name), "r") : NULL;
    if (!file)
        skip();
    char line[200];
    assert_non_null(fgets(line, sizeof line, file));
    for (; fgets(line, sizeof line, file); rows--) {
        uint32_t numbers[8];
        char *at = line + strcspn(line, "\t");
        for (size_t i = 0; i < KILN_COUNT(numbers); i++)
            numbers[i] = (uint32_t)strtoul(at, &at, 10);
        check(numbers);
    }
    fclose(file);
    assert_int_equal(rows, 0);
}

// psm, base, buffer width, x, y, word, bit, bits
static void check_address(const uint32_t *row) {
    const KilnGsBuffer buffer = {kiln_gs_layout(row[0]), row[1], row[2]};
    assert_int_equal(kiln_gs_bit(&buffer, row[3], row[4]), 32 * row[5] + row[6]);
    assert_int_equal(buffer.layout->bits, row[7]);
}

// psm, width, height, buffer width, span, blocks touched
static void check_footprint(const uint32_t *row) {
    const KilnGsShape shape = {(uint16_t)row[1], (uint16_t)row[2], (uint8_t)row[0], .levels = 1};
    const KilnGsPiece piece = kiln_gs_piece(&shape, 0);
    assert_int_equal(kiln_gs_buffer(piece.layout, 0, piece.width).width, row[3]);
    assert_int_equal(kiln_gs_piece_span(piece), row[4]);
    assert_int_equal(gs_blocks_used(&shape),
                     row[5] + kiln_gs_piece_span(kiln_gs_piece(&shape, KILN_GS_PALETTE)));
}

static void addresses_match_the_emulators(void **state) {
    check_table(*state, "addresses.tsv", 448, check_address);
    check_table(*state, "footprints.tsv", 90, check_footprint);
}

static void a_footprint_is_not_width_times_height(void **state) {
    (void)state;
    check_footprint((const uint32_t[]){KILN_PSMT8, 256, 32, 4, 56, 32});
    check_footprint((const uint32_t[]){KILN_PSMCT32, 64, 8, 1, 22, 8});
    check_footprint((const uint32_t[]){KILN_PSMCT16S, 8, 40, 1, 10, 5});
    check_address((const uint32_t[]){KILN_PSMT4, 0, 2, 24, 2, 8, 28, 4});
    check_address((const uint32_t[]){KILN_PSMT4HH, 16383, 1, 8, 0, 0, 28, 4});
}

static size_t piece_bytes(KilnGsPiece piece) {
    return piece.layout ? piece.width * piece.height * kiln_gs_pixel_bytes(piece.layout) : 0;
}

static KilnGsTexture random_texture(Arena *arena, Random *random, KilnGsShape shape) {
    KilnGsTexture texture = {shape, .tex1 = kiln_gs_put(KILN_TEX1_MXL, shape.levels - 1U)};
    for (unsigned i = 0; i < KILN_GS_PIECES; i++) {
        const KilnGsPiece piece = kiln_gs_piece(&shape, i);
        const size_t size = piece_bytes(piece);
        uint32_t *words = ARENA_NEW(arena, uint32_t, size / 4 + 1);
        for (size_t at = 0; piece.layout && at <= size / 4; at++)
            words[at] = random_next(random) & (piece.layout->bits == 4 ? 0x0F0F0F0F : UINT32_MAX);
        texture.pixels[i] = (const uint8_t *)words;
    }
    return texture;
}

static KilnGsShape random_shape(Random *random, unsigned psm) {
    const bool indexed = kiln_gs_colours(kiln_gs_layout(psm));
    return (KilnGsShape){(uint16_t)(1 + random_below(random, 1U << random_below(random, 9))),
                         (uint16_t)(1 + random_below(random, 1U << random_below(random, 9))),
                         (uint8_t)psm,
                         indexed && random_below(random, 2) ? KILN_PSMCT16 : KILN_PSMCT32,
                         (uint8_t)random_between(random, 1, KILN_GS_MAX_LEVELS)};
}

static KilnWriter packet_of(Arena *arena, const KilnGsTexture *texture, bool swizzle) {
    GsItem item = {texture->shape, scenes_only_first()};
    assert_true(gs_place(arena, &(GsScreen){0}, &item, 1, 1));
    KilnWriter writer = arena_writer(arena);
    kiln_gs_packet_write(&writer, texture, item.blocks, swizzle);
    return writer;
}

static void assert_same_pixels(const KilnGsTexture *a, const KilnGsTexture *b) {
    assert_int_equal(a->shape.width, b->shape.width);
    assert_int_equal(a->shape.levels, b->shape.levels);
    for (unsigned i = 0; i < KILN_GS_PIECES; i++) {
        const size_t size = piece_bytes(kiln_gs_piece(&a->shape, i));
        assert_true(!size || memcmp(a->pixels[i], b->pixels[i], size) == 0);
    }
}

static void round_trip(Random *random, KilnGsShape shape, bool swizzle, uint32_t base) {
    Arena arena = {0};
    const KilnGsTexture texture = random_texture(&arena, random, shape);
    const KilnWriter file = packet_of(&arena, &texture, swizzle);
    assert_int_equal(kiln_gs_packet_move(file.data, file.size, base), KILN_OK);
    Findings findings = findings_new(&arena);
    GsSampled sampled;
    assert_true(gs_replay_file(&arena, kiln_written(&file), &findings.checker, &sampled));
    assert_int_equal(findings.kept.count, 0);
    assert_same_pixels(&texture, &sampled.texture);
    arena_free(&arena);
}

static void every_format_round_trips_at_any_size_and_address(void **state) {
    (void)state;
    Random random = {1};
    for (size_t i = 0; i < KILN_COUNT(psms); i++) {
        round_trip(&random, (KilnGsShape){1, 1, psms[i], KILN_PSMCT32, 1}, false, 0);
        for (int round = 0; round < 24; round++)
            round_trip(&random, random_shape(&random, psms[i]), round % 2,
                       random_below(&random, 12000));
    }
}

static void large_textures_are_split_at_the_nloop_limit(void **state) {
    (void)state;
    Random random = {2};
    round_trip(&random, (KilnGsShape){512, 256, KILN_PSMCT32, KILN_PSMCT32, 1}, false, 1);
    round_trip(&random, (KilnGsShape){512, 512, KILN_PSMCT32, KILN_PSMCT32, 1}, false, 2);
    for (size_t i = 0; i < KILN_COUNT(psms); i++) {
        // At full size, a top-byte format touches every word and leaves none for its palette.
        const uint16_t height = kiln_gs_layout(psms[i])->low_bit ? 1008 : 1024;
        round_trip(&random, (KilnGsShape){1024, height, psms[i], KILN_PSMCT32, 1},
                   psms[i] == KILN_PSMT8, 0);
    }
}

static KilnWriter small_packet(Job *job) {
    const KilnGsTexture texture =
        random_texture(job->arena, &(Random){3}, (KilnGsShape){16, 4, KILN_PSMT4, KILN_PSMCT16, 1});
    return packet_of(job->arena, &texture, false);
}

static void a_packet_has_the_documented_words(void **state) {
    KilnWriter file = small_packet(*state);
    assert_int_equal(kiln_gs_packet_place(file.data, file.size, (uint16_t[8]){0x100, [7] = 0x200}),
                     KILN_OK);
    static const uint64_t expected[][3] = {
        {0, 0x1000000000000004, 0x0E},  {1, 0x1402010000000000, 0x50},
        {2, 0x0000000000000000, 0x51},  {3, 0x0000000400000010, 0x52},
        {4, 0x0000000000000000, 0x53},  {5, 0x0800000000000002, 0x00},
        {9, 0x0201020000000000, 0x50},  {11, 0x0000000200000008, 0x52},
        {16, 0x1000000000008006, 0x0E}, {17, 0x0000000000000000, 0x3F},
        {18, 0x0000008000000000, 0x3B}, {22, 0x2010400491408100, 0x06},
    };
    assert_int_equal(file.size, HEADER + 23 * 16);
    for (size_t i = 0; i < KILN_COUNT(expected); i++) {
        assert_int_equal(kiln_le64(file.data + HEADER + 16 * expected[i][0]), expected[i][1]);
        assert_int_equal(kiln_le64(file.data + HEADER + 16 * expected[i][0] + 8), expected[i][2]);
    }
    assert_memory_equal(file.data, "KGSP\1\0\x10\0\4\0\x14\2\1\0\0\0\x17\0\0\0", 20);
}

static void a_move_past_the_end_changes_nothing(void **state) {
    Job *job = *state;
    const KilnWriter file = small_packet(job);
    const uint8_t *before = arena_copy(job->arena, file.data, file.size);
    assert_int_equal(kiln_gs_packet_move(file.data, file.size, 16383), KILN_NO_ROOM);
    assert_int_equal(kiln_gs_packet_move(file.data, file.size, 65536), KILN_NO_ROOM);
    assert_memory_equal(file.data, before, file.size);
    assert_int_equal(kiln_gs_packet_move(file.data, file.size, 16382), KILN_OK);
}

static void each_kind_of_damage_has_its_code(void **state) {
    static const struct {
        size_t offset;
        uint8_t value;
        const char *code;
    } cases[] = {
        {4, 2, "gs-header"},
        {10, KILN_PSMT8, "gs-header"},
        {HEADER + 7, 0x14, "gs-tag"},
        {HEADER + 16 + 6, 1, "gs-odd-width"},
        {HEADER + 16 + 7, 3, "gs-upload-setup"},
        {HEADER + 3 * 16, 32, "gs-upload-short"},
        {HEADER + 3 * 16, 8, "gs-upload-long"},
        {HEADER + 5 * 16 + 1, 1, "gs-truncated"},
        {HEADER + 9 * 16 + 4, 1, "gs-overlap"},
        {HEADER + 16 * 16 + 1, 0, "gs-no-eop"},
        {HEADER + 17 * 16 + 8, 0x7F, "gs-no-texflush"},
        {HEADER + 22 * 16, 9, "gs-not-uploaded"},
        {HEADER + 22 * 16 + 7, 0, "gs-tex0"},
    };
    for (size_t i = 0; i < KILN_COUNT(cases); i++) {
        const KilnWriter file = small_packet(*state);
        kiln_gs_packet_place(file.data, file.size, (uint16_t[8]){1, [7] = 2});
        file.data[cases[i].offset] = cases[i].value;
        if (count_findings(&gs_packet_format, kiln_written(&file), cases[i].code) != 1)
            fail_msg("case %zu gives no %s", i, cases[i].code);
    }
    const KilnWriter file = small_packet(*state);
    for (size_t size = 0; size < file.size; size += 5)
        assert_int_equal(count_findings(&gs_packet_format, (KilnBytes){file.data, size}, NULL), 1);
}

static void tim2_round_trips_and_no_truncation_passes(void **state) {
    Job *job = *state;
    Random random = {4};
    for (int round = 0; round < 90; round++) {
        const KilnGsTexture texture =
            random_texture(job->arena, &random, random_shape(&random, psms[round % 9]));
        // Alpha over 128 would be taken for another writer's.
        for (unsigned i = 0; i < KILN_GS_PIECES; i++) {
            const KilnGsPiece piece = kiln_gs_piece(&texture.shape, i);
            for (size_t at = 3; at < piece_bytes(piece) && piece.layout->bits == 32; at += 4)
                ((uint8_t *)texture.pixels[i])[at] &= 0x7F;
        }
        KilnWriter file = arena_writer(job->arena);
        kiln_tim2_write(&file, &texture, (uint16_t[KILN_GS_PIECES]){0});
        KilnGsTexture read;
        unsigned count;
        assert_true(
            tim2_texture(job, "a.tm2", kiln_written(&file), 0, &read, &(uint64_t){0}, &count));
        assert_same_pixels(&texture, &read);
        const KilnBytes cut = {file.data, random_below(&random, (uint32_t)file.size)};
        assert_int_equal(count_findings(&tim2_format, cut, NULL), 1);
    }
}

// One pixel of index 9, at 128-byte alignment, over 32 colours of 24 bits that count up from 0.
static uint32_t colour_in_tim2(Job *job, uint8_t clut_type, unsigned index) {
    uint8_t file[128 * 4] = "TIM2\4\1\1";
    memcpy(file + 128, "\x80\1\0\0\x80\0\0\0\x80\0\0\0\x80\0\x20\0\0\1\0\4\1\0\1", 24);
    file[128 + 18] = clut_type;
    file[256] = 9;
    for (uint8_t i = 0; i < 32; i++)
        file[384 + 3 * i] = i;
    KilnGsTexture texture;
    unsigned count;
    assert_true(tim2_texture(job, "a.tm2", (KilnBytes){file, sizeof file}, index, &texture,
                             &(uint64_t){0}, &count));
    assert_int_equal(count, 2);
    return kiln_le32(texture.pixels[KILN_GS_PALETTE] + 4 * texture.pixels[0][0]);
}

static void tim2_palettes_stand_plain_or_in_pairs(void **state) {
    assert_int_equal(colour_in_tim2(*state, 0x02, 0), 0x80000009);
    assert_int_equal(colour_in_tim2(*state, 0x02, 1), 0x80000019);
    assert_int_equal(colour_in_tim2(*state, 0x42, 0), 0x80000011);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(addresses_match_the_emulators),
        JOB_TEST(a_footprint_is_not_width_times_height),
        JOB_TEST(every_format_round_trips_at_any_size_and_address),
        JOB_TEST(large_textures_are_split_at_the_nloop_limit),
        JOB_TEST(a_packet_has_the_documented_words),
        JOB_TEST(a_move_past_the_end_changes_nothing),
        JOB_TEST(each_kind_of_damage_has_its_code),
        JOB_TEST(tim2_round_trips_and_no_truncation_passes),
        JOB_TEST(tim2_palettes_stand_plain_or_in_pairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
