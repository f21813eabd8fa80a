// A VAB has no velocity ranges and 16 tones to a program. So an instrument's tones are spread over
// keymaps, on which no two layers share a key, and a keymap becomes one program for each channel of
// a song that plays it.
#include "converters/base/maths.h"
#include "converters/ps1/song/plan.h"

#define IN_TUNE_CENTS 5.0
#define OUT_OF_TUNE_CENTS 7.0

enum { STEPS_PER_SEMITONE = 16, CANDIDATES = 4, NO_PROGRAM = 0 };

typedef struct {
    size_t instrument;
    size_t tone_count;
    KilnVabTone tones[KILN_VAB_TONES];
    const BankRegion *regions[KILN_VAB_TONES];
    bool covered[MIDI_KEYS];
    uint8_t programs[KILN_SEQ_CHANNELS]; // of its copies, plus 1
} Keymap;

typedef LIST(Keymap) Keymaps;

// The settings of centre and shift that might serve a run of keys, and the worst error of each.
// A setting is the note, in 16ths of a semitone, that would play at 44100 Hz.
typedef struct {
    int first;
    double errors[CANDIDATES];
    int best;
} Tuning;

// Keys of a layer that one tone for each region serves.
typedef struct {
    int low, high;
    Tuning tunings[KILN_VAB_TONES];
} Span;

static double wanted_pitch(const BankPlan *plan, const BankRegion *region, int key) {
    const BankWave *wave = &plan->waves.items[region->wave];
    return region_step(plan, region, key) * wave->sample.layout.rate / wave->recording.rate *
           KILN_SPU_UNIT_PITCH;
}

static double cents_between(uint16_t played, double wanted) {
    return fabs(1200 * exact_log2(KILN_MAX(played, 1) / wanted));
}

// The register is a whole number, so at low pitches the nearest setting is not always the best.
static double add_key(Tuning *tuning, int key, double pitch, bool is_first) {
    if (is_first)
        *tuning =
            (Tuning){.first = (int)floor(STEPS_PER_SEMITONE *
                                         (key - 12 * exact_log2(pitch / KILN_SPU_UNIT_PITCH))) -
                              1};
    for (int i = 0; i < CANDIDATES; i++) {
        const int steps = key * STEPS_PER_SEMITONE - (tuning->first + i);
        const uint16_t played = kiln_spu_pitch(0, steps * (128 / STEPS_PER_SEMITONE));
        tuning->errors[i] = fmax(tuning->errors[i], cents_between(played, pitch));
    }
    for (int i = 0; i < CANDIDATES; i++)
        tuning->best = tuning->errors[i] < tuning->errors[tuning->best] ? i : tuning->best;
    return tuning->errors[tuning->best];
}

// Gives the worst error, in cents, that the span then has.
static double extend(const BankPlan *plan, const BankLayer *layer, Span *span, int key) {
    double worst = 0;
    for (size_t i = 0; i < layer->region_count; i++) {
        const double pitch = wanted_pitch(plan, &plan->regions.items[layer->first_region + i], key);
        worst = fmax(worst, add_key(&span->tunings[i], key, pitch, key == span->low));
    }
    span->high = key;
    return worst;
}

static int centre_of(const Tuning *tuning) {
    return (int)ceil((double)(tuning->first + tuning->best) / STEPS_PER_SEMITONE);
}

// A centre must be a key. Where one is not, the SEQ plays the span on other keys.
static int transposition(const BankLayer *layer, const Span *span) {
    int lowest = span->low;
    int highest = span->high;
    for (size_t i = 0; i < layer->region_count; i++) {
        lowest = KILN_MIN(lowest, centre_of(&span->tunings[i]));
        highest = KILN_MAX(highest, centre_of(&span->tunings[i]));
    }
    const int wanted = lowest < 0 ? -lowest : KILN_MIN(KILN_VAB_FULL - highest, 0);
    return KILN_CLAMP(wanted, -span->low, KILN_VAB_FULL - span->high);
}

static bool has_room(const Keymap *keymap, const BankLayer *layer, int low, int high) {
    if (keymap->instrument != layer->instrument ||
        keymap->tone_count + layer->region_count > KILN_VAB_TONES)
        return false;
    for (int key = low; key <= high; key++)
        if (keymap->covered[key])
            return false;
    return true;
}

// What the tone's volume must come to, before the bank's is counted in.
static double tone_gain(const BankPlan *plan, const BankRegion *region, uint8_t *pan) {
    double near_gain;
    *pan = pan_for_position(region->articulation.position, &near_gain);
    // A resonant filter lowers everything by half the height of its peak.
    return region->gain * region->level * near_gain *
           exact_pow(10, -region->articulation.resonance_db / 40) /
           plan->waves.items[region->wave].scale;
}

