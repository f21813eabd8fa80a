// Draws models and checks the packets and the pixels.
#include "runtime/ps1/gte.h"
#include "runtime/ps1/mesh.h"
#include "tests/support/random.h"
#include "tests/target/ps1/plain.h"
#include "tests/target/ps1/report.h"

enum { WIDTH = 320, HEIGHT = 240, SLOTS = 1024, PACKET_BYTES = 16 * 1024, DISTANCE = 1024 };
enum { RED = 0x001F, GREEN = 0x03E0, WHITE = 0x7FFF, TEXTURE_PAGE = 0x10A };

static uint16_t picture[HEIGHT][WIDTH];
static KilnMemory memory;

// What the depth slots hold, in a form that does not depend on the order within a slot.
typedef struct {
    uint32_t count, sum, nearest, farthest;
} Contents;

static Contents contents(void) {
    Contents found = {.nearest = UINT32_MAX};
    for (uint32_t slot = 0; slot < SLOTS + KILN_PS1_FAR_SLOTS; slot++) {
        const uint32_t *packet = kiln_frame.slots + slot;
        while ((packet = (const uint32_t *)(0x80000000 | (*packet & DMA_ADDRESS_MASK))) !=
               kiln_frame.slots + slot - 1) {
            uint32_t hash = slot + (packet[1] >> 24);
            for (uint32_t i = 1; i <= *packet >> 24; i++) // a colour's top byte is unused
                hash = hash * 31 + (i % 3 == 1 ? packet[i] & RGB_BITS : packet[i]);
            found =
                (Contents){found.count + 1, found.sum + hash, KILN_MIN(found.nearest, slot), slot};
        }
    }
    return found;
}

static Contents draw(const KilnModel *model, KilnPose pose) {
    kiln_model_draw(model, &pose);
    const Contents found = contents();
    kiln_show_frame();
    return found;
}

static KilnModel prepare(KilnBytes file) {
    KilnModel model;
    EXPECT(kiln_model_prepare(&model, file, KILN_ALL_OBJECTS, &memory), KILN_OK);
    return model;
}

static void the_packets_are_those_of_the_plain_loop(KilnBytes file) {
    const KilnModel model = prepare(file);
    const PlainModel plain = plain_prepare(file, &memory);
    uint32_t partly_drawn = 0;
    for (int32_t i = 0; i < 12; i++) { // too far to be split
        const KilnPose pose = {{i * 9, i * -7, 800 + i * 200}, {i * 150, 900 - i * 170, i * 500}};
        const Contents ours = draw(&model, pose);
        if (plain_place(&pose))
            plain_draw(&plain);
        const Contents theirs = contents();
        kiln_show_frame();
        EXPECT(ours.count, theirs.count);
        EXPECT(ours.sum, theirs.sum);
        partly_drawn += ours.count > 0 && ours.count < 128;
    }
    EXPECT(partly_drawn >= 1, true);
}

