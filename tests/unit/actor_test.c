// Actors, held against poses that are worked out here from the source's own numbers.
#include <string.h>

#include "converters/base/maths.h"
#include "converters/ps1/actor/actor.h"
#include "converters/ps1/model/stages.h"
#include "converters/reduce/mesh/mesh.h"
#include "tests/model/gltf_writer.h"
#include "tests/support/unit.h"

extern const Tool actor_tool;
extern const Format actor_format;

// An arm two metres tall. "upper" holds two corners, and "lower", a metre up and with its x
// upward, holds the tip, most of whose weight is on it. "flag" is rigid, and hangs on "lower".
enum { UPPER, LOWER, CONTROL };

typedef struct {
    GltfWriter writer;
    KilnWriter samplers, channels;
    unsigned count;
    const char *lower_name, *children; // of "upper"
} Arm;

static Arm arm_new(Job *job) {
    Arm arm = {.writer = gltf_writer(job->arena),
               .samplers = arena_writer(job->arena),
               .channels = arena_writer(job->arena),
               .lower_name = "lower",
               .children = "'children':[1,2]},"};
    GLTF_FLOATS(&arm.writer, 3, 0, 0, 0, 0.5F, 0, 0, 0, 2, 0);
    gltf_add_shorts(&arm.writer, 4, (uint16_t[12]){[9] = 1}, 12);
    GLTF_FLOATS(&arm.writer, 4, 1, 0, 0, 0, 1, 0, 0, 0, 0.4F, 0.6F, 0, 0);
    GLTF_FLOATS(&arm.writer, 16, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1, 0,
                0, 0, 0, 0, 1, 0, -1, 0, 0, 1);
    GLTF_FLOATS(&arm.writer, 3, 0.5F, 0, 0, 0.75F, 0, 0, 0.5F, 0, 0.25F);
    return arm;
}

static void arm_channel(Arm *arm, int node, const char *path, const char *interpolation,
                        unsigned times, unsigned values) {
    const char *comma = arm->count ? "," : "";
    write_format(&arm->samplers, "%s{'input':%u,'output':%u,'interpolation':'%s'}", comma, times,
                 values, interpolation);
    write_format(&arm->channels, "%s{'sampler':%u,'target':{'node':%d,'path':'%s'}}", comma,
                 arm->count++, node, path);
}

static void arm_add(Job *job, Arm *arm, const char *path, const char *clip) {
    memory_job_add(
        job, path,
        gltf_finish(&arm->writer,
                    text_format(job->arena,
                                "'nodes':[{'name':'upper',%s{'name':'%s','translation':[0,1,0],'"
                                "rotation':[0,0,1,1],'children':[3]},"
                                "{'name':'control','translation':[1,0,0]},{'name':'flag','mesh':1},"
                                "{'name':'skin','mesh':0,'skin':0}],"
                                "'skins':[{'joints':[0,1],'inverseBindMatrices':3}],'meshes':[{'"
                                "primitives':[{'attributes':"
                                "{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]},{'primitives':[{'"
                                "attributes':{'POSITION':4}}]}],"
                                "'animations':[{'name':'%s','samplers':[%s],'channels':[%s]}]",
                                arm->children, arm->lower_name, clip, written_text(&arm->samplers),
                                written_text(&arm->channels))));
}

static ActorSettings defaults(void) {
    return *(const ActorSettings *)actor_tool.defaults;
}

static bool run(Job *job, ActorSettings settings) {
    const char *path = "arm.gltf";
    job->outputs.count = job->messages.count = 0;
    return actor_tool.run(job, &(Request){.inputs = {&path, 1}, .output = "arm.kac"}, &settings);
}

static KilnActor convert(Job *job, ActorSettings settings) {
    if (!run(job, settings) || job->messages.count)
        fail_msg("%s", job->messages.items[0].text);
    KilnActor actor;
    assert_int_equal(kiln_actor_open(memory_job_output(job, "arm.kac"), &actor), KILN_OK);
    return actor;
}

