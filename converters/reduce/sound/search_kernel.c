// The code that is nearest now often leaves a history that predicts the next samples worse. So
// each sample tries the code below and the code above, and a Viterbi search keeps the cheapest
// path for each pattern of the last few such choices, which takes no sorting. Each vector lane
// does this for another filter and shift, and the best few paths survive into the next block.
//
// Samples and histories are exact integers. Costs are floats, for their range: they only add and
// multiply, lane by lane, so every CPU and vector width gives the same result.
#include "converters/reduce/sound/search_kernel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SSE2__
#include <immintrin.h>
#endif

#ifdef __AVX2__
enum { LANES = 8 };
#else
enum { LANES = 4 };
#endif

#define INLINE static inline __attribute__((always_inline))

enum {
    FRAMES = KILN_ADPCM_FRAMES,
    TRIALS = 8, // two shifts for each of the four most promising filters
    GROUPS = TRIALS / LANES,
    MAX_PATHS = 16, // their numbers and the 28 choices fill 32 bits
    MAX_SURVIVORS = 16,
    WINDOW = 64, // blocks, after which only the best survivor goes on
    LEAST_HEADROOM = 512,
};

static const float UNREACHED = 1e30F;

typedef int32_t Ints __attribute__((vector_size(4 * LANES)));
typedef float Floats __attribute__((vector_size(4 * LANES)));

#ifdef __AVX2__
INLINE Ints choose(Ints mask, Ints yes, Ints no) {
    return (Ints)_mm256_blendv_ps((__m256)no, (__m256)yes, (__m256)mask);
}

