// The ADPCM decoder, and the encoder's search against it.
#include <math.h>
#include <stdlib.h>

#include "tests/audio/listen.h"
#include "tests/support/unit.h"

enum { FRAMES = KILN_ADPCM_FRAMES };

// As each program writes it.
static int32_t plain_prediction(KilnArithmetic arithmetic, int32_t a, int32_t b) {
    const int32_t predictions[KILN_ADPCM_ARITHMETICS] = {
        [KILN_ADPCM_PS1] = ((a >> 5) + (b >> 5)) >> 1,
        [KILN_ADPCM_PCSX2] = (a + b + 32) >> 6,
        [KILN_ADPCM_DUCKSTATION] = (a >> 6) + (b >> 6),
        [KILN_ADPCM_PSX_SPX] = (a + b + 32) / 64,
        [KILN_ADPCM_FFMPEG] = (a + b) / 64,
        [KILN_ADPCM_VGMSTREAM] = (a + b) >> 6,
    };
    return predictions[arithmetic];
}

static void every_arithmetic_decodes_as_its_program_does(void **state) {
    (void)state;
    static const int k1[] = {0, 60, 115, 98, 122}, k2[] = {0, 0, -52, -55, -60};
    Random random = {1};
    for (unsigned trial = 0; trial < 3000; trial++) {
        const KilnArithmetic arithmetic = trial % KILN_ADPCM_ARITHMETICS;
        const unsigned filter = random_below(&random, 5), shift = random_below(&random, 13);
        int32_t newer = random_between(&random, -9000, 9000), older = newer - 300;
        uint8_t block[KILN_ADPCM_BLOCK_BYTES];
        random_fill(&random, block, sizeof block);
        block[0] = (uint8_t)(filter << 4 | shift);
        int16_t decoded[FRAMES];
        kiln_adpcm_decode(block, arithmetic, &(KilnAdpcmHistory){newer, older}, decoded);
        for (unsigned i = 0; i < FRAMES; i++) {
            const int code = ((block[2 + i / 2] >> i % 2 * 4 & 15) ^ 8) - 8;
            const int32_t level =
                (code * 4096 >> shift) +
                plain_prediction(arithmetic, newer * k1[filter], older * k2[filter]);
            assert_int_equal(decoded[i], KILN_CLAMP(level, INT16_MIN, INT16_MAX));
            older = newer;
            newer = arithmetic < KILN_ADPCM_FFMPEG ? decoded[i] : level;
        }
    }
}

static void undefined_filters_and_shifts_decode_as_on_a_console(void **state) {
    (void)state;
    int16_t decoded[FRAMES];
    kiln_adpcm_decode((uint8_t[16]){0x5D, 0, 0x7F, 0x18}, KILN_ADPCM_PS1,
                      &(KilnAdpcmHistory){1000, 1000}, decoded);
    assert_memory_equal(decoded, ((int16_t[]){-128, 0, -128, 0, 0}), 5 * sizeof(int16_t));
}

static void the_decoder_reproduces_captures_from_a_console(void **state) {
    Job *job = *state;
    const char *samples = getenv("KILN_SAMPLES");
    if (!samples || !*samples)
        skip();
    const char *folder = text_format(job->arena, "%s/vag/spu-captures", samples);
    assert_int_equal(capture_mismatches(job->arena, folder, KILN_ADPCM_PS1), 0);
    for (KilnArithmetic other = KILN_ADPCM_PS1 + 1; other < KILN_ADPCM_ARITHMETICS; other++)
        assert_in_range(capture_mismatches(job->arena, folder, other), 1, 6 * 112);
}

// Two partials and some noise. Over an amplitude of 24000 it clips.
static Signal music(Arena *arena, Random *random, size_t blocks, double amplitude) {
    int16_t *samples = ARENA_NEW(arena, int16_t, blocks * FRAMES);
    const double low = random_between(random, 10, 300) / 1000.0;
    for (size_t i = 0; i < blocks * FRAMES; i++) {
        const double level = amplitude * (sin(low * (double)i) + sin(2.7 * low * (double)i) / 3 +
                                          random_between(random, -100, 100) / 5000.0);
        samples[i] = (int16_t)KILN_CLAMP(level, INT16_MIN, INT16_MAX);
    }
    return (Signal){samples, 1, blocks * FRAMES};
}

