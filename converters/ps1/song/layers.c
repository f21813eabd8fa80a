#include "converters/base/maths.h"
#include "converters/ps1/song/plan.h"

#define SILENT_DB 60.0      // below a note's full level
#define CHOKE_SECONDS 0.03  // in which a hi-hat is stopped by the next
#define LEAST_WEIGHT 1e-9   // so that a note at no volume still has a place in the averages
#define HEARD_SECONDS_CAP 2 // beyond which a longer note counts no more

enum {
    NO_LAYER = UINT32_MAX,
    MOST_REGIONS = KILN_VAB_PROGRAMS * KILN_VAB_TONES,
    EXCLUSIVE_CLASSES = 128
};

typedef struct {
    uint32_t layer;
    uint8_t velocity; // in the SEQ; 0 until the cell is filled in
} Cell;

// What makes two notes share a layer.
typedef struct {
    uint32_t instrument, octave, zone_count;
    uint32_t zones[KILN_VAB_TONES];
} LayerKey;

typedef struct {
    BankPlan *plan;
    Map instrument_of_patch, layer_of_key;
    Cell *rows[KILN_VAB_PROGRAMS][MIDI_KEYS]; // by instrument and key, then velocity
} Resolver;

// As General MIDI players do: the variation's capital tone or the family's kit, then the first
// piano or the standard kit.
static int find_preset(const BankPlan *plan, const char *song, MidiPatch patch) {
    const SoundFont *font = plan->font;
    const bool drums = patch.bank == DRUM_BANK;
    const unsigned home = drums ? DRUM_BANK : 0;
    int preset = soundfont_find(font, patch.bank, patch.program);
    if (preset != NO_PRESET)
        return preset;
    preset = soundfont_find(font, home, drums ? patch.program & ~7U : patch.program);
    if (preset == NO_PRESET)
        preset = soundfont_find(font, home, 0);
    if (preset == NO_PRESET && !drums)
        preset = 0;
    Arena *arena = plan->job->arena;
    const char *wanted =
        drums ? text_format(arena, "drum kit %u", patch.program)
              : text_format(arena, "program %u of bank %u", patch.program, patch.bank);
    if (preset == NO_PRESET)
        job_warn(plan->job, song, "%s has no %s nor a standard kit, so those notes are left out",
                 font->source.path, wanted);
    else
        job_warn(plan->job, song, "%s has no %s, so \"%s\" plays it", font->source.path, wanted,
                 soundfont_preset_name(arena, font, preset));
    return preset;
}

static bool add_instrument(BankPlan *plan, const char *song, BankInstrument instrument) {
    if (plan->instruments.count == KILN_VAB_PROGRAMS)
        return job_fail(plan->job, song,
                        "takes the bank past %d programs, each tuning of an instrument being one; "
                        "use fewer instruments, or fewer songs to a bank",
                        KILN_VAB_PROGRAMS);
    if (instrument.preset != NO_PRESET &&
        !soundfont_zones(plan->job, plan->font, instrument.preset, &instrument.zones))
        return false;
    LIST_PUSH(plan->job->arena, &plan->instruments, instrument);
    return true;
}

static bool find_instrument(Resolver *resolver, const char *song, MidiPatch patch, size_t *index) {
    BankPlan *plan = resolver->plan;
    Arena *arena = plan->job->arena;
    const size_t *known = map_find(&resolver->instrument_of_patch,
                                   (KilnBytes){(const uint8_t *)&patch, sizeof patch});
    if (known) {
        *index = *known;
        return true;
    }
    const BankInstrument wanted = {find_preset(plan, song, patch), patch.tuning_cents,
                                   patch.bank == DRUM_BANK};
    *index = 0;
    while (*index < plan->instruments.count &&
           (plan->instruments.items[*index].preset != wanted.preset ||
            plan->instruments.items[*index].tuning_cents != wanted.tuning_cents))
        ++*index;
    map_add(arena, &resolver->instrument_of_patch,
            (KilnBytes){arena_copy(arena, &patch, sizeof patch), sizeof patch}, *index);
    return *index < plan->instruments.count || add_instrument(plan, song, wanted);
}

