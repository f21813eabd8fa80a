#include "converters/ps1/sound/instruments.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "converters/base/input.h"
#include "converters/base/json.h"
#include "converters/base/maths.h"
#include "converters/base/path.h"
#include "converters/ps1/sound/tone.h"
#include "formats/vag.h"

#define TONE_KEYS                                                                                  \
    "sound keys root cents volume pan priority reverb bend attack decay sustain release adsr "     \
    "rate gain normalize trim loop"

enum { LONGEST_PHASE = 600, WIDEST_CENTS = 12700 };

static const Envelope plain_envelope = {.sustain = 1, .release = 0.05};
static const KilnVabTone plain_tone = {.priority = 64,
                                       .volume = KILN_VAB_FULL,
                                       .pan = KILN_VAB_PAN_MIDDLE,
                                       .high_key = KILN_VAB_FULL,
                                       .bend_down = 2,
                                       .bend_up = 2};

static bool same_sound(const BankSound *a, const BankSound *b) {
    const SoundSettings *x = &a->settings;
    const SoundSettings *y = &b->settings;
    return strcmp(a->path, b->path) == 0 && x->rate == y->rate && x->gain == y->gain &&
           x->normalize == y->normalize && x->trim == y->trim && x->loop.choice == y->loop.choice &&
           x->loop.given.start == y->loop.given.start && x->loop.given.end == y->loop.given.end;
}

static bool add_tone(Job *job, Instruments *instruments, const char *path, BankTone tone,
                     BankSound sound) {
    if (tone.program >= KILN_VAB_PROGRAMS)
        return job_fail(job, path,
                        "%s would be program %u, but a bank has %d; make two banks, or give "
                        "sounds a key each in an instrument list",
                        tone.name, tone.program, KILN_VAB_PROGRAMS);
    if (instruments->tone_counts[tone.program]++ == KILN_VAB_TONES)
        return job_fail(job, path, "%s is one too many: a program holds %d; split the instrument",
                        tone.name, KILN_VAB_TONES);
    while (tone.sound < instruments->sounds.count &&
           !same_sound(&instruments->sounds.items[tone.sound], &sound))
        tone.sound++;
    if (tone.sound == KILN_VAB_SAMPLES)
        return job_fail(job, path, "%s needs one sample too many: a bank holds %d; make two banks",
                        tone.name, KILN_VAB_SAMPLES);
    if (tone.sound == instruments->sounds.count)
        LIST_PUSH(job->arena, &instruments->sounds, sound);
    LIST_PUSH(job->arena, &instruments->tones, tone);
    instruments->next_program = tone.program + 1;
    return true;
}

static unsigned free_program(const Instruments *instruments) {
    unsigned program = instruments->next_program;
    while (program < KILN_VAB_PROGRAMS && instruments->tone_counts[program])
        program++;
    return program;
}

bool instruments_add_effect(Job *job, Instruments *instruments, const char *path,
                            const SoundSettings *defaults) {
    BankTone tone = {.name = "this effect",
                     .program = free_program(instruments),
                     .root = MIDDLE_C,
                     .tone = plain_tone};
    tone_fit_envelope(&tone.tone, &plain_envelope);
    return add_tone(job, instruments, path, tone, (BankSound){path, *defaults});
}

// A tone's keys, behind which stand its instrument's. The first mistake is the only one told.
typedef struct {
    Job *job;
    const char *path, *name;
    const cJSON *tone, *instrument;
    bool failed;
} Fields;

static const cJSON *field(const Fields *fields, const char *key) {
    return json_member(fields->tone, key) ? json_member(fields->tone, key)
                                          : json_member(fields->instrument, key);
}

static void expect(Fields *fields, bool met, const char *key, const char *expected) {
    if (!met && !fields->failed)
        job_say(fields->job, KILN_ERROR, fields->path, 0, "\"%s\" of %s must be %s", key,
                fields->name, expected);
    fields->failed |= !met;
}

static bool is_within(const cJSON *item, double low, double high, bool whole) {
    return cJSON_IsNumber(item) && item->valuedouble >= low && item->valuedouble <= high &&
           (!whole || item->valuedouble == floor(item->valuedouble));
}

static double ranged(Fields *fields, const char *key, double low, double high, bool whole,
                     double otherwise) {
    const cJSON *item = field(fields, key);
    if (is_within(item, low, high, whole))
        return item->valuedouble;
    if (item)
        expect(fields, false, key,
               text_format(fields->job->arena, "a %snumber from %g to %g", whole ? "whole " : "",
                           low, high));
    return otherwise;
}

