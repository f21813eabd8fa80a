// Times the actor in ACTOR.KAR, about 100 pixels tall, as it blends its first two clips. Reports
// the mean microseconds of a draw, of one with a single clip, and of posing alone.
#include "tests/target/ps1/report.h"

enum { FRAMES = 16, FOCAL_LENGTH = 256, TALL = 100 };

static uint32_t mean_time(const KilnActor *actor, KilnMotion motion) {
    uint32_t total = 0;
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        const KilnPose pose = {.rotation.y = (int32_t)frame * KILN_TURN / FRAMES};
        motion.milliseconds = 61 * frame;
        motion.next_milliseconds = 47 * frame;
        const uint32_t start = kiln_microseconds();
        KILN_MUST(kiln_actor_draw(actor, &pose, &motion));
        total += kiln_microseconds() - start;
        kiln_show_frame();
    }
    return total / FRAMES;
}

int main(void) {
    KilnMemory memory = kiln_free_memory();
    KILN_MUST(kiln_init(&(KilnSetup){.packet_bytes = 256 << 10}, &memory));
    KilnScene scene;
    KilnActor actor;
    KILN_MUST(kiln_scene_load(&scene, "ACTOR.KAR", memory));
    KILN_MUST(kiln_scene_actor(&scene, "actor.kac", &actor));
    const int32_t height = (int32_t)(actor.header->height >> actor.header->shift);
    kiln_set_lights(&(KilnLights){KILN_RGB(110, 110, 110), {{{1, 2, 2}, KILN_RGB(200, 200, 180)}}});
    kiln_set_background(KILN_RGB(60, 70, 90));
    kiln_look_at((KilnVector){0, -height / 2, -height * FOCAL_LENGTH / TALL},
                 (KilnVector){0, -height / 2, 0}, FOCAL_LENGTH);
    const KilnMotion single = {.clip = kiln_actor_name(&actor, actor.clips[0].name)};
    KilnMotion blended = single;
    blended.next_clip = kiln_actor_name(&actor, actor.clips[1].name);
    blended.blend = KILN_ONE / 3;
    KilnMotion hidden = blended;
    hidden.hidden = ~(KilnParts)0;
    const uint32_t posing = mean_time(&actor, hidden), plain = mean_time(&actor, single);
    report("%u %u %u", mean_time(&actor, blended), plain, posing);
    finish();
}
