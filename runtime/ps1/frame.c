// Two frames: the game builds one while the GPU draws the other.
//
// A frame is an ordering table and then its packets. The GPU walks the table from its last entry
// to its first, so the table runs: the overlays, the depth slots, the far slots, the backdrop.
#include "formats/ps1_memory.h"
#include "runtime/ps1/internal.h"

_Static_assert((int)LAYERS == KILN_PS1_LAYERS, "kiln build counts them");

enum { SLOT_LIMIT = 16384, SHIFT_LIMIT = 12, PACKET_WORD_LIMIT = 16, SETUP_WORDS = 11 };
enum { FILL_STEP = 16 }; // GPU_FILL starts only at a multiple of this

// The end of the packet area is kept for the overlays: what they asked for in the frame before,
// and this part of the area to grow into.
enum { OVERLAY_GROWTH_DIVISOR = 32 };

Frame kiln_frame;

static struct {
    uint32_t *frames[2];
    uint32_t frame_words;
    uint32_t overlay_words;         // asked for so far in this frame
    uint32_t setup[2][SETUP_WORDS]; // outside the packet area, so that it cannot be dropped
    uint32_t building;              // 0 or 1
    uint32_t interval, shown_at;    // in vblanks
    uint32_t frames_sent;
    uint32_t started_at;                  // in microseconds
    const uint32_t *volatile other_field; // a frame of which only every second row is drawn yet
    KilnColour background;
    KilnFrameCost cost;
} screen;

static uint32_t table_words(void) {
    return kiln_frame.slot_count + KILN_PS1_FAR_SLOTS + LAYERS;
}

static uint32_t *backdrop(void) {
    return kiln_frame.slots + kiln_frame.slot_count + KILN_PS1_FAR_SLOTS;
}

static void begin_frame(void) {
    uint32_t *const table = screen.frames[screen.building];
    kiln_dma_start(DMA_CLEAR_TABLE, table + table_words() - 1, table_words(),
                   DMA_BACKWARDS | DMA_AT_ONCE);
    kiln_dma_finish(DMA_CLEAR_TABLE);

    const uint32_t packet_words = screen.frame_words - table_words();
    const uint32_t kept = screen.overlay_words + packet_words / OVERLAY_GROWTH_DIVISOR;
    screen.overlay_words = 0;
    kiln_frame.slots = table + KILN_OVERLAYS;
    kiln_frame.next = table + table_words();
    kiln_frame.end = kiln_frame.next + packet_words - KILN_MIN(kept, packet_words);
    kiln_frame.dropped = 0;
    kiln_frame.tails[0] = backdrop();
    for (size_t layer = 1; layer < LAYERS; layer++)
        kiln_frame.tails[layer] = kiln_frame.slots - layer;
    screen.started_at = kiln_microseconds();
}

static void send(const uint32_t *packet) {
    GP1 = gpu_word(DISPLAY_DMA, DISPLAY_DMA_TO_GPU);
    kiln_dma_start(DMA_GPU, packet, 0, DMA_FROM_RAM | DMA_LINKED_LIST);
}

// When interlaced, the GPU draws only the rows of the field that is not on show (psx-spx,
// GP0(E1h) bit 10). So a frame that lasts longer than a field is drawn again in the other.
static void draw_other_field(void) {
    if (screen.other_field && (kiln_vblanks() - screen.shown_at) % 2 && !kiln_gpu_is_claimed &&
        gpu_is_idle()) {
        send(screen.other_field);
        screen.other_field = NULL;
    }
}

static uint32_t or_default(uint32_t value, uint32_t usual) {
    return value ? value : usual;
}

KilnStatus kiln_init(const KilnSetup *setup, KilnMemory *memory) {
    Frame frame = {.slot_count = or_default(setup->depth_slots, KILN_PS1_DEPTH_SLOTS)};
    const uint32_t packet_words = or_default(setup->packet_bytes, KILN_PS1_PACKET_BYTES) / 4;
    if (frame.slot_count > SLOT_LIMIT)
        return KILN_BAD_ARGUMENT;
    const KilnStatus status = kiln_choose_screen(setup, &frame);
    if (status != KILN_OK)
        return status;
    const uint32_t frame_words = frame.slot_count + KILN_PS1_FAR_SLOTS + LAYERS + packet_words;
    uint32_t *const frames = kiln_take(memory, KILN_MIN(frame_words, UINT32_MAX / 8) * 8);
    if (!frames)
        return KILN_NO_ROOM;

    const uint32_t farthest = KILN_MIN(or_default(setup->depth_range, 16384), UINT16_MAX);
    while (3 * farthest >> frame.depth_shift > frame.slot_count && frame.depth_shift < SHIFT_LIMIT)
        frame.depth_shift++;
    kiln_stop_drawing();
    kiln_frame = frame;
    screen.frames[0] = frames;
    screen.frames[1] = frames + frame_words;
    screen.frame_words = frame_words;
    screen.overlay_words = 0;
    screen.interval = or_default(setup->interval, 1);
    kiln_on_field = draw_other_field;
    kiln_reset_display(false);
    kiln_take_over();
    begin_frame();
    return KILN_OK;
}