// Whether some vertex is within the default bound of a point, which is in the source's terms.
static bool has_vertex(Job *job, const KilnActor *actor, const char *clip, double seconds,
                       Vector point) {
    assert_true(!clip || kiln_actor_clip(actor, clip));
    const KilnTmd tmd = actor_pose_tmd(job->arena, actor, 0, kiln_actor_clip(actor, clip),
                                       (uint32_t)ceil(seconds * 64000), NULL);
    bool found = false;
    for (uint32_t i = 0; i < tmd.object_count; i++) {
        const KilnTmdObject object = kiln_tmd_object(&tmd, i);
        for (uint32_t j = 0; j < object.vertex_count; j++) {
            const Vector at = vector_scale(vector_from(kiln_tmd_vector(object.vertices, j)),
                                           1.0 / (512 << actor->header->shift));
            found |=
                vector_length(vector_subtract((Vector){at.x, -at.y, -at.z}, point)) <= 2 * 0.0025;
        }
    }
    return found;
}

// Turns "lower" about z at a constant speed, from a first key that is not at 0.
static Arm turning_arm(Job *job) {
    Arm arm = arm_new(job);
    const unsigned times = GLTF_FLOATS(&arm.writer, 1, 0.25F, 1.25F);
    const double half = PI * (90 + 170) / 360;
    arm_channel(&arm, LOWER, "rotation", "LINEAR", times,
                GLTF_FLOATS(&arm.writer, 4, 0, 0, (float)(ROOT_2 / 2), (float)(ROOT_2 / 2), 0, 0,
                            (float)exact_sin(half), (float)exact_cos(half)));
    arm_channel(&arm, CONTROL, "translation", "LINEAR", times,
                GLTF_FLOATS(&arm.writer, 3, 1, 0, 0, 2, 0, 0));
    return arm;
}

static void a_turn_is_followed_between_its_keys_by_skin_and_rigid_parts(void **state) {
    Arm arm = turning_arm(*state);
    arm_add(*state, &arm, "arm.gltf", "Bend");
    const KilnActor actor = convert(*state, defaults());
    assert_int_equal(kiln_actor_clip_milliseconds(&actor, "Bend"), 1000);
    assert_true(has_vertex(*state, &actor, NULL, 0, (Vector){0, 2, 0}));
    for (int i = 0; i <= 110; i++) {
        const double angle = PI * 170 / 180 * KILN_MIN(i, 100) / 100, x = -exact_sin(angle),
                     y = exact_cos(angle);
        assert_true(has_vertex(*state, &actor, "Bend", i / 100.0, (Vector){x, 1 + y, 0}));
        assert_true(
            has_vertex(*state, &actor, "Bend", i / 100.0, (Vector){x / 2, 1 + y / 2, 0.25}));
        assert_true(has_vertex(*state, &actor, "Bend", i / 100.0, (Vector){0.5, 0, 0}));
    }
}

static void steps_jump_at_their_very_time_and_cubic_keys_curve(void **state) {
    Arm arm = arm_new(*state);
    arm_channel(&arm, LOWER, "scale", "STEP", GLTF_FLOATS(&arm.writer, 1, 0, 0.3F, 0.7F),
                GLTF_FLOATS(&arm.writer, 3, 1, 1, 1, 1.5F, 1, 0.5F, 0, 0, 0));
    arm_channel(&arm, UPPER, "translation", "CUBICSPLINE", GLTF_FLOATS(&arm.writer, 1, 0, 1),
                GLTF_FLOATS(&arm.writer, 3, 9, 9, 9, 0, 0, 0, 0, 0, 2, 0, 0, -2, 1, 0, 0, 9, 9, 9));
    arm_add(*state, &arm, "arm.gltf", "Hop");
    const KilnActor actor = convert(*state, defaults());
    for (int i = 0; i <= 1000; i += i % 100 == 99 ? 1 : 33) {
        const double t = i / 1000.0, x = t * t * (3 - 2 * t), z = 2 * t * (1 - t);
        const double along = (i < 300) + 1.5 * (i >= 300 && i < 700),
                     across = (i < 300) + 0.5 * (i >= 300 && i < 700);
        assert_true(has_vertex(*state, &actor, "Hop", t, (Vector){x, 1 + along, z}));
        assert_true(
            has_vertex(*state, &actor, "Hop", t, (Vector){x, 1 + along / 2, z + across / 4}));
    }
}