static void place_span(const BankPlan *plan, BankLayer *layer, const Span *span, Keymaps *keymaps) {
    const int shift = transposition(layer, span);
    const int low = span->low + shift;
    const int high = span->high + shift;
    size_t index = 0;
    while (index < keymaps->count && !has_room(&keymaps->items[index], layer, low, high))
        index++;
    if (index == keymaps->count)
        LIST_PUSH(plan->job->arena, keymaps, (Keymap){.instrument = layer->instrument});
    Keymap *keymap = &keymaps->items[index];
    for (int key = low; key <= high; key++) {
        keymap->covered[key] = true;
        layer->keys[key - shift].keymap = (uint16_t)index;
        layer->keys[key - shift].seq_key = (uint8_t)key;
    }
    for (size_t i = 0; i < layer->region_count; i++) {
        const BankRegion *region = &plan->regions.items[layer->first_region + i];
        const Tuning *tuning = &span->tunings[i];
        const int steps = centre_of(tuning) * STEPS_PER_SEMITONE - (tuning->first + tuning->best);
        const int highest = KILN_MIN(low + KILN_VAB_KEYS_BELOW, KILN_VAB_FULL);
        KilnVabTone *tone = &keymap->tones[keymap->tone_count];
        *tone = (KilnVabTone){
            .priority = MUSIC_PRIORITY,
            .centre = (uint8_t)KILN_CLAMP(centre_of(tuning) + shift, 0, highest),
            .shift = (uint8_t)(steps * (128 / STEPS_PER_SEMITONE)),
            .low_key = (uint8_t)low,
            .high_key = (uint8_t)high,
            .adsr1 = region->adsr.adsr1,
            .adsr2 = region->adsr.adsr2,
            .sample = (uint16_t)(region->wave + 1),
        };
        keymap->regions[keymap->tone_count++] = region;
    }
}

static void place_layer(const BankPlan *plan, BankLayer *layer, Keymaps *keymaps) {
    Span span = {.low = -1};
    for (int key = 0; key < MIDI_KEYS; key++) {
        if (!layer->keys[key].longest)
            continue;
        Span longer = span;
        if (span.low >= 0 && extend(plan, layer, &longer, key) <= IN_TUNE_CENTS) {
            span = longer;
            continue;
        }
        if (span.low >= 0)
            place_span(plan, layer, &span, keymaps);
        span.low = key;
        extend(plan, layer, &span, key);
    }
    place_span(plan, layer, &span, keymaps);
}

// The loudest tone gets the full volume. The player squares each.
static void set_volumes(BankPlan *plan, const Keymaps *keymaps) {
    double loudest = 1e-9;
    uint8_t pan;
    for (size_t i = 0; i < plan->regions.count; i++)
        loudest = fmax(loudest, tone_gain(plan, &plan->regions.items[i], &pan));
    plan->gain = 1 / (ROOT_2 * loudest); // a channel in the centre is 3 dB down
    for (size_t index = 0; index < keymaps->count; index++) {
        Keymap *keymap = &keymaps->items[index];
        for (size_t i = 0; i < keymap->tone_count; i++) {
            const double gain = tone_gain(plan, keymap->regions[i], &keymap->tones[i].pan);
            keymap->tones[i].volume = (uint8_t)lround(KILN_VAB_FULL * sqrt(gain / loudest));
        }
    }
}

static void copy_keymap(BankPlan *plan, const Keymap *keymap, size_t program) {
    plan->bank.programs[program] = (KilnVabProgram){.tone_count = (uint8_t)keymap->tone_count,
                                                    .volume = KILN_VAB_FULL,
                                                    .priority = MUSIC_PRIORITY,
                                                    .pan = KILN_VAB_PAN_MIDDLE};
    for (size_t i = 0; i < keymap->tone_count; i++) {
        plan->bank.tones[program][i] = keymap->tones[i];
        plan->tone_regions[program][i] = keymap->regions[i];
    }
}

// The bend range is the least that reaches the channel's widest bend, which makes its steps finest.
static void suit_channel(BankPlan *plan, const Score *score, uint8_t channel, size_t program) {
    uint8_t *range = &plan->traits.bend_ranges[program];
    *range = (uint8_t)KILN_CLAMP(ceilf(score->widest_bend_cents[channel] / 100), *range, 127);
    for (size_t i = 0; i < plan->bank.programs[program].tone_count; i++) {
        KilnVabTone *tone = &plan->bank.tones[program][i];
        tone->bend_down = tone->bend_up = *range;
        tone->mode = score->reverb[channel] ? KILN_VAB_REVERB : tone->mode;
    }
}

