#include "converters/ps1/video/soundtrack.h"

#include <string.h>

#include "converters/base/maths.h"
#include "converters/base/path.h"
#include "converters/read/video/ffmpeg.h"
#include "converters/reduce/sound/encoder.h"

enum { BATCH_SECTORS = 32, BATCH_SAMPLES = BATCH_SECTORS * KILN_XA_MAX_UNITS * KILN_ADPCM_FRAMES };

struct Soundtrack {
    Job *job;
    const char *path;
    SoundStream file; // or, with no decoder, `ffmpeg`
    FfmpegStream ffmpeg;
    double gain; // of ffmpeg's samples
    uint8_t coding_byte;
    KilnXaCoding coding;
    AdpcmCoding adpcm;
    AdpcmRun runs[2];
    uint64_t sectors_given, frames_heard; // the second counts no silence that was added
    int16_t samples[BATCH_SAMPLES];
    KilnAdpcmUnit units[BATCH_SECTORS * KILN_XA_MAX_UNITS];
};

static bool open_source(Soundtrack *track, const SoundSettings *settings, unsigned *sides) {
    if (path_has_extension(track->path, SOUND_EXTENSIONS)) {
        SoundSettings loading = *settings;
        loading.loop.choice = LOOP_NONE;
        loading.max_channels = 2;
        loading.quality = RESAMPLE_ADPCM;
        if (!sound_open(track->job, track->path, &loading, &track->file))
            return false;
        *sides = track->file.sound.channels;
        track->frames_heard = track->file.sound.frames;
        return true;
    }
    FfmpegProbe probe;
    if (!ffmpeg_probe(track->job, track->path, &probe))
        return false;
    if (!probe.sound_channels)
        return job_fail(track->job, track->path, "holds no sound");
    *sides = settings->channels ? (unsigned)settings->channels : probe.sound_channels;
    track->gain = exact_pow(10, settings->gain / 20);
    return ffmpeg_open_sound(track->job, track->path, (unsigned)settings->rate, *sides,
                             &track->ffmpeg);
}

Soundtrack *soundtrack_open(Job *job, const char *path, const SoundSettings *settings,
                            Effort effort) {
    Soundtrack *track = ARENA_NEW(job->arena, Soundtrack, 1);
    unsigned sides;
    track->job = job;
    track->path = path;
    if (!open_source(track, settings, &sides))
        return NULL;
    track->coding_byte = (uint8_t)((sides == 2 ? KILN_XA_STEREO : 0) |
                                   (settings->rate == KILN_XA_LOW_RATE ? KILN_XA_HALF_RATE : 0));
    track->coding = kiln_xa_coding(track->coding_byte);
    track->adpcm =
        (AdpcmCoding){.effort = effort, .bits = track->coding.bits, .filters = KILN_XA_FILTERS};
    const size_t blocks = BATCH_SECTORS * (size_t)track->coding.blocks;
    for (size_t side = 0; side < sides; side++)
        track->runs[side] = (AdpcmRun){
            .signal = {.samples = track->samples + side,
                       .stride = sides,
                       .frames = blocks * KILN_ADPCM_FRAMES},
            .blocks = blocks,
            .units = track->units + side * blocks,
            .history_unknown = true, // the drive keeps its own from whatever it played before
        };
    return track;
}

uint8_t soundtrack_coding(const Soundtrack *track) {
    return track->coding_byte;
}

static bool read_batch(Soundtrack *track) {
    if (track->file.decoder)
        return sound_read(&track->file, track->samples, BATCH_SAMPLES / track->coding.sides);
    size_t size;
    memset(track->samples, 0, sizeof track->samples);
    if (!ffmpeg_read(&track->ffmpeg, track->samples, sizeof track->samples, &size))
        return false;
    for (int16_t *sample = track->samples; sample < track->samples + size / 2; sample++) {
        const double level = (int16_t)kiln_le16((const uint8_t *)sample) * track->gain;
        *sample = (int16_t)KILN_CLAMP(level, INT16_MIN, INT16_MAX);
    }
    track->frames_heard += size / 2 / track->coding.sides;
    return true;
}

bool soundtrack_next(Soundtrack *track, uint8_t data[KILN_CD_FORM2_BYTES]) {
    const size_t block = (size_t)(track->sectors_given++ % BATCH_SECTORS) * track->coding.blocks;
    if (!block) {
        if (!read_batch(track))
            return false;
        adpcm_encode(track->job, &track->adpcm, track->runs, track->coding.sides);
        track->runs[0].history_unknown = track->runs[1].history_unknown = false;
    }
    const KilnAdpcmUnit *const sides[2] = {track->runs[0].units + block,
                                           track->runs[track->coding.sides - 1].units + block};
    kiln_xa_pack(&track->coding, sides, data);
    return true;
}

bool soundtrack_finish(Soundtrack *track) {
    while (track->ffmpeg.program)
        if (!read_batch(track))
            return false;
    const double kept = (double)track->sectors_given * track->coding.blocks * KILN_ADPCM_FRAMES;
    const double lost = ((double)track->frames_heard - kept) / track->coding.rate;
    if (lost > 0.25)
        job_warn(
            track->job, track->path,
            "the last %.1f seconds of its sound outlast the picture and are left out; hold the "
            "last frame for longer to keep them",
            lost);
    return true;
}
