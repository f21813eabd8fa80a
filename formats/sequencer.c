#include "formats/sequencer.h"

enum {
    FULL = KILN_VAB_FULL,
    TENTHS = 10,
    MOST_STEP = 1 << 20,          // far more than libsnd counts; it keeps a product within 32 bits
    MOST_EVENTS_PER_FRAME = 2048, // so that an endless loop that takes no time cannot hang
};

// --- Notes -------------------------------------------------------------------------------------

static uint32_t scaled(uint32_t volume, uint32_t first, uint32_t second) {
    return volume * KILN_MIN(first, FULL) * KILN_MIN(second, FULL) / (FULL * FULL);
}

static void mix(KilnVoice *voice, uint32_t volume, const uint8_t pans[3]) {
    uint32_t left = volume;
    uint32_t right = volume;
    for (unsigned i = 0; i < 3; i++) {
        if (pans[i] < KILN_SEQ_CENTRE)
            right = right * pans[i] / 63;
        else
            left = left * (FULL - KILN_MIN((uint32_t)pans[i], FULL)) / 63;
    }
    voice->left = (uint16_t)(left * left / KILN_SPU_FULL_VOLUME);
    voice->right = (uint16_t)(right * right / KILN_SPU_FULL_VOLUME);
}

static uint32_t tone_volume(const KilnVab *bank, uint32_t program_volume, const KilnVabTone *tone,
                            uint32_t note_volume) {
    return scaled(scaled(KILN_SPU_FULL_VOLUME, note_volume, bank->volume), program_volume,
                  tone->volume);
}

static void tune(KilnVoice *voice, const KilnVabTone *tone, int bend) {
    // A bend downwards starts one 128th flat, as in libsnd.
    const int up = bend * tone->bend_up;
    const int fine = bend < 0 ? bend * tone->bend_down * 2 - 1 : up / 63 * 128 + up % 63 * 2;
    voice->pitch = kiln_spu_pitch(voice->key - tone->centre, tone->shift + fine);
}

uint32_t kiln_note_start(KilnVoices *pool, const KilnNote *note, unsigned *wanted) {
    const KilnVab *bank = note->bank;
    const KilnVabProgram program = kiln_vab_program(bank, note->program & FULL);
    uint32_t taken = 0;
    *wanted = 0;
    for (uint8_t index = 0; index < program.tone_count; index++) {
        const KilnVabTone tone = kiln_vab_tone(bank, note->program & FULL, index);
        const bool is_noise = tone.sample == KILN_VAB_NOISE;
        if (note->key < tone.low_key || note->key > tone.high_key ||
            (!is_noise && !kiln_vab_has_sample(bank, tone.sample)))
            continue;
        ++*wanted;
        const int number = kiln_voice_take(pool, tone.priority, note->owner);
        if (number == KILN_NO_VOICE)
            continue;
        KilnVoice *voice = &pool->voices[number];
        const uint32_t offset = is_noise ? 0 : kiln_vab_sample_offset(bank, tone.sample);
        voice->address = (uint16_t)((note->bank_address + offset) / 8);
        voice->adsr1 = tone.adsr1;
        voice->adsr2 = tone.adsr2;
        voice->program = note->program;
        voice->tone = index;
        voice->key = note->key;
        tune(voice, &tone, 0);
        mix(voice, tone_volume(bank, program.volume, &tone, note->volume),
            (const uint8_t[]){tone.pan, program.pan, note->pan});
        taken |= 1U << number;
        pool->reverb |= (uint32_t)((tone.mode & KILN_VAB_REVERB) != 0) << number;
        if (is_noise) {
            pool->noise |= 1U << number;
            pool->noise_clock = (uint8_t)((note->key - tone.centre) & 0x3F);
        }
    }
    return taken;
}

// --- Events ------------------------------------------------------------------------------------

static void remix(const KilnSequencer *sequencer, int number) {
    KilnVoice *voice = &sequencer->pool->voices[number];
    const KilnSeqChannel *channel = &sequencer->channels[voice->channel];
    const KilnVabProgram program = kiln_vab_program(sequencer->bank, voice->program);
    const KilnVabTone tone = kiln_vab_tone(sequencer->bank, voice->program, voice->tone);
    const uint32_t expression = sequencer->expression[voice->program];
    const uint32_t volume =
        tone_volume(sequencer->bank, expression ? expression - 1 : program.volume, &tone,
                    (uint32_t)voice->velocity * channel->volume / FULL);
    mix(voice, volume * sequencer->volume / FULL,
        (const uint8_t[]){tone.pan, program.pan, channel->pan});
    sequencer->pool->changed |= 1U << number;
}

