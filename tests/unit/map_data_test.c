// What a game learns from a Tiled map.
#include <stdio.h>

#include "converters/read/sheet/sheet.h"
#include "formats/map_data.h"
#include "tests/support/unit.h"

extern const Format tilemap_format;

// Tiles of 8x8: the first three are alike, and the last has no two sides alike.
static void add_tiles(Job *job) {
    const Image image = image_new(job->arena, 32, 8);
    for (size_t i = 0; i < image_area(&image); i++)
        image.pixels[i] = (Rgba){i % 32 < 24 ? 9 : (uint8_t)i, 0, 0, 255};
    KilnWriter png = arena_writer(job->arena);
    image_write_png(job->arena, &image, &png);
    memory_job_add(job, "a.png", kiln_written(&png));
}

static KilnBytes convert(Job *job, const char *path, const char *text, int tile_side) {
    const SheetSettings settings = {.options.tile_side = tile_side,
                                    .page_side = KILN_SHEET_PAGE_SIDE};
    Sheet sheet;
    memory_job_add(job, path, text_bytes(text));
    if (!sheet_load(job, path, &settings, &sheet))
        fail_msg("%s", job->messages.items[0].text);
    KilnWriter table = arena_writer(job->arena);
    sheet.write_table(job->arena, &sheet, &table);
    return kiln_written(&table);
}

static KilnMapData view(KilnBytes file) {
    KilnTileMap table;
    KilnMapData data;
    assert_int_equal(kiln_tilemap_view(file, &table), KILN_OK);
    assert_int_equal(kiln_mapdata_view(&table, &data), KILN_OK);
    return data;
}

static KilnBytes fixture(Job *job, const char *name) {
    static char text[8192];
    FILE *file = fopen(text_format(job->arena, "fixtures/sheets/%s", name), "rb");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return convert(job, name, text, 0);
}

static KilnMapLayer layer_named(const KilnMapData *data, const char *name) {
    KilnMapLayer layer;
    assert_true(kiln_mapdata_find_layer(data, name, &layer));
    return layer;
}

static KilnMapObject actor(const KilnMapData *data, const char *name) {
    KilnMapObject object;
    assert_true(kiln_mapdata_find_object(data, layer_named(data, "actors").objects, name, &object));
    return object;
}

static void objects_and_properties_reach_the_game_from_either_form(void **state) {
    add_tiles(*state);
    const KilnBytes xml = fixture(*state, "level.tmx"), json = fixture(*state, "level.tmj");
    assert_int_equal(xml.size, json.size);
    assert_memory_equal(xml.data, json.data, xml.size);
    const KilnMapData data = view(xml);
    assert_string_equal(data.class_name, "cave");
    assert_int_equal(data.background, 0xFF102030);
    assert_int_equal(kiln_mapdata_fraction(&data, data.properties, "gravity", 0), 6144);
    assert_int_equal(kiln_mapdata_integer(&data, data.properties, "gravity", 0), 1);
    assert_int_equal(kiln_mapdata_fraction(&data, data.properties, "boss.lives", 0), 3 * 4096);
    assert_int_equal(kiln_mapdata_integer(&data, data.properties, "none", -7), -7);
    assert_string_equal(kiln_mapdata_text(&data, data.properties, "music", ""), "two\nlines");
    assert_string_equal(
        kiln_mapdata_text(&data, layer_named(&data, "actors").properties, "team", ""), "red");

    const KilnMapObject hero = actor(&data, "hero"), crate = actor(&data, "crate");
    assert_true(hero.x == 4 && hero.y == 3 && hero.shape == KILN_SHAPE_POINT);
    assert_true(crate.x == 22 && crate.y == 0 && crate.tile == 3 && crate.parts.count == 1);
    assert_string_equal(crate.class_name, "wall");
    assert_int_equal(kiln_mapdata_integer(&data, crate.properties, "hurts", 0), 1);
    assert_int_equal(kiln_mapdata_integer(&data, crate.properties, "target", 0), hero.id);
    assert_int_equal(kiln_mapdata_point(&data, actor(&data, "path").points.first + 1U).x, 9);
    assert_string_equal(actor(&data, "sign").text, "Keep out");
    assert_false(actor(&data, "sign").visible);

    const KilnMapObject pool = actor(&data, "pool"), beam = actor(&data, "beam");
    assert_true(kiln_mapdata_contains(&data, &pool, 102, 110));
    assert_false(kiln_mapdata_contains(&data, &pool, 105, 102));
    assert_int_equal(beam.angle, 1024);
    for (int32_t x = 196; x < 204; x++)
        assert_int_equal(kiln_mapdata_contains(&data, &beam, x, 9), x >= 198 && x < 202);
}

