#include "converters/ps1/model/face_packet.h"

#include "converters/reduce/mesh/closed.h"

static const TextureBand *band_holding(const AxisLayout *axis, double pixel) {
    const TextureBand *band = axis->bands;
    while (band + 1 < axis->bands + axis->band_count &&
           2 * pixel >= band->from + band->length + band[1].from)
        band++;
    return band;
}

static int texel_within(double texel, int low, int high) {
    return (int)KILN_CLAMP(texel, low, high);
}

// The GPU rounds as it interpolates, so a whole u names the middle of a texel. Each corner gets the
// texel that it lies in, and on a boundary the one on the face's side: a face from 0 to 1 on a
// 256-wide image runs from 0 to 255 and never shows its neighbour in VRAM.
static void map_axis(const Mesh *mesh, const Face *face, int axis, const AxisLayout *layout,
                     unsigned texels[4]) {
    const double written_error = 1.0 / 16; // texels; files give as few as four decimal places
    const UvSpan span = face_span(mesh, face, axis);
    const TextureBand *band = band_holding(layout, (span.low + span.high) / 2 * layout->size);
    const double scale = (double)band->texels / band->length;
    // Part of a subdivided face may lie wholly in the later copy that its band runs on into.
    const bool later = band->from + band->length > layout->size &&
                       span.low * layout->size + written_error < band->from;
    const double origin = (span.copy - later) * layout->size + band->from;

    const unsigned sides = face_sides(face);
    double exact[4], most = -INFINITY, least = INFINITY;
    for (unsigned i = 0; i < sides; i++) {
        exact[i] =
            ((double)mesh_corner(mesh, face->corners[i])->uv[axis] * layout->size - origin) * scale;
        most = KILN_MAX(most, exact[i]);
        least = KILN_MIN(least, exact[i]);
    }
    const int first = texel_within(least + written_error, 0, (int)band->texels - 1);
    const int last = texel_within(most - written_error, first, (int)band->texels - 1);
    for (unsigned i = 0; i < sides; i++)
        texels[i] = band->at + (unsigned)texel_within(exact[i] + written_error, first, last);
}

static void add_texture(const FaceContext *context, const Mesh *mesh, const Face *face,
                        const PlacedTexture *texture, KilnTmdPrimitive *polygon) {
    const KilnTim tim = {.mode = (KilnTimMode)texture->layout.mode,
                         .pixels = {.x = texture->x, .y = texture->y},
                         .clut = {.x = texture->clut_x, .y = texture->clut_y}};
    unsigned u[4], v[4];
    map_axis(mesh, face, 0, &texture->layout.axes[0], u);
    map_axis(mesh, face, 1, &texture->layout.axes[1], v);
    for (unsigned i = 0; i < face_sides(face); i++)
        polygon->uvs[i] = (uint16_t)((kiln_tim_u(&tim) + u[gpu_corner(i)]) |
                                     (kiln_tim_v(&tim) + v[gpu_corner(i)]) << 8);
    const unsigned blend = (unsigned)context->settings->blend;
    polygon->page = kiln_tim_tpage(
        &tim, blend ? blend : context->scanned->materials[face->material].blend_mode);
    polygon->clut = kiln_tim_palette_size(tim.mode) ? kiln_tim_clut(&tim, 0) : 0;
}

static uint32_t packet_colour(Rgba colour, bool tints) {
    const uint32_t full = tints ? KILN_TMD_NEUTRAL_TINT : 255;
    return (colour.r * full + 127) / 255 | (colour.g * full + 127) / 255 << 8 |
           (colour.b * full + 127) / 255 << 16;
}

KilnTmdPrimitive face_packet(const FaceContext *context, const Mesh *mesh, const Face *face) {
    const ScannedMaterial *material = &context->scanned->materials[face->material];
    const bool textured = material->image != NO_IMAGE;
    const Corner *first = mesh_corner(mesh, face->corners[0]);
    bool smooth = false, graded = false;
    for (unsigned i = 1; i < face_sides(face); i++) {
        const Corner *corner = mesh_corner(mesh, face->corners[i]);
        smooth |= memcmp(&corner->normal, &first->normal, sizeof first->normal) != 0;
        graded |= memcmp(&corner->colour, &first->colour, 3) != 0;
    }
    const bool blends = face_blends(mesh, face) ||
                        (textured && material->alpha == TEXTURE_BLENDED &&
                         context->textures[material->image].layout.alpha == TEXTURE_BLENDED);
    KilnTmdPrimitive polygon = {.mode = KILN_TMD_POLYGON,
                                .corner_count = (uint8_t)face_sides(face)};
    polygon.mode |= (material->unlit ? graded : smooth) ? KILN_TMD_GOURAUD : 0;
    polygon.mode |= polygon.corner_count == 4 ? KILN_TMD_QUAD : 0;
    polygon.mode |= textured ? KILN_TMD_TEXTURED : 0;
    polygon.mode |= blends ? KILN_TMD_BLENDED : 0;
    polygon.mode |= material->unlit ? KILN_TMD_MODE_UNLIT : 0;
    polygon.flags = material->unlit ? KILN_TMD_UNLIT : 0;
    polygon.flags |= !material->unlit && graded && !textured ? KILN_TMD_GRADATION : 0;
    polygon.flags |= material->two_sided && context->settings->all_packets ? KILN_TMD_TWO_SIDED : 0;
    for (unsigned i = 0; i < face_sides(face) && (material->unlit || !textured); i++)
        polygon.colours[i] =
            packet_colour(mesh_corner(mesh, face->corners[gpu_corner(i)])->colour, textured);
    if (textured)
        add_texture(context, mesh, face, &context->textures[material->image], &polygon);
    return polygon;
}

