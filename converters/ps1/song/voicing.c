#include "converters/ps1/song/voicing.h"

#include "converters/base/maths.h"

#define MASKED_GAIN 0.01   // of a zone beside the loudest of its note
#define SHORTEST_TAIL 0.05 // seconds after a loop, that are worth a note of their own

enum { START_STEP = 4096 }; // frames; each start that a modulator picks costs a sample

static double octaves_apart(double a, double b, double least) {
    return a == b ? 0 : fabs(exact_log2((a + least) / (b + least)));
}

static double cutoff_at_height(const Articulation *articulation, double height) {
    return KILN_CLAMP(articulation->cutoff_cents + articulation->sweep_cents * height, 1500, 13000);
}

double articulation_distance(const Articulation *a, const Articulation *b) {
    const double sustain = a->modulation.sustain;
    const double terms[] = {
        octaves_apart(a->gain, b->gain, 0.1) * 3,
        fabs(cutoff_at_height(a, 1) - cutoff_at_height(b, 1)) / 500,
        fabs(cutoff_at_height(a, sustain) - cutoff_at_height(b, sustain)) / 500,
        fabs(a->resonance_db - b->resonance_db) / 4,
        fabs(a->position - b->position) * 4,
        fabs(a->detune_cents - b->detune_cents) / 5,
        fabs(a->start_frames - b->start_frames) / (2 * START_STEP),
        fabs(a->glide_cents - b->glide_cents) / 30,
        octaves_apart(a->volume.attack, b->volume.attack, 0.03) * 1.5,
        octaves_apart(a->volume.hold, b->volume.hold, 0.1) * 1.5,
        a->volume.sustain < 1 ? octaves_apart(a->volume.decay, b->volume.decay, 0.1) * 2 : 0,
        octaves_apart(a->volume.release, b->volume.release, 0.1),
    };
    double most = 0;
    for (size_t i = 0; i < KILN_COUNT(terms); i++)
        most = fmax(most, terms[i]);
    return most;
}

bool zone_covers(const FontZone *zone, const Note *note) {
    return note->key >= zone->keys[0] && note->key <= zone->keys[1] &&
           note->velocity >= zone->velocities[0] && note->velocity <= zone->velocities[1];
}

static double frames_per_second(const FontZone *zone, int key) {
    return zone_step(zone, key) * KILN_SPU_CLOCK;
}

static bool has_tail(const FontZone *zone) {
    return zone->leaves_loop && zone->tail_frames > SHORTEST_TAIL * zone->recording.rate;
}

static void add_to_voicing(Voicing *voicing, const FontZone *zone,
                           const Articulation *articulation) {
    NoteInputs hardest = voicing->inputs;
    hardest.velocity = 127;
    const double full = zone_articulate(zone, hardest).gain;
    const double rate = frames_per_second(zone, hardest.key);
    const double lasts = zone->recording.loop_end ? INFINITY : zone->recording.frames / rate;
    voicing->gain = sqrt(voicing->gain * voicing->gain + articulation->gain * articulation->gain);
    voicing->full_gain = sqrt(voicing->full_gain * voicing->full_gain + full * full);
    voicing->ring_seconds =
        fmax(voicing->ring_seconds, fmin(articulation->volume.release / 2, lasts));
    if (has_tail(zone) && articulation->volume.release > 2 * SHORTEST_TAIL)
        voicing->tail_from = fmin(voicing->tail_from, zone->recording.loop_start / rate);
}

// Zones that differ only in their samples, and in being on opposite sides.
static bool is_stereo_pair(const FontZone *zone, const FontZone *other, Articulation a,
                           Articulation b, int key) {
    const bool apart = fabs(a.position - b.position) >= 1;
    b.position = a.position;
    return apart && articulation_distance(&a, &b) <= 1 &&
           octaves_apart(zone_step(zone, key), zone_step(other, key), 0) < 0.02;
}

