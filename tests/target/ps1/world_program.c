// Draws models as a game's world is drawn: from inside, in fog, mirrored, and standing on floors.
#include "runtime/ps1/hardware.h"
#include "tests/support/random.h"
#include "tests/target/ps1/plain.h"
#include "tests/target/ps1/report.h"

enum { WIDTH = 320, HEIGHT = 240, TEXTURE_PAGE = 0x10A, TEXELS = 64 };
enum { RED = 0x001F, GREEN = 0x03E0, BLUE = 0x7C00 };
enum { QUAD = KILN_TMD_POLYGON | KILN_TMD_QUAD | KILN_TMD_MODE_UNLIT };

static uint16_t picture[HEIGHT][WIDTH];
static KilnMemory memory;

static struct {
    int16_t vertices[4 * 256][4];
    KilnTmdPrimitive quads[256];
    size_t count;
} parts;

// `colour` 0 is the texture. It is seen from the side where `across` runs right and `down` down.
static void add_quad(KilnVector corner, KilnVector across, KilnVector down, uint32_t colour) {
    KilnTmdPrimitive *const quad = &parts.quads[parts.count];
    *quad = (KilnTmdPrimitive){.mode = colour ? QUAD : QUAD | KILN_TMD_TEXTURED,
                               .flags = KILN_TMD_UNLIT,
                               .corner_count = 4,
                               .uvs = {0, TEXELS, TEXELS << 8, TEXELS << 8 | TEXELS},
                               .page = TEXTURE_PAGE};
    for (size_t i = 0; i < 4; i++) {
        KilnVector at = i & 1 ? kiln_vector_add(corner, across) : corner;
        at = i & 2 ? kiln_vector_add(at, down) : at;
        quad->vertices[i] = (uint16_t)(4 * parts.count + i);
        quad->colours[i] = colour ? colour : NEUTRAL_TINT;
        int16_t *const vertex = parts.vertices[quad->vertices[i]];
        vertex[0] = (int16_t)at.x, vertex[1] = (int16_t)at.y, vertex[2] = (int16_t)at.z;
    }
    parts.count++;
}

static KilnModel finish_model(void) {
    const KilnBytes vertices = {(const uint8_t *)parts.vertices, 32 * parts.count};
    const KilnBytes file = make_tmd(parts.quads, parts.count, vertices, (KilnBytes){0}, &memory);
    KilnModel model;
    KILN_MUST(kiln_model_prepare(&model, file, KILN_ALL_OBJECTS, &memory));
    parts.count = 0;
    return model;
}

static uint32_t count_of(uint16_t colour) {
    uint32_t count = 0;
    for (const uint16_t *pixel = picture[0]; pixel != picture[0] + WIDTH * HEIGHT; pixel++)
        count += *pixel == colour;
    return count;
}

// Closed, 2 m wide and high, and in `pieces` along its 40 m.
static KilnModel make_corridor(int32_t pieces) {
    const int32_t half = KILN_METRE, end = 20 * KILN_METRE, step = 2 * end / pieces;
    const KilnVector x = {2 * half, 0, 0}, y = {0, 2 * half, 0}, z = {0, 0, step};
    for (int32_t at = -end; at < end; at += step) {
        add_quad((KilnVector){-half, half, at}, z, x, 0);
        add_quad((KilnVector){-half, -half, at}, x, z, 0x808080);
        add_quad((KilnVector){-half, -half, at}, z, y, 0);
        add_quad((KilnVector){half, -half, at}, y, z, 0);
    }
    add_quad((KilnVector){-half, -half, end}, x, y, 0);
    add_quad((KilnVector){-half, -half, -end}, y, x, 0);
    return finish_model();
}

static void a_corridor_has_no_holes_from_anywhere_inside(int32_t pieces) {
    const KilnModel corridor = make_corridor(pieces);
    Random random = {(uint32_t)pieces};
    for (int view = 0; view < 24; view++) {
        const int32_t room = KILN_METRE * 9 / 10; // to within 5 cm of a wall
        const KilnVector eye = {view % 2 ? room : random_between(&random, -room, room),
                                random_between(&random, -room, room),
                                random_between(&random, -9000, 9000)};
        KilnVector target = kiln_vector_add(eye, kiln_ahead(view * 397, 1000));
        target.y += random_between(&random, -900, 900);
        kiln_look_at(eye, target, view % 3 ? 256 : 140);
        const KilnPose pose = {.scale = {view % 4 ? KILN_ONE : -KILN_ONE, KILN_ONE, KILN_ONE}};
        kiln_model_draw(&corridor, &pose);
        capture(picture[0]);
        EXPECT(count_of(0), 0);
        EXPECT(kiln_frame_cost().dropped, 0);
    }
}

