// A model file to the objects of a TMD, whose textures have yet to be laid out.
#include "converters/base/maths.h"
#include "converters/base/path.h"
#include "converters/ps1/model/faces.h"

typedef struct {
    FaceBuilder builder;
    Vector centre; // the point that becomes the origin, in the source's axes and units
    LIST(ScannedObject) objects;
} Scanner;

static Vector whole_units(Vector exact) {
    return (Vector){round(exact.x) + 0.0, round(exact.y) + 0.0, round(exact.z) + 0.0};
}

static bool add_node(Scanner *scanner, const ModelNode *node, const Transform *to_console,
                     Mesh *mesh) {
    const SourceModel *model = scanner->builder.model;
    for (size_t i = 0; i < model->meshes.items[node->mesh].primitives.count; i++) {
        Transform placed;
        const ModelPrimitive primitive =
            model_placed_primitive(mesh->arena, model, node, i, &placed);
        placed = transform_compose(to_console, placed);
        if (!faces_add(&scanner->builder, &primitive, &placed, NULL, mesh))
            return false;
    }
    return true;
}

// An object that has collapsed stays, empty, so that the others keep their numbers at any scale.
static bool add_object(Scanner *scanner, const char *name, Vector pivot, Mesh *mesh) {
    if (!faces_finish(&scanner->builder, mesh))
        return false;
    LIST_PUSH(scanner->builder.job->arena, &scanner->objects, faces_object(name, pivot, mesh));
    return true;
}

// Starts afresh, but for the images that have been found.
static bool scan_at(Scanner *scanner, double scale) {
    FaceBuilder *builder = &scanner->builder;
    Arena *arena = builder->job->arena;
    const SourceModel *model = builder->model;
    const ModelSettings *settings = builder->settings;
    for (size_t i = 0; i < scanner->objects.count; i++) {
        arena_release(arena, scanner->objects.items[i].corners.data);
        arena_release(arena, scanner->objects.items[i].faces.data);
    }
    scanner->objects.count = 0;
    Transform to_console = console_axes(scale);
    const Vector centre = whole_units(transform_point(&to_console, scanner->centre));
    to_console.origin = vector_scale(centre, -1);
    *builder = (FaceBuilder){.job = builder->job,
                             .model = model,
                             .settings = settings,
                             .images = builder->images,
                             .box = EMPTY_BOX,
                             .totals = {.scale = scale, .centre = centre}};
    Mesh mesh = {.arena = arena};
    for (const ModelNode *node = model->nodes.items; node < model->nodes.items + model->nodes.count;
         node++) {
        if (node->mesh == MODEL_NONE)
            continue;
        const Vector pivot = whole_units(transform_point(&to_console, node->world.origin));
        Transform to_object = to_console;
        if (settings->local && !settings->join)
            to_object.origin = vector_subtract(to_object.origin, pivot);
        const char *name = *node->name ? node->name : model->meshes.items[node->mesh].name;
        if (!add_node(scanner, node, &to_object, &mesh) ||
            (!settings->join && !add_object(scanner, name, pivot, &mesh)))
            return false;
    }
    return !settings->join ||
           add_object(scanner, path_stem(arena, model->path), (Vector){0}, &mesh);
}

static double model_size(const Scanner *scanner) {
    return vector_largest(vector_subtract(scanner->builder.box.high, scanner->builder.box.low));
}

// Rounding crumples a tiny model before any of its faces is lost: some shrink while others grow.
static double spoilt_share(const Scanner *scanner) {
    const double tiny_model = 24;
    const double crumpled = model_size(scanner) < tiny_model
                                ? scanner->builder.changed_area - fabs(scanner->builder.kept_area -
                                                                       scanner->builder.source_area)
                                : 0;
    return fmax(crumpled, scanner->builder.collapsed_area) / scanner->builder.source_area;
}

// The faces of a dense mesh may collapse unseen, because their neighbours grow into the gaps. It
// shows if the surface itself shrinks, or if the whole model is only a few units across.
static bool visibly_collapses(const Scanner *scanner) {
    const double visible_share = 0.1, small_model = 64;
    return spoilt_share(scanner) > visible_share &&
           (scanner->builder.kept_area < (1 - visible_share) * scanner->builder.source_area ||
            model_size(scanner) < small_model);
}

// The largest power of two at which the model fits.
static double largest_scale(const Scanner *scanner) {
    return exact_exp2(floor(exact_log2(scanner->builder.totals.scale * INT16_MAX /
                                       farthest_reach(&scanner->builder.box))));
}

static bool fail_collapsed(Scanner *scanner) {
    const double comfortable_size = 256;
    const double given = scanner->builder.totals.scale, size = model_size(scanner),
                 largest = largest_scale(scanner);
    const double share = 100 * fmin(spoilt_share(scanner), 1);
    const char *cure =
        "no scale fits both its extent and its detail, so use --recentre or split it";
    for (int power = (int)ceil(exact_log2(fmin(given * fmax(2, comfortable_size / size), largest)));
         exact_exp2(power) <= largest; power++) {
        if (!scan_at(scanner, exact_exp2(power)))
            return false;
        if (!visibly_collapses(scanner)) {
            cure = text_format(scanner->builder.job->arena, "use --scale %.10g or more",
                               exact_exp2(power));
            break;
        }
    }
    return job_fail(scanner->builder.job, scanner->builder.model->path,
                    "is %.3g units across at a scale of %g, and %.0f%% of its surface would "
                    "collapse or crumple; %s",
                    size, given, share, cure);
}

static bool judge(Scanner *scanner) {
    Job *job = scanner->builder.job;
    const char *path = scanner->builder.model->path;
    const double reach = farthest_reach(&scanner->builder.box);
    const bool off_centre =
        !scanner->builder.settings->local && model_size(scanner) < 2 * INT16_MAX - 2;
    if (reach > INT16_MAX)
        return job_fail(job, path,
                        "reaches %.6g units from the origin at a scale of %g, and a TMD ends at "
                        "%d; use %s--scale %.10g or less",
                        reach, scanner->builder.totals.scale, INT16_MAX,
                        off_centre ? "--recentre, or " : "", largest_scale(scanner));
    if (!(scanner->builder.source_area > 0))
        return job_fail(job, path, "holds no faces that have any area");
    if (visibly_collapses(scanner))
        return fail_collapsed(scanner);
    return true;
}

bool model_scan(Job *job, const char *path, const ModelSettings *settings, KilnBytes *scene) {
    SourceModel model;
    if (!model_read(job, path, settings->up, &model))
        return false;
    Scanner scanner = {.builder = {.job = job, .model = &model, .settings = settings}};
    if (settings->recentre) {
        const BoundingBox box = model_bounds(job->arena, &model);
        scanner.centre = box_middle(&box);
    }
    if (!scan_at(&scanner, console_scale(&model, settings)) || !judge(&scanner))
        return false;
    if (model.clips.count)
        job_warn(job, path,
                 "its animation (%zu clip%s) is left out, since a TMD cannot move; to keep it, use "
                 "`kiln actor`, or \"as\": \"actor\" in a rule",
                 model.clips.count, text_plural(model.clips.count));
    ScannedModel scanned = faces_scanned(&scanner.builder);
    scanned.objects.items = scanner.objects.items;
    scanned.objects.count = scanner.objects.count;
    KilnWriter writer = arena_writer(job->arena);
    scanned_write(&writer, &scanned);
    *scene = kiln_written(&writer);
    return true;
}
