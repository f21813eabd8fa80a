// One-shots, loops and changes of rate.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "converters/reduce/sound/emphasis_kernel.h"
#include "converters/reduce/sound/resampler.h"
#include "converters/reduce/sound/resampler_kernel.h"
#include "tests/audio/listen.h"
#include "tests/support/unit.h"

enum { FRAMES = KILN_ADPCM_FRAMES };

static void a_one_shot_ignores_stale_history_and_falls_silent(void **state) {
    Job *job = *state;
    for (size_t frames = 1; frames < 300; frames += 37) {
        const Sound sound = sine_sound(job->arena, 440, 16000, 22050, frames);
        const bool lead = frames % 2;
        const EncodedSample sample =
            sample_encode(job, &sound, &(SampleSettings){.no_lead = !lead, .match = MATCH_STORED});
        const size_t blocks = lead + KILN_DIVIDE_UP(frames, FRAMES);
        assert_int_equal(sample.blocks.size, (blocks + 1) * KILN_ADPCM_BLOCK_BYTES);
        const int16_t *heard = voice_play(job->arena, sample.blocks, KILN_ADPCM_PS1,
                                          (KilnAdpcmHistory){30000, -30000}, blocks + 3);
        assert_non_null(heard);
        for (size_t i = 0; i < frames; i++)
            assert_true(abs(heard[lead * FRAMES + i] - sound.samples[i]) < 2048);
        assert_memory_equal(heard + blocks * FRAMES, (int16_t[3 * FRAMES]){0}, 6 * FRAMES);
        assert_int_equal(sample.blocks.data[sample.blocks.size - 15], 5);
    }
}

// Asserts that the pitch is kept, and gives the spike at the seam.
static double loop_sine(Job *job, double hz, double amplitude, unsigned rate, SoundLoop loop,
                        SampleSettings settings) {
    Sound sound = sine_sound(job->arena, hz, amplitude, rate, loop.end + 50);
    sound.loop = loop;
    const EncodedSample sample = sample_encode(job, &sound, &settings);
    const double asked = settings.rate > 0 ? settings.rate : rate;
    const LoopReport report =
        listen_to_loop(job, &sound, sample.blocks,
                       settings.fit == FIT_RETUNE ? sample.layout.rate : asked, settings.match);
    assert_true(fabs(report.cents) <= 1);
    assert_in_range(sample.layout.rate / asked * 100, 96, 106);
    sound.samples = NULL;
    assert_true(sample_layout(&sound, &settings).bytes >= sample.blocks.size);
    return report.spike;
}

static void a_looped_sine_keeps_its_pitch_and_does_not_click(void **state) {
    static const struct {
        unsigned rate;
        SoundLoop loop;
    } cases[] = {{22050, {5001, 9481}}, {22400, {5001, 9481}}, {44100, {1000, 3205}},
                 {8800, {100, 120}},    {8800, {0, 20}},       {22050, {100, 120}}};
    for (size_t i = 0; i < KILN_COUNT(cases); i++)
        assert_true(
            loop_sine(*state, 440, 16000, cases[i].rate, cases[i].loop, (SampleSettings){0}) < 3);
}

// A pure tone is the hardest case: its own noise is too low to hide anything.
static void any_loop_of_a_pure_tone_is_as_clean_on_later_passes(void **state) {
    Random random = {1};
    unsigned over_3_db = 0;
    for (unsigned trial = 0; trial < 100; trial++) {
        const size_t start = trial % 5 ? random_below(&random, 300) : 0;
        const int length = random_between(&random, 8, trial % 2 ? 200 : 2000);
        const double hz = 22050.0 * random_between(&random, 1, length / 8) / length;
        const SampleSettings settings = {trial % 3 ? 0 : random_between(&random, 11025, 44100),
                                         trial / 2 % 2 ? FIT_RETUNE : FIT_KEEP_RATE};
        const double spike = loop_sine(*state, hz, INT16_MAX >> random_below(&random, 3), 22050,
                                       (SoundLoop){start, start + (size_t)length}, settings);
        assert_true(spike < 6);
        over_3_db += spike > 3;
    }
    assert_in_range(over_3_db, 0, 10);
}

