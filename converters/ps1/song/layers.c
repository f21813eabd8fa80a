// Sorts the notes into layers. A tone has one filter, one envelope and one volume for all its
// notes, so notes that the font's modulators make sound unlike go into different layers.
#include "converters/ps1/song/voicing.h"

#include "converters/base/maths.h"

#define LEAST_WEIGHT 1e-9   // so that a note at no volume still has a place in the averages
#define HEARD_SECONDS_CAP 2 // beyond which a longer note counts no more
#define LONGEST_GLIDE 4.0   // seconds

enum {

    MOST_REGIONS = KILN_VAB_PROGRAMS * KILN_VAB_TONES,
    EXCLUSIVE_CLASSES = 128
};

typedef struct {
    BankPlan *plan;
    Map voicing_of_inputs, layer_of_key;
    LIST(Voicing) voicings;
    LIST(double) gains; // of each note that has been placed
} Resolver;

// NULL on failure. It lasts until the next call.
static Voicing *find_voicing(Resolver *resolver, size_t instrument, const Note *note) {
    Arena *arena = resolver->plan->job->arena;
    const uintptr_t inputs[] = {(uintptr_t)note->controllers,
                                instrument << 16 | (size_t)note->key << 8 | note->velocity};
    const size_t *known = map_find(&resolver->voicing_of_inputs, BYTES_OF(inputs));
    if (known)
        return &resolver->voicings.items[*known];
    Voicing voicing;
    if (!voicing_make(resolver->plan, instrument, note, &voicing))
        return NULL;
    map_add(arena, &resolver->voicing_of_inputs,
            (KilnBytes){arena_copy(arena, inputs, sizeof inputs), sizeof inputs},
            resolver->voicings.count);
    LIST_PUSH(arena, &resolver->voicings, voicing);
    return &resolver->voicings.items[resolver->voicings.count - 1];
}

// Until the layer is complete, its regions are articulated as for its first note.
static uint32_t find_layer(Resolver *resolver, const Voicing *voicing, LayerKind kind) {
    BankPlan *plan = resolver->plan;
    Arena *arena = plan->job->arena;
    LayerKey key = voicing->key;
    key.kind = kind;
    BankRegion regions[KILN_VAB_TONES];
    const size_t count = voicing_regions(plan, voicing, kind, regions);
    const size_t *first = map_find(&resolver->layer_of_key, BYTES_OF(key));
    for (size_t index = first ? *first : plan->layers.count; index < plan->layers.count;) {
        BankLayer *layer = &plan->layers.items[index];
        double distance = 0;
        for (size_t i = 0; i < count; i++)
            distance = fmax(
                distance,
                articulation_distance(&regions[i].articulation,
                                      &plan->regions.items[layer->first_region + i].articulation));
        if (distance <= plan->tolerance)
            return (uint32_t)index;
        if (!layer->next_variant)
            layer->next_variant = plan->layers.count;
        index = layer->next_variant;
    }
    if (!first)
        map_add(arena, &resolver->layer_of_key,
                (KilnBytes){arena_copy(arena, &key, sizeof key), sizeof key}, plan->layers.count);
    LIST_PUSH(arena, &plan->layers,
              (BankLayer){.instrument = key.instrument,
                          .kind = kind,
                          .controllers = voicing->inputs.controllers,
                          .first_region = plan->regions.count,
                          .region_count = count});
    for (size_t i = 0; i < count; i++) {
        regions[i].layer = plan->layers.count - 1;
        LIST_PUSH(arena, &plan->regions, regions[i]);
    }
    return (uint32_t)plan->layers.count - 1;
}

// Each song counts alike, so that a jingle is not given up for the long songs in its bank.
static double weight_of_song(const BankPlan *plan, const Score *score) {
    double longest = score->frame_rate;
    for (size_t i = 0; i < plan->score_count; i++)
        longest = fmax(longest, plan->scores[i].frames);
    return longest / fmax(score->frames, score->frame_rate);
}

// One song's notes on their way into layers.
typedef struct {
    Score *score;
    double weight;
    float volumes[KILN_SEQ_CHANNELS]; // the highest, since a note may fade in
} SongInHand;

