#include "converters/reduce/sound/resampler.h"

#include <samplerate.h>
#include <string.h>

#include "converters/base/maths.h"
#include "converters/reduce/sound/resampler_kernel.h"

enum { CACHE_LINE = 64, BESSEL_TERMS = 14, GROUP = 32 };

typedef struct {
    double reach;  // in frames of the lower rate
    double beta;   // the Kaiser window's shape
    double margin; // how far short of the band's end the filter is half way down
    double phases; // in a frame of the lower rate, when they must be blended
} Design;

static const Design designs[] = {
    [RESAMPLE_PCM] = {64, 9.8, 0.047, 512},
    [RESAMPLE_ADPCM] = {24, 7.2, 0.08, 128},
    [RESAMPLE_INSTRUMENT] = {16, 6.4, 0.1, 40},
    [RESAMPLE_BEST] = {.reach = 144},
};

struct Resampler {
    Polyphase filter;
    size_t channels;
    uint64_t remainder; // of the next output's position
    float *table;
    float *planes;         // each channel's input, from the next output's first tap on
    size_t held, capacity; // frames in a plane
    size_t stride;         // outputs that a full plane is sure to be enough for
    float *output;

    // At RESAMPLE_BEST, libsamplerate's converter stands in for all that but `output`.
    SRC_STATE **converter; // a cell that outlives the resampler, for the arena to clean up
    double ratio;
    ResamplerFeed feed; // NULL once it has failed
    void *context;
};

size_t resampler_reach(double ratio, ResampleQuality quality) {
    const size_t reach = (size_t)(designs[quality].reach / fmin(ratio, 1));
    return KILN_ROUND_UP(reach, POLYPHASE_TAP_UNIT / 2);
}

// The filter for a position `fraction` of a frame past the tap at reach - 1. `series` gives the
// window as a polynomial in 1 - t * t.
static void design_row(float *row, size_t reach, double cutoff, const double *series,
                       double fraction) {
    const double per_area = 1 / (double)(reach * reach);
    const double twice_cosine = 2 * exact_cos(PI * cutoff);
    double distance = 1 - (double)reach - fraction;
    double sine = exact_sin(PI * cutoff * distance);
    double earlier = exact_sin(PI * cutoff * (distance - 1));
    double total = 0;
    for (size_t tap = 0; tap < 2 * reach; tap++) {
        const double arch = 1 - distance * distance * per_area;
        double even = 0;
        double odd = 0;
#pragma GCC unroll 8
        for (size_t term = BESSEL_TERMS; term > 0; term -= 2) {
            even = even * (arch * arch) + series[term - 2];
            odd = odd * (arch * arch) + series[term - 1];
        }
        const double weight =
            (even + odd * arch) * (fabs(distance) < 1e-9 ? PI * cutoff : sine / distance);
        row[tap] = (float)weight;
        total += weight;
        const double next = twice_cosine * sine - earlier;
        earlier = sine;
        sine = next;
        distance += 1;
    }
    const float scale = (float)(1 / total);
    for (size_t tap = 0; tap < 2 * reach; tap++)
        row[tap] *= scale;
}

static void design_filter(Arena *arena, Resampler *resampler, ResampleQuality quality) {
    const Design *design = &designs[quality];
    Polyphase *filter = &resampler->filter;
    const double ratio = (double)filter->to / (double)filter->from;
    // When the rate hardly changes, what folds back lands on itself, so the whole band can stay.
    const double cutoff = fmin(ratio, 1) * (1 - fmin(design->margin, fabs(1 - ratio)));
    const size_t reach = resampler_reach(ratio, quality);
    filter->taps = 2 * reach;
    filter->phases = KILN_MIN(filter->to, (size_t)ceil(design->phases * cutoff));

    double series[BESSEL_TERMS] = {1};
    for (size_t term = 1; term < BESSEL_TERMS; term++)
        series[term] = series[term - 1] * design->beta * design->beta / (double)(4 * term * term);
    // The window starts from 0, so that a tap can come and go between two rows unheard.
    series[0] = 0;

    resampler->table =
        arena_resize(arena, NULL, (filter->phases + 1) * filter->taps + CACHE_LINE, sizeof(float));
    float *rows = resampler->table + -(uintptr_t)resampler->table % CACHE_LINE / sizeof(float);
    for (size_t phase = 0; phase <= filter->phases; phase++)
        design_row(rows + phase * filter->taps, reach, cutoff, series,
                   (double)phase / (double)filter->phases);
    filter->rows = rows;
}

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

static long feed_converter(void *context, float **levels) {
    Resampler *resampler = context;
    // It only reads them.
    *levels =
        resampler->feed ? (float *)resampler->feed(resampler->context, RESAMPLER_PIECE) : NULL;
    if (!*levels)
        resampler->feed = NULL;
    return *levels ? RESAMPLER_PIECE : 0;
}

static void delete_converter(void *cell) {
    SRC_STATE **converter = cell;
    *converter = src_delete(*converter);
}

static void start_converter(Arena *arena, Resampler *resampler) {
    resampler->converter = arena_alloc(arena, 1, sizeof(SRC_STATE *[1]));
    arena_defer(arena, delete_converter, resampler->converter);
    *resampler->converter = src_callback_new(feed_converter, SRC_SINC_BEST_QUALITY,
                                             (int)resampler->channels, &(int){0}, resampler);
    if (!*resampler->converter)
        arena_exhausted(arena);
}

