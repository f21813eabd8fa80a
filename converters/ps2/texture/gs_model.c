#include "converters/ps2/texture/gs_model.h"

enum {
    MEMORY_WORDS = KILN_GS_BLOCKS * KILN_GS_BLOCK_BYTES / 4,
    COORDINATE_LIMIT = 2048,
    HALF_COLUMN = 8 * 32, // in bits
};

// A rectangle of GS memory.
typedef struct {
    KilnGsBuffer buffer;
    uint32_t x, y, width, height;
} Area;

typedef struct {
    Arena *arena;
    KilnChecker *checker;
    uint32_t *words;
    uint8_t *written; // for each word, a bit for each nibble that an upload has filled
    uint64_t registers[256];

    LIST(Area) uploads;
    KilnWriter received; // for the last upload, while it is under way
    size_t awaited;      // the bytes that it needs; 0 if none is under way
    bool unflushed;      // there was an upload since the last TEXFLUSH
    bool selected;       // TEX0 was written since the last upload
} Gs;

#define FAIL(gs, ...) (kiln_report((gs)->checker, KILN_ERROR, __VA_ARGS__), false)

// The address of a pixel is that of its row plus that of its column, except that in PSMT8 and
// PSMT4 some rows exchange the halves of each GS column. This saves a kiln_gs_bit() a pixel.
typedef struct {
    const Area *area;
    uint32_t columns[COORDINATE_LIMIT];
    uint32_t row, exchange;
} Walk;

static void walk_start(Walk *walk, const Area *area) {
    const KilnGsBuffer origin = {
        .layout = area->buffer.layout, .base = 0, .width = area->buffer.width};
    walk->area = area;
    for (uint32_t x = 0; x < area->width; x++)
        walk->columns[x] = kiln_gs_bit(&origin, area->x + x, 0) - origin.layout->low_bit;
}

static void walk_row(Walk *walk, uint32_t y) {
    const uint32_t bit = kiln_gs_bit(&walk->area->buffer, 0, walk->area->y + y);
    walk->exchange = bit & HALF_COLUMN;
    walk->row = bit - walk->exchange;
}

static uint32_t walk_bit(const Walk *walk, uint32_t x) {
    return ((walk->row + walk->columns[x]) ^ walk->exchange) % (32 * MEMORY_WORDS);
}

static uint8_t nibbles_at(uint32_t bit, unsigned bits) {
    return (uint8_t)(((1U << bits / 4) - 1) << bit % 32 / 4);
}

static bool finish_upload(Gs *gs) {
    const Area *area = &gs->uploads.items[gs->uploads.count - 1];
    const unsigned bits = area->buffer.layout->bits;
    Walk walk;
    walk_start(&walk, area);
    for (uint32_t y = 0; y < area->height; y++) {
        walk_row(&walk, y);
        for (uint32_t x = 0; x < area->width; x++) {
            const uint32_t bit = walk_bit(&walk, x);
            if (gs->written[bit / 32] & nibbles_at(bit, bits))
                return FAIL(gs, "gs-overlap", "upload %zu overwrites what was sent to block %u",
                            gs->uploads.count, bit / (8 * KILN_GS_BLOCK_BYTES));
            gs->written[bit / 32] |= nibbles_at(bit, bits);
            const uint32_t pixel = kiln_gs_sent_pixel(gs->received.data, bits, y * area->width + x);
            gs->words[bit / 32] |= pixel << bit % 32;
        }
    }
    gs->awaited = gs->received.size = 0;
    return true;
}

static bool is_idle(const Gs *gs) {
    return !gs->awaited || FAIL(gs, "gs-upload-short", "upload %zu gets %zu of its %zu bytes",
                                gs->uploads.count, gs->received.size, gs->awaited);
}

