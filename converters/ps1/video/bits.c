// A frame's DC values, and the bits that all of its codes become.
#include <stdlib.h>

#include "converters/ps1/video/coder.h"

enum { V2_DC_UNIT = 2 * SPECTRUM_UNIT, V3_DC_STEP = 4, LEAST_DC = -512, MOST_DC = 508 };

void bs_make_code_tables(BsEncoder *encoder) {
    for (size_t level = 0; level <= ESCAPED_LEVEL; level++)
        for (size_t run = 0; run < KILN_MDEC_VALUES; run++)
            encoder->weights.weights[level][run] = CODE_WEIGHT(ESCAPED_BITS);
    for (const KilnBsAcCode *ac = kiln_bs_ac_codes; ac < kiln_bs_ac_codes + KILN_BS_AC_CODES;
         ac++) {
        encoder->weights.weights[ac->level][ac->run] = CODE_WEIGHT(ac->length + 1);
        encoder->codes[ac->level][ac->run] =
            (BitString){.bits = 2U * ac->bits, .length = ac->length + 1U};
    }
}

// --- DC ------------------------------------------------------------------------------------------

int16_t bs_nearest_dc(const BsEncoder *encoder, size_t block) {
    const int value = encoder->spectra[block].values[0] - LEAST_DC * V2_DC_UNIT;
    const int above_least = encoder->version == 3 ? (value + V3_DC_STEP * V2_DC_UNIT / 2) /
                                                        (V3_DC_STEP * V2_DC_UNIT) * V3_DC_STEP
                                                  : (value + V2_DC_UNIT / 2) / V2_DC_UNIT;
    return (int16_t)KILN_MIN(LEAST_DC + above_least, MOST_DC);
}

static size_t kind_of(size_t block) {
    return KILN_MIN(block % KILN_MDEC_BLOCKS, FIRST_LUMA_BLOCK);
}

// `last` holds the last value of each kind of block.
static inline BitString dc_code(const BsEncoder *encoder, size_t block, int last[3]) {
    const int dc = encoder->dc[block];
    if (encoder->version != 3)
        return (BitString){.bits = (uint16_t)dc & KILN_MDEC_LEVEL_MASK, .length = KILN_BS_DC_BITS};
    const size_t kind = kind_of(block);
    const int difference = (dc - last[kind]) / V3_DC_STEP;
    last[kind] = dc;
    const uint32_t size = 31U - (uint32_t)__builtin_clz(2U * (unsigned)abs(difference) + 1);
    const uint32_t value = (uint32_t)(difference - (difference < 0)) & ((1U << size) - 1);
    const KilnBsDcCode code = kiln_bs_dc_codes[kind == FIRST_LUMA_BLOCK][size];
    return (BitString){.bits = (uint16_t)((uint32_t)code.bits << size | value),
                       .length = (uint16_t)(code.length + size)};
}

static int64_t framing_bits(size_t blocks) {
    return 8 * KILN_BS_HEADER_BYTES + (int64_t)blocks * KILN_BS_END_BITS + KILN_BS_DC_BITS;
}

int64_t bs_least_fixed_bits(size_t blocks, unsigned version) {
    // Version 3 can always repeat the last value.
    const int64_t repeats = 2 * kiln_bs_dc_codes[0][0].length + 4 * kiln_bs_dc_codes[1][0].length;
    return framing_bits(blocks) + (version == 3 ? (int64_t)blocks / KILN_MDEC_BLOCKS * repeats
                                                : (int64_t)blocks * KILN_BS_DC_BITS);
}

int64_t bs_fixed_bits(const BsEncoder *encoder) {
    if (encoder->version != 3)
        return bs_least_fixed_bits(encoder->count, encoder->version);
    int64_t bits = framing_bits(encoder->count);
    int last[3] = {0};
    for (size_t block = 0; block < encoder->count; block++)
        bits += dc_code(encoder, block, last).length;
    return bits;
}

// A value that is within the tolerance of the last one repeats it.
void bs_choose_dc(BsEncoder *encoder, int64_t most_bits) {
    for (int tolerance = 0;; tolerance += V3_DC_STEP + tolerance / 4) {
        int16_t last[3] = {0};
        for (size_t block = 0; block < encoder->count; block++) {
            int16_t *before = &last[kind_of(block)];
            const int16_t nearest = bs_nearest_dc(encoder, block);
            if (!tolerance || abs(nearest - *before) > tolerance)
                *before = nearest;
            encoder->dc[block] = *before;
        }
        if (encoder->version != 3 || tolerance > MOST_DC - LEAST_DC ||
            bs_fixed_bits(encoder) <= most_bits)
            return;
    }
}

// --- Writing -------------------------------------------------------------------------------------

typedef struct {
    uint64_t pending;
    uint32_t count; // of bits in the bottom of `pending`; under 16 between calls
    uint8_t *at;
} BitWriter;

// Always stores two units, and moves past those that are full, which takes no branch.
static inline void put_bits(BitWriter *writer, uint32_t bits, uint32_t length) {
    writer->pending = writer->pending << length | bits;
    writer->count += length;
    const uint32_t top = (uint32_t)(writer->pending << (64 - writer->count) >> 32);
    kiln_put_le32(writer->at, top << 16 | top >> 16);
    writer->at += writer->count / 16 * 2;
    writer->count %= 16;
}

static inline void put_ac(BitWriter *writer, const BsEncoder *encoder, const BsBlock *block) {
    size_t last = 0;
    for (uint64_t places = block->places; places; places &= places - 1) {
        const size_t place = (size_t)__builtin_ctzll(places), run = place - last - 1;
        const int level = block->levels[place];
        const BitString code = encoder->codes[KILN_MIN(abs(level), ESCAPED_LEVEL)][run];
        if (code.length) {
            put_bits(writer, code.bits | (level < 0), code.length);
        } else {
            put_bits(writer, KILN_BS_ESCAPE, KILN_BS_ESCAPE_BITS);
            put_bits(writer, kiln_mdec_code((uint32_t)run, level), 16);
        }
        last = place;
    }
}

size_t bs_code_count(const BsEncoder *encoder) {
    size_t codes = 2 * encoder->count;
    for (size_t block = 0; block < encoder->count; block++)
        codes += encoder->blocks[block].count;
    return KILN_ROUND_UP(codes, KILN_MDEC_CODE_STEP);
}

size_t bs_write(const BsEncoder *encoder, uint8_t *output) {
    kiln_bs_put_header(output, &(KilnBsHeader){.words = (uint16_t)(bs_code_count(encoder) / 2),
                                               .scale = (uint16_t)encoder->setting.scale,
                                               .version = (uint16_t)encoder->version});
    BitWriter writer = {.at = output + KILN_BS_HEADER_BYTES};
    int last[3] = {0};
    for (size_t i = 0; i < encoder->count; i++) {
        const BitString dc = dc_code(encoder, i, last);
        put_bits(&writer, dc.bits, dc.length);
        put_ac(&writer, encoder, &encoder->blocks[i]);
        put_bits(&writer, KILN_BS_END, KILN_BS_END_BITS);
    }
    put_bits(&writer, encoder->version == 3 ? KILN_BS_V3_LAST : KILN_BS_V2_LAST, KILN_BS_DC_BITS);
    while (writer.count || (writer.at - output) % 4)
        put_bits(&writer, 0, 16 - writer.count);
    return (size_t)(writer.at - output);
}
