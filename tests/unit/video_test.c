// The BS encoder and decoder.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "converters/base/maths.h"
#include "converters/ps1/video/coder.h"
#include "converters/ps1/video/decoder.h"
#include "tests/support/unit.h"

typedef enum { NOISE, DOTS_ON_BLUE, EXTREMES, RAMP, PICTURE_KINDS } PictureKind;

static Rgba pixel_of(PictureKind kind, Random *random, size_t x, size_t y) {
    const uint32_t bits = random_next(random);
    const Rgba white = {255, 255, 255, 255}, blue = {.b = 255, .a = 255};
    if (kind == NOISE)
        return (Rgba){(uint8_t)bits, (uint8_t)(bits >> 8), (uint8_t)(bits >> 16), 255};
    if (kind == DOTS_ON_BLUE)
        return bits % 8 ? blue : white;
    if (kind == EXTREMES)
        return (Rgba){x / 3 % 2 ? 255 : 0, bits % 4 ? 0 : 255, y / 5 % 2 ? 255 : 0, 255};
    return (Rgba){(uint8_t)(2 * x), (uint8_t)(3 * y), (uint8_t)(x + y), 255};
}

static VideoFrame frame_of(Arena *arena, PictureKind kind, Random *random, unsigned width,
                           unsigned height) {
    const Image image = image_new(arena, width, height);
    for (size_t i = 0; i < image_area(&image); i++)
        image.pixels[i] = pixel_of(kind, random, i % width, i / width);
    const VideoFrame frame = frame_new(arena, width, height);
    frame_from_image(&frame, &image);
    frame_pad(&frame);
    return frame;
}

// A frame's size rests on the search's count of the bits, so that must be exact.
static void assert_bits_counted(const BsEncoder *encoder) {
    int64_t bits = 0;
    for (const BsBlock *block = encoder->blocks; block < encoder->blocks + encoder->count;
         block++) {
        for (size_t place = 1, last = 0; place < KILN_MDEC_VALUES; place++) {
            if (!(block->places >> place & 1))
                continue;
            const int level = KILN_MIN(abs(block->levels[place]), ESCAPED_LEVEL);
            const unsigned length = encoder->codes[level][place - last - 1].length;
            bits += length ? length : ESCAPED_BITS;
            last = place;
        }
    }
    assert_int_equal(bits, encoder->ac_bits);
}

static KilnBytes encode(Arena *arena, const VideoFrame *frame, unsigned version, Effort effort,
                        size_t budget, BsEncoded *encoded) {
    uint8_t *bytes = ARENA_NEW(arena, uint8_t, budget + BS_OUTPUT_SPARE);
    BsEncoder *encoder =
        bs_encoder_new(arena, frame->planes[0].width, frame->planes[0].height, version, effort);
    *encoded = bs_encode(encoder, frame, budget, bytes);
    assert_bits_counted(encoder);
    return (KilnBytes){bytes, encoded->size};
}

// Worked out from the format: neutral chroma, then luma of -512.
static void a_black_macroblock_has_these_bytes(void **state) {
    static const uint8_t wanted[2][20] = {
        {32,   0,    0,    0x38, 1,    0,    2,    0,    0x20, 0x00,
         0x80, 0x02, 0x02, 0x28, 0x28, 0x80, 0x7F, 0x02, 0x00, 0xC0},
        {32, 0, 0, 0x38, 1, 0, 3, 0, 0xFC, 0x22, 0x4A, 0xFF, 0xFF, 0x52, 0x00, 0xC0},
    };
    Arena *arena = ((Job *)*state)->arena;
    const VideoFrame frame = frame_new(arena, 16, 16);
    const Image black = image_new(arena, 16, 16);
    frame_from_image(&frame, &black);
    for (unsigned version = 2; version <= 3; version++) {
        BsEncoded encoded;
        const KilnBytes bytes = encode(arena, &frame, version, EFFORT_NORMAL, 2016, &encoded);
        assert_int_equal(bytes.size, version == 2 ? 20 : 16);
        assert_memory_equal(bytes.data, wanted[version - 2], bytes.size);
    }
}

static void the_transform_is_the_dct_on_every_cpu(void **state) {
    (void)state;
    Random random = {1};
    uint8_t samples[KILN_MDEC_VALUES];
    random_fill(&random, samples, sizeof samples);
    BsSpectrum spectrum, baseline;
    KERNEL_PICK(bs_transform)(samples, 8, &spectrum);
    bs_transform_baseline(samples, 8, &baseline);
    assert_memory_equal(&spectrum, &baseline, sizeof spectrum);
    for (size_t i = 0; i < KILN_MDEC_VALUES; i++) {
        const int u = kiln_mdec_zigzag[i] % 8, v = kiln_mdec_zigzag[i] / 8;
        double sum = 0;
        for (int y = 0; y < 8; y++)
            for (int x = 0; x < 8; x++)
                sum += (samples[8 * y + x] - 128) * cos((2 * x + 1) * u * PI / 16) *
                       cos((2 * y + 1) * v * PI / 16);
        sum *= (u ? 0.5 : sqrt(0.125)) * (v ? 0.5 : sqrt(0.125));
        assert_true(fabs(SPECTRUM_UNIT * sum - spectrum.values[i]) < 1.01);
    }
}

static void every_cpu_chooses_the_same_codes(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    Random random = {2};
    const VideoFrame frame = frame_of(arena, EXTREMES, &random, 48, 48);
    for (Effort effort = EFFORT_NORMAL; effort <= EFFORT_BEST; effort++) {
        BsEncoder *encoder = bs_encoder_new(arena, 48, 48, 2, effort);
        bs_encode(encoder, &frame, 900, ARENA_NEW(arena, uint8_t, 1000));
        for (size_t i = 0; i < encoder->count; i++) {
            BsBlock picked = {0}, baseline = {0};
            KERNEL_PICK(bs_quantise)(&encoder->quantiser, &encoder->spectra[i], &picked);
            bs_quantise_baseline(&encoder->quantiser, &encoder->spectra[i], &baseline);
            assert_memory_equal(&picked, &baseline, sizeof picked);
        }
    }
}