static void extreme_places_draw_sanely(KilnBytes file) {
    const KilnModel model = prepare(file);
    EXPECT(draw(&model, (KilnPose){0}).count, 128);
    EXPECT(draw(&model, (KilnPose){.rotation.y = KILN_TURN / 2}).count, 0);
    EXPECT(draw(&model, (KilnPose){{0, 0, -3 * DISTANCE}}).count, 0);
    EXPECT(draw(&model, (KilnPose){{0, 0, -DISTANCE - 300}}).count, 0);
    EXPECT(draw(&model, (KilnPose){{0, 0, 70000}}).count, 0);
    EXPECT(draw(&model, (KilnPose){{0, 0, INT32_MAX - DISTANCE}}).count, 0);
    EXPECT(draw(&model, (KilnPose){{1 << 30, 0, 0}}).count, 0);

    const Contents far = draw(&model, (KilnPose){{0, 0, 40000}, .scale = {12000, 12000, 12000}});
    EXPECT(far.count > 100, true);
    EXPECT(far.nearest >= SLOTS + 27 && far.nearest <= SLOTS + 28, true); // 1/32 of its excess
    const Contents farther =
        draw(&model, (KilnPose){{0, 0, 50000}, .scale = {12000, 12000, 12000}});
    EXPECT(farther.nearest > far.farthest, true);
    const Contents near = draw(&model, (KilnPose){.depth_bias = -100000});
    EXPECT(near.count, 128);
    EXPECT(near.farthest, 0);

    // A floor that runs under the camera shows its far part, and nothing above the horizon.
    kiln_model_draw(&model, &(KilnPose){{0, 60, -DISTANCE}, {-KILN_TURN / 4, 0, 0}});
    capture(picture[0]);
    uint32_t lit[2] = {0};
    for (size_t y = 0; y < HEIGHT; y++)
        for (size_t x = 0; x < WIDTH; x++)
            lit[y > HEIGHT / 2] += picture[y][x] != 0;
    EXPECT(lit[0], 0);
    EXPECT(lit[1] > 5000, true);
}

static void a_full_packet_area_drops_and_counts(KilnBytes file, const uint32_t *guard) {
    const KilnModel model = prepare(file);
    enum { FITTING = PACKET_BYTES * 31 / 32 / (4 * GT3_WORDS) }; // the rest is the overlays'
    for (int frame = 0; frame < 2; frame++) {
        for (int i = 0; i < 5; i++)
            kiln_model_draw(&model, &(KilnPose){0});
        EXPECT(kiln_packet(0, 9), NULL);
        EXPECT(contents().count, FITTING);
        capture(picture[0]);
        EXPECT(kiln_frame_cost().dropped, 5 * 128 - FITTING + 1);
        EXPECT(picture[HEIGHT / 2][WIDTH / 2] != 0, true);
        EXPECT(*guard, 0x5AFE);
    }
}

// A square 64 pixels a side, or its upper left half. Untextured it is red; its texture is white.
static KilnBytes make_square(uint8_t mode, uint8_t flags) {
    static const int16_t vertices[4][4] = {{-128, -128}, {128, -128}, {-128, 128}, {128, 128}};
    static const int16_t normal[4] = {0, 0, -KILN_ONE};
    const uint32_t colour = mode & KILN_TMD_TEXTURED ? NEUTRAL_TINT : 0x0000FF;
    const KilnTmdPrimitive square = {
        .mode = KILN_TMD_POLYGON | mode | (flags & KILN_TMD_UNLIT),
        .flags = flags,
        .corner_count = mode & KILN_TMD_QUAD ? 4 : 3,
        .vertices = {0, 1, 2, 3},
        .colours = {colour, colour, colour, colour},
        .uvs = {0x0000, 0x0040, 0x4000, 0x4040},
        .page = TEXTURE_PAGE,
    };
    return make_tmd(&square, 1, (KilnBytes){(const uint8_t *)vertices, sizeof vertices},
                    (KilnBytes){(const uint8_t *)normal, sizeof normal}, &memory);
}

// Dithering may take a step off a channel.
static bool is_near(uint16_t pixel, uint16_t wanted) {
    for (int shift = 0; shift < 15; shift += 5) {
        const int difference = (pixel >> shift & 31) - (wanted >> shift & 31);
        if (difference > 1 || difference < -1)
            return false;
    }
    return true;
}