static double number(Fields *fields, const char *key, double low, double high, double otherwise) {
    return ranged(fields, key, low, high, false, otherwise);
}

static uint8_t seven_bits(Fields *fields, const char *key, unsigned otherwise) {
    return (uint8_t)ranged(fields, key, 0, KILN_VAB_FULL, true, otherwise);
}

static bool flag(Fields *fields, const char *key, bool otherwise) {
    const cJSON *item = field(fields, key);
    expect(fields, !item || cJSON_IsBool(item), key, "true or false");
    return item ? cJSON_IsTrue(item) : otherwise;
}

static bool is_pair(const cJSON *item) {
    return cJSON_IsArray(item) && cJSON_GetArraySize(item) == 2;
}

// 60 or "C4"; "F#2", "Bb-1". Gives -1 for anything else.
static int key_number(const cJSON *item) {
    static const char letters[] = "C D EF G A B";
    if (!cJSON_IsString(item))
        return is_within(item, 0, KILN_VAB_FULL, true) ? item->valueint : -1;
    const char *text = item->valuestring;
    const char *letter =
        isalpha((unsigned char)*text) ? strchr(letters, toupper((unsigned char)*text)) : NULL;
    if (!letter)
        return -1;
    const int accidental = (text[1] == '#') - (text[1] == 'b');
    const char *digits = text + 1 + (accidental != 0);
    char *end;
    const long octave = strtol(digits, &end, 10);
    if (end == digits || *end || octave < -1 || octave > 9)
        return -1;
    const int key = ((int)octave + 1) * 12 + (int)(letter - letters) + accidental;
    return key <= KILN_VAB_FULL ? key : -1;
}

static void read_keys(Fields *fields, BankTone *tone) {
    const cJSON *root = field(fields, "root");
    tone->root = root ? key_number(root) : ROOT_FROM_FILE;
    expect(fields, !root || tone->root >= 0, "root",
           "a key: 0 to 127, or a name such as \"C4\" or \"F#2\"");
    tone->cents = number(fields, "cents", -WIDEST_CENTS, WIDEST_CENTS, 0);

    const cJSON *keys = field(fields, "keys");
    if (!keys)
        return;
    const int low = key_number(is_pair(keys) ? keys->child : keys);
    const int high = key_number(is_pair(keys) ? keys->child->next : keys);
    expect(fields, low >= 0 && low <= high, "keys",
           "a key, or the lowest and the highest: [48, 71] or [\"C3\", \"B4\"]");
    tone->keys_given = true;
    tone->tone.low_key = (uint8_t)low;
    tone->tone.high_key = (uint8_t)high;
    // A drum on a key of its own is meant to sound as it was recorded.
    if (!root && low == high)
        tone->root = low;
}

static void read_envelope(Fields *fields, KilnVabTone *tone) {
    Envelope envelope = plain_envelope;
    envelope.attack = number(fields, "attack", 0, LONGEST_PHASE, envelope.attack);
    envelope.decay = number(fields, "decay", 0, LONGEST_PHASE, envelope.decay);
    envelope.sustain = number(fields, "sustain", 0, 1, field(fields, "decay") ? 0 : 1);
    envelope.release = number(fields, "release", 0, LONGEST_PHASE, envelope.release);
    // The list gives the time to reach the sustain level, and the fit takes the time for 60 dB.
    if (envelope.sustain > 0.001 && envelope.sustain < 1)
        envelope.decay *= 3 / -exact_log10(envelope.sustain);
    tone_fit_envelope(tone, &envelope);

    const cJSON *words = field(fields, "adsr");
    const bool valid = is_pair(words) && is_within(words->child, 0, UINT16_MAX, true) &&
                       is_within(words->child->next, 0, UINT16_MAX, true);
    expect(fields, !words || valid, "adsr", "the two registers, each from 0 to 65535: [255, 8136]");
    if (valid) {
        tone->adsr1 = (uint16_t)words->child->valueint;
        tone->adsr2 = (uint16_t)words->child->next->valueint;
    }
}

static void read_loop(Fields *fields, LoopSetting *loop) {
    const cJSON *item = field(fields, "loop");
    if (!item)
        return;
    const cJSON *start = is_pair(item) ? item->child : item;
    const bool frames = is_within(start, 0, INT32_MAX, true) &&
                        (start == item || is_within(start->next, 1, INT32_MAX, true));
    *loop = (LoopSetting){.choice = cJSON_IsFalse(item) ? LOOP_NONE : LOOP_GIVEN};
    if (frames)
        loop->given =
            (SoundLoop){(size_t)start->valueint, start == item ? 0 : (size_t)start->next->valueint};
    expect(fields,
           frames || cJSON_IsBool(item) ||
               (cJSON_IsString(item) && sound_parse_loop(item->valuestring, loop)),
           "loop", "true, false, \"cue\", a start frame or [start, end]");
}