static double luma_error(const VideoFrame *a, const VideoFrame *b) {
    double error = 0;
    for (size_t i = 0; i < a->planes[0].stride * a->planes[0].height; i++)
        error += pow(a->planes[0].samples[i] - b->planes[0].samples[i], 2);
    return error;
}

static void any_frame_fits_any_budget_and_never_wraps(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    Random random = {3};
    BsDecoder *decoder = bs_decoder_new(arena);
    for (unsigned trial = 0; trial < 600; trial++) {
        const unsigned width = 1 + random_below(&random, 80),
                       height = 1 + random_below(&random, 64);
        const unsigned version = 2 + random_below(&random, 2),
                       count = kiln_mdec_macroblocks(width, height);
        const uint32_t spare = random_below(&random, 400 * count),
                       shift = random_below(&random, 10);
        const size_t budget = bs_least_bytes(width, height, version) + (spare >> shift);
        const VideoFrame frame = frame_of(arena, trial % PICTURE_KINDS, &random, width, height);
        BsEncoded encoded;
        const KilnBytes bytes = encode(arena, &frame, version, trial % 3, budget, &encoded);
        assert_in_range(bytes.size, 12, budget);
        assert_int_equal(bs_decoder_unpack(arena, decoder, bytes, count + 1), KILN_TRUNCATED);
        assert_int_equal(decoder->unpacking.macroblocks, count);
        assert_int_equal(decoder->header.words * 2, decoder->unpacking.code_count);

        const VideoFrame decoded = frame_new(arena, width, height);
        const Image image = image_new(arena, width, height);
        assert_true(bs_decoder_draw(decoder, &decoded, &image));
    }
}

static void a_frame_is_filled_and_its_error_is_as_stated(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    Random random = {4};
    BsDecoder *decoder = bs_decoder_new(arena);
    const VideoFrame frame = frame_of(arena, NOISE, &random, 160, 128),
                     decoded = frame_new(arena, 160, 128);
    double before = INFINITY;
    for (size_t budget = 1008; budget <= 16128; budget *= 2) {
        BsEncoded encoded;
        const KilnBytes bytes = encode(arena, &frame, 2, EFFORT_NORMAL, budget, &encoded);
        assert_in_range(bytes.size, budget - 4, budget);
        assert_int_equal(bs_decoder_unpack(arena, decoder, bytes, 80), KILN_OK);
        bs_decoder_draw(decoder, &decoded, NULL);
        const double error = luma_error(&frame, &decoded);
        assert_true(error < before && fabs(error / encoded.luma_error - 1) < 0.05);
        before = error;
    }
}

static void the_chip_wraps_white_on_blue(void **state) {
    (void)state;
    int8_t blocks[KILN_MDEC_BLOCKS * KILN_MDEC_VALUES] = {[KILN_MDEC_VALUES] = 95,
                                                          [2 * KILN_MDEC_VALUES] = 127};
    uint8_t rgb[KILN_MDEC_SIDE * KILN_MDEC_SIDE * 3];
    assert_false(kiln_mdec_colour(blocks, rgb));
    assert_memory_equal(rgb, ((uint8_t[]){255, 222, 0, 128, 95, 255}), 6);
}

// Each in buffers of their exact size, so that a sanitizer sees an overrun.
static void cut_or_endless_bits_stay_inside_their_buffers(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    Random random = {5};
    BsDecoder *decoder = bs_decoder_new(arena);
    const VideoFrame frame = frame_of(arena, NOISE, &random, 32, 16);
    BsEncoded encoded;
    for (unsigned version = 2; version <= 3; version++) {
        const KilnBytes bytes = encode(arena, &frame, version, EFFORT_NORMAL, 300, &encoded);
        // A cut in the last block may read as its end.
        for (size_t size = 0; size < bytes.size - 48; size++)
            assert_int_not_equal(bs_decoder_unpack(arena, decoder, kiln_slice(bytes, 0, size), 2),
                                 KILN_OK);
    }

    enum { UNITS = 3000 };
    uint16_t *units = ARENA_NEW(arena, uint16_t, UNITS);
    for (size_t i = 0; i < UNITS; i++)
        units[i] = (uint16_t)(0xDB6DB6DB >> (16 - (i + 2) % 3)); // the shortest code, over and over
    KilnBsUnpacking unpacking = {.units = units,
                                 .unit_count = UNITS,
                                 .codes = ARENA_NEW(arena, uint16_t, KILN_BS_SPARE_CODES),
                                 .capacity = KILN_BS_SPARE_CODES,
                                 .macroblocks = 1};
    assert_int_equal(kiln_bs_unpack(&(KilnBsHeader){.scale = 1, .version = 2}, &decoder->tables,
                                    decoder->tables.short_codes, &unpacking),
                     KILN_DAMAGED);
    assert_true(unpacking.code_count > 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(a_black_macroblock_has_these_bytes),
        JOB_TEST(the_transform_is_the_dct_on_every_cpu),
        JOB_TEST(every_cpu_chooses_the_same_codes),
        JOB_TEST(any_frame_fits_any_budget_and_never_wraps),
        JOB_TEST(a_frame_is_filled_and_its_error_is_as_stated),
        JOB_TEST(the_chip_wraps_white_on_blue),
        JOB_TEST(cut_or_endless_bits_stay_inside_their_buffers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
