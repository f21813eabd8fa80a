// A scanned level to its file. See level.h for the stages.
#include "converters/base/output.h"
#include "converters/ps1/level/level.h"
#include "converters/ps1/model/face_packet.h"

// --- The soup ------------------------------------------------------------------------------------

// In the object's own space.
static Soup object_soup(const LevelBuilder *builder, const LevelObjects *objects, size_t object,
                        double brightness) {
    const Mesh *mesh = &objects->drawn[object];
    Soup soup = {0};
    for (size_t i = 0; i < mesh->faces.count; i++) {
        const Face *source = &mesh->faces.items[i];
        const KilnMeshPolygon *polygon = &objects->polygons[object][i];
        const bool textured = polygon->command & KILN_TMD_TEXTURED;
        SoupFace face = {.sides = (uint8_t)face_sides(source),
                         .command =
                             polygon->command & (uint8_t) ~(KILN_TMD_QUAD | KILN_TMD_GOURAUD),
                         .flags = polygon->flags,
                         .unlit = builder->scanned->model.materials[source->material].unlit,
                         .solid = objects->solid[object][i],
                         .see_through = is_see_through(polygon),
                         .page = polygon->page,
                         .clut = polygon->clut};
        const float full =
            (float)((textured ? KILN_TMD_NEUTRAL_TINT / 255.0 : 1) * (face.unlit ? 1 : brightness));
        for (unsigned side = 0; side < face.sides; side++) {
            const Corner *corner = mesh_corner(mesh, source->corners[side]);
            const KilnTmdVector at = corner->position;
            const uint16_t uv = polygon->corners[gpu_corner(side)].uv;
            face.corners[side] =
                (SoupCorner){.at = {at.x, at.y, at.z},
                             .normal = model_vector(vector_from(corner->normal)),
                             .colour = {corner->colour.r * full, corner->colour.g * full,
                                        corner->colour.b * full},
                             .texel = {(float)(uv & 0xFF), (float)(uv >> 8)}};
        }
        LIST_PUSH(builder->job->arena, &soup, face);
    }
    return soup;
}

static void mend(Arena *arena, Soup *soup, SoupOwner *owners, Mending *total) {
    total->buried += soup_drop_tile_sides(arena, soup, owners);
    total->buried += soup_drop_buried(arena, soup, owners);
    const Mending mending = soup_mend(arena, soup, owners);
    total->welded += mending.welded;
    total->junctions += mending.junctions;
}

// An object that has copies is mended by itself first, so that they stay alike.
static void make_object_soups(LevelBuilder *builder, const LevelObjects *objects,
                              const LevelSettings *settings, Mending *mending) {
    Arena *arena = builder->job->arena;
    const size_t count = builder->scanned->model.objects.count;
    builder->objects = ARENA_NEW(arena, Soup, count);
    for (size_t i = 0; i < count; i++) {
        Soup *soup = &builder->objects[i];
        *soup = object_soup(builder, objects, i, settings->brightness);
        if (!settings->model.two_sided)
            soup_cull_sealed(arena, soup, true);
        if (objects->placements[i] > 1)
            mend(arena, soup, &(SoupOwner){0}, mending);
    }
}

// A mirrored face's ring is taken the other way round from its first corner.
static void add_faces(LevelBuilder *builder, uint32_t owner) {
    const PlacedObject *placed = &builder->scanned->placed.items[owner];
    const Soup *object = &builder->objects[placed->object];
    const KilnMatrix matrix = console_matrix(&placed->transform);
    const bool exact = is_exact_placement(&matrix),
               mirrored = transform_mirrors(&placed->transform);
    for (const SoupFace *source = object->items; source < object->items + object->count; source++) {
        SoupFace face = *source;
        face.owner = owner;
        face.see_through |= !!(placed->use.roles & ROLE_DOOR);
        for (unsigned side = 0; side < face.sides; side++) {
            SoupCorner corner = source->corners[side];
            corner.at = exact ? kiln_matrix_apply(&matrix, corner.at)
                              : whole_vector(transform_point(&placed->transform,
                                                             vector_from_whole(corner.at)));
            corner.normal = model_vector(
                transform_direction(&placed->transform, vector_from_model(corner.normal)));
            face.corners[mirrored && side ? face.sides - side : side] = corner;
        }
        LIST_PUSH(builder->job->arena, &builder->soup, face);
    }
}

