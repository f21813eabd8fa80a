#include "converters/read/song/synthesiser.h"

#include <math.h>
#include <string.h>

#include "converters/read/song/system_message.h"

enum {
    CC_MODULATION = 1,
    CC_BALANCE = 8,
    CC_BANK_LOW = 32,
    CC_DATA_LOW = 38,
    CC_FIRST_SOUND = 70, // these start in the middle
    CC_LAST_SOUND = 79,
    CC_INCREMENT = 96,
    CC_DECREMENT = 97,
    CC_REGISTERED_LOW = 100,
    CC_REGISTERED_HIGH = 101,
    CC_ALL_SOUND_OFF = 120,
    CC_ALL_NOTES_OFF = 123, // and each mode change after it

    PARAMETER_BEND_RANGE = 0,
    PARAMETER_FINE_TUNING = 1,
    PARAMETER_COARSE_TUNING = 2,
    PARAMETERS_KNOWN = 3,
    NO_PARAMETER = 0x3FFF,

    GM2_DRUMS = 120, // high bytes of a bank
    GM2_MELODY = 121,
    XG_DRUMS = 126, // and above

    MIDDLE = 0x2000, // of a 14-bit value
    DRUM_CHANNEL = 9,
    AUDIBLE_REVERB_SEND = 32,
    TAIL_SECONDS = 1,
};

typedef struct {
    size_t note; // its index plus 1, or 0 if the key is silent
    bool down, caught_by_sostenuto;
    bool owed_release; // struck again before the note-off of the stroke before
} Key;

typedef struct {
    uint8_t bank_high, bank_low, bank, program;
    uint8_t volume, expression, pan;
    uint16_t bend, parameter, parameters[PARAMETERS_KNOWN];
    bool drums, pedal, sostenuto;
    bool unregistered; // an NRPN was chosen last, and takes the data
    int transposition;
    uint8_t others[MIDI_PRESSURE + 1]; // for a font's modulators
} Settings;

typedef struct {
    Settings set;
    Key keys[MIDI_KEYS];
    size_t last_change;         // its index in the score plus 1
    size_t first_unsilenced;    // of the score's notes
    const uint8_t *controllers; // the score's copy of `others`, or NULL
} Channel;

typedef struct {
    Arena *arena;
    Score *score;
    uint32_t frame;
    Channel channels[KILN_SEQ_CHANNELS];
    double master_volume;
    bool xg;
    int transposition, tuning_cents;
    Map controller_sets;
    LIST(const uint8_t *) controller_copies;
} Synthesiser;

// Of a channel's changes within one frame, the last stands.
static void record_controls(Synthesiser *synth, uint8_t channel) {
    Score *score = synth->score;
    const Settings *set = &synth->channels[channel].set;
    const int range = set->parameters[PARAMETER_BEND_RANGE];
    const int range_cents = (range >> 7) * 100 + (range & 0x7F);
    const Controls controls = {
        .volume = (float)(synth->master_volume * set->volume * set->expression / 127),
        .bend_cents = (float)((set->bend - MIDDLE) * range_cents) / MIDDLE,
        .pan = set->pan};
    float *widest = &score->widest_bend_cents[channel];
    *widest = fmaxf(*widest, fabsf(controls.bend_cents));
    size_t *last = &synth->channels[channel].last_change;
    if (!*last || score->changes.items[*last - 1].frame != synth->frame) {
        LIST_PUSH(synth->arena, &score->changes,
                  (ControlChange){.frame = synth->frame, .channel = channel});
        *last = score->changes.count;
    }
    score->changes.items[*last - 1].controls = controls;
}

// libsnd drops a note that ends in the frame in which it starts.
static void end_note(const Synthesiser *synth, Key *key) {
    if (key->note) {
        Note *note = &synth->score->notes.items[key->note - 1];
        note->end = KILN_MAX(synth->frame, note->start + 1);
    }
    *key = (Key){0};
}

static void end_unless_held(const Synthesiser *synth, const Channel *channel, Key *key) {
    if (key->note && !key->down && !key->caught_by_sostenuto && !channel->set.pedal)
        end_note(synth, key);
}

static void end_unheld_notes(const Synthesiser *synth, Channel *channel) {
    for (Key *key = channel->keys; key < channel->keys + MIDI_KEYS; key++)
        end_unless_held(synth, channel, key);
}

