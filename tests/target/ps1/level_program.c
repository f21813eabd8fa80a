// Draws the level "level.klv" of SCENE.KAR from each view in VIEWS.BIN. FOG.TXT has the depth at
// which its fog ends, or 0. In turn it reports:
//
//     load       microseconds to load the scene, to open the level, and only to read the file
//     cost       for each view: the level's microseconds and packet bytes, and the vblanks that
//                a frame takes with "figure.tmd" too
//     behind     microseconds to draw "whole.tmd", if there is one, with the camera turned away
//     slide      microseconds for a thousand moves at a walk, and the most for one
//     shown N    while view N is on the screen
//     numbered N the same with each polygon in the colour of its number, for judge.c
#include "runtime/ps1/hardware.h"
#include "tests/level/view.h"
#include "tests/target/ps1/report.h"

enum { NUMBERS_X = 512, NUMBERS_PAGE = 0x100 | NUMBERS_X / 64, SHOWN_VIEWS = 12, HELD_FRAMES = 7 };

static KilnLevel level;
static KilnModel figure;

static void look(const LevelTestView *view) {
    kiln_look_at(view->eye, view->target, 256);
}

static void draw_figure(const LevelTestView *view) {
    const KilnVector ahead = kiln_vector_normalise(kiln_vector_subtract(view->target, view->eye));
    KilnPose pose = {kiln_vector_add(view->eye, kiln_vector_scale(ahead, 4 * KILN_METRE))};
    pose.position.y += KILN_METRE;
    kiln_model_draw(&figure, &pose);
}

static void report_cost(const LevelTestView *view) {
    look(view);
    const uint32_t start = kiln_microseconds();
    kiln_level_draw(&level);
    const uint32_t taken = kiln_microseconds() - start;
    kiln_show_frame();
    const KilnFrameCost alone = kiln_frame_cost();
    for (int frame = 0; frame < 3; frame++) {
        look(view);
        kiln_level_draw(&level);
        draw_figure(view);
        kiln_show_frame();
    }
    report("cost %u %u %u %u", taken, alone.packet_bytes, kiln_frame_cost().vblanks,
           kiln_frame_cost().dropped);
    kiln_show_frame();
}

static void report_behind(KilnScene *scene) {
    KilnModel whole;
    if (kiln_scene_model(scene, "whole.tmd", &whole) != KILN_OK)
        return;
    const KilnVector eye = {(whole.low[0] + whole.high[0]) / 2, 0, whole.high[2] + KILN_METRE};
    kiln_look_at(eye, kiln_vector_add(eye, (KilnVector){0, 0, 1}), 256);
    const uint32_t start = kiln_microseconds();
    for (int i = 0; i < 10; i++)
        kiln_model_draw(&whole, &(KilnPose){0});
    report("behind %u", (kiln_microseconds() - start) / 10);
}

// At 4 m a second under gravity, which keeps it on the floor and often along a wall.
static void report_slides(const LevelTestView *views, size_t count) {
    enum { WALKS = 80, MOVES = 50 };
    uint32_t all = 0, most = 0;
    for (size_t walk = 0; walk < WALKS; walk++) {
        KilnSphere sphere = {.centre = views[walk % count].eye, .radius = KILN_METRE * 2 / 5};
        KilnHit floor;
        if (kiln_level_floor(&level, sphere.centre, &floor))
            sphere.centre.y = floor.point.y - sphere.radius;
        const KilnVector move =
            kiln_vector_add(kiln_ahead((int32_t)walk * 777, 34), (KilnVector){0, 10, 0});
        for (int i = 0; i < MOVES; i++) {
            const uint32_t start = kiln_microseconds();
            kiln_level_slide(&level, &sphere, move);
            const uint32_t taken = kiln_microseconds() - start;
            all += taken;
            most = KILN_MAX(most, taken);
        }
    }
    report("slide %u %u", all / (WALKS * MOVES / 1000), most);
}