INLINE Ints lesser(Ints a, Ints b) {
    return (Ints)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

INLINE Ints greater(Ints a, Ints b) {
    return (Ints)_mm256_max_epi32((__m256i)a, (__m256i)b);
}
#else
INLINE Ints choose(Ints mask, Ints yes, Ints no) {
    return (yes & mask) | (no & ~mask);
}

INLINE Ints lesser(Ints a, Ints b) {
    return b ^ ((a ^ b) & (a < b));
}

INLINE Ints greater(Ints a, Ints b) {
    return b ^ ((a ^ b) & (a > b));
}
#endif

// For a sample that fits 16 bits and a weight in the low half of its lane. x86 does this in one
// quick instruction, and a full multiplication in two or more.
INLINE Ints times_short(Ints sample, Ints weight) {
#if defined(__AVX2__)
    return (Ints)_mm256_madd_epi16((__m256i)sample, (__m256i)weight);
#elif defined(__SSE2__)
    return (Ints)_mm_madd_epi16((__m128i)sample, (__m128i)weight);
#else
    return sample * ((weight ^ 0x8000) - 0x8000);
#endif
}

INLINE Ints splat(int32_t value) {
    return (Ints){0} + value;
}

INLINE Ints load(const int32_t *from) {
    Ints value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE Floats to_floats(Ints value) {
    return __builtin_convertvector(value, Floats);
}

INLINE int32_t least_lane(Ints value) {
#ifdef __AVX2__
    value = lesser(value, __builtin_shufflevector(value, value, 4, 5, 6, 7, 0, 1, 2, 3));
    value = lesser(value, __builtin_shufflevector(value, value, 2, 3, 0, 1, 6, 7, 4, 5));
#else
    value = lesser(value, __builtin_shufflevector(value, value, 2, 3, 0, 1));
#endif
    return KILN_MIN(value[0], value[1]);
}

// The same path in each lane.
typedef struct {
    Ints newer, older;
    Floats cost;
    Ints choices; // its survivor's number, then a bit for each sample: 1 for the code above
} Path;

typedef struct {
    KilnAdpcmHistory history;
    float cost; // above the best one's
} Survivor;

// How a survivor got through a block.
typedef struct {
    KilnAdpcmUnit unit;
    uint8_t parent;
} Step;

// What is tried on one block.
typedef struct {
    int32_t k1[TRIALS], k2[TRIALS], step[TRIALS];
    uint8_t filter[TRIALS];
    int32_t peak; // of the signal
} Trials;

typedef struct {
    const AdpcmCoding *coding;
    Survivor survivors[MAX_SURVIVORS]; // best first
    size_t survivor_count;

    // The block in hand.
    const int32_t *signal;
    const Trials *trials;
    Ints below[GROUPS][FRAMES][MAX_PATHS]; // the code below, times the step
    Path ends[GROUPS][MAX_PATHS];
} Search;

// The largest prediction error, in 64ths, if the decoder followed the signal exactly.
INLINE int32_t residual_peak(const int32_t *signal, const int16_t weights[2]) {
    Ints low = {0};
#pragma GCC unroll 8
    for (size_t i = 0; i < FRAMES; i += LANES) {
        const int32_t *at = signal + KILN_MIN(i, (size_t)FRAMES - LANES);
        const Ints residual = load(at) * 64 - load(at - 1) * weights[0] - load(at - 2) * weights[1];
        low = lesser(low, lesser(residual, -residual));
    }
    return -least_lane(low);
}

// Tries the smallest step that covers a filter's peak with a little to spare, and half of it.
static void plan_trials(const AdpcmCoding *coding, const int32_t *signal, Trials *trials) {
    const int bits = (int)coding->bits;
    const unsigned filters = coding->filters;
    int32_t peaks[KILN_ADPCM_FILTERS] = {0};
    unsigned dropped = 0;
    int32_t highest = 0;
    for (unsigned filter = 0; filter < filters; filter++) {
        peaks[filter] = residual_peak(signal, kiln_adpcm_weights[filter]);
        dropped = peaks[filter] >= highest ? filter : dropped;
        highest = KILN_MAX(highest, peaks[filter]);
    }
    dropped = filters > TRIALS / 2 ? dropped : filters;
    trials->peak = peaks[0] / 64;
#pragma GCC unroll 4
    for (unsigned pair = 0; pair < TRIALS / 2; pair++) {
        const unsigned filter = KILN_MIN(pair + (pair >= dropped), filters - 1);
        const uint32_t reach = (uint32_t)(peaks[filter] + peaks[filter] / 4) >> (bits + 5);
        const int32_t step = 1 << KILN_MIN(31 - __builtin_clz(reach | 1), 15 - bits);
        for (unsigned i = 0; i < 2; i++) {
            trials->filter[2 * pair + i] = (uint8_t)filter;
            trials->k1[2 * pair + i] = kiln_adpcm_weights[filter][0];
            trials->k2[2 * pair + i] = kiln_adpcm_weights[filter][1];
            trials->step[2 * pair + i] = step << i;
        }
    }
}

// What is the same for every path of a group of lanes.
typedef struct {
    Ints k1, k2, step;
    Ints lowest, highest; // for the code below, times the step
    KilnRounding rounding;
    bool plain; // leaves out the clamp and rounding toward zero
    bool shaped;
} Decoder;

// A path's two ways on: by the code below, and by the code above.
typedef struct {
    Ints error[2]; // the decoded sample less the target; if plain, also less the step above
    Floats cost[2];
} Fork;

// `aim` is the target in 64ths, less the bias, and plus 63 to turn rounding down into up.
INLINE Fork fork_path(const Decoder *decoder, const Path *path, Ints target, Ints previous,
                      Ints aim, Ints *below) {
    const KilnRounding *rounding = &decoder->rounding;
    const Ints newer =
        decoder->plain ? times_short(path->newer, decoder->k1 & 0xFFFF) : path->newer * decoder->k1;
    const Ints older =
        decoder->plain ? times_short(path->older, decoder->k2 & 0xFFFF) : path->older * decoder->k2;
    Ints gap = aim - (older & rounding->mask) - newer;
    if (!decoder->plain && rounding->toward_zero)
        gap -= (gap > aim + rounding->bias) & rounding->toward_zero;
    const Ints wanted = gap >> 6;
    const Ints carried = decoder->shaped ? (path->newer - previous) >> 1 : splat(0);
    const Ints code =
        lesser(greater((wanted - carried) & -decoder->step, decoder->lowest), decoder->highest);
    *below = code;

    Fork fork = {.error = {code - wanted, code - wanted}};
    Floats errors[2] = {to_floats(code - (wanted - carried))};
    errors[1] = errors[0] + to_floats(decoder->step);
#pragma GCC unroll 2
    for (size_t way = 0; way < 2; way++) {
        if (!decoder->plain) {
            const Ints error = way ? fork.error[way] + decoder->step : fork.error[way];
            fork.error[way] =
                lesser(greater(error, -rounding->limit - 1 - target), rounding->limit - target);
            errors[way] = to_floats(fork.error[way] + carried);
        }
        fork.cost[way] = path->cost + errors[way] * errors[way];
    }
    return fork;
}

// Path n follows paths n / 2 and (n + count) / 2, by the way that its lowest bit names.
INLINE void advance(const Decoder *decoder, size_t count, const int32_t *signal, Ints bit,
                    const Path *restrict from, Path *restrict to, Ints *below) {
    const Ints target = splat(signal[0]);
    const Ints previous = splat(signal[-1]);
    const Ints aim = target * 64 + (63 - decoder->rounding.bias);
    const Ints origins[2] = {target, decoder->plain ? target + decoder->step : target};
#pragma GCC unroll 2
    for (size_t pair = 0; pair < count / 2; pair++) {
        const Path *a = &from[pair];
        const Path *b = &from[pair + count / 2];
        const Fork from_a = fork_path(decoder, a, target, previous, aim, &below[pair]);
        const Fork from_b = fork_path(decoder, b, target, previous, aim, &below[pair + count / 2]);
#pragma GCC unroll 2
        for (size_t way = 0; way < 2; way++) {
            // Costs are never negative, so their bits compare as integers.
            const Ints take_b = (Ints)from_a.cost[way] > (Ints)from_b.cost[way];
            to[2 * pair + way] = (Path){
                .newer = choose(take_b, from_b.error[way], from_a.error[way]) + origins[way],
                .older = choose(take_b, b->newer, a->newer),
                .cost = (Floats)lesser((Ints)from_a.cost[way], (Ints)from_b.cost[way]),
                .choices = choose(take_b, b->choices, a->choices) | (way ? bit : splat(0)),
            };
        }
    }
}

INLINE void run_trials(Search *search, size_t group, size_t count, bool plain, bool shaped) {
    const Ints step = load(search->trials->step + group * LANES);
    const Ints reach = step << (search->coding->bits - 1);
    const Decoder decoder = {.k1 = load(search->trials->k1 + group * LANES),
                             .k2 = load(search->trials->k2 + group * LANES),
                             .step = step,
                             .lowest = -reach,
                             .highest = reach - 2 * step,
                             .rounding = kiln_adpcm_roundings[search->coding->arithmetic],
                             .plain = plain,
                             .shaped = shaped};
    Path even[MAX_PATHS];
    Path odd[MAX_PATHS];
#pragma GCC unroll 4
    for (size_t path = 0; path < count; path++) {
        const bool reached = path < search->survivor_count;
        const Survivor *survivor = &search->survivors[reached ? path : 0];
        even[path] = (Path){.newer = splat(survivor->history.newer),
                            .older = splat(survivor->history.older),
                            .cost = (Floats){0} + (reached ? survivor->cost : UNREACHED),
                            .choices = splat((int32_t)(path << FRAMES))};
    }
    Ints bit = splat(1 << (FRAMES - 1));
    for (size_t i = 0; i < FRAMES; i += 2, bit >>= 2) {
        advance(&decoder, count, search->signal + i, bit, even, odd, search->below[group][i]);
        advance(&decoder, count, search->signal + i + 1, bit >> 1, odd, even,
                search->below[group][i + 1]);
    }
#pragma GCC unroll 4
    for (size_t path = 0; path < count; path++)
        search->ends[group][path] = even[path];
}

static void charge_for_missing(Path *path, const SearchGoal *goal) {
    const Floats newer = to_floats(path->newer - goal->history.newer);
    const Floats older = to_floats(path->older - goal->history.older);
    const Floats charge =
        goal->newer * newer * newer + goal->both * newer * older + goal->older * older * older;
    const Ints missed = (path->newer != goal->history.newer) | (path->older != goal->history.older);
    path->cost += (Floats)(greater((Ints)(charge + goal->any), splat(0)) & missed);
}

INLINE Step trace_back(const Search *search, size_t count, size_t path, size_t trial) {
    const size_t group = trial / LANES;
    const size_t lane = trial % LANES;
    const int step_bits = __builtin_ctz((unsigned)search->trials->step[trial]);
    uint32_t choices = (uint32_t)search->ends[group][path].choices[lane];
    Step step = {.unit = {.filter = search->trials->filter[trial],
                          .shift = (uint8_t)(16 - (int)search->coding->bits - step_bits)}};
#pragma GCC unroll 28
    for (size_t i = FRAMES; i > 0; i--, choices >>= 1) {
        const int32_t below = search->below[group][i - 1][(choices >> 1) % count][lane];
        step.unit.codes[i - 1] = (int8_t)((below >> step_bits) + (int32_t)(choices & 1));
    }
    step.parent = (uint8_t)choices;
    return step;
}

// Keeps the cheapest paths that end in different histories and cost less than `bound`. If there
// are none, it changes nothing and gives false.
INLINE bool keep_survivors(Search *search, size_t count, size_t wanted, float bound, Step *steps) {
    // A key is a cost with the path and the trial in its lowest bits.
    enum { PLACES = MAX_PATHS * TRIALS };
    static const int32_t trial_numbers[TRIALS] = {0, 1, 2, 3, 4, 5, 6, 7};
    Survivor taken = {{INT32_MAX, 0}, 0};
    Ints keys[GROUPS][MAX_PATHS];
    for (size_t group = 0; group < GROUPS; group++)
        for (size_t path = 0; path < count; path++)
            keys[group][path] = ((Ints)search->ends[group][path].cost & -PLACES) |
                                (int32_t)(path * TRIALS) | load(trial_numbers + group * LANES);

    float least_cost = 0;
    size_t kept = 0;
    for (; kept < wanted; kept++) {
        Ints least = splat(INT32_MAX);
        for (size_t group = 0; group < GROUPS; group++) {
            for (size_t path = 0; path < count; path++) {
                const Path *end = &search->ends[group][path];
                const Ints same =
                    (end->newer == taken.history.newer) & (end->older == taken.history.older);
                keys[group][path] |= same & INT32_MAX;
                least = lesser(least, keys[group][path]);
            }
        }
        const int32_t key = least_lane(least);
        const size_t trial = (size_t)key % TRIALS;
        const size_t path = (size_t)key % PLACES / TRIALS;
        const Path *end = &search->ends[trial / LANES][path];
        const float cost = end->cost[trial % LANES];
        if (key == INT32_MAX || cost >= bound)
            break;
        least_cost = kept ? least_cost : cost;
        taken = (Survivor){{end->newer[trial % LANES], end->older[trial % LANES]},
                           KILN_MAX(cost - least_cost, 0)};
        search->survivors[kept] = taken;
        steps[kept] = trace_back(search, count, path, trial);
    }
    search->survivor_count = kept ? kept : search->survivor_count;
    return kept;
}

// `headroom` is how far the signal stays from the clamp. A path whose whole squared error is less
// than its square cannot have got there, so the plain decoder was exact for it. A shaped error
// may be half of the true one, less what the path came in with.
INLINE void search_block(Search *search, size_t paths, size_t survivors, int32_t headroom,
                         const SearchGoal *goal, Step *steps) {
    const KilnRounding *rounding = &kiln_adpcm_roundings[search->coding->arithmetic];
    const bool shaped = search->coding->shaped;
    if (shaped) {
        int32_t entry = 0;
        for (size_t i = 0; i < search->survivor_count; i++)
            entry = KILN_MAX(entry, abs(search->survivors[i].history.newer - search->signal[-1]));
        headroom = (headroom - entry) / 2;
    }
    if (headroom > LEAST_HEADROOM && !goal && !rounding->toward_zero &&
        rounding->limit == INT16_MAX) {
        for (size_t group = 0; group < GROUPS; group++) {
            if (shaped)
                run_trials(search, group, paths, true, true);
            else
                run_trials(search, group, paths, true, false);
        }
        if (keep_survivors(search, paths, survivors, (float)((headroom - 1) * (headroom - 1)),
                           steps))
            return;
    }
    for (size_t group = 0; group < GROUPS; group++) {
        run_trials(search, group, paths, false, shaped);
        for (size_t path = 0; goal && path < paths; path++)
            charge_for_missing(&search->ends[group][path], goal);
    }
    keep_survivors(search, paths, survivors, INFINITY, steps);
}

static void encode_block(Search *search, const SearchGoal *goal, Step *steps) {
    const KilnAdpcmHistory history = search->survivors[0].history;
    const int32_t peak = search->trials->peak;
    if (!peak && !history.newer && !history.older && !goal) {
        steps[0] = (Step){0};
        search->survivor_count = 1;
        return;
    }
    if (search->coding->effort == EFFORT_FAST)
        search_block(search, 2, 1, INT16_MAX - peak, goal, steps);
    else if (search->coding->effort == EFFORT_NORMAL)
        search_block(search, 4, 2, INT16_MAX - peak, goal, steps);
    else
        search_block(search, MAX_PATHS, MAX_SURVIVORS, INT16_MAX - peak, goal, steps);
}

static void load_window(const Signal *signal, size_t first, size_t frames,
                        int32_t *restrict window) {
    const size_t present = KILN_MIN(frames, signal->frames - KILN_MIN(first, signal->frames));
#pragma GCC unroll 4
    for (size_t i = 0; i < present; i++)
        window[i] = signal->samples[(first + i) * signal->stride];
    memset(window + present, 0, (frames - present) * sizeof *window);
}

void KERNEL(adpcm_search)(const AdpcmCoding *coding, const Signal *signal, size_t first, size_t end,
                          const SearchGoal *goal, KilnAdpcmHistory *history, KilnAdpcmUnit *units) {
    Search search;
    Step steps[WINDOW][MAX_SURVIVORS];
    int32_t window[2 + WINDOW * FRAMES];
    Trials trials[WINDOW];
    search.coding = coding;
    search.survivors[0] = (Survivor){*history, 0};
    for (; first < end; first += WINDOW) {
        const size_t count = KILN_MIN(end - first, (size_t)WINDOW);
        search.survivor_count = 1;
        window[0] = search.survivors[0].history.older;
        window[1] = search.survivors[0].history.newer;
        load_window(signal, first * FRAMES, count * FRAMES, window + 2);
        for (size_t i = 0; i < count; i++)
            plan_trials(coding, window + 2 + i * FRAMES, &trials[i]);
        for (size_t i = 0; i < count; i++) {
            search.signal = window + 2 + i * FRAMES;
            search.trials = &trials[i];
            encode_block(&search, first + i + 1 == end ? goal : NULL, steps[i]);
        }
        for (size_t i = count, survivor = 0; i > 0; i--) {
            units[first + i - 1] = steps[i - 1][survivor].unit;
            survivor = steps[i - 1][survivor].parent;
        }
    }
    *history = search.survivors[0].history;
}
