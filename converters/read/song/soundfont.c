#include "converters/read/song/soundfont.h"

#include <string.h>

enum {
    NAME_SIZE = 20,
    MOST_TABLE_BYTES = 16 << 20, // 16-bit indices reach far less
    MOST_CHUNKS = 1024,
    MOST_ZONES = 8192, // in one preset
    MOST_ZONE_PAIRS = 1 << 18,
    MOST_MODULATORS = 64, // in one zone, as in FluidSynth
    MOST_RATE = 400000,
    SAMPLE_IS_COMPRESSED = 0x10,
    SAMPLE_IS_IN_ROM = 0x8000,
    ALL_VALUES = 127 << 8,
    NONE = -1,
};

// Each table ends with a record that only marks where the one before it stops.
static const struct {
    char name[5];
    uint8_t record_size;
} tables[SF_TABLE_COUNT] = {{"phdr", 38}, {"pbag", 4},  {"pmod", 10}, {"pgen", 4}, {"inst", 22},
                            {"ibag", 4},  {"imod", 10}, {"igen", 4},  {"shdr", 46}};

// Where a table's records say at which record of another table their own ones start.
typedef struct {
    SoundFontTable from, to;
    uint8_t offset;
} Link;

// Presets and instruments are laid out alike.
typedef struct {
    Link bags, generators, modulators;
    Generator terminal; // which ends a zone, and names what it plays
    SoundFontTable played;
} Level;

static const Level preset_level = {{SF_PRESETS, SF_PRESET_BAGS, 24},
                                   {SF_PRESET_BAGS, SF_PRESET_GENERATORS, 0},
                                   {SF_PRESET_BAGS, SF_PRESET_MODULATORS, 2},
                                   SF_INSTRUMENT,
                                   SF_INSTRUMENTS};
static const Level instrument_level = {{SF_INSTRUMENTS, SF_INSTRUMENT_BAGS, 20},
                                       {SF_INSTRUMENT_BAGS, SF_INSTRUMENT_GENERATORS, 0},
                                       {SF_INSTRUMENT_BAGS, SF_INSTRUMENT_MODULATORS, 2},
                                       SF_SAMPLE,
                                       SF_SAMPLES};

static size_t record_count(const SoundFont *font, SoundFontTable table) {
    return font->tables[table].size / tables[table].record_size;
}

static const uint8_t *record(const SoundFont *font, SoundFontTable table, size_t index) {
    return font->tables[table].data + index * tables[table].record_size;
}

static size_t follow(const SoundFont *font, Link link, size_t index) {
    return kiln_le16(record(font, link.from, index) + link.offset);
}

static bool damaged(Job *job, const SoundFont *font, SoundFontTable table, const char *problem) {
    return job_fail(job, font->source.path, "its %s chunk is damaged: %s", tables[table].name,
                    problem);
}

// --- The file ----------------------------------------------------------------------------------

static bool keep_chunk(Job *job, SoundFont *font, const char *name, uint64_t offset,
                       uint32_t size) {
    if (strcmp(name, "smpl") == 0) {
        font->frames_offset = offset;
        font->frame_count = size / 2;
    }
    for (SoundFontTable table = 0; table < SF_TABLE_COUNT; table++) {
        if (strcmp(name, tables[table].name) != 0 || font->tables[table].data)
            continue;
        if (size % tables[table].record_size || size > MOST_TABLE_BYTES)
            return damaged(job, font, table, "its size fits no number of records");
        uint8_t *data = ARENA_NEW(job->arena, uint8_t, size);
        font->tables[table] = (KilnBytes){data, size};
        return source_read(job, &font->source, offset, data, size);
    }
    return true;
}

// No chunk name occurs in two lists, so a list is simply stepped into.
static bool read_chunks(Job *job, SoundFont *font, uint64_t end) {
    uint64_t offset = 12;
    for (int count = 0; count < MOST_CHUNKS && offset + 8 <= end; count++) {
        uint8_t header[8];
        if (!source_read(job, &font->source, offset, header, sizeof header))
            return false;
        const char *name = text_from_bytes(job->arena, (KilnBytes){header, 4});
        const uint32_t size = kiln_le32(header + 4);
        offset += sizeof header;
        if (strcmp(name, "LIST") == 0) {
            offset += 4;
            continue;
        }
        if (size > end - offset)
            return job_fail(job, font->source.path, "its %s chunk is cut short by %s",
                            text_printable(job->arena, name),
                            text_size(job->arena, size - (end - offset)));
        if (!keep_chunk(job, font, name, offset, size))
            return false;
        offset += size + size % 2;
    }
    return true;
}

