// What a finished actor holds: its totals, and its poses.
#include "converters/base/json.h"
#include "converters/ps1/actor/actor.h"
#include "converters/ps1/model/face_packet.h"
#include "converters/ps1/model/tmd_builder.h"

bool actor_open(Job *job, const char *path, KilnBytes file, KilnActor *actor) {
    const KilnStatus status = kiln_actor_open(aligned_bytes(job->arena, file), actor);
    return status == KILN_OK || job_fail(job, path, "%s", kiln_status_text(status));
}

// The batch after a part's last is the first of the next part.
static const KilnBatch *first_batch(const KilnActor *actor, size_t detail, size_t part) {
    return kiln_actor_at(actor, actor->meshes[detail * actor->header->part_count + part]);
}

static MeshTotals totals_of(const KilnBatch *batch, const KilnBatch *end) {
    MeshTotals totals = {0};
    for (; batch != end; batch = kiln_batch_next(batch)) {
        const KilnRun *run = kiln_batch_runs(batch);
        for (size_t left = batch->run_count; left--; run = kiln_run_next(run)) {
            totals.polygons += run->count;
            totals.triangles += run->count * (kiln_corner_count(run->command) - 2);
            totals.packet_bytes += (size_t)4 * run->count * kiln_packet_words(run->command);
        }
    }
    return totals;
}

MeshTotals actor_totals(const KilnActor *actor, size_t detail) {
    return totals_of(first_batch(actor, detail, 0), first_batch(actor, detail + 1, 0));
}

double actor_milliseconds(const KilnActor *actor, size_t detail) {
    const double for_a_joint = 0.058;
    return triangle_milliseconds(actor_totals(actor, detail).triangles) +
           for_a_joint * actor->header->joint_count;
}

static size_t clip_bytes(const KilnActor *actor, const KilnClip *clip) {
    size_t size = sizeof *clip + KILN_TRACKS_END_BYTES;
    for (const KilnTrack *track = kiln_actor_at(actor, clip->tracks); track->joint != KILN_NO_JOINT;
         track = kiln_track_next(track))
        size += (size_t)4 * track->words;
    return size;
}

static void add_rounded(cJSON *facts, const char *key, double number, double steps_in_one) {
    cJSON_AddNumberToObject(facts, key, round(number * steps_in_one) / steps_in_one);
}

static void describe_clips(const KilnActor *actor, cJSON *facts) {
    double seconds = 0, bytes = 0;
    cJSON *rows = cJSON_CreateArray();
    for (const KilnClip *clip = actor->clips; clip < actor->clips + actor->header->clip_count;
         clip++) {
        cJSON *row = json_append_object(rows);
        cJSON_AddStringToObject(row, "name", kiln_actor_name(actor, clip->name));
        add_rounded(row, "seconds", clip_seconds(clip), 1e4);
        cJSON_AddNumberToObject(row, "bytes", (double)clip_bytes(actor, clip));
        add_rounded(row, "error_percent", clip_error_percent(actor->header, clip), 1000);
        seconds += clip_seconds(clip);
        bytes += (double)clip_bytes(actor, clip);
    }
    cJSON_AddNumberToObject(facts, "clip_bytes", bytes);
    if (seconds > 0.01)
        add_rounded(facts, "clip_bytes_a_second", bytes / seconds, 1);
    cJSON_AddItemToObject(facts, "clips", rows);
}

static void describe_cost(const KilnActor *actor, size_t detail, cJSON *facts) {
    const MeshTotals totals = actor_totals(actor, detail);
    cJSON_AddNumberToObject(facts, "triangles", (double)totals.triangles);
    cJSON_AddNumberToObject(facts, "polygons", (double)totals.polygons);
    cJSON_AddNumberToObject(facts, "packet_bytes", (double)totals.packet_bytes);
    add_rounded(facts, "frame_milliseconds", actor_milliseconds(actor, detail), 10);
}

