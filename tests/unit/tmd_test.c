#include <string.h>

#include "converters/ps1/model/preview.h"
#include "formats/tmd.h"
#include "tests/support/unit.h"

extern const Format tmd_format;

// The four corners of a square that faces -Z, and one normal.
static const uint8_t vertices[] = {100, 0, 100, 0, 0, 0, 0, 0, 0, 0, 100, 0, 0, 0, 0, 0,
                                   100, 0, 0,   0, 0, 0, 0, 0, 0, 0, 0,   0, 0, 0, 0, 0};
static const uint8_t normal[] = {0, 0, 0, 0, 0, 0xF0, 0, 0};

static KilnWriter file_of(Arena *arena, KilnBytes primitives, uint32_t count) {
    KilnWriter file = arena_writer(arena);
    kiln_tmd_write(
        &file,
        &(KilnTmdParts){primitives, {vertices, sizeof vertices}, {normal, sizeof normal}, count},
        1);
    return file;
}

static KilnTmdObject only_object(KilnBytes file) {
    KilnTmd tmd;
    assert_int_equal(kiln_tmd_open(file, &tmd), KILN_OK);
    return kiln_tmd_object(&tmd, 0);
}

static void every_polygon_has_the_published_lengths_and_reads_back(void **state) {
    // mode, flags, ilen, olen
    static const uint8_t rows[][4] = {
        {0x20, 0, 3, 4}, {0x28, 0, 4, 5},  {0x30, 0, 4, 6}, {0x38, 0, 5, 8}, {0x20, 4, 5, 6},
        {0x28, 4, 7, 8}, {0x30, 4, 6, 6},  {0x38, 4, 8, 8}, {0x24, 0, 5, 7}, {0x2C, 0, 7, 9},
        {0x34, 0, 6, 9}, {0x3C, 0, 8, 12}, {0x21, 1, 3, 4}, {0x29, 1, 3, 5}, {0x31, 1, 5, 6},
        {0x39, 1, 6, 8}, {0x25, 1, 6, 7},  {0x2D, 1, 7, 9}, {0x35, 1, 8, 9}, {0x3D, 1, 10, 12},
    };
    const Job *job = *state;
    for (size_t i = 0; i < KILN_COUNT(rows); i++) {
        const KilnTmdPrimitive polygon = {rows[i][0],   rows[i][1], rows[i][0] & 8 ? 4 : 3,
                                          {3, 2, 1, 0}, {0},        {11, 22, 33, 44},
                                          {5, 6, 7, 8}, 0x8A,       0x7801};
        KilnWriter packet = arena_writer(job->arena), again = arena_writer(job->arena);
        kiln_tmd_write_polygon(&packet, &polygon);
        assert_int_equal(packet.size, 4 + 4 * rows[i][2]);
        assert_memory_equal(packet.data,
                            ((uint8_t[]){rows[i][3], rows[i][2], rows[i][1], rows[i][0]}), 4);
        if (polygon.mode & KILN_TMD_TEXTURED)
            assert_memory_equal(packet.data + 4,
                                ((uint8_t[]){5, 0, 0x01, 0x78, 6, 0, 0x8A, 0, 7, 0, 0, 0}), 12);
        const KilnWriter file = file_of(job->arena, kiln_written(&packet), 1);
        KilnTmdObject object = only_object(kiln_written(&file));
        KilnTmdPrimitive read;
        assert_int_equal(kiln_tmd_next(&object, &read), KILN_OK);
        assert_memory_equal(read.vertices, polygon.vertices, 3 * sizeof(uint16_t));
        kiln_tmd_write_polygon(&again, &read);
        assert_memory_equal(again.data, packet.data, packet.size);
    }
}

static const uint8_t strokes[] = {
    3, 2, 1, 0x40, 1, 2, 3,    0x40, 0, 0, 1, 0,                  // line
    4, 3, 1, 0x50, 1, 2, 3,    0x50, 4, 5, 6, 0,    2,  0, 3,  0, // shaded line
    5, 3, 1, 0x64, 1, 0, 0x8A, 0,    7, 9, 0, 0x78, 24, 0, 40, 0, // sprite of any size
    4, 2, 1, 0x7C, 2, 0, 0x8A, 0,    7, 9, 0, 0x78,               // sprite of 16x16
};