// The velocity that, squared by the player, follows the zone's own curve.
static uint8_t seq_velocity(const FontZone *zone, int key, int velocity) {
    const double share = zone_gain(zone, key, velocity) / zone_gain(zone, key, 127);
    return (uint8_t)KILN_CLAMP(lround(127 * sqrt(share)), 1, 127);
}

static uint32_t find_layer(Resolver *resolver, const LayerKey *key) {
    BankPlan *plan = resolver->plan;
    Arena *arena = plan->job->arena;
    const size_t *known =
        map_find(&resolver->layer_of_key, (KilnBytes){(const uint8_t *)key, sizeof *key});
    if (known)
        return (uint32_t)*known;
    const size_t index = plan->layers.count;
    map_add(arena, &resolver->layer_of_key,
            (KilnBytes){arena_copy(arena, key, sizeof *key), sizeof *key}, index);
    LIST_PUSH(arena, &plan->layers,
              (BankLayer){key->instrument, plan->regions.count, key->zone_count});
    for (size_t i = 0; i < key->zone_count; i++) {
        const FontZone *zone = &plan->instruments.items[key->instrument].zones.items[key->zones[i]];
        LIST_PUSH(arena, &plan->regions,
                  (BankRegion){.layer = index, .zone = zone, .source = zone});
    }
    return (uint32_t)index;
}

static Cell resolve(Resolver *resolver, size_t instrument, uint8_t pitch, uint8_t velocity) {
    const FontZones *zones = &resolver->plan->instruments.items[instrument].zones;
    LayerKey key = {(uint32_t)instrument};
    for (size_t i = 0; i < zones->count && key.zone_count < KILN_VAB_TONES; i++) {
        const FontZone *zone = &zones->items[i];
        if (pitch < zone->keys[0] || pitch > zone->keys[1] || velocity < zone->velocities[0] ||
            velocity > zone->velocities[1])
            continue;
        key.zones[key.zone_count++] = (uint32_t)i;
        // A tone has one envelope for all its keys.
        if (zone->generators[SF_VOLUME_ENVELOPE + SF_KEY_TO_HOLD] ||
            zone->generators[SF_VOLUME_ENVELOPE + SF_KEY_TO_DECAY])
            key.octave = pitch / 12;
    }
    if (!key.zone_count)
        return (Cell){NO_LAYER, velocity};
    return (Cell){find_layer(resolver, &key),
                  seq_velocity(&zones->items[key.zones[0]], pitch, velocity)};
}

// Each song counts alike, so that a jingle is not given up for the long songs in its bank.
static double weight_of_song(const BankPlan *plan, const Score *score) {
    double longest = score->frame_rate;
    for (size_t i = 0; i < plan->score_count; i++)
        longest = fmax(longest, plan->scores[i].frames);
    return longest / fmax(score->frames, score->frame_rate);
}

static void count_note(BankLayer *layer, const Score *score, const Note *note, float volume,
                       double song_weight) {
    const double seconds = (note->end - note->start) / score->frame_rate;
    const double loudness = (double)note->velocity * volume / (127 * 127);
    const double weight =
        LEAST_WEIGHT + song_weight * loudness * loudness * fmin(seconds + 0.2, HEARD_SECONDS_CAP);
    layer->weight += weight;
    layer->key += weight * note->key;
    layer->velocity += weight * note->velocity;
    layer->seconds += weight * seconds;
    layer->keys[note->key].longest =
        KILN_MAX(layer->keys[note->key].longest, note->end - note->start);
    layer->widest_bend_cents =
        fmaxf(layer->widest_bend_cents, score->widest_bend_cents[note->channel]);
}

