// Spends a frame's bits. The scale and lambda are searched for on a sample of the blocks; then all
// are coded, and some again with another lambda, until the frame is just full.
#include "converters/base/maths.h"
#include "converters/ps1/video/coder.h"

// At a scale of 63, the DC code of a black block would be the MDEC's padding.
enum { MOST_SCALE = KILN_BS_MOST_SCALE - 1 };

#define LEAST_LAMBDA 0.02
#define MOST_LAMBDA 1e7
#define LAMBDA_PER_SQUARED_SCALE 0.4 // about where the best settings lie
#define USUAL_ELASTICITY 0.2         // -d ln(bits) / d ln(lambda), at one scale
#define RAISING_BITS 2.0F            // about what a level of one more costs

typedef struct {
    size_t sample_step; // shares no factor with the blocks in a macroblock
    double tolerance;   // of the sample's bits
    float least_gain;   // in bits, of a value that the trellis is to weigh; no code is under 3
    bool tries_neighbours;
} EffortPlan;

static const EffortPlan plans[] = {
    [EFFORT_FAST] = {.sample_step = 29, .tolerance = 0.06, .least_gain = 4},
    [EFFORT_NORMAL] = {.sample_step = 13,
                       .tolerance = 0.03,
                       .least_gain = 3.5F,
                       .tries_neighbours = true},
    [EFFORT_BEST] = {.sample_step = 1,
                     .tolerance = 0.005,
                     .least_gain = 2,
                     .tries_neighbours = true},
};

enum { LEAST_SAMPLE = 48, MOST_TRIALS = 8, MOST_MISFITS = 12 };

static void set_quantiser(BsEncoder *encoder, BsSetting setting) {
    BsQuantiser *quantiser = &encoder->quantiser;
    const float lambda = (float)setting.lambda;
    const float least_gain = lambda * plans[encoder->effort].least_gain;
    const float raising = encoder->effort == EFFORT_BEST ? 0 : lambda * RAISING_BITS / 2;
    quantiser->lambda = lambda;
    for (size_t i = 0; i < KILN_MDEC_VALUES; i++) {
        const float step = (float)(setting.scale * kiln_mdec_steps[i]) / 8, inverse = 1 / step;
        const float decoded = step - 0.5F, penalty = raising * inverse * inverse;
        const float threshold = SPECTRUM_UNIT * (decoded + least_gain / decoded) / 2;
        quantiser->steps[i] = step;
        quantiser->inverse_steps[i] = inverse;
        quantiser->rounding[i] = 0.5F + 0.5F * inverse - KILN_MIN(penalty, 0.5F);
        quantiser->thresholds[i] = (int16_t)KILN_MIN(threshold, INT16_MAX);
    }
    quantiser->thresholds[0] = INT16_MAX;
}

static double clamp_lambda(double lambda) {
    return KILN_CLAMP(lambda, LEAST_LAMBDA, MOST_LAMBDA);
}

// --- The search ----------------------------------------------------------------------------------

// What a setting gives, as the sample predicts it for the whole frame.
typedef struct {
    BsSetting setting;
    double bits, gain;
} Trial;

static size_t sample_step(const BsEncoder *encoder) {
    const size_t step = plans[encoder->effort].sample_step;
    return encoder->count / step < LEAST_SAMPLE ? 1 : step;
}

static Trial try_setting(BsEncoder *encoder, BsSetting setting) {
    const size_t step = sample_step(encoder);
    Trial trial = {.setting = setting};
    set_quantiser(encoder, setting);
    for (size_t i = 0; i < encoder->count; i += step) {
        BsBlock block;
        KERNEL_PICK(bs_quantise)(&encoder->quantiser, &encoder->spectra[i], &block);
        trial.bits += block.bits;
        trial.gain += block.gain * encoder->spectra[i].weight;
    }
    trial.bits = trial.bits * (double)step * encoder->sample_bias + 1;
    trial.gain *= (double)step * encoder->sample_bias;
    return trial;
}