static void lines_and_sprites_are_read(void **state) {
    Job *job = *state;
    const KilnWriter file = file_of(job->arena, (KilnBytes){strokes, sizeof strokes}, 4);
    KilnTmdObject object = only_object(kiln_written(&file));
    KilnTmdPrimitive read[4];
    for (int i = 0; i < 4; i++)
        assert_int_equal(kiln_tmd_next(&object, &read[i]), KILN_OK);
    assert_int_equal(read[0].colours[1], 0x030201);
    assert_int_equal(read[1].colours[1], 0x060504);
    assert_int_equal(read[1].vertices[1], 3);
    assert_true(read[2].width == 24 && read[2].height == 40 && read[2].uvs[0] == 0x0907);
    assert_true(read[3].width == 16 && read[3].page == 0x8A && read[3].clut == 0x7800);
    assert_int_equal(count_findings(&tmd_format, kiln_written(&file), NULL), 0);
    assert_int_equal(count_findings(&tmd_format, kiln_written(&file), "tmd-packet-length"), 0);
    assert_int_equal(count_findings(&tmd_format, kiln_written(&file), "tmd-not-yaroze"), 1);

    memory_job_add(job, "art/a.tmd", kiln_written(&file));
    const Source source = source_in_memory("art/a.tmd", kiln_written(&file));
    assert_true(tmd_format.export(job, &source, &(ExportSettings){"a.obj"}));
    const char *obj = text_from_bytes(job->arena, memory_job_output(job, "a.obj"));
    assert_true(strstr(obj, "\nl 1 2\n") && strstr(obj, "\np 3\n"));
}

static void damage_has_a_code(void **state) {
    static const struct {
        size_t offset;
        uint8_t value;
        const char *code;
    } cases[] = {
        {0, 0x42, "tmd-id"},
        {9, 1, "tmd-truncated"},
        {17, 1, "tmd-truncated"},
        {12, 29, "tmd-bad-table"},
        {43, 0x80, "tmd-unknown-primitive"},
        {48, 4, "tmd-bad-primitive"},
        {41, 200, "tmd-truncated"},
        {85, 1, "tmd-bad-primitive"},
        {40, 1, "tmd-packet-length"},
    };
    const Job *job = *state;
    for (size_t i = 0; i < KILN_COUNT(cases); i++) {
        const KilnWriter file = file_of(job->arena, (KilnBytes){strokes, sizeof strokes}, 4);
        file.data[cases[i].offset] = cases[i].value;
        assert_int_equal(count_findings(&tmd_format, kiln_written(&file), cases[i].code), 1);
    }
    const KilnWriter file = file_of(job->arena, (KilnBytes){strokes, sizeof strokes}, 4);
    for (size_t size = 0; size < file.size; size++)
        assert_int_equal(count_findings(&tmd_format,
                                        (KilnBytes){arena_copy(job->arena, file.data, size), size},
                                        NULL),
                         1);
}

static void a_memory_image_opens(void **state) {
    const Job *job = *state;
    const KilnWriter file = file_of(job->arena, (KilnBytes){strokes, sizeof strokes}, 4);
    file.data[4] = 1;
    for (uint8_t *pointer = file.data + 12; pointer < file.data + 36; pointer += 8)
        kiln_put_le32(pointer, kiln_le32(pointer) + 12 + 0x80095000);
    assert_memory_equal(only_object(kiln_written(&file)).vertices, vertices, sizeof vertices);
    assert_int_equal(count_findings(&tmd_format, kiln_written(&file), "tmd-memory-image"), 1);
}

static Rgba middle_of_preview(Arena *arena, KilnTmdPrimitive polygon) {
    KilnWriter packet = arena_writer(arena);
    kiln_tmd_write_polygon(&packet, &polygon);
    const KilnWriter file = file_of(arena, kiln_written(&packet), 1);
    return model_preview(arena, kiln_written(&file), NULL, 0, 32).pixels[16 * 32 + 16];
}

static void the_preview_shows_fronts_only(void **state) {
    const Job *job = *state;
    const Rgba front = middle_of_preview(
        job->arena, (KilnTmdPrimitive){0x29, 1, 4, {0, 1, 2, 3}, .colours = {0x0000FF}});
    assert_memory_equal(&front, (&(Rgba){255, 0, 0, 255}), sizeof front);
    assert_int_equal(middle_of_preview(job->arena, (KilnTmdPrimitive){0x29, 1, 4, {1, 0, 3, 2}}).a,
                     0);
    assert_int_equal(middle_of_preview(job->arena, (KilnTmdPrimitive){0x29, 3, 4, {1, 0, 3, 2}}).a,
                     255);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(every_polygon_has_the_published_lengths_and_reads_back),
        JOB_TEST(lines_and_sprites_are_read),
        JOB_TEST(damage_has_a_code),
        JOB_TEST(a_memory_image_opens),
        JOB_TEST(the_preview_shows_fronts_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
