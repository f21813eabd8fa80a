#include "tests/audio/listen.h"

#include <err.h>
#include <glob.h>
#include <math.h>
#include <samplerate.h>
#include <stdio.h>
#include <string.h>

#include "converters/base/path.h"
#include "converters/reduce/sound/emphasis_kernel.h"
#include "converters/reduce/sound/interpolator.h"

enum { FRAMES = KILN_ADPCM_FRAMES, BLOCK_BYTES = KILN_ADPCM_BLOCK_BYTES, SEAM_BLOCKS = 3 };

Sound sine_sound(Arena *arena, double hz, double amplitude, unsigned rate, size_t frames) {
    int16_t *samples = ARENA_NEW(arena, int16_t, frames);
    for (size_t i = 0; i < frames; i++)
        samples[i] = (int16_t)lround(amplitude * sin(2 * M_PI * hz * (double)i / rate));
    return (Sound){samples, frames, 1, rate};
}

int16_t *voice_play(Arena *arena, KilnBytes blocks, KilnArithmetic arithmetic,
                    KilnAdpcmHistory history, size_t count) {
    int16_t *samples = ARENA_NEW(arena, int16_t, count * FRAMES);
    for (size_t played = 0, address = 0, loop_address = 0; played < count; played++) {
        if (!kiln_has(blocks, address, BLOCK_BYTES))
            return NULL;
        const unsigned flags = blocks.data[address + 1];
        kiln_adpcm_decode(blocks.data + address, arithmetic, &history, samples + played * FRAMES);
        loop_address = flags & KILN_ADPCM_LOOP_START ? address : loop_address;
        address = flags & KILN_ADPCM_END ? loop_address : address + BLOCK_BYTES;
        if (flags & KILN_ADPCM_END && !(flags & KILN_ADPCM_REPEAT))
            break;
    }
    return samples;
}

double snr_db(const int16_t *wanted, const int16_t *heard, size_t count) {
    double signal = 0, noise = 0;
    for (size_t i = 0; i < count; i++)
        signal += wanted[i] * wanted[i], noise += pow(heard[i] - wanted[i], 2);
    return 10 * log10(signal / fmax(noise, 1));
}

static const float *at_chip_rate(Arena *arena, const Sound *source, size_t frames) {
    float *levels = ARENA_NEW(arena, float, source->frames);
    for (size_t i = 0; i < source->frames; i++)
        levels[i] = source->samples[i];
    if (source->rate == 44100)
        return levels;
    SRC_DATA data = {.data_in = levels,
                     .data_out = ARENA_NEW(arena, float, frames),
                     .input_frames = (long)source->frames,
                     .output_frames = (long)frames,
                     .src_ratio = 44100.0 / source->rate};
    src_simple(&data, SRC_SINC_BEST_QUALITY, 1);
    return data.data_out;
}

// Over `count` frames of the left side, at the gain that fits best.
static double fitted_snr_db(const float *ideal, const int16_t *stereo, size_t count) {
    double signal = 0, shared = 0, power = 1;
    for (size_t i = 0; i < count; i++) {
        signal += (double)ideal[i] * ideal[i];
        shared += (double)ideal[i] * stereo[2 * i];
        power += stereo[2 * i] * stereo[2 * i];
    }
    return 10 * log10(signal / (signal - shared * shared / power));
}

double recorded_snr_db(Arena *arena, const Sound *source, KilnBytes recording) {
    enum { ATTACK = 500, MOST_SILENCE = 4000 };
    const size_t frames = (size_t)((uint64_t)source->frames * 44100 / source->rate);
    const float *ideal = at_chip_rate(arena, source, frames) + ATTACK;
    const int16_t *stereo = (const int16_t *)recording.data;
    const size_t count = frames - 2 * ATTACK, recorded = recording.size / 4;
    size_t onset = 0;
    while (onset < recorded && !stereo[2 * onset])
        onset++;
    double best = -INFINITY;
    for (size_t at = onset - KILN_MIN(onset, MOST_SILENCE);
         at < onset + ATTACK && at + ATTACK + count <= recorded; at++)
        best = fmax(best, fitted_snr_db(ideal, stereo + 2 * (at + ATTACK), count));
    return best;
}

double heard_snr_db(Arena *arena, const Sound *source, const int16_t *decoded) {
    Sound stored = *source;
    stored.samples = decoded;
    const Sound heard = interpolator_play(arena, &stored, 44100);
    const float *ideal = at_chip_rate(arena, source, heard.frames);
    double signal = 0, noise = 0;
    for (size_t i = 0; i < heard.frames; i++) {
        signal += (double)ideal[i] * ideal[i];
        noise += pow(ideal[i] - (double)heard.samples[i], 2);
    }
    return 10 * log10(signal / noise);
}

KilnBytes read_file(Arena *arena, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        err(1, "%s", path);
    KilnWriter bytes = arena_writer(arena);
    uint8_t piece[4096];
    for (size_t count; (count = fread(piece, 1, sizeof piece, file));)
        kiln_write_bytes(&bytes, piece, count);
    fclose(file);
    return kiln_written(&bytes);
}

