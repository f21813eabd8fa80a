// Model files to an actor's joints, clips and faces.
#include <string.h>

#include "converters/base/path.h"
#include "converters/ps1/actor/clip.h"
#include "converters/ps1/actor/selection.h"
#include "converters/ps1/model/faces.h"

typedef struct {
    Job *job;
    const ActorSettings *settings;
    ModelSettings model_settings;
    SourceModel model;
    LIST(ClipFile) files; // the model's own is first
    Texts part_names;     // for each node that has a mesh, in order
    Rig rig;
} ActorScanner;

static bool choose_parts(ActorScanner *scanner) {
    Job *job = scanner->job;
    const SourceModel *model = &scanner->model;
    Texts names = {0};
    for (size_t i = 0; i < model->nodes.count; i++) {
        const ModelNode *node = &model->nodes.items[i];
        if (node->mesh == MODEL_NONE)
            continue;
        const char *name = *node->name ? node->name : model->meshes.items[node->mesh].name;
        LIST_PUSH(job->arena, &names,
                  *name ? name : text_format(job->arena, "part%zu", names.count));
    }
    bool *chosen;
    if (!select_names(job, model->path, "part", scanner->settings->parts, &names, &chosen))
        return false;
    for (size_t i = 0, part = 0; i < model->nodes.count; i++) {
        if (model->nodes.items[i].mesh == MODEL_NONE)
            continue;
        if (chosen[part])
            LIST_PUSH(job->arena, &scanner->part_names, names.items[part]);
        else
            model->nodes.items[i].mesh = MODEL_NONE;
        part++;
    }
    return scanner->part_names.count ||
           job_fail(job, model->path,
                    names.count ? "has no parts left; change --parts" : "holds no faces");
}

// Exporters' names for a file's one clip say nothing, so it takes the file's.
static void name_clips(Arena *arena, const SourceModel *model, Map *taken, Texts *names) {
    for (size_t i = 0; i < model->clips.count; i++) {
        ModelClip *clip = &model->clips.items[i];
        const bool blank = !*clip->name || !strcmp(clip->name, "mixamo.com") ||
                           !strcmp(clip->name, "Take 001") || !strcmp(clip->name, "Layer0");
        if (blank && model->clips.count == 1)
            clip->name = path_stem(arena, model->path);
        else if (!*clip->name)
            clip->name = text_format(arena, "clip%zu", i);
        clip->name = unique_among(arena, taken, clip->name);
        LIST_PUSH(arena, names, clip->name);
    }
}

static bool read_clip_files(ActorScanner *scanner) {
    Job *job = scanner->job;
    const Texts *paths = &scanner->settings->clip_files;
    LIST_PUSH(job->arena, &scanner->files, (ClipFile){.model = &scanner->model});
    for (size_t i = 0; i < paths->count; i++) {
        if (!strcmp(paths->items[i], scanner->model.path))
            continue;
        SourceModel *other = ARENA_NEW(job->arena, SourceModel, 1);
        if (!model_read(job, paths->items[i], scanner->model_settings.up, other))
            return false;
        if (!other->clips.count)
            return job_fail(job, other->path, "has no clips; export it with its animation");
        rig_prepare(other);
        LIST_PUSH(job->arena, &scanner->files, (ClipFile){.model = other});
    }
    return true;
}

static bool choose_clips(ActorScanner *scanner) {
    Job *job = scanner->job;
    Texts names = {0};
    Map taken = {0};
    for (size_t i = 0; i < scanner->files.count; i++)
        name_clips(job->arena, scanner->files.items[i].model, &taken, &names);
    bool *chosen;
    if (!select_names(job, scanner->model.path, "clip", scanner->settings->clips, &names, &chosen))
        return false;
    size_t total = 0;
    for (ClipFile *file = scanner->files.items; file < scanner->files.items + scanner->files.count;
         file++) {
        const char *morphing = NULL;
        for (size_t i = 0; i < file->model->clips.count; i++) {
            const ModelClip *clip = &file->model->clips.items[i];
            if (!*chosen++)
                continue;
            morphing = clip->morphs ? clip->name : morphing;
            LIST_PUSH(job->arena, &file->clips, clip);
        }
        total += file->clips.count;
        if (morphing)
            job_warn(job, file->model->path,
                     "its clip \"%s\" blends shape keys, and an actor keeps only what joints do; "
                     "rig that movement with bones",
                     morphing);
    }
    return total <= UINT16_MAX ||
           job_fail(job, scanner->model.path, "has more than %d clips; choose some with --clips",
                    UINT16_MAX);
}