static void every_pixel_hits_what_the_tiles_shapes_cover(void **state) {
    add_tiles(*state);
    const KilnMapData data = view(fixture(*state, "level.tmx"));
    const KilnMapLayer ground = layer_named(&data, "ground");
    for (int32_t y = -9; y < 33; y++) {
        for (int32_t x = -9; x < 57; x++) {
            const bool wall = x >= 0 && x < 48 && y >= 0 && y < 24 && (y >= 16 || x >= 40);
            const bool hill = y >= 8 && y < 16 && x >= 16 + 15 - y && x < 32 - (15 - y);
            KilnMapObject shape;
            assert_int_equal(kiln_mapdata_hit(&data, &ground, x, y, &shape), wall || hill);
            if (hill)
                assert_string_equal(shape.name, "ramp");
        }
    }
    KilnMapTile tile;
    assert_true(kiln_mapdata_tile(&data, kiln_mapdata_id(&data, &ground, 3, 1), &tile));
    assert_int_equal(tile.number, 1);
    assert_string_equal(tile.set_name, "rock");
    assert_string_equal(tile.class_name, "slope");
    assert_false(kiln_mapdata_tile(&data, kiln_mapdata_id(&data, &ground, 0, 0), &tile));
}

// Whether tiles are merged, flipped, cut, numbered past 16 bits or left of the origin.
static void every_cell_keeps_its_own_id(void **state) {
    Job *job = *state;
    Random random = {1};
    add_tiles(job);
    for (unsigned round = 0; round < 32; round++) {
        const uint32_t first = round & 1 ? 70000 : 1;
        const int left = round & 8 ? -2 : 0;
        uint32_t ids[12];
        KilnWriter csv = arena_writer(job->arena);
        for (size_t i = 0; i < KILN_COUNT(ids); i++) {
            const uint32_t number = round & 2 ? 3 : random_below(&random, 4);
            ids[i] =
                random_below(&random, 5) ? (first + number) | random_below(&random, 8) << 29 : 0;
            write_format(&csv, "%u,", ids[i]);
        }
        const char *text = text_format(
            job->arena,
            "<map infinite='1' tilewidth='8' tileheight='8'><tileset firstgid='%u'><image "
            "source='a.png'/>"
            "</tileset><layer><data encoding='csv'><chunk x='%d' y='0' width='4' height='3'>%s"
            "</chunk></data></layer></map>",
            first, left, written_text(&csv));
        const KilnMapData data =
            view(convert(job, text_format(job->arena, "%u.tmx", round), text, round & 4 ? 4 : 0));
        const KilnMapLayer layer = kiln_mapdata_layer(&data, 0);
        for (int i = 0; i < 12; i++)
            assert_int_equal(kiln_mapdata_id(&data, &layer, left + i % 4, i / 4), ids[i]);
        if ((round & 6) == 2)
            assert_int_equal(layer.ids, 0); // and that took no list
    }
}

