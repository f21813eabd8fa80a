#include "converters/read/song/soundfont.h"

#include <string.h>

enum {
    NAME_SIZE = 20,
    MOST_TABLE_BYTES = 16 << 20, // 16-bit indices reach far less
    MOST_CHUNKS = 1024,
    MOST_ZONES = 8192, // in one preset
    MOST_ZONE_PAIRS = 1 << 18,
    MOST_MODULATORS = 64, // in one zone, as in FluidSynth
    ALL_VALUES = 127 << 8,
    NONE = -1,
};

// Each table ends with a record that only marks where the one before it stops.
static const struct {
    char name[5];
    uint8_t record_size;
} tables[SF_TABLE_COUNT] = {{"phdr", 38}, {"pbag", 4},  {"pmod", 10},
                            {"pgen", 4},  {"inst", 22}, {"ibag", 4},
                            {"imod", 10}, {"igen", 4},  {"shdr", SF_SAMPLE_RECORD_BYTES}};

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

static const Level preset_level = {.bags = {SF_PRESETS, SF_PRESET_BAGS, 24},
                                   .generators = {SF_PRESET_BAGS, SF_PRESET_GENERATORS, 0},
                                   .modulators = {SF_PRESET_BAGS, SF_PRESET_MODULATORS, 2},
                                   .terminal = SF_INSTRUMENT_INDEX,
                                   .played = SF_INSTRUMENTS};
static const Level instrument_level = {
    .bags = {SF_INSTRUMENTS, SF_INSTRUMENT_BAGS, 20},
    .generators = {SF_INSTRUMENT_BAGS, SF_INSTRUMENT_GENERATORS, 0},
    .modulators = {SF_INSTRUMENT_BAGS, SF_INSTRUMENT_MODULATORS, 2},
    .terminal = SF_SAMPLE,
    .played = SF_SAMPLES};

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
        font->frames_bytes = size;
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
        offset += size;
        // SF3 files leave out the byte that should pad a chunk of odd size.
        if (size % 2 && offset < end && !source_read(job, &font->source, offset, header, 1))
            return false;
        offset += size % 2 && !header[0];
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

char *soundfont_name(Arena *arena, const uint8_t *at) {
    return text_printable(arena, text_from_bytes(arena, (KilnBytes){at, NAME_SIZE}));
}

char *soundfont_preset_name(Arena *arena, const SoundFont *font, int preset) {
    return soundfont_name(arena, record(font, SF_PRESETS, (size_t)preset));
}

// --- Zones -------------------------------------------------------------------------------------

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
        put_modulator(bag, (Modulator){.source = kiln_le16(at),
                                       .target = kiln_le16(at + 2),
                                       .amount_source = kiln_le16(at + 6),
                                       .transform = kiln_le16(at + 8),
                                       .amount = (int16_t)kiln_le16(at + 4)});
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
    put_modulator(
        &bag,
        (Modulator){.source = FALLING_CONCAVE_VELOCITY, .target = SF_ATTENUATION, .amount = 960});
    return bag;
}

static bool overlap(const Bag *a, const Bag *b, Generator range, uint8_t both[2]) {
    const uint32_t first = (uint16_t)a->generators[range];
    const uint32_t second = (uint16_t)b->generators[range];
    both[0] = (uint8_t)KILN_MAX(first & 0xFF, second & 0xFF);
    both[1] = (uint8_t)KILN_MIN(first >> 8, second >> 8);
    return both[0] <= both[1];
}

// The standard has a preset's values for these ignored.
static bool belongs_to_instrument(int generator) {
    return generator <= SF_START_COARSE || generator == SF_END_COARSE ||
           (generator >= SF_LOOP_START_COARSE && generator <= SF_FIXED_VELOCITY) ||
           generator == SF_LOOP_END_COARSE || generator == SF_SAMPLE_MODE ||
           generator >= SF_EXCLUSIVE_CLASS;
}

static void add_zone(Job *job, const Bag *preset, const Bag *instrument, FontZones *zones) {
    FontZone zone = {0};
    if (!overlap(preset, instrument, SF_KEYS, zone.keys) ||
        !overlap(preset, instrument, SF_VELOCITIES, zone.velocities))
        return;
    for (int i = 0; i < SF_GENERATOR_COUNT; i++)
        zone.generators[i] =
            instrument->generators[i] + (belongs_to_instrument(i) ? 0 : preset->generators[i]);
    zone.generators[SF_SAMPLE] = instrument->played;
    for (size_t i = 0; i < instrument->modulator_count; i++)
        LIST_PUSH(job->arena, &zone.modulators, instrument->modulators[i]);
    for (size_t i = 0; i < preset->modulator_count; i++)
        LIST_PUSH(job->arena, &zone.modulators, preset->modulators[i]);
    LIST_PUSH(job->arena, zones, zone);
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
        if (!read_bag(job, font, &instrument_level, i, &bag))
            return false;
        if (bag.played != NONE)
            add_zone(job, preset, &bag, zones);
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
