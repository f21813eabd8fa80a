// Both a seam between two threads' segments and the jump back of a loop enter blocks with another
// history than they were encoded for. A block that does not predict would mend that, but on a pure
// tone it is 30 dB noisier than its neighbours, which is a click. So the blocks before the seam
// are steered toward the expected history, and the result is proved by decoding it.
#include "converters/reduce/sound/encoder.h"

#include <string.h>

#include "converters/base/maths.h"

enum {
    FRAMES = KILN_ADPCM_FRAMES,
    SEGMENT_BLOCKS = 2048,
    GOAL_BLOCKS = 3,    // how far ahead a missed history is costed
    MERGE_BLOCKS = 64,  // how long a seam may take to leave no trace
    WIDE_ATTEMPTS = 32, // at a seam, before the search narrows to the effort asked for
    LOOP_PASSES = 16,   // of a short loop that never settles, that are decoded
    LOOP_ATTEMPTS = 32,
    CLICK_ATTEMPTS = 512,
    LONGEST_TAIL = 4, // blocks at the end of a loop that are steered
};

// Two decoders that differ at all round differently, by a sixth of a unit squared in each frame,
// and go on doing so for some blocks.
static const float ROUNDING_DRIFT = 8;
static const float NUDGE = 8;

static bool same_history(KilnAdpcmHistory a, KilnAdpcmHistory b) {
    return a.newer == b.newer && a.older == b.older;
}

static void search(const AdpcmCoding *coding, const AdpcmRun *run, size_t first, size_t end,
                   const SearchGoal *goal, KilnAdpcmHistory *history) {
    KERNEL_PICK(adpcm_search)(coding, &run->signal, first, end, goal, history, run->units);
}

static AdpcmCoding widest(AdpcmCoding coding) {
    coding.effort = EFFORT_BEST;
    return coding;
}

static AdpcmCoding without_prediction(AdpcmCoding coding) {
    coding.filters = 1;
    return coding;
}

// Decodes a block, and gives its squared error.
static int64_t block_error(const AdpcmCoding *coding, const AdpcmRun *run, size_t block,
                           KilnAdpcmHistory *history) {
    int64_t last = block ? history->newer - signal_at(&run->signal, block * FRAMES - 1) : 0;
    int16_t decoded[FRAMES];
    kiln_adpcm_decode_unit(&run->units[block], coding->bits, coding->arithmetic, history, decoded);
    int64_t sum = 0;
    for (size_t i = 0; i < FRAMES; i++) {
        const int64_t error = decoded[i] - signal_at(&run->signal, block * FRAMES + i);
        const int64_t heard = error + (coding->shaped ? last / 2 : 0);
        sum += heard * heard;
        last = error;
    }
    return sum;
}

static int64_t worst_error(const AdpcmCoding *coding, const AdpcmRun *run, size_t first, size_t end,
                           KilnAdpcmHistory history) {
    int64_t worst = 0;
    for (size_t block = first; block < end; block++) {
        const int64_t error = block_error(coding, run, block, &history);
        worst = KILN_MAX(worst, error);
    }
    return worst;
}

// Follows an error of 1 in each half of the history through the filters of the blocks from `first`.
static SearchGoal goal_before(const AdpcmCoding *coding, const AdpcmRun *run, size_t first,
                              size_t end, KilnAdpcmHistory expected) {
    const double carried = coding->shaped ? 0.5 : 0;
    double from_newer[2] = {1, 0};
    double from_older[2] = {0, 1};
    double newer = 0;
    double both = 0;
    double older = 0;
    for (size_t block = first; block < KILN_MIN(end, first + GOAL_BLOCKS); block++) {
        const double k1 = kiln_adpcm_weights[run->units[block].filter][0] / 64.0;
        const double k2 = kiln_adpcm_weights[run->units[block].filter][1] / 64.0;
        for (size_t i = 0; i < FRAMES; i++) {
            const double a = k1 * from_newer[0] + k2 * from_newer[1];
            const double b = k1 * from_older[0] + k2 * from_older[1];
            const double heard[2] = {a + carried * from_newer[0], b + carried * from_older[0]};
            from_newer[1] = from_newer[0], from_newer[0] = a;
            from_older[1] = from_older[0], from_older[0] = b;
            newer += heard[0] * heard[0];
            both += 2 * heard[0] * heard[1];
            older += heard[1] * heard[1];
        }
    }
    return (SearchGoal){.history = expected,
                        .newer = (float)newer,
                        .both = (float)both,
                        .older = (float)older,
                        .any = (float)newer * ROUNDING_DRIFT};
}

