#include "converters/reduce/sound/mix.h"

#include "converters/base/maths.h"

enum {
    PIECE = 1024,
    STRIDE = 3,         // one frame in this many counts toward the powers
    ENOUGH_SECONDS = 20 // of a lossy file that mixes well, which is slow to decode twice
};

// Of the loudest source's power. The mean of two unrelated channels has half.
static const double LEAST_KEPT = 0.4;

typedef struct {
    double products[MIX_MAX_CHANNELS][MIX_MAX_CHANNELS]; // summed over the frames
    float peaks[MIX_MAX_CHANNELS];
} Survey;

// The side, left, right or centre, of each channel of a surround file.
static const char *sides(const SF_INFO *info) {
    static const char *const wave[] = {"LRC", "LRLR", "LRCLR", "LRCCLR", "LRCCCLR", "LRCCLRLR"};
    static const char *const ogg[] = {"LCR", "LRLR", "LCRLR", "LCRLRC", "LCRLRCC", "LCRLRLRC"};
    if (info->channels < 3 || info->channels > 8)
        return NULL;
    const int row = info->channels - 3;
    return (info->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG ? ogg[row] : wave[row];
}

static void plan_means(const SF_INFO *info, ChannelMix *mix) {
    const size_t shared = KILN_MIN(mix->sources, mix->channels);
    const char *side = mix->channels == 2 ? sides(info) : NULL;
    for (size_t to = 0; to < mix->channels; to++) {
        float *weights = mix->weights[to];
        float total = 0;
        for (size_t from = 0; from < mix->sources; from++) {
            const bool own = side ? side[from] == "LR"[to] : from % shared == to % shared;
            weights[from] = side && side[from] == 'C' ? (float)(ROOT_2 / 2) : (float)own;
            total += weights[from];
        }
        for (size_t from = 0; from < mix->sources; from++)
            weights[from] /= total;
    }
}

static void survey_piece(Survey *survey, const float *levels, size_t sources, size_t frames) {
    for (size_t a = 0; a < sources; a++) {
        for (size_t b = 0; b <= a; b++) {
            double sum = 0;
            for (size_t at = 0; at < frames * sources; at += STRIDE * sources)
                sum += (double)levels[at + a] * levels[at + b];
            survey->products[a][b] += sum;
            survey->products[b][a] = survey->products[a][b];
        }
        float peak = survey->peaks[a];
        for (size_t at = a; at < frames * sources; at += sources)
            peak = KILN_MAX(fabsf(levels[at]), peak);
        survey->peaks[a] = peak;
    }
}

static size_t loudest_source(const Survey *survey, const float *weights, size_t sources) {
    size_t loudest = 0;
    for (size_t from = 1; from < sources; from++)
        if (weights[from] != 0 && (weights[loudest] == 0 || survey->products[from][from] >
                                                                survey->products[loudest][loudest]))
            loudest = from;
    return loudest;
}

// The mix's power over its loudest source's; NAN in silence.
static double kept_share(const Survey *survey, const float *weights, size_t sources) {
    const size_t loudest = loudest_source(survey, weights, sources);
    double power = 0;
    for (size_t a = 0; a < sources; a++)
        for (size_t b = 0; b < sources; b++)
            power += (double)weights[a] * weights[b] * survey->products[a][b];
    return survey->products[loudest][loudest] > 0 ? power / survey->products[loudest][loudest]
                                                  : NAN;
}

static bool keeps_level(const Survey *survey, const ChannelMix *mix) {
    bool keeps = true;
    for (size_t to = 0; to < mix->channels; to++)
        keeps &= kept_share(survey, mix->weights[to], mix->sources) >= LEAST_KEPT;
    return keeps;
}

// One gain serves all channels, to keep their balance, and it never makes one clip.
static void restore_level(const Survey *survey, ChannelMix *mix) {
    double gain = INFINITY;
    for (size_t to = 0; to < mix->channels; to++) {
        float *weights = mix->weights[to];
        const size_t loudest = loudest_source(survey, weights, mix->sources);
        const bool weak = kept_share(survey, weights, mix->sources) < LEAST_KEPT;
        double peak = 0;
        for (size_t from = 0; from < mix->sources; from++) {
            const double least =
                0.2 * sqrt(survey->products[from][from] * survey->products[loudest][loudest]);
            peak += weights[from] * survey->peaks[from];
            if (weak && survey->products[from][loudest] < -least)
                weights[from] = -weights[from];
        }
        const double share = kept_share(survey, weights, mix->sources);
        if (share > 0)
            gain = fmin(gain, weak ? fmin(1 / sqrt(share), 1 / peak) : 1);
    }
    for (size_t to = 0; to < mix->channels && gain > 1 && gain < INFINITY; to++)
        for (size_t from = 0; from < mix->sources; from++)
            mix->weights[to][from] *= (float)gain;
}

bool mix_plan(SoundFile *file, size_t channels, ChannelMix *mix) {
    *mix = (ChannelMix){.sources = (size_t)file->info.channels, .channels = channels};
    plan_means(&file->info, mix);
    if (mix->sources <= channels)
        return true;
    if (!sound_file_restart(file, 0))
        return false;
    const size_t frames = (size_t)file->info.frames;
    const size_t enough =
        sound_file_is_lossless(file) ? frames : (size_t)file->info.samplerate * ENOUGH_SECONDS;
    float *levels = arena_resize(file->job->arena, NULL, PIECE * mix->sources, sizeof *levels);
    Survey survey = {0};
    for (size_t done = 0; done < frames && (done < enough || !keeps_level(&survey, mix));
         done += PIECE) {
        const size_t count = KILN_MIN(frames - done, PIECE);
        if (!sound_file_read_floats(file, levels, count))
            return false;
        survey_piece(&survey, levels, mix->sources, count);
    }
    arena_release(file->job->arena, levels);
    restore_level(&survey, mix);
    return true;
}

void mix_frames(const ChannelMix *mix, const float *from, float *to, size_t frames) {
    for (size_t channel = 0; channel < mix->channels; channel++) {
        const float *weights = mix->weights[channel];
        for (size_t frame = 0; frame < frames; frame++) {
            float sum = 0;
            for (size_t source = 0; source < mix->sources; source++)
                sum += weights[source] * from[frame * mix->sources + source];
            to[frame * mix->channels + channel] = sum;
        }
    }
}
