// The video interface, and the two frame buffers that it shows by turns.
#include "runtime/n64dd/console.h"

#define VI(index) REGISTER(0x04400000 + 4 * (index))

enum {
    VI_CONTROL,
    VI_ORIGIN,
    VI_WIDTH,
    VI_INTERRUPT_LINE,
    VI_CURRENT_LINE,
    VI_TIMINGS, // the colour burst, the syncs and the visible area: seven registers
    VI_X_SCALE = 12,
    VI_Y_SCALE,
};

enum {
    // 16 bits, no gamma, and resampled, or an NTSC console garbles a picture 320 pixels wide.
    CONTROL = 0x3202,
    SCALE_ONE = 1024,
    LINE_PIXELS = 640,
    BLANKING_LINE = 2,
};

// libdragon's values for a progressive picture, but for the sixth, which shows all 240 lines.
static const uint32_t timings[][VI_X_SCALE - VI_TIMINGS] = {
    [TV_PAL] = {0x0404233A, 0x271, 0x00150C69, 0x0C6F0C6E, 0x00800300, 0x005D023D, 0x0009026B},
    [TV_NTSC] = {0x03E52239, 0x20D, 0x00000C15, 0x0C150C15, 0x006C02EC, 0x00230203, 0x000E0204},
    [TV_MPAL] = {0x04651E39, 0x20D, 0x00040C11, 0x0C190C1A, 0x006C02EC, 0x00230203, 0x000E0204},
};

static _Alignas(64) uint16_t buffers[2][KILN_N64_HEIGHT][KILN_N64_WIDTH];

static volatile struct {
    uint32_t vblanks, last_swap, interval;
    unsigned shown;
    bool swap_wanted;
} video;

void kiln_n64_start_video(uint32_t interval) {
    video.interval = interval;
    flush_data_cache(buffers, sizeof buffers);
    VI(VI_ORIGIN) = physical_address(buffers[video.shown]);
    VI(VI_WIDTH) = KILN_N64_WIDTH;
    VI(VI_INTERRUPT_LINE) = BLANKING_LINE;
    for (unsigned i = 0; i < KILN_COUNT(*timings); i++)
        VI(VI_TIMINGS + i) = timings[tv_type()][i];
    VI(VI_X_SCALE) = SCALE_ONE * KILN_N64_WIDTH / LINE_PIXELS;
    VI(VI_Y_SCALE) = SCALE_ONE;
    VI(VI_CONTROL) = CONTROL;
}

void kiln_n64_video_interrupt(void) {
    VI(VI_CURRENT_LINE) = 0; // acknowledges it
    video.vblanks++;
    if (!video.swap_wanted || video.vblanks - video.last_swap < video.interval)
        return;
    video.shown ^= 1;
    VI(VI_ORIGIN) = physical_address(buffers[video.shown]);
    video.last_swap = video.vblanks;
    video.swap_wanted = false;
}

void *kiln_n64_hidden_buffer(void) {
    while (video.swap_wanted)
        kiln_n64_idle();
    return buffers[video.shown ^ 1];
}

void kiln_n64_swap_buffers(void) {
    video.swap_wanted = true;
}

unsigned kiln_n64_refresh_rate(void) {
    return tv_type() == TV_PAL ? 50 : 60;
}

uint32_t kiln_n64_vblanks(void) {
    return video.vblanks;
}