// The texture's left half is red and its right half green.
static void a_texture_keeps_its_place_on_a_long_wall(void) {
    add_quad((KilnVector){-400, -400, 200}, (KilnVector){0, 0, 1600}, (KilnVector){0, 800, 0}, 0);
    const KilnModel wall = finish_model();
    kiln_look_at((KilnVector){0}, (KilnVector){0, 0, 1}, 256);
    kiln_model_draw(&wall, &(KilnPose){0});
    capture(picture[0]);
    const int32_t middle = WIDTH / 2 - 400 * 256 / 1000;
    for (size_t y = 30; y < 210; y += 10) {
        EXPECT(picture[y][middle - 5], RED);
        EXPECT(picture[y][middle + 5], GREEN);
    }
}

static bool is_near(uint16_t pixel, int red, int green, int blue) {
    return kiln_magnitude((pixel & 31) - red) <= 2 &&
           kiln_magnitude((pixel >> 5 & 31) - green) <= 2 &&
           kiln_magnitude((pixel >> 10 & 31) - blue) <= 2;
}

static void fog_takes_its_colour_with_depth(void) {
    add_quad((KilnVector){-400, -400, 0}, (KilnVector){800, 0, 0}, (KilnVector){0, 400, 0}, 0);
    add_quad((KilnVector){-400, 0, 0}, (KilnVector){800, 0, 0}, (KilnVector){0, 400, 0}, 0x0000FF);
    const KilnModel flag = finish_model();
    kiln_look_at((KilnVector){0}, (KilnVector){0, 0, 1}, 256);
    kiln_set_fog(&(KilnFog){KILN_RGB(0, 0, 255), 2000, 6000});
    for (int32_t quarters = 0; quarters <= 5; quarters++) {
        kiln_model_draw(&flag, &(KilnPose){{0, 0, 1990 + 1000 * quarters}});
        capture(picture[0]);
        const int red = quarters < 5 ? 31 * (4 - quarters) / 4 : 0;
        const int blue = quarters < 5 ? 31 * quarters / 4 : 0;
        EXPECT(is_near(picture[HEIGHT / 2 - 5][WIDTH / 2 - 5], red, 0, blue), true);
        EXPECT(is_near(picture[HEIGHT / 2 + 5][WIDTH / 2 - 5], red, 0, blue), true);
    }
    kiln_set_fog(NULL);

    // Mirrored, by a pose or by its matrix, it still faces the camera.
    const KilnPose mirrored = {{0, 0, 9000}, .scale = {-2 * KILN_ONE, KILN_ONE, KILN_ONE}};
    const KilnMatrix matrix = kiln_pose_matrix(&mirrored);
    for (int by_matrix = 0; by_matrix < 2; by_matrix++) {
        if (by_matrix)
            kiln_model_draw_matrix(&flag, &matrix, 0);
        else
            kiln_model_draw(&flag, &mirrored);
        capture(picture[0]);
        EXPECT(picture[HEIGHT / 2 - 5][WIDTH / 2 - 20], GREEN);
        EXPECT(picture[HEIGHT / 2 - 5][WIDTH / 2 + 20], RED);
    }
}

static void what_stands_on_a_floor_is_drawn_over_it(void) {
    for (int32_t z = -6000; z < 6000; z += 3000)
        add_quad((KilnVector){-3000, 0, z}, (KilnVector){0, 0, 3000}, (KilnVector){6000, 0, 0}, 0);
    const KilnModel floor = finish_model();
    add_quad((KilnVector){-100, -100, 0}, (KilnVector){200, 0, 0}, (KilnVector){0, 100, 0},
             0xFF0000);
    add_quad((KilnVector){-200, 0, -200}, (KilnVector){0, 0, 400}, (KilnVector){400, 0, 0},
             0xFF0000);
    const KilnModel thing = finish_model();
    kiln_look_at((KilnVector){0, -1500, -5000}, (KilnVector){0}, 256);
    for (int32_t z = -2500; z < 5000; z += 650) {
        uint32_t shown[2];
        for (int with_floor = 0; with_floor < 2; with_floor++) {
            kiln_model_draw(&thing, &(KilnPose){{0, 0, z}});
            if (with_floor)
                kiln_model_draw(&floor, &(KilnPose){0});
            capture(picture[0]);
            shown[with_floor] = count_of(BLUE);
        }
        EXPECT(shown[0] > 0, true);
        EXPECT(shown[1], shown[0]);
    }
}

int main(void) {
    memory = kiln_free_memory();
    KILN_MUST(kiln_init(&(KilnSetup){0}, &memory));
    uint16_t *const texels = picture[0];
    for (size_t i = 0; i < 80 * 80; i++)
        texels[i] = i % 80 < TEXELS / 2 ? RED : GREEN;
    KILN_MUST(kiln_vram_write((KilnArea){640, 0, 80, 80}, texels));

    a_corridor_has_no_holes_from_anywhere_inside(1);
    a_corridor_has_no_holes_from_anywhere_inside(40);
    a_texture_keeps_its_place_on_a_long_wall();
    fog_takes_its_colour_with_depth();
    what_stands_on_a_floor_is_drawn_over_it();
    finish();
}
