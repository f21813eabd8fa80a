// Checks 2D drawing pixel by pixel, then the frame's timing and the pad, and ends by crashing.
#include "formats/debug_font.h"
#include "formats/tim.h"
#include "tests/target/ps1/report.h"

// The image lies across the edges of pages both ways.
enum {
    WIDTH = 320,
    HEIGHT = 240,
    IMAGE_WIDTH = 280,
    IMAGE_HEIGHT = 12,
    IMAGE_X = 384,
    IMAGE_Y = 250
};
enum { RED = 0x001F, GREEN = 0x03E0, BLUE = 0x7C00, WHITE = 0x7FFF };

static uint16_t picture[HEIGHT][WIDTH], image[IMAGE_HEIGHT][IMAGE_WIDTH];
static KilnTexture texture;

static void upload_image(void) {
    for (size_t y = 0; y < IMAGE_HEIGHT; y++)
        for (size_t x = 0; x < IMAGE_WIDTH; x++)
            image[y][x] = (uint16_t)(1 + y * IMAGE_WIDTH + x);
    KILN_MUST(kiln_vram_write((KilnArea){IMAGE_X, IMAGE_Y, IMAGE_WIDTH, IMAGE_HEIGHT}, image));
    texture = (KilnTexture){
        kiln_tpage(KILN_TIM_16BPP, 0, IMAGE_X, IMAGE_Y), 0, IMAGE_WIDTH, IMAGE_HEIGHT, 0, IMAGE_Y};
}

static void sprites_show_every_texel_once_however_flipped(void) {
    for (int flips = 0; flips < 4; flips++) {
        const bool flip_x = flips & 1, flip_y = flips & 2;
        kiln_sprite(0, &texture,
                    &(KilnLook){160, 100, .centred = true, .flip_x = flip_x, .flip_y = flip_y});
        capture(picture[0]);
        int wrong = 0;
        for (int y = -1; y <= IMAGE_HEIGHT; y++) {
            for (int x = -1; x <= IMAGE_WIDTH; x++) {
                const bool inside = x >= 0 && x < IMAGE_WIDTH && y >= 0 && y < IMAGE_HEIGHT;
                const int u = flip_x ? IMAGE_WIDTH - 1 - x : x,
                          v = flip_y ? IMAGE_HEIGHT - 1 - y : y;
                wrong += picture[94 + y][20 + x] != (inside ? image[v][u] : 0);
            }
        }
        EXPECT(wrong, 0);
    }
}

static void sprites_turn_scale_and_leave_the_screen(void) {
    const KilnTexture part = kiln_texture_part(&texture, (KilnArea){260, 7, 8, 4});
    kiln_sprite(0, &part, &(KilnLook){100, 100, .angle = KILN_TURN / 4, .scale = 4 * KILN_ONE});
    kiln_sprite(0, &part, &(KilnLook){-3, -2});
    kiln_sprite(0, &part, &(KilnLook){2048 + 200, 200}); // the GPU would take it for 200
    kiln_sprite(0, &part, &(KilnLook){2048 + 200, 200, .flip_x = true});
    capture(picture[0]);
    EXPECT(picture[100 + 5 * 4][100 - 2 * 4], image[7 + 2][260 + 5]);
    EXPECT(picture[100 + 5 * 4][101] | picture[100 + 8 * 4][96], 0);
    EXPECT(picture[0][0], image[7 + 2][260 + 3]);
    EXPECT(picture[200][200] | picture[200][199], 0);
}

static void layers_and_slots_keep_their_order(void) {
    static const int depths[] = {KILN_TOP_OVERLAY, KILN_OVERLAY, 0, 5, 1000000, KILN_BACKDROP};
    for (int32_t i = 0; i < 6; i++) // each is behind, and longer than, the one before
        kiln_rectangle(depths[i], (KilnArea){0, 0, i + 1, 1}, KILN_RGB(8 * (i + 1), 0, 0),
                       KILN_SOLID);
    kiln_rectangle(KILN_OVERLAY, (KilnArea){0, 2, 2, 1}, KILN_RGB(255, 0, 0), KILN_SOLID);
    kiln_rectangle(KILN_OVERLAY, (KilnArea){1, 2, 2, 1}, KILN_RGB(0, 255, 0), KILN_ADD);
    kiln_set_background(KILN_RGB(0, 0, 255));
    capture(picture[0]);
    kiln_set_background(0);
    for (size_t i = 0; i < 6; i++)
        EXPECT(picture[0][i], i + 1);
    EXPECT(picture[2][1], RED | GREEN);
    EXPECT(picture[HEIGHT - 1][WIDTH - 1], BLUE);
}

static void a_gradient_of_any_height_covers_its_area(void) {
    kiln_gradient(0, (KilnArea){-9, -5000, 19, 5100}, KILN_RGB(255, 0, 0), KILN_RGB(255, 0, 0));
    kiln_gradient(0, (KilnArea){20, 10, 10, 3000}, KILN_RGB(0, 255, 0), KILN_RGB(0, 255, 0));
    capture(picture[0]);
    EXPECT(picture[0][0] & picture[99][9], RED);
    EXPECT(picture[10][20] & picture[HEIGHT - 1][29], GREEN);
    EXPECT(picture[100][9] | picture[99][10] | picture[9][20], 0);
}

