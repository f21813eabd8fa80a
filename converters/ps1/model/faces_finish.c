// What is done to a mesh once it has all its faces.
#include "converters/ps1/model/faces.h"

static const ScannedMaterial *material_of(const FaceBuilder *builder, const Face *face) {
    return (const ScannedMaterial *)builder->materials.records + face->material;
}

static bool fail_too_many(const FaceBuilder *builder) {
    return job_fail(builder->job, builder->model->path,
                    "would have more than %d polygons; simplify it", MODEL_POLYGON_LIMIT);
}

static bool check_tiling(const FaceBuilder *builder, const Face *face, const UvSpan spans[2]) {
    const double copies = KILN_MAX(spans[0].high, spans[1].high);
    return copies <= TILING_LIMIT ||
           job_fail(builder->job, builder->model->path,
                    "repeats the texture %s %.0f times across one face, and the most is %d; scale "
                    "its UVs down",
                    builder->images.images.items[material_of(builder, face)->image].name,
                    ceil(copies), TILING_LIMIT);
}

// Mirrored and clamped textures need no knowledge of the TIM, so their faces are cut now.
static bool fold_textures(const FaceBuilder *builder, Mesh *mesh) {
    bool any = false;
    for (size_t number = 0; number < mesh->faces.count; number++) {
        const Face *face = &mesh->faces.items[number];
        if (!material_of(builder, face)->wraps)
            continue;
        any = true;
        if (!check_tiling(builder, face,
                          (UvSpan[]){face_span(mesh, face, 0), face_span(mesh, face, 1)}))
            return false;
    }
    if (!any)
        return true;
    const ScannedMaterial *materials = builder->materials.records;
    Tiling *tilings = ARENA_NEW(mesh->arena, Tiling, builder->materials.count);
    for (size_t i = 0; i < builder->materials.count; i++)
        for (int axis = 0; axis < 2; axis++)
            tilings[i].axes[axis].wrap =
                (Wrap)(materials[i].wraps >> axis * WRAP_BITS & ((1 << WRAP_BITS) - 1));
    const bool fits = mesh_cut_tiles(mesh, tilings, MODEL_POLYGON_LIMIT);
    arena_release(mesh->arena, tilings);
    return fits || fail_too_many(builder);
}

static bool note_texture_uses(const FaceBuilder *builder, const Mesh *mesh) {
    for (size_t number = 0; number < mesh->faces.count; number++) {
        const Face *face = &mesh->faces.items[number];
        const ScannedMaterial *material = material_of(builder, face);
        if (material->image == NO_IMAGE)
            continue;
        const UvSpan spans[2] = {face_span(mesh, face, 0), face_span(mesh, face, 1)};
        if (!check_tiling(builder, face, spans))
            return false;
        TextureUse *use = &builder->images.images.items[material->image].use;
        texture_use_add(use, spans);
        if (material->two_sided && !builder->settings->all_packets)
            texture_use_add(use, spans); // its back is cut too
        use->alpha =
            face_blends(mesh, face) ? TEXTURE_TRANSLUCENT : KILN_MAX(use->alpha, material->alpha);
    }
    return true;
}

bool faces_finish(FaceBuilder *builder, Mesh *mesh) {
    builder->totals.duplicate_faces += mesh_drop_duplicates(mesh);
    mesh_pair_triangles(mesh);
    return fold_textures(builder, mesh) && note_texture_uses(builder, mesh);
}

ScannedModel faces_scanned(const FaceBuilder *builder) {
    return (ScannedModel){.totals = builder->totals,
                          .images = {builder->images.images.items, builder->images.images.count},
                          .materials = builder->materials.records,
                          .material_count = builder->materials.count};
}

ScannedObject faces_object(const char *name, Vector pivot, Mesh *mesh) {
    const ScannedObject object = {
        .name = name,
        .pivot = pivot,
        .corners = {mesh->corners.records, mesh->corners.count * sizeof(Corner)},
        .faces = {(const uint8_t *)mesh->faces.items, mesh->faces.count * sizeof(Face)}};
    arena_release(mesh->arena, mesh->corners.slots);
    *mesh = (Mesh){.arena = mesh->arena};
    return object;
}
