#include "converters/reduce/sound/load.h"

#include <stdlib.h>
#include <string.h>

#include "converters/base/maths.h"
#include "converters/read/sound/mp3.h"
#include "converters/read/sound/wav.h"
#include "converters/reduce/sound/loops.h"
#include "converters/reduce/sound/mix.h"

_Static_assert((int)SOUND_MAX_CHANNELS == MIX_MAX_CHANNELS, "a mix takes any sound");

enum { LONGEST_COUNTED_SECONDS = 120 }; // a loop that repeats for longer is meant to be endless

static const float FULL_SCALE = 32768;
static const float SILENCE = 0.001F;     // of the peak: what --trim drops
static const float AUDIBLE_CLIP = 1.26F; // 2 dB over full scale; lossy files reach that unaided

struct SoundDecoder {
    SoundFile file;
    unsigned channels;
    ChannelMix mix;
    size_t first, end; // the file's frames that are used
    LoopDirection direction;
    double tail_seconds; // after an endless loop
    size_t passes;       // of the loop; 0 for ever
    const int16_t *held; // what is left to give, if it all had to be read at once
    size_t left;         // frames still to give
    float gain;
    bool direct; // the file's samples need no change
    float peak;  // of what was given so far

    Resampler *resampler; // or NULL
    ResampleQuality quality;
    float *raw, *mixed; // a piece each
};

bool sound_parse_loop(const char *text, void *setting) {
    LoopSetting *loop = setting;
    static const char *const names[] = {
        [LOOP_FROM_FILE] = "file", [LOOP_NONE] = "none false", [LOOP_FROM_CUE] = "cue"};
    *loop = (LoopSetting){0};
    while (loop->choice < LOOP_GIVEN && !text_in_list(text, names[loop->choice]))
        loop->choice++;
    if (loop->choice != LOOP_GIVEN || text_in_list(text, "true"))
        return true;
    char *rest;
    loop->given.start = strtoull(text, &rest, 10);
    if (*rest == ':' && is_digit(rest[1])) {
        loop->given.end = strtoull(rest + 1, &rest, 10);
        if (!loop->given.end)
            return false;
    }
    return is_digit(*text) && !*rest;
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
    if (sources != channels)
        mix_frames(&decoder->mix, decoder->raw, decoder->mixed, frames);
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
} Extent;

static bool scan(SoundDecoder *decoder, unsigned rate, size_t frames, float threshold,
                 Extent *extent) {
    *extent = (Extent){0};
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
                extent->peak = KILN_MAX(extent->peak, level);
                extent->first = level > threshold && !extent->end ? done + frame : extent->first;
                extent->end = level > threshold ? done + frame + 1 : extent->end;
            }
        }
    }
    return true;
}

static bool trim(SoundDecoder *decoder, SoundLoop *loop) {
    const unsigned rate = (unsigned)decoder->file.info.samplerate;
    Extent extent;
    if (!scan(decoder, rate, decoder->end, INFINITY, &extent) ||
        !scan(decoder, rate, decoder->end, extent.peak * SILENCE, &extent))
        return false;
    decoder->first = loop->end ? KILN_MIN(extent.first, loop->start) : extent.first;
    decoder->end = KILN_MAX(KILN_MAX(extent.end, loop->end), decoder->first + 1);
    if (loop->end)
        *loop = (SoundLoop){loop->start - decoder->first, loop->end - decoder->first};
    return true;
}

static bool check_loop(const SoundDecoder *decoder, SoundLoop loop, bool given) {
    const SoundFile *file = &decoder->file;
    if ((loop.start || loop.end) && (loop.start >= loop.end || loop.end > decoder->end))
        return job_fail(file->job, file->source.path,
                        "%s loop from frame %zu to %zu does not lie inside its %zu frames; %s",
                        given ? "the" : "its own", loop.start, loop.end, decoder->end,
                        given ? "count frames at the file's own rate"
                              : "mend it, or give --loop START:END or --loop none");
    return true;
}