static void every_kind_of_polygon_has_its_colour_and_shape(void) {
    static const uint8_t flags[] = {0, KILN_TMD_UNLIT, KILN_TMD_GRADATION, KILN_TMD_TWO_SIDED};
    // The light is yellow, so it takes the blue out of a white texture.
    kiln_set_lights(&(KilnLights){.lights = {{{0, 0, 5}, KILN_RGB(255, 255, 0)}}});
    for (uint8_t mode = 0; mode < 0x20; mode += KILN_TMD_TEXTURED) {
        for (size_t i = 0; i < KILN_COUNT(flags); i++) {
            const bool textured = mode & KILN_TMD_TEXTURED;
            if (textured && flags[i] == KILN_TMD_GRADATION)
                continue;
            const KilnModel model = prepare(make_square(mode, flags[i]));
            const uint16_t texel = flags[i] == KILN_TMD_UNLIT ? WHITE : RED | GREEN;
            const uint16_t colour = textured ? texel : RED;
            // The right-hand one is turned over about its diagonal.
            kiln_model_draw(&model, &(KilnPose){0});
            kiln_model_draw(&model, &(KilnPose){{400, 0, 0}, {0, KILN_TURN / 2, KILN_TURN / 4}});
            capture(picture[0]);
            EXPECT(is_near(picture[88][128], colour), true);
            EXPECT(picture[87][128] | picture[88][127] | picture[151][192] | picture[152][191], 0);
            EXPECT(is_near(picture[151][191], mode & KILN_TMD_QUAD ? colour : 0), true);
            EXPECT(is_near(picture[92][232], flags[i] == KILN_TMD_TWO_SIDED ? colour : 0), true);
        }
    }

    const KilnModel glass = prepare(make_square(KILN_TMD_BLENDED, KILN_TMD_UNLIT));
    kiln_rectangle(KILN_BACKDROP, (KilnArea){0, 0, WIDTH, HEIGHT}, KILN_RGB(0, 255, 0), KILN_SOLID);
    // Its way of blending must not rub off on the glass.
    kiln_rectangle(KILN_BACKDROP, (KilnArea){0, 0, 1, 1}, KILN_RGB(8, 8, 8), KILN_SUBTRACT);
    kiln_model_draw(&glass, &(KilnPose){.scale = {2 * KILN_ONE, KILN_ONE, KILN_ONE}});
    capture(picture[0]);
    EXPECT(is_near(picture[88][96], 15 | 15 << 5), true);
    EXPECT(picture[88][95], GREEN);
}

// Turns the point (a, b) from its first axis towards its second.
static void turn(int32_t *a, int32_t *b, int32_t angle) {
    const int32_t sine = kiln_sin(angle), cosine = kiln_cos(angle), old_a = *a;
    *a = (old_a * cosine - *b * sine) / KILN_ONE;
    *b = (old_a * sine + *b * cosine) / KILN_ONE;
}

static void a_pose_scales_and_then_turns_about_z_x_and_y(void) {
    Random random = {3};
    for (int i = 0; i < 64; i++) {
        KilnPose pose = {.scale = {KILN_ONE / 2, 3 * KILN_ONE, 2 * KILN_ONE}};
        pose.rotation.x = i & 1 ? random_between(&random, -9000, 9000) : 0;
        pose.rotation.y = i & 2 ? random_between(&random, -9000, 9000) : 0;
        pose.rotation.z = i & 4 ? random_between(&random, -9000, 9000) : 0;
        KilnVector wanted = {1000 / 2, -200 * 3, 300 * 2};
        turn(&wanted.x, &wanted.y, pose.rotation.z);
        turn(&wanted.y, &wanted.z, pose.rotation.x);
        turn(&wanted.z, &wanted.x, pose.rotation.y);

        EXPECT(plain_place(&pose), true);
        GTE_SET(GTE_VXY0, pair(1000, -200));
        GTE_SET(GTE_VZ0, 300);
        GTE_RUN(GTE_ROTATE);
        const KilnVector miss = {GTE_GET(GTE_IR1) - wanted.x, GTE_GET(GTE_IR2) - wanted.y,
                                 GTE_GET(GTE_IR3) - wanted.z};
        EXPECT(kiln_vector_length(miss) < 6, true);
        const KilnMatrix matrix = kiln_pose_matrix(&pose);
        const KilnVector moved = kiln_matrix_apply(&matrix, (KilnVector){1000, -200, 300});
        EXPECT(kiln_vector_length(kiln_vector_subtract(moved, wanted)) < 6, true);
    }
}