// Both joints turn about z, so that the tip is the sum of two vectors.
static void seeded_clips_stay_within_the_bound(void **state) {
    enum { MOST_KEYS = 400 };
    Random random = {3};
    for (int round = 0; round < 6; round++) {
        const size_t keys = round ? 2 + random_below(&random, 40) : MOST_KEYS;
        float times[MOST_KEYS] = {0}, turns[2][MOST_KEYS][4] = {0};
        double angles[2][MOST_KEYS];
        Arm arm = arm_new(*state);
        for (size_t key = 0; key < keys; key++) {
            const double gap = round % 2 ? 0.02 + random_below(&random, 9999) / 1e5 : 1.0 / 30;
            times[key] = key ? (float)(times[key - 1] + gap) : 0;
            for (int joint = 0; joint < 2; joint++) {
                angles[joint][key] =
                    (key ? angles[joint][key - 1] : 0) + random_below(&random, 100) / 400.0 - 0.1;
                const double sign = random_below(&random, 2) ? 1 : -1;
                turns[joint][key][2] = (float)(sign * exact_sin(angles[joint][key] / 2));
                turns[joint][key][3] = (float)(sign * exact_cos(angles[joint][key] / 2));
            }
        }
        const unsigned input = gltf_add_floats(&arm.writer, 1, times, keys);
        for (int joint = 0; joint < 2; joint++)
            arm_channel(&arm, joint, "rotation", "LINEAR", input,
                        gltf_add_floats(&arm.writer, 4, turns[joint][0], 4 * keys));
        arm_add(*state, &arm, "arm.gltf", "Wave");
        const KilnActor actor = convert(*state, defaults());
        for (size_t key = 0; key + 1 < keys; key++) {
            const double share = key % 2 ? random_below(&random, 100) / 100.0 : 0;
            const double upper = angles[0][key] + share * (angles[0][key + 1] - angles[0][key]);
            const double lower =
                upper + angles[1][key] + share * (angles[1][key + 1] - angles[1][key]);
            assert_true(has_vertex(*state, &actor, "Wave",
                                   times[key] + share * (times[key + 1] - times[key]),
                                   (Vector){exact_cos(lower) - exact_sin(upper),
                                            exact_sin(lower) + exact_cos(upper), 0}));
        }
    }
}

static void joints_that_move_nothing_go_unless_asked_for(void **state) {
    Arm arm = turning_arm(*state);
    arm_add(*state, &arm, "arm.gltf", "Bend");
    ActorSettings settings = defaults();
    KilnActor actor = convert(*state, settings);
    assert_int_equal(actor.header->joint_count, 2);
    assert_int_equal(kiln_actor_joint_number(&actor, "control"), KILN_NO_JOINT);
    assert_int_equal(kiln_actor_part(&actor, "skin"), 2);
    settings.joints = "CON*";
    settings.parts = "!flag";
    actor = convert(*state, settings);
    assert_int_equal(kiln_actor_joint_number(&actor, "control"), 2);
    assert_int_equal(kiln_actor_part(&actor, "flag"), 0);
    assert_int_equal(kiln_actor_part(&actor, "skin"), 1);
    settings.clips = "Bent";
    assert_false(run(*state, settings));
    assert_true(memory_job_said(*state, "has no clip \"Bent\"; did you mean \"Bend\"?"));
}

static void clips_come_from_files_of_the_same_skeleton_alone(void **state) {
    Arm still = arm_new(*state), other = turning_arm(*state);
    arm_add(*state, &still, "arm.gltf", "none");
    arm_add(*state, &other, "wave.gltf", "mixamo.com");
    ActorSettings settings = defaults();
    const char *path = "wave.gltf";
    settings.clip_files = (Texts){&path, 1};
    const KilnActor actor = convert(*state, settings);
    assert_true(has_vertex(*state, &actor, "wave", 90.0 / 170, (Vector){-1, 1, 0}));

    other.lower_name = "elbow";
    arm_add(*state, &other, "wave.gltf", "Wave");
    assert_false(run(*state, settings));
    assert_true(
        memory_job_said(*state, "has no joint \"lower\", so its skeleton is not that of arm.gltf"));
    other.lower_name = "lower";
    settings.joints = "upper";
    other.children = "'children':[2]},";
    arm_add(*state, &other, "wave.gltf", "Wave");
    assert_false(run(*state, settings));
    assert_true(memory_job_said(*state, "has no joint \"lower\" below \"upper\""));
}