// `spare` is 1 where the record pointed at is itself read, even if it is only an end mark.
static bool check_link(Job *job, const SoundFont *font, Link link, size_t spare) {
    size_t previous = 0;
    for (size_t i = 0; i < record_count(font, link.from); i++) {
        const size_t index = follow(font, link, i);
        if (index < previous || index + spare > record_count(font, link.to))
            return damaged(job, font, link.from,
                           text_format(job->arena, "record %zu points backwards or outside %s", i,
                                       tables[link.to].name));
        previous = index;
    }
    return true;
}

static bool check_level(Job *job, const SoundFont *font, const Level *level) {
    return check_link(job, font, level->bags, 1) && check_link(job, font, level->generators, 0) &&
           check_link(job, font, level->modulators, 0);
}

bool soundfont_open(Job *job, const char *path, SoundFont *font) {
    *font = (SoundFont){0};
    uint8_t header[12];
    if (!source_open(job, path, &font->source))
        return false;
    const KilnBytes head = {header, KILN_MIN(font->source.size, sizeof header)};
    if (!source_read(job, &font->source, 0, header, head.size))
        return false;
    if (!kiln_has_text(head, 0, "RIFF") || !kiln_has_text(head, 8, "sfbk"))
        return job_fail(job, path, head.size ? "is not a SoundFont 2 file" : "is empty");
    if (kiln_le32(header + 4) + UINT64_C(8) < sizeof header)
        return job_fail(job, path, "its RIFF chunk is empty");
    if (!read_chunks(job, font, KILN_MIN(font->source.size, kiln_le32(header + 4) + UINT64_C(8))))
        return false;
    const char *missing = font->frames_offset ? NULL : "smpl";
    for (SoundFontTable table = 0; !missing && table < SF_TABLE_COUNT; table++)
        missing = font->tables[table].data ? NULL : tables[table].name;
    if (missing)
        return job_fail(job, path,
                        "has no %s chunk: it is cut short, damaged or not SoundFont 2.0x", missing);
    if (record_count(font, SF_PRESETS) < 2)
        return damaged(job, font, SF_PRESETS, "it holds no preset");
    return check_level(job, font, &preset_level) && check_level(job, font, &instrument_level);
}

int soundfont_find(const SoundFont *font, unsigned bank, unsigned program) {
    for (size_t i = 0; i + 1 < record_count(font, SF_PRESETS); i++) {
        const uint8_t *preset = record(font, SF_PRESETS, i);
        if (kiln_le16(preset + 20) == program && kiln_le16(preset + 22) == bank)
            return (int)i;
    }
    return NO_PRESET;
}

static char *record_name(Arena *arena, const uint8_t *at) {
    return text_printable(arena, text_from_bytes(arena, (KilnBytes){at, NAME_SIZE}));
}

char *soundfont_preset_name(Arena *arena, const SoundFont *font, int preset) {
    return record_name(arena, record(font, SF_PRESETS, (size_t)preset));
}

bool soundfont_read(Job *job, const SoundFont *font, const Recording *recording, size_t count,
                    int16_t *frames) {
    if (!source_read(job, &font->source, font->frames_offset + recording->start * UINT64_C(2),
                     frames, count * 2))
        return false;
    for (size_t i = 0; i < count; i++)
        frames[i] = (int16_t)kiln_le16((const uint8_t *)&frames[i]);
    return true;
}

// --- FontZones
// -------------------------------------------------------------------------------------

// What one zone of a preset or of an instrument says.
typedef struct {
    int32_t generators[SF_GENERATOR_COUNT];
    Modulator modulators[MOST_MODULATORS];
    size_t modulator_count;
    int32_t played; // an instrument or a sample; NONE in a global zone
} Bag;