// Each bit gains less than the one before, so the gain at `bits` is no more than this. Near the
// trial's own bits it is about this.
static double gain_at(const Trial *trial, double bits) {
    return trial->gain + trial->setting.lambda * (bits - trial->bits);
}

static double next_lambda(const Trial *trial, double bits, double elasticity) {
    const double factor = exact_pow(trial->bits / bits, 1 / elasticity);
    return clamp_lambda(trial->setting.lambda * KILN_CLAMP(factor, 1 / 16.0, 16));
}

// Moves lambda until the trial takes about `bits`, by the secant method on logarithms.
static Trial solve(BsEncoder *encoder, Trial trial, double bits, double *elasticity) {
    *elasticity = USUAL_ELASTICITY;
    for (int i = 0;
         i < MOST_TRIALS && fabs(trial.bits / bits - 1) > plans[encoder->effort].tolerance; i++) {
        const BsSetting setting = {.scale = trial.setting.scale,
                                   .lambda = next_lambda(&trial, bits, *elasticity)};
        if (setting.lambda == trial.setting.lambda)
            break;
        const Trial next = try_setting(encoder, setting);
        const double slope =
            exact_log(trial.bits / next.bits) / exact_log(setting.lambda / trial.setting.lambda);
        *elasticity = KILN_CLAMP(slope, 0.02, 1);
        trial = next;
    }
    return trial;
}

static BsSetting usual_setting(double lambda) {
    const double scale = round(sqrt(lambda / LAMBDA_PER_SQUARED_SCALE));
    return (BsSetting){.scale = (unsigned)KILN_CLAMP(scale, 1, MOST_SCALE), .lambda = lambda};
}

// For a first frame, or one unlike the last: moves the scale along with lambda.
static Trial approach(BsEncoder *encoder, Trial trial, double bits) {
    const double reach =
        plans[encoder->effort].tries_neighbours ? 0.25 : plans[encoder->effort].tolerance;
    for (int i = 0; i < MOST_TRIALS && fabs(trial.bits / bits - 1) > reach; i++) {
        const BsSetting setting = usual_setting(next_lambda(&trial, bits, 2.5 * USUAL_ELASTICITY));
        if (setting.scale == trial.setting.scale)
            break;
        trial = try_setting(encoder, setting);
    }
    return trial;
}

// Goes on one way through the scales for as long as that gains. Gives whether it did.
static bool climb(BsEncoder *encoder, int direction, double bits, Trial *best, double *elasticity) {
    for (bool moved = false;; moved = true) {
        const int scale =
            (int)best->setting.scale + direction * (1 + (int)best->setting.scale / 16);
        if (scale < 1 || scale > MOST_SCALE)
            return moved;
        Trial trial = try_setting(
            encoder, (BsSetting){.scale = (unsigned)scale, .lambda = best->setting.lambda});
        double slope;
        if (gain_at(&trial, bits) <= gain_at(best, bits))
            return moved;
        trial = solve(encoder, trial, bits, &slope);
        if (gain_at(&trial, bits) <= gain_at(best, bits))
            return moved;
        *best = trial;
        *elasticity = slope;
    }
}

// --- The whole frame -----------------------------------------------------------------------------

// The blocks in an order that spreads any number of them over the picture.
static size_t scattered(const BsEncoder *encoder, size_t turn) {
    enum { PRIME = 7919 }; // more than the most blocks
    return turn * PRIME % encoder->count;
}

static void replace_block(BsEncoder *encoder, size_t index, const BsBlock *block) {
    encoder->ac_bits += block->bits - encoder->blocks[index].bits;
    encoder->blocks[index] = *block;
}

void bs_requantise(BsEncoder *encoder, size_t index) {
    BsBlock block;
    KERNEL_PICK(bs_quantise)(&encoder->quantiser, &encoder->spectra[index], &block);
    replace_block(encoder, index, &block);
}