static void silence(const Synthesiser *synth, Channel *channel) {
    for (Key *key = channel->keys; key < channel->keys + MIDI_KEYS; key++)
        end_note(synth, key);
}

// Notes that are dying away stop too.
static void cut_sound(const Synthesiser *synth, uint8_t number, Channel *channel) {
    silence(synth, channel);
    for (; channel->first_unsilenced < synth->score->notes.count; channel->first_unsilenced++) {
        Note *note = &synth->score->notes.items[channel->first_unsilenced];
        if (note->channel == number)
            note->silenced = KILN_MAX(synth->frame, note->end);
    }
}

static void set_other(Channel *channel, size_t controller, uint8_t value) {
    channel->set.others[controller] = value;
    channel->controllers = NULL;
}

static const uint8_t *controllers_of(Synthesiser *synth, Channel *channel) {
    if (channel->controllers)
        return channel->controllers;
    KilnBytes values = BYTES_OF(channel->set.others);
    if (!map_find(&synth->controller_sets, values)) {
        values.data = arena_copy(synth->arena, values.data, values.size);
        map_add(synth->arena, &synth->controller_sets, values, synth->controller_copies.count);
        LIST_PUSH(synth->arena, &synth->controller_copies, values.data);
    }
    channel->controllers =
        synth->controller_copies.items[*map_find(&synth->controller_sets, values)];
    return channel->controllers;
}

static Note *note_struck_now(const Synthesiser *synth, const Key *key) {
    Note *note = key->note ? &synth->score->notes.items[key->note - 1] : NULL;
    return note && note->start == synth->frame ? note : NULL;
}

static void press(Synthesiser *synth, uint8_t number, uint8_t pitch, uint8_t velocity) {
    Score *score = synth->score;
    const Settings *set = &synth->channels[number].set;
    Key *key = &synth->channels[number].keys[pitch];
    Note *twin = note_struck_now(synth, key);
    if (twin) {
        twin->velocity = KILN_MAX(twin->velocity, velocity);
        key->down = true;
        return;
    }
    const bool was_down = key->down;
    end_note(synth, key);
    const int tuning = ((set->parameters[PARAMETER_COARSE_TUNING] >> 7) - 64) * 100 +
                       (set->parameters[PARAMETER_FINE_TUNING] - MIDDLE) * 100 / MIDDLE +
                       (set->drums ? 0 : synth->tuning_cents);
    const int moved = pitch + (set->drums ? 0 : synth->transposition + set->transposition);
    const Note note = {
        .start = synth->frame,
        .patch = {.bank = set->drums ? DRUM_BANK : set->bank,
                  .program = set->program,
                  .tuning_cents = (int16_t)tuning},
        .channel = number,
        .controllers = controllers_of(synth, &synth->channels[number]),
        .pan = set->pan,
        .key = (uint8_t)KILN_CLAMP(moved, 0, MIDI_KEYS - 1),
        .velocity = velocity,
        .program = set->program,
        .tail_frames = (uint16_t)(TAIL_SECONDS * score->frame_rate),
    };
    LIST_PUSH(synth->arena, &score->notes, note);
    *key = (Key){.note = score->notes.count, .down = true, .owed_release = was_down};
}

static void lift(const Synthesiser *synth, Channel *channel, Key *key) {
    // Editors often write a repeated note's start just before the end of the one it follows.
    const bool meant_for_earlier = key->owed_release && note_struck_now(synth, key);
    key->owed_release = false;
    if (meant_for_earlier)
        return;
    key->down = false;
    end_unless_held(synth, channel, key);
}

static void set_sostenuto(const Synthesiser *synth, Channel *channel, bool down) {
    if (down && channel->set.sostenuto)
        return;
    channel->set.sostenuto = down;
    for (Key *key = channel->keys; key < channel->keys + MIDI_KEYS; key++)
        key->caught_by_sostenuto = down && key->down;
    end_unheld_notes(synth, channel);
}

static void reset_controllers(const Synthesiser *synth, Channel *channel) {
    channel->set.expression = 127;
    channel->set.bend = MIDDLE;
    channel->set.parameter = NO_PARAMETER;
    channel->set.pedal = false;
    set_other(channel, CC_MODULATION, 0);
    set_other(channel, MIDI_PRESSURE, 0);
    set_sostenuto(synth, channel, false);
}