static void a_loop_that_meets_the_clamp_does_not_click(void **state) {
    assert_true(loop_sine(*state, 22050.0 * 6 / 148, INT16_MAX, 22050, (SoundLoop){253, 401},
                          (SampleSettings){0}) < 6);
}

static void a_loop_that_is_on_blocks_already_stays_there(void **state) {
    Job *job = *state;
    Sound sound = sine_sound(job->arena, 400, 9000, 22400, 1000);
    sound.loop = (SoundLoop){280, 840};
    const EncodedSample sample = sample_encode(job, &sound, &(SampleSettings){0});
    assert_memory_equal(&sample.layout.loop, &sound.loop, sizeof sound.loop);
    assert_int_equal(sample.blocks.size, 31 * KILN_ADPCM_BLOCK_BYTES);
    for (size_t block = 0; block < 31; block++)
        assert_int_equal(sample.blocks.data[block * KILN_ADPCM_BLOCK_BYTES + 1], block < 11    ? 0
                                                                                 : block == 11 ? 6
                                                                                 : block < 30  ? 2
                                                                                               : 3);
}

static void the_shortest_loops_fill_two_blocks(void **state) {
    Job *job = *state;
    for (size_t length = 1; length <= 4; length++) {
        Sound sound = sine_sound(job->arena, 440, 9000, 22050, 4);
        sound.loop = (SoundLoop){4 - length, 4};
        const EncodedSample sample =
            sample_encode(job, &sound, &(SampleSettings){length % 2 ? 0 : 1000, .no_lead = true});
        const KilnAdpcmShape shape = kiln_adpcm_shape(sample.blocks);
        assert_true(shape.looped && shape.end >= shape.loop_start + 2);
    }
}

typedef struct {
    double radians; // in a frame
    size_t position;
    float levels[RESAMPLER_PIECE];
} Oscillator;

static const float *oscillate(void *context, size_t frames) {
    Oscillator *oscillator = context;
    for (size_t i = 0; i < frames; i++)
        oscillator->levels[i] = (float)sin(oscillator->radians * (double)oscillator->position++);
    return oscillator->levels;
}

// The furthest that a resampled sine strays from `amplitude` times the true one.
static double stray(Arena *arena, unsigned from, unsigned to, ResampleQuality quality, double hz,
                    double amplitude) {
    enum { PIECE = 500 };
    Resampler *resampler = resampler_new(arena, from, to, 1, quality);
    Oscillator oscillator = {2 * M_PI * hz / from};
    resampler_pull(resampler, PIECE, oscillate, &oscillator);
    const float *levels = resampler_pull(resampler, PIECE, oscillate, &oscillator);
    double worst = 0;
    for (unsigned i = 0; i < PIECE; i++)
        worst = fmax(worst, fabs(levels[i] - amplitude * sin(2 * M_PI * hz * (PIECE + i) / to)));
    return worst;
}

static void the_resampler_keeps_its_band_flat_and_free_of_aliases(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    static const struct {
        double band, rejection_db;
    } promised[] = {[RESAMPLE_PCM] = {0.91, 95},
                    [RESAMPLE_ADPCM] = {0.83, 72},
                    [RESAMPLE_INSTRUMENT] = {0.77, 65}};
    static const unsigned rates[][2] = {
        {44100, 22050}, {48000, 37800}, {44100, 12347}, {22050, 37800}, {11025, 31001}};
    for (size_t trial = 0; trial < 3 * KILN_COUNT(rates); trial++) {
        const ResampleQuality quality = trial % 3;
        const unsigned from = rates[trial / 3][0], to = rates[trial / 3][1];
        const double edge = KILN_MIN(from, to) / 2.0 * promised[quality].band;
        const double floor = pow(10, -promised[quality].rejection_db / 20);
        assert_true(stray(arena, from, to, quality, edge / 5, 1) < 2 * floor);
        assert_true(stray(arena, from, to, quality, edge, 1) < 0.012); // 0.1 dB
        for (int hz = (int)(to - edge); hz < (int)from / 2; hz += 1500)
            assert_true(stray(arena, from, to, quality, hz, 0) < floor);
    }
}

