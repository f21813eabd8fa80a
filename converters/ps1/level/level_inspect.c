// The level's rows in the tables of formats and of asset kinds.
#include "converters/base/json.h"
#include "converters/base/path.h"
#include "converters/common/linking/kind.h"
#include "converters/ps1/level/level.h"
#include "converters/ps1/model/preview.h"
#include "converters/ps1/model/tmd_builder.h"
#include "converters/ps1/model/tmd_export.h"

static bool recognise(KilnBytes head, uint64_t size) {
    (void)size;
    return kiln_has_text(head, 0, KILN_LEVEL_MAGIC);
}

// A file in an archive or on a disc may lie at any address.
static KilnStatus open_copy(Arena *arena, KilnBytes file, KilnLevel *level) {
    if ((uintptr_t)file.data % 4)
        file.data = arena_copy(arena, file.data, file.size);
    return kiln_level_open(level, file);
}

static bool check(Job *job, const Source *source, Findings *findings) {
    KilnBytes file;
    KilnLevel level;
    if (!source_bytes(job, source, &file))
        return false;
    const KilnStatus status = open_copy(job->arena, file, &level);
    if (status != KILN_OK)
        kiln_report(&findings->checker, KILN_ERROR,
                    status == KILN_TRUNCATED ? "level-truncated" : "level-damaged", "%s",
                    kiln_status_text(status));
    return true;
}

static bool read_level(Job *job, const Source *source, KilnLevel *level) {
    KilnBytes file;
    if (!source_bytes(job, source, &file))
        return false;
    const KilnStatus status = open_copy(job->arena, file, level);
    return status == KILN_OK || job_fail(job, source->path, "%s", kiln_status_text(status));
}

// --- Facts ---------------------------------------------------------------------------------------

static void add_vector(cJSON *facts, const char *key, KilnVector vector) {
    cJSON_AddItemToObject(facts, key,
                          cJSON_CreateIntArray((const int[]){vector.x, vector.y, vector.z}, 3));
}

static double section_bytes(const KilnLevel *level, KilnLevelSection first, KilnLevelSection last) {
    double bytes = 0;
    for (KilnLevelSection i = first; i <= last; i++)
        bytes += (double)kiln_level_count(level, i) * (double)kiln_level_item_size(i);
    return bytes;
}

// Gives how many are drawn, with every copy.
static double count_polygons(Arena *arena, const KilnLevel *level, double *stored) {
    double *counts = ARENA_NEW(arena, double, kiln_level_count(level, KILN_LEVEL_MESHES)),
           placed = 0;
    for (size_t i = 0; i < kiln_level_count(level, KILN_LEVEL_MESHES); i++) {
        const KilnBatch *batch = (const KilnBatch *)(level->batches + level->meshes[i].offset);
        for (size_t left = level->meshes[i].batch_count; left--; batch = kiln_batch_next(batch))
            counts[i] += (double)kiln_batch_polygon_count(batch);
        *stored += counts[i];
    }
    for (size_t i = 0; i < kiln_level_count(level, KILN_LEVEL_PLACEMENTS); i++)
        placed += counts[level->placements[i].mesh];
    return placed;
}

void level_describe(Arena *arena, const KilnLevel *level, cJSON *facts) {
    const KilnLevelHeader *header = level->header;
    double stored = 0;
    cJSON_AddNumberToObject(facts, "polygons", count_polygons(arena, level, &stored));
    cJSON_AddNumberToObject(facts, "stored_polygons", stored);
    cJSON_AddNumberToObject(facts, "placements", kiln_level_count(level, KILN_LEVEL_PLACEMENTS));
    cJSON_AddNumberToObject(facts, "clusters", header->cluster_count);
    cJSON_AddNumberToObject(facts, "cells", kiln_level_count(level, KILN_LEVEL_CELLS));
    if (kiln_level_count(level, KILN_LEVEL_CELLS))
        cJSON_AddNumberToObject(facts, "cell_width", ldexp(1, header->cell_shift));
    cJSON_AddNumberToObject(facts, "solid_faces", kiln_level_count(level, KILN_LEVEL_FACES));
    cJSON_AddNumberToObject(facts, "doors", header->door_count);
    add_vector(facts, "lowest", header->low);
    add_vector(facts, "highest", header->high);
    cJSON_AddNumberToObject(facts, "mesh_bytes",
                            section_bytes(level, KILN_LEVEL_BATCHES, KILN_LEVEL_COLOURS));
    cJSON_AddNumberToObject(facts, "visibility_bytes",
                            section_bytes(level, KILN_LEVEL_CELLS, KILN_LEVEL_ROWS));
    cJSON_AddNumberToObject(facts, "collision_bytes",
                            section_bytes(level, KILN_LEVEL_VERTICES, KILN_LEVEL_SOLIDS));
    cJSON_AddNumberToObject(facts, "marker_bytes",
                            section_bytes(level, KILN_LEVEL_MARKERS, KILN_LEVEL_TEXT));

    cJSON *view = cJSON_AddObjectToObject(facts, "worst_view");
    cJSON_AddNumberToObject(view, "polygons", header->worst_view.polygons);
    cJSON_AddNumberToObject(view, "packet_bytes", header->worst_view.packet_bytes);
    cJSON_AddNumberToObject(view, "milliseconds",
                            ceil(level_view_milliseconds(&header->worst_view)));
    add_vector(view, "eye", header->worst_view.eye);
    cJSON_AddNumberToObject(view, "heading", header->worst_view.heading);
    cJSON_AddStringToObject(view, "place", level_view_place(arena, level));
}

