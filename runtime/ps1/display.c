// The video signal, and where in VRAM the display buffers lie.
#include "formats/seq.h"
#include "formats/tim.h"
#include "runtime/ps1/internal.h"

// kiln.mk includes the game's assets.h here, so that the display buffers are those that its
// textures were placed round. Without one, all of VRAM is the game's to manage.
#ifndef ASSETS_SCREEN_WIDTH
static const KilnArea usual = {.width = 320, .height = 240};
static const KilnArea kept[2] = {{.width = KILN_VRAM_WIDTH, .height = KILN_VRAM_HEIGHT}};
#else
#ifndef ASSETS_FIRST_BUFFER_X
#define ASSETS_FIRST_BUFFER_X 0
#define ASSETS_FIRST_BUFFER_Y 0
#define ASSETS_SECOND_BUFFER_X 0
#define ASSETS_SECOND_BUFFER_Y ASSETS_SCREEN_HEIGHT
#endif
static const KilnArea usual = {.width = ASSETS_SCREEN_WIDTH, .height = ASSETS_SCREEN_HEIGHT};
static const KilnArea kept[2] = {
    {ASSETS_FIRST_BUFFER_X, ASSETS_FIRST_BUFFER_Y, ASSETS_SCREEN_WIDTH, ASSETS_SCREEN_HEIGHT},
    {ASSETS_SECOND_BUFFER_X, ASSETS_SECOND_BUFFER_Y, ASSETS_SCREEN_WIDTH, ASSETS_SCREEN_HEIGHT},
};
#endif

enum { TALLEST_FIELD = KILN_VRAM_HEIGHT / 2 };
enum { MODE_PAL = 0x08, MODE_24_BITS = 0x10, MODE_INTERLACED = 0x24 }; // bits of GP1(08h)

typedef struct {
    uint16_t width;
    uint16_t mode;       // its bits of GP1(08h)
    uint16_t dot_cycles; // video clocks a pixel
} Resolution;

static const Resolution resolutions[] = {
    {256, 0x00, 10}, {320, 0x01, 8}, {368, 0x40, 7}, {512, 0x02, 5}, {640, 0x03, 4},
};

static const Resolution *find_resolution(int32_t width) {
    for (size_t i = 0; i < KILN_COUNT(resolutions); i++)
        if (resolutions[i].width == width)
            return &resolutions[i];
    return NULL;
}

// The rows that are kept in one piece from the first buffer's corner, or 0 if the two lie apart.
static int32_t joined_rows(void) {
    if (kept[0].height > TALLEST_FIELD)
        return kept[0].height;
    const bool stacked = kept[1].x == kept[0].x && kept[1].y == kept[0].y + kept[0].height;
    return stacked ? 2 * kept[0].height : 0;
}

KilnStatus kiln_choose_screen(const KilnSetup *setup, Frame *frame) {
    frame->width = setup->width ? (int32_t)setup->width : usual.width;
    frame->height = setup->height ? (int32_t)setup->height : usual.height;
    frame->interlaced = frame->height > TALLEST_FIELD;
    // The BIOS leaves the GPU in the console's own standard.
    frame->pal = setup->video ? setup->video == KILN_PAL : (GP1 & GPU_IS_PAL) != 0;
    if (!find_resolution(frame->width) || (uint32_t)frame->height > KILN_VRAM_HEIGHT ||
        frame->height % 4)
        return KILN_BAD_ARGUMENT;

    int32_t tallest = kept[0].height;
    if (joined_rows())
        tallest = frame->interlaced ? joined_rows() : joined_rows() / 2;
    if (frame->width > kept[0].width)
        return kiln_no_room((size_t)frame->width, (size_t)kept[0].width,
                            "columns of the manifest's \"screen\"");
    if (frame->height > tallest)
        return kiln_no_room((size_t)frame->height, (size_t)tallest,
                            "rows of the manifest's \"screen\"");
    return KILN_OK;
}

KilnArea kiln_buffer_area(uint32_t buffer) {
    KilnArea area = {kept[0].x, kept[0].y, kiln_frame.width, kiln_frame.height};
    if (!buffer || kiln_frame.interlaced)
        return area;
    area.x = kept[1].x;
    area.y = joined_rows() ? area.y + area.height : kept[1].y;
    return area;
}

void kiln_reset_display(bool true_colour) {
    const Resolution *const resolution = find_resolution(kiln_frame.width);
    const bool pal = kiln_frame.pal, interlaced = kiln_frame.interlaced;
    const uint32_t middle_column = pal ? 1904 : 1880; // in video clocks
    const uint32_t middle_line = pal ? 163 : 136;
    const uint32_t half_width = (uint32_t)resolution->width * resolution->dot_cycles / 2;
    // A PAL height would end past NTSC's last line, and then no vblank ever comes.
    const uint32_t half_height =
        KILN_MIN((uint32_t)kiln_frame.height / (interlaced ? 4 : 2), pal ? 128U : 120U);
    GP1 = gpu_word(DISPLAY_RESET, 0);
    GP1 = gpu_word(DISPLAY_MODE, resolution->mode | (true_colour ? MODE_24_BITS : 0U) |
                                     (pal ? MODE_PAL : 0U) | (interlaced ? MODE_INTERLACED : 0U));
    const uint32_t left = middle_column - half_width, right = middle_column + half_width;
    GP1 = gpu_word(DISPLAY_COLUMNS, left | right << 12);
    GP1 = gpu_word(DISPLAY_LINES, (middle_line - half_height) | (middle_line + half_height) << 10);
}

void kiln_show_buffer(uint32_t buffer) {
    const KilnArea area = kiln_buffer_area(buffer);
    GP1 = gpu_word(DISPLAY_ORIGIN, (uint32_t)(area.x | area.y << 10));
}

unsigned kiln_refresh_rate(void) {
    return kiln_frame.pal ? 50 : 60;
}

// From psx-spx, "Vertical Refresh Rates", for a console of the same standard.
uint32_t kiln_field_millihertz(void) {
    static const uint16_t rates[2][2] = {{KILN_NTSC_MILLIHERTZ, 59940},
                                         {KILN_PAL_MILLIHERTZ, 50000}};
    return rates[kiln_frame.pal][kiln_frame.interlaced];
}