static void place_note(Resolver *resolver, const SongInHand *song, Voicing *voicing, LayerKind kind,
                       Note note, double gain) {
    BankPlan *plan = resolver->plan;
    Score *score = song->score;
    if (!voicing->layers[kind])
        voicing->layers[kind] = find_layer(resolver, voicing, kind) + 1;
    note.layer = voicing->layers[kind] - 1;
    BankLayer *layer = &plan->layers.items[note.layer];
    const double pressed = (note.end - note.start) / score->frame_rate;
    if (kind == LAYER_STOPPED)
        note.end = KILN_CLAMP(note.silenced, note.start + 1, score->frames);
    const double seconds = (note.end - note.start) / score->frame_rate;
    const double volume = song->volumes[note.channel] / 127.0;
    const double weight = LEAST_WEIGHT + song->weight * fmin(gain / voicing->full_gain, 1) *
                                             volume * volume *
                                             fmin(seconds + 0.2, HEARD_SECONDS_CAP);
    layer->weight += weight;
    layer->key += weight * note.key;
    layer->velocity += weight * note.velocity;
    layer->pressed_seconds += weight * pressed;
    layer->seconds += weight * seconds;
    layer->longest_seconds = fmax(layer->longest_seconds, seconds);
    layer->full_gain = fmax(layer->full_gain, fmax(voicing->gain, voicing->full_gain));
    layer->keys[note.key].longest = KILN_MAX(layer->keys[note.key].longest, note.end - note.start);
    layer->widest_bend_cents =
        fmaxf(layer->widest_bend_cents, score->widest_bend_cents[note.channel]);
    note.tones_pan = (int8_t)plan->instruments.items[layer->instrument].pan;
    LIST_PUSH(plan->job->arena, &score->notes, note);
    LIST_PUSH(plan->job->arena, &resolver->gains, gain);
}

// A SEQ can only release a note. So one that is stopped short is held until then, on a tone whose
// decay stands for the release, and whose own release is abrupt.
static void place_as_played(Resolver *resolver, const SongInHand *song, Voicing *voicing,
                            Note note) {
    const double frame_rate = song->score->frame_rate;
    const double held = (note.end - note.start) / frame_rate;
    if (note.silenced && note.silenced < note.end + voicing->ring_seconds * frame_rate) {
        place_note(resolver, song, voicing, LAYER_STOPPED, note, voicing->gain);
    } else if (held >= voicing->tail_from && note.end < song->score->frames + !song->score->loops) {
        place_note(resolver, song, voicing, LAYER_HANDS_OVER, note, voicing->gain);
        const BankPlan *plan = resolver->plan;
        const BankRegion *region =
            &plan->regions
                 .items[plan->layers.items[voicing->layers[LAYER_HANDS_OVER] - 1].first_region];
        note.start = note.end++;
        song->score->frames = KILN_MAX(song->score->frames, note.end);
        place_note(resolver, song, voicing, LAYER_TAIL, note,
                   voicing->gain * font_envelope_gain(&region->articulation.volume, held, held));
    } else {
        place_note(resolver, song, voicing, LAYER_RELEASED, note, voicing->gain);
    }
}

static int exclusive_class(const BankInstrument *instrument, const Note *note) {
    for (size_t i = 0; instrument->exclusive && i < instrument->zones.count; i++)
        if (zone_covers(&instrument->zones.items[i], note))
            return instrument->zones.items[i].generators[SF_EXCLUSIVE_CLASS] &
                   (EXCLUSIVE_CLASSES - 1);
    return 0;
}

// Leaves each note's instrument in its `layer`. In an exclusive class one note stops another.
static bool find_instruments(BankPlan *plan, const char *song, Note *notes, size_t count) {
    Note *latest[KILN_SEQ_CHANNELS][EXCLUSIVE_CLASSES] = {0};
    for (Note *note = notes; note < notes + count; note++) {
        size_t instrument;
        if (!plan_instrument(plan, song, note, &instrument))
            return false;
        note->layer = (uint32_t)instrument;
        const int class = exclusive_class(&plan->instruments.items[instrument], note);
        Note *earlier = class ? latest[note->channel][class] : NULL;
        if (earlier && (!earlier->silenced || earlier->silenced > note->start))
            earlier->silenced = KILN_MAX(note->start, earlier->start + 1);
        latest[note->channel][class] = note;
    }
    return true;
}

