#include "converters/ps1/disc/volume.h"

#include <string.h>

#include "converters/ps1/disc/disc.h"
#include "converters/ps1/disc/metadata.h"
#include "converters/ps1/disc/path_table.h"

enum {
    DESCRIPTOR_LIMIT = 32,
    DEEPEST_LEVEL = 2 * KILN_ISO_LEVEL_LIMIT, // that is still read
    ENTRY_LIMIT = DISC_MOST_SECTORS,
};

static const char descriptors_name[] = "the volume descriptors";

typedef struct {
    Volume *volume;
    Arena *arena;
    Findings *findings;
    bool *in_directory; // for each sector
    size_t walked;      // entries
} Walker;

const VolumeEntry *volume_find(const Volume *volume, const char *path) {
    const size_t *index = map_find(&volume->paths, text_bytes(path));
    return index ? &volume->entries.items[*index] : NULL;
}

bool volume_is_stream(const Volume *volume, const VolumeEntry *entry) {
    return entry->xa.attributes & (KILN_ISO_XA_FORM2 | KILN_ISO_XA_INTERLEAVED) &&
           !entry->is_directory && entry->sectors && entry->is_readable &&
           cd_has_subheaders(cd_track_at(volume->image, entry->lba)->format);
}

const CdTrack *volume_linked_track(const Volume *volume, const VolumeEntry *link) {
    const CdTrack *track = cd_track_at(volume->image, link->lba);
    return track && !track->format->mode && track->lba == link->lba ? track : NULL;
}

char *volume_text(const Volume *volume, size_t offset, size_t size) {
    const uint8_t *field = volume->descriptor + offset;
    while (size && (field[size - 1] == ' ' || !field[size - 1]))
        size--;
    return text_from_bytes(volume->image->job->arena, (KilnBytes){field, size});
}

// ISO 9660 stores most numbers twice. The console reads the little-endian copy, and so does Kiln.
static bool pair_agrees(const uint8_t *pair, size_t bytes) {
    return bytes == 2 ? kiln_le16(pair) == kiln_be16(pair + 2)
                      : kiln_le32(pair) == kiln_be32(pair + 4);
}

// --- Descriptors -----------------------------------------------------------------------------

static void check_descriptor(const Volume *volume) {
    static const struct {
        size_t offset, bytes;
        const char *name;
    } pairs[] = {{KILN_ISO_VOLUME_SECTORS_AT, 4, "volume size"},
                 {KILN_ISO_SET_SIZE_AT, 2, "set size"},
                 {KILN_ISO_SET_NUMBER_AT, 2, "volume number"},
                 {KILN_ISO_BLOCK_BYTES_AT, 2, "block size"},
                 {KILN_ISO_PATH_TABLE_BYTES_AT, 4, "path table size"}};
    const uint8_t *descriptor = volume->descriptor;
    Findings *findings = volume->findings;
    findings->lba = KILN_ISO_DESCRIPTOR_LBA;
    findings->owner = descriptors_name;
    for (size_t i = 0; i < KILN_COUNT(pairs); i++)
        if (!pair_agrees(descriptor + pairs[i].offset, pairs[i].bytes))
            kiln_report(&findings->checker, KILN_ERROR, "iso-byte-order",
                        "the two copies of the %s differ", pairs[i].name);
    if (kiln_le16(descriptor + KILN_ISO_BLOCK_BYTES_AT) != KILN_ISO_BLOCK_BYTES)
        kiln_report(&findings->checker, KILN_ERROR, "iso-descriptor",
                    "the block size is %u, and must be 2048",
                    kiln_le16(descriptor + KILN_ISO_BLOCK_BYTES_AT));
    if (descriptor[KILN_ISO_MAGIC_AT + 5] != 1 || descriptor[KILN_ISO_STRUCTURE_VERSION_AT] != 1)
        kiln_report(&findings->checker, KILN_ERROR, "iso-descriptor", "a version number is not 1");
    if (!kiln_has_text((KilnBytes){descriptor, KILN_ISO_BLOCK_BYTES}, KILN_ISO_XA_MAGIC_AT,
                       "CD-XA001"))
        kiln_report(&findings->checker, KILN_NOTE, "xa-absent",
                    "the volume is not marked as CD-XA");
}

static bool find_terminator(Volume *volume) {
    const uint32_t first = KILN_ISO_DESCRIPTOR_LBA + 1;
    uint32_t lba = first;
    for (; lba < first + DESCRIPTOR_LIMIT && cd_has_data(volume->image, lba, 1); lba++) {
        uint8_t head[6];
        if (!cd_read_data(volume->image, lba, sizeof head, head))
            return false;
        if (!kiln_has_text((KilnBytes){head, sizeof head}, KILN_ISO_MAGIC_AT, "CD001"))
            break;
        if (head[0] == KILN_ISO_TERMINATOR) {
            volume->first_free = lba + 1;
            return true;
        }
    }
    volume->first_free = lba;
    report_at(volume->findings, lba, descriptors_name, KILN_ERROR, "iso-terminator",
              "no terminator ends them");
    return true;
}

