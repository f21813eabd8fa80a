// Times loading and 2D drawing, on the scenes that tests/bench/ps1.sh builds. Reports: cycles, and
// what they were spent on.
#include "tests/target/ps1/report.h"

enum { TIMES = 300 }; // the tiles of a full screen

// For `count` things since `start`. The CPU makes 33.87 cycles a microsecond.
static void report_cycles(uint32_t start, uint32_t count, const char *what) {
    report("%u %s", (kiln_microseconds() - start) * 271 / 8 / count, what);
    kiln_show_frame();
}

static void time_loading(const char *path, KilnMemory memory) {
    KilnMemory rest = memory;
    KilnScene scene;
    KilnModel model;
    uint32_t start = kiln_microseconds();
    const KilnBytes file = read_file(path, &rest);
    report_cycles(start, file.size, "a byte read from the disc");
    start = kiln_microseconds();
    KILN_MUST(kiln_scene_unpack(&scene, file.size, memory));
    report_cycles(start, scene.archive.loaded_size, "a byte checked, unpacked and uploaded");
    start = kiln_microseconds();
    KILN_MUST(kiln_scene_model(&scene, "kiln.tmd", &model));
    report_cycles(start, 1, "to prepare the model of a kiln");
}

static void time_sprites(const KilnTexture *texture, KilnLook look, const char *what) {
    const uint32_t start = kiln_microseconds();
    for (look.x = 0; look.x < TIMES; look.x++)
        kiln_sprite(0, texture, &look);
    report_cycles(start, TIMES, what);
}

static void time_drawing(KilnMemory memory) {
    KilnScene scene;
    KilnTexture glow;
    KilnTypeface font;
    KilnMap map;
    KILN_MUST(kiln_scene_load(&scene, "SMALL.KAR", memory));
    KILN_MUST(kiln_scene_texture(&scene, "glow.tim", &glow));
    KILN_MUST(kiln_scene_typeface(&scene, "font.kfn", &font));
    KILN_MUST(kiln_scene_map(&scene, "map.kmp", &map));
    time_sprites(&glow, (KilnLook){0}, "a sprite");
    time_sprites(&glow, (KilnLook){.angle = 100, .scale = 3000}, "a turned and scaled sprite");

    uint32_t start = kiln_microseconds();
    kiln_map_layer(0, &map, 0, 32, 32, 0);
    report_cycles(start, TIMES, "a tile of a map");
    start = kiln_microseconds();
    for (int32_t line = 0; line < TIMES / 20; line++)
        kiln_text(0, &font, &(KilnLook){0, line}, "TheQuickBrownFoxJump");
    report_cycles(start, TIMES, "a letter of a text");
}

int main(void) {
    KilnMemory memory = kiln_free_memory();
    KILN_MUST(kiln_init(&(KilnSetup){0}, &memory));
    time_drawing(memory);
    report("scene SMALL.KAR");
    time_loading("SMALL.KAR", memory);
    report("scene LARGE.KAR");
    time_loading("LARGE.KAR", memory);
    finish();
}
