// Draws a map, a sheet's frames and a model, all of one picture, for the host to see.
#include "tests/target/ps1/report.h"

int main(void) {
    KilnMemory memory = kiln_free_memory();
    KilnScene scene;
    KilnMap map;
    KilnSpriteSheet sheet;
    KilnModel model;
    KILN_MUST(kiln_init(&(KilnSetup){0}, &memory));
    KILN_MUST(kiln_scene_load(&scene, "ALL.KAR", memory));
    KILN_MUST(kiln_scene_map(&scene, "map.kmp", &map));
    KILN_MUST(kiln_scene_sheet(&scene, "sheet.ksp", &sheet));
    KILN_MUST(kiln_scene_model(&scene, "model.tmd", &model));
    kiln_look_at((KilnVector){0, 0, -2560}, (KilnVector){0}, 160);
    kiln_set_lights(&(KilnLights){.ambient = KILN_RGB(255, 255, 255)});
    for (int frame = 0; frame < 4; frame++) {
        kiln_map_layer(KILN_BACKDROP, &map, 0, 0, 0, 0);
        for (int32_t i = 0; i < 4; i++)
            kiln_sheet_frame(KILN_OVERLAY, &sheet, (unsigned)i,
                             &(KilnLook){64 + i % 2 * 32, i / 2 * 32});
        kiln_model_draw(&model, &(KilnPose){0});
        kiln_show_frame();
    }
    finish();
}
