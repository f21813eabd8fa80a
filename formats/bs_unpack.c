// Turns a BS frame's bits into the MDEC's codes. This is a quarter of the console's time while a
// film plays, so the common codes take one look-up and one branch.
#include "formats/bs.h"

enum {
    WINDOW_BITS = 32,
    UNIT_BITS = 16,
    LONGEST = 17, // an AC code with its sign
    // In place of a length. It shifts by nothing, and leaves the inner loop as a refill does.
    NOT_SHORT = 64,
};

// A code of 9 bits is looked up by its first 8, which lack only its sign.
static void add_ac_code(KilnBsTables *tables, uint32_t bits, uint32_t length, uint16_t code) {
    if (length <= 8) {
        for (uint32_t i = bits << (8 - length); i < (bits + 1) << (8 - length); i++)
            tables->short_codes[i] = (KilnBsShortCode){.code = code, .length = (uint8_t)length};
    } else if (length > 9) {
        for (uint32_t i = bits << (LONGEST - length); i < (bits + 1) << (LONGEST - length); i++)
            tables->long_codes[i] = length << 16 | code;
    } else if (bits % 2 == 0) {
        tables->short_codes[bits / 2].code = code;
    }
}

static uint8_t dc_entry(const KilnBsDcCode codes[KILN_BS_DC_SIZES], uint32_t first) {
    for (uint32_t size = 0; size < KILN_BS_DC_SIZES; size++)
        if (first >> (8 - codes[size].length) == codes[size].bits)
            return (uint8_t)(size << 4 | codes[size].length);
    return 0;
}

void kiln_bs_make_tables(KilnBsTables *tables) {
    __builtin_memset(tables->long_codes, 0, sizeof tables->long_codes);
    for (size_t i = 0; i < KILN_COUNT(tables->short_codes); i++)
        tables->short_codes[i] = (KilnBsShortCode){.code = KILN_MDEC_END, .length = NOT_SHORT};
    for (const KilnBsAcCode *ac = kiln_bs_ac_codes; ac < kiln_bs_ac_codes + KILN_BS_AC_CODES;
         ac++) {
        add_ac_code(tables, 2U * ac->bits, ac->length + 1U, kiln_mdec_code(ac->run, ac->level));
        add_ac_code(tables, 2U * ac->bits + 1, ac->length + 1U,
                    kiln_mdec_code(ac->run, -ac->level));
    }
    for (uint32_t i = 0; i < KILN_COUNT(tables->short_codes); i++) {
        tables->chroma_dc[i] = dc_entry(kiln_bs_dc_codes[0], i);
        tables->short_codes[i].luma_dc = dc_entry(kiln_bs_dc_codes[1], i);
    }
}

typedef struct {
    uint32_t window; // the next bits, from the top
    int32_t spare;   // how many more than LONGEST of them there are
    uint32_t unit;   // the next after those, loaded early so that nothing waits for RAM
    const uint16_t *next, *stop;
    uint16_t *out;
    const KilnBsShortCode *short_codes;
    const KilnBsTables *tables;
} Cursor;

#define INLINE static inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(condition, true)

// From `stop` on, zeros come in. They are no code, so the frame soon fails.
INLINE void refill(Cursor *at) {
    const uint32_t bits = at->unit << ~at->spare;
    at->unit = LIKELY(at->next != at->stop) ? *at->next++ : 0;
    at->window |= bits;
    at->spare += UNIT_BITS;
}

// Up to UNIT_BITS.
INLINE void skip(Cursor *at, uint32_t bits) {
    at->window <<= bits;
    at->spare -= (int32_t)bits;
    if (at->spare < 0)
        refill(at);
}

INLINE uint32_t peek(const Cursor *at, uint32_t bits) {
    return at->window >> (WINDOW_BITS - bits);
}

// Replaces `code`, the last that was stored, if it is neither short nor the end of a block.
INLINE bool take_long_code(Cursor *at, uint32_t code) {
    if (peek(at, 3)) {
        if (at->window << 8 >> 31)
            at->out[-1] = (uint16_t)((code ^ KILN_MDEC_LEVEL_MASK) + 1);
        skip(at, 9);
        return true;
    }
    if (peek(at, KILN_BS_ESCAPE_BITS)) {
        skip(at, KILN_BS_ESCAPE_BITS);
        code = peek(at, UNIT_BITS);
        at->out[-1] = (uint16_t)code;
        skip(at, UNIT_BITS);
        return code != KILN_MDEC_END;
    }
    const uint32_t entry = at->tables->long_codes[peek(at, LONGEST)];
    at->out[-1] = (uint16_t)entry;
    at->window <<= entry >> 16;
    at->spare -= (int32_t)(entry >> 16);
    if (at->spare >= 0)
        return entry;
    refill(at);
    if (!LIKELY(at->spare >= 0)) // after a code of LONGEST bits
        refill(at);
    return true;
}

