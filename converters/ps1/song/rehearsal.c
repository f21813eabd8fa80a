#include "converters/ps1/song/rehearsal.h"

#include <math.h>

#include "formats/sequencer.h"

enum { AUDIBLE_LEVEL = KILN_SPU_FULL_LEVEL / 32 };

typedef struct {
    KilnEnvelope envelope;
    double frames_left; // of its sample; endless if that loops
    double peak;
} Voice;

typedef struct {
    const Plan *plan;
    KilnVoices pool;
    Voice voices[KILN_VOICE_COUNT];
    Rehearsal result;
} Stage;

static void pass_time(Stage *stage, uint32_t clocks) {
    for (int number = 0; number < KILN_VOICE_COUNT; number++) {
        Voice *voice = &stage->voices[number];
        if (voice->envelope.phase == KILN_ENVELOPE_OFF)
            continue;
        voice->frames_left -=
            (double)clocks * stage->pool.voices[number].pitch / KILN_SPU_UNIT_PITCH;
        if (voice->frames_left > 0)
            kiln_envelope_run(&voice->envelope, clocks, NULL);
        else
            voice->envelope = (KilnEnvelope){0};
        stage->pool.voices[number].level = (uint16_t)voice->envelope.level;
    }
}

static void count_theft(Stage *stage, const KilnVoice *victim, uint32_t frame) {
    Rehearsal *result = &stage->result;
    if (victim->level < AUDIBLE_LEVEL)
        return;
    if (victim->priority < MUSIC_PRIORITY)
        result->thinned++;
    else if (result->stolen++ < THEFTS_KEPT)
        result->thefts[result->stolen - 1] = (Theft){frame, victim->channel, victim->key};
}

static void start_voice(Stage *stage, int number) {
    const KilnVoice *registers = &stage->pool.voices[number];
    const Part *part = stage->plan->tone_parts[registers->program][registers->tone];
    const Wave *wave = &stage->plan->waves.items[part->wave];
    const SampleLayout *layout = &wave->sample.layout;
    stage->voices[number] =
        (Voice){kiln_envelope_start(registers->adsr1, registers->adsr2),
                layout->loop.end ? INFINITY : (double)layout->frames, wave->peak};
}

// The peaks of the voices on one side of the mix.
typedef struct {
    double sum, squares;
} Side;

static void add_peak(Side *side, double peak) {
    side->sum += peak;
    side->squares += peak * peak;
}

// Up to six voices do reach their peaks together. More add up nearly as noise does.
static double mixed_peak(Side side) {
    return fmin(side.sum, 2.5 * sqrt(side.squares));
}

static void take_commands(Stage *stage, const KilnVoice *before, uint32_t frame) {
    const KilnVoices *pool = &stage->pool;
    Side left = {0};
    Side right = {0};
    int busy = 0;
    for (int number = 0; number < KILN_VOICE_COUNT; number++) {
        const KilnVoice *registers = &pool->voices[number];
        Voice *voice = &stage->voices[number];
        if (pool->stolen >> number & 1)
            count_theft(stage, &before[number], frame);
        if (pool->key_off >> number & 1)
            kiln_envelope_release(&voice->envelope);
        if (pool->key_on >> number & 1)
            start_voice(stage, number);
        const double peak =
            voice->peak * registers->level / KILN_SPU_FULL_LEVEL / KILN_SPU_FULL_VOLUME;
        add_peak(&left, peak * registers->left);
        add_peak(&right, peak * registers->right);
        busy += registers->level >= AUDIBLE_LEVEL;
    }
    stage->result.loudest = fmax(stage->result.loudest, fmax(mixed_peak(left), mixed_peak(right)));
    stage->result.most_voices = KILN_MAX(stage->result.most_voices, busy);
}

Rehearsal rehearse(const Plan *plan, const KilnSeq *seq) {
    const uint32_t frame_rate = plan->scores[0].frame_rate;
    KilnWriter header = arena_writer(plan->job->arena);
    KilnVab bank;
    kiln_vab_write_header(&header, &plan->bank);
    kiln_vab_view(kiln_written(&header), &bank);

    Stage stage = {.plan = plan};
    KilnSequencer sequencer;
    kiln_sequencer_start(&sequencer, &stage.pool, seq, &bank, 0, frame_rate);
    uint32_t levels_frame = 0;
    for (uint32_t frame = 0; sequencer.playing && !sequencer.passes; frame++) {
        // Levels matter only in the frames in which something happens.
        if (kiln_sequencer_due(&sequencer)) {
            pass_time(&stage, (frame - levels_frame) * (KILN_SPU_CLOCK / frame_rate));
            levels_frame = frame;
            const KilnVoices before = stage.pool;
            kiln_sequencer_tick(&sequencer);
            take_commands(&stage, before.voices, frame);
        } else {
            kiln_sequencer_tick(&sequencer);
        }
        kiln_voices_sent(&stage.pool);
    }
    stage.result.thinned += sequencer.lost; // only a doubling can find no voice to take
    arena_release(plan->job->arena, header.data);
    return stage.result;
}
