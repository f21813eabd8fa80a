#include "formats/adpcm.h"

// FFmpeg and vgmstream never clamp their history. This bound only keeps the products in 32 bits.
enum { UNCLAMPED = (1 << 22) - 1 };

// The PS1's ((A >> 5) + (B >> 5)) >> 1 needs only one mask: A's low bits can no longer carry.
const KilnRounding kiln_adpcm_roundings[KILN_ADPCM_ARITHMETICS] = {
    [KILN_ADPCM_PS1] = {~31, 0, 0, INT16_MAX},
    [KILN_ADPCM_PCSX2] = {~0, 32, 0, INT16_MAX},
    [KILN_ADPCM_DUCKSTATION] = {~63, 0, 0, INT16_MAX},
    [KILN_ADPCM_PSX_SPX] = {~0, 32, 63, INT16_MAX},
    [KILN_ADPCM_FFMPEG] = {~0, 0, 63, UNCLAMPED},
    [KILN_ADPCM_VGMSTREAM] = {~0, 0, 0, UNCLAMPED},
};

const int16_t kiln_adpcm_weights[KILN_ADPCM_FILTERS][2] = {
    {0, 0}, {60, 0}, {115, -52}, {98, -55}, {122, -60},
};

void kiln_adpcm_decode_unit(const KilnAdpcmUnit *unit, unsigned bits, KilnArithmetic arithmetic,
                            KilnAdpcmHistory *history, int16_t samples[KILN_ADPCM_FRAMES]) {
    const KilnRounding rounding = kiln_adpcm_roundings[arithmetic];
    // In the captures an undefined filter predicts 0, and an undefined shift gives -128 or 0.
    const int16_t *weights =
        kiln_adpcm_weights[unit->filter < KILN_ADPCM_FILTERS ? unit->filter : 0];
    const bool defined = unit->shift <= KILN_ADPCM_MAX_SHIFT;
    const int32_t scale = defined ? 1 << (16 - bits) : 16 << 4;
    const int32_t code_mask = defined ? ~0 : ~7;
    const unsigned shift = defined ? unit->shift : 4;

    int32_t newer = history->newer;
    int32_t older = history->older;
    for (size_t i = 0; i < KILN_ADPCM_FRAMES; i++) {
        int32_t sum = newer * weights[0] + ((older * weights[1] & rounding.mask) + rounding.bias);
        if (rounding.toward_zero)
            sum += sum >> 31 & rounding.toward_zero;
        older = newer;
        newer = (sum >> 6) + ((unit->codes[i] & code_mask) * scale >> shift);
        samples[i] = (int16_t)newer;
        if (__builtin_expect(newer != samples[i], false)) {
            samples[i] = newer < 0 ? INT16_MIN : INT16_MAX;
            newer = KILN_CLAMP(newer, -rounding.limit - 1, rounding.limit);
        }
    }
    *history = (KilnAdpcmHistory){newer, older};
}

void kiln_adpcm_decode(const uint8_t block[KILN_ADPCM_BLOCK_BYTES], KilnArithmetic arithmetic,
                       KilnAdpcmHistory *history, int16_t samples[KILN_ADPCM_FRAMES]) {
    KilnAdpcmUnit unit;
    unit.filter = block[0] >> 4;
    unit.shift = block[0] & 15;
    for (size_t i = 0; i < KILN_ADPCM_FRAMES / 2; i++) {
        unit.codes[2 * i] = (int8_t)(((block[2 + i] & 15) ^ 8) - 8);
        unit.codes[2 * i + 1] = (int8_t)((block[2 + i] >> 4 ^ 8) - 8);
    }
    kiln_adpcm_decode_unit(&unit, 4, arithmetic, history, samples);
}

