#include <string.h>

#include "converters/read/sheet/atlas.h"
#include "formats/font.h"
#include "formats/sprites.h"
#include "formats/tilemap.h"
#include "tests/support/unit.h"

extern const Format sprites_format, font_format, tilemap_format;

// Version 1 of each table, frozen: every later Kiln must read these bytes.
static const char sprites_file[] = "KSPR\1\0\1\0\3\0\1\0\2\0\0\0"
                                   "\0\1\2\0\3\0\4\0\5\0\6\0\10\0\12\0\1\0\0\0"
                                   "\0\0\0\0\0\0\0\0\0\0\0\0\10\0\12\0\2\0\0\0"
                                   "\0\0\0\0\0\0\0\0\0\0\0\0\10\0\12\0\1\0\0\0"
                                   "\0\0\0\0\0\0\2\0\2\0\0\0a";
static const char font_file[] = "KFNT\1\0\1\0\12\0\10\0\2\0\0\0\1\0\0\0"
                                "A\0\0\0\0\1\2\0\3\0\4\0\377\377\2\0\7\0\0\0"
                                "V\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\5\0\0\0"
                                "A\0\0\0V\0\0\0\376\377\0";
static const char tilemap_file[] = "KMAP\1\0\1\0\2\0\1\0\10\0\10\0\2\0\2\0\1\0\0\0\2\0\0\0"
                                   "\0\0\0\0\0\0\0\0\0\10\0\0\0\0\2\0"
                                   "\1\100\5\0\0\0\3\0"
                                   "\0\0\0\0\374\377\0\0\200\0\0\1\1\377\0\0"
                                   "\1\0\2\200g";

#define BYTES(text) ((KilnBytes){(const uint8_t *)(text), sizeof(text)})

static void assert_plays(const KilnSprites *sprites, KilnPlayDirection direction, uint16_t repeats,
                         const char *frames) {
    const KilnSpriteTag tag = {"", 0, 2, direction, repeats};
    for (uint32_t time = 0; frames[time]; time++)
        assert_int_equal(kiln_sprites_frame_at(sprites, &tag, time), frames[time] - '0');
}

static void animations_play_in_each_direction(void **state) {
    (void)state;
    KilnSprites sprites;
    KilnSpriteTag tag;
    assert_int_equal(kiln_sprites_view(BYTES(sprites_file), &sprites), KILN_OK);
    assert_false(kiln_sprites_find_tag(&sprites, "ab", &tag));
    assert_true(kiln_sprites_find_tag(&sprites, "a", &tag));
    assert_int_equal(tag.direction, KILN_PLAY_PING_PONG);
    assert_int_equal(kiln_sprites_frame(&sprites, 0).y, 6);
    assert_plays(&sprites, KILN_PLAY_FORWARD, 0, "011201120");
    assert_plays(&sprites, KILN_PLAY_REVERSE, 2, "211021100000");
    assert_plays(&sprites, KILN_PLAY_PING_PONG, 0, "01121101121101");
    assert_plays(&sprites, KILN_PLAY_PING_PONG, 2, "01121100000000");
    assert_plays(&sprites, KILN_PLAY_PING_PONG_REVERSE, 3, "21101121100000");
}

static void a_slice_is_its_last_key_up_to_the_frame(void **state) {
    const Job *job = *state;
    const KilnSpriteFrame frames[4] = {
        {.milliseconds = 1}, {.milliseconds = 1}, {.milliseconds = 1}, {.milliseconds = 1}};
    const KilnSpriteSlice keys[] = {
        {.name = "hit", .frame = 1, .box = {.x = 5, .width = 2, .height = 2}},
        {.name = "hit", .frame = 3},
        {.name = "head", .box = {.x = -7, .width = 1, .height = 1}}};
    KilnWriter file = arena_writer(job->arena);
    kiln_sprites_write(&file, &(KilnSpritesContent){.page_count = 1,
                                                    .frame_count = KILN_COUNT(frames),
                                                    .frames = frames,
                                                    .slice_count = KILN_COUNT(keys),
                                                    .slices = keys});
    KilnSprites sprites;
    KilnSpriteSlice slice;
    assert_int_equal(kiln_sprites_view(kiln_written(&file), &sprites), KILN_OK);
    assert_false(kiln_sprites_find_slice(&sprites, "hit", 0, &slice));
    assert_true(kiln_sprites_find_slice(&sprites, "hit", 2, &slice));
    assert_int_equal(slice.box.x, 5);
    assert_false(kiln_sprites_find_slice(&sprites, "hit", 3, &slice));
    assert_true(kiln_sprites_find_slice(&sprites, "head", 3, &slice));
    assert_int_equal(slice.box.x, -7);
    assert_false(kiln_sprites_find_slice(&sprites, "he", 3, &slice));
}

static void glyphs_and_pairs_are_found(void **state) {
    (void)state;
    KilnFont font;
    KilnGlyph glyph;
    assert_int_equal(kiln_font_view(BYTES(font_file), &font), KILN_OK);
    assert_false(kiln_font_find(&font, 'B', &glyph));
    assert_true(kiln_font_find(&font, 'A', &glyph));
    assert_int_equal(glyph.x, -1);
    assert_int_equal(kiln_font_kerning(&font, 'A', 'V'), -2);
    assert_int_equal(kiln_font_kerning(&font, 'V', 'A'), 0);
}

