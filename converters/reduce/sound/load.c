#include "converters/reduce/sound/load.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "converters/base/maths.h"
#include "converters/read/sound/file.h"

static const float FULL_SCALE = 32768;
static const float SILENCE = 0.001F;     // of the peak: what --trim drops
static const float AUDIBLE_CLIP = 1.26F; // 2 dB over full scale; lossy files reach that unaided

struct SoundDecoder {
    SoundFile file;
    unsigned channels;
    float mix[SOUND_MAX_CHANNELS][SOUND_MAX_CHANNELS]; // [to][from]
    size_t first, end;                                 // the file's frames that are used
    LoopDirection direction;
    size_t left; // frames still to give
    float gain;
    bool direct; // the file's samples need no change
    float peak;  // of what was given so far

    Resampler *resampler; // or NULL
    ResampleQuality quality;
    float *raw, *mixed; // a piece each
};

bool sound_parse_loop(const char *text, void *setting) {
    LoopSetting *loop = setting;
    *loop = (LoopSetting){text_in_list(text, "none false") ? LOOP_NONE
                          : text_in_list(text, "file")     ? LOOP_FROM_FILE
                                                           : LOOP_GIVEN};
    if (loop->choice != LOOP_GIVEN || text_in_list(text, "true"))
        return true;
    char *rest;
    loop->given.start = strtoull(text, &rest, 10);
    if (*rest == ':' && isdigit((unsigned char)rest[1])) {
        loop->given.end = strtoull(rest + 1, &rest, 10);
        if (!loop->given.end)
            return false;
    }
    return isdigit((unsigned char)*text) && !*rest;
}

