// The display, and frames drawn into its two buffers by turns. The privileged registers are as in
// ps2tek, "GS Register List".
#include "runtime/ps2/drawing.h"
#include "runtime/ps2/kernel.h"

#define PRIVILEGED(offset) (*(volatile uint64_t *)(0x12000000 + (offset)))
#define PMODE PRIVILEGED(0x00)
#define DISPFB2 PRIVILEGED(0x90)
#define DISPLAY2 PRIVILEGED(0xA0)
#define CSR PRIVILEGED(0x1000)

enum { CSR_FINISHED = 1 << 1, CSR_VSYNC = 1 << 3, CSR_RESET = 1 << 9 }; // writing 1 clears an event
enum { SECOND_CIRCUIT_ALONE = 0xFF26, ALL_GS_INTERRUPTS = 0xFF00, FIELD_MODE = 0 };
enum { LINE_CLOCKS = 2560, FRAMES = 2 };

// The picture's usual corner, in video clocks and in lines of both fields, and its usual height.
typedef struct {
    uint32_t mode, left, top, lines, most_lines;
} Standard;

static const Standard ntsc = {.mode = 2, .left = 652, .top = 50, .lines = 448, .most_lines = 480};
static const Standard pal = {.mode = 3, .left = 680, .top = 72, .lines = 512, .most_lines = 576};

static uint32_t frame_bits(const KilnPs2Layout *layout) {
    return layout->frame_bits ? layout->frame_bits : 32;
}

static uint32_t frame_psm(const KilnPs2Layout *layout) {
    if (frame_bits(layout) == 16)
        return KILN_PSMCT16;
    return frame_bits(layout) == 24 ? KILN_PSMCT24 : KILN_PSMCT32;
}

static uint32_t frame_blocks(const KilnPs2Layout *layout) {
    return kiln_gs_screen_blocks(layout->width, layout->height, frame_bits(layout));
}

// As FRAME and DISPFB have them, but for the shifts of the second and the third.
static uint64_t buffer_fields(const KilnPs2Display *display, unsigned frame, unsigned width_shift,
                              unsigned psm_shift) {
    const KilnPs2Layout *layout = &display->layout;
    return frame * frame_blocks(layout) / KILN_GS_PAGE_BLOCKS |
           KILN_DIVIDE_UP(layout->width, KILN_GS_WIDTH_UNIT) << width_shift |
           frame_psm(layout) << psm_shift;
}

static void show_buffer(const KilnPs2Display *display, unsigned frame) {
    DISPFB2 = buffer_fields(display, frame, 9, 15);
}

KilnStatus kiln_ps2_open_display(KilnPs2Display *display, const KilnPs2Layout *layout) {
    const Standard *standard = layout->pal ? &pal : &ntsc;
    const uint32_t bits = frame_bits(layout);
    if (layout->width < LINE_CLOCKS / 16 || layout->width > LINE_CLOCKS / 4 || !layout->height ||
        layout->height > standard->most_lines || (bits != 16 && bits != 24 && bits != 32))
        return KILN_BAD_ARGUMENT;
    *display = (KilnPs2Display){.layout = *layout, .hidden = 1};
    const bool interlaced = layout->height > standard->most_lines / 2;
    const uint32_t clocks = LINE_CLOCKS / layout->width; // of a pixel
    const uint32_t left = standard->left + (LINE_CLOCKS - clocks * layout->width) / 2;
    const uint32_t lines = interlaced ? layout->height : 2 * layout->height;
    const uint32_t top = (2 * standard->top + standard->lines - lines) / 4 << interlaced;

    CSR = CSR_RESET;
    kiln_ps2_kernel(ALL_GS_INTERRUPTS, 0, 0, KERNEL_GS_PUT_IMR);
    kiln_ps2_kernel(interlaced, standard->mode, FIELD_MODE, KERNEL_SET_GS_CRT);
    PMODE = SECOND_CIRCUIT_ALONE;
    show_buffer(display, 0);
    DISPLAY2 = left | top << 12 | (clocks - 1) << 23 |
               (uint64_t)(clocks * layout->width - 1) << 32 | (uint64_t)(layout->height - 1) << 44;
    return KILN_OK;
}

static void await_event(uint64_t event) {
    while (!(CSR & event)) {
    }
}

void kiln_ps2_wait_vsync(void) {
    CSR = CSR_VSYNC;
    await_event(CSR_VSYNC);
}

KilnSurface kiln_ps2_begin_frame(KilnPs2Display *display, KilnPs2Chain *chain) {
    enum { DEPTH_TEST_PASSES = 3 << 16, SKIP_CLEAR_TEXELS = 1 | 7 << 1, USUAL_BLEND = 0x44 };
    const KilnPs2Layout *layout = &display->layout;
    const uint64_t writes[][2] = {
        {buffer_fields(display, display->hidden, 16, 24), GS_FRAME},
        {UINT64_C(1) << 32, GS_ZBUF}, // never written
        {DEPTH_TEST_PASSES | SKIP_CLEAR_TEXELS, GS_TEST},
        {0, GS_XYOFFSET},
        {(layout->width - 1) << 16 | (uint64_t)(layout->height - 1) << 48, GS_SCISSOR},
        {1, GS_PRMODECONT},
        {1, GS_COLCLAMP},
        {0, GS_DTHE},
        {USUAL_BLEND, GS_ALPHA},
    };
    add_registers(chain, writes, KILN_COUNT(writes));
    return kiln_ps2_surface(chain, layout->width, layout->height);
}

KilnStatus kiln_ps2_show_frame(KilnPs2Display *display, KilnPs2Chain *chain) {
    static const uint64_t finish[][2] = {{0, GS_FINISH}};
    add_registers(chain, finish, KILN_COUNT(finish));
    CSR = CSR_FINISHED;
    if (kiln_ps2_send(chain) != KILN_OK)
        return chain->status;
    await_event(CSR_FINISHED);
    kiln_ps2_wait_vsync();
    show_buffer(display, display->hidden);
    display->hidden ^= 1;
    return KILN_OK;
}

// Buffers of 24 bits leave the top byte of each word to the formats that use no other.
static bool is_clear_of(const KilnGsPacket *packet, uint32_t start, uint32_t end, uint32_t bits) {
    for (unsigned i = 0; i < KILN_GS_PIECES; i++) {
        const KilnGsPiece piece = kiln_gs_piece(&packet->shape, i);
        if (piece.layout && packet->blocks[i] < end &&
            packet->blocks[i] + kiln_gs_piece_span(piece) > start &&
            (bits != 24 || piece.layout->low_bit < 24))
            return false;
    }
    return true;
}

KilnStatus kiln_ps2_check_layout(const KilnArchive *scene, const KilnPs2Layout *layout) {
    const uint32_t frames_end = FRAMES * frame_blocks(layout);
    const uint32_t depth_end =
        frames_end + kiln_gs_screen_blocks(layout->width, layout->height, layout->depth_bits);
    for (uint32_t i = 0; i < scene->count; i++) {
        const KilnArchiveEntry entry = kiln_archive_entry(scene, i);
        if (entry.kind != KILN_ASSET_GS)
            continue;
        KilnGsPacket packet;
        const KilnStatus status = kiln_gs_packet_view(kiln_archive_bytes(scene, &entry), &packet);
        if (status != KILN_OK)
            return status;
        if (!is_clear_of(&packet, 0, frames_end, frame_bits(layout)) ||
            (layout->depth_bits &&
             !is_clear_of(&packet, frames_end, depth_end, layout->depth_bits)))
            return KILN_NO_ROOM;
    }
    return KILN_OK;
}