// The score gets a new list of notes, and the old one is left as it was.
static bool resolve_score(Resolver *resolver, Score *score) {
    BankPlan *plan = resolver->plan;
    SongInHand song = {.score = score, .weight = weight_of_song(plan, score)};
    for (size_t i = 0; i < score->changes.count; i++) {
        const ControlChange *change = &score->changes.items[i];
        song.volumes[change->channel] =
            fmaxf(song.volumes[change->channel], change->controls.volume);
    }
    const size_t count = score->notes.count;
    Note *notes = arena_copy(plan->job->arena, score->notes.items, count * sizeof *notes);
    score->notes = (Notes){0};
    if (!find_instruments(plan, score->path, notes, count))
        return false;
    const Note *first_lost = NULL;
    size_t lost = 0;
    for (const Note *note = notes; note < notes + count; note++) {
        Voicing *voicing = find_voicing(resolver, note->layer, note);
        if (!voicing)
            return false;
        if (voicing->key.zone_count)
            place_as_played(resolver, &song, voicing, *note);
        else if (plan->instruments.items[note->layer].preset != NO_PRESET && !lost++)
            first_lost = note;
        plan->overflowed = plan->regions.count > MOST_REGIONS;
        if (plan->overflowed)
            return job_fail(
                plan->job, score->path,
                "takes the bank past %d tones; use fewer instruments, or fewer songs to a bank",
                MOST_REGIONS);
    }
    if (first_lost)
        job_warn(plan->job, score->path,
                 "%zu note%s left out, on keys where %s has no sound, the first being key %u on "
                 "channel %u; move them, or use another SoundFont",
                 lost, lost == 1 ? " was" : "s were", plan->font->source.path, first_lost->key,
                 first_lost->channel + 1);
    arena_release(plan->job->arena, notes);
    return true;
}

static void articulate(BankPlan *plan, BankLayer *layer) {
    layer->key /= layer->weight;
    layer->velocity /= layer->weight;
    layer->pressed_seconds /= layer->weight;
    layer->seconds /= layer->weight;
    const NoteInputs usual = {.key = (int)lround(layer->key),
                              .velocity = (int)lround(layer->velocity),
                              .controllers = layer->controllers};
    BankRegion *regions = &plan->regions.items[layer->first_region];
    const BankRegion *loudest = regions;
    for (BankRegion *region = regions; region < regions + layer->region_count; region++) {
        region->gain = region->articulation.gain * layer->full_gain;
        region_articulate(plan->job->arena, region, usual);
        region->articulation.position += plan->instruments.items[layer->instrument].pan / 63.0;
        region->envelope_seconds = envelope_seconds_to_bake(
            &region->articulation.volume,
            layer->kind == LAYER_STOPPED ? layer->pressed_seconds : layer->longest_seconds);
        region->glide_seconds =
            fmin(fmin(font_envelope_settling(&region->articulation.modulation), LONGEST_GLIDE),
                 region_audible_seconds(layer, region, layer->longest_seconds));
        loudest = region->gain > loudest->gain ? region : loudest;
    }
    for (BankRegion *region = regions; region < regions + layer->region_count; region++)
        region->doubling = region != loudest;
}

static int earlier_first(const void *a, const void *b) {
    const Note *first = a;
    const Note *second = b;
    const uint64_t keys[][2] = {{first->start, second->start}, {first->channel, second->channel},
                                {first->key, second->key},     {first->layer, second->layer},
                                {first->end, second->end},     {first->velocity, second->velocity}};
    size_t i = 0;
    while (i + 1 < KILN_COUNT(keys) && keys[i][0] == keys[i][1])
        i++;
    return ORDER(keys[i][0], keys[i][1]);
}

// The player squares a velocity. Gives the gains that follow the score's.
static const double *set_velocities(const BankPlan *plan, Score *score, const double *gains) {
    bool in_order = true;
    for (size_t i = 0; i < score->notes.count; i++) {
        Note *note = &score->notes.items[i];
        const long velocity =
            lround(127 * sqrt(*gains++ / plan->layers.items[note->layer].full_gain));
        note->velocity = (uint8_t)KILN_CLAMP(velocity, 1, 127);
        in_order &= !i || note[-1].start <= note->start;
    }
    if (!in_order)
        LIST_SORT(&score->notes, earlier_first);
    return gains;
}

bool plan_layers(BankPlan *plan) {
    Resolver resolver = {.plan = plan};
    for (size_t i = 0; i < plan->score_count; i++)
        if (!resolve_score(&resolver, &plan->scores[i]))
            return false;
    for (size_t i = 0; i < plan->layers.count; i++)
        articulate(plan, &plan->layers.items[i]);
    const double *gains = resolver.gains.items;
    for (size_t i = 0; i < plan->score_count; i++)
        gains = set_velocities(plan, &plan->scores[i], gains);
    return true;
}