static void an_animated_cell_keeps_its_flip(void **state) {
    (void)state;
    KilnTileMap map;
    assert_int_equal(kiln_tilemap_view(BYTES(tilemap_file), &map), KILN_OK);
    assert_string_equal(kiln_tilemap_layer(&map, 0).name, "g");
    const uint16_t cell = kiln_tilemap_cell(&map, 0, 1, 0);
    assert_int_equal(kiln_tilemap_cell_at(&map, cell, 12), 1 | KILN_CELL_FLIP_X | KILN_CELL_FLIP_Y);
    assert_int_equal(kiln_tilemap_cell_at(&map, cell, 13), KILN_CELL_EMPTY);
    assert_int_equal(kiln_tilemap_cell_at(&map, 1, 13), 1);
}

static void a_short_damaged_or_newer_table_is_refused(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    const Format *const formats[] = {&sprites_format, &font_format, &tilemap_format};
    const KilnBytes files[] = {BYTES(sprites_file), BYTES(font_file), BYTES(tilemap_file)};
    for (size_t i = 0; i < KILN_COUNT(files); i++) {
        const size_t size = files[i].size;
        for (size_t at = 1; at < size; at++) {
            assert_int_equal(count_findings(formats[i],
                                            (KilnBytes){arena_copy(arena, files[i].data, at), at},
                                            NULL),
                             1);
            uint8_t *copy = arena_copy(arena, files[i].data, size);
            copy[at] = 0xFF;
            exercise_format(formats[i], (KilnBytes){copy, size});
            if (at == 4)
                assert_int_equal(
                    count_findings(formats[i], (KilnBytes){copy, size}, "sheet-version"), 1);
        }
    }
}

static void packed_pieces_stay_whole_and_inside_their_pages(void **state) {
    Job *job = *state;
    Random random = {1};
    for (unsigned largest = 4; largest <= KILN_SHEET_PAGE_SIDE; largest *= 4) {
        Sheet sheet = {0};
        Atlas atlas = {job, "a.json", &(SheetSettings){.page_side = KILN_SHEET_PAGE_SIDE}, &sheet};
        for (uint8_t i = 0; i < 40; i++) {
            Image piece = image_new(job->arena, 1 + random_below(&random, largest),
                                    1 + random_below(&random, largest));
            memset(piece.pixels, i + 1, image_area(&piece) * sizeof(Rgba));
            size_t index;
            assert_true(atlas_add(&atlas, &piece, "a piece", &index));
        }
        assert_true(atlas_pack(&atlas));
        for (size_t i = 0; i < atlas.pieces.count; i++) {
            const KilnSheetRect rect = sheet.rects[i];
            const Image *page = &sheet.pages[rect.page];
            assert_true(kiln_sheet_rect_valid(rect, (unsigned)sheet.page_count));
            assert_int_equal(image_area(&atlas.pieces.items[i].image), rect.width * rect.height);
            const Image found =
                image_crop(job->arena, page, rect.u, rect.v, rect.width, rect.height);
            for (size_t at = 0; at < image_area(&found); at++)
                assert_int_equal(found.pixels[at].r, i + 1);
        }
    }
}

static void sheets_are_told_from_other_files(void **state) {
    static const struct {
        const char *path, *text;
        SheetKind kind;
    } files[] = {
        {"a.JSON", "{\"frames\": [{\"frame\": {\"w\": 8}}]}", SHEET_SPRITE_JSON},
        {"b.json", "{\"frames\": 60}", SHEET_NONE},
        {"c.xml", "<font><common lineHeight=\"8\"/></font>", SHEET_BMFONT},
        {"d.xml", "<iso_project/>", SHEET_NONE},
        {"e.fnt", "info face=\"\"\ncommon lineHeight=8", SHEET_BMFONT},
        {"g.json", "{\"about\": \"frames frame w\", \"x\": [\"frames\", \"frame\", \"w\"]}",
         SHEET_NONE},
        {"h.json", "{\"layers\": [], \"tilesets\": [], \"tilewidth\": 8, \"tileheight\": 8}",
         SHEET_TILED},
        {"i.json", "{\"layers\": [], \"tilewidth\": 8}", SHEET_NONE},
        {"j.ase", "ASEF swatches", SHEET_NONE},
        {"f.tmx", "", SHEET_TILED},
    };
    for (size_t i = 0; i < KILN_COUNT(files); i++) {
        SheetKind kind;
        memory_job_add(*state, files[i].path, text_bytes(files[i].text));
        assert_true(sheet_recognise(*state, files[i].path, &kind));
        assert_int_equal(kind, files[i].kind);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(animations_play_in_each_direction),
        JOB_TEST(a_slice_is_its_last_key_up_to_the_frame),
        JOB_TEST(glyphs_and_pairs_are_found),
        JOB_TEST(an_animated_cell_keeps_its_flip),
        JOB_TEST(a_short_damaged_or_newer_table_is_refused),
        JOB_TEST(packed_pieces_stay_whole_and_inside_their_pages),
        JOB_TEST(sheets_are_told_from_other_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
