// How many polygons a model may have: --polygons, "fit", and the time of a frame.
#include "converters/common/linking/lowering.h"
#include "converters/ps1/model/face_packet.h"
#include "converters/reduce/mesh/simplify.h"

static void add_backs(const ScannedMaterial *materials, Mesh *mesh) {
    const size_t fronts = mesh->faces.count;
    for (size_t i = 0; i < fronts; i++)
        if (materials[mesh->faces.items[i].material].two_sided)
            mesh_add_back(mesh, mesh->faces.items[i]);
    if (mesh->faces.count > fronts)
        mesh_drop_duplicates(mesh); // the source may have had some backs already
}

// A face that reducing has made may cross from one copy of its texture into the next, even where
// none of the source's did.
static const Tiling *cut_everywhere(const FaceContext *context) {
    Tiling *tilings = ARENA_NEW(context->job->arena, Tiling, context->scanned->material_count);
    for (size_t i = 0; i < context->scanned->material_count; i++)
        for (int axis = 0; axis < 2; axis++)
            tilings[i].axes[axis].period =
                context->tilings ? KILN_MAX(context->tilings[i].axes[axis].period, 1) : 1;
    return tilings;
}

// Gives in `*aim` how many triangles there were before backs and cuts.
static bool make_meshes(const FaceContext *context, size_t *aim, Mesh *meshes) {
    const ScannedModel *scanned = context->scanned;
    const size_t count = scanned->objects.count;
    for (size_t i = 0; i < count; i++)
        if (!scanned_mesh(context->job, context->path, scanned, &scanned->objects.items[i],
                          &meshes[i]))
            return false;
    FaceContext cutting = *context;
    const size_t whole = meshes_triangles(meshes, count);
    if (whole > *aim) {
        meshes_simplify(meshes, count, *aim, context->settings->keeps_borders);
        cutting.tilings = cut_everywhere(context);
    }
    *aim = KILN_MIN(*aim, whole);
    size_t room = MODEL_POLYGON_LIMIT;
    for (Mesh *mesh = meshes; mesh < meshes + count; mesh++) {
        if (!context->settings->all_packets)
            add_backs(scanned->materials, mesh);
        if (!face_context_cut(&cutting, mesh, room))
            return false;
        room -= KILN_MIN(mesh->faces.count, room);
    }
    return true;
}

bool face_context_meshes(const FaceContext *context, size_t triangles, Mesh **meshes) {
    enum { MOST_TRIES = 5 };
    Arena *arena = context->job->arena;
    const size_t count = context->scanned->objects.count;
    *meshes = ARENA_NEW(arena, Mesh, count);
    size_t aim = triangles ? triangles : SIZE_MAX, earlier = SIZE_MAX;
    for (int tries = 1;; tries++) {
        if (!make_meshes(context, &aim, *meshes))
            return false;
        const size_t made = meshes_triangles(*meshes, count);
        if (!made)
            return job_fail(context->job, context->path,
                            "has nothing left at %zu triangles; raise --polygons", triangles);
        if (!triangles || made <= triangles)
            return true;
        if (tries == MOST_TRIES || made >= earlier) {
            job_warn(context->job, context->path,
                     "goes down only to %zu triangles, not %zu; repeat its textures less often, "
                     "raise --subdivide, or join the pieces whose open edges must stay",
                     made, triangles);
            return true;
        }
        // Cuts do not fall in step with faces, so each further try aims lower.
        const double share = (double)triangles / (double)made * (1 - 0.02 * (tries - 1) * tries);
        aim = KILN_MAX((size_t)((double)aim * share), 1);
        earlier = made;
        for (Mesh *mesh = *meshes; mesh < *meshes + count; mesh++) {
            welder_release(arena, &mesh->corners);
            arena_release(arena, mesh->faces.items);
        }
    }
}

void warn_if_slow(Job *job, const char *path, size_t triangles, double milliseconds,
                  const char *other_cure) {
    const double frame = 1000.0 / 60, fair_share = 0.25;
    if (milliseconds <= frame)
        return;
    const double advised = (double)triangles * frame * fair_share / milliseconds;
    job_warn(job, path,
             "its %zu triangles take about %.0f ms to draw when all are in view, and a frame is "
             "%.1f; reduce it with --polygons %.0f, or %s",
             triangles, milliseconds, frame, 100 * ceil(advised / 100), other_cure);
}

static LoweredOption fewer_polygons(const LoweringState *state) {
    enum { FEWEST = 100 };
    const int now = state->last.option ? state->last.value : (int)state->shape->polygons;
    return now * 3 / 4 >= FEWEST ? (LoweredOption){"polygons", now * 3 / 4} : (LoweredOption){0};
}

// A character 100 pixels tall has about 70 more pixels wrong at 30 KB than at 60 KB.
static double loss_at(uint64_t cost) {
    return 40000 / sqrt((double)cost + 1);
}

const Lowering polygon_lowering = {
    .memory = MEMORY_MAIN, .next = fewer_polygons, .estimate_loss = loss_at};
