#include "converters/common/linking/lowering.h"

#include <math.h>

#include "converters/base/maths.h"
#include "converters/reduce/sound/load.h"

int lowering_next_depth(const LoweringState *state) {
    if (state->shape->bpp > 8)
        return 8;
    return state->shape->bpp > 4 ? 4 : 0;
}

static LoweredOption next_rate(const LoweringState *state) {
    static const int rates[] = {32000, 22050, 16000, 11025, 8000, 5512, 4000};
    const int now = state->last.option ? state->last.value : (int)state->shape->rate;
    for (size_t i = 0; i < KILN_COUNT(rates); i++)
        if (!now || rates[i] < now)
            return (LoweredOption){"rate", rates[i]};
    return (LoweredOption){0};
}

static LoweredOption next_budget(const LoweringState *state) {
    enum { LEAST_BUDGET = 16 << 10 };
    const uint64_t now = state->last.option ? (uint64_t)state->last.value : state->cost;
    const int budget = (int)(now * 3 / 4);
    return (LoweredOption){budget >= LEAST_BUDGET ? "budget" : NULL, budget};
}

static double mean_square(const Sound *sound) {
    uint64_t sum = 0;
    for (size_t i = 0; i < sound->frames; i++)
        sum += (uint64_t)(sound->samples[i] * sound->samples[i]);
    return (double)sum / (double)KILN_MAX(sound->frames, 1);
}

// What a lower rate loses is the energy above its Nyquist frequency.
static bool measure_rate_loss(Job *job, const char *path, LoweredOption step, double *loss) {
    SoundSettings settings = {.channels = 1, .gain = -6, .loop = {.choice = LOOP_NONE}};
    Sound whole, lowered;
    if (!sound_load(job, path, &settings, &whole))
        return false;
    settings.rate = step.value;
    if (!sound_load(job, path, &settings, &lowered))
        return false;
    const double share_lost = fmax(0, 1 - (mean_square(&lowered) + 1) / (mean_square(&whole) + 1));
    *loss = LOSS_OF_A_SECOND * share_lost * (double)whole.frames / whole.rate;
    return true;
}

// A bank is taken to lose a hundredth of a second as it halves.
static double estimate_bank_loss(uint64_t cost) {
    return -0.01 * LOSS_OF_A_SECOND * exact_log2((double)cost + 1);
}

const Lowering sample_rate_lowering = {
    .memory = MEMORY_SOUND, .next = next_rate, .measure_loss = measure_rate_loss};
const Lowering plain_rate_lowering = {
    .memory = MEMORY_MAIN, .next = next_rate, .measure_loss = measure_rate_loss};
const Lowering bank_rate_lowering = {
    .memory = MEMORY_SOUND, .next = next_rate, .estimate_loss = estimate_bank_loss};
const Lowering bank_budget_lowering = {
    .memory = MEMORY_SOUND, .next = next_budget, .estimate_loss = estimate_bank_loss};
