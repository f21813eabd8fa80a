#include "converters/ps1/disc/layout.h"

#include <inttypes.h>
#include <string.h>

#include "converters/ps1/disc/metadata.h"

enum { DIRECTORY_LIMIT = UINT16_MAX }; // a path table numbers them in 16 bits

static const char descriptors_name[] = "the volume descriptors";

static uint64_t sectors_for(const DiscEntry *entry) {
    return entry->kind == DISC_DUMMY ? entry->sectors
                                     : KILN_DIVIDE_UP(entry->size - entry->skip, entry->stride);
}

static bool measure_directories(Job *job, const Disc *disc) {
    size_t count = 0;
    DiscEntry *last = disc->entries.items[0];
    for (size_t i = 0; i < disc->entries.count; i++) {
        DiscEntry *entry = disc->entries.items[i];
        if (entry->kind != DISC_DIRECTORY)
            continue;
        metadata_sort(disc, entry);
        const KilnBytes draft = metadata_directory(job->arena, disc, entry);
        entry->size = draft.size;
        arena_release(job->arena, draft.data);
        if (count++ && disc->new_type)
            last->last_submode = KILN_CD_DATA;
        last = entry;
    }
    return count <= DIRECTORY_LIMIT ||
           job_fail(job, disc->origin, "has %zu folders, and ISO 9660 holds %d", count,
                    DIRECTORY_LIMIT);
}

static bool fail_over_capacity(Job *job, const Disc *disc, uint64_t sectors) {
    const uint64_t excess = sectors - (uint64_t)disc->minutes * DISC_SECTORS_PER_MINUTE;
    const uint64_t minutes = KILN_DIVIDE_UP(sectors, DISC_SECTORS_PER_MINUTE);
    return job_fail(job, disc->origin,
                    "needs %" PRIu64 " sectors, which is %" PRIu64
                    " (%s) more than a %u-minute disc holds; leave something out%s",
                    sectors, excess, text_size(job->arena, excess * KILN_CD_FORM1_BYTES),
                    disc->minutes,
                    minutes <= KILN_CD_R_MINUTES ? ", or use --minutes 80 and a longer disc" : "");
}

// A forced entry still moves the next free LBA on by its length, as it does in mkpsxiso.
static bool assign_lbas(Job *job, Disc *disc, uint64_t next) {
    uint64_t end = next;
    for (size_t i = 0; i < disc->entries.count; i++) {
        DiscEntry *entry = disc->entries.items[i];
        if (entry->kind == DISC_AUDIO_LINK)
            continue;
        const uint32_t forced = entry->attributes.forced_lba;
        const uint64_t lba = forced ? forced : next, sectors = sectors_for(entry);
        // An empty file has a sector to point at.
        const uint64_t owned = forced && entry->kind == DISC_DUMMY ? sectors : KILN_MAX(sectors, 1);
        entry->lba = (uint32_t)lba;
        entry->sectors = (uint32_t)owned;
        end = KILN_MAX(end, lba + owned);
        next += KILN_MAX(sectors, 1);
    }
    disc->data_sectors = (uint32_t)end;
    for (size_t i = 0; i < disc->tracks.count; i++) {
        DiscTrack *track = &disc->tracks.items[i];
        track->lba = (uint32_t)(end + track->gap);
        end += (uint64_t)track->gap + track->sectors;
    }
    disc->sectors = (uint32_t)end;
    for (size_t i = 0; i < disc->entries.count; i++) {
        DiscEntry *link = disc->entries.items[i];
        if (link->kind == DISC_AUDIO_LINK) {
            link->lba = disc->tracks.items[link->track].lba;
            link->sectors = disc->tracks.items[link->track].sectors;
        }
    }
    return end <= (uint64_t)disc->minutes * DISC_SECTORS_PER_MINUTE ||
           fail_over_capacity(job, disc, end);
}

static DiscEntry *add_extent(Arena *arena, Disc *disc, DiscEntry *extent, uint32_t lba) {
    extent->lba = lba;
    extent->sectors = (uint32_t)sectors_for(extent);
    LIST_PUSH(arena, &disc->extents, extent);
    return extent;
}

static DiscEntry *add_bytes(Arena *arena, Disc *disc, DiscKind kind, const char *what,
                            KilnBytes bytes, uint32_t lba) {
    DiscEntry *extent = disc_new_entry(arena, kind, what);
    disc_set_bytes(extent, bytes);
    if (disc->new_type)
        extent->last_submode = KILN_CD_DATA;
    return add_extent(arena, disc, extent, lba);
}

static void add_system_area(Arena *arena, Disc *disc) {
    const uint32_t licensed = disc->license.size ? DISC_LICENSE_SECTORS : 0;
    if (licensed)
        add_bytes(arena, disc, DISC_STREAM, "the licence area", disc->license, 0);
    DiscEntry *rest = disc_new_dummy(arena, KILN_ISO_DESCRIPTOR_LBA - licensed,
                                     licensed && disc->ps2 ? KILN_CD_DATA : KILN_CD_FORM2);
    add_extent(arena, disc, rest, licensed)->path = "the licence area";

    const KilnBytes tables[] = {metadata_path_table(arena, disc, false),
                                metadata_path_table(arena, disc, true)};
    DiscEntry *last = add_bytes(arena, disc, DISC_DATA, descriptors_name,
                                metadata_descriptors(arena, disc, (uint32_t)tables[0].size),
                                KILN_ISO_DESCRIPTOR_LBA);
    if (!disc->new_type)
        last->subheader.submode |= KILN_CD_END_OF_RECORD;
    for (size_t i = 0; i < PATH_TABLE_COPIES; i++)
        last = add_bytes(arena, disc, DISC_DATA, "a path table", tables[i / 2],
                         last->lba + last->sectors);
}