static bool start_upload(Gs *gs) {
    const uint64_t *registers = gs->registers;
    const uint64_t bitbltbuf = registers[KILN_GS_BITBLTBUF];
    const Area area = {
        .buffer = {kiln_gs_layout(kiln_gs_get(bitbltbuf, KILN_BITBLTBUF_DPSM)),
                   kiln_gs_get(bitbltbuf, KILN_BITBLTBUF_DBP),
                   kiln_gs_get(bitbltbuf, KILN_BITBLTBUF_DBW)},
        .x = kiln_gs_get(registers[KILN_GS_TRXPOS], KILN_TRXPOS_DSAX),
        .y = kiln_gs_get(registers[KILN_GS_TRXPOS], KILN_TRXPOS_DSAY),
        .width = kiln_gs_get(registers[KILN_GS_TRXREG], KILN_TRXREG_WIDTH),
        .height = kiln_gs_get(registers[KILN_GS_TRXREG], KILN_TRXREG_HEIGHT),
    };
    if (!is_idle(gs))
        return false;
    LIST_PUSH(gs->arena, &gs->uploads, area);
    if (kiln_gs_get(registers[KILN_GS_TRXDIR], KILN_TRXDIR_DIRECTION) || !area.buffer.layout ||
        !area.width || !area.height || area.x + area.width > COORDINATE_LIMIT ||
        area.y + area.height > COORDINATE_LIMIT)
        return FAIL(gs, "gs-upload-setup", "upload %zu has an impossible direction, format or size",
                    gs->uploads.count);
    if (!kiln_gs_word_per_pixel(area.buffer.layout) && area.buffer.layout->bits <= 8 &&
        area.buffer.width % 2)
        kiln_report(gs->checker, KILN_WARNING, "gs-odd-width",
                    "upload %zu is %s with an odd buffer width, on which emulators disagree",
                    gs->uploads.count, area.buffer.layout->name);
    const uint32_t end = kiln_gs_end(&area.buffer, area.x + area.width, area.y + area.height);
    if (end > KILN_GS_BLOCKS)
        return FAIL(gs, "gs-wraps", "upload %zu runs %u blocks past the end of GS memory",
                    gs->uploads.count, end - KILN_GS_BLOCKS);
    gs->awaited = kiln_gs_sent_bytes(
        (KilnGsPiece){.layout = area.buffer.layout, .width = area.width, .height = area.height});
    gs->unflushed = true;
    gs->selected = false;
    return true;
}

static bool receive_image(Gs *gs, KilnBytes data) {
    if (gs->received.size + data.size > KILN_ROUND_UP(gs->awaited, KILN_QWORD))
        return FAIL(gs, "gs-upload-long", "has pixels that no upload is waiting for");
    kiln_write_bytes(&gs->received, data.data, data.size);
    return !gs->awaited || gs->received.size < gs->awaited || finish_upload(gs);
}

static bool write_register(Gs *gs, uint8_t number, uint64_t value) {
    gs->registers[number] = value;
    switch (number) {
    case KILN_GS_TRXDIR:
        return start_upload(gs);
    case KILN_GS_TEXFLUSH:
        gs->unflushed = false;
        return is_idle(gs);
    case KILN_GS_TEX0:
        gs->selected = true;
        return !gs->unflushed ||
               FAIL(gs, "gs-no-texflush", "writes TEX0 with no TEXFLUSH since the last upload");
    default:
        return true;
    }
}

static bool run_gif(Gs *gs, KilnBytes gif) {
    KilnReader reader = kiln_reader(gif);
    bool ended = false;
    while (kiln_reader_left(&reader)) {
        const size_t qword = reader.offset / KILN_QWORD;
        const uint64_t tag = kiln_read_le64(&reader), descriptors = kiln_read_le64(&reader);
        const uint32_t mode = kiln_gs_get(tag, KILN_GIF_FLG);
        if (mode != KILN_GIF_IMAGE && !reader.overrun &&
            (mode != KILN_GIF_PACKED || kiln_gs_get(tag, KILN_GIF_NREG) != 1 ||
             (descriptors & 15) != KILN_GIF_ADDRESS_DATA))
            return FAIL(gs, "gs-tag", "the GIF tag at quadword %zu is neither A+D nor IMAGE",
                        qword);
        const KilnBytes data =
            kiln_read_bytes(&reader, KILN_QWORD * kiln_gs_get(tag, KILN_GIF_NLOOP));
        if (reader.overrun)
            return FAIL(gs, "gs-truncated", "the GIF tag at quadword %zu runs past the end", qword);
        if (mode == KILN_GIF_IMAGE && !receive_image(gs, data))
            return false;
        for (size_t at = 0; mode == KILN_GIF_PACKED && at < data.size; at += KILN_QWORD)
            if (!write_register(gs, data.data[at + 8], kiln_le64(data.data + at)))
                return false;
        ended = kiln_gs_get(tag, KILN_GIF_EOP);
    }
    return is_idle(gs) &&
           (ended || FAIL(gs, "gs-no-eop", "its last GIF tag lacks EOP, which stalls the GIF")) &&
           (gs->selected || FAIL(gs, "gs-no-tex0", "writes no TEX0 after its last upload"));
}

static bool read_area(Gs *gs, const Area *area, uint8_t *pixels) {
    const unsigned bits = area->buffer.layout->bits;
    const size_t size = kiln_gs_pixel_bytes(area->buffer.layout);
    Walk walk;
    walk_start(&walk, area);
    for (uint32_t y = 0; y < area->height; y++) {
        walk_row(&walk, y);
        for (uint32_t x = 0; x < area->width; x++) {
            const uint32_t bit = walk_bit(&walk, x);
            if (nibbles_at(bit, bits) & ~gs->written[bit / 32])
                return FAIL(gs, "gs-not-uploaded", "samples block %u where nothing was sent",
                            bit / (8 * KILN_GS_BLOCK_BYTES));
            const uint32_t value = gs->words[bit / 32] >> bit % 32 & UINT32_MAX >> (32 - bits);
            for (size_t i = 0; i < size; i++)
                *pixels++ = (uint8_t)(value >> 8 * i);
        }
    }
    return true;
}