static AdpcmRun encode(Job *job, const AdpcmCoding *coding, Signal signal) {
    const size_t blocks = signal.frames / FRAMES;
    AdpcmRun run = {signal, blocks, ARENA_NEW(job->arena, KilnAdpcmUnit, blocks)};
    adpcm_encode(job, coding, &run, 1);
    return run;
}

static double unit_error(const AdpcmCoding *coding, const KilnAdpcmUnit *unit,
                         const int16_t *wanted, KilnAdpcmHistory *history) {
    int16_t decoded[FRAMES];
    kiln_adpcm_decode_unit(unit, coding->bits, coding->arithmetic, history, decoded);
    double error = 0;
    for (size_t i = 0; i < FRAMES; i++)
        error += (double)(decoded[i] - wanted[i]) * (decoded[i] - wanted[i]);
    return error;
}

// Also asserts that the run's history is the decoder's, and that each unit is a legal one.
static double run_error(const AdpcmCoding *coding, const AdpcmRun *run) {
    KilnAdpcmHistory history = {0};
    double error = 0;
    for (size_t block = 0; block < run->blocks; block++) {
        const KilnAdpcmUnit *unit = &run->units[block];
        assert_true(unit->filter < coding->filters && unit->shift <= 16 - coding->bits);
        for (size_t i = 0; coding->bits == 4 && i < FRAMES; i++)
            assert_in_range(unit->codes[i] + 8, 0, 15);
        error += unit_error(coding, unit, run->signal.samples + block * FRAMES, &history);
    }
    assert_memory_equal(&history, &run->history, sizeof history);
    return error;
}

static double nearest_codes(const int16_t *wanted, unsigned filter, unsigned shift,
                            KilnAdpcmHistory *history) {
    const int16_t *weights = kiln_adpcm_weights[filter];
    const int step = 4096 >> shift;
    double error = 0;
    for (size_t i = 0; i < FRAMES; i++) {
        const int32_t predicted = plain_prediction(KILN_ADPCM_PS1, history->newer * weights[0],
                                                   history->older * weights[1]);
        const int code = (int)lround((double)(wanted[i] - predicted) / step);
        const int32_t level = predicted + KILN_CLAMP(code, -8, 7) * step;
        *history = (KilnAdpcmHistory){KILN_CLAMP(level, INT16_MIN, INT16_MAX), history->newer};
        error += pow(history->newer - wanted[i], 2);
    }
    return error;
}

// The obvious encoder: every filter and shift, with the nearest code each time.
static double greedy_error(Signal signal) {
    KilnAdpcmHistory history = {0};
    double total = 0;
    for (size_t frame = 0; frame < signal.frames; frame += FRAMES) {
        const KilnAdpcmHistory entry = history;
        double least = INFINITY;
        for (unsigned pair = 0; pair < 5 * 13; pair++) {
            KilnAdpcmHistory exit = entry;
            const double error = nearest_codes(signal.samples + frame, pair % 5, pair / 5, &exit);
            history = error < least ? exit : history;
            least = fmin(least, error);
        }
        total += least;
    }
    return total;
}

static void each_effort_beats_the_one_below_and_the_obvious_encoder(void **state) {
    Job *job = *state;
    Random random = {2};
    for (unsigned amplitude = 300; amplitude < 40000; amplitude *= 5) {
        const Signal signal = music(job->arena, &random, 200, amplitude);
        double worse = greedy_error(signal);
        static const Effort efforts[] = {EFFORT_FAST, EFFORT_NORMAL, EFFORT_BEST};
        for (size_t i = 0; i < KILN_COUNT(efforts); i++) {
            const AdpcmCoding coding = {efforts[i], KILN_ADPCM_PS1, 4, KILN_ADPCM_FILTERS};
            const AdpcmRun run = encode(job, &coding, signal);
            const double error = run_error(&coding, &run);
            assert_true(error < worse);
            worse = error;
        }
    }
}

