#include "converters/ps1/video/block_kernel.h"

#include "converters/reduce/video/lanes.h"

// --- The transform -------------------------------------------------------------------------------

// Arai, Agui and Nakajima's DCT down eight columns. Row u comes out too large by factor u below.
EIGHT_INLINE void transform_columns(EightFloats row[8]) {
    const EightFloats s07 = row[0] + row[7], d07 = row[0] - row[7];
    const EightFloats s16 = row[1] + row[6], d16 = row[1] - row[6];
    const EightFloats s25 = row[2] + row[5], d25 = row[2] - row[5];
    const EightFloats s34 = row[3] + row[4], d34 = row[3] - row[4];

    const EightFloats outer = s07 + s34, inner = s16 + s25, slope = s07 - s34;
    const EightFloats even = (s16 - s25 + slope) * 0.707106781F;
    row[0] = outer + inner;
    row[4] = outer - inner;
    row[2] = slope + even;
    row[6] = slope - even;

    const EightFloats low = d34 + d25, middle = (d25 + d16) * 0.707106781F, high = d16 + d07;
    const EightFloats shared = (low - high) * 0.382683433F;
    const EightFloats first = high * 1.306562965F + shared, second = low * 0.541196100F + shared;
    row[1] = d07 + middle + first;
    row[7] = d07 + middle - first;
    row[5] = d07 - middle + second;
    row[3] = d07 - middle - second;
}

// 1 / (sqrt(8) * sqrt(2) * cos(u * pi / 16)), and 1 / sqrt(8) for the first.
static const float factors[8] = {0.353553391F, 0.254897790F, 0.270598050F, 0.300672443F,
                                 0.353553391F, 0.449988112F, 0.653281482F, 1.281457724F};

