#include "tests/music/studio.h"

#include <math.h>
#include <sndfile.h>
#include <stdio.h>
#include <stdlib.h>

#include "converters/base/tool.h"
#include "converters/read/song/midi.h"
#include "tests/support/memory_job.h"

extern const Tool seq_tool;

typedef struct {
    uint32_t tick;
    size_t index;
} Place;

static int compare_places(const void *a, const void *b) {
    const Place *first = a;
    const Place *second = b;
    return first->tick != second->tick ? ORDER(first->tick, second->tick)
                                       : ORDER(first->index, second->index);
}

KilnBytes make_midi(Arena *arena, uint16_t division, const Cue *cues, size_t count) {
    Place *places = ARENA_NEW(arena, Place, count);
    for (size_t i = 0; i < count; i++)
        places[i] = (Place){cues[i].tick, i};
    sort_items(places, count, sizeof *places, compare_places);
    KilnWriter track = arena_writer(arena);
    for (size_t i = 0; i < count; i++) {
        kiln_seq_write_number(&track, places[i].tick - (i ? places[i - 1].tick : 0));
        kiln_write_bytes(&track, cues[places[i].index].bytes, cues[places[i].index].size);
    }
    kiln_write_be32(&track, 0x00FF2F00);

    KilnWriter file = arena_writer(arena);
    kiln_write_bytes(&file, "MThd\0\0\0\6\0\0\0\1", 12);
    kiln_write_be16(&file, division);
    kiln_write_text(&file, "MTrk");
    kiln_write_be32(&file, (uint32_t)track.size);
    kiln_write_bytes(&file, track.data, track.size);
    return kiln_written(&file);
}

static void write_pair(KilnWriter *table, size_t first, size_t second) {
    kiln_write_le16(table, (uint32_t)first);
    kiln_write_le16(table, (uint32_t)second);
}

// The preset has one zone, which plays the instrument of the same index.
static void start_preset(KilnWriter *tables, const ZoneOrder *zone, size_t index) {
    write_format(&tables[SF_PRESETS], "Preset %-13zu", index);
    write_pair(&tables[SF_PRESETS], zone->program, zone->bank);
    kiln_write_le16(&tables[SF_PRESETS], (uint32_t)index);
    kiln_write_fill(&tables[SF_PRESETS], 0, 12);
    write_pair(&tables[SF_PRESET_BAGS], index, 0);
    write_pair(&tables[SF_PRESET_GENERATORS], SF_INSTRUMENT_INDEX, index);
    kiln_write_padded(&tables[SF_INSTRUMENTS], "Instrument", 20, 0);
    kiln_write_le16(&tables[SF_INSTRUMENTS], (uint32_t)tables[SF_INSTRUMENT_BAGS].size / 4);
}

static void write_ogg(KilnWriter *to, const KilnWriter *pcm) {
    FILE *file = tmpfile();
    SF_INFO info = {.samplerate = 44100, .channels = 1, .format = SF_FORMAT_OGG | SF_FORMAT_VORBIS};
    SNDFILE *ogg = file ? sf_open_fd(fileno(file), SFM_WRITE, &info, false) : NULL;
    if (!ogg)
        abort();
    sf_write_short(ogg, (const short *)pcm->data, (sf_count_t)pcm->size / 2);
    sf_close(ogg);
    rewind(file);
    for (int byte = fgetc(file); byte != EOF; byte = fgetc(file))
        kiln_write_u8(to, (uint32_t)byte);
    fclose(file);
}

static void add_sine(KilnWriter *header, KilnWriter *frames, Sine sine) {
    Arena scratch = {0};
    KilnWriter pcm = arena_writer(&scratch);
    for (uint32_t i = 0; i < sine.frames; i++)
        kiln_write_le16(&pcm, (uint32_t)lround(
                                  24000 * (sine.half_life ? exp2(-(double)i / sine.half_life) : 1) *
                                  sin(2 * M_PI * i / sine.period)));
    const uint32_t unit = sine.compressed ? 1 : 2;
    const uint32_t start = (uint32_t)frames->size / unit;
    if (sine.compressed)
        write_ogg(frames, &pcm);
    else
        kiln_write_bytes(frames, pcm.data, pcm.size);
    arena_free(&scratch);
    const uint32_t end = (uint32_t)frames->size / unit;
    const uint32_t loop_end = sine.compressed ? sine.frames : end;
    // An SF3's last byte may be anywhere, and no byte pads it.
    kiln_write_fill(frames, 0, sine.compressed ? 1 - frames->size % 2 : 2 * 46);
    kiln_write_padded(header, "Sine", 20, 0);
    const uint32_t fields[] = {start, end, loop_end - sine.loop, loop_end, 44100, 60};
    for (size_t i = 0; i < KILN_COUNT(fields); i++)
        kiln_write_le32(header, fields[i]);
    kiln_write_le16(header, sine.compressed ? 0x11 : 1); // mono
}

static void add_zone(KilnWriter *tables, KilnWriter *frames, const ZoneOrder *zone, size_t index) {
    KilnWriter *modulators = &tables[SF_INSTRUMENT_MODULATORS];
    KilnWriter *generators = &tables[SF_INSTRUMENT_GENERATORS];
    write_pair(&tables[SF_INSTRUMENT_BAGS], generators->size / 4, modulators->size / 10);
    if (zone->modulator.source) {
        write_pair(modulators, zone->modulator.source, zone->modulator.target);
        write_pair(modulators, (uint16_t)zone->modulator.amount, 0);
        kiln_write_le16(modulators, 0);
    }
    write_pair(generators, SF_SAMPLE_MODE, zone->sine.loop > 0);
    for (size_t i = 0; i < KILN_COUNT(zone->settings) && zone->settings[i].generator; i++)
        write_pair(generators, zone->settings[i].generator, (uint16_t)zone->settings[i].value);
    write_pair(generators, SF_SAMPLE, index);
    add_sine(&tables[SF_SAMPLES], frames, zone->sine);
}