static bool resolve_score(Resolver *resolver, Score *score) {
    BankPlan *plan = resolver->plan;
    float volumes[KILN_SEQ_CHANNELS] = {0}; // the highest, since a note may fade in
    for (size_t i = 0; i < score->changes.count; i++) {
        const ControlChange *change = &score->changes.items[i];
        volumes[change->channel] = fmaxf(volumes[change->channel], change->controls.volume);
    }
    const double song_weight = weight_of_song(plan, score);
    size_t kept = 0;
    for (size_t i = 0; i < score->notes.count; i++) {
        Note note = score->notes.items[i];
        size_t instrument;
        if (!find_instrument(resolver, score->path, note.patch, &instrument))
            return false;
        Cell **row = &resolver->rows[instrument][note.key];
        if (!*row)
            *row = ARENA_NEW(plan->job->arena, Cell, 128);
        Cell *cell = &(*row)[note.velocity];
        if (!cell->velocity)
            *cell = resolve(resolver, instrument, note.key, note.velocity);
        if (plan->regions.count > MOST_REGIONS)
            return job_fail(
                plan->job, score->path,
                "takes the bank past %d tones; use fewer instruments, or fewer songs to a bank",
                MOST_REGIONS);
        if (cell->layer == NO_LAYER)
            continue;
        count_note(&plan->layers.items[cell->layer], score, &note, volumes[note.channel],
                   song_weight);
        note.layer = cell->layer;
        note.velocity = cell->velocity;
        score->notes.items[kept++] = note;
    }
    const size_t dropped = score->notes.count - kept;
    if (dropped)
        job_note(plan->job, score->path, "%zu note%s left out, on keys where %s has no sound",
                 dropped, dropped == 1 ? " was" : "s were", plan->font->source.path);
    score->notes.count = kept;
    return true;
}

static Envelope envelope_of(const FontEnvelope *envelope) {
    const double to_silence = SILENT_DB / FONT_ENVELOPE_DB;
    return (Envelope){envelope->delay + envelope->attack, envelope->hold,
                      envelope->decay * to_silence,
                      exact_pow(10, (envelope->sustain - 1) * FONT_ENVELOPE_DB / 20),
                      envelope->release * to_silence};
}

// The SPU cannot hold, nor decay slowly and then level off. Where no note lasts long enough to
// tell, or the drop is slight, an even fall through the sustain level comes closer.
static void even_out(Envelope *envelope, double longest_seconds) {
    const double slowest_decay = 0.4, slight_db = 3; // the first in seconds
    const double drop_db = -20 * exact_log10(envelope->sustain);
    const double settled = envelope->hold + envelope->decay * drop_db / SILENT_DB;
    if (drop_db <= 0 || drop_db > SILENT_DB || settled < slowest_decay ||
        (longest_seconds > 1.5 * settled && drop_db > slight_db))
        return;
    envelope->decay = fmax(settled, longest_seconds / 2) * SILENT_DB / drop_db;
    envelope->hold = envelope->sustain = 0;
}

static int exclusive_class(const BankRegion *region) {
    return region->zone->generators[SF_EXCLUSIVE_CLASS] & (EXCLUSIVE_CLASSES - 1);
}

// Whether its notes ring on after their ends, and can be stopped by another.
static bool is_chokeable(const BankPlan *plan, const BankLayer *layer) {
    const BankRegion *region = &plan->regions.items[layer->first_region];
    return exclusive_class(region) && region->articulation.volume.release > 2 * layer->seconds;
}

static void articulate(BankPlan *plan, BankLayer *layer) {
    layer->key /= layer->weight;
    layer->velocity /= layer->weight;
    layer->seconds /= layer->weight;
    const int key = (int)lround(layer->key);
    const int velocity = (int)lround(layer->velocity);
    BankRegion *regions = &plan->regions.items[layer->first_region];
    const double played = seq_velocity(regions[0].zone, key, velocity) / 127.0;
    uint32_t longest = 0;
    for (size_t i = 0; i < MIDI_KEYS; i++)
        longest = KILN_MAX(longest, layer->keys[i].longest);
    const BankRegion *loudest = regions;
    for (BankRegion *region = regions; region < regions + layer->region_count; region++) {
        region->articulation = zone_articulate(region->zone, key, velocity);
        region->envelope = envelope_of(&region->articulation.volume);
        even_out(&region->envelope, (double)longest / plan->scores[0].frame_rate);
        region->gain = region->articulation.gain / (played * played);
        loudest = region->gain > loudest->gain ? region : loudest;
    }
    for (BankRegion *region = regions; region < regions + layer->region_count; region++)
        region->doubling = region != loudest;
}