static void put_modulator(Bag *bag, Modulator modulator) {
    size_t i = 0;
    while (i < bag->modulator_count &&
           (bag->modulators[i].source != modulator.source ||
            bag->modulators[i].target != modulator.target ||
            bag->modulators[i].amount_source != modulator.amount_source))
        i++;
    if (i < MOST_MODULATORS) {
        bag->modulators[i] = modulator;
        bag->modulator_count = KILN_MAX(bag->modulator_count, i + 1);
    }
}

// Lays a zone over `bag`, which holds the defaults or the global zone.
static bool read_bag(Job *job, const SoundFont *font, const Level *level, size_t index, Bag *bag) {
    // No real zone comes near this; it keeps a damaged one from being read over and over.
    const size_t most = 256;
    size_t first = follow(font, level->generators, index);
    size_t end = KILN_MIN(follow(font, level->generators, index + 1), first + most);
    for (size_t i = first; i < end && bag->played == NONE; i++) {
        const uint8_t *at = record(font, level->generators.to, i);
        if (kiln_le16(at) == level->terminal)
            bag->played = kiln_le16(at + 2);
        else if (kiln_le16(at) < SF_GENERATOR_COUNT)
            bag->generators[kiln_le16(at)] = (int16_t)kiln_le16(at + 2);
    }
    first = follow(font, level->modulators, index);
    end = KILN_MIN(follow(font, level->modulators, index + 1), first + most);
    for (size_t i = first; i < end; i++) {
        const uint8_t *at = record(font, level->modulators.to, i);
        put_modulator(bag, (Modulator){kiln_le16(at), kiln_le16(at + 2), kiln_le16(at + 6),
                                       kiln_le16(at + 8), (int16_t)kiln_le16(at + 4)});
    }
    if (bag->played != NONE && (size_t)bag->played + 1 >= record_count(font, level->played))
        return damaged(
            job, font, level->generators.to,
            text_format(job->arena, "a zone points outside %s", tables[level->played].name));
    return true;
}

static Bag empty_bag(void) {
    return (Bag){.generators = {[SF_KEYS] = ALL_VALUES, [SF_VELOCITIES] = ALL_VALUES},
                 .played = NONE};
}

static Bag instrument_defaults(void) {
    enum { INSTANT = -12000, FALLING_CONCAVE_VELOCITY = 0x0502 };
    Bag bag = empty_bag();
    for (int stage = SF_DELAY; stage <= SF_RELEASE; stage++)
        bag.generators[SF_MODULATION_ENVELOPE + stage] =
            bag.generators[SF_VOLUME_ENVELOPE + stage] = stage == SF_SUSTAIN ? 0 : INSTANT;
    bag.generators[SF_CUTOFF] = 13500;
    bag.generators[SF_SCALE_TUNING] = 100;
    bag.generators[SF_FIXED_KEY] = bag.generators[SF_FIXED_VELOCITY] = NONE;
    bag.generators[SF_ROOT_KEY] = NONE;
    put_modulator(&bag, (Modulator){FALLING_CONCAVE_VELOCITY, SF_ATTENUATION, .amount = 960});
    return bag;
}

static bool overlap(const Bag *a, const Bag *b, Generator range, uint8_t both[2]) {
    const uint32_t first = (uint16_t)a->generators[range];
    const uint32_t second = (uint16_t)b->generators[range];
    both[0] = (uint8_t)KILN_MAX(first & 0xFF, second & 0xFF);
    both[1] = (uint8_t)KILN_MIN(first >> 8, second >> 8);
    return both[0] <= both[1];
}

static int64_t moved(const uint8_t *point, const Bag *bag, Generator fine, Generator coarse) {
    return (int64_t)kiln_le32(point) + bag->generators[fine] + bag->generators[coarse] * 32768;
}

