// libsnd finds a sounding voice by its program, not by its channel. So a channel is switched back
// to a program whenever something has to reach notes that it started there.
#include "converters/ps1/song/arrange.h"
#include "converters/base/maths.h"

enum { UNKNOWN = 0xFF, LEAST_TICKS_PER_FRAME = 4 };

// One program as one channel plays it, and the settings that its sounding voices have.
typedef struct {
    uint8_t program, volume, pan, bend;
    int16_t tuning_cents; // played as a bend
    int8_t tones_pan;     // what its tones have of the channel's pan
    uint32_t heard_until;
} ProgramState;

typedef struct {
    uint8_t program, volume, pan; // as the player has them
    Controls wanted;
    size_t state_count;
    ProgramState states[PROGRAM_COUNT];
} Channel;

typedef struct {
    const BankTraits *traits;
    KilnWriter events;
    uint8_t running_status;
    double ticks_per_frame;
    uint32_t frame, tick;
    Channel channels[KILN_SEQ_CHANNELS];
    uint8_t pans[128]; // for each constant-power pan, and what the volume must be multiplied by
    double pan_volumes[128];
    uint8_t holders[PROGRAM_COUNT][MIDI_KEYS]; // one note-off ends them all, so the last sends it
} Arranger;

uint8_t pan_for_position(double position, double *near_gain) {
    const double angle = (1 - fmin(fabs(position), 1)) * PI / 4;
    const long from_edge = lround(63 * sqrt(exact_tan(angle)));
    *near_gain = exact_cos(angle);
    return (uint8_t)(position < 0 ? from_edge : 127 - from_edge);
}

// One tempo serves the whole song, and its changes become distances between events. The beats a
// minute are whole, and with the resolution they make whole ticks in one of libsnd's frames at
// this rate and whole tenths at the other, which leaves it nothing to round. Gives the ticks in a
// real frame.
static double choose_timing(const Score *score, KilnSeq *seq) {
    double exact = 6e7 / score->tempo;
    while (exact > 300)
        exact /= 2;
    while (exact < 30)
        exact *= 2;
    const uint32_t beats = (uint32_t)lround(exact);
    const uint32_t frames = (uint32_t)ceil(score->frame_rate) * 60;
    const uint32_t both_rates = 1800;
    uint32_t ticks = LEAST_TICKS_PER_FRAME * frames;
    while (ticks % beats || ticks % both_rates)
        ticks += frames;
    seq->resolution = (uint16_t)(ticks / beats);
    seq->tempo = (uint32_t)lround(6e7 / beats);
    return ticks / (60 * score->frame_rate);
}

// Events stand about a tick inside their frame: on the border, libsnd may play them a frame early.
static uint32_t current_tick(const Arranger *arranger) {
    return (uint32_t)lround(arranger->frame * arranger->ticks_per_frame) + 1;
}

static void emit(Arranger *arranger, KilnSeqKind kind, uint8_t channel, uint8_t first,
                 uint8_t second) {
    const uint32_t tick = current_tick(arranger);
    const KilnSeqEvent event = {
        .delta = tick - arranger->tick, .kind = kind, .channel = channel, .data = {first, second}};
    kiln_seq_write_event(&arranger->events, &event, &arranger->running_status);
    arranger->tick = tick;
}

static void emit_to(Arranger *arranger, uint8_t channel, uint8_t program, KilnSeqKind kind,
                    uint8_t first, uint8_t second) {
    if (arranger->channels[channel].program != program)
        emit(arranger, KILN_SEQ_PROGRAM, channel, program, 0);
    arranger->channels[channel].program = program;
    emit(arranger, kind, channel, first, second);
}

static uint8_t wanted_bend(const Arranger *arranger, const Channel *channel,
                           const ProgramState *state) {
    const float range = 100.0F * (float)arranger->traits->bend_ranges[state->program];
    const float cents = channel->wanted.bend_cents + (float)state->tuning_cents;
    const long steps = range > 0 ? lroundf(cents / range * (cents > 0 ? 63.0F : 64.0F)) : 0;
    return (uint8_t)KILN_CLAMP(KILN_SEQ_CENTRE + steps, 0, 127);
}