// A copy that mending has changed is no longer one. Nor can a copy be shared if it joins a
// neighbour and the console would round its vertices otherwise, which would open a crack.
static Mending make_soup(LevelBuilder *builder, const LevelObjects *objects,
                         const LevelSettings *settings) {
    Arena *arena = builder->job->arena;
    const ScannedLevel *scanned = builder->scanned;
    SoupOwner *owners = ARENA_NEW(arena, SoupOwner, scanned->placed.count);
    Mending mending = {0};
    make_object_soups(builder, objects, settings, &mending);
    for (uint32_t i = 0; i < scanned->placed.count; i++) {
        const PlacedObject *placed = &scanned->placed.items[i];
        owners[i].keeps_shape =
            placed->use.shared && objects->whole[placed->object].faces.count >= FEWEST_SHARED_FACES;
        owners[i].moves = placed->use.roles & ROLE_DOOR;
        add_faces(builder, i);
    }
    if (!settings->model.two_sided)
        soup_cull_sealed(arena, &builder->soup, false); // copies must keep their corners' order
    mend(arena, &builder->soup, owners, &mending);
    builder->shared = ARENA_NEW(arena, bool, scanned->placed.count);
    for (size_t i = 0; i < scanned->placed.count; i++) {
        const KilnMatrix matrix = console_matrix(&scanned->placed.items[i].transform);
        builder->shared[i] = owners[i].keeps_shape && !owners[i].changed &&
                             (!owners[i].seamed || is_exact_placement(&matrix));
    }
    const BoundingBox box = soup_bounds(&builder->soup);
    if (builder->soup.count) {
        builder->header.low = whole_vector(box.low);
        builder->header.high = whole_vector(box.high);
    }
    return mending;
}

// --- The file ------------------------------------------------------------------------------------

static size_t file_size(const LevelBuilder *builder) {
    size_t size = sizeof builder->header;
    for (size_t i = 0; i < KILN_LEVEL_SECTIONS; i++)
        size += KILN_ROUND_UP(builder->sections[i].size, 4);
    return size;
}

typedef struct {
    const char *name;
    size_t polygons;
} LevelPart;

static int compare_parts(const void *a, const void *b) {
    return ORDER(((const LevelPart *)b)->polygons, ((const LevelPart *)a)->polygons);
}

// `excess` starts the message.
static bool fail_too_large(const LevelBuilder *builder, const LevelObjects *objects,
                           const char *excess) {
    enum { MOST_NAMED = 5 };
    Arena *arena = builder->job->arena;
    const ScannedModel *model = &builder->scanned->model;
    LIST(LevelPart) parts = {ARENA_NEW(arena, LevelPart, model->objects.count)};
    Map numbers = {0};
    for (size_t i = 0; i < model->objects.count; i++) {
        const char *name = model->objects.items[i].name;
        if (map_add(arena, &numbers, text_bytes(name), parts.count))
            parts.items[parts.count++].name = name;
        parts.items[*map_find(&numbers, text_bytes(name))].polygons +=
            objects->placements[i] ? objects->drawn[i].faces.count * objects->placements[i]
                                   : objects->whole[i].faces.count;
    }
    LIST_SORT(&parts, compare_parts);
    KilnWriter list = arena_writer(arena);
    for (size_t i = 0; i < KILN_MIN(parts.count, MOST_NAMED); i++)
        write_format(&list, "%s\"%s\" (%zu)", i ? ", " : "", parts.items[i].name,
                     parts.items[i].polygons);
    return job_fail(builder->job, builder->path,
                    "%s; its largest parts, in polygons with all their copies, are %s; use "
                    "--polygons, --leave-out or "
                    "--no-collision, or make it several levels",
                    excess, written_text(&list));
}

static bool check_size(const LevelBuilder *builder, const LevelObjects *objects, size_t size,
                       size_t limit) {
    Arena *arena = builder->job->arena;
    return size <= limit ||
           fail_too_large(builder, objects,
                          text_format(arena, "takes at least %s, and --memory allows %s",
                                      text_size(arena, size), text_size(arena, limit)));
}

static uint8_t *assemble(LevelBuilder *builder) {
    KilnLevelHeader *header = &builder->header;
    uint8_t *file = ARENA_NEW(builder->job->arena, uint8_t, file_size(builder));
    size_t offset = sizeof *header;
    for (KilnLevelSection i = 0; i < KILN_LEVEL_SECTIONS; i++) {
        const KilnWriter *section = &builder->sections[i];
        header->sections[i].offset = (uint32_t)offset;
        header->sections[i].count = (uint32_t)(section->size / kiln_level_item_size(i));
        if (section->size)
            memcpy(file + offset, section->data, section->size);
        offset += KILN_ROUND_UP(section->size, 4);
    }
    memcpy(file, header, sizeof *header);
    return file;
}

static bool finish(LevelBuilder *builder, const Request *request, const LevelSettings *settings,
                   const Mending *mending) {
    Job *job = builder->job;
    uint8_t *file = assemble(builder);
    const KilnBytes bytes = {file, file_size(builder)};
    KilnLevel level;
    if (kiln_level_open(&level, bytes) != KILN_OK)
        return job_fail(job, builder->path,
                        "made a level that Kiln cannot open; please report this");
    const KilnLevelView worst = level_worst_view(job->arena, &level);
    memcpy(file + offsetof(KilnLevelHeader, worst_view), &worst, sizeof worst);
    // The runtime keeps a thirty-second of the area for overlays.
    if (worst.packet_bytes > (uint32_t)settings->packet_bytes / 32 * 31)
        job_warn(
            job, builder->path,
            "its worst view, %s, takes %u packet bytes for %u polygons, and the packet area is "
            "%d; raise KilnSetup.packet_bytes and --packet-bytes, hide the distance with fog, "
            "or use --polygons",
            level_view_place(job->arena, &level), worst.packet_bytes, worst.polygons,
            settings->packet_bytes);

    Output *output = output_asset(job, request->output, KILN_ASSET_LEVEL, bytes);
    if (!output)
        return false;
    level_describe(job->arena, &level, output->facts);
    cJSON_AddNumberToObject(output->facts, "scale", builder->scanned->model.totals.scale);
    cJSON_AddNumberToObject(output->facts, "buried_faces", (double)mending->buried);
    cJSON_AddNumberToObject(output->facts, "welded_vertices", (double)mending->welded);
    cJSON_AddNumberToObject(output->facts, "mended_junctions", (double)mending->junctions);
    return true;
}

