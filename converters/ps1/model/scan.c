// A model file to a scene.
#include "converters/base/input.h"
#include "converters/base/path.h"
#include "converters/ps1/model/scanner.h"

static const ScannedMaterial *material_of(const Scanner *scanner, const Face *face) {
    return (const ScannedMaterial *)scanner->materials.records + face->material;
}

static bool fail_too_many(const Scanner *scanner) {
    return job_fail(scanner->job, scanner->import->path,
                    "would have more than %d polygons; simplify it", MODEL_POLYGON_LIMIT);
}

static bool check_tiling(const Scanner *scanner, const Face *face, const UvSpan spans[2]) {
    const double copies = KILN_MAX(spans[0].high, spans[1].high);
    return copies <= TILING_LIMIT ||
           job_fail(scanner->job, scanner->import->path,
                    "repeats the texture %s %.0f times across one face, and the most is %d; scale "
                    "its UVs down",
                    scanner->image_set.images.items[material_of(scanner, face)->image].name,
                    ceil(copies), TILING_LIMIT);
}

// Mirrored and clamped textures need no knowledge of the TIM, so their faces are cut now.
static bool fold_textures(const Scanner *scanner, Mesh *mesh) {
    bool any = false;
    for (const Face *face = mesh->faces.items; face < mesh->faces.items + mesh->faces.count;
         face++) {
        if (!material_of(scanner, face)->wraps)
            continue;
        any = true;
        if (!check_tiling(scanner, face,
                          (UvSpan[]){face_span(mesh, face, 0), face_span(mesh, face, 1)}))
            return false;
    }
    if (!any)
        return true;
    const ScannedMaterial *materials = scanner->materials.records;
    Tiling *tilings = ARENA_NEW(mesh->arena, Tiling, scanner->materials.count);
    for (size_t i = 0; i < scanner->materials.count; i++)
        for (int axis = 0; axis < 2; axis++)
            tilings[i].axes[axis].wrap =
                (Wrap)(materials[i].wraps >> axis * WRAP_BITS & ((1 << WRAP_BITS) - 1));
    const bool fits = mesh_cut_tiles(mesh, tilings, MODEL_POLYGON_LIMIT);
    arena_release(mesh->arena, tilings);
    return fits || fail_too_many(scanner);
}

static bool note_texture_uses(const Scanner *scanner, const Mesh *mesh) {
    for (const Face *face = mesh->faces.items; face < mesh->faces.items + mesh->faces.count;
         face++) {
        const ScannedMaterial *material = material_of(scanner, face);
        if (material->image == NO_IMAGE)
            continue;
        const UvSpan spans[2] = {face_span(mesh, face, 0), face_span(mesh, face, 1)};
        if (!check_tiling(scanner, face, spans))
            return false;
        TextureUse *use = &scanner->image_set.images.items[material->image].use;
        texture_use_add(use, spans);
        use->alpha =
            face_blends(mesh, face) ? TEXTURE_TRANSLUCENT : KILN_MAX(use->alpha, material->alpha);
    }
    return true;
}

static void add_backs(const Scanner *scanner, Mesh *mesh) {
    const size_t fronts = mesh->faces.count;
    for (size_t i = 0; i < fronts; i++)
        if (material_of(scanner, &mesh->faces.items[i])->two_sided)
            mesh_add_back(mesh, mesh->faces.items[i]);
    if (mesh->faces.count > fronts)
        mesh_drop_duplicates(mesh); // the source may have had some backs already
}

static bool scan_object(Scanner *scanner, const SourceObject *object) {
    Arena *arena = scanner->job->arena;
    const Vector exact = vector_scale(object->pivot, scanner->scene.totals.scale);
    const Vector pivot = {round(exact.x) + 0.0, round(exact.y) + 0.0, round(exact.z) + 0.0};
    Mesh mesh = {arena};
    size_t faces = 0;
    for (size_t i = 0; i < object->instances.count; i++)
        faces += object->instances.items[i].mesh->mNumFaces;
    welder_reserve(arena, &mesh.corners, faces, sizeof(Corner));
    mesh.faces = (Faces){arena_resize(arena, NULL, faces, sizeof(Face)), 0, faces};
    for (size_t i = 0; i < object->instances.count; i++)
        if (!scan_instance(scanner, &object->instances.items[i],
                           scanner->settings->local ? pivot : (Vector){0}, &mesh))
            return false;
    scanner->scene.totals.duplicate_faces += mesh_drop_duplicates(&mesh);
    if (!scanner->settings->all_packets)
        add_backs(scanner, &mesh);
    mesh_pair_triangles(&mesh);
    if (!fold_textures(scanner, &mesh) || !note_texture_uses(scanner, &mesh))
        return false;
    arena_release(arena, mesh.corners.slots);
    // An object that has collapsed stays, empty, so that the others keep their numbers at any
    // scale.
    const ScannedObject scanned = {
        object->name,
        pivot,
        {mesh.corners.records, mesh.corners.count * sizeof(Corner)},
        {(const uint8_t *)mesh.faces.items, mesh.faces.count * sizeof(Face)}};
    LIST_PUSH(arena, &scanner->scene.objects, scanned);
    return true;
}

