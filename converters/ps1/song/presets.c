// Which of the font's presets plays each note.
#include "converters/ps1/song/plan.h"

#include <math.h>
#include <stdlib.h>

enum { PAN_TOLERANCE = 8 }; // of a channel's 128 steps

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
        job_warn(plan->job, song,
                 "%s has no %s nor a standard kit, so those notes are left out; use a SoundFont "
                 "with drums",
                 font->source.path, wanted);
    else
        job_warn(plan->job, song,
                 "%s has no %s, so \"%s\" plays it; choose another, or use another SoundFont",
                 font->source.path, wanted, soundfont_preset_name(arena, font, preset));
    return preset;
}

static bool add_instrument(BankPlan *plan, const char *song, BankInstrument instrument) {
    plan->overflowed = plan->instruments.count == KILN_VAB_PROGRAMS;
    if (plan->overflowed)
        return job_fail(plan->job, song,
                        "takes the bank past %d programs, each tuning of an instrument being one; "
                        "use fewer instruments, or fewer songs to a bank",
                        KILN_VAB_PROGRAMS);
    if (instrument.preset != NO_PRESET && !instrument.zones.count &&
        !soundfont_zones(plan->job, plan->font, instrument.preset, &instrument.zones))
        return false;
    for (size_t i = 0; i < instrument.zones.count; i++) {
        instrument.panned |= instrument.zones.items[i].generators[SF_PAN] != 0;
        instrument.exclusive |= instrument.zones.items[i].generators[SF_EXCLUSIVE_CLASS] != 0;
    }
    instrument.pan = instrument.panned && plan->tolerance < INFINITY ? instrument.pan : 0;
    LIST_PUSH(plan->job->arena, &plan->instruments, instrument);
    return true;
}

// A font adds a channel's pan to a zone's. libsnd would lower one side for each, and so lose a zone
// that is panned the other way. Such an instrument is made again for each place that it is put in.
bool plan_instrument(BankPlan *plan, const char *song, const Note *note, size_t *index) {
    Arena *arena = plan->job->arena;
    const uint8_t patch[] = {note->patch.bank, note->patch.program};
    if (!map_find(&plan->presets, BYTES_OF(patch)))
        map_add(arena, &plan->presets,
                (KilnBytes){arena_copy(arena, patch, sizeof patch), sizeof patch},
                (size_t)(find_preset(plan, song, note->patch) - NO_PRESET));
    BankInstrument wanted = {.preset = (int)*map_find(&plan->presets, BYTES_OF(patch)) + NO_PRESET,
                             .tuning_cents = note->patch.tuning_cents,
                             .pan = note->pan - KILN_SEQ_CENTRE,
                             .drums = note->patch.bank == DRUM_BANK};
    for (*index = 0; *index < plan->instruments.count; ++*index) {
        const BankInstrument *known = &plan->instruments.items[*index];
        if (known->preset != wanted.preset)
            continue;
        if (known->tuning_cents == wanted.tuning_cents &&
            (!known->panned || abs(known->pan - wanted.pan) <= PAN_TOLERANCE * plan->tolerance))
            return true;
        wanted.zones = known->zones;
    }
    return add_instrument(plan, song, wanted);
}