INLINE bool unpack_block(Cursor *at, uint32_t code) {
    *at->out++ = (uint16_t)code;
    for (;;) {
        do {
            const KilnBsShortCode *const entry = &at->short_codes[peek(at, 8)];
            const uint32_t length = entry->length;
            code = entry->code;
            at->out++;
            __asm__("" : "+r"(at->out)); // or gcc keeps a second copy of it, at a cycle a code
            at->spare -= (int32_t)length;
            at->out[-1] = (uint16_t)code;
            at->window <<= length % WINDOW_BITS;
        } while (at->spare >= 0);
        if (LIKELY(at->spare >= -UNIT_BITS)) {
            refill(at);
            continue;
        }
        at->spare += NOT_SHORT;
        if (peek(at, 1)) {
            skip(at, KILN_BS_END_BITS);
            return true;
        }
        if (!take_long_code(at, code))
            return false;
    }
}

INLINE KilnStatus unpack_version_2(Cursor *at, uint32_t scale) {
    if (peek(at, KILN_BS_DC_BITS) == KILN_BS_V2_LAST)
        return KILN_TRUNCATED;
    for (size_t left = KILN_MDEC_BLOCKS; left; left--) {
        const uint32_t code = scale | peek(at, KILN_BS_DC_BITS);
        skip(at, KILN_BS_DC_BITS);
        if (!unpack_block(at, code))
            return KILN_DAMAGED;
    }
    return KILN_OK;
}

// `dc` is the last value of this kind of block.
INLINE bool unpack_after_difference(Cursor *at, uint32_t entry, uint32_t scale, uint32_t *dc) {
    const uint32_t length = entry & 15, size = entry >> 4;
    if (size) {
        const uint32_t bits = at->window << length;
        if (bits >> 31)
            *dc += 4 * (bits >> (WINDOW_BITS - size));
        else
            *dc -= 4 * (~bits >> (WINDOW_BITS - size));
    }
    skip(at, length + size);
    return unpack_block(at, scale | (*dc & KILN_MDEC_LEVEL_MASK));
}

INLINE KilnStatus unpack_version_3(Cursor *at, uint32_t scale, uint32_t *cr, uint32_t *cb,
                                   uint32_t *luma) {
    const uint8_t *const chroma_dc = at->tables->chroma_dc;
    if (peek(at, KILN_BS_DC_BITS) == KILN_BS_V3_LAST)
        return KILN_TRUNCATED;
    if (!unpack_after_difference(at, chroma_dc[peek(at, 8)], scale, cr) ||
        !unpack_after_difference(at, chroma_dc[peek(at, 8)], scale, cb))
        return KILN_DAMAGED;
    for (size_t left = 4; left; left--)
        if (!unpack_after_difference(at, at->short_codes[peek(at, 8)].luma_dc, scale, luma))
            return KILN_DAMAGED;
    return KILN_OK;
}

// No more than this many codes come of a unit, but for those that every macroblock has. So a
// macroblock that may read no more than its share of the room cannot overrun that.
enum { CODES_A_UNIT = 6, MACROBLOCK_UNITS = 544 };
KILN_STATIC_ASSERT(KILN_BS_SPARE_CODES >= CODES_A_UNIT * MACROBLOCK_UNITS + 2 * KILN_MDEC_CODE_STEP,
                   "room for the longest macroblock");

INLINE KilnStatus unpack(Cursor *at, uint32_t scale, bool differences, KilnBsUnpacking *unpacking) {
    const uint16_t *const end = unpacking->units + unpacking->unit_count;
    const uint16_t *const full = unpacking->codes + unpacking->capacity - KILN_BS_SPARE_CODES;
    uint32_t cr = 0, cb = 0, luma = 0, left = unpacking->macroblocks;
    KilnStatus status = KILN_OK;
    for (; left; left--) {
        at->stop = end - at->next > MACROBLOCK_UNITS ? at->next + MACROBLOCK_UNITS : end;
        if (at->out > full)
            status = KILN_NO_ROOM;
        else
            status = differences ? unpack_version_3(at, scale, &cr, &cb, &luma)
                                 : unpack_version_2(at, scale);
        if (status != KILN_OK)
            break;
    }
    unpacking->macroblocks -= left;
    return status;
}

KilnStatus kiln_bs_unpack(const KilnBsHeader *header, const KilnBsTables *tables,
                          const KilnBsShortCode *short_codes, KilnBsUnpacking *unpacking) {
    if (unpacking->capacity < KILN_BS_SPARE_CODES)
        return KILN_NO_ROOM;
    Cursor at = {
        .spare = -1,
        .next = unpacking->units,
        .stop = unpacking->units + unpacking->unit_count,
        .out = unpacking->codes,
        .short_codes = short_codes,
        .tables = tables,
    };
    refill(&at); // two units of zeros go ahead of the first
    skip(&at, UNIT_BITS);
    skip(&at, UNIT_BITS);

    const uint32_t scale = (uint32_t)header->scale << KILN_MDEC_RUN_SHIFT;
    KilnStatus status = header->version == 3 ? unpack(&at, scale, true, unpacking)
                                             : unpack(&at, scale, false, unpacking);
    while ((at.out - unpacking->codes) % KILN_MDEC_CODE_STEP)
        *at.out++ = KILN_MDEC_END;
    unpacking->code_count = (size_t)(at.out - unpacking->codes);
    if (unpacking->code_count > KILN_MDEC_MOST_CODES)
        status = KILN_NO_ROOM;
    return status;
}