void kiln_adpcm_pack(const KilnAdpcmUnit *unit, unsigned flags,
                     uint8_t block[KILN_ADPCM_BLOCK_BYTES]) {
    block[0] = (uint8_t)(unit->filter << 4 | unit->shift);
    block[1] = (uint8_t)flags;
    for (size_t i = 0; i < KILN_ADPCM_FRAMES / 2; i++)
        block[2 + i] = (uint8_t)((unit->codes[2 * i] & 15) | (unit->codes[2 * i + 1] & 15) << 4);
}

static bool is_silent(const uint8_t *block) {
    unsigned bits = block[0] >> 4;
    for (size_t i = 2; i < KILN_ADPCM_BLOCK_BYTES; i++)
        bits |= block[i];
    return !bits;
}

KilnAdpcmShape kiln_adpcm_shape(KilnBytes blocks) {
    KilnAdpcmShape shape = {0};
    const uint8_t *block = blocks.data;
    while (!shape.ends && shape.end < blocks.size / KILN_ADPCM_BLOCK_BYTES) {
        block = blocks.data + shape.end * KILN_ADPCM_BLOCK_BYTES;
        if (block[1] & KILN_ADPCM_LOOP_START) {
            shape.loop_start = shape.end;
            shape.loop_marked = true;
        }
        shape.ends = block[1] & KILN_ADPCM_END;
        shape.end++;
    }
    // A voice never stops fetching, so a one-shot is parked on a silent block that loops on itself.
    const bool parked = shape.ends && block[1] & KILN_ADPCM_LOOP_START && is_silent(block);
    shape.end -= parked;
    shape.looped = shape.ends && !parked && block[1] & KILN_ADPCM_REPEAT;
    shape.first = shape.end && is_silent(blocks.data) && !blocks.data[0] &&
                  !(shape.looped && shape.loop_start == 0);
    return shape;
}

size_t kiln_adpcm_undefined_blocks(KilnBytes blocks, size_t *first) {
    size_t count = 0;
    for (size_t i = 0; i < blocks.size / KILN_ADPCM_BLOCK_BYTES; i++) {
        const unsigned header = blocks.data[i * KILN_ADPCM_BLOCK_BYTES];
        if ((header >> 4 >= KILN_ADPCM_FILTERS || (header & 15) > KILN_ADPCM_MAX_SHIFT) && !count++)
            *first = i;
    }
    return count;
}

void kiln_adpcm_check_blocks(KilnBytes blocks, const char *what, KilnChecker *checker) {
    size_t first = 0;
    const size_t undefined = kiln_adpcm_undefined_blocks(blocks, &first);
    if (!undefined)
        return;
    // The chip plays them all the same. A few are a click, and many are not ADPCM at all.
    const unsigned header = blocks.data[first * KILN_ADPCM_BLOCK_BYTES];
    kiln_report(
        checker, undefined * 16 > blocks.size / KILN_ADPCM_BLOCK_BYTES ? KILN_ERROR : KILN_WARNING,
        "adpcm-block", "block %zu of %s has filter %u and shift %u, but they end at 4 and 12",
        first, what, header >> 4, header & 15);
}

void kiln_adpcm_check(KilnBytes blocks, const char *what, KilnChecker *checker) {
    const KilnAdpcmShape shape = kiln_adpcm_shape(blocks);
    kiln_adpcm_check_blocks(kiln_slice(blocks, 0, shape.end * KILN_ADPCM_BLOCK_BYTES), what,
                            checker);
    // One that cannot fit sound RAM is for streaming, and its player sets the flags.
    if (!shape.ends)
        kiln_report(
            checker, blocks.size > KILN_SAMPLE_RAM ? KILN_WARNING : KILN_ERROR, "adpcm-no-end",
            "no block of %s has the end flag, so a voice plays on into whatever follows", what);
    if (shape.looped && !shape.loop_marked)
        kiln_report(checker, KILN_WARNING, "adpcm-no-loop-start",
                    "%s repeats but marks no loop start, so the game must set the loop address",
                    what);
    if (shape.end && blocks.data[0] >> 4)
        kiln_report(checker, KILN_NOTE, "adpcm-stale-history",
                    "the first block of %s predicts from what the voice played before", what);
}