static void start_note(KilnSequencer *sequencer, const KilnSeqEvent *event) {
    const KilnNote note = {.bank = sequencer->bank,
                           .bank_address = sequencer->bank_address,
                           .owner = sequencer,
                           .program = sequencer->channels[event->channel].program,
                           .key = event->data[0]};
    unsigned wanted;
    uint32_t taken = kiln_note_start(sequencer->pool, &note, &wanted);
    sequencer->unplayed += !wanted;
    for (int number = 0; taken; number++, taken >>= 1) {
        if (taken & 1) {
            sequencer->ending &= ~(1U << number);
            sequencer->pool->voices[number].channel = event->channel;
            sequencer->pool->voices[number].velocity = event->data[1];
            remix(sequencer, number);
            wanted--;
        }
    }
    sequencer->lost += wanted;
}

// libsnd finds the voices that an event is for by the channel's program, whichever channel
// started them.
static void apply_to_voices(KilnSequencer *sequencer, const KilnSeqEvent *event) {
    KilnVoices *pool = sequencer->pool;
    const uint8_t program = sequencer->channels[event->channel].program;
    for (int number = 0; number < KILN_VOICE_COUNT; number++) {
        KilnVoice *voice = &pool->voices[number];
        if (voice->owner != sequencer || voice->program != program)
            continue;
        if (event->kind == KILN_SEQ_CONTROL) {
            voice->channel = event->channel;
            remix(sequencer, number);
        } else if (event->kind == KILN_SEQ_BEND) {
            const KilnVabTone tone = kiln_vab_tone(sequencer->bank, program, voice->tone);
            tune(voice, &tone, event->data[1] - KILN_SEQ_CENTRE);
            pool->changed |= 1U << number;
        } else if (voice->key == event->data[0]) {
            // Frames do not quite keep step with a score's ticks, so even a note of a whole
            // frame may start and end in one. It is given until the next.
            if (pool->key_on >> number & 1)
                sequencer->ending |= 1U << number;
            else
                kiln_voice_release(pool, number);
        }
    }
}

static void reset_channel(KilnSequencer *sequencer, unsigned number) {
    KilnSeqChannel *channel = &sequencer->channels[number];
    channel->program = (uint8_t)number;
    channel->volume = FULL;
    channel->pan = KILN_SEQ_CENTRE;
}

// Gives whether the song jumped back, after which the next event's delta does not count. A counted
// loop waits out the delta that follows its end instead.
static bool mark(KilnSequencer *sequencer, uint8_t value) {
    if (value == KILN_MARK_LOOP_START) {
        sequencer->loop = sequencer->cursor;
        sequencer->wants_loop_count = true;
    }
    if (value != KILN_MARK_LOOP_END || !sequencer->loop_count)
        return false;
    uint32_t rest;
    if (sequencer->loop_count == KILN_LOOP_FOR_EVER)
        sequencer->passes++;
    else if (!--sequencer->loop_count)
        return false;
    else if (kiln_seq_read_number(sequencer->cursor.events, &sequencer->cursor.offset, &rest) ==
             KILN_OK)
        sequencer->wait += rest * TENTHS;
    sequencer->cursor = sequencer->loop;
    return true;
}

static bool control(KilnSequencer *sequencer, const KilnSeqEvent *event) {
    KilnSeqChannel *channel = &sequencer->channels[event->channel];
    const uint8_t value = event->data[1];
    switch (event->data[0]) {
    case KILN_CC_VOLUME:
        channel->volume = value;
        break;
    case KILN_CC_PAN:
        channel->pan = value;
        break;
    case KILN_CC_EXPRESSION:
        sequencer->expression[channel->program] = (uint8_t)(value + 1);
        break;
    case KILN_CC_MARK:
        return mark(sequencer, value);
    case KILN_CC_DATA:
    case KILN_CC_MARK_DATA:
        if (sequencer->wants_loop_count)
            sequencer->loop_count = value;
        sequencer->wants_loop_count = false;
        return false;
    case KILN_CC_RESET:
        reset_channel(sequencer, event->channel);
        return false;
    default:
        return false;
    }
    apply_to_voices(sequencer, event);
    return false;
}

static void rewind_song(KilnSequencer *sequencer) {
    sequencer->cursor.offset = 0;
    sequencer->cursor.running_status = 0;
    sequencer->step = sequencer->first_step;
    sequencer->loop_count = 0;
    sequencer->wants_loop_count = false;
    for (unsigned number = 0; number < KILN_SEQ_CHANNELS; number++)
        reset_channel(sequencer, number);
}

static void fetch(KilnSequencer *sequencer, bool waits) {
    sequencer->status = kiln_seq_next(&sequencer->cursor, &sequencer->next);
    if (sequencer->status != KILN_OK)
        kiln_sequencer_stop(sequencer, false);
    else if (waits)
        sequencer->wait += sequencer->next.delta * TENTHS;
}

