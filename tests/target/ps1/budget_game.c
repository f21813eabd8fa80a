// The game of ps1_budget.bats: it asks its scene for everything, and reports the RAM that is left.
#include "tests/target/ps1/report.h"

// Its names on a disc and in the program.
static KilnStatus load(KilnScene *scene, KilnMemory memory) {
    const KilnStatus status = kiln_scene_load(scene, "level.kar", memory);
    return status == KILN_NOT_FOUND ? kiln_scene_load(scene, "LEVEL.KAR", memory) : status;
}

int main(void) {
    KilnMemory memory = kiln_free_memory();
    KILN_MUST(kiln_init(&(KilnSetup){0}, &memory));
    KilnScene scene;
    KilnModel floor;
    KilnTypeface font;
    KilnTexture frame;
    KilnSound beep;
    KILN_MUST(load(&scene, memory));
    KILN_MUST(kiln_scene_model(&scene, "floor.tmd", &floor));
    KILN_MUST(kiln_scene_typeface(&scene, "font.kfn", &font));
    KILN_MUST(kiln_scene_sound(&scene, "beep.vag", &beep));
    KILN_MUST(kiln_scene_texture(&scene, "frame0.tim", &frame));
    KILN_MUST(kiln_scene_texture(&scene, "frame1.tim", &frame));
    report("free %d", (int)(scene.memory.end - scene.memory.next));

    kiln_set_lights(&(KilnLights){.ambient = KILN_RGB(255, 255, 255)});
    kiln_look_at((KilnVector){.z = -2000}, (KilnVector){0}, 256);
    for (int i = 0; i < 4; i++) {
        kiln_model_draw(&floor, &(KilnPose){0});
        kiln_sprite(KILN_OVERLAY, &frame, &(KilnLook){.x = 40, .y = 10});
        kiln_show_frame();
    }
    finish();
}