static void the_camera_looks_where_it_is_told(void) {
    KilnProjection seen;
    kiln_look_at((KilnVector){100000, -3000, 0}, (KilnVector){96000, 0, 0}, 256);
    EXPECT(kiln_project((KilnVector){96000, 0, 1000}, &seen), true);
    EXPECT(seen.x, WIDTH / 2 + 256 * 1000 / 5000);
    EXPECT(seen.y >= HEIGHT / 2 - 1 && seen.y <= HEIGHT / 2, true);
    EXPECT(seen.scale, 256 * KILN_ONE / 5000);
    EXPECT(kiln_project((KilnVector){104000, -6000, 0}, &seen), false);
    for (int32_t angle = -KILN_TURN; angle < KILN_TURN; angle += 37) {
        const int32_t sine = kiln_sin(angle), cosine = kiln_cos(angle);
        EXPECT(kiln_sqrt((uint32_t)(sine * sine + cosine * cosine)) - (KILN_ONE - 2) <= 3, true);
    }
    for (int32_t angle = 0; angle < KILN_TURN; angle += 37)
        EXPECT(kiln_magnitude(kiln_heading(kiln_ahead(angle, 100000)) - angle) <= 1, true);
    EXPECT(kiln_turn_towards(100, KILN_TURN - 100, 150), KILN_TURN - 50);
    EXPECT(kiln_turn_towards(100, 120, 150), 120);
    EXPECT(kiln_sin(KILN_TURN / 4), KILN_ONE);
    EXPECT(kiln_cos(KILN_TURN / 2), -KILN_ONE);
}

static void a_damaged_model_is_refused(void) {
    const KilnBytes file = make_square(KILN_TMD_QUAD, 0);
    const KilnMemory before = memory;
    KilnModel model;
    for (size_t size = 0; size < file.size; size++)
        EXPECT(kiln_model_prepare(&model, (KilnBytes){file.data, size}, 0, &memory) != KILN_OK,
               true);
    EXPECT(kiln_model_prepare(&model, file, 1, &memory), KILN_NOT_FOUND);
    EXPECT(kiln_model_prepare(&model, file, 0, &(KilnMemory){memory.next, memory.next + 40}),
           KILN_NO_ROOM);
    EXPECT(memory.next, before.next);
    EXPECT(draw(&model, (KilnPose){0}).count, 0);
}

int main(void) {
    memory = kiln_free_memory();
    KILN_MUST(kiln_init(&(KilnSetup){.packet_bytes = PACKET_BYTES, .depth_slots = SLOTS}, &memory));
    uint32_t *const guard = kiln_take(&memory, 4);
    *guard = 0x5AFE;
    for (size_t i = 0; i < 80 * 80; i++)
        picture[i / WIDTH][i % WIDTH] = WHITE;
    KILN_MUST(kiln_vram_write((KilnArea){640, 0, 80, 80}, picture));
    kiln_look_at((KilnVector){0, 0, -DISTANCE}, (KilnVector){0}, 256);
    kiln_set_lights(&(KilnLights){KILN_RGB(40, 50, 60),
                                  {{{1, 2, 3}, KILN_RGB(200, 10, 90)},
                                   {{-2, 0, 1}, KILN_RGB(0, 150, 20)},
                                   {{0, -1, 1}, KILN_RGB(30, 30, 250)}}});

    for (int shared = 0; shared < 2; shared++) {
        const KilnBytes sheet = make_sheet(shared, &memory);
        the_packets_are_those_of_the_plain_loop(sheet);
        extreme_places_draw_sanely(sheet);
        a_full_packet_area_drops_and_counts(sheet, guard);
    }
    every_kind_of_polygon_has_its_colour_and_shape();
    a_damaged_model_is_refused();
    a_pose_scales_and_then_turns_about_z_x_and_y();
    the_camera_looks_where_it_is_told();
    finish();
}
