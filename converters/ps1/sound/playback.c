#include "converters/ps1/sound/playback.h"

#include <math.h>

#include "converters/read/sound/wav.h"
#include "converters/reduce/sound/interpolator.h"
#include "converters/reduce/sound/sample.h"

Sound playback_outline(KilnAdpcmShape shape, unsigned rate) {
    Sound sound = {
        .frames = (shape.end - shape.first) * KILN_ADPCM_FRAMES, .channels = 1, .rate = rate};
    if (shape.looped)
        sound.loop =
            (SoundLoop){(shape.loop_start - shape.first) * KILN_ADPCM_FRAMES, sound.frames};
    return sound;
}

bool playback_write(Job *job, const char *path, const Sound *sound,
                    const ExportSettings *settings) {
    if (!settings->heard)
        return wav_output(job, path, sound);
    const Sound played = interpolator_play(job->arena, sound, sample_clock(settings->arithmetic));
    const bool written = wav_output(job, path, &played);
    arena_release(job->arena, played.samples);
    return written;
}

bool playback_export(Job *job, const char *path, KilnBytes blocks, unsigned rate,
                     const ExportSettings *settings) {
    const KilnAdpcmShape shape = kiln_adpcm_shape(blocks);
    Sound sound = playback_outline(shape, rate);
    int16_t *samples = arena_resize(job->arena, NULL, sound.frames, sizeof *samples);
    KilnAdpcmHistory history = {0};
    for (size_t block = shape.first; block < shape.end; block++)
        kiln_adpcm_decode(blocks.data + block * KILN_ADPCM_BLOCK_BYTES, settings->arithmetic,
                          &history, samples + (block - shape.first) * KILN_ADPCM_FRAMES);
    sound.samples = samples;
    const bool written = playback_write(job, path, &sound, settings);
    arena_release(job->arena, samples);
    return written;
}

double playback_seconds(size_t frames, unsigned rate) {
    return round(1000 * (double)frames / rate) / 1000;
}

void playback_describe(const Sound *sound, cJSON *facts) {
    cJSON_AddNumberToObject(facts, "rate", sound->rate);
    cJSON_AddNumberToObject(facts, "frames", (double)sound->frames);
    cJSON_AddNumberToObject(facts, "seconds", playback_seconds(sound->frames, sound->rate));
    cJSON_AddBoolToObject(facts, "looped", sound->loop.end != 0);
    if (sound->loop.end) {
        cJSON_AddNumberToObject(facts, "loop_start", (double)sound->loop.start);
        cJSON_AddNumberToObject(facts, "loop_end", (double)sound->loop.end);
    }
}