static bool assign_programs(BankPlan *plan, Score *score, const Keymaps *keymaps,
                            size_t *program_count) {
    struct {
        uint8_t copies, programs[KILN_SEQ_CHANNELS];
    } *uses = arena_alloc(plan->job->arena, keymaps->count, sizeof *uses);
    for (size_t i = 0; i < score->notes.count; i++) {
        Note *note = &score->notes.items[i];
        const KeyUse *key = &plan->layers.items[note->layer].keys[note->key];
        uint8_t *own = &uses[key->keymap].programs[note->channel];
        if (*own == NO_PROGRAM) {
            uint8_t *copy = &keymaps->items[key->keymap].programs[uses[key->keymap].copies++];
            plan->overflowed = *copy == NO_PROGRAM && *program_count == KILN_VAB_PROGRAMS;
            if (plan->overflowed)
                return job_fail(plan->job, score->path,
                                "takes the bank past %d programs; use fewer instruments, or fewer "
                                "songs to a bank",
                                KILN_VAB_PROGRAMS);
            if (*copy == NO_PROGRAM) {
                copy_keymap(plan, &keymaps->items[key->keymap], *program_count);
                *program_count += 1;
                *copy = (uint8_t)*program_count;
            }
            *own = *copy;
            suit_channel(plan, score, note->channel, *own - 1U);
        }
        note->program = (uint8_t)(*own - 1);
        note->key = key->seq_key;
        note->patch.tuning_cents = 0; // the tones have it
    }
    return true;
}

static double tuning_error(const BankPlan *plan, const BankRegion *region, const KilnVabTone *tone,
                           ptrdiff_t keymap) {
    const KeyUse *keys = plan->layers.items[region->layer].keys;
    double worst = 0;
    for (int key = 0; key < MIDI_KEYS; key++) {
        const int played = keys[key].seq_key;
        if (keys[key].longest && keys[key].keymap == keymap && played >= tone->low_key &&
            played <= tone->high_key)
            worst = fmax(worst, cents_between(kiln_spu_pitch(played - tone->centre, tone->shift),
                                              wanted_pitch(plan, region, key)));
    }
    return worst;
}

// Only a key that the register cannot reach, or cannot resolve, is out of tune.
static void report_tuning(const BankPlan *plan, const Keymaps *keymaps) {
    double worst = 0;
    const char *name = NULL;
    for (const Keymap *keymap = keymaps->items; keymap && keymap < keymaps->items + keymaps->count;
         keymap++) {
        for (size_t i = 0; i < keymap->tone_count; i++) {
            const double cents =
                tuning_error(plan, keymap->regions[i], &keymap->tones[i], keymap - keymaps->items);
            name = cents > worst ? keymap->regions[i]->source->name : name;
            worst = fmax(worst, cents);
        }
    }
    cJSON_AddNumberToObject(plan->facts, "worst_tuning_cents", round(worst * 10) / 10);
    if (worst > OUT_OF_TUNE_CENTS)
        job_warn(plan->job, plan->scores[0].path,
                 "plays \"%s\" over more octaves than the SPU reaches, so a key is %.0f cents out "
                 "of tune; narrow that part's range",
                 name, worst);
}

static bool is_centred(const Keymap *keymap) {
    for (size_t i = 0; i < keymap->tone_count; i++)
        if (keymap->tones[i].pan != KILN_VAB_PAN_MIDDLE)
            return false;
    return true;
}

// When a controller changes a sounding voice, libsnd takes the tone's pan from the first program,
// whichever is playing (SpuVmSetVol). So that place goes to a keymap that is not panned.
static size_t lead_with_centred_keymap(BankPlan *plan, const Keymaps *keymaps) {
    for (size_t i = 0; i < keymaps->count; i++) {
        if (is_centred(&keymaps->items[i])) {
            copy_keymap(plan, &keymaps->items[i], 0);
            keymaps->items[i].programs[0] = 1;
            return 1;
        }
    }
    return 0;
}

bool plan_programs(BankPlan *plan) {
    Keymaps keymaps = {0};
    for (size_t i = 0; i < plan->layers.count; i++)
        place_layer(plan, &plan->layers.items[i], &keymaps);
    set_volumes(plan, &keymaps);
    report_tuning(plan, &keymaps);
    size_t program_count = lead_with_centred_keymap(plan, &keymaps);
    for (size_t i = 0; i < plan->score_count; i++)
        if (!assign_programs(plan, &plan->scores[i], &keymaps, &program_count))
            return false;
    cJSON_AddNumberToObject(plan->facts, "programs", (double)program_count);
    return true;
}