static bool add_node(ActorScanner *scanner, FaceBuilder *builder, uint32_t number, Mesh *mesh) {
    const SourceModel *model = &scanner->model;
    const ModelNode *node = &model->nodes.items[number];
    for (size_t i = 0; i < model->meshes.items[node->mesh].primitives.count; i++) {
        Transform placed;
        const ModelPrimitive primitive =
            model_placed_primitive(mesh->arena, model, node, i, &placed);
        uint32_t *joints = ARENA_NEW(mesh->arena, uint32_t, primitive.vertex_count);
        for (uint32_t j = 0; j < primitive.vertex_count; j++)
            joints[j] = scanner->rig.joint_of[vertex_node(model, number, &primitive, j)];
        placed = transform_compose(&scanner->rig.to_actor, placed);
        if (!faces_add(builder, &primitive, &placed, joints, mesh))
            return false;
        arena_release(mesh->arena, joints);
    }
    return true;
}

// Nodes of one name make one part, and so do all that come after the last that can be hidden.
static bool add_parts(ActorScanner *scanner, ScannedActor *scanned) {
    Arena *arena = scanner->job->arena;
    FaceBuilder builder = {.job = scanner->job,
                           .model = &scanner->model,
                           .settings = &scanner->model_settings,
                           .box = EMPTY_BOX};
    Mesh meshes[KILN_PART_LIMIT];
    Texts names = {0};
    Map numbers = {0};
    const char **name = scanner->part_names.items;
    for (uint32_t i = 0; i < scanner->model.nodes.count; i++) {
        if (scanner->model.nodes.items[i].mesh == MODEL_NONE)
            continue;
        if (map_add(arena, &numbers, text_bytes(*name),
                    KILN_MIN(names.count, KILN_PART_LIMIT - 1)) &&
            names.count < KILN_PART_LIMIT) {
            meshes[names.count] = (Mesh){.arena = arena};
            LIST_PUSH(arena, &names, *name);
        }
        if (!add_node(scanner, &builder, i, &meshes[*map_find(&numbers, text_bytes(*name++))]))
            return false;
    }
    for (size_t i = 0; i < names.count; i++) {
        if (!faces_finish(&builder, &meshes[i]))
            return false;
        for (uint32_t j = 0; j < meshes[i].corners.count; j++) {
            const Corner *corner = mesh_corner(&meshes[i], j);
            box_add(&scanner->rig.joints.items[corner->joint].box,
                    transform_point(&scanned->joints.items[corner->joint].from_actor,
                                    vector_from(corner->position)));
        }
    }
    scanned->model = faces_scanned(&builder);
    for (size_t i = 0; i < names.count; i++)
        LIST_PUSH(arena, &scanned->model.objects,
                  faces_object(names.items[i], (Vector){0}, &meshes[i]));
    if (names.count == KILN_PART_LIMIT && numbers.count > names.count)
        job_note(scanner->job, scanner->model.path,
                 "its parts from \"%s\" on are one part, since an actor has at most %d",
                 names.items[KILN_PART_LIMIT - 1], KILN_PART_LIMIT);
    return true;
}

static bool add_clips(ActorScanner *scanner, ClipCompressor *compressor, ScannedActor *scanned) {
    Job *job = scanner->job;
    for (ClipFile *file = scanner->files.items; file < scanner->files.items + scanner->files.count;
         file++) {
        if (!rig_bind(job, &scanner->rig, file) ||
            (file == scanner->files.items &&
             !compress_rest(compressor, file, &scanned->header.bounds)))
            return false;
        for (size_t i = 0; i < file->clips.count && !compressor->too_far; i++) {
            ScannedClip clip = {.name = file->clips.items[i]->name};
            if (!compress_clip(compressor, file, file->clips.items[i], &clip))
                return false;
            LIST_PUSH(job->arena, &scanned->clips, clip);
        }
    }
    return true;
}