// Leaves `*found` false if there is no volume.
static bool read_descriptors(Volume *volume, KilnIsoRecord *root, bool *found) {
    const CdImage *image = volume->image;
    uint8_t sector[KILN_CD_SECTOR_BYTES];
    *found = cd_has_data(image, 0, KILN_ISO_DESCRIPTOR_LBA + 1);
    if (*found) {
        const TrackFormat *format = image->tracks.items[0].format;
        if (!cd_read(image, KILN_ISO_DESCRIPTOR_LBA, 1, sector))
            return false;
        memcpy(volume->descriptor, sector + cd_data_at(format), KILN_ISO_BLOCK_BYTES);
        volume->new_type = cd_has_subheaders(format) && sector[KILN_CD_SUBMODE_AT] == KILN_CD_DATA;
        *found =
            kiln_iso_root((KilnBytes){volume->descriptor, KILN_ISO_BLOCK_BYTES}, root) == KILN_OK &&
            root->flags & KILN_ISO_DIRECTORY;
    }
    if (!*found) {
        report_at(volume->findings, KILN_ISO_DESCRIPTOR_LBA, NULL, KILN_ERROR, "iso-descriptor",
                  "there is no primary volume descriptor with a root directory here");
        return true;
    }
    check_descriptor(volume);
    return find_terminator(volume);
}

// --- Directories -----------------------------------------------------------------------------

static void check_record_pairs(const Walker *walker, const KilnIsoRecord *record, uint32_t lba,
                               const char *owner) {
    if (!pair_agrees(record->bytes.data + KILN_ISO_RECORD_LBA_AT, 4) ||
        !pair_agrees(record->bytes.data + KILN_ISO_RECORD_SIZE_AT, 4) ||
        !pair_agrees(record->bytes.data + KILN_ISO_RECORD_VOLUME_AT, 2))
        report_at(walker->findings, lba, owner, KILN_ERROR, "iso-byte-order",
                  "the two copies of a number in its directory record differ");
}

// Gives false if another directory has one of its sectors, as it has in any loop.
static bool claim_directory(const Walker *walker, const VolumeEntry *directory) {
    bool *claimed = walker->in_directory + directory->lba;
    for (uint32_t i = 0; i < directory->sectors; i++) {
        if (claimed[i])
            return false;
        claimed[i] = true;
    }
    return true;
}

static bool is_readable(const Walker *walker, const VolumeEntry *entry) {
    Findings *findings = walker->findings;
    findings->lba = entry->record_lba;
    findings->owner = entry->path;
    if (!entry->sectors && !entry->is_directory)
        return true;
    if (!entry->sectors || !cd_has_data(walker->volume->image, entry->lba, entry->sectors))
        kiln_report(&findings->checker, KILN_ERROR, "iso-extent-range",
                    "is %u sectors at LBA %u, which the data track does not have", entry->sectors,
                    entry->lba);
    else if (entry->is_directory && !claim_directory(walker, entry))
        kiln_report(&findings->checker, KILN_ERROR, "iso-loop",
                    "leads back to a directory at LBA %u that is listed already", entry->lba);
    else if (entry->is_directory && entry->level > DEEPEST_LEVEL)
        kiln_report(&findings->checker, KILN_ERROR, "iso-depth", "is too deep to be read");
    else
        return true;
    return false;
}

static const char *path_of(const Walker *walker, size_t parent, const char *name) {
    return parent ? text_format(walker->arena, "%s/%s", walker->volume->entries.items[parent].path,
                                name)
                  : name;
}

// `entry` holds the parent and the place of the record.
static void add_entry(const Walker *walker, VolumeEntry entry, const KilnIsoRecord *record) {
    Volume *volume = walker->volume;
    const size_t index = volume->entries.count;
    entry.name = text_from_bytes(walker->arena, record->name);
    entry.path = index ? path_of(walker, entry.parent, entry.name) : "/";
    entry.level = index ? volume->entries.items[entry.parent].level + 1 : 1;
    entry.lba = record->lba;
    entry.size = record->size;
    entry.sectors = (uint32_t)KILN_DIVIDE_UP((uint64_t)record->size, KILN_ISO_BLOCK_BYTES);
    entry.flags = record->flags;
    memcpy(entry.date, record->bytes.data + KILN_ISO_RECORD_DATE_AT, sizeof entry.date);
    kiln_iso_xa(record, &entry.xa);
    entry.is_directory = record->flags & KILN_ISO_DIRECTORY;
    entry.is_link = !entry.is_directory && (entry.xa.attributes & KILN_ISO_XA_AUDIO_TRACK ||
                                            volume_linked_track(volume, &entry));
    entry.is_readable = !entry.is_link && is_readable(walker, &entry);
    volume->is_complete &= entry.is_link || entry.is_readable;
    check_record_pairs(walker, record, entry.record_lba, entry.path);
    LIST_PUSH(walker->arena, &volume->entries, entry);
    if (!map_add(walker->arena, &volume->paths, text_bytes(iso_name(walker->arena, entry.path)),
                 index))
        report_at(walker->findings, entry.record_lba, entry.path, KILN_ERROR, "iso-duplicate-name",
                  "is listed twice, and only the first can be opened");
}

