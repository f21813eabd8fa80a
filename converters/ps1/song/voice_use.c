#include "converters/ps1/song/voice_use.h"

#include <math.h>

#include "formats/sequencer.h"

enum { AUDIBLE_LEVEL = KILN_SPU_FULL_LEVEL / 32 };

typedef struct {
    KilnEnvelope envelope;
    double frames_left; // of its sample; endless if that loops
    double peak;
} Voice;

typedef struct {
    const BankPlan *plan;
    KilnVoices pool;
    Voice voices[KILN_VOICE_COUNT];
    VoiceUse result;
} Simulation;

static void pass_time(Simulation *simulation, uint32_t clocks) {
    for (int number = 0; number < KILN_VOICE_COUNT; number++) {
        Voice *voice = &simulation->voices[number];
        if (voice->envelope.phase == KILN_ENVELOPE_OFF)
            continue;
        voice->frames_left -=
            (double)clocks * simulation->pool.voices[number].pitch / KILN_SPU_UNIT_PITCH;
        if (voice->frames_left > 0)
            kiln_envelope_run(&voice->envelope, clocks, NULL);
        else
            voice->envelope = (KilnEnvelope){0};
        simulation->pool.voices[number].level = (uint16_t)voice->envelope.level;
    }
}

static void count_stolen(Simulation *simulation, const KilnVoice *victim, uint32_t frame) {
    VoiceUse *result = &simulation->result;
    if (victim->level < AUDIBLE_LEVEL)
        return;
    if (victim->priority < MUSIC_PRIORITY)
        result->thinned++;
    else if (result->stolen++ < STOLEN_NOTES_KEPT)
        result->first_stolen[result->stolen - 1] =
            (StolenNote){.frame = frame, .channel = victim->channel, .key = victim->key};
}

static void start_voice(Simulation *simulation, int number) {
    const KilnVoice *registers = &simulation->pool.voices[number];
    const BankRegion *region = simulation->plan->tone_regions[registers->program][registers->tone];
    const BankWave *wave = &simulation->plan->waves.items[region->wave];
    const SampleLayout *layout = &wave->sample.layout;
    simulation->voices[number] =
        (Voice){.envelope = kiln_envelope_start(registers->adsr1, registers->adsr2),
                .frames_left = layout->loop.end ? INFINITY : (double)layout->frames,
                .peak = wave->peak};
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

static void take_commands(Simulation *simulation, const KilnVoice *before, uint32_t frame) {
    const KilnVoices *pool = &simulation->pool;
    Side left = {0};
    Side right = {0};
    int busy = 0;
    for (int number = 0; number < KILN_VOICE_COUNT; number++) {
        const KilnVoice *registers = &pool->voices[number];
        Voice *voice = &simulation->voices[number];
        if (pool->stolen >> number & 1)
            count_stolen(simulation, &before[number], frame);
        if (pool->key_off >> number & 1)
            kiln_envelope_release(&voice->envelope);
        if (pool->key_on >> number & 1)
            start_voice(simulation, number);
        const double peak =
            voice->peak * registers->level / KILN_SPU_FULL_LEVEL / KILN_SPU_FULL_VOLUME;
        add_peak(&left, peak * registers->left);
        add_peak(&right, peak * registers->right);
        busy += registers->level >= AUDIBLE_LEVEL;
    }
    simulation->result.loudest =
        fmax(simulation->result.loudest, fmax(mixed_peak(left), mixed_peak(right)));
    simulation->result.most_voices = KILN_MAX(simulation->result.most_voices, busy);
}

VoiceUse simulate_voices(const BankPlan *plan, const KilnSeq *seq) {
    const double frame_rate = plan->scores[0].frame_rate;
    KilnWriter header = arena_writer(plan->job->arena);
    KilnVab bank;
    kiln_vab_write_header(&header, &plan->bank);
    kiln_vab_view(kiln_written(&header), &bank);

    Simulation simulation = {.plan = plan};
    KilnSequencer sequencer;
    kiln_sequencer_start(&sequencer, &simulation.pool, seq, &bank, 0,
                         (uint32_t)lround(1000 * frame_rate));
    uint32_t levels_frame = 0;
    for (uint32_t frame = 0; sequencer.playing && !sequencer.passes; frame++) {
        // Levels matter only in the frames in which something happens.
        if (kiln_sequencer_due(&sequencer)) {
            pass_time(&simulation,
                      (uint32_t)((frame - levels_frame) * (KILN_SPU_CLOCK / frame_rate)));
            levels_frame = frame;
            const KilnVoices before = simulation.pool;
            kiln_sequencer_tick(&sequencer);
            take_commands(&simulation, before.voices, frame);
        } else {
            kiln_sequencer_tick(&sequencer);
        }
        kiln_voices_sent(&simulation.pool);
    }
    simulation.result.thinned += sequencer.lost; // only a doubling can find no voice to take
    arena_release(plan->job->arena, header.data);
    return simulation.result;
}