// `height` is in the game's units.
static bool scan_at(ActorScanner *scanner, double height, unsigned shift, ScannedActor *scanned,
                    bool *too_far) {
    const double between_samples = 0.98; // of the bound, which the error may pass a little there
    Arena *arena = scanner->job->arena;
    Rig *rig = &scanner->rig;
    const double unit = 1 << shift,
                 scale = console_scale(&scanner->model, &scanner->model_settings);
    height *= unit;
    *scanned =
        (ScannedActor){.header = {.shift = (uint8_t)shift, .height = (uint32_t)ceil(height)}};
    rig_place(rig, scale * unit);
    for (size_t i = 0; i < rig->joints.count; i++) {
        LIST_PUSH(arena, &scanned->joints,
                  (ScannedJoint){.frame = rig->joints.items[i].frame,
                                 .from_actor = transform_inverse(&rig->joints.items[i].frame)});
        LIST_PUSH(arena, &scanned->joint_names, rig->joints.items[i].name);
    }
    if (!add_parts(scanner, scanned))
        return false;
    scanned->model.totals.scale = scale;
    rig_measure(rig, height / 4);
    ClipCompressor compressor = {.job = scanner->job,
                                 .rig = rig,
                                 .joints = ARENA_NEW(arena, KilnJoint, rig->joints.count),
                                 .shift = shift,
                                 .bound =
                                     between_samples * height * scanner->settings->error / 100};
    if (!add_clips(scanner, &compressor, scanned))
        return false;
    *too_far = compressor.too_far;
    scanned->stretch = compressor.stretch;
    for (size_t i = 0; i < rig->joints.count; i++) {
        scanned->joints.items[i].stored = compressor.joints[i];
        *too_far |= !box_is_empty(&rig->joints.items[i].box) &&
                    farthest_reach(&rig->joints.items[i].box) >= INT16_MAX;
    }
    return true;
}

static void warn_of_error(Job *job, const char *path, const ScannedActor *scanned, double allowed) {
    const ScannedClip *worst = scanned->clips.items;
    for (size_t i = 0; i < scanned->clips.count; i++)
        worst = scanned->clips.items[i].stored.error > worst->stored.error
                    ? &scanned->clips.items[i]
                    : worst;
    const double percent = worst ? clip_error_percent(&scanned->header, &worst->stored) : 0;
    if (worst && percent > allowed)
        job_warn(job, path,
                 "in its clip \"%s\", a vertex strays by %.2g%% of the height, and not %g%%; keep "
                 "it near its origin, scale no joint unevenly that has joints below it, or raise "
                 "--error",
                 worst->name, percent, allowed);
}

// The finest units are those in which the actor is some thousands tall and every pose has 16 bits.
static bool scan_at_finest(ActorScanner *scanner, ScannedActor *scanned) {
    const double tallest = 8000, least_height = 8;
    Job *job = scanner->job;
    const char *path = scanner->model.path;
    const double scale = console_scale(&scanner->model, &scanner->model_settings);
    const BoundingBox box = model_bounds(job->arena, &scanner->model);
    const Vector size = vector_scale(vector_subtract(box.high, box.low), scale);
    const double height = fmax(size.y, vector_largest(size) / 16); // a carpet has a height too
    if (!(height >= least_height))
        return job_fail(
            job, path,
            "is %.3g units tall at a scale of %g, which is too small to draw; raise --scale",
            height, scale);
    for (int shift = KILN_SHIFT_LIMIT; shift >= 0; shift--) {
        const double unit = 1 << shift;
        if ((shift && height * unit > tallest) ||
            fmax(farthest_reach(&box) * scale, height) * unit >= INT16_MAX)
            continue;
        bool too_far;
        if (!scan_at(scanner, height, (unsigned)shift, scanned, &too_far))
            return false;
        if (!too_far) {
            warn_of_error(job, path, scanned, scanner->settings->error);
            return true;
        }
    }
    return job_fail(job, path,
                    "goes more than %d units from its origin at a scale of %g; lower --scale, or "
                    "make its clips move on the spot",
                    INT16_MAX, scale);
}

bool actor_scan(Job *job, const char *path, const ActorSettings *settings, ScannedActor *scanned) {
    ActorScanner scanner = {.job = job, .settings = settings, .model_settings = settings->model};
    scanner.model_settings.all_packets = true;
    if (!model_read(job, path, settings->model.up, &scanner.model) || !choose_parts(&scanner) ||
        !read_clip_files(&scanner) || !choose_clips(&scanner))
        return false;
    rig_prepare(&scanner.model);
    return rig_choose(job, &scanner.model, scanner.files.items, scanner.files.count,
                      settings->joints, &scanner.rig) &&
           scan_at_finest(&scanner, scanned);
}