// Brings the state's voices, or with `for_new_note` the channel, to the wanted volume and pan.
static void send_mix(Arranger *arranger, uint8_t number, ProgramState *state, bool for_new_note) {
    Channel *channel = &arranger->channels[number];
    double gain = 1;
    uint8_t pan = channel->wanted.pan;
    if (arranger->traits->constant_power_pan) {
        const int step = KILN_CLAMP(pan - state->tones_pan, 0, 127);
        pan = arranger->pans[step];
        gain = arranger->pan_volumes[step];
    }
    const uint8_t volume = (uint8_t)lround(channel->wanted.volume * gain);
    if ((for_new_note ? channel->volume : state->volume) != volume) {
        channel->volume = volume;
        emit_to(arranger, number, state->program, KILN_SEQ_CONTROL, KILN_CC_VOLUME,
                channel->volume);
    }
    if ((for_new_note ? channel->pan : state->pan) != pan) {
        channel->pan = pan;
        emit_to(arranger, number, state->program, KILN_SEQ_CONTROL, KILN_CC_PAN, channel->pan);
    }
    state->volume = volume;
    state->pan = pan;
}

static ProgramState *find_state(Channel *channel, uint8_t program) {
    for (size_t i = 0; i < channel->state_count; i++)
        if (channel->states[i].program == program)
            return &channel->states[i];
    channel->states[channel->state_count] =
        (ProgramState){.program = program, .bend = KILN_SEQ_CENTRE};
    return &channel->states[channel->state_count++];
}

static void start_note(Arranger *arranger, const Note *note) {
    Channel *channel = &arranger->channels[note->channel];
    ProgramState *state = find_state(channel, note->program);
    state->tones_pan = note->tones_pan;
    send_mix(arranger, note->channel, state, true);
    emit_to(arranger, note->channel, note->program, KILN_SEQ_NOTE, note->key, note->velocity);
    arranger->holders[note->program][note->key]++;
    state->tuning_cents = note->patch.tuning_cents;
    state->heard_until = KILN_MAX(state->heard_until, note->end + note->tail_frames);
    if (state->bend != KILN_SEQ_CENTRE) // a note starts unbent, whatever its neighbours are
        state->bend = UNKNOWN;
}

static void end_note(Arranger *arranger, const Note *note) {
    if (!--arranger->holders[note->program][note->key])
        emit_to(arranger, note->channel, note->program, KILN_SEQ_NOTE, note->key, 0);
}

static void update_programs(Arranger *arranger, uint8_t number) {
    Channel *channel = &arranger->channels[number];
    for (size_t i = 0; i < channel->state_count;) {
        ProgramState *state = &channel->states[i];
        if (state->heard_until < arranger->frame) {
            *state = channel->states[--channel->state_count];
            continue;
        }
        send_mix(arranger, number, state, false);
        const uint8_t bend = wanted_bend(arranger, channel, state);
        if (bend != state->bend)
            emit_to(arranger, number, state->program, KILN_SEQ_BEND, 0, bend);
        state->bend = bend;
        i++;
    }
}

// For a place that the player may reach from elsewhere, with other settings.
static void forget_settings(Arranger *arranger) {
    for (Channel *channel = arranger->channels; channel < arranger->channels + KILN_SEQ_CHANNELS;
         channel++)
        channel->program = channel->volume = channel->pan = UNKNOWN;
}

static int compare_ends(const void *a, const void *b) {
    const Note *first = *(const Note *const *)a;
    const Note *second = *(const Note *const *)b;
    return first->end != second->end ? ORDER(first->end, second->end) : ORDER(first, second);
}

// Players drop the delta of the first event when a song repeats, and the Yaroze's that of the end.
// A rest at either place is kept by an event that changes nothing.
static void mark_time(Arranger *arranger) {
    const uint8_t program = arranger->channels[0].program;
    if (arranger->tick < current_tick(arranger))
        emit(arranger, KILN_SEQ_PROGRAM, 0, program == UNKNOWN ? 0 : program, 0);
}