static void show(const char *label, const LevelTestView *views, size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (int frame = 0; frame < HELD_FRAMES; frame++) {
            look(&views[i]);
            kiln_level_draw(&level);
            kiln_show_frame();
            if (frame == 2)
                report("%s %u.", label, i);
        }
    }
}

// Each textured polygon gets one texel of a texture that counts, and is drawn untinted.
static void number_polygons(void) {
    for (int32_t y = 0; y < 128; y++) {
        uint16_t row[256];
        for (int32_t x = 0; x < 256; x++)
            row[x] = (uint16_t)(y << 8 | x);
        KILN_MUST(kiln_vram_write((KilnArea){NUMBERS_X, y, 256, 1}, row));
    }
    const uint8_t *const end =
        level.batches + kiln_level_count(&level, KILN_LEVEL_BATCHES) - KILN_MESH_PADDING;
    uint32_t number = 1;
    for (const KilnBatch *batch = (const KilnBatch *)level.batches; (const uint8_t *)batch != end;
         batch = kiln_batch_next(batch)) {
        KilnRun *run = (KilnRun *)kiln_batch_runs(batch);
        for (size_t runs = batch->run_count; runs--; run = (KilnRun *)kiln_run_next(run)) {
            uint32_t *words = (uint32_t *)(run + 1);
            KILN_MUST(run->command & GPU_TEXTURED ? KILN_OK : KILN_WRONG_FORMAT);
            run->command = (uint8_t)((run->command | GPU_UNTINTED) & ~GPU_BLENDED);
            for (size_t left = run->count; left--;
                 number++, words += kiln_polygon_words(run->command)) {
                words[2] = number;
                words[3] = number | NUMBERS_PAGE << 16;
                words[4] = number | number << 16;
            }
        }
    }
}

// It leaves the drive where it found it.
static uint32_t time_bare_read(KilnMemory memory) {
    const uint32_t start = kiln_microseconds();
    read_file("SCENE.KAR", &memory);
    const uint32_t taken = kiln_microseconds() - start;
    read_file("FOG.TXT", &memory);
    return taken;
}

int main(void) {
    KilnMemory memory = kiln_free_memory();
    KILN_MUST(kiln_init(&(KilnSetup){.packet_bytes = 192 * 1024}, &memory));
    const KilnBytes file = read_file("VIEWS.BIN", &memory),
                    fog_text = read_file("FOG.TXT", &memory);
    const LevelTestView *const views = (const LevelTestView *)file.data;
    const size_t count = file.size / sizeof *views;
    int32_t far = 0;
    for (size_t i = 0; i + 1 < fog_text.size; i++)
        far = 10 * far + fog_text.data[i] - '0';

    const uint32_t bare_read = time_bare_read(memory);
    KilnScene scene;
    const uint32_t start = kiln_microseconds();
    KILN_MUST(kiln_scene_load(&scene, "SCENE.KAR", memory));
    const uint32_t loaded = kiln_microseconds();
    KILN_MUST(kiln_scene_level(&scene, "level.klv", &level));
    report("load %u %u %u", loaded - start, kiln_microseconds() - loaded, bare_read);
    KILN_MUST(kiln_scene_model(&scene, "figure.tmd", &figure));
    kiln_set_lights(&(KilnLights){KILN_RGB(90, 90, 90), {{{1, 2, 1}, KILN_RGB(255, 255, 255)}}});
    const KilnFog fog = {KILN_RGB(150, 170, 200), far / 2, far};
    kiln_set_fog(far ? &fog : NULL);
    kiln_set_background(fog.colour);

    for (size_t i = 0; i < count; i++)
        report_cost(&views[i]);
    report_behind(&scene);
    report_slides(views, count);
    show("shown", views, KILN_MIN(count, SHOWN_VIEWS));
    number_polygons();
    ((KilnLevelHeader *)level.header)->grid_size[0] = 0; // the table is judged apart
    kiln_set_fog(NULL);
    kiln_set_far_distance(far);
    kiln_set_background(KILN_RGB(0, 0, 0));
    show("numbered", views, count);
    finish();
}