static bool is_dot_record(const KilnIsoRecord *record, uint32_t number) {
    return record->name.size == 1 && record->name.data[0] == number;
}

// A directory's first two records stand for itself and its parent.
static void check_dot_record(const Walker *walker, size_t index, const KilnIsoRecord *record,
                             uint32_t number) {
    VolumeEntry *directory = &walker->volume->entries.items[index];
    const VolumeEntry *meant =
        number ? &walker->volume->entries.items[directory->parent] : directory;
    check_record_pairs(walker, record, directory->lba, directory->path);
    if (!is_dot_record(record, number) || record->lba != meant->lba)
        report_at(walker->findings, directory->lba, directory->path, KILN_ERROR, "iso-parent-link",
                  "its %s record should point at %s, LBA %u", number ? "second" : "first",
                  number ? "its parent" : "itself", meant->lba);
    else if (!number && record->size != directory->size)
        report_at(walker->findings, directory->lba, directory->path, KILN_WARNING,
                  "iso-directory-size", "has %u bytes by its own record, and %u by its parent's",
                  record->size, directory->size);
    if (!index && !number)
        kiln_iso_xa(record, &directory->xa); // the descriptor has no room for them
}

static void give_up_on(const Walker *walker, const VolumeEntry *directory, uint32_t lba,
                       const char *why) {
    walker->volume->is_complete = false;
    report_at(walker->findings, lba, directory->path, KILN_ERROR, "iso-record", "%s", why);
}

static bool walk_directory(const Walker *walker, size_t index) {
    const VolumeEntry directory = walker->volume->entries.items[index];
    uint32_t number = 0;
    for (uint32_t i = 0; i < directory.sectors; i++) {
        uint8_t sector[KILN_ISO_BLOCK_BYTES];
        const uint32_t lba = directory.lba + i;
        if (!cd_read_data(walker->volume->image, lba, sizeof sector, sector))
            return false;
        KilnIsoRecord record;
        KilnStatus status;
        size_t end = 0;
        while ((status = kiln_iso_next((KilnBytes){sector, sizeof sector}, &end, &record)) ==
               KILN_OK) {
            if (walker->volume->entries.count == ENTRY_LIMIT) {
                give_up_on(walker, &directory, lba, "lists more files than a CD has sectors");
                return true;
            }
            const VolumeEntry place = {.parent = index,
                                       .record_lba = lba,
                                       .record_number = number,
                                       .record_end = i * KILN_ISO_BLOCK_BYTES + (uint32_t)end};
            if (number < 2)
                check_dot_record(walker, index, &record, number);
            if (number >= 2 || !(is_dot_record(&record, 0) || is_dot_record(&record, 1)))
                add_entry(walker, place, &record);
            number++;
        }
        if (status == KILN_DAMAGED)
            give_up_on(walker, &directory, lba, "has a record whose lengths do not fit");
    }
    if (number < 2)
        give_up_on(walker, &directory, directory.lba, "lacks the records of itself and its parent");
    return true;
}

static bool walk_new_entries(Walker *walker) {
    for (; walker->walked < walker->volume->entries.count; walker->walked++) {
        const VolumeEntry *entry = &walker->volume->entries.items[walker->walked];
        if (entry->is_directory && entry->is_readable && !walk_directory(walker, walker->walked))
            return false;
    }
    return true;
}

// Some games hide a directory from its parent, and reach it through the path table.
static bool adopt_unlisted(Walker *walker, const PathEntry *listed, size_t parent) {
    const CdImage *image = walker->volume->image;
    if (!cd_has_data(image, listed->lba, 1) || walker->in_directory[listed->lba])
        return true;
    uint8_t sector[KILN_ISO_BLOCK_BYTES];
    if (!cd_read_data(image, listed->lba, sizeof sector, sector))
        return false;
    KilnIsoRecord own;
    size_t end = 0;
    if (kiln_iso_next((KilnBytes){sector, sizeof sector}, &end, &own) != KILN_OK ||
        !is_dot_record(&own, 0) || own.lba != listed->lba || !(own.flags & KILN_ISO_DIRECTORY) ||
        walker->volume->entries.count >= ENTRY_LIMIT)
        return true;
    own.name = listed->name;
    add_entry(walker, (VolumeEntry){.parent = parent, .record_lba = own.lba, .is_unlisted = true},
              &own);
    return walk_new_entries(walker);
}