bool material_has_holes(const FaceContext *context, uint32_t number) {
    const ScannedMaterial *material = &context->scanned->materials[number];
    return material->image != NO_IMAGE && material->alpha != TEXTURE_SOLID &&
           context->textures[material->image].layout.alpha != TEXTURE_SOLID;
}

static KilnMeshPolygon mesh_polygon(const FaceContext *context, const Mesh *mesh,
                                    const Face *face) {
    const ScannedMaterial *material = &context->scanned->materials[face->material];
    const KilnTmdPrimitive packet = face_packet(context, mesh, face);
    const bool holes = material_has_holes(context, face->material);
    KilnMeshPolygon polygon = {
        .command = (uint8_t)((packet.mode & ~KILN_TMD_MODE_UNLIT) |
                             (packet.flags & KILN_TMD_GRADATION ? KILN_TMD_GOURAUD : 0)),
        .flags = (material->two_sided ? KILN_RUN_TWO_SIDED : 0) | (holes ? KILN_RUN_CUT_OUT : 0),
        .lit = !material->unlit,
        .page = packet.page,
        .clut = packet.clut};
    for (unsigned i = 0; i < face_sides(face); i++) {
        const Corner *corner = mesh_corner(mesh, face->corners[gpu_corner(i)]);
        polygon.corners[i].position = corner->position;
        polygon.corners[i].normal = corner->normal;
        polygon.corners[i].colour = packet.colours[i];
        polygon.corners[i].uv = packet.uvs[i];
        polygon.corners[i].joint = (uint8_t)corner->joint;
    }
    return polygon;
}

KilnMeshPolygon *mesh_polygons(const FaceContext *context, const Mesh *mesh) {
    const size_t count = mesh->faces.count;
    KilnMeshPolygon *polygons = ARENA_NEW(mesh->arena, KilnMeshPolygon, count);
    bool *see_through = ARENA_NEW(mesh->arena, bool, count);
    for (size_t i = 0; i < count; i++) {
        polygons[i] = mesh_polygon(context, mesh, &mesh->faces.items[i]);
        see_through[i] =
            polygons[i].command & KILN_TMD_BLENDED || polygons[i].flags & KILN_RUN_CUT_OUT;
    }
    const bool *closed = mesh_find_closed(mesh, see_through);
    for (size_t i = 0; i < count && !context->settings->two_sided; i++)
        polygons[i].flags &= (uint8_t) ~(closed[i] ? KILN_RUN_TWO_SIDED : 0);
    arena_release(mesh->arena, see_through);
    arena_release(mesh->arena, closed);
    return polygons;
}

FaceContext face_context(Job *job, const char *path, const ScannedModel *scanned,
                         const ModelSettings *settings, const PlacedTexture *textures) {
    Tiling *tilings = ARENA_NEW(job->arena, Tiling, scanned->material_count);
    bool any = false;
    for (size_t i = 0; i < scanned->material_count; i++) {
        const uint32_t image = scanned->materials[i].image;
        for (int axis = 0; axis < 2 && image != NO_IMAGE; axis++) {
            tilings[i].axes[axis].period = textures[image].layout.axes[axis].period;
            any |= tilings[i].axes[axis].period != 0;
        }
    }
    return (FaceContext){.job = job,
                         .path = path,
                         .scanned = scanned,
                         .settings = settings,
                         .textures = textures,
                         .tilings = any ? tilings : NULL};
}

bool face_context_cut(const FaceContext *context, Mesh *mesh, size_t limit) {
    const int longest = context->settings->subdivide;
    if (context->tilings && !mesh_cut_tiles(mesh, context->tilings, limit))
        return job_fail(
            context->job, context->path,
            "would pass %d polygons once cut at the edges of its textures; repeat them less often",
            MODEL_POLYGON_LIMIT);
    if (longest && !mesh_subdivide(mesh, longest, limit))
        return job_fail(context->job, context->path,
                        "would pass %d polygons with no edge over %d units; raise --subdivide",
                        MODEL_POLYGON_LIMIT, longest);
    if (longest)
        mesh_pair_triangles(mesh);
    return true;
}