static void a_template_gives_its_tile_and_a_large_tile_reaches_past_its_cell(void **state) {
    Job *job = *state;
    add_tiles(job);
    memory_job_add(
        job, "set.tsj",
        text_bytes(
            "{\"tilewidth\":16,\"tileheight\":8,\"image\":\"a.png\",\"objectalignment\":\"center\","
            "\"tiles\":[{\"id\":1,"
            "\"objectgroup\":{\"objects\":[{\"x\":12,\"y\":0,\"width\":4,\"height\":2}]}}]}"));
    memory_job_add(
        job, "kit/coin.tx",
        text_bytes(
            "<template><tileset firstgid='1' source='../set.tsj'/><object name='coin' gid='2'>"
            "<properties><property name='a' value='1'/><property name='b' "
            "value='1'/></properties></object></template>"));
    const KilnMapData data = view(convert(
        job, "a.tmx",
        "<map width='2' height='2' tilewidth='8' tileheight='8'><tileset firstgid='10' "
        "source='set.tsj'/>"
        "<layer><data encoding='csv'>11,0,0,536870923</data></layer><objectgroup name='actors'>"
        "<object template='kit/coin.tx' x='50' y='50'><properties><property name='b' "
        "value='2'/></properties>"
        "</object></objectgroup></map>",
        0));
    const KilnMapObject coin = actor(&data, "coin");
    assert_true(coin.id == 1 && coin.tile == 11 && coin.x == 42 && coin.y == 46 &&
                coin.width == 16);
    assert_string_equal(kiln_mapdata_text(&data, coin.properties, "a", ""), "1");
    assert_string_equal(kiln_mapdata_text(&data, coin.properties, "b", ""), "2");
    const KilnMapLayer layer = kiln_mapdata_layer(&data, 0);
    for (int32_t y = 0; y < 16; y++)
        for (int32_t x = 0; x < 16; x++)
            assert_int_equal(kiln_mapdata_hit(&data, &layer, x, y, NULL),
                             (x >= 12 && y < 2) || (x >= 8 && x < 10 && y >= 12));
}

static void note_place(void *context, const KilnMapPart *part) {
    write_format(context, "%d,%d ", part->x, part->y);
}

static void parallax_counts_from_its_origin_and_the_middle_of_the_view(void **state) {
    Job *job = *state;
    add_tiles(job);
    const KilnMapData data = view(fixture(job, "level.tmx"));
    const KilnMapLayer sky = layer_named(&data, "sky");
    // With the middle of the view on the origin, 40, a layer is where it would be with no parallax.
    assert_int_equal(kiln_tilemap_corner(&data.table, &sky.look, &(KilnMapView){10, 0, 60, 20}).x,
                     3 - 10);
    KilnWriter places = arena_writer(job->arena);
    kiln_mapdata_draw(&data, &sky, &(KilnMapView){70, 2, 60, 20}, note_place, &places);
    assert_string_equal(written_text(&places), "-5,-2 27,-2 59,-2 ");
}

static void a_short_or_damaged_table_is_refused_or_harmless(void **state) {
    Job *job = *state;
    add_tiles(job);
    const KilnBytes file = fixture(job, "level.tmx");
    for (size_t at = 1; at < file.size; at++) {
        const KilnBytes start = {arena_copy(job->arena, file.data, at), at};
        assert_int_equal(count_findings(&tilemap_format, start, NULL), 1);
        uint8_t *copy = arena_copy(job->arena, file.data, file.size);
        copy[at] ^= 0x81;
        KilnTileMap table;
        KilnMapData data;
        if (kiln_tilemap_view((KilnBytes){copy, file.size}, &table) != KILN_OK ||
            kiln_mapdata_view(&table, &data) != KILN_OK)
            continue;
        for (unsigned i = 0; i < data.counts[KILN_MAP_LAYERS]; i++) {
            const KilnMapLayer layer = kiln_mapdata_layer(&data, i);
            kiln_mapdata_hit(&data, &layer, 20, 14, NULL);
            assert_non_null(kiln_mapdata_text(&data, layer.properties, "none", ""));
        }
    }
}

static void the_offsets_of_a_layer_and_its_groups_move_its_objects(void **state) {
    const KilnMapData data = view(convert(
        *state, "a.tmx",
        "<map orientation='orthogonal' width='1' height='1' tilewidth='8' tileheight='8'>"
        "<group offsetx='100' offsety='200'><objectgroup name='actors' offsetx='10' offsety='-20'>"
        "<object id='1' name='hero' x='1' y='2'/></objectgroup></group></map>",
        0));
    assert_int_equal(actor(&data, "hero").x, 111);
    assert_int_equal(actor(&data, "hero").y, 182);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(objects_and_properties_reach_the_game_from_either_form),
        JOB_TEST(every_pixel_hits_what_the_tiles_shapes_cover),
        JOB_TEST(every_cell_keeps_its_own_id),
        JOB_TEST(a_template_gives_its_tile_and_a_large_tile_reaches_past_its_cell),
        JOB_TEST(parallax_counts_from_its_origin_and_the_middle_of_the_view),
        JOB_TEST(a_short_or_damaged_table_is_refused_or_harmless),
        JOB_TEST(the_offsets_of_a_layer_and_its_groups_move_its_objects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