// Tones up to `top` of the rate, which beat, and so reach their peak only now and then.
static Sound chord(Arena *arena, unsigned rate, size_t frames, double top, double peak) {
    int16_t *samples = ARENA_NEW(arena, int16_t, frames);
    for (size_t i = 0; i < frames; i++) {
        double sum = 0;
        for (int tone = 1; tone <= 5; tone++)
            sum += sin(2 * M_PI * top * tone * tone / 25.3 * (double)i) / tone;
        samples[i] = (int16_t)KILN_CLAMP(
            sum * peak / 2 * fmin((double)KILN_MIN(i, frames - i) / 50, 1), -32768, 32767);
    }
    return (Sound){.samples = samples, .frames = frames, .channels = 1, .rate = rate};
}

static void libsamplerate_agrees_with_the_fast_resampler(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    const Sound sound = chord(arena, 44100, 3000, 0.09, 30000);
    static const double ratios[] = {0.25, 0.5, 37800.0 / 44100, 1.0007, 48000.0 / 44100};
    static const double floors[] = {
        [RESAMPLE_PCM] = 84, [RESAMPLE_ADPCM] = 68, [RESAMPLE_INSTRUMENT] = 60};
    for (size_t i = 0; i < KILN_COUNT(ratios); i++) {
        int16_t played[RESAMPLE_BEST + 1][700];
        for (ResampleQuality quality = 0; quality <= RESAMPLE_BEST; quality++)
            assert_true(sampler_play(sampler_new(arena, &sound, NULL, ratios[i], quality, 700),
                                     played[quality], 700));
        for (ResampleQuality quality = 0; quality < RESAMPLE_BEST; quality++)
            assert_true(snr_db(played[RESAMPLE_BEST] + 200, played[quality] + 200, 400) >
                        floors[quality]);
    }
    assert_true(stray(arena, 44100, 22050, RESAMPLE_BEST, 0.94 * 11025, 1) < 0.012);
    assert_true(stray(arena, 44100, 22050, RESAMPLE_ADPCM, 0.94 * 11025, 1) > 0.3);
}

static double heard_after(Job *job, const Sound *sound, SampleMatch match) {
    const EncodedSample sample =
        sample_encode(job, sound, &(SampleSettings){.no_lead = true, .match = match});
    return heard_snr_db(job->arena, sound,
                        voice_play(job->arena, sample.blocks, KILN_ADPCM_PS1, (KilnAdpcmHistory){0},
                                   sound->frames / FRAMES + 1));
}

static void what_leaves_the_chip_keeps_its_snr(void **state) {
    Job *job = *state;
    static const struct {
        unsigned rate;
        double peak, floor_db;
    } cases[] = {
        {44100, 9000, 29}, {22050, 9000, 29.2}, {44100, 34000, 29.55}, {11025, 34000, 29.5}};
    for (size_t i = 0; i < KILN_COUNT(cases); i++) {
        const Sound sound = chord(job->arena, cases[i].rate, 4000, 0.3, cases[i].peak);
        const double heard = heard_after(job, &sound, MATCH_HEARD);

        assert_true(heard > cases[i].floor_db);
        assert_true(heard > heard_after(job, &sound, MATCH_STORED) + 4);
    }
}

// The best that clipping the filter's output can do, it must beat.
static void loud_samples_are_solved_for_and_not_just_clipped(void **state) {
    enum { COUNT = 3000 };
    Arena *arena = ((Job *)*state)->arena;
    Sound loud = chord(arena, 44100, COUNT + 2 * EMPHASIS_MARGIN, 0.3, 36000);
    int16_t quarter[COUNT + 2 * EMPHASIS_MARGIN], clipped[COUNT], solved[COUNT], picked[COUNT];
    for (size_t i = 0; i < KILN_COUNT(quarter); i++)
        quarter[i] = (int16_t)(loud.samples[i] / 4);
    loud.samples += EMPHASIS_MARGIN;
    loud.frames = COUNT;
    emphasise_baseline(quarter + EMPHASIS_MARGIN, 1, COUNT, true, clipped);
    for (size_t i = 0; i < COUNT; i++)
        clipped[i] = (int16_t)KILN_CLAMP(4 * clipped[i], INT16_MIN, INT16_MAX);
    emphasise_baseline(loud.samples, 1, COUNT, true, solved);
    KERNEL_PICK(emphasise)(loud.samples, 1, COUNT, true, picked);
    assert_memory_equal(solved, picked, sizeof solved);
    assert_true(heard_snr_db(arena, &loud, solved) > heard_snr_db(arena, &loud, clipped) + 1);
}

