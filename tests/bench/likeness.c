// likeness A.raw B.raw: compares two renderings, each 16-bit stereo at 44100 Hz with no header. It
// prints the correlation of their loudness (RMS over 50 ms), the mean difference in dB between
// their third-octave levels from 50 Hz to 8 kHz with overall gain aside, and the peak of A in dB.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "converters/reduce/sound/spectrum.h"

enum { RATE = 44100, LOUDNESS_WINDOW = RATE / 20, WINDOW = 8192, BANDS = 23, KILOHERTZ_BAND = 13 };

typedef struct {
    const int16_t *samples;
    size_t frames;
} Rendering;

static Rendering load(Arena *arena, const char *path) {
    KilnWriter all = arena_writer(arena);
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(1);
    }
    uint8_t piece[1 << 16];
    for (size_t size; (size = fread(piece, 1, sizeof piece, file));)
        kiln_write_bytes(&all, piece, size);
    fclose(file);
    return (Rendering){(const int16_t *)all.data, all.size / 4};
}

static double loudness(const Rendering *rendering, size_t window) {
    const int16_t *samples = rendering->samples + window * 2 * LOUDNESS_WINDOW;
    double sum = 0;
    for (int i = 0; i < 2 * LOUDNESS_WINDOW; i++)
        sum += samples[i] * samples[i];
    return sqrt(sum);
}

static double correlation(const Rendering *a, const Rendering *b, size_t frames) {
    const size_t count = frames / LOUDNESS_WINDOW;
    double x = 0, y = 0, xx = 0, yy = 0, xy = 0;
    for (size_t window = 0; window < count; window++) {
        const double first = loudness(a, window);
        const double second = loudness(b, window);
        x += first, y += second, xx += first * first, yy += second * second, xy += first * second;
    }
    const double n = (double)count;
    return (n * xy - x * y) / sqrt((n * xx - x * x) * (n * yy - y * y));
}

static void band_levels(Arena *arena, const Rendering *rendering, size_t frames,
                        double levels[BANDS]) {
    const Analyser analyser = analyser_new(arena, WINDOW);
    double power[WINDOW / 2] = {0};
    for (size_t frame = 0; frame + WINDOW <= frames; frame += WINDOW)
        analyser_add(&analyser, rendering->samples + 2 * frame + frame / WINDOW % 2, 2, power);
    double bands[BANDS] = {0};
    for (int bin = 1; bin < WINDOW / 2; bin++) {
        const long band = KILOHERTZ_BAND + lround(3 * log2(bin * (RATE / 1000.0) / WINDOW));
        if (band >= 0 && band < BANDS)
            bands[band] += power[bin];
    }
    for (int band = 0; band < BANDS; band++)
        levels[band] = 10 * log10(bands[band]);
}

static double band_difference(Arena *arena, const Rendering *a, const Rendering *b, size_t frames) {
    double first[BANDS], second[BANDS];
    band_levels(arena, a, frames, first);
    band_levels(arena, b, frames, second);
    double gain = 0, difference = 0;
    for (int band = 0; band < BANDS; band++)
        gain += (first[band] - second[band]) / BANDS;
    for (int band = 0; band < BANDS; band++)
        difference += fabs(first[band] - second[band] - gain) / BANDS;
    return difference;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: likeness A.raw B.raw\n", stderr);
        return 2;
    }
    Arena arena = {0};
    const Rendering a = load(&arena, argv[1]);
    const Rendering b = load(&arena, argv[2]);
    const size_t frames = KILN_MIN(a.frames, b.frames);
    int peak = 1;
    for (size_t i = 0; i < 2 * a.frames; i++)
        peak = KILN_MAX(peak, abs(a.samples[i]));
    printf("%.4f %.2f %.2f\n", correlation(&a, &b, frames), band_difference(&arena, &a, &b, frames),
           20 * log10(peak / 32767.0));
    arena_free(&arena);
    return 0;
}