static void arrange_frames(Arranger *arranger, const Score *score, const Note *const *by_end) {
    const Note *notes = score->notes.items;
    const size_t count = score->notes.count;
    size_t started = 0;
    size_t ended = 0;
    size_t changed = 0;
    for (uint32_t frame = 0; frame <= score->frames; frame++) {
        uint32_t touched = 0;
        arranger->frame = frame;
        while (ended < count && by_end[ended]->end == frame)
            end_note(arranger, by_end[ended++]);
        if (score->loops && frame == score->loop_start) {
            emit(arranger, KILN_SEQ_CONTROL, 0, KILN_CC_MARK, KILN_MARK_LOOP_START);
            arranger->running_status = 0; // the jump lands here
            emit(arranger, KILN_SEQ_CONTROL, 0, KILN_CC_DATA, KILN_LOOP_FOR_EVER);
            forget_settings(arranger);
        }
        for (; changed < score->changes.count && score->changes.items[changed].frame == frame;
             changed++) {
            arranger->channels[score->changes.items[changed].channel].wanted =
                score->changes.items[changed].controls;
            touched |= 1U << score->changes.items[changed].channel;
        }
        for (uint32_t left = touched; left; left &= left - 1)
            update_programs(arranger, (uint8_t)__builtin_ctz(left));
        for (touched = 0; started < count && notes[started].start == frame; started++) {
            start_note(arranger, &notes[started]);
            touched |= 1U << notes[started].channel;
        }
        for (; touched; touched &= touched - 1)
            update_programs(arranger, (uint8_t)__builtin_ctz(touched));
        if (!frame || frame == score->frames)
            mark_time(arranger);
    }
}

KilnSeq score_arrange(Arena *arena, const Score *score, const BankTraits *traits) {
    KilnSeq seq = {.beats = score->beats, .beat_log2 = score->beat_log2};
    Arranger *arranger = ARENA_NEW(arena, Arranger, 1);
    arranger->traits = traits;
    arranger->events = arena_writer(arena);
    arranger->ticks_per_frame = choose_timing(score, &seq);
    forget_settings(arranger);
    for (int pan = 0; pan < 128; pan++) {
        double gain;
        arranger->pans[pan] = pan_for_position((pan - KILN_SEQ_CENTRE) / 63.0, &gain);
        arranger->pan_volumes[pan] = sqrt(gain);
    }

    const size_t pointer_size = sizeof(const Note *[1]);
    const Note **by_end = arena_alloc(arena, score->notes.count, pointer_size);
    for (size_t i = 0; i < score->notes.count; i++)
        by_end[i] = &score->notes.items[i];
    sort_items(by_end, score->notes.count, pointer_size, compare_ends);
    arrange_frames(arranger, score, by_end);

    if (score->loops)
        emit(arranger, KILN_SEQ_CONTROL, 0, KILN_CC_MARK, KILN_MARK_LOOP_END);
    emit(arranger, KILN_SEQ_END, 0, 0, 0);

    seq.events = kiln_written(&arranger->events);
    arena_release(arena, by_end);
    arena_release(arena, arranger);
    return seq;
}

static void note_shared_programs(Job *job, const Score *score) {
    const Note *latest[PROGRAM_COUNT] = {0};
    for (size_t i = 0; i < score->notes.count; i++) {
        const Note *note = &score->notes.items[i];
        const Note *other = latest[note->program];
        if (other && other->channel != note->channel && other->end > note->start) {
            const bool drums = other->patch.bank == DRUM_BANK || note->patch.bank == DRUM_BANK;
            job_note(job, score->path,
                     "channels %d and %d play program %d at once, so each one's volume, pan and "
                     "bend reach the other's notes; %s",
                     other->channel + 1, note->channel + 1, note->program,
                     drums ? "try --drum-program" : "give each a program of its own");
            return;
        }
        latest[note->program] = other && other->end > note->end ? other : note;
    }
}

KilnSeq score_arrange_plainly(Job *job, Score *score, int bend_range, int drum_program) {
    BankTraits traits = {0};
    for (size_t program = 0; program < PROGRAM_COUNT; program++)
        traits.bend_ranges[program] = (uint8_t)bend_range;
    float widest = 0;
    for (size_t i = 0; i < score->notes.count; i++) {
        Note *note = &score->notes.items[i];
        const bool drums = note->patch.bank == DRUM_BANK;
        const int semitones = (int)lround(note->patch.tuning_cents / 100.0);
        note->patch.tuning_cents = (int16_t)(note->patch.tuning_cents - 100 * semitones);
        note->key = drums ? note->key : (uint8_t)KILN_CLAMP(note->key + semitones, 0, 127);
        note->program =
            drums && drum_program != KEEP_PROGRAM ? (uint8_t)drum_program : note->program;
        widest = fmaxf(widest, score->widest_bend_cents[note->channel]);
    }
    if (widest > 100.0F * (float)bend_range)
        job_warn(job, score->path,
                 "bends by up to %.1f semitones, which is held to the bank's %d; widen the tones' "
                 "range and give it as --bend-range",
                 widest / 100, bend_range);
    note_shared_programs(job, score);
    return score_arrange(job->arena, score, &traits);
}
