// The steps are those of psx-spx, "Macroblock Decoder (MDEC)", rounded as Beetle PSX does.
#include "formats/mdec.h"

const uint8_t kiln_mdec_zigzag[KILN_MDEC_VALUES] = KILN_MDEC_ZIGZAG;

const uint8_t kiln_mdec_steps[KILN_MDEC_VALUES] = {
    2,  16, 16, 19, 16, 19, 22, 22, 22, 22, 22, 22, 26, 24, 26, 27, 27, 27, 26, 26, 26, 26,
    27, 27, 27, 29, 29, 29, 34, 34, 34, 29, 29, 29, 27, 27, 29, 29, 32, 32, 34, 34, 37, 38,
    37, 35, 35, 34, 35, 38, 38, 40, 40, 40, 48, 48, 46, 46, 56, 56, 58, 69, 69, 83,
};

// floor(32768 * cos((2 * column + 1) * row * pi / 16)), and the first row over the root of 2.
// clang-format off
const int16_t kiln_mdec_matrix[KILN_MDEC_VALUES] = {
     23170,  23170,  23170,  23170,  23170,  23170,  23170,  23170,
     32138,  27245,  18204,   6392,  -6393, -18205, -27246, -32139,
     30273,  12539, -12540, -30274, -30274, -12540,  12539,  30273,
     27245,  -6393, -32139, -18205,  18204,  32138,   6392, -27246,
     23170, -23171, -23171,  23170,  23170, -23171, -23171,  23170,
     18204, -32139,   6392,  27245, -27246,  -6393,  32138, -18205,
     12539, -30274,  30273, -12540, -12540,  30273, -30274,  12539,
      6392, -18205,  27245, -32139,  32138, -27246,  18204,  -6393,
};
// clang-format on

// In sixteenths, and half a unit nearer to zero.
static int32_t widen(int32_t value, int32_t level) {
    const int32_t sign = (level > 0) - (level < 0);
    return KILN_CLAMP(16 * value - 8 * sign, -16384, 16383);
}

// Transforms the columns of `from` into the rows of `to`.
static void inverse_pass(const int32_t *from, int32_t *to) {
    for (size_t column = 0; column < 8; column++) {
        int32_t sums[8] = {0};
        for (size_t u = 0; u < 8; u++) {
            const int32_t value = from[8 * u + column];
            for (size_t x = 0; value && x < 8; x++)
                sums[x] += value * (kiln_mdec_matrix[8 * u + x] >> 3);
        }
        for (size_t x = 0; x < 8; x++)
            to[8 * column + x] = (sums[x] + 16384) >> 15;
    }
}

static int32_t fit(int32_t value, bool *fits) {
    const int32_t kept = ((value & 0x1FF) ^ 0x100) - 0x100;
    *fits &= kept == value;
    return KILN_CLAMP(kept, -128, 127);
}

bool kiln_mdec_decode_block(const uint16_t **codes, int8_t samples[KILN_MDEC_VALUES]) {
    const uint16_t *code = *codes;
    const int32_t scale = *code >> KILN_MDEC_RUN_SHIFT, dc = kiln_mdec_level(*code);
    int32_t values[KILN_MDEC_VALUES] = {widen(dc * kiln_mdec_steps[0], dc)};
    for (size_t index = 0; *++code != KILN_MDEC_END;) {
        index += 1U + (*code >> KILN_MDEC_RUN_SHIFT);
        const int32_t level = kiln_mdec_level(*code);
        if (index < KILN_MDEC_VALUES)
            values[kiln_mdec_zigzag[index]] =
                widen(level * scale * kiln_mdec_steps[index] >> 3, level);
    }
    *codes = code + 1;

    int32_t half_done[KILN_MDEC_VALUES];
    inverse_pass(values, half_done);
    inverse_pass(half_done, values);
    bool fits = true;
    for (size_t i = 0; i < KILN_MDEC_VALUES; i++)
        samples[i] = (int8_t)fit(values[i], &fits);
    return fits;
}

bool kiln_mdec_colour(const int8_t *blocks, uint8_t rgb[KILN_MDEC_SIDE * KILN_MDEC_SIDE * 3]) {
    bool fits = true;
    for (size_t y = 0; y < KILN_MDEC_SIDE; y++) {
        for (size_t x = 0; x < KILN_MDEC_SIDE; x++) {
            const int8_t *const chroma = blocks + y / 2 * 8 + x / 2;
            const int8_t cr = chroma[0], cb = chroma[KILN_MDEC_VALUES];
            const int8_t luma =
                blocks[(2 + y / 8 * 2 + x / 8) * KILN_MDEC_VALUES + y % 8 * 8 + x % 8];
            const int32_t green = ((-88 * cb) & ~31) + ((-183 * cr) & ~7);
            *rgb++ = (uint8_t)(fit(luma + ((359 * cr + 128) >> 8), &fits) + 128);
            *rgb++ = (uint8_t)(fit(luma + ((green + 128) >> 8), &fits) + 128);
            *rgb++ = (uint8_t)(fit(luma + ((454 * cb + 128) >> 8), &fits) + 128);
        }
    }
    return fits;
}