static bool read_on(void *context, int16_t *samples, size_t frames) {
    Sound *rest = context;
    assert_true(frames <= rest->frames);
    memcpy(samples, rest->samples, frames * rest->channels * sizeof *samples);
    rest->samples += frames * rest->channels;
    rest->frames -= frames;
    return true;
}

// With this many channels a batch is 2,730 blocks, so the loop starts in one and ends in the next.
static void a_long_loop_is_streamed_and_closed(void **state) {
    enum { CHANNELS = 24, LENGTH = 80000 };
    Job *job = *state;
    Sound mono = sine_sound(job->arena, 441, 16000, 22050, LENGTH);
    mono.loop = (SoundLoop){1000, LENGTH};
    int16_t *samples = ARENA_NEW(job->arena, int16_t, CHANNELS * LENGTH);
    for (size_t i = 0; i < LENGTH; i++)
        samples[CHANNELS * i + 1] = mono.samples[i];
    Sound outline = mono;
    outline.channels = CHANNELS;
    outline.samples = NULL;
    Sound rest = outline;
    rest.samples = samples;
    KilnWriter writers[CHANNELS];
    for (size_t i = 0; i < CHANNELS; i++)
        writers[i] = arena_writer(job->arena);
    const SampleSettings settings = {.measure = true};
    AdpcmPower power = {0};
    assert_true(sample_stream(job, &outline, &(SoundReader){read_on, &rest}, &settings,
                              &(SampleSink){.writers = writers}, &power));
    assert_int_equal(writers[1].size, sample_layout(&outline, &settings).bytes);
    assert_true(adpcm_snr(power) > 50);
    const LoopReport report =
        listen_to_loop(job, &mono, kiln_written(&writers[1]), 22050, MATCH_HEARD);
    assert_true(fabs(report.cents) <= 1 && report.spike < 4);
}

static void the_resampler_gives_the_same_bits_on_every_cpu(void **state) {
    (void)state;
    Random random = {4};
    float numbers[512], outputs[2][101];
    for (size_t i = 0; i < KILN_COUNT(numbers); i++)
        numbers[i] = (float)random_between(&random, -9999, 9999) / 7777;
    for (size_t phases = 4; phases <= 6; phases += 2) {
        const Polyphase filter = {7, 6, 56, phases, numbers};
        polyphase_filter_baseline(&filter, numbers + 3, 2, outputs[0], 1, 101);
        KERNEL_PICK(polyphase_filter)(&filter, numbers + 3, 2, outputs[1], 1, 101);
        assert_memory_equal(outputs[0], outputs[1], sizeof outputs[0]);
    }
}

static void overshoot_clips_and_never_wraps(void **state) {
    (void)state;
    float levels[101];
    int16_t samples[101];
    for (int i = 0; i <= 100; i++)
        levels[i] = (float)(i - 50) / 20;
    assert_true(resampler_quantise(levels, 20000, samples, 101) == 50000);
    for (int i = 0; i <= 100; i++)
        assert_int_equal(samples[i], KILN_CLAMP((i - 50) * 1000, INT16_MIN, INT16_MAX));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(a_one_shot_ignores_stale_history_and_falls_silent),
        JOB_TEST(a_looped_sine_keeps_its_pitch_and_does_not_click),
        JOB_TEST(any_loop_of_a_pure_tone_is_as_clean_on_later_passes),
        JOB_TEST(a_loop_that_meets_the_clamp_does_not_click),
        JOB_TEST(a_loop_that_is_on_blocks_already_stays_there),
        JOB_TEST(the_shortest_loops_fill_two_blocks),
        JOB_TEST(the_resampler_keeps_its_band_flat_and_free_of_aliases),
        JOB_TEST(libsamplerate_agrees_with_the_fast_resampler),
        JOB_TEST(what_leaves_the_chip_keeps_its_snr),
        JOB_TEST(loud_samples_are_solved_for_and_not_just_clipped),
        JOB_TEST(a_long_loop_is_streamed_and_closed),
        cmocka_unit_test(the_resampler_gives_the_same_bits_on_every_cpu),
        cmocka_unit_test(overshoot_clips_and_never_wraps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