static void describe_markers(Arena *arena, const KilnLevel *level, cJSON *facts) {
    static const char *const kinds[] = {[KILN_MARKER_EMPTY] = "empty",
                                        [KILN_MARKER_CAMERA] = "camera",
                                        [KILN_MARKER_TRIGGER] = "trigger",
                                        [KILN_MARKER_DOOR] = "door",
                                        [KILN_MARKER_OTHER] = "other"};
    enum { LONGEST_LIST = 400 };
    cJSON *rows = cJSON_AddArrayToObject(facts, "markers");
    for (const KilnMarker *marker = NULL; (marker = kiln_level_next_marker(level, "*", marker));) {
        cJSON *row = json_append_object(rows);
        cJSON_AddStringToObject(
            row, "name", text_format(arena, "%.*s", LONGEST_LIST, kiln_marker_name(level, marker)));
        cJSON_AddStringToObject(row, "kind", kinds[marker->kind]);
        cJSON_AddNumberToObject(row, "x", marker->matrix.position.x);
        cJSON_AddNumberToObject(row, "y", marker->matrix.position.y);
        cJSON_AddNumberToObject(row, "z", marker->matrix.position.z);
        cJSON_AddNumberToObject(row, "heading", marker->heading);
        KilnWriter list = arena_writer(arena);
        for (size_t i = 0; i < marker->property_count && list.size < LONGEST_LIST; i++) {
            const KilnProperty *property = &level->properties[marker->first_property + i];
            write_format(&list, "%s%.*s=%.*s", i ? ", " : "", LONGEST_LIST,
                         level->text + property->name, LONGEST_LIST, level->text + property->text);
        }
        cJSON_AddStringToObject(row, "properties", written_text(&list));
    }
}

static bool describe(Job *job, const Source *source, cJSON *facts) {
    KilnLevel level;
    if (!read_level(job, source, &level))
        return false;
    level_describe(job->arena, &level, facts);
    describe_markers(job->arena, &level, facts);
    return true;
}

// --- As a TMD, to be shown -----------------------------------------------------------------------

typedef LIST(KilnVector) Origins;

// With `origins`, an object counts from its placement's centre. Without, the whole level is shrunk
// to fit 16 bits.
static KilnBytes as_tmd(Arena *arena, const KilnLevel *level, Origins *origins) {
    const BoundingBox box = {vector_from_whole(level->header->low),
                             vector_from_whole(level->header->high)};
    const double scale = origins ? 1 : INT16_MAX / fmax(box_width(&box), INT16_MAX);
    TmdBuilder builder = {.arena = arena};
    KilnVector origin = whole_vector(box_middle(&box));
    uint32_t placements = 0;
    size_t polygons = 0;
    for (LevelWalk walk = {.level = level};
         level_walk(&walk) && polygons++ < MODEL_POLYGON_LIMIT;) {
        if (origins && (walk.placements_begun != placements || tmd_builder_is_full(&builder))) {
            if (placements)
                tmd_builder_close_object(&builder);
            placements = walk.placements_begun;
            origin = level->placements[placements - 1].centre;
            LIST_PUSH(arena, origins, origin);
        }
        for (size_t i = 0; i < kiln_corner_count(walk.polygon.command); i++) {
            const KilnVector at = whole_vector(vector_scale(
                vector_from_whole(kiln_vector_subtract(walk.corners[i], origin)), scale));
            walk.polygon.corners[i].position =
                (KilnTmdVector){(int16_t)at.x, (int16_t)at.y, (int16_t)at.z};
        }
        tmd_builder_mesh_polygon(&builder, &walk.polygon);
    }
    if (polygons)
        tmd_builder_close_object(&builder);
    return tmd_builder_finish(&builder);
}

static bool export(Job *job, const Source *source, const ExportSettings *settings) {
    KilnLevel level;
    if (!read_level(job, source, &level))
        return false;
    Origins origins = {0};
    KilnTmd tmd;
    kiln_tmd_open(
        as_tmd(job->arena, &level, path_has_extension(settings->output, "png") ? NULL : &origins),
        &tmd);
    const TmdLegend legend = {.units_per_metre = level_metre(&level),
                              .object_origins = origins.items};
    return tmd_export_view(job, source->path, &tmd, &legend, settings);
}

const Format level_format = {
    .name = "level",
    .extensions = "klv",
    .recognise = recognise,
    .check_source = check,
    .describe = describe,
    .export_extensions = "obj png",
    .export = export,
};

static bool measure(Arena *arena, KilnBytes bytes, AssetShape *shape) {
    KilnLevel level;
    if (open_copy(arena, bytes, &level) != KILN_OK)
        return false;
    shape->polygons = level.header->worst_view.polygons;
    shape->packet_bytes = level.header->worst_view.packet_bytes;
    shape->draw_microseconds =
        (uint32_t)(1000 * level_view_milliseconds(&level.header->worst_view));
    return true;
}

static AssetPreview preview(Job *job, const PreviewSubject *subject) {
    enum { SIDE = 256 };
    KilnLevel level;
    open_copy(job->arena, subject->bytes, &level);
    const Image image = model_preview(job->arena, as_tmd(job->arena, &level, NULL),
                                      subject->needed.items, subject->needed.count, SIDE);
    KilnWriter png = arena_writer(job->arena);
    image_write_png(job->arena, &image, &png);
    return (AssetPreview){.png = kiln_written(&png)};
}

const AssetKind level_kind = {.name = "level", .measure = measure, .preview = preview};
