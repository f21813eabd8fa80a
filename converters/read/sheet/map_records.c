#include "converters/read/sheet/map_records.h"

#include <string.h>

#include "converters/base/text.h"

void map_records_init(MapRecords *records, Atlas *atlas) {
    *records = (MapRecords){.atlas = atlas, .names = arena_writer(atlas->job->arena)};
    for (size_t i = 0; i < KILN_MAP_LISTS; i++)
        records->lists[i] = arena_writer(atlas->job->arena);
    map_name(records, "");
}

size_t map_records_count(const MapRecords *records, KilnMapList list) {
    return records->lists[list].size / (4 * strlen(kiln_mapdata_fields[list]));
}

bool map_records_add(MapRecords *records, KilnMapList list, const int64_t *words) {
    enum { NAMES_LIMIT = 16 << 20 };
    static const char *const called[KILN_MAP_LISTS] = {
        [KILN_MAP_LAYERS] = "layers",
        [KILN_MAP_OBJECTS] = "objects and collision shapes",
        [KILN_MAP_PROPERTIES] = "properties",
        [KILN_MAP_POINTS] = "points in its shapes",
        [KILN_MAP_PARTS] = "parts in its image layers and tile objects",
        [KILN_MAP_SETS] = "tile sets",
        [KILN_MAP_TILES] = "tiles with a class, properties or shapes",
    };
    const Atlas *atlas = records->atlas;
    if (map_records_count(records, list) == UINT16_MAX)
        return job_fail(atlas->job, atlas->path, "has over %d %s; split it", UINT16_MAX,
                        called[list]);
    if (records->names.size > NAMES_LIMIT)
        return job_fail(atlas->job, atlas->path, "has over 16 MiB of names and text; split it");
    for (const char *field = kiln_mapdata_fields[list]; *field; field++)
        kiln_write_le32(&records->lists[list], (uint32_t)*words++);
    return true;
}

uint32_t map_name(MapRecords *records, const char *name) {
    Arena *arena = records->atlas->job->arena;
    name = name ? name : "";
    const size_t *known = map_find(&records->name_offsets, text_bytes(name));
    if (known)
        return (uint32_t)*known;
    const size_t offset = records->names.size;
    map_add(arena, &records->name_offsets, text_bytes(text_copy(arena, name)), offset);
    kiln_write_bytes(&records->names, name, strlen(name) + 1);
    return (uint32_t)offset;
}

uint32_t map_span(const MapRecords *records, KilnMapList list, size_t first) {
    const size_t count = map_records_count(records, list) - first;
    return count ? map_pair((int64_t)first, (int64_t)count) : 0;
}

// Small parts lose more clear texels, repeat more often and can each have a palette.
enum { PART_SIDE = 64 };

bool map_records_add_picture(MapRecords *records, Image *picture, int64_t x, int64_t y) {
    Atlas *atlas = records->atlas;
    for (int64_t top = 0; top < picture->height; top += PART_SIDE) {
        for (int64_t left = 0; left < picture->width; left += PART_SIDE) {
            const SheetRegion region = {left, top, KILN_MIN(PART_SIDE, picture->width - left),
                                        KILN_MIN(PART_SIDE, picture->height - top)};
            int64_t part_x = x + left, part_y = y + top;
            Image part;
            size_t piece;
            if (!atlas_cut(atlas, picture, region, "a part", &part))
                return false;
            atlas_trim(atlas, &part, &part_x, &part_y);
            // Until the atlas is packed, a part has its piece's number in place of a rect.
            if (image_area(&part) &&
                (!atlas_add(atlas, &part, "a part", &piece) ||
                 !MAP_RECORDS_ADD(records, KILN_MAP_PARTS, (int64_t)piece, 0, part_x, part_y)))
                return false;
        }
    }
    image_release(atlas->job->arena, picture);
    return true;
}

static void write_parts(KilnBytes parts, const Sheet *sheet, KilnWriter *writer) {
    enum { PLACE_BYTES = 8 };
    for (size_t at = 0; at < parts.size; at += KILN_SHEET_RECT_BYTES + PLACE_BYTES) {
        kiln_sheet_write_rect(writer, sheet->rects[kiln_le32(parts.data + at)]);
        kiln_write_bytes(writer, parts.data + at + KILN_SHEET_RECT_BYTES, PLACE_BYTES);
    }
}

void map_records_write(const MapRecords *records, const Sheet *sheet, KilnWriter *writer) {
    for (KilnMapList list = 0; list < KILN_MAP_LISTS; list++) {
        kiln_write_le32(writer, (uint32_t)map_records_count(records, list));
        if (list == KILN_MAP_PARTS)
            write_parts(kiln_written(&records->lists[list]), sheet, writer);
        else
            kiln_write_bytes(writer, records->lists[list].data, records->lists[list].size);
    }
    kiln_write_le32(writer, (uint32_t)records->names.size);
    kiln_write_bytes(writer, records->names.data, records->names.size);
}