void actor_describe(const KilnActor *actor, cJSON *facts) {
    const KilnActorHeader *header = actor->header;
    add_rounded(facts, "height", (double)header->height / (1 << header->shift), 1);
    describe_cost(actor, 0, facts);
    cJSON *rows = header->detail_count > 1 ? cJSON_AddArrayToObject(facts, "lods") : NULL;
    for (size_t i = 0; rows && i < header->detail_count; i++) {
        cJSON *row = json_append_object(rows);
        add_rounded(row, "from_metres", (double)actor->details[i].distance / KILN_METRE, 100);
        describe_cost(actor, i, row);
    }
    rows = cJSON_AddArrayToObject(facts, "parts");
    for (size_t i = 0; i < header->part_count; i++) {
        cJSON *row = json_append_object(rows);
        cJSON_AddStringToObject(row, "name", kiln_actor_name(actor, actor->part_names[i]));
        cJSON_AddNumberToObject(
            row, "triangles",
            (double)totals_of(first_batch(actor, 0, i), first_batch(actor, 0, i + 1)).triangles);
    }
    rows = cJSON_AddArrayToObject(facts, "joints");
    for (const KilnJoint *joint = actor->joints; joint < actor->joints + header->joint_count;
         joint++) {
        cJSON *row = json_append_object(rows);
        cJSON_AddStringToObject(row, "name", kiln_actor_name(actor, joint->name));
        cJSON_AddStringToObject(row, "parent",
                                joint->parent == KILN_NO_JOINT
                                    ? ""
                                    : kiln_actor_name(actor, actor->joints[joint->parent].name));
    }
    describe_clips(actor, facts);
}

static KilnTmdVector shortened(KilnVector vector) {
    return (KilnTmdVector){(int16_t)vector.x, (int16_t)vector.y, (int16_t)vector.z};
}

static KilnVector widened(KilnTmdVector vector) {
    return (KilnVector){vector.x, vector.y, vector.z};
}

static void add_batch(TmdBuilder *builder, const KilnBatch *batch, const KilnMatrix *matrices) {
    for (size_t i = 0, count = kiln_batch_polygon_count(batch); i < count; i++) {
        KilnMeshPolygon polygon = kiln_batch_polygon(batch, NULL, i);
        for (size_t j = 0; j < kiln_corner_count(polygon.command); j++) {
            const KilnMatrix *matrix = &matrices[polygon.corners[j].joint];
            KilnTmdVector *position = &polygon.corners[j].position,
                          *normal = &polygon.corners[j].normal;
            *position = shortened(kiln_matrix_apply(matrix, widened(*position)));
            *normal =
                round_normal(vector_from(shortened(kiln_matrix_turn(matrix, widened(*normal)))));
        }
        tmd_builder_mesh_polygon(builder, &polygon);
    }
}

KilnTmd actor_pose_tmd(Arena *arena, const KilnActor *actor, size_t detail, const KilnClip *clip,
                       uint32_t time, Texts *names) {
    KilnMatrix matrices[KILN_JOINT_LIMIT];
    KilnPoser poser = {.cursors = {kiln_clip_cursor(actor, clip, time, true)}};
    kiln_pose_joints(&poser, actor->joints, actor->header->joint_count, matrices);
    kiln_chain_joints(actor->joints, actor->header->joint_count, matrices);
    TmdBuilder builder = {.arena = arena};
    for (size_t part = 0; part < actor->header->part_count; part++) {
        for (const KilnBatch *batch = first_batch(actor, detail, part);
             batch != first_batch(actor, detail, part + 1); batch = kiln_batch_next(batch))
            add_batch(&builder, batch, matrices);
        tmd_builder_close_object(&builder);
        while (names && names->count < builder.objects.count)
            LIST_PUSH(arena, names, kiln_actor_name(actor, actor->part_names[part]));
    }
    KilnTmd tmd;
    kiln_tmd_open(tmd_builder_finish(&builder), &tmd);
    return tmd;
}