static size_t mismatches(Arena *arena, KilnBytes blocks, KilnBytes capture,
                         KilnArithmetic arithmetic) {
    enum { HEADER_BYTES = 16, SETTLED = 112 };
    const size_t count = (capture.size - HEADER_BYTES) / 2;
    const int16_t *decoded =
        voice_play(arena, blocks, arithmetic, (KilnAdpcmHistory){0}, count / FRAMES + 1);
    size_t wrong = 0;
    for (size_t i = count - SETTLED; i < count; i++) {
        // The capture is taken after the interpolator and an envelope at half level.
        const int16_t *y = decoded + i - 7;
        const int level =
            ((4807 * y[0] >> 14) + (22963 * y[1] >> 14) + (4871 * y[2] >> 14) + (-y[3] >> 14)) >> 1;
        wrong += level * 16383 >> 15 != (int16_t)kiln_le16(capture.data + HEADER_BYTES + 2 * i);
    }
    return wrong;
}

size_t capture_mismatches(Arena *arena, const char *folder, KilnArithmetic arithmetic) {
    glob_t found;
    if (glob(path_join(arena, folder, "*.pcm"), 0, NULL, &found))
        errx(1, "no captures in %s", folder);
    size_t wrong = 0;
    for (char **path = found.gl_pathv; *path; path++)
        wrong += mismatches(arena, read_file(arena, path_with_extension(arena, *path, "spu")),
                            read_file(arena, *path), arithmetic);
    globfree(&found);
    return wrong;
}

// The source at any time, going round its loop, through a long windowed sinc that keeps `band`.
static double level_at(const Sound *source, double time, double band) {
    enum { REACH = 32 };
    const SoundLoop loop = source->loop;
    double sum = 0;
    for (size_t i = (size_t)fmax(ceil(time - REACH), 0); (double)i < time + REACH; i++) {
        const size_t frame =
            i < loop.end ? i : loop.start + (i - loop.end) % (loop.end - loop.start);
        const double angle = M_PI * ((double)i - time);
        const double window = pow(cos(angle / (2 * REACH)), 4);
        sum += source->samples[frame] * window * (angle != 0 ? sin(band * angle) / angle : band);
    }
    return KILN_CLAMP(sum, INT16_MIN, INT16_MAX);
}

// The level does not count: a loop at full scale may be turned down a little.
static double loudest_error(const int16_t *wanted, const int16_t *heard, size_t count) {
    double shared = 0, power = 1;
    for (size_t i = 0; i < count; i++)
        shared += wanted[i] * heard[i], power += wanted[i] * wanted[i];
    const double gain = KILN_CLAMP(shared / power, 0.96, 1);
    double loudest = FRAMES;
    for (size_t block = 0; block < count; block += FRAMES) {
        double error = 0;
        for (size_t i = block; i < block + FRAMES; i++)
            error += pow(heard[i] - gain * wanted[i], 2);
        loudest = fmax(loudest, error);
    }
    return loudest;
}

LoopReport listen_to_loop(Job *job, const Sound *source, KilnBytes blocks, double rate,
                          SampleMatch match) {
    enum { SETTLE = 4 * FRAMES, HEARD = 2 * SEAM_BLOCKS * FRAMES };
    const KilnAdpcmShape shape = kiln_adpcm_shape(blocks);
    if (!shape.looped || !shape.loop_marked)
        return (LoopReport){INFINITY, INFINITY};
    const size_t body = shape.end - shape.loop_start;
    const double length = (double)(source->loop.end - source->loop.start);
    const double repeats = round((double)body * FRAMES / rate * source->rate / length);
    const double step = repeats * length / ((double)body * FRAMES);
    const int16_t *played = voice_play(job->arena, blocks, KILN_ADPCM_PS1, (KilnAdpcmHistory){0},
                                       shape.end + body + SEAM_BLOCKS);

    double looped = 0, straight = 0;
    for (size_t seam = shape.end; seam <= shape.end + body; seam += body) {
        const double first = ((double)seam - 1 - SEAM_BLOCKS) * FRAMES; // less the opening block
        int16_t around[SETTLE + HEARD + 2 * EMPHASIS_MARGIN], wanted[SETTLE + HEARD];
        for (size_t i = 0; i < KILN_COUNT(around); i++)
            around[i] = (int16_t)lround(level_at(
                source, (first - SETTLE - EMPHASIS_MARGIN + (double)i) * step, fmin(1, 1 / step)));
        memcpy(wanted, around + EMPHASIS_MARGIN, sizeof wanted);
        if (match == MATCH_HEARD)
            emphasise_baseline(around + EMPHASIS_MARGIN, 1, KILN_COUNT(wanted), rate == 44100,
                               wanted);
        const EncodedSample plain =
            sample_encode(job, &(Sound){wanted, KILN_COUNT(wanted), 1, source->rate},
                          &(SampleSettings){.no_lead = true, .match = MATCH_STORED});
        const int16_t *unlooped = voice_play(job->arena, plain.blocks, KILN_ADPCM_PS1,
                                             (KilnAdpcmHistory){0}, KILN_COUNT(wanted) / FRAMES);
        straight = fmax(straight, loudest_error(wanted + SETTLE, unlooped + SETTLE, HEARD));
        looped = fmax(
            looped, loudest_error(wanted + SETTLE, played + (seam - SEAM_BLOCKS) * FRAMES, HEARD));
    }
    return (LoopReport){1200 * log2(step * rate / source->rate), 10 * log10(looped / straight)};
}