static void the_debug_font_is_drawn_exactly(void) {
    static const char shown[] = "g#-007 2a|  5%";
    kiln_debug_text(10, 10, "%s%c%04d %x|%3u%%", "g", '#', -7, 42, 5);
    capture(picture[0]);
    int wrong = 0;
    for (size_t i = 0; shown[i]; i++)
        for (size_t y = 0; y < KILN_DEBUG_FONT_HEIGHT; y++)
            for (size_t x = 0; x < KILN_DEBUG_FONT_ADVANCE; x++)
                wrong += picture[10 + y][10 + i * KILN_DEBUG_FONT_ADVANCE + x] !=
                         (kiln_debug_glyph(shown[i])[y] << x & 0x10 ? WHITE : 0);
    EXPECT(wrong, 0);
    char text[8];
    kiln_format(text, sizeof text, "%d", INT32_MIN);
    report("%s", text);
}

// In milliseconds, for 12 vblanks.
static void time_frames(const char *name, KilnSetup setup, KilnMemory memory) {
    KILN_MUST(kiln_init(&setup, &memory));
    for (int i = 0; i < 3; i++)
        kiln_show_frame();
    const uint32_t start = kiln_microseconds();
    for (uint32_t i = 0; i < 12 / setup.interval; i++)
        kiln_show_frame();
    EXPECT(kiln_frame_cost().vblanks, setup.interval);
    report("%s %u %u", name, kiln_refresh_rate(), (kiln_microseconds() - start + 2000) / 4000 * 4);
}

// With the game on time, and then late by a field.
static void an_interlaced_screen_is_drawn_whole(uint32_t interval, KilnMemory memory) {
    KILN_MUST(kiln_init(&(KilnSetup){320, 512, KILN_PAL, interval}, &memory));
    kiln_set_background(KILN_RGB(8 * interval, 0, 0));
    for (int frame = 0; frame < 4; frame++) {
        kiln_show_frame();
        for (const uint32_t start = kiln_vblanks(); interval == 1 && kiln_vblanks() == start;)
            continue;
    }
    uint16_t column[512];
    KILN_MUST(kiln_vram_read((KilnArea){319, 0, 1, 512}, column));
    int wrong = 0;
    for (size_t y = 0; y < KILN_COUNT(column); y++)
        wrong += column[y] != interval;
    EXPECT(wrong, 0);
    kiln_set_background(0);
}

// A small overlay always has room, and a large one from its second frame on.
static void a_full_packet_area_keeps_the_overlays(void) {
    for (int frame = 0; frame < 3; frame++) {
        const int32_t parts = frame ? 300 : 100;
        for (int i = 0; i < 5000; i++)
            kiln_rectangle(0, (KilnArea){0, 0, 1, 1}, KILN_RGB(255, 0, 0), KILN_SOLID);
        for (int32_t x = 0; x < parts; x++)
            kiln_rectangle(KILN_OVERLAY, (KilnArea){x, 1, 1, 1}, KILN_RGB(0, 255, 0), KILN_SOLID);
        capture(picture[0]);
        EXPECT(kiln_frame_cost().dropped > 0, true);
        EXPECT(picture[1][parts - 1], frame == 1 ? 0 : GREEN);
    }
}

static void follow_the_pad(void) {
    EXPECT(kiln_pad(0).connected, true);
    report("waiting");
    for (KilnPad pad = {0}; !(pad.released & KILN_CROSS);) {
        kiln_show_frame();
        pad = kiln_pad(0);
        if (pad.pressed | pad.released)
            report("held %x pressed %x released %x", pad.held, pad.pressed, pad.released);
    }
}

int main(void) {
    KilnMemory memory = kiln_free_memory();
    EXPECT(kiln_init(&(KilnSetup){.width = 300}, &memory), KILN_BAD_ARGUMENT);
    EXPECT(kiln_init(&(KilnSetup){.packet_bytes = 2000000}, &memory), KILN_NO_ROOM);
    time_frames("pal", (KilnSetup){368, 256, KILN_PAL, 3}, memory);
    time_frames("interlaced", (KilnSetup){640, 480, KILN_NTSC, 2}, memory);
    an_interlaced_screen_is_drawn_whole(2, memory);
    an_interlaced_screen_is_drawn_whole(1, memory);
    time_frames("ntsc", (KilnSetup){WIDTH, HEIGHT, KILN_NTSC, 1}, memory);
    upload_image();
    a_full_packet_area_keeps_the_overlays();
    sprites_show_every_texel_once_however_flipped();
    sprites_turn_scale_and_leave_the_screen();
    layers_and_slots_keep_their_order();
    a_gradient_of_any_height_covers_its_area();
    the_debug_font_is_drawn_exactly();
    follow_the_pad();
    report("done");
    __builtin_trap();
}