static bool take_own_loop(SoundDecoder *decoder, SoundLoop *loop) {
    const SoundMarkers *markers = &decoder->file.markers;
    *loop = markers->passes == 1 ? (SoundLoop){0} : markers->loop;
    if (!check_loop(decoder, *loop, false))
        return false;
    const uint64_t length = loop->end - loop->start;
    const uint64_t longest = (uint64_t)decoder->file.info.samplerate * LONGEST_COUNTED_SECONDS;
    decoder->passes = length && length * markers->passes <= longest ? markers->passes : 0;
    decoder->direction = length > 2 ? markers->direction : LOOP_FORWARD;
    return !length || decoder->direction != LOOP_FORWARD || loop_mend_end(&decoder->file, loop);
}

static bool choose_loop(SoundDecoder *decoder, const LoopSetting *setting, SoundLoop *loop) {
    const SoundFile *file = &decoder->file;
    switch (setting->choice) {
    case LOOP_FROM_FILE:
        return take_own_loop(decoder, loop);
    case LOOP_FROM_CUE:
        *loop = file->markers.cue;
        return loop->end ||
               job_fail(
                   file->job, file->source.path,
                   "has no cue point or marker for --loop cue; add one, or give --loop START:END");
    case LOOP_GIVEN:
        *loop = (SoundLoop){setting->given.start,
                            setting->given.end ? setting->given.end : decoder->end};
        return check_loop(decoder, *loop, true);
    default:
        return true;
    }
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
    if (asked)
        return (unsigned)asked;
    return (unsigned)(limit ? KILN_MIN(own, limit) : own);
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

// `decoder` has its file open.
static bool open_stream(SoundDecoder *decoder, const SoundSettings *settings, SoundStream *stream) {
    Job *job = decoder->file.job;
    const SF_INFO *info = &decoder->file.info;
    if (!within_limits(&decoder->file))
        return false;
    decoder->quality = settings->quality;
    decoder->channels = chosen(settings->channels, info->channels, settings->max_channels);
    decoder->end = (size_t)info->frames;
    if (!mix_plan(&decoder->file, decoder->channels, &decoder->mix))
        return false;
    decoder->raw =
        arena_resize(job->arena, NULL, (size_t)info->channels * RESAMPLER_PIECE, sizeof(float));
    decoder->mixed =
        arena_resize(job->arena, NULL, (size_t)decoder->channels * RESAMPLER_PIECE, sizeof(float));
    *stream = (SoundStream){.sound = {.channels = decoder->channels},
                            .file_rate = (unsigned)info->samplerate,
                            .file_channels = (unsigned)info->channels,
                            .root_key = decoder->file.markers.root_key,
                            .root_cents = decoder->file.markers.cents,
                            .decoder = decoder};

    Sound *sound = &stream->sound;
    if (!choose_loop(decoder, &settings->loop, &sound->loop) ||
        (settings->trim && !trim(decoder, &sound->loop)))
        return false;
    choose_rate(stream, settings);
    if (sound->loop.end && !decoder->passes)
        decoder->tail_seconds = (double)(sound->frames - sound->loop.end) / sound->rate;
    Extent extent = {0};
    if (settings->normalize && !scan(decoder, sound->rate, sound->frames, INFINITY, &extent))
        return false;
    const double scale = extent.peak > 1e-10F ? INT16_MAX / extent.peak : FULL_SCALE;
    decoder->gain = (float)(scale * exact_pow(10, settings->gain / 20));
    decoder->direct = decoder->gain == FULL_SCALE && sound->rate == stream->file_rate &&
                      sound->channels == stream->file_channels &&
                      sound_file_is_16_bit(&decoder->file);
    return start(decoder, sound->rate, sound->frames);
}

static bool fits_memory(Job *job, const char *path, const Sound *sound) {
    const uint64_t count = (uint64_t)sound->frames * sound->channels;
    return count <= SOUND_MAX_LOADED ||
           job_fail(job, path,
                    "would take %s of memory, and the limit is %s; split it or lower the rate",
                    text_size(job->arena, 2 * count),
                    text_size(job->arena, 2 * (uint64_t)SOUND_MAX_LOADED));
}

// Each is brought to the highest rate and the most channels among them.
static bool join_streams(SoundFile *file, const Mp3Streams *streams) {
    Job *job = file->job;
    const char *path = file->source.path;
    SoundSettings settings = {0};
    for (size_t i = 0; i < streams->count; i++) {
        settings.rate = KILN_MAX(settings.rate, (int)streams->items[i].rate);
        settings.channels = KILN_MAX(settings.channels, (int)streams->items[i].channels);
    }
    KilnBytes bytes;
    if (!source_bytes(job, &file->source, &bytes))
        return false;
    sound_file_close(file);
    KilnWriter samples = arena_writer(job->arena);
    Sound whole = {.channels = (unsigned)settings.channels, .rate = (unsigned)settings.rate};
    for (const Mp3Stream *mp3 = streams->items; mp3 < streams->items + streams->count; mp3++) {
        SoundDecoder *decoder = ARENA_NEW(job->arena, SoundDecoder, 1);
        SoundStream stream;
        const KilnBytes own =
            kiln_slice(bytes, mp3->start, KILN_MIN(mp3->end, bytes.size) - mp3->start);
        if (!sound_file_open(job, source_in_memory(path, own), &decoder->file) ||
            !open_stream(decoder, &settings, &stream))
            return false;
        whole.frames += stream.sound.frames;
        if (!fits_memory(job, path, &whole) ||
            !sound_read(&stream,
                        (int16_t *)kiln_write_space(&samples, stream.sound.frames * whole.channels *
                                                                  sizeof(int16_t)),
                        stream.sound.frames))
            return false;
        sound_close(&stream);
    }
    whole.samples = (const int16_t *)samples.data;
    const KilnBytes wav = wav_bytes(job->arena, &whole);
    arena_release(job->arena, samples.data);
    return sound_file_open(job, source_in_memory(path, wav), file);
}

static bool write_out_loop(SoundStream *stream) {
    SoundDecoder *decoder = stream->decoder;
    if (!sound_read_all(stream))
        return false;
    const Sound plain = stream->sound;
    Arena *arena = decoder->file.job->arena;
    stream->sound = loop_write_out(arena, &plain, decoder->direction, decoder->passes);
    arena_release(arena, plain.samples);
    decoder->held = stream->sound.samples;
    decoder->left = stream->sound.frames;
    stream->sound.samples = NULL;
    return true;
}

bool sound_open(Job *job, const char *path, const SoundSettings *settings, SoundStream *stream) {
    SoundDecoder *decoder = ARENA_NEW(job->arena, SoundDecoder, 1);
    SoundFile *file = &decoder->file;
    Source source;
    Mp3Streams streams = {0};
    if (!source_open(job, path, &source) || !sound_file_open(job, source, file) ||
        (file->is_mp3 && !mp3_find_streams(job, &file->source, &streams)) ||
        (streams.count > 1 && !join_streams(file, &streams)) ||
        !open_stream(decoder, settings, stream))
        return false;
    return (decoder->direction == LOOP_FORWARD && !decoder->passes) || write_out_loop(stream);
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
    if (decoder->held) {
        memcpy(samples, decoder->held, count * channels * sizeof *samples);
        decoder->held += count * channels;
        return true;
    }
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

bool sound_read_all(SoundStream *stream) {
    Sound *sound = &stream->sound;
    const SoundDecoder *decoder = stream->decoder;
    Job *job = decoder->file.job;
    if (!fits_memory(job, decoder->file.source.path, sound))
        return false;
    int16_t *samples =
        arena_resize(job->arena, NULL, sound->frames * sound->channels, sizeof *samples);
    if (!sound_read(stream, samples, sound->frames))
        return false;
    sound->samples = samples;
    sound_close(stream);
    return true;
}

void sound_warn_of_tail(const SoundStream *stream) {
    const SoundFile *file = &stream->decoder->file;
    if (stream->decoder->tail_seconds > 0.1)
        job_warn(file->job, file->source.path,
                 "the %.2f s after its loop can never play and were left out; cut them off, or "
                 "keep them with --loop none",
                 stream->decoder->tail_seconds);
}

bool sound_load(Job *job, const char *path, const SoundSettings *settings, Sound *sound) {
    SoundStream stream;
    if (!sound_open(job, path, settings, &stream) || !sound_read_all(&stream))
        return false;
    *sound = stream.sound;
    return true;
}
