#include "converters/n64dd/disk/placement.h"

#include "formats/mfs.h"

typedef struct {
    const char *name;
    int start, end;
    int lowest_free;
    uint64_t shortfall; // bytes
} Area;

typedef struct {
    Arena *arena;
    unsigned type;
    Area rom, ram;
    const char *owners[KILN_DD_END_LBA];
    const char *conflict; // the first pin that cannot hold
} Attempt;

static void take(Attempt *attempt, int lba, int end, const char *owner) {
    for (; lba < end; lba++) {
        if (attempt->owners[lba] && !attempt->conflict)
            attempt->conflict = text_format(attempt->arena, "has %s on top of %s at LBA %d", owner,
                                            attempt->owners[lba], lba);
        attempt->owners[lba] = owner;
    }
}

// What lies past the end of an area is counted in blocks like its last.
static void overflow(Attempt *attempt, Area *area, int lba, const KilnDdEntry *entry) {
    const uint64_t unit = kiln_dd_block_bytes(attempt->type, area->end - 1);
    const uint64_t each = entry->size + (entry->copies ? kiln_dd_trailer_bytes(entry->copies) : 0);
    const uint64_t needed = entry->copies > 1 ? KILN_ROUND_UP(each, unit) + each : each;
    const uint64_t room = kiln_dd_bytes_between(attempt->type, lba, area->end);
    area->shortfall = KILN_ROUND_UP(area->shortfall, unit) + (needed > room ? needed - room : unit);
    take(attempt, lba, area->end, entry->name);
}

static bool fits_at(const Attempt *attempt, KilnDdEntry *entry, int lba, int end) {
    entry->lba = lba;
    entry->blocks = kiln_dd_entry_blocks(entry, attempt->type);
    return entry->blocks >= 0 && lba + entry->blocks <= end;
}

static void place_pinned(Attempt *attempt, Area *area, KilnDdEntry *entry, int pin) {
    if (pin < area->start || pin >= area->end) {
        if (!attempt->conflict)
            attempt->conflict =
                text_format(attempt->arena, "has LBA %d, for %s, outside its %s area", pin,
                            entry->name, area->name);
    } else if (fits_at(attempt, entry, pin, area->end)) {
        take(attempt, pin, pin + entry->blocks, entry->name);
    } else {
        overflow(attempt, area, pin, entry);
    }
}

// The first block from `lba` on that is taken, or else `limit`.
static int end_of_gap(const Attempt *attempt, int lba, int limit) {
    while (lba < limit && !attempt->owners[lba])
        lba++;
    return lba;
}

static void place_lowest(Attempt *attempt, Area *area, KilnDdEntry *entry) {
    // An empty file takes no block, so its place need not depend on its neighbours.
    if (!entry->size) {
        fits_at(attempt, entry, area->start, area->end);
        return;
    }
    while (area->lowest_free < area->end && attempt->owners[area->lowest_free])
        area->lowest_free++;
    // No zone's blocks could hold it in fewer, or need more. Measuring a gap exactly costs more.
    const int copies = (int)KILN_MAX(entry->copies, 1);
    const int fewest = copies * (int)KILN_DIVIDE_UP(entry->size, KILN_DD_LARGEST_BLOCK);
    const int most = copies * (int)(entry->size / KILN_DD_SMALLEST_BLOCK + 2);
    for (int lba = area->lowest_free, end; lba <= area->end; lba = end + 1) {
        end = end_of_gap(attempt, lba, KILN_MIN(lba + most, area->end));
        if (end - lba >= fewest && fits_at(attempt, entry, lba, end)) {
            take(attempt, lba, lba + entry->blocks, entry->name);
            return;
        }
        if (end == area->end)
            overflow(attempt, area, lba, entry);
    }
}

// An MFS file takes the lowest free blocks, and at least one.
static void place_mfs_files(Attempt *attempt, const DdDemand *demand) {
    Area *ram = &attempt->ram;
    const uint64_t unit = kiln_dd_block_bytes(attempt->type, ram->end - 1);
    int lba = ram->start;
    for (size_t i = 0; i < demand->mfs_count; i++) {
        int64_t left = KILN_MAX(demand->mfs_sizes[i], 1);
        for (; left > 0 && lba < ram->end; lba++)
            left -= attempt->owners[lba] ? 0 : kiln_dd_block_bytes(attempt->type, lba);
        if (left > 0)
            ram->shortfall = KILN_ROUND_UP(ram->shortfall, unit) + (uint64_t)left;
    }
}

// Gives NULL if all fits, and otherwise what the type lacks.
static const char *try_type(Arena *arena, const DdDemand *demand, unsigned type) {
    const int ram_lba = kiln_dd_ram_lba(type);
    Attempt attempt = {
        .arena = arena,
        .type = type,
        .rom = {.name = "ROM", .start = 0, .end = ram_lba, .lowest_free = 0},
        .ram = {.name = "RAM", .start = ram_lba, .end = KILN_DD_END_LBA, .lowest_free = ram_lba}};
    if (demand->has_mfs && ram_lba == KILN_DD_END_LBA)
        attempt.conflict = "has no RAM area";
    else if (demand->has_mfs)
        take(&attempt, ram_lba, ram_lba + KILN_MFS_FIRST_DATA_BLOCK, "the MFS table");

    for (int pinned = 1; pinned >= 0; pinned--) {
        for (DdClaim *claim = demand->claims; claim < demand->claims + demand->count; claim++) {
            Area *area = claim->entry.copies ? &attempt.ram : &attempt.rom;
            if (pinned && claim->pin != DD_ANY)
                place_pinned(&attempt, area, &claim->entry, claim->pin);
            else if (!pinned && claim->pin == DD_ANY)
                place_lowest(&attempt, area, &claim->entry);
        }
    }
    place_mfs_files(&attempt, demand);

    const uint64_t rom = attempt.rom.shortfall;
    const uint64_t ram = attempt.ram.shortfall;
    if (attempt.conflict || (!rom && !ram))
        return attempt.conflict;
    if (rom && ram)
        return text_format(arena, "lacks %s of ROM area and %s of RAM area", text_size(arena, rom),
                           text_size(arena, ram));
    return text_format(arena, "lacks %s of %s area", text_size(arena, rom + ram),
                       rom ? "ROM" : "RAM");
}

bool dd_place(Job *job, const char *path, const DdDemand *demand, int wanted, unsigned *type) {
    // The lower the type, the larger its RAM area.
    for (*type = 0; *type < KILN_DD_TYPES; ++*type)
        if ((wanted == DD_ANY || wanted == (int)*type) && !try_type(job->arena, demand, *type))
            return true;

    KilnWriter reasons = arena_writer(job->arena);
    for (unsigned other = 0; other < KILN_DD_TYPES; other++) {
        const char *reason = try_type(job->arena, demand, other);
        write_format(&reasons, "%stype %u %s", other ? "; " : "", other, reason ? reason : "fits");
    }
    if (wanted == DD_ANY)
        return job_fail(job, path, "does not fit on any disk type: %s", written_text(&reasons));
    return job_fail(job, path, "does not fit on a type %d disk: %s", wanted,
                    written_text(&reasons));
}