static void write_chunk(KilnWriter *to, const char *name, const char *form,
                        const KilnWriter *body) {
    kiln_write_text(to, name);
    kiln_write_le32(to, (uint32_t)body->size + (*form ? 4 : 0));
    kiln_write_text(to, form);
    kiln_write_bytes(to, body->data, body->size);
}

KilnBytes make_font(Arena *arena, const ZoneOrder *zones, size_t count) {
    static const char *const names[SF_TABLE_COUNT] = {"phdr", "pbag", "pmod", "pgen", "inst",
                                                      "ibag", "imod", "igen", "shdr"};
    KilnWriter tables[SF_TABLE_COUNT];
    for (size_t i = 0; i < SF_TABLE_COUNT; i++)
        tables[i] = arena_writer(arena);
    KilnWriter frames = arena_writer(arena);
    size_t presets = 0;
    for (size_t i = 0; i < count; i++) {
        if (!i || zones[i].bank != zones[i - 1].bank || zones[i].program != zones[i - 1].program)
            start_preset(tables, &zones[i], presets++);
        add_zone(tables, &frames, &zones[i], i);
    }
    // The records that end each table.
    start_preset(tables, &(ZoneOrder){0}, presets);
    write_pair(&tables[SF_INSTRUMENT_BAGS], tables[SF_INSTRUMENT_GENERATORS].size / 4,
               tables[SF_INSTRUMENT_MODULATORS].size / 10);
    write_pair(&tables[SF_INSTRUMENT_GENERATORS], 0, 0);
    kiln_write_fill(&tables[SF_PRESET_MODULATORS], 0, 10);
    kiln_write_fill(&tables[SF_INSTRUMENT_MODULATORS], 0, 10);
    kiln_write_fill(&tables[SF_SAMPLES], 0, 46);

    KilnWriter version = arena_writer(arena), info = version, samples = version,
               presets_list = version, lists = version, file = version;
    write_pair(&version, 2, 1);
    write_chunk(&info, "ifil", "", &version);
    write_chunk(&samples, "smpl", "", &frames);
    for (size_t i = 0; i < SF_TABLE_COUNT; i++)
        write_chunk(&presets_list, names[i], "", &tables[i]);
    write_chunk(&lists, "LIST", "INFO", &info);
    write_chunk(&lists, "LIST", "sdta", &samples);
    write_chunk(&lists, "LIST", "pdta", &presets_list);
    write_chunk(&file, "RIFF", "sfbk", &lists);
    return kiln_written(&file);
}

KilnBytes band_font(Arena *arena) {
    enum { RELEASE = SF_VOLUME_ENVELOPE + SF_RELEASE, SWEEP = SF_MODULATION_ENVELOPE + SF_DECAY };
    return MAKE_FONT(
        arena, {0, 0, {200, 100, 100}, {{SF_VELOCITIES, RANGE(0, 80)}, {SF_CUTOFF, 9000}}},
        {0, 0, {200, 50, 100}, {{SF_VELOCITIES, RANGE(81, 127)}, {RELEASE, -2400}}},
        {0,
         40,
         {150, 50, 50},
         {{SF_PAN, -300},
          {SF_ENVELOPE_TO_PITCH, 100},
          {SWEEP, -4000},
          {SF_MODULATION_ENVELOPE + SF_SUSTAIN, 1000}}},
        {0, 40, {150, 25, 50}, {{SF_PAN, 300}, {SF_CUTOFF, 7000}, {SF_ENVELOPE_TO_CUTOFF, 2400}}},
        {128, 0, {300, 20}, {{SF_KEYS, RANGE(42, 46)}, {SF_EXCLUSIVE_CLASS, 1}, {RELEASE, 0}}});
}

KilnBytes band_song(Arena *arena) {
    return MAKE_MIDI(arena, AT(0, 0xF0, 5, 0x7E, 0x7F, 9, 1, 0xF7), AT(0, 0xC1, 40),
                     AT(0, 0xB0, 64, 127), NOTE(0, 10, 0, 60, 60), AT(10, 0xB0, 111, 0),
                     NOTE(10, 20, 0, 64, 110), AT(30, 0xB0, 64, 0), NOTE(10, 50, 1, 72, 100),
                     AT(20, 0xE1, 0, 96), AT(30, 0xB1, 11, 80), AT(30, 0xFF, 0x51, 3, 6, 0, 0),
                     NOTE(0, 5, 9, 46, 100), NOTE(15, 20, 9, 42, 100));
}

bool run_seq(Job *job, KilnBytes midi, KilnBytes font, const char *options) {
    Request request = {.output = "song.seq"};
    LIST_PUSH(job->arena, &request.inputs, "song.mid");
    memory_job_add(job, "song.mid", midi);
    if (font.data) {
        memory_job_add(job, "font.sf2", font);
        options = text_format(job->arena, "soundfont font.sf2 %s", options);
    }
    void *settings = tool_settings(job->arena, &seq_tool);
    const Texts words = text_words(job->arena, options);
    for (size_t i = 0; i + 1 < words.count; i += 2)
        if (option_set(job->arena, option_find(seq_tool.options, words.items[i]),
                       words.items[i + 1], settings))
            abort();
    job->outputs.count = job->messages.count = 0;
    return seq_tool.run(job, &request, settings);
}