static bool find_shape(Gs *gs, uint32_t width, uint32_t height, GsSampled *sampled) {
    const uint64_t tex0 = sampled->tex0;
    const KilnGsLayout *layout = kiln_gs_layout(kiln_gs_get(tex0, KILN_TEX0_PSM));
    const uint32_t full_width = 1U << kiln_gs_get(tex0, KILN_TEX0_TW);
    const uint32_t full_height = 1U << kiln_gs_get(tex0, KILN_TEX0_TH);
    const uint32_t palette_psm = kiln_gs_get(tex0, KILN_TEX0_CPSM);
    const uint32_t levels = kiln_gs_get(sampled->texture.tex1, KILN_TEX1_MXL) + 1;
    if (!layout || KILN_MAX(full_width, full_height) > KILN_GS_MAX_SIDE || width > full_width ||
        height > full_height || levels > KILN_GS_MAX_LEVELS)
        return FAIL(gs, "gs-tex0", "TEX0 or TEX1 has a wrong format, size or number of levels");
    if (kiln_gs_colours(layout) &&
        ((palette_psm != KILN_PSMCT32 && palette_psm != KILN_PSMCT16) ||
         kiln_gs_get(tex0, KILN_TEX0_CSM) || !kiln_gs_get(tex0, KILN_TEX0_CLD)))
        return FAIL(gs, "gs-tex0", "TEX0 does not load a CSM1 palette of 16 or 32 bits");

    Area sent = {.width = full_width, .height = full_height};
    for (size_t i = 0; i < gs->uploads.count && !sent.buffer.layout; i++)
        if (gs->uploads.items[i].buffer.base == kiln_gs_get(tex0, KILN_TEX0_TBP))
            sent = gs->uploads.items[i];
    sampled->swizzled = sent.buffer.layout != layout;
    sampled->texture.shape = (KilnGsShape){
        .width = (uint16_t)(width ? width : KILN_MIN(sent.width << sampled->swizzled, full_width)),
        .height =
            (uint16_t)(height ? height : KILN_MIN(sent.height << sampled->swizzled, full_height)),
        .psm = layout->psm,
        .palette_psm = (uint8_t)(kiln_gs_colours(layout) ? palette_psm : KILN_PSMCT32),
        .levels = (uint8_t)levels};
    return true;
}

static bool sample(Gs *gs, uint32_t width, uint32_t height, GsSampled *sampled) {
    *sampled = (GsSampled){.texture.tex1 = gs->registers[KILN_GS_TEX1],
                           .tex0 = gs->registers[KILN_GS_TEX0],
                           .texa = gs->registers[KILN_GS_TEXA]};
    if (!find_shape(gs, width, height, sampled))
        return false;
    for (unsigned i = 0; i < KILN_GS_PIECES; i++) {
        const KilnGsPiece piece = kiln_gs_piece(&sampled->texture.shape, i);
        if (!piece.layout)
            continue;
        KilnGsBuffer buffer = {
            .layout = piece.layout, .base = kiln_gs_get(sampled->tex0, KILN_TEX0_CBP), .width = 1};
        if (i != KILN_GS_PALETTE) {
            const KilnGsLevelFields fields = kiln_gs_level_fields(i);
            buffer.base = kiln_gs_get(gs->registers[fields.gs_register], fields.base);
            buffer.width = kiln_gs_get(gs->registers[fields.gs_register], fields.width);
        }
        uint8_t *pixels =
            arena_alloc(gs->arena, piece.width * piece.height, kiln_gs_pixel_bytes(piece.layout));
        sampled->texture.pixels[i] = pixels;
        sampled->blocks[i] = (uint16_t)buffer.base;
        if (!read_area(
                gs,
                &(Area){
                    .buffer = buffer, .x = 0, .y = 0, .width = piece.width, .height = piece.height},
                pixels))
            return false;
    }
    return true;
}

bool gs_replay(Arena *arena, KilnBytes gif, uint32_t width, uint32_t height, KilnChecker *checker,
               GsSampled *sampled) {
    Gs gs = {
        .arena = arena,
        .checker = checker,
        .words = ARENA_NEW(arena, uint32_t, MEMORY_WORDS),
        .written = ARENA_NEW(arena, uint8_t, MEMORY_WORDS),
        .received = arena_writer(arena),
    };
    const bool valid = run_gif(&gs, gif) && sample(&gs, width, height, sampled);
    arena_release(arena, gs.words);
    arena_release(arena, gs.written);
    arena_release(arena, gs.received.data);
    return valid;
}