static void bake(LevelBuilder *builder, const Tracer *tracer, const LevelSettings *settings,
                 Effort effort) {
    static const unsigned rays[] = {[EFFORT_FAST] = 4, [EFFORT_NORMAL] = 12, [EFFORT_BEST] = 64};
    const BakeSettings baking = {.lights = builder->scanned->lights.items,
                                 .light_count = builder->scanned->lights.count,
                                 .ambient = settings->ambient * settings->ambient,
                                 .rays = rays[effort]};
    const double gain = soup_bake(builder->job, &builder->soup, tracer, &baking);
    if (gain != 1)
        job_note(builder->job, builder->path,
                 "its lights would leave it %s, so are taken at %.3g times their power; "
                 "--brightness adjusts that",
                 gain > 1 ? "black" : "white", gain);
}

bool level_compile(Job *job, const Request *request, const LevelSettings *settings, KilnBytes bytes,
                   const PlacedTexture *textures) {
    static const unsigned patience[] = {[EFFORT_FAST] = 0, [EFFORT_NORMAL] = 1, [EFFORT_BEST] = 6};
    Arena *arena = job->arena;
    ScannedLevel scanned = {0};
    LevelBuilder builder = {
        .job = job,
        .path = request->inputs.items[0],
        .scanned = &scanned,
        .header = {.magic = {'K', 'L', 'E', 'V'}, .version = KILN_LEVEL_VERSION}};
    LevelObjects objects;
    if (!scanned_level_read(job, builder.path, bytes, &scanned) ||
        !level_make_objects(&builder, settings, textures, &objects))
        return false;
    for (size_t i = 0; i < KILN_LEVEL_SECTIONS; i++)
        builder.sections[i] = arena_writer(arena);
    kiln_write_bytes(&builder.sections[KILN_LEVEL_MARKERS], scanned.markers.data,
                     scanned.markers.size);
    kiln_write_bytes(&builder.sections[KILN_LEVEL_PROPERTIES], scanned.properties.data,
                     scanned.properties.size);
    kiln_write_bytes(&builder.sections[KILN_LEVEL_TEXT], scanned.text.data, scanned.text.size);
    builder.header.metre = (uint32_t)scanned.metre;
    builder.header.door_count = (uint16_t)scanned.door_count;

    // Refuses what is hopeless before any ray is cast.
    enum { LEAST_POLYGON_BYTES = 12, MOST_PLACED_POLYGONS = 1000000 };
    const size_t limit = (size_t)settings->memory * 1024;
    size_t stored = 0, placed = 0;
    for (size_t i = 0; i < scanned.model.objects.count; i++) {
        stored += objects.drawn[i].faces.count;
        placed += objects.drawn[i].faces.count * objects.placements[i];
    }
    if (!check_size(&builder, &objects, stored * LEAST_POLYGON_BYTES, limit))
        return false;
    if (placed > MOST_PLACED_POLYGONS)
        return fail_too_large(&builder, &objects,
                              text_format(arena, "has %zu polygons, and the most is %d", placed,
                                          MOST_PLACED_POLYGONS));

    const Mending mending = make_soup(&builder, &objects, settings);
    for (size_t i = 0; settings->model.polygons && i < scanned.model.objects.count; i++)
        if (objects.placements[i])
            objects.whole[i] = objects.drawn[i]; // collide with what is seen
    if (!level_write_solids(&builder, objects.whole))
        return fail_too_large(&builder, &objects, "has more to collide with than a level can hold");
    const Tracer tracer = tracer_new(arena, &builder.soup);
    if (objects.baked)
        bake(&builder, &tracer, settings, request->effort);
    soup_choose_sorting(arena, &builder.soup);
    const size_t clusters = level_write_clusters(&builder);
    if (clusters > KILN_LEVEL_CLUSTERS)
        return fail_too_large(&builder, &objects,
                              text_format(arena, "has %zu clusters and copies, and the most is %d",
                                          clusters, KILN_LEVEL_CLUSTERS));
    if (!check_size(&builder, &objects, file_size(&builder), limit))
        return false;
    if (patience[request->effort])
        level_write_visibility(&builder, &tracer, patience[request->effort]);
    return check_size(&builder, &objects, file_size(&builder), limit) &&
           finish(&builder, request, settings, &mending);
}