// With this lambda, about a quarter of the blocks make up the difference.
static BsSetting correction(const BsEncoder *encoder, int64_t bits, double least_factor) {
    const double ratio = ((double)encoder->ac_bits + 1) / ((double)bits + 1);
    const double factor = exact_pow(KILN_MAX(ratio, 1 / ratio), 4 / USUAL_ELASTICITY);
    const double bounded = KILN_MAX(KILN_MIN(factor, 3), least_factor);
    const double lambda = encoder->setting.lambda * (ratio > 1 ? bounded : 1 / bounded);
    return (BsSetting){.scale = encoder->setting.scale, .lambda = clamp_lambda(lambda)};
}

bool bs_cut_down(BsEncoder *encoder, int64_t bits) {
    const bool over = encoder->ac_bits > bits;
    for (double factor = 1.25; encoder->ac_bits > bits; factor *= 2 * factor) {
        set_quantiser(encoder, correction(encoder, bits, factor));
        for (size_t turn = 0; turn < encoder->count && encoder->ac_bits > bits; turn++) {
            const size_t index = scattered(encoder, turn);
            BsBlock block;
            KERNEL_PICK(bs_quantise)(&encoder->quantiser, &encoder->spectra[index], &block);
            if (block.bits < encoder->blocks[index].bits)
                replace_block(encoder, index, &block);
        }
    }
    return over;
}

// It starts from the blocks that bs_cut_down() reaches last.
static void fill_up(BsEncoder *encoder, int64_t bits) {
    enum { BYTE = 8 };
    int misfits = 0;
    for (int sweep = 0; sweep < 2 && encoder->setting.lambda > LEAST_LAMBDA; sweep++) {
        set_quantiser(encoder, correction(encoder, bits, sweep ? 100 : 1.25));
        for (size_t turn = encoder->count; turn-- > 0;) {
            if (bits - encoder->ac_bits < BYTE || misfits == MOST_MISFITS)
                return;
            const size_t index = scattered(encoder, turn);
            BsBlock block;
            KERNEL_PICK(bs_quantise)(&encoder->quantiser, &encoder->spectra[index], &block);
            if (encoder->ac_bits + block.bits - encoder->blocks[index].bits > bits)
                misfits++;
            else if (block.gain > encoder->blocks[index].gain)
                replace_block(encoder, index, &block);
        }
    }
}

static void code_all(BsEncoder *encoder) {
    const size_t step = sample_step(encoder);
    int64_t all = 0, sampled = 0;
    set_quantiser(encoder, encoder->setting);
    for (size_t i = 0; i < encoder->count; i++) {
        KERNEL_PICK(bs_quantise)(&encoder->quantiser, &encoder->spectra[i], &encoder->blocks[i]);
        all += encoder->blocks[i].bits;
    }
    for (size_t i = 0; i < encoder->count; i += step)
        sampled += encoder->blocks[i].bits;
    encoder->ac_bits = all;
    const double bias = ((double)all + 1) / ((double)sampled * (double)step + 1);
    encoder->sample_bias = KILN_CLAMP(bias, 0.75, 1.33);
}

void bs_spend(BsEncoder *encoder, int64_t bits) {
    const double wanted = (double)bits + 1;
    double elasticity;
    Trial best = approach(encoder, try_setting(encoder, encoder->setting), wanted);
    best = solve(encoder, best, wanted, &elasticity);
    if (plans[encoder->effort].tries_neighbours && !climb(encoder, -1, wanted, &best, &elasticity))
        climb(encoder, 1, wanted, &best, &elasticity);
    encoder->setting =
        (BsSetting){.scale = best.setting.scale, .lambda = next_lambda(&best, wanted, elasticity)};
    code_all(encoder);
    bs_cut_down(encoder, bits);
    fill_up(encoder, bits);
    set_quantiser(encoder, encoder->setting);
}

void bs_encoder_forget(BsEncoder *encoder) {
    encoder->setting = usual_setting(10);
    encoder->sample_bias = 1;
}