static bool walk_path_table(Walker *walker, const PathTable *table) {
    const Volume *volume = walker->volume;
    size_t *indices = ARENA_NEW(walker->arena, size_t, table->entries.count);
    for (size_t i = 1; i < table->entries.count; i++) {
        const PathEntry *listed = &table->entries.items[i];
        const size_t parent = indices[listed->parent];
        const char *name = text_from_bytes(walker->arena, listed->name);
        const char *path = iso_name(walker->arena, path_of(walker, parent, name));
        if (!volume_find(volume, path) && !adopt_unlisted(walker, listed, parent))
            return false;
        const VolumeEntry *directory = volume_find(volume, path);
        if (!directory || !directory->is_directory || !directory->is_readable)
            break;
        indices[i] = (size_t)(directory - volume->entries.items);
    }
    return true;
}

// --- Extents ---------------------------------------------------------------------------------

static int by_lba(const void *a, const void *b) {
    const VolumeExtent *first = a, *second = b;
    if (first->lba != second->lba)
        return ORDER(first->lba, second->lba);
    return ORDER((uintptr_t)first->entry, (uintptr_t)second->entry);
}

static bool are_two_names(const VolumeEntry *a, const VolumeEntry *b) {
    return a && b && !a->is_directory && !b->is_directory && a->size == b->size;
}

static void order_extents(Volume *volume) {
    LIST_SORT(&volume->extents, by_lba);
    VolumeExtent *extents = volume->extents.items;
    size_t kept = 1;
    for (size_t i = 1; i < volume->extents.count; i++) {
        const VolumeExtent *before = &extents[kept - 1], extent = extents[i];
        const bool same = extent.lba == before->lba && extent.sectors == before->sectors;
        if (extent.lba >= before->lba + before->sectors)
            extents[kept++] = extent;
        else if (same && are_two_names(before->entry, extent.entry))
            report_at(volume->findings, extent.lba, extent.owner, KILN_NOTE, "iso-shared-extent",
                      "is a second name for %s", before->owner);
        else if (!same || before->entry || extent.entry)
            report_at(volume->findings, extent.lba, extent.owner, KILN_ERROR, "iso-overlap",
                      "overlaps %s, which runs from LBA %u to %u", before->owner, before->lba,
                      before->lba + before->sectors - 1);
    }
    volume->extents.count = kept;
}

static void add_extent(Volume *volume, uint32_t lba, uint32_t sectors, const char *owner,
                       const VolumeEntry *entry) {
    if (sectors)
        LIST_PUSH(volume->image->job->arena, &volume->extents,
                  (VolumeExtent){lba, sectors, owner, entry});
}

bool volume_read(const CdImage *image, Findings *findings, Volume *volume) {
    Arena *arena = image->job->arena;
    *volume = (Volume){.image = image, .findings = findings};
    add_extent(volume, 0, KILN_ISO_DESCRIPTOR_LBA, "the licence area", NULL);
    KilnIsoRecord root;
    bool found;
    if (!read_descriptors(volume, &root, &found))
        return false;
    if (!found)
        return true;
    add_extent(volume, KILN_ISO_DESCRIPTOR_LBA, volume->first_free - KILN_ISO_DESCRIPTOR_LBA,
               descriptors_name, NULL);

    volume->is_complete = true;
    Walker walker = {.volume = volume,
                     .arena = arena,
                     .findings = findings,
                     .in_directory = ARENA_NEW(arena, bool, image->sectors)};
    add_entry(&walker, (VolumeEntry){.record_lba = KILN_ISO_DESCRIPTOR_LBA}, &root);
    if (!walk_new_entries(&walker))
        return false;
    for (unsigned copy = 0; copy < PATH_TABLE_COPIES; copy++) {
        PathTable table;
        if (!path_table_read(volume, copy, &table) || (!copy && !walk_path_table(&walker, &table)))
            return false;
        // A tree that is known to be broken would only be reported four times more.
        if (volume->is_complete)
            path_table_check(volume, &table);
        add_extent(volume, table.lba, table.sectors, "a path table", NULL);
    }
    for (size_t i = 0; i < volume->entries.count; i++) {
        const VolumeEntry *entry = &volume->entries.items[i];
        if (entry->is_readable)
            add_extent(volume, entry->lba, entry->sectors, entry->path, entry);
    }
    order_extents(volume);
    return true;
}