Resampler *resampler_new(Arena *arena, uint64_t from, uint64_t to, size_t channels,
                         ResampleQuality quality) {
    Resampler *resampler = ARENA_NEW(arena, Resampler, 1);
    resampler->channels = channels;
    resampler->ratio = (double)to / (double)from;
    resampler->output = arena_resize(arena, NULL, channels * RESAMPLER_PIECE, sizeof(float));
    if (quality == RESAMPLE_BEST && src_is_valid_ratio(resampler->ratio)) {
        start_converter(arena, resampler);
        return resampler;
    }
    const uint64_t divisor = common_divisor(from, to);
    resampler->filter = (Polyphase){.from = from / divisor, .to = to / divisor};
    design_filter(arena, resampler, quality == RESAMPLE_BEST ? RESAMPLE_PCM : quality);

    const size_t taps = resampler->filter.taps;
    resampler->stride = KILN_CLAMP(RESAMPLER_PIECE * to / from, 1, RESAMPLER_PIECE);
    resampler->capacity = taps + resampler->stride * from / to + 1;
    resampler->planes = arena_resize(arena, NULL, channels * resampler->capacity, sizeof(float));
    resampler->held = taps / 2 - 1;
    for (size_t channel = 0; channel < channels; channel++)
        memset(resampler->planes + channel * resampler->capacity, 0,
               resampler->held * sizeof(float));
    return resampler;
}

void resampler_release(Arena *arena, Resampler *resampler) {
    if (!resampler)
        return;
    if (resampler->converter)
        delete_converter(resampler->converter);
    arena_release(arena, resampler->table);
    arena_release(arena, resampler->planes);
    arena_release(arena, resampler->output);
    arena_release(arena, resampler);
}

static bool fill_planes(Resampler *resampler, size_t wanted, ResamplerFeed feed, void *context) {
    const size_t channels = resampler->channels;
    while (resampler->held < wanted) {
        const size_t frames = KILN_MIN(wanted - resampler->held, (size_t)RESAMPLER_PIECE);
        const float *levels = feed(context, frames);
        if (!levels)
            return false;
        for (size_t channel = 0; channel < channels; channel++) {
            float *plane = resampler->planes + channel * resampler->capacity + resampler->held;
            if (channels == 1) {
                memcpy(plane, levels, frames * sizeof *plane);
                continue;
            }
#pragma GCC unroll 4
            for (size_t frame = 0; frame < frames; frame++)
                plane[frame] = levels[frame * channels + channel];
        }
        resampler->held += frames;
    }
    return true;
}

const float *resampler_pull(Resampler *resampler, size_t frames, ResamplerFeed feed,
                            void *context) {
    if (resampler->converter) {
        resampler->feed = feed;
        resampler->context = context;
        const long given = src_callback_read(*resampler->converter, resampler->ratio, (long)frames,
                                             resampler->output);
        return resampler->feed && given == (long)frames ? resampler->output : NULL;
    }
    const Polyphase *filter = &resampler->filter;
    const size_t channels = resampler->channels;
    for (size_t done = 0; done < frames; done += resampler->stride) {
        const size_t count = KILN_MIN(frames - done, resampler->stride);
        const uint64_t end = resampler->remainder + count * filter->from;
        const size_t used = end / filter->to;
        if (!fill_planes(resampler, used + filter->taps, feed, context))
            return NULL;
        resampler->held -= used;
        for (size_t channel = 0; channel < channels; channel++) {
            float *plane = resampler->planes + channel * resampler->capacity;
            KERNEL_PICK(polyphase_filter)
            (filter, plane, resampler->remainder, resampler->output + done * channels + channel,
             channels, count);
            memmove(plane, plane + used, resampler->held * sizeof *plane);
        }
        resampler->remainder = end % filter->to;
    }
    return resampler->output;
}

// Adding 1.5 * 2^23 leaves no bits for a fraction.
static int32_t nearest(float level) {
    return (int32_t)(level + 12582912.0F - 12582912.0F);
}

// A loop of fixed length, which the compiler makes vector code of. It declines if any would clip.
static bool quantise_group(const float *restrict levels, float gain, int16_t *restrict samples) {
    int32_t clipped = 0;
    for (size_t i = 0; i < GROUP; i++)
        clipped |= fabsf(levels[i] * gain) >= INT16_MAX;
    if (clipped)
        return false;
    for (size_t i = 0; i < GROUP; i++)
        samples[i] = (int16_t)nearest(levels[i] * gain);
    return true;
}

float resampler_quantise(const float *levels, float gain, int16_t *samples, size_t count) {
    float peak = 0;
    for (size_t first = 0; first < count; first += GROUP) {
        if (first + GROUP <= count && quantise_group(levels + first, gain, samples + first))
            continue;
        for (size_t i = first; i < KILN_MIN(first + GROUP, count); i++) {
            const float level = levels[i] * gain;
            samples[i] = (int16_t)nearest(KILN_CLAMP(level, INT16_MIN, INT16_MAX));
            peak = KILN_MAX(peak, fabsf(level));
        }
    }
    return peak;
}