EIGHT_INLINE void transpose(EightFloats row[8]) {
    EightFloats pairs[8], fours[8];
#pragma GCC unroll 4
    for (int i = 0; i < 8; i += 2) {
        pairs[i] = __builtin_shufflevector(row[i], row[i + 1], 0, 8, 1, 9, 4, 12, 5, 13);
        pairs[i + 1] = __builtin_shufflevector(row[i], row[i + 1], 2, 10, 3, 11, 6, 14, 7, 15);
    }
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        const EightFloats a = pairs[i / 2 * 4 + i % 2], b = pairs[i / 2 * 4 + i % 2 + 2];
        fours[2 * i] = __builtin_shufflevector(a, b, 0, 1, 8, 9, 4, 5, 12, 13);
        fours[2 * i + 1] = __builtin_shufflevector(a, b, 2, 3, 10, 11, 6, 7, 14, 15);
    }
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        row[i] = __builtin_shufflevector(fours[i], fours[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);
        row[i + 4] = __builtin_shufflevector(fours[i], fours[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
    }
}

// Squared error alone would spend too little on faint texture, such as grass, whose loss is plain
// to see. So a block's error counts for less as its energy passes this, down to BUSY_WEIGHT.
#define BUSY_ENERGY 10000.0F
#define BUSY_WEIGHT 0.6F

void KERNEL(bs_transform)(const uint8_t *samples, size_t stride, BsSpectrum *spectrum) {
    EightFloats row[8];
#pragma GCC unroll 8
    for (size_t y = 0; y < 8; y++)
        row[y] = eight_from_bytes(samples + y * stride) - 128;
    transform_columns(row);
    transpose(row);
    transform_columns(row);

    int32_t by_columns[KILN_MDEC_VALUES];
    EightFloats energy = {0};
#pragma GCC unroll 8
    for (size_t x = 0; x < 8; x++) {
        EightFloats values = row[x] * (FLOATS_AT(factors) * (factors[x] * SPECTRUM_UNIT));
        INTS_AT(by_columns + 8 * x) = EIGHT_TO_INTS(values);
        if (!x)
            values[0] = 0;
        energy += values * values;
    }
    static const uint8_t zigzag[KILN_MDEC_VALUES] = KILN_MDEC_ZIGZAG; // known here, so it unrolls
#pragma GCC unroll 64
    for (size_t i = 0; i < KILN_MDEC_VALUES; i++)
        spectrum->values[i] = (int16_t)by_columns[zigzag[i] % 8 * 8 + zigzag[i] / 8];
    spectrum->energy = eight_sum(&energy) / (SPECTRUM_UNIT * SPECTRUM_UNIT);
    spectrum->weight =
        BUSY_WEIGHT + (1 - BUSY_WEIGHT) * BUSY_ENERGY / (BUSY_ENERGY + spectrum->energy);
}

// --- The codes -----------------------------------------------------------------------------------

enum { MOST_LEVEL = 511 };

// One way to code each value, if it is coded at all.
typedef struct {
    int32_t rows[KILN_MDEC_VALUES];  // in the table of weights
    int32_t gains[KILN_MDEC_VALUES]; // in the bits that they are worth, times PATH_BIT
} Choices;

// The MDEC rounds level * step down, and then takes half a unit off its size.
EIGHT_INLINE void choose_levels(const BsQuantiser *quantiser, const BsSpectrum *spectrum,
                                size_t end, float lower, Choices *choices, int16_t *levels) {
    const float to_gain = spectrum->weight * PATH_BIT / quantiser->lambda;
    for (size_t i = 0; i < end; i += 8) {
        const EightInts values = eight_from_shorts(spectrum->values + i), negative = values >> 31;
        const EightFloats size = EIGHT_ABS(EIGHT_TO_FLOATS(values)) * (1.0F / SPECTRUM_UNIT);
        EightFloats ideal = size * FLOATS_AT(quantiser->inverse_steps + i) +
                            (FLOATS_AT(quantiser->rounding + i) - lower);
        ideal = EIGHT_MAX(ideal, EIGHT_OF(1));
        const EightInts level = EIGHT_TO_INTS(EIGHT_MIN(ideal, EIGHT_OF(MOST_LEVEL)));
        const EightFloats up = (EightFloats)(negative & (EightInts)EIGHT_OF(0.875F));
        const EightInts whole =
            EIGHT_TO_INTS(EIGHT_TO_FLOATS(level) * FLOATS_AT(quantiser->steps + i) + up);
        const EightFloats decoded = EIGHT_TO_FLOATS(whole) - 0.5F;
        INTS_AT(choices->gains + i) = EIGHT_TO_INTS((size + size - decoded) * decoded * to_gain);
        INTS_AT(choices->rows + i) = EIGHT_TO_INTS(EIGHT_MIN(ideal, EIGHT_OF(ESCAPED_LEVEL)));
        const EightShorts shorts =
            __builtin_convertvector((level ^ negative) - negative, EightShorts);
        memcpy(levels + i, &shorts, sizeof shorts);
    }
}

// A way to code a block up to some value. Its key holds its cost, its bits and that value's place,
// in that order, so that the better of two paths has the lesser key.
typedef struct {
    int64_t key;
    uint64_t places;
} Path;

enum { PLACE_MASK = KILN_MDEC_VALUES - 1 };

// Without a branch, which would be mispredicted half of the time.
EIGHT_INLINE Path better(Path a, Path b) {
    const uint64_t first = -(uint64_t)(a.key < b.key);
    return (Path){.key = KILN_MIN(a.key, b.key),
                  .places = b.places ^ ((a.places ^ b.places) & first)};
}

// The better way on from `coded`, which ends at `last`, or from `skipped`.
EIGHT_INLINE Path extend(const BsQuantiser *quantiser, const Choices *choices, Path coded,
                         int64_t last, Path skipped, int64_t place) {
    const uint32_t *weights = quantiser->weights->weights[choices->rows[place]];
    coded.key += weights[place - 1 - last];
    skipped.key += weights[place - 1 - (skipped.key & PLACE_MASK)];
    Path best = better(coded, skipped);
    best.key = (best.key & ~(int64_t)PLACE_MASK) +
               (place - (int64_t)choices->gains[place] * (1 << PATH_COST_SHIFT));
    return best;
}

// A trellis that keeps two paths: the best that codes the last candidate, and the best that does
// not.
EIGHT_INLINE Path search(const BsQuantiser *quantiser, uint64_t candidates, const Choices *choices,
                         const Choices *lower, int16_t *levels, const int16_t *lower_levels) {
    Path coded = {0}, skipped = {0};
    for (int64_t last = 0; candidates; candidates &= candidates - 1) {
        const int64_t place = __builtin_ctzll(candidates);
        Path next = extend(quantiser, choices, coded, last, skipped, place);
        if (lower) {
            const Path other = extend(quantiser, lower, coded, last, skipped, place);
            levels[place] = other.key < next.key ? lower_levels[place] : levels[place];
            next = better(other, next); // in a tie, the same one as its level
        }
        next.places |= candidates & -candidates;
        skipped = better(coded, skipped);
        coded = next;
        last = place;
    }
    return better(coded, skipped);
}

void KERNEL(bs_quantise)(const BsQuantiser *quantiser, const BsSpectrum *spectrum, BsBlock *block) {
    const uint64_t candidates = shorts_above(spectrum->values, quantiser->thresholds);
    const size_t end = KILN_MDEC_VALUES - (size_t)__builtin_clzll(candidates | 1);
    Choices choices;
    Path path;
    choose_levels(quantiser, spectrum, end, 0, &choices, block->levels);
    if (quantiser->effort == EFFORT_BEST) {
        Choices lower;
        int16_t lower_levels[KILN_MDEC_VALUES];
        choose_levels(quantiser, spectrum, end, 1, &lower, lower_levels);
        path = search(quantiser, candidates, &choices, &lower, block->levels, lower_levels);
    } else {
        path = search(quantiser, candidates, &choices, NULL, NULL, NULL);
    }
    block->places = path.places;
    block->count = (uint16_t)__builtin_popcountll(path.places);
    block->bits = (uint16_t)((path.key & ((1 << PATH_COST_SHIFT) - 1)) >> PATH_COUNT_SHIFT);
    const int64_t gain = (int64_t)block->bits * PATH_BIT - (path.key >> PATH_COST_SHIFT);
    block->gain = (float)gain * quantiser->lambda / (spectrum->weight * PATH_BIT);
}

SampleRange KERNEL(bs_decoded_range)(const BsQuantiser *quantiser, const BsBlock *block) {
    EightFloats across[8] = {0}; // by vertical frequency
    for (uint64_t places = block->places; places; places &= places - 1) {
        const size_t place = (size_t)__builtin_ctzll(places), at = kiln_mdec_zigzag[place];
        const float value =
            (float)block->levels[place] * quantiser->steps[place] / 0x10000 / 0x10000;
        across[at / 8] += EIGHT_TO_FLOATS(eight_from_shorts(kiln_mdec_matrix + at % 8 * 8)) * value;
    }
    EightFloats low = {0}, high = {0};
    for (size_t y = 0; y < 4; y++) {
        EightFloats even = {0}, odd = {0}; // row 7 - y has the same terms, and the odd ones negated
        for (size_t v = 0; v < 8; v += 2) {
            even += across[v] * (float)kiln_mdec_matrix[8 * v + y];
            odd += across[v + 1] * (float)kiln_mdec_matrix[8 * v + 8 + y];
        }
        odd = EIGHT_ABS(odd);
        low = EIGHT_MIN(low, even - odd);
        high = EIGHT_MAX(high, even + odd);
    }
    for (size_t x = 1; x < 8; x++) {
        low[0] = KILN_MIN(low[0], low[x]);
        high[0] = KILN_MAX(high[0], high[x]);
    }
    return (SampleRange){.low = (int)low[0], .high = (int)high[0]};
}