// A block's squared error beyond what goes unheard: twice the planned one, and a unit a frame.
static int64_t harm_of(int64_t error, int64_t planned) {
    return KILN_MAX(error - 2 * planned - FRAMES, 0);
}

// What entering some blocks with an unexpected history does.
typedef struct {
    int64_t harm;          // in the worst block
    bool merged;           // the two decoders came to the same history, so the rest is as encoded
    KilnAdpcmHistory exit; // if not
} Divergence;

// Gives up once the harm is above `bearable`.
static Divergence follow_divergence(const AdpcmCoding *coding, const AdpcmRun *run, size_t first,
                                    size_t end, KilnAdpcmHistory expected, KilnAdpcmHistory actual,
                                    int64_t bearable) {
    int64_t harm = 0;
    for (size_t block = first; block < end && !same_history(expected, actual) && harm <= bearable;
         block++) {
        const int64_t planned = block_error(coding, run, block, &expected);
        const int64_t added = harm_of(block_error(coding, run, block, &actual), planned);
        harm = KILN_MAX(harm, added);
    }
    return (Divergence){.harm = harm, .merged = same_history(expected, actual), .exit = actual};
}

typedef struct {
    const AdpcmRun *run;
    size_t first, end;
    KilnAdpcmHistory entry, exit;
} Segment;

typedef struct {
    const AdpcmCoding *coding;
    Segment *segments;
} Work;

static void encode_segment(void *context, size_t index) {
    const Work *work = context;
    Segment *segment = &work->segments[index];
    size_t first = segment->first;
    segment->exit = segment->entry;
    if (first == 0 && segment->run->history_unknown) {
        const AdpcmCoding plain = without_prediction(*work->coding);
        search(&plain, segment->run, 0, ++first, NULL, &segment->exit);
    }
    search(work->coding, segment->run, first, segment->end, NULL, &segment->exit);
}

// Encodes the start of a segment again from the true history, until the rest of it fits on
// unharmed. Gives the history after the segment.
static KilnAdpcmHistory join_segment(const AdpcmCoding *coding, const Segment *segment,
                                     KilnAdpcmHistory actual) {
    const AdpcmRun *run = segment->run;
    const AdpcmCoding wide = widest(*coding);
    KilnAdpcmHistory expected = segment->entry;
    for (size_t block = segment->first; block < segment->end; block++) {
        const size_t horizon = KILN_MIN(segment->end, block + MERGE_BLOCKS);
        const Divergence divergence =
            follow_divergence(coding, run, block, horizon, expected, actual, 0);
        if (divergence.merged && !divergence.harm)
            return segment->exit;
        const int64_t planned = block_error(coding, run, block, &expected);
        const SearchGoal goal = goal_before(coding, run, block + 1, segment->end, expected);
        const KilnAdpcmHistory entry = actual;
        search(block - segment->first < WIDE_ATTEMPTS ? &wide : coding, run, block, block + 1,
               &goal, &actual);
        // There is no hurry, so no block is spoilt for the sake of the next.
        if (harm_of(worst_error(coding, run, block, block + 1, entry), planned)) {
            actual = entry;
            search(coding, run, block, block + 1, NULL, &actual);
        }
    }
    return actual;
}

void adpcm_encode(Job *job, const AdpcmCoding *coding, AdpcmRun *runs, size_t count) {
    LIST(Segment) segments = {0};
    for (const AdpcmRun *run = runs; run < runs + count; run++) {
        for (size_t first = 0; first < run->blocks; first += SEGMENT_BLOCKS) {
            Segment segment = {.run = run,
                               .first = first,
                               .end = KILN_MIN(first + SEGMENT_BLOCKS, run->blocks),
                               .entry = run->history};
            if (first)
                segment.entry = (KilnAdpcmHistory){signal_at(&run->signal, first * FRAMES - 1),
                                                   signal_at(&run->signal, first * FRAMES - 2)};
            LIST_PUSH(job->arena, &segments, segment);
        }
    }
    job_parallel(job, segments.count, encode_segment, &(Work){coding, segments.items});
    for (size_t i = 0; i < segments.count; i++) {
        AdpcmRun *run = &runs[segments.items[i].run - runs];
        run->history = join_segment(coding, &segments.items[i], run->history);
    }
    arena_release(job->arena, segments.items);
}

