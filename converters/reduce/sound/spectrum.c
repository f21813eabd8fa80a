#include "converters/reduce/sound/spectrum.h"

#include "converters/base/maths.h"

Analyser analyser_new(Arena *arena, size_t size) {
    float *room = ARENA_NEW(arena, float, 4 * size);
    const Analyser analyser = {.size = size,
                               .cosines = room,
                               .sines = room + size,
                               .real = room + 2 * size,
                               .imaginary = room + 3 * size};
    for (size_t i = 0; i < size; i++) {
        analyser.cosines[i] = (float)exact_cos(2 * PI * (double)i / (double)size);
        analyser.sines[i] = (float)exact_sin(2 * PI * (double)i / (double)size);
    }
    return analyser;
}

// Decimation in frequency, which leaves the bins in the order of their reversed bits.
static void transform(const Analyser *analyser) {
    float *real = analyser->real;
    float *imaginary = analyser->imaginary;
    for (size_t half = analyser->size / 2, stride = 1; half; half /= 2, stride *= 2) {
        for (size_t a = 0; a < analyser->size; a += half) {
            for (size_t turn = 0; turn < analyser->size / 2; turn += stride, a++) {
                const size_t b = a + half;
                const float x = real[a] - real[b];
                const float y = imaginary[a] - imaginary[b];
                real[a] += real[b];
                imaginary[a] += imaginary[b];
                real[b] = x * analyser->cosines[turn] + y * analyser->sines[turn];
                imaginary[b] = y * analyser->cosines[turn] - x * analyser->sines[turn];
            }
        }
    }
}

void analyser_add(const Analyser *analyser, const int16_t *samples, size_t stride, double *power) {
    for (size_t i = 0; i < analyser->size; i++) {
        analyser->real[i] = (float)samples[i * stride] * (1 - analyser->cosines[i]);
        analyser->imaginary[i] = 0;
    }
    transform(analyser);
    for (size_t bin = 0, at = 0; bin < analyser->size / 2; bin++) {
        power[bin] += analyser->real[at] * analyser->real[at] +
                      analyser->imaginary[at] * analyser->imaginary[at];
        size_t bit = analyser->size / 2;
        for (; at & bit; bit /= 2)
            at ^= bit;
        at |= bit;
    }
}