// The side, left, right or centre, of each channel of a surround file.
static const char *sides(const SF_INFO *info) {
    static const char *const wave[] = {"LRC", "LRLR", "LRCLR", "LRCCLR", "LRCCCLR", "LRCCLRLR"};
    static const char *const ogg[] = {"LCR", "LRLR", "LCRLR", "LCRLRC", "LCRLRCC", "LCRLRLRC"};
    if (info->channels < 3 || info->channels > 8)
        return NULL;
    const int row = info->channels - 3;
    return (info->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG ? ogg[row] : wave[row];
}

// Each channel is a weighted mean, so that mixing cannot clip.
static void plan_mix(SoundDecoder *decoder) {
    const unsigned sources = (unsigned)decoder->file.info.channels;
    const unsigned shared = KILN_MIN(sources, decoder->channels);
    const char *side = decoder->channels == 2 ? sides(&decoder->file.info) : NULL;
    for (unsigned to = 0; to < decoder->channels; to++) {
        float *weights = decoder->mix[to];
        float total = 0;
        for (unsigned from = 0; from < sources; from++) {
            const bool own = side ? side[from] == "LR"[to] : from % shared == to % shared;
            weights[from] = own ? 1 : side && side[from] == 'C' ? (float)(ROOT_2 / 2) : 0;
            total += weights[from];
        }
        for (unsigned from = 0; from < sources; from++)
            weights[from] /= total;
    }
}

static const float *next_mixed(void *context, size_t wanted) {
    SoundDecoder *decoder = context;
    const size_t sources = (size_t)decoder->file.info.channels;
    const size_t channels = decoder->channels;
    const size_t frames = KILN_MIN(wanted, decoder->end - decoder->file.position);
    float *levels = sources == channels ? decoder->raw : decoder->mixed;
    if (!sound_file_read_floats(&decoder->file, decoder->raw, frames))
        return NULL;
    memset(levels + frames * channels, 0, (wanted - frames) * channels * sizeof *levels);
    for (size_t to = 0; sources != channels && to < channels; to++) {
        const float *weights = decoder->mix[to];
        for (size_t frame = 0; frame < frames; frame++) {
            float sum = 0;
            for (size_t from = 0; from < sources; from++)
                sum += weights[from] * decoder->raw[frame * sources + from];
            decoder->mixed[frame * channels + to] = sum;
        }
    }
    return levels;
}

// The next frames, at most a piece, mixed and at the final rate. Gives NULL on failure.
static const float *next_ready(SoundDecoder *decoder, size_t frames) {
    return decoder->resampler ? resampler_pull(decoder->resampler, frames, next_mixed, decoder)
                              : next_mixed(decoder, frames);
}

// Goes to the first frame that is used, from where `frames` frames will be given at `rate`.
static bool start(SoundDecoder *decoder, unsigned rate, size_t frames) {
    const unsigned file_rate = (unsigned)decoder->file.info.samplerate;
    Arena *arena = decoder->file.job->arena;
    resampler_release(arena, decoder->resampler);
    decoder->resampler = rate == file_rate ? NULL
                                           : resampler_new(arena, file_rate, rate,
                                                           decoder->channels, decoder->quality);
    decoder->left = frames;
    return sound_file_restart(&decoder->file, decoder->first);
}

typedef struct {
    float peak;
    size_t first, end; // of the frames that are above the threshold
} Loudness;

static bool scan(SoundDecoder *decoder, unsigned rate, size_t frames, float threshold,
                 Loudness *loudness) {
    *loudness = (Loudness){0};
    if (!start(decoder, rate, frames))
        return false;
    for (size_t done = 0; done < frames; done += RESAMPLER_PIECE) {
        const size_t count = KILN_MIN(frames - done, RESAMPLER_PIECE);
        const float *samples = next_ready(decoder, count);
        if (!samples)
            return false;
        for (size_t frame = 0; frame < count; frame++) {
            for (size_t channel = 0; channel < decoder->channels; channel++) {
                const float level = fabsf(*samples++);
                loudness->peak = KILN_MAX(loudness->peak, level);
                loudness->first =
                    level > threshold && !loudness->end ? done + frame : loudness->first;
                loudness->end = level > threshold ? done + frame + 1 : loudness->end;
            }
        }
    }
    return true;
}

static bool trim(SoundDecoder *decoder, SoundLoop *loop) {
    const unsigned rate = (unsigned)decoder->file.info.samplerate;
    Loudness loudness;
    if (!scan(decoder, rate, decoder->end, INFINITY, &loudness) ||
        !scan(decoder, rate, decoder->end, loudness.peak * SILENCE, &loudness))
        return false;
    decoder->first = loop->end ? KILN_MIN(loudness.first, loop->start) : loudness.first;
    decoder->end = KILN_MAX(KILN_MAX(loudness.end, loop->end), decoder->first + 1);
    if (loop->end)
        *loop = (SoundLoop){loop->start - decoder->first, loop->end - decoder->first};
    return true;
}

static bool choose_loop(SoundDecoder *decoder, const LoopSetting *setting, SoundLoop *loop) {
    const SoundFile *file = &decoder->file;
    const bool given = setting->choice == LOOP_GIVEN;
    *loop = setting->choice == LOOP_FROM_FILE ? file->loop : (SoundLoop){0};
    if (given)
        *loop = (SoundLoop){setting->given.start,
                            setting->given.end ? setting->given.end : decoder->end};
    else
        decoder->direction = file->direction;
    if ((loop->start || loop->end) && (loop->start >= loop->end || loop->end > decoder->end))
        return job_fail(file->job, file->source.path,
                        "%s loop from frame %zu to %zu does not lie inside its %zu frames; %s",
                        given ? "the" : "its own", loop->start, loop->end, decoder->end,
                        given ? "count frames at the file's own rate"
                              : "mend it, or give --loop START:END or --loop none");
    return true;
}

static bool within_limits(const SoundFile *file) {
    const SF_INFO *info = &file->info;
    if (info->channels > SOUND_MAX_CHANNELS)
        return job_fail(file->job, file->source.path,
                        "has %d channels, and the limit is %d; mix it down", info->channels,
                        SOUND_MAX_CHANNELS);
    if (info->samplerate < SOUND_MIN_RATE || info->samplerate > SOUND_MAX_RATE)
        return job_fail(file->job, file->source.path, "has a rate of %d Hz, outside %d to %d",
                        info->samplerate, SOUND_MIN_RATE, SOUND_MAX_RATE);
    if (info->frames / info->samplerate >= SOUND_MAX_SECONDS)
        return job_fail(file->job, file->source.path,
                        "lasts %.1f hours, and the limit is %d; split it",
                        (double)info->frames / info->samplerate / 3600, SOUND_MAX_SECONDS / 3600);
    return true;
}

// What was asked for, else the file's own within the limit, if there is one.
static unsigned chosen(int asked, int own, int limit) {
    return (unsigned)(asked ? asked : limit ? KILN_MIN(own, limit) : own);
}

static size_t at_rate(size_t frames, unsigned from, unsigned to) {
    return (size_t)(((uint64_t)frames * to + from / 2) / from);
}

static void choose_rate(SoundStream *stream, const SoundSettings *settings) {
    Sound *sound = &stream->sound;
    const unsigned from = stream->file_rate;
    stream->wanted_rate = chosen(settings->rate, (int)from, settings->max_rate);
    sound->rate = sound->loop.end && settings->loop_keeps_rate ? from : stream->wanted_rate;
    sound->frames =
        KILN_MAX(at_rate(stream->decoder->end - stream->decoder->first, from, sound->rate), 1);
    if (sound->loop.end) {
        const size_t length =
            KILN_MAX(at_rate(sound->loop.end - sound->loop.start, from, sound->rate), 1);
        const size_t start =
            KILN_MIN(at_rate(sound->loop.start, from, sound->rate), sound->frames - length);
        sound->loop = (SoundLoop){start, start + length};
    }
}

bool sound_open(Job *job, const char *path, const SoundSettings *settings, SoundStream *stream) {
    SoundDecoder *decoder = ARENA_NEW(job->arena, SoundDecoder, 1);
    const SF_INFO *info = &decoder->file.info;
    if (!sound_file_open(job, path, &decoder->file) || !within_limits(&decoder->file))
        return false;
    decoder->quality = settings->quality;
    decoder->channels = chosen(settings->channels, info->channels, settings->max_channels);
    decoder->end = (size_t)info->frames;
    plan_mix(decoder);
    decoder->raw =
        arena_resize(job->arena, NULL, (size_t)info->channels * RESAMPLER_PIECE, sizeof(float));
    decoder->mixed =
        arena_resize(job->arena, NULL, (size_t)decoder->channels * RESAMPLER_PIECE, sizeof(float));
    *stream = (SoundStream){.sound = {.channels = decoder->channels},
                            .file_rate = (unsigned)info->samplerate,
                            .file_channels = (unsigned)info->channels,
                            .root_key = decoder->file.root_key,
                            .decoder = decoder};

    Sound *sound = &stream->sound;
    if (!choose_loop(decoder, &settings->loop, &sound->loop) ||
        (settings->trim && !trim(decoder, &sound->loop)))
        return false;
    choose_rate(stream, settings);
    Loudness loudness = {0};
    if (settings->normalize && !scan(decoder, sound->rate, sound->frames, INFINITY, &loudness))
        return false;
    const double scale = loudness.peak > 1e-10F ? INT16_MAX / loudness.peak : FULL_SCALE;
    decoder->gain = (float)(scale * exact_pow(10, settings->gain / 20));
    decoder->direct = decoder->gain == FULL_SCALE && sound->rate == stream->file_rate &&
                      sound->channels == stream->file_channels &&
                      sound_file_is_16_bit(&decoder->file);
    return start(decoder, sound->rate, sound->frames);
}

void sound_close(const SoundStream *stream) {
    SoundDecoder *decoder = stream->decoder;
    Arena *arena = decoder->file.job->arena;
    resampler_release(arena, decoder->resampler);
    decoder->resampler = NULL;
    sound_file_close(&decoder->file);
    arena_release(arena, decoder->raw);
    arena_release(arena, decoder->mixed);
    decoder->raw = decoder->mixed = NULL;
    decoder->left = 0;
}

bool sound_read(const SoundStream *stream, int16_t *samples, size_t frames) {
    SoundDecoder *decoder = stream->decoder;
    const size_t channels = decoder->channels;
    const size_t count = KILN_MIN(frames, decoder->left);
    memset(samples + count * channels, 0, (frames - count) * channels * sizeof *samples);
    decoder->left -= count;
    if (decoder->direct)
        return !count || sound_file_read_shorts(&decoder->file, samples, count);

    for (size_t done = 0; done < count; done += RESAMPLER_PIECE) {
        const size_t piece = KILN_MIN(count - done, RESAMPLER_PIECE);
        const float *levels = next_ready(decoder, piece);
        if (!levels)
            return false;
        const float peak =
            resampler_quantise(levels, decoder->gain, samples + done * channels, piece * channels);
        decoder->peak = fmaxf(decoder->peak, peak / FULL_SCALE);
    }
    if (count && !decoder->left && decoder->peak > AUDIBLE_CLIP)
        job_warn(
            decoder->file.job, decoder->file.source.path,
            "its peak is %.1f dB over full scale and was clipped; lower --gain or use --normalize",
            20 * exact_log10((double)decoder->peak));
    return true;
}

// Hardware only loops forwards, so the way back is written out after the loop.
static int16_t *unfold_loop(Arena *arena, int16_t *samples, Sound *sound, LoopDirection direction) {
    const SoundLoop loop = sound->loop;
    const size_t channels = sound->channels;
    const size_t turning = direction == LOOP_BOTH_WAYS; // the end frames are not played twice
    const size_t added = loop.end - loop.start - 2 * turning;
    samples = arena_resize(arena, samples, (loop.end + added) * channels, sizeof *samples);
    for (size_t i = 0; i < added; i++)
        memcpy(samples + (loop.end + i) * channels,
               samples + (loop.end - 1 - turning - i) * channels, channels * sizeof *samples);
    sound->frames = loop.end + added;
    sound->loop = (SoundLoop){turning ? loop.start : loop.end, sound->frames};
    return samples;
}

bool sound_read_all(SoundStream *stream) {
    Sound *sound = &stream->sound;
    const SoundDecoder *decoder = stream->decoder;
    Job *job = decoder->file.job;
    const size_t count = sound->frames * sound->channels;
    if (count > SOUND_MAX_LOADED)
        return job_fail(job, decoder->file.source.path,
                        "would take %s of memory, and the limit is %s; split it or lower the rate",
                        text_size(job->arena, 2 * (uint64_t)count),
                        text_size(job->arena, 2 * (uint64_t)SOUND_MAX_LOADED));
    int16_t *samples = arena_resize(job->arena, NULL, count, sizeof *samples);
    if (!sound_read(stream, samples, sound->frames))
        return false;
    if (decoder->direction != LOOP_FORWARD && sound->loop.end > sound->loop.start + 2)
        samples = unfold_loop(job->arena, samples, sound, decoder->direction);
    sound->samples = samples;
    sound_close(stream);
    return true;
}

bool sound_load(Job *job, const char *path, const SoundSettings *settings, Sound *sound) {
    SoundStream stream;
    if (!sound_open(job, path, settings, &stream) || !sound_read_all(&stream))
        return false;
    *sound = stream.sound;
    return true;
}