// Each floor lies between what its effort reaches and what the one below does.
static void each_effort_keeps_its_snr(void **state) {
    Job *job = *state;
    static const struct {
        Effort effort;
        unsigned bits, filters;
        double floor_db;
    } cases[] = {
        {EFFORT_FAST, 4, KILN_ADPCM_FILTERS, 42.5},
        {EFFORT_NORMAL, 4, KILN_ADPCM_FILTERS, 43.1},
        {EFFORT_BEST, 4, KILN_ADPCM_FILTERS, 43.45},
        {EFFORT_FAST, 8, 4, 62.4},
        {EFFORT_NORMAL, 8, 4, 62.6},
        {EFFORT_BEST, 8, 4, 62.8},
    };
    const Signal signal = music(job->arena, &(Random){9}, 400, 8000);
    for (size_t i = 0; i < KILN_COUNT(cases); i++) {
        const AdpcmCoding coding = {
            .effort = cases[i].effort, .bits = cases[i].bits, .filters = cases[i].filters};
        const AdpcmRun run = encode(job, &coding, signal);
        AdpcmPower power = {0};
        adpcm_measure(&coding, &run, &(KilnAdpcmHistory){0}, &power);
        if (adpcm_snr(power) < cases[i].floor_db)
            fail_msg("case %zu has %.2f dB", i, adpcm_snr(power));
    }
}

static void the_search_follows_every_decoder_alike_on_every_cpu(void **state) {
    Job *job = *state;
    Random random = {3};
    for (unsigned trial = 0; trial < 2 * 2 * 3 * 2 * KILN_ADPCM_ARITHMETICS; trial++) {
        const AdpcmCoding coding = {.effort = trial % 3,
                                    .arithmetic = trial / 24,
                                    .bits = trial % 2 ? 8 : 4,
                                    .filters = trial % 2 ? 4 : 5,
                                    .shaped = trial / 12 % 2};
        const Signal signal = music(job->arena, &random, 70, trial / 6 % 2 ? 40000 : 2000);
        const AdpcmRun run = encode(job, &coding, signal);
        assert_true(sqrt(run_error(&coding, &run) / (double)signal.frames) <
                    (trial / 6 % 2 ? 2000 : 60));
        KilnAdpcmUnit units[70];
        adpcm_search_baseline(&coding, &signal, 0, 70, NULL, &(KilnAdpcmHistory){0}, units);
        assert_memory_equal(units, run.units, sizeof units);
    }
}

// Each thread starts its 2048 blocks from a guess, and a pure tone shows any flaw at the join.
static void the_seams_between_threads_leave_no_trace(void **state) {
    Job *job = *state;
    static const int tones[][2] = {{588, 16383}, {635, 2047}, {937, 32767}, {125, 8191}};
    const AdpcmCoding coding = {EFFORT_NORMAL, KILN_ADPCM_PS1, 4, KILN_ADPCM_FILTERS};
    for (size_t i = 0; i < KILN_COUNT(tones); i++) {
        const Sound sound = sine_sound(job->arena, tones[i][0], tones[i][1], 22050, 8300 * FRAMES);
        const AdpcmRun run = encode(job, &coding, (Signal){sound.samples, 1, sound.frames});
        KilnAdpcmHistory history = {0};
        double worst[2] = {0};
        for (size_t block = 0; block < run.blocks; block++) {
            const double error =
                unit_error(&coding, &run.units[block], sound.samples + block * FRAMES, &history);
            worst[block >= 2048] = block < 10 ? 0 : fmax(worst[block >= 2048], error);
        }
        assert_memory_equal(&history, &run.history, sizeof history);
        assert_true(worst[1] < 2.5 * worst[0]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_arithmetic_decodes_as_its_program_does),
        cmocka_unit_test(undefined_filters_and_shifts_decode_as_on_a_console),
        JOB_TEST(the_decoder_reproduces_captures_from_a_console),
        JOB_TEST(each_effort_beats_the_one_below_and_the_obvious_encoder),
        JOB_TEST(each_effort_keeps_its_snr),
        JOB_TEST(the_search_follows_every_decoder_alike_on_every_cpu),
        JOB_TEST(the_seams_between_threads_leave_no_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