static bool read_sound(Fields *fields, BankSound *sound) {
    Job *job = fields->job;
    SoundSettings *settings = &sound->settings;
    settings->rate =
        (int)ranged(fields, "rate", SOUND_MIN_RATE, 4 * KILN_VAG_PS1_CLOCK, true, settings->rate);
    settings->gain += number(fields, "gain", -SOUND_MAX_GAIN, SOUND_MAX_GAIN, 0);
    settings->normalize = flag(fields, "normalize", settings->normalize);
    settings->trim = flag(fields, "trim", settings->trim);
    read_loop(fields, &settings->loop);
    const char *name = cJSON_GetStringValue(field(fields, "sound"));
    expect(fields, name && *name, "sound", "the name of a sound file");
    if (fields->failed)
        return false;
    sound->path = input_find(job, path_directory(job->arena, fields->path), name);
    return sound->path ||
           job_fail(job, fields->path,
                    "%s names \"%s\", which is not there; names count from the list's own folder",
                    fields->name, name);
}

static bool read_tone(Fields *fields, Instruments *instruments, unsigned program,
                      const SoundSettings *defaults) {
    BankTone planned = {.name = fields->name, .program = program, .tone = plain_tone};
    KilnVabTone *tone = &planned.tone;
    tone->volume = seven_bits(fields, "volume", tone->volume);
    tone->pan = seven_bits(fields, "pan", tone->pan);
    tone->priority = seven_bits(fields, "priority", tone->priority);
    tone->bend_down = tone->bend_up = seven_bits(fields, "bend", tone->bend_up);
    tone->mode = flag(fields, "reverb", false) ? KILN_VAB_REVERB : 0;
    read_keys(fields, &planned);
    read_envelope(fields, tone);
    BankSound sound = {.settings = *defaults};
    return read_sound(fields, &sound) &&
           add_tone(fields->job, instruments, fields->path, planned, sound);
}

static bool read_instrument(Fields *fields, Instruments *instruments,
                            const SoundSettings *defaults) {
    Job *job = fields->job;
    if (!json_only_keys(job, fields->path, fields->instrument, fields->name,
                        "name program tones " TONE_KEYS))
        return false;
    const unsigned program = seven_bits(fields, "program", free_program(instruments));
    expect(fields, program >= KILN_VAB_PROGRAMS || !instruments->tone_counts[program], "program",
           "a number that no earlier instrument has");
    const cJSON *tones = json_member(fields->instrument, "tones");
    expect(fields, !tones || (cJSON_IsArray(tones) && tones->child), "tones",
           "a list of one tone or more, in [ ]");
    if (fields->failed)
        return false;
    if (!tones)
        return read_tone(fields, instruments, program, defaults);

    const char *const instrument_name = fields->name;
    unsigned count = 0;
    for (fields->tone = tones->child; fields->tone; fields->tone = fields->tone->next) {
        fields->name = text_format(job->arena, "tone %u of %s", ++count, instrument_name);
        if (!json_only_keys(job, fields->path, fields->tone, fields->name, TONE_KEYS) ||
            !read_tone(fields, instruments, program, defaults))
            return false;
    }
    return true;
}

bool instruments_add_list(Job *job, Instruments *instruments, const char *path,
                          const SoundSettings *defaults) {
    const cJSON *root;
    if (!json_read(job, path, &root) ||
        !json_only_keys(job, path, root, "an instrument list", "instruments"))
        return false;
    const cJSON *list = json_member(root, "instruments");
    if (!cJSON_IsArray(list) || !list->child)
        return job_fail(job, path,
                        "needs \"instruments\": [ ] with one instrument or more; see kiln-vab(1)");
    unsigned count = 1;
    for (const cJSON *instrument = list->child; instrument;
         instrument = instrument->next, count++) {
        const char *name = cJSON_GetStringValue(json_member(instrument, "name"));
        Fields fields = {.job = job,
                         .path = path,
                         .name = name ? text_format(job->arena, "instrument \"%s\"", name)
                                      : text_format(job->arena, "instrument %u", count),
                         .instrument = instrument};
        if (!read_instrument(&fields, instruments, defaults))
            return false;
    }
    return true;
}