// Starts afresh, but for the images that have been found.
static bool scan_at(Scanner *scanner, const Hierarchy *hierarchy, double scale) {
    for (size_t i = 0; i < scanner->scene.objects.count; i++) {
        arena_release(scanner->job->arena, scanner->scene.objects.items[i].corners.data);
        arena_release(scanner->job->arena, scanner->scene.objects.items[i].faces.data);
    }
    *scanner = (Scanner){scanner->job,
                         scanner->import,
                         scanner->settings,
                         scanner->image_set,
                         .scene.totals.scale = scale,
                         .box = EMPTY_BOX};
    for (size_t i = 0; i < hierarchy->objects.count; i++)
        if (!scan_object(scanner, &hierarchy->objects.items[i]))
            return false;
    return true;
}

static double model_size(const Scanner *scanner) {
    return vector_largest(vector_subtract(scanner->box.high, scanner->box.low));
}

// Rounding crumples a tiny model before any of its faces is lost: some shrink while others grow.
static double spoilt_share(const Scanner *scanner) {
    const double tiny_model = 24;
    const double crumpled =
        model_size(scanner) < tiny_model
            ? scanner->changed_area - fabs(scanner->kept_area - scanner->source_area)
            : 0;
    return fmax(crumpled, scanner->collapsed_area) / scanner->source_area;
}

// The faces of a dense mesh may collapse unseen, because their neighbours grow into the gaps. It
// shows if the surface itself shrinks, or if the whole model is only a few units across.
static bool visibly_collapses(const Scanner *scanner) {
    const double visible_share = 0.1, small_model = 64;
    return spoilt_share(scanner) > visible_share &&
           (scanner->kept_area < (1 - visible_share) * scanner->source_area ||
            model_size(scanner) < small_model);
}

// The largest power of two at which the model fits.
static double largest_scale(const Scanner *scanner) {
    return exp2(
        floor(log2(scanner->scene.totals.scale * INT16_MAX / farthest_reach(&scanner->box))));
}

static bool fail_collapsed(Scanner *scanner, const Hierarchy *hierarchy) {
    const double comfortable_size = 256;
    const double given = scanner->scene.totals.scale, size = model_size(scanner),
                 largest = largest_scale(scanner);
    const double share = 100 * fmin(spoilt_share(scanner), 1);
    const char *cure =
        "no scale fits both its extent and its detail, so move it to the origin or split it";
    for (int power = (int)ceil(log2(fmin(given * fmax(2, comfortable_size / size), largest)));
         exp2(power) <= largest; power++) {
        if (!scan_at(scanner, hierarchy, exp2(power)))
            return false;
        if (!visibly_collapses(scanner)) {
            cure = text_format(scanner->job->arena, "use --scale %.10g or more", exp2(power));
            break;
        }
    }
    return job_fail(scanner->job, scanner->import->path,
                    "is %.3g units across at a scale of %g, and %.0f%% of its surface would "
                    "collapse or crumple; %s",
                    size, given, share, cure);
}

static bool judge(Scanner *scanner, const Hierarchy *hierarchy) {
    Job *job = scanner->job;
    const char *path = scanner->import->path;
    const double reach = farthest_reach(&scanner->box);
    if (reach > INT16_MAX)
        return job_fail(job, path,
                        "reaches %.6g units from the origin at a scale of %g, and a TMD ends at "
                        "%d; use --scale %.10g or less",
                        reach, scanner->scene.totals.scale, INT16_MAX, largest_scale(scanner));
    if (!(scanner->source_area > 0))
        return job_fail(job, path, "holds no faces that have any area");
    if (visibly_collapses(scanner))
        return fail_collapsed(scanner, hierarchy);
    if (scanner->strokes)
        job_warn(job, path, "its lines and points (%zu) are left out; only faces are converted",
                 scanner->strokes);
    if (scanner->unmapped)
        job_warn(job, path,
                 "has a mesh with no UVs, which cannot show the texture of \"%s\"; unwrap it",
                 scanner->unmapped);
    return true;
}

static bool scan_import(Job *job, const Import *import, const ModelSettings *settings,
                        KilnWriter *scene) {
    Hierarchy hierarchy;
    Scanner scanner = {job, import, settings};
    if (!import_hierarchy(job, import, settings, &hierarchy) ||
        !scan_at(&scanner, &hierarchy,
                 settings->scale > 0 ? settings->scale
                                     : MODEL_UNITS_PER_METRE * hierarchy.metres) ||
        !judge(&scanner, &hierarchy))
        return false;
    scanner.scene.images =
        (ModelImages){scanner.image_set.images.items, scanner.image_set.images.count};
    scanner.scene.materials = scanner.materials.records;
    scanner.scene.material_count = scanner.materials.count;
    scanned_write(scene, &scanner.scene);
    return true;
}

typedef struct {
    const char *path;
    const ModelSettings *settings;
} Order;

static bool import_and_scan(Job *job, void *context, KilnWriter *scene) {
    const Order *order = context;
    Import import;
    return import_model(job, order->path, order->settings->shading, &import) &&
           scan_import(job, &import, order->settings, scene);
}

bool model_scan(Job *job, const char *path, const ModelSettings *settings, KilnBytes *scene) {
    // Of processor time: several times what the slowest importer needs.
    enum { LEAST_SECONDS = 10, BYTES_PER_SECOND = 1 << 20, UNKNOWN_SIZE = 50 << 20 };
    const uint64_t size = strcmp(path, "-") == 0 || path_has_extension(path, "gltf")
                              ? UNKNOWN_SIZE
                              : input_examine(job, path).size;
    const unsigned seconds =
        LEAST_SECONDS + (unsigned)(KILN_MIN(size, INPUT_LIMIT) / BYTES_PER_SECOND);
    return job_isolate(job, path, seconds, import_and_scan, &(Order){path, settings}, scene);
}