static void reset_synthesiser(Synthesiser *synth, bool xg) {
    synth->xg = xg;
    synth->master_volume = 1;
    synth->transposition = synth->tuning_cents = 0;
    for (uint8_t number = 0; number != KILN_SEQ_CHANNELS; number++) {
        Channel *channel = &synth->channels[number];
        channel->set = (Settings){.volume = (uint8_t)DEFAULT_CONTROLS.volume,
                                  .pan = DEFAULT_CONTROLS.pan,
                                  .parameters = {2 << 7, MIDDLE, MIDDLE},
                                  .drums = number == DRUM_CHANNEL};
        uint8_t *others = channel->set.others;
        memset(others + CC_FIRST_SOUND, KILN_SEQ_CENTRE, CC_LAST_SOUND + 1 - CC_FIRST_SOUND);
        others[CC_BALANCE] = others[KILN_CC_PAN] = KILN_SEQ_CENTRE;
        others[KILN_CC_VOLUME] = channel->set.volume;
        others[KILN_CC_EXPRESSION] = 127;
        cut_sound(synth, number, channel);
        reset_controllers(synth, channel);
        record_controls(synth, number);
    }
}

static void set_half(uint16_t *value, bool high, uint8_t half) {
    *value = (uint16_t)(high ? half << 7 | (*value & 0x7F) : (*value & 0x3F80) | half);
}

// A new high half clears the low one. Only fine tuning steps by less than a semitone.
static void enter_data(Settings *set, uint8_t controller, uint8_t value) {
    if (set->unregistered || set->parameter >= PARAMETERS_KNOWN)
        return;
    uint16_t *parameter = &set->parameters[set->parameter];
    const int step = set->parameter == PARAMETER_FINE_TUNING ? 1 : 1 << 7;
    const int stepped = *parameter + (controller == CC_INCREMENT ? step : -step);
    if (controller == KILN_CC_DATA)
        *parameter = (uint16_t)(value << 7);
    else if (controller == CC_DATA_LOW)
        set_half(parameter, false, value);
    else
        *parameter = (uint16_t)KILN_CLAMP(stepped, 0, 2 * MIDDLE - 1);
}

// Gives whether the channel's volume, pan or bend may have changed.
static bool control(Synthesiser *synth, uint8_t number, uint8_t controller, uint8_t value) {
    Channel *channel = &synth->channels[number];
    Settings *set = &channel->set;
    switch (controller) {
    case KILN_CC_VOLUME:
        set->volume = value;
        return true;
    case KILN_CC_EXPRESSION:
        set->expression = value;
        return true;
    case KILN_CC_PAN:
        set->pan = value;
        return true;
    case KILN_CC_RESET:
        reset_controllers(synth, channel);
        return true;
    case KILN_CC_DATA:
    case CC_DATA_LOW:
    case CC_INCREMENT:
    case CC_DECREMENT:
        enter_data(set, controller, value);
        return true;
    case CC_REGISTERED_LOW:
    case CC_REGISTERED_HIGH:
        set_half(&set->parameter, controller == CC_REGISTERED_HIGH, value);
        set->unregistered = false;
        break;
    case KILN_CC_MARK:
    case KILN_CC_MARK_DATA:
        set->unregistered = true;
        break;
    case KILN_CC_BANK:
        set->bank_high = value;
        break;
    case CC_BANK_LOW:
        set->bank_low = value;
        break;
    case KILN_CC_PEDAL:
        set->pedal = value >= 64;
        end_unheld_notes(synth, channel);
        break;
    case MIDI_CC_SOSTENUTO:
        set_sostenuto(synth, channel, value >= 64);
        break;
    case KILN_CC_REVERB:
        synth->score->reverb[number] |= value >= AUDIBLE_REVERB_SEND;
        break;
    case CC_ALL_SOUND_OFF:
        cut_sound(synth, number, channel);
        break;
    default:
        if (controller < CC_ALL_SOUND_OFF)
            set_other(channel, controller, value);
        for (size_t key = 0; controller >= CC_ALL_NOTES_OFF && key < MIDI_KEYS; key++) {
            channel->keys[key].down = false;
            end_unless_held(synth, channel, &channel->keys[key]);
        }
    }
    return false;
}

// GS names the bank in the high byte. GM2 and XG use that for the kind of sound, and the low byte.
static void change_program(const Synthesiser *synth, Settings *set, uint8_t program) {
    set->program = program;
    set->bank = synth->xg || set->bank_high == GM2_MELODY ? set->bank_low : set->bank_high;
    if (set->bank_high == GM2_DRUMS || (synth->xg && set->bank_high >= XG_DRUMS))
        set->drums = true;
    else if (set->bank_high == GM2_MELODY ||
             (synth->xg && set != &synth->channels[DRUM_CHANNEL].set))
        set->drums = false;
}

