// Draws the actor of ps1_actor.bats, and holds the pictures against one another and against the
// pose that `kiln export` gave, which is drawn as a model.
#include "tests/target/ps1/report.h"

enum { PIXELS = 320 * 240 };

static uint16_t pictures[2][PIXELS];
static KilnActor hero;
static const KilnPose pose = {.position = {100, 0, 50}, .rotation = {.y = 1700}};

static uint32_t count_lit(const uint16_t *picture) {
    uint32_t count = 0;
    for (size_t i = 0; i < PIXELS; i++)
        count += (picture[i] & 0x7FFF) != 0;
    return count;
}

// In percent of the first picture's lit pixels: those in which a channel is clearly another.
static uint32_t difference(void) {
    uint32_t count = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        bool differs = false;
        for (unsigned shift = 0; shift < 15; shift += 5)
            differs |=
                kiln_magnitude((pictures[0][i] >> shift & 31) - (pictures[1][i] >> shift & 31)) > 5;
        count += differs;
    }
    return (100 * count + count_lit(pictures[0]) - 1) / count_lit(pictures[0]);
}

// Draws into the second picture, and gives how it differs from the first.
static uint32_t differs(KilnMotion motion) {
    EXPECT(kiln_actor_draw(&hero, &pose, &motion), KILN_OK);
    capture(pictures[1]);
    return difference();
}

static void check_playing(const KilnModel *exported) {
    kiln_actor_draw(&hero, &pose, &(KilnMotion){.clip = "clip1", .milliseconds = 300});
    capture(pictures[0]);
    EXPECT(count_lit(pictures[0]) > 3000, true);
    kiln_model_draw(exported, &pose);
    capture(pictures[1]);
    report("export %u", difference());
    EXPECT(differs((KilnMotion){.clip = "clip1", .milliseconds = 7300}), 0);
    EXPECT(differs((KilnMotion){.clip = "clip1", .milliseconds = 7300, .once = true}) > 30, true);
    EXPECT(differs((KilnMotion){
               .clip = "clip0", .next_clip = "clip1", .next_milliseconds = 300, .blend = KILN_ONE}),
           0);
    const uint32_t without_sword = differs((KilnMotion){
        .clip = "clip1", .milliseconds = 300, .hidden = kiln_actor_part(&hero, "sword")});
    EXPECT(without_sword > 0 && without_sword < 15, true);
    const KilnMatrix matrix = kiln_pose_matrix(&pose);
    kiln_actor_draw_matrix(&hero, &matrix, 0, &(KilnMotion){.clip = "clip1", .milliseconds = 300});
    capture(pictures[1]);
    EXPECT(difference() < 5, true);
}

static void check_joints(void) {
    KilnMatrix hand;
    EXPECT(kiln_actor_joint(&hero, NULL, &(KilnMotion){0}, "hand.r", &hand), KILN_OK);
    report("hand %d %d %d", hand.position.x, hand.position.y, hand.position.z);
    EXPECT(kiln_actor_joint(&hero, &pose, &(KilnMotion){0}, "hoof", &hand), KILN_NOT_FOUND);

    // The GTE gives the very bits that the host's code does.
    const KilnMotion motion = {.clip = "clip0",
                               .milliseconds = 123,
                               .next_clip = "clip1",
                               .next_milliseconds = 456,
                               .blend = 1000};
    KilnPoser poser = {
        .cursors = {kiln_clip_cursor(&hero, &hero.clips[0], 123 << KILN_TIME_BITS, false),
                    kiln_clip_cursor(&hero, &hero.clips[1], 456 << KILN_TIME_BITS, false)},
        .blend = motion.blend};
    KilnMatrix matrices[KILN_JOINT_LIMIT];
    kiln_pose_joints(&poser, hero.joints, hero.header->joint_count, matrices);
    kiln_chain_joints(hero.joints, hero.header->joint_count, matrices);
    const KilnMatrix *plain = &matrices[kiln_actor_joint_number(&hero, "hand.r")];
    kiln_actor_joint(&hero, NULL, &motion, "hand.r", &hand);
    for (size_t i = 0; i < 9; i++)
        EXPECT(hand.at[i / 3][i % 3], plain->at[i / 3][i % 3]);
    EXPECT(hand.position.y, kiln_times(plain->position.y, KILN_ONE >> hero.header->shift));

    // Half way through a blend, the hips are half way between two places.
    KilnMatrix hips[3];
    for (int32_t i = 0; i < 3; i++)
        kiln_actor_joint(&hero, &pose,
                         &(KilnMotion){.clip = "clip0",
                                       .milliseconds = 125,
                                       .next_clip = "clip0",
                                       .next_milliseconds = 375,
                                       .blend = i * KILN_ONE / 2},
                         "hips", &hips[i]);
    EXPECT(hips[2].position.y - hips[0].position.y > 25, true);
    EXPECT(kiln_magnitude(hips[0].position.y + hips[2].position.y - 2 * hips[1].position.y) <= 2,
           true);
    EXPECT(hips[1].position.x, pose.position.x);
}

static uint32_t packet_bytes_at(int32_t depth) {
    kiln_actor_draw(&hero, &(KilnPose){.position.z = depth}, &(KilnMotion){0});
    kiln_show_frame();
    return kiln_frame_cost().packet_bytes;
}

static void check_faults(KilnBytes file) {
    EXPECT(kiln_actor_draw(&hero, &pose, &(KilnMotion){.clip = "clip9"}), KILN_NOT_FOUND);
    EXPECT(kiln_actor_clip_milliseconds(&hero, "clip0"), 1000);
    KilnActor damaged;
    EXPECT(kiln_actor_open(kiln_slice(file, 0, file.size / 2), &damaged), KILN_TRUNCATED);
    ((KilnJoint *)hero.joints)[3].parent = 9;
    EXPECT(kiln_actor_open(file, &damaged), KILN_DAMAGED);
}

int main(void) {
    KilnMemory memory = kiln_free_memory();
    KILN_MUST(kiln_init(&(KilnSetup){0}, &memory));
    KilnScene scene;
    KilnModel exported;
    KilnBytes file;
    KILN_MUST(kiln_scene_load(&scene, "MAIN.KAR", memory));
    KILN_MUST(kiln_scene_actor(&scene, "hero.kac", &hero));
    KILN_MUST(kiln_scene_model(&scene, "pose.tmd", &exported));
    KILN_MUST(kiln_scene_file(&scene, "hero.kac", &file));
    kiln_set_lights(&(KilnLights){KILN_RGB(90, 90, 90), {{{1, 2, 2}, KILN_RGB(200, 200, 180)}}});
    kiln_look_at((KilnVector){0, -460, -1200}, (KilnVector){0, -460, 0}, 256);
    check_playing(&exported);
    check_joints();
    EXPECT(packet_bytes_at(2700) > 2 * packet_bytes_at(3100), true); // the second level of detail
    check_faults(file);
    finish();
}