// The worst harm in any later pass of a loop that was encoded from `loop->history` and leaves
// `exit`. Gives up once it is above `bearable`.
static int64_t later_harm(const AdpcmCoding *coding, const AdpcmRun *loop, KilnAdpcmHistory exit,
                          int64_t bearable) {
    int64_t harm = 0;
    for (size_t pass = 0; pass < LOOP_PASSES && harm <= bearable; pass++) {
        const Divergence divergence =
            follow_divergence(coding, loop, 0, loop->blocks, loop->history, exit, bearable);
        harm = KILN_MAX(harm, divergence.harm);
        if (divergence.merged || same_history(divergence.exit, exit))
            break;
        exit = divergence.exit;
    }
    return harm;
}

// A weak pull to somewhere within half a step of the block's last two samples. It makes the search
// take another of the many paths that are nearly as good as the best.
static SearchGoal nudge(const AdpcmCoding *coding, const AdpcmRun *run, size_t block,
                        uint32_t *seed) {
    const int32_t step = 1 << (16 - coding->bits - run->units[block].shift);
    int32_t aims[2];
    for (size_t back = 0; back < 2; back++) {
        *seed = *seed * 1664525 + 1013904223;
        aims[back] = signal_at(&run->signal, (block + 1) * FRAMES - 1 - back) +
                     ((int32_t)(*seed >> 24) - 128) * step / 256;
    }
    return (SearchGoal){.history = {aims[0], aims[1]}, .newer = NUDGE, .older = NUDGE};
}

// The last blocks of a loop.
typedef struct {
    size_t first;
    KilnAdpcmHistory entry;
    int64_t planned; // the squared error of the worst, before any steering
    int64_t harm;    // that their present encoding does, in them or after them
} Tail;

// Encodes the tail another way that leads toward the loop's own history, and keeps the better.
static void retry_tail(const AdpcmCoding *coding, const AdpcmRun *loop, const SearchGoal *goal,
                       Tail *tail, uint32_t *seed) {
    const AdpcmCoding wide = widest(*coding);
    const size_t bytes = (loop->blocks - tail->first) * sizeof *loop->units;
    KilnAdpcmUnit kept[LONGEST_TAIL];
    memcpy(kept, loop->units + tail->first, bytes);
    KilnAdpcmHistory exit = tail->entry;
    for (size_t block = tail->first; block + 1 < loop->blocks; block++) {
        const SearchGoal aside = nudge(coding, loop, block, seed);
        search(coding, loop, block, block + 1, &aside, &exit);
    }
    search(&wide, loop, loop->blocks - 1, loop->blocks, goal, &exit);
    const int64_t own =
        harm_of(worst_error(coding, loop, tail->first, loop->blocks, tail->entry), tail->planned);
    const int64_t later = own < tail->harm ? later_harm(coding, loop, exit, tail->harm) : 0;
    if (KILN_MAX(own, later) < tail->harm)
        tail->harm = KILN_MAX(own, later);
    else
        memcpy(loop->units + tail->first, kept, bytes);
}

// Harm that makes a block four times as noisy as planned.
static bool clicks(const Tail *tail) {
    return tail->harm > 2 * tail->planned;
}

// Few of the good encodings of a tail end near the loop's own history, so many are tried.
static Tail close_loop(const AdpcmCoding *coding, const AdpcmRun *loop, size_t first,
                       KilnAdpcmHistory entry) {
    KilnAdpcmHistory exit = entry;
    search(coding, loop, first, loop->blocks, NULL, &exit);
    Tail tail = {.first = first,
                 .entry = entry,
                 .planned = worst_error(coding, loop, first, loop->blocks, entry),
                 .harm = later_harm(coding, loop, exit, INT64_MAX)};
    const SearchGoal goal = goal_before(coding, loop, 0, loop->blocks, loop->history);
    uint32_t seed = 0;
    for (unsigned attempt = 0;
         tail.harm && attempt < (clicks(&tail) ? CLICK_ATTEMPTS : LOOP_ATTEMPTS); attempt++)
        retry_tail(coding, loop, &goal, &tail, &seed);
    return tail;
}