static bool find_recording(Job *job, const SoundFont *font, const Bag *bag, FontZone *zone) {
    const uint8_t *sample = record(font, SF_SAMPLES, (size_t)bag->played);
    const int64_t first = kiln_le32(sample + 20);
    const int64_t last = kiln_le32(sample + 24);
    const uint32_t rate = kiln_le32(sample + 36);
    zone->name = record_name(job->arena, sample);
    if (kiln_le16(sample + 44) & (SAMPLE_IS_COMPRESSED | SAMPLE_IS_IN_ROM))
        return job_fail(job, font->source.path,
                        "sample \"%s\" is compressed or lies in a sound card's ROM; use a plain "
                        ".sf2 file",
                        zone->name);
    if (first > last || last > font->frame_count || !rate || rate > MOST_RATE)
        return damaged(job, font, SF_SAMPLES,
                       text_format(job->arena,
                                   "\"%s\" lies outside smpl, or its rate is impossible",
                                   zone->name));

    const int64_t start =
        KILN_CLAMP(moved(sample + 20, bag, SF_START, SF_START_COARSE), first, last);
    const int64_t end = KILN_CLAMP(moved(sample + 24, bag, SF_END, SF_END_COARSE), start, last);
    const int64_t loop_start =
        KILN_CLAMP(moved(sample + 28, bag, SF_LOOP_START, SF_LOOP_START_COARSE), start, end);
    const int64_t loop_end =
        KILN_CLAMP(moved(sample + 32, bag, SF_LOOP_END, SF_LOOP_END_COARSE), start, end);
    zone->recording = (Recording){(uint32_t)start, (uint32_t)(end - start), .rate = rate};
    if (bag->generators[SF_SAMPLE_MODE] & 1 && loop_end - loop_start >= 2) {
        zone->recording.loop_start = (uint32_t)(loop_start - start);
        zone->recording.frames = zone->recording.loop_end = (uint32_t)(loop_end - start);
    }
    zone->root_key = bag->generators[SF_ROOT_KEY] >= 0 ? bag->generators[SF_ROOT_KEY] & 0x7F
                     : sample[40] < 128                ? sample[40]
                                                       : 60;
    zone->correction_cents = sample[41] < 128 ? sample[41] : sample[41] - 256;
    return true;
}

static bool add_zone(Job *job, const SoundFont *font, const Bag *preset, const Bag *instrument,
                     FontZones *zones) {
    FontZone zone = {0};
    if (!overlap(preset, instrument, SF_KEYS, zone.keys) ||
        !overlap(preset, instrument, SF_VELOCITIES, zone.velocities))
        return true;
    if (!find_recording(job, font, instrument, &zone))
        return false;
    for (int i = 0; i < SF_GENERATOR_COUNT; i++) {
        const bool adds = i != SF_FIXED_KEY && i != SF_FIXED_VELOCITY && i != SF_EXCLUSIVE_CLASS;
        zone.generators[i] = instrument->generators[i] + (adds ? preset->generators[i] : 0);
    }
    for (size_t i = 0; i < instrument->modulator_count; i++)
        LIST_PUSH(job->arena, &zone.modulators, instrument->modulators[i]);
    for (size_t i = 0; i < preset->modulator_count; i++)
        LIST_PUSH(job->arena, &zone.modulators, preset->modulators[i]);
    if (zone.recording.frames)
        LIST_PUSH(job->arena, zones, zone);
    return true;
}

static bool add_instrument(Job *job, const SoundFont *font, const Bag *preset, size_t *pairs,
                           FontZones *zones) {
    const size_t first = follow(font, instrument_level.bags, (size_t)preset->played);
    const size_t end = follow(font, instrument_level.bags, (size_t)preset->played + 1);
    Bag global = instrument_defaults();
    for (size_t i = first; i < end; i++) {
        Bag bag = global;
        if (++*pairs > MOST_ZONE_PAIRS || zones->count > MOST_ZONES)
            return job_fail(job, font->source.path, "has a preset of more than %d zones",
                            MOST_ZONES);
        if (!read_bag(job, font, &instrument_level, i, &bag) ||
            (bag.played != NONE && !add_zone(job, font, preset, &bag, zones)))
            return false;
        if (bag.played == NONE && i == first)
            global = bag;
    }
    return true;
}

bool soundfont_zones(Job *job, const SoundFont *font, int preset, FontZones *zones) {
    const size_t first = follow(font, preset_level.bags, (size_t)preset);
    const size_t end = follow(font, preset_level.bags, (size_t)preset + 1);
    Bag global = empty_bag();
    size_t pairs = 0;
    for (size_t i = first; i < end; i++) {
        Bag bag = global;
        if (!read_bag(job, font, &preset_level, i, &bag) ||
            (bag.played != NONE && !add_instrument(job, font, &bag, &pairs, zones)))
            return false;
        if (bag.played == NONE && i == first)
            global = bag;
    }
    return true;
}