// In an exclusive class one note stops another, as a closed hi-hat does an open one. A SEQ can
// only release a note. So what was the release becomes the decay, the note is held until it is
// stopped or has died away, and the new release is abrupt.
static void make_chokeable(BankPlan *plan, BankLayer *layer) {
    double seconds = 0;
    for (size_t i = 0; i < layer->region_count; i++) {
        Envelope *envelope = &plan->regions.items[layer->first_region + i].envelope;
        envelope->hold = fmin(envelope->hold, layer->seconds);
        envelope->decay =
            envelope->sustain > 0.5 ? envelope->release : fmin(envelope->decay, envelope->release);
        envelope->sustain = 0;
        envelope->release = CHOKE_SECONDS;
        seconds = fmax(seconds, envelope->attack + envelope->hold + envelope->decay);
    }
    for (KeyUse *use = layer->keys; use < layer->keys + MIDI_KEYS; use++)
        if (use->longest)
            use->longest = (uint32_t)ceil(seconds * plan->scores[0].frame_rate);
}

// The SPU's release times are a factor of two apart. Moving the note's end makes up for the
// difference, so that its tail holds as much sound as it should.
static int end_delay(const Envelope *envelope, double frame_rate) {
    const double parts_of_a_frame = 4;
    KilnVabTone tone;
    tone_fit_envelope(&tone, envelope);
    KilnEnvelope tail = {KILN_ENVELOPE_RELEASE, tone.adsr1, tone.adsr2, KILN_SPU_FULL_LEVEL};
    const double time_constant = envelope->release * 20 / (SILENT_DB * LN_10);
    const double seconds = fmax(time_constant / 16, 1.0 / (parts_of_a_frame * frame_rate));
    double energy = 0;
    while (tail.level > KILN_SPU_FULL_LEVEL / 16) {
        const double before = tail.level;
        kiln_envelope_run(&tail, (uint32_t)(seconds * KILN_SPU_CLOCK), NULL);
        energy += seconds * before * tail.level / KILN_SPU_FULL_LEVEL / KILN_SPU_FULL_LEVEL;
    }
    return (int)lround((time_constant / 2 - energy) * frame_rate);
}

static void end_before(Note **earlier, Note *note) {
    if (*earlier && (*earlier)->end > note->start)
        (*earlier)->end = KILN_MAX(note->start, (*earlier)->start + 1);
    *earlier = note;
}

static void time_notes(const BankPlan *plan, Score *score) {
    Note *on_key[KILN_SEQ_CHANNELS][MIDI_KEYS] = {0};
    Note *in_class[KILN_SEQ_CHANNELS][EXCLUSIVE_CLASSES] = {0};
    for (size_t i = 0; i < score->notes.count; i++) {
        Note *note = &score->notes.items[i];
        const BankLayer *layer = &plan->layers.items[note->layer];
        const BankRegion *region = &plan->regions.items[layer->first_region];
        const int64_t end = is_chokeable(plan, layer) ? note->start + layer->keys[note->key].longest
                                                      : (int64_t)note->end + layer->end_delay;
        note->end = (uint32_t)KILN_CLAMP(end, note->start + 1, score->frames);
        note->tail_frames = (uint16_t)ceil(region->envelope.release * score->frame_rate);
        end_before(&on_key[note->channel][note->key], note);
        if (exclusive_class(region))
            end_before(&in_class[note->channel][exclusive_class(region)], note);
    }
}

bool plan_layers(BankPlan *plan) {
    Resolver *resolver = ARENA_NEW(plan->job->arena, Resolver, 1);
    resolver->plan = plan;
    for (size_t i = 0; i < plan->score_count; i++)
        if (!resolve_score(resolver, &plan->scores[i]))
            return false;
    for (size_t i = 0; i < plan->layers.count; i++) {
        BankLayer *layer = &plan->layers.items[i];
        articulate(plan, layer);
        if (is_chokeable(plan, layer))
            make_chokeable(plan, layer);
        layer->end_delay = end_delay(&plan->regions.items[layer->first_region].envelope,
                                     plan->scores[0].frame_rate);
    }
    for (size_t i = 0; i < plan->score_count; i++)
        time_notes(plan, &plan->scores[i]);
    return true;
}