bool voicing_make(const BankPlan *plan, size_t instrument, const Note *note, Voicing *voicing) {
    const FontZones *zones = &plan->instruments.items[instrument].zones;
    *voicing = (Voicing){
        .key.instrument = (uint32_t)instrument,
        .inputs = {.key = note->key, .velocity = note->velocity, .controllers = note->controllers},
        .tail_from = INFINITY};
    uint32_t found[KILN_VAB_TONES];
    Articulation articulations[KILN_VAB_TONES];
    size_t count = 0;
    double loudest = 0;
    for (size_t i = 0; i < zones->count && count < KILN_VAB_TONES; i++) {
        FontZone *zone = &zones->items[i];
        if (!zone_covers(zone, note))
            continue;
        if (!soundfont_locate(plan->job, plan->font, zone))
            return false;
        if (!zone->recording.frames)
            continue;
        articulations[count] = zone_articulate(zone, voicing->inputs);
        loudest = fmax(loudest, articulations[count].gain);
        found[count++] = (uint32_t)i;
    }
    LayerKey *key = &voicing->key;
    size_t kept[KILN_VAB_TONES] = {0};
    for (size_t i = 0; i < count; i++) {
        const FontZone *zone = &zones->items[found[i]];
        if (articulations[i].gain < MASKED_GAIN * loudest)
            continue;
        add_to_voicing(voicing, zone, &articulations[i]);
        size_t half = plan->mono ? 0 : key->zone_count;
        while (half < key->zone_count &&
               (key->partners[half] ||
                !is_stereo_pair(&zones->items[key->zones[half]], zone, articulations[kept[half]],
                                articulations[i], note->key)))
            half++;
        if (half < key->zone_count) {
            key->partners[half] = found[i] + 1;
        } else {
            kept[key->zone_count] = i;
            key->zones[key->zone_count++] = found[i];
        }
    }
    return true;
}

// What follows a zone's loop, as a zone that starts at once.
static const FontZone *tail_zone(Arena *arena, const FontZone *zone) {
    FontZone *tail = arena_copy(arena, zone, sizeof *zone);
    tail->recording.start += tail->recording.loop_end;
    tail->recording.frames = tail->tail_frames;
    tail->recording.loop_start = tail->recording.loop_end = 0;
    tail->leaves_loop = false;
    tail->generators[SF_ENVELOPE_TO_PITCH] = tail->generators[SF_VOLUME_ENVELOPE + SF_SUSTAIN] = 0;
    tail->generators[SF_VOLUME_ENVELOPE + SF_DELAY] =
        tail->generators[SF_VOLUME_ENVELOPE + SF_ATTACK] = INT16_MIN;
    return tail;
}

static Articulation articulate_pair(const BankRegion *region, NoteInputs inputs) {
    Articulation articulation = zone_articulate(region->zone, inputs);
    if (region->partner) {
        const Articulation other = zone_articulate(region->partner, inputs);
        articulation.gain = sqrt(articulation.gain * articulation.gain + other.gain * other.gain);
        articulation.position = (articulation.position + other.position) / 2;
    }
    return articulation;
}

size_t voicing_regions(const BankPlan *plan, const Voicing *voicing, LayerKind kind,
                       BankRegion regions[KILN_VAB_TONES]) {
    const LayerKey *key = &voicing->key;
    const FontZone *zones = plan->instruments.items[key->instrument].zones.items;
    size_t count = 0;
    for (size_t i = 0; i < key->zone_count; i++) {
        const FontZone *zone = &zones[key->zones[i]];
        if (kind == LAYER_TAIL && !has_tail(zone))
            continue;
        BankRegion *region = &regions[count++];
        *region =
            (BankRegion){.zone = kind == LAYER_TAIL ? tail_zone(plan->job->arena, zone) : zone,
                         .partner = key->partners[i] ? &zones[key->partners[i] - 1] : NULL};
        region->articulation = articulate_pair(region, voicing->inputs);
        region->articulation.gain /= voicing->gain;
    }
    return count;
}

void region_articulate(Arena *arena, BankRegion *region, NoteInputs inputs) {
    region->articulation = articulate_pair(region, inputs);
    const Recording *recording = &region->zone->recording;
    const double latest = recording->loop_end ? recording->loop_start : recording->frames - 1;
    const double wanted = round(region->articulation.start_frames / START_STEP) * START_STEP;
    const uint32_t later = (uint32_t)(int64_t)KILN_CLAMP(
        wanted, -(double)region->zone->skipped_frames, latest); // modulo 2^32
    if (later) {
        FontZone *moved = arena_copy(arena, region->zone, sizeof *moved);
        moved->recording.start += later;
        moved->recording.frames -= later;
        moved->recording.loop_start -= recording->loop_end ? later : 0;
        moved->recording.loop_end -= recording->loop_end ? later : 0;
        region->zone = moved;
    }
    region->source = region->zone;
}