// What the loop's first block would lose if it did not predict.
static int64_t unpredicted_harm(const AdpcmCoding *coding, const AdpcmRun *loop) {
    const AdpcmCoding plain = without_prediction(*coding);
    const AdpcmRun trial = {.signal = loop->signal, .blocks = 1, .units = &(KilnAdpcmUnit){0}};
    search(&plain, &trial, 0, 1, NULL, &(KilnAdpcmHistory){0});
    KilnAdpcmHistory history = loop->history;
    const int64_t planned = block_error(coding, loop, 0, &history);
    return harm_of(block_error(coding, &trial, 0, &(KilnAdpcmHistory){0}), planned);
}

bool adpcm_encode_loop(Job *job, const AdpcmCoding *coding, AdpcmRun *loop) {
    Tail tail = {0};
    if (!loop->history_unknown) {
        AdpcmRun head = *loop;
        head.blocks -= KILN_MIN(loop->blocks, (size_t)LONGEST_TAIL);
        adpcm_encode(job, coding, &head, 1);
        tail = close_loop(coding, loop, head.blocks, head.history);
        const int64_t unpredicted = tail.harm ? unpredicted_harm(coding, loop) : 0;
        loop->history_unknown = unpredicted < tail.harm;
        tail.harm = KILN_MIN(tail.harm, unpredicted);
    }
    if (loop->history_unknown)
        adpcm_encode(job, coding, loop, 1);
    return !clicks(&tail);
}

AdpcmRun adpcm_run_after(const AdpcmRun *run, size_t blocks) {
    const Signal *signal = &run->signal;
    const size_t skipped = KILN_MIN(run->blocks * FRAMES, signal->frames);
    return (AdpcmRun){.signal = {.samples = signal->samples + skipped * signal->stride,
                                 .stride = signal->stride,
                                 .frames = signal->frames - skipped},
                      .blocks = blocks,
                      .units = run->units + run->blocks,
                      .history = run->history,
                      .history_unknown = run->history_unknown && !run->blocks};
}

static void copy_blocks(const AdpcmRun *run, size_t blocks, int16_t *samples,
                        KilnAdpcmUnit *units) {
    for (size_t i = 0; i < blocks * FRAMES; i++)
        samples[i] = (int16_t)signal_at(&run->signal, i);
    memcpy(units, run->units, blocks * sizeof *units);
}

void adpcm_keep_loop_head(const AdpcmRun *run, AdpcmLoopHead *head) {
    head->entry = run->history;
    head->blocks = KILN_MIN(run->blocks, ADPCM_HEAD_BLOCKS - LONGEST_TAIL);
    copy_blocks(run, head->blocks, head->samples, head->units);
}

// The head and the tail are closed as if they were the whole loop.
void adpcm_encode_loop_end(Job *job, const AdpcmCoding *coding, AdpcmRun *end,
                           const AdpcmLoopHead *head) {
    end->blocks -= LONGEST_TAIL;
    adpcm_encode(job, coding, end, 1);
    const AdpcmRun tail = adpcm_run_after(end, LONGEST_TAIL);
    AdpcmLoopHead ends = *head;
    const size_t blocks = head->blocks + LONGEST_TAIL;
    copy_blocks(&tail, LONGEST_TAIL, ends.samples + head->blocks * FRAMES,
                ends.units + head->blocks);
    const AdpcmRun loop = {
        .signal = {.samples = ends.samples, .stride = 1, .frames = blocks * FRAMES},
        .blocks = blocks,
        .units = ends.units,
        .history = head->entry};
    close_loop(coding, &loop, head->blocks, tail.history);
    memcpy(tail.units, ends.units + head->blocks, LONGEST_TAIL * sizeof *tail.units);
}

void adpcm_measure(const AdpcmCoding *coding, const AdpcmRun *run, KilnAdpcmHistory *history,
                   AdpcmPower *power) {
    const double carried = coding->shaped ? 0.5 : 0;
    double last_level = 0, last_error = 0;
    for (size_t block = 0; block < run->blocks; block++) {
        int16_t decoded[FRAMES];
        kiln_adpcm_decode_unit(&run->units[block], coding->bits, coding->arithmetic, history,
                               decoded);
        for (size_t i = 0; i < FRAMES; i++) {
            const double level = signal_at(&run->signal, block * FRAMES + i);
            const double error = decoded[i] - level;
            power->signal += (level + carried * last_level) * (level + carried * last_level);
            power->noise += (error + carried * last_error) * (error + carried * last_error);
            last_level = level;
            last_error = error;
        }
    }
}

double adpcm_snr(AdpcmPower power) {
    return power.noise > 0 ? round(1000 * exact_log10(fmax(power.signal, 1) / power.noise)) / 100
                           : 120;
}