static void too_many_joints_are_an_error_that_names_one(void **state) {
    Job *job = *state;
    GltfWriter writer = gltf_writer(job->arena);
    GLTF_FLOATS(&writer, 3, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    KilnWriter nodes = arena_writer(job->arena);
    kiln_write_text(&nodes, "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],'nodes':[");
    for (int i = 0; i <= KILN_JOINT_LIMIT; i++)
        write_format(&nodes, "{'name':'link%d','mesh':0}%s", i, i < KILN_JOINT_LIMIT ? "," : "]");
    memory_job_add(job, "arm.gltf", gltf_finish(&writer, written_text(&nodes)));
    ActorSettings settings = defaults();
    settings.joints = "link*";
    assert_false(run(job, settings));
    assert_true(memory_job_said(job, "has 129 joints") && memory_job_said(job, "\"link128\""));
}

// A byte at a time, as formats/actor.h gives it: keys at ticks 0, 2 and 4 of 4, with x in 3 bits
// and z in 2, in steps of 4.
static void a_track_is_read_as_its_layout_says(void **state) {
    (void)state;
    _Alignas(4) static const uint8_t track[32] = {
        0, 0x12, 6,    0, 3, 0, 0x03, 0x02, 100,  0,    7,
        0, 0xF6, 0xFF, 0, 0, 0, 2,    4,    0xE1, 0x7C, [24] = KILN_NO_JOINT};
    static const KilnJoint joint = {.rest = {{{0, 0, 5793, 5793}}}, .parent = KILN_NO_JOINT};
    static const KilnVector expected[] = {
        {104, 7, -10}, {116, 7, -10}, {128, 7, -10}, {128, 7, -4}, {128, 7, 2}};
    for (uint32_t tick = 0; tick < KILN_COUNT(expected); tick++) {
        KilnPoser poser = {
            .cursors = {{.track = (const KilnTrack *)track, .moment = tick << KILN_TICK_BITS}}};
        KilnMatrix matrix;
        kiln_pose_joints(&poser, &joint, 1, &matrix);
        assert_memory_equal(&matrix.position, &expected[tick], sizeof(KilnVector));
        assert_memory_equal(matrix.at, ((int16_t[]){0, -4096, 0, 4096, 0, 0, 0, 0, 4096}),
                            sizeof matrix.at);
    }
}

static void every_truncation_is_an_error_and_no_damage_strays(void **state) {
    Job *job = *state;
    Arm arm = turning_arm(job);
    arm_add(job, &arm, "arm.gltf", "Bend");
    convert(job, defaults());
    const KilnBytes file = memory_job_output(job, "arm.kac");
    assert_memory_equal(file.data, "KACT\1\0\2\2\2\1\1\0", 12);
    for (size_t size = 1; size < file.size; size++)
        assert_int_equal(count_findings(&actor_format, kiln_slice(file, 0, size), NULL), 1);
    for (size_t i = 0; i < 2 * file.size; i++) {
        uint8_t *copy = arena_copy(job->arena, file.data, file.size);
        copy[i / 2] ^= i % 2 ? 0xFF : 1;
        KilnActor actor;
        const KilnStatus status = kiln_actor_open((KilnBytes){copy, file.size}, &actor);
        assert_true(i / 2 != 5 || status == KILN_NEWER_VERSION);
        if (status == KILN_OK)
            actor_pose_tmd(job->arena, &actor, 0, actor.header->clip_count ? actor.clips : NULL,
                           30000, NULL);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(a_turn_is_followed_between_its_keys_by_skin_and_rigid_parts),
        JOB_TEST(steps_jump_at_their_very_time_and_cubic_keys_curve),
        JOB_TEST(seeded_clips_stay_within_the_bound),
        JOB_TEST(joints_that_move_nothing_go_unless_asked_for),
        JOB_TEST(clips_come_from_files_of_the_same_skeleton_alone),
        JOB_TEST(too_many_joints_are_an_error_that_names_one),
        JOB_TEST(a_track_is_read_as_its_layout_says),
        JOB_TEST(every_truncation_is_an_error_and_no_damage_strays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