static void play_next(KilnSequencer *sequencer) {
    const KilnSeqEvent *event = &sequencer->next;
    bool jumped = false;
    if (event->kind == KILN_SEQ_NOTE && event->data[1]) {
        start_note(sequencer, event);
    } else if (event->kind == KILN_SEQ_NOTE || event->kind == KILN_SEQ_NOTE_OFF ||
               event->kind == KILN_SEQ_BEND) {
        apply_to_voices(sequencer, event);
    } else if (event->kind == KILN_SEQ_CONTROL) {
        jumped = control(sequencer, event);
    } else if (event->kind == KILN_SEQ_PROGRAM) {
        sequencer->channels[event->channel].program = event->data[0];
    } else if (event->kind == KILN_SEQ_TEMPO) {
        sequencer->step =
            kiln_seq_frame_step(sequencer->resolution, event->tempo, true, sequencer->frame_rate);
    } else if (event->kind == KILN_SEQ_END) {
        kiln_sequencer_stop(sequencer, false);
        if (!sequencer->repeat)
            return;
        sequencer->playing = true;
        sequencer->passes++;
        rewind_song(sequencer);
        jumped = true;
    }
    fetch(sequencer, !jumped);
}

// --- The transport -----------------------------------------------------------------------------

KilnStatus kiln_sequencer_start(KilnSequencer *sequencer, KilnVoices *pool, const KilnSeq *seq,
                                const KilnVab *bank, uint32_t bank_address, uint32_t millihertz) {
    const uint32_t frame_rate = KILN_DIVIDE_UP(millihertz, 1000);
    if (!seq->tempo || !frame_rate || frame_rate > UINT8_MAX)
        return KILN_BAD_ARGUMENT;
    // Voices still ringing from an earlier song belong to its bank.
    for (int number = 0; number < KILN_VOICE_COUNT; number++)
        if (pool->voices[number].owner == sequencer)
            pool->voices[number].owner = NULL;
    for (unsigned program = 0; program < KILN_VAB_PROGRAMS; program++)
        sequencer->expression[program] = 0;
    sequencer->playing = true;
    sequencer->repeat = false;
    sequencer->passes = sequencer->lost = sequencer->unplayed = sequencer->wait = 0;
    sequencer->extra = sequencer->owed = sequencer->ending = 0;
    sequencer->millihertz = millihertz;
    sequencer->pool = pool;
    sequencer->bank = bank;
    sequencer->bank_address = bank_address;
    sequencer->resolution = seq->resolution;
    sequencer->frame_rate = (uint8_t)frame_rate;
    sequencer->volume = FULL;
    sequencer->first_step = kiln_seq_frame_step(seq->resolution, seq->tempo, false, frame_rate);
    sequencer->cursor.events = seq->events;
    rewind_song(sequencer);
    fetch(sequencer, true);
    return sequencer->status;
}

void kiln_sequencer_tick(KilnSequencer *sequencer) {
    if (!sequencer->playing)
        return;
    for (int number = 0; sequencer->ending; number++, sequencer->ending >>= 1)
        if (sequencer->ending & 1 && sequencer->pool->voices[number].owner == sequencer)
            kiln_voice_release(sequencer->pool, number);
    // An event on the border of two frames plays in the earlier only if it is the first there.
    if (kiln_sequencer_due(sequencer)) {
        unsigned events = 0;
        uint32_t waited;
        do {
            waited = sequencer->wait;
            play_next(sequencer);
        } while (
            sequencer->playing &&
            (sequencer->wait < sequencer->step + sequencer->extra || sequencer->wait == waited) &&
            ++events < MOST_EVENTS_PER_FRAME);
    }
    sequencer->wait -= KILN_MIN(sequencer->wait, sequencer->step + sequencer->extra);
    const uint32_t shortfall = sequencer->frame_rate * 1000U - sequencer->millihertz;
    const uint32_t owed = sequencer->owed + KILN_MIN(sequencer->step, MOST_STEP) * shortfall;
    sequencer->extra = owed / sequencer->millihertz;
    sequencer->owed = owed % sequencer->millihertz;
}

void kiln_sequencer_stop(KilnSequencer *sequencer, bool cut) {
    sequencer->playing = false;
    for (int number = 0; sequencer->pool && number < KILN_VOICE_COUNT; number++)
        if (sequencer->pool->voices[number].owner == sequencer)
            (cut ? kiln_voice_cut : kiln_voice_release)(sequencer->pool, number);
}

void kiln_sequencer_set_volume(KilnSequencer *sequencer, unsigned volume) {
    sequencer->volume = (uint8_t)KILN_MIN(volume, FULL);
    for (int number = 0; sequencer->pool && number < KILN_VOICE_COUNT; number++)
        if (sequencer->pool->voices[number].owner == sequencer)
            remix(sequencer, number);
}