static void set_drums(Settings *set, bool drums) {
    set->program = drums == set->drums ? set->program : 0;
    set->drums = drums;
}

static void system_message(Synthesiser *synth, SystemMessage message) {
    Settings *set = &synth->channels[message.channel].set;
    switch (message.kind) {
    case SYSTEM_RESET:
    case SYSTEM_XG_RESET:
        reset_synthesiser(synth, message.kind == SYSTEM_XG_RESET);
        break;
    case SYSTEM_VOLUME:
        synth->master_volume = message.value / 127.0;
        for (uint8_t number = 0; number != KILN_SEQ_CHANNELS; number++)
            record_controls(synth, number);
        break;
    case SYSTEM_TRANSPOSE:
        synth->transposition = message.value;
        break;
    case SYSTEM_TUNE:
        synth->tuning_cents = message.value;
        break;
    case SYSTEM_CHANNEL_VOLUME:
        set->volume = (uint8_t)message.value;
        record_controls(synth, message.channel);
        break;
    case SYSTEM_CHANNEL_BEND_RANGE:
        set->parameters[PARAMETER_BEND_RANGE] = (uint16_t)(KILN_MAX(message.value, 0) << 7);
        record_controls(synth, message.channel);
        break;
    case SYSTEM_CHANNEL_TRANSPOSE:
        set->transposition = message.value;
        break;
    case SYSTEM_CHANNEL_DRUMS:
        set_drums(set, message.value);
        break;
    case SYSTEM_CHANNEL_XG_DRUMS:
        // The bank follows it, so that the next program change picks a kit.
        set_drums(set, message.value);
        set->bank_high = set->drums ? XG_DRUMS : 0;
        break;
    default:
        break;
    }
}

static void meta_event(Synthesiser *synth, const MidiEvent *event) {
    const uint8_t type = event->data[0];
    const KilnBytes payload = event->payload;
    if (type == MIDI_META_METRE && !synth->frame && payload.size >= 2 && payload.data[0]) {
        synth->score->beats = payload.data[0];
        synth->score->beat_log2 = payload.data[1];
    }
}

static void perform(Synthesiser *synth, const MidiEvent *event) {
    const uint8_t number = event->status & 0x0F;
    const uint8_t *data = event->data;
    Channel *channel = &synth->channels[number];
    switch (event->status < MIDI_SYSEX ? event->status & 0xF0 : event->status) {
    case KILN_SEQ_NOTE:
    case KILN_SEQ_NOTE_OFF:
        if (event->status >= KILN_SEQ_NOTE && data[1])
            press(synth, number, data[0], data[1]);
        else
            lift(synth, channel, &channel->keys[data[0]]);
        break;
    case KILN_SEQ_CONTROL:
        if (control(synth, number, data[0], data[1]))
            record_controls(synth, number);
        break;
    case KILN_SEQ_PROGRAM:
        change_program(synth, &channel->set, data[0]);
        break;
    case KILN_SEQ_PRESSURE:
        set_other(channel, MIDI_PRESSURE, data[0]);
        break;
    case KILN_SEQ_BEND:
        channel->set.bend = (uint16_t)(data[1] << 7 | data[0]);
        record_controls(synth, number);
        break;
    case MIDI_SYSEX:
        system_message(synth, system_message_read(event->payload));
        break;
    case MIDI_META:
        meta_event(synth, event);
        break;
    default:
        break;
    }
}

void synthesiser_play(Arena *arena, const MidiSong *midi, Score *score) {
    Synthesiser *synth = ARENA_NEW(arena, Synthesiser, 1);
    synth->arena = arena;
    synth->score = score;
    reset_synthesiser(synth, false);
    for (size_t i = 0; i < midi->events.count; i++) {
        synth->frame = score_frame_at(score, midi->events.items[i].seconds);
        perform(synth, &midi->events.items[i]);
    }
    for (size_t number = 0; number < KILN_SEQ_CHANNELS; number++)
        silence(synth, &synth->channels[number]);
    score->frames = synth->frame;
    for (size_t i = 0; i < score->notes.count; i++)
        score->frames = KILN_MAX(score->frames, score->notes.items[i].end);
    arena_release(arena, synth);
}