void kiln_stop_drawing(void) {
    screen.other_field = NULL;
    screen.frames_sent = 0;
    gpu_finish();
}

void kiln_set_background(KilnColour colour) {
    screen.background = colour & RGB_BITS;
}

void kiln_set_interval(unsigned vblanks) {
    screen.interval = vblanks;
}

// The packet that opens a frame: it aims the GPU at a display buffer and clears that. It does so
// in two halves, since a height of 512 counts as 0 (psx-spx, "Masking and Rounding for FILL").
static const uint32_t *setup_packet(void) {
    const KilnArea area = kiln_buffer_area(screen.building);
    const uint32_t corner = (uint32_t)(area.x | area.y << 10);
    uint32_t *const packet = screen.setup[screen.building];
    packet[0] = gpu_word(SETUP_WORDS - 1, dma_address(backdrop()));
    packet[1] = gpu_word(GPU_SET_PAGE, PAGE_DITHER);
    packet[2] = gpu_word(GPU_CLIP_FROM, corner);
    packet[3] =
        gpu_word(GPU_CLIP_TO, corner + (uint32_t)((area.width - 1) | (area.height - 1) << 10));
    packet[4] = gpu_word(GPU_SET_ORIGIN, (uint32_t)(area.x | area.y << 11));
    const bool fills = area.x % FILL_STEP == 0; // a rectangle is slower, and counts from the origin
    for (int32_t half = 0; half < 2; half++) {
        uint32_t *const clear = packet + 5 + 3 * half;
        const int32_t top = half * area.height / 2;
        clear[0] = gpu_word(fills ? GPU_FILL : GPU_RECTANGLE, screen.background);
        clear[1] = fills ? pair(area.x, area.y + top) : pair(0, top);
        clear[2] = pair(area.width, area.height / 2);
    }
    return packet;
}

void kiln_show_frame(void) {
    const uint32_t *const packets = screen.frames[screen.building] + table_words();
    screen.cost = (KilnFrameCost){
        .packet_bytes = (uint32_t)(kiln_frame.next - packets) * 4,
        .dropped = kiln_frame.dropped,
        .microseconds = kiln_microseconds() - screen.started_at,
    };
    while (kiln_vblanks() - screen.shown_at + 1 < screen.interval)
        kiln_await_vblank();
    screen.other_field = NULL;
    if (!gpu_finish())
        GP1 = gpu_word(DISPLAY_ABORT_COMMAND, 0);
    kiln_await_vblank();
    screen.cost.vblanks = kiln_vblanks() - screen.shown_at;
    screen.shown_at += screen.cost.vblanks;

    kiln_show_buffer(screen.building ^ 1);
    if (screen.frames_sent++ == 1) // until now, neither buffer held a picture
        GP1 = gpu_word(DISPLAY_BLANK, 0);
    const uint32_t *const packet = setup_packet();
    send(packet);
    screen.other_field = kiln_frame.interlaced ? packet : NULL;

    screen.building ^= 1;
    kiln_read_pads();
    begin_frame();
}

KilnFrameCost kiln_frame_cost(void) {
    return screen.cost;
}

KilnArea kiln_drawn_area(void) {
    return kiln_buffer_area(screen.building ^ 1);
}

static void release_overlay_words(size_t words) {
    const uint32_t *const limit = screen.frames[screen.building] + screen.frame_words;
    screen.overlay_words += words;
    kiln_frame.end += KILN_MIN(words, (size_t)(limit - kiln_frame.end));
}

uint32_t *kiln_packet(int depth, size_t words) {
    uint32_t *const packet = kiln_frame.next;
    if (depth <= KILN_OVERLAY && words <= PACKET_WORD_LIMIT)
        release_overlay_words(words + 1);
    if (words > PACKET_WORD_LIMIT || words >= (size_t)(kiln_frame.end - packet)) {
        kiln_frame.dropped++;
        return NULL;
    }
    kiln_frame.next += words + 1;

    uint32_t *before;
    if (depth >= 0) {
        before = kiln_frame.slots + slot_in_table((uint32_t)depth, kiln_frame.slot_count);
    } else {
        uint32_t **const tail =
            &kiln_frame.tails[KILN_BACKDROP - KILN_MAX(depth, KILN_TOP_OVERLAY)];
        before = *tail;
        *tail = packet;
    }
    *packet = gpu_word(words, *before & DMA_ADDRESS_MASK);
    *before = gpu_word(*before >> 24, dma_address(packet));
    return packet + 1;
}