static bool is_empty_file(const DiscEntry *entry) {
    return entry->kind != DISC_DUMMY && !entry->size;
}

static int by_lba(const void *a, const void *b) {
    const DiscEntry *first = *(DiscEntry *const *)a, *second = *(DiscEntry *const *)b;
    if (first->lba != second->lba)
        return ORDER(first->lba, second->lba);
    if (is_empty_file(first) != is_empty_file(second))
        return is_empty_file(first) ? 1 : -1;
    return first->number != second->number ? ORDER(first->number, second->number)
                                           : ORDER(first->kind, second->kind);
}

static bool are_two_names(const DiscEntry *a, const DiscEntry *b) {
    return a->lba == b->lba && a->kind == b->kind && a->kind != DISC_DIRECTORY && a->source &&
           b->source && strcmp(a->source, b->source) == 0 && a->size == b->size;
}

static const char *name_of(const DiscEntry *extent) {
    return *extent->path ? extent->path : "the root directory";
}

static bool order_extents(Job *job, Disc *disc) {
    LIST_SORT(&disc->extents, by_lba);
    DiscEntry **extents = disc->extents.items;
    size_t kept = 1;
    for (size_t i = 1; i < disc->extents.count; i++) {
        const DiscEntry *before = extents[kept - 1], *extent = extents[i];
        const bool overlaps = extent->lba < before->lba + before->sectors;
        if (overlaps && (is_empty_file(extent) || are_two_names(before, extent)))
            continue;
        if (overlaps)
            return job_fail_at(job, disc->origin,
                               extent->attributes.forced_lba ? extent->line : before->line,
                               "%s at LBA %u would overlap %s, which runs from %u to %u; move one",
                               name_of(extent), extent->lba, name_of(before), before->lba,
                               before->lba + before->sectors - 1);
        extents[kept++] = extents[i];
    }
    disc->extents.count = kept;
    return true;
}

bool disc_lay_out(Job *job, Disc *disc) {
    Arena *arena = job->arena;
    if (!measure_directories(job, disc))
        return false;
    const size_t table_sectors =
        KILN_DIVIDE_UP(metadata_path_table(arena, disc, false).size, KILN_ISO_BLOCK_BYTES);
    if (!assign_lbas(job, disc, PATH_TABLE_LBA + PATH_TABLE_COPIES * table_sectors))
        return false;
    add_system_area(arena, disc);
    for (size_t i = 0; i < disc->entries.count; i++) {
        DiscEntry *entry = disc->entries.items[i];
        if (entry->kind == DISC_DIRECTORY)
            entry->bytes = metadata_directory(arena, disc, entry);
        if (entry->kind != DISC_AUDIO_LINK && entry->sectors)
            LIST_PUSH(arena, &disc->extents, entry);
    }
    return order_extents(job, disc);
}

uint64_t disc_layout_hash(const Disc *disc) {
    uint64_t hash = 0;
    for (size_t i = 0; i < disc->extents.count; i++) {
        const DiscEntry *extent = disc->extents.items[i];
        if (extent->kind == DISC_DIRECTORY || extent->path == descriptors_name)
            hash = hash_bytes(extent->bytes, hash);
    }
    return hash;
}

KilnBytes disc_stored_sector(const DiscEntry *extent, KilnBytes bytes, uint32_t index) {
    const size_t start = KILN_MIN((size_t)index * extent->stride, bytes.size);
    return kiln_slice(bytes, start, KILN_MIN(extent->stride, bytes.size - start));
}

void disc_make_sector(const Disc *disc, const DiscEntry *extent, uint32_t index, KilnBytes stored,
                      uint8_t *sector) {
    const size_t start =
        extent->kind == DISC_STREAM ? KILN_CD_SECTOR_BYTES - extent->stride : KILN_CD_DATA_AT;
    if (stored.size)
        memcpy(sector + start, stored.data, stored.size);
    if (stored.size < extent->stride)
        memset(sector + start + stored.size, 0, KILN_CD_SECTOR_BYTES - start - stored.size);
    if (extent->kind != DISC_STREAM) {
        const bool last = index + 1 == extent->sectors;
        sector_put_subheader(sector, last ? (Subheader){.submode = extent->last_submode}
                                          : extent->subheader);
    }
    sector_seal(sector, extent->lba + index);
    const bool form2 = sector[KILN_CD_SUBMODE_AT] & KILN_CD_FORM2;
    if (form2 && disc->no_form2_edc)
        kiln_put_le32(sector + KILN_CD_FORM2_EDC_AT, 0);
    if (!form2 && extent->ecc_covers_address)
        sector_cover_address(sector);
}
