#include "converters/ps1/disc/export.h"

#include <string.h>

#include "converters/base/path.h"
#include "converters/common/elf.h"
#include "converters/ps1/disc/bios.h"
#include "converters/ps1/disc/sources.h"

typedef struct {
    Job *job;
    const Volume *volume;
    Disc *disc;
    DiscEntry **planned;     // for each of the volume's entries
    const DiscEntry *latest; // file that has sectors
} Planner;

// Replaces what a project file could not give back. The patch restores the original.
static char *plain_text(Arena *arena, const char *text, const char *also_forbidden) {
    char *plain = text_copy(arena, text);
    for (char *at = plain; *at; at++)
        if (*at < ' ' || *at > '~' || strchr(also_forbidden, *at) || strncmp(at, "${", 2) == 0)
            *at = '_';
    return plain;
}

static bool is_taken(Arena *arena, const Disc *disc, const DiscEntry *parent, const char *name) {
    return disc_find(disc, path_join(arena, parent->path, iso_name(arena, name)));
}

// The number of entries so far tells namesakes apart at the first try, however many there are.
static const char *free_name(Arena *arena, const Disc *disc, const DiscEntry *parent,
                             const char *name) {
    const char *candidate = name;
    for (size_t number = disc->entries.count; is_taken(arena, disc, parent, candidate); number++)
        candidate = text_format(arena, "%zu_%.20s", number, name);
    return candidate;
}

const char *export_free_name(Arena *arena, const Disc *disc, const char *name) {
    return free_name(arena, disc, disc->entries.items[0], name);
}

// One part of a path, which cannot lead out of its folder on any system.
static const char *safe_name(const Planner *planner, const DiscEntry *parent,
                             const VolumeEntry *found) {
    Arena *arena = planner->job->arena;
    const char *plain = plain_text(arena, found->name, "/\\;:");
    const char *name = iso_name(arena, text_format(arena, "%.*s", KILN_ISO_NAME_LIMIT, plain));
    if (!name[strspn(name, ". ")])
        name = "_";
    name = free_name(arena, planner->disc, parent, name);
    if (strcmp(name, iso_name(arena, found->name)) != 0)
        job_warn(planner->job, planner->volume->image->path,
                 "\"%s\" is extracted under the name %s", text_printable(arena, found->path), name);
    planner->disc->any_names |= !iso_name_is_short(name, found->is_directory);
    return name;
}

// As the project file will give it back.
static IsoDate written_date(Arena *arena, IsoDate date) {
    iso_date_parse(iso_date_text(arena, &date), &date);
    return date;
}

static void take_attributes(const Planner *planner, DiscEntry *entry, const VolumeEntry *found) {
    DiscAttributes *attributes = &entry->attributes;
    const IsoDate date = written_date(planner->job->arena, iso_date_from_short(found->date));
    iso_date_put_short(attributes->date, &date);
    attributes->hidden =
        (found->flags & KILN_ISO_HIDDEN) | (found->is_unlisted ? DISC_UNLISTED : 0);
    attributes->order = planner->disc->new_type ? (int)found->record_number : 0;
    // An empty file may point anywhere.
    const bool placed =
        found->lba && cd_has_data(planner->volume->image, 0, found->lba + UINT64_C(1));
    attributes->forced_lba =
        placed || found->sectors ? found->lba : planner->volume->entries.items[0].lba;
    if (!found->xa.attributes)
        return;
    attributes->permissions = found->xa.attributes & KILN_ISO_XA_PERMISSIONS;
    attributes->group = found->xa.group;
    attributes->user = found->xa.user;
    if (entry->kind == DISC_STREAM && volume_is_stream(planner->volume, found))
        attributes->stream_attributes = found->xa.attributes & DISC_STREAM_ATTRIBUTES;
}

// Its first sector tells what a file is, where its attributes do not.
static bool settle_kind(const Planner *planner, DiscEntry *entry, const VolumeEntry *found) {
    const CdImage *image = planner->volume->image;
    uint8_t sector[KILN_CD_SECTOR_BYTES];
    entry->size = found->size;
    entry->lba = found->lba;
    entry->sectors = found->sectors;
    if (!found->sectors || !cd_has_subheaders(cd_track_at(image, found->lba)->format))
        return true;
    if (!cd_read(image, found->lba, 1, sector))
        return false;
    const uint8_t submode = sector[KILN_CD_SUBMODE_AT];
    if (volume_is_stream(planner->volume, found) || submode & KILN_CD_FORM2) {
        disc_set_kind(entry, DISC_STREAM);
        entry->size = (uint64_t)found->sectors * KILN_CD_MODE2_BYTES;
        entry->subheader.file = sector[KILN_CD_SUBHEADER_AT];
    } else if (submode == (KILN_CD_REAL_TIME | KILN_CD_DATA) &&
               disc_is_video(found->size,
                             (KilnBytes){sector + KILN_CD_DATA_AT, KILN_CD_FORM1_BYTES})) {
        disc_set_kind(entry, DISC_VIDEO);
    }
    return true;
}

static void share_source(Planner *planner, DiscEntry *entry) {
    const DiscEntry *twin = planner->latest;
    if (twin && twin->attributes.forced_lba == entry->attributes.forced_lba &&
        twin->kind == entry->kind && twin->size == entry->size) {
        entry->source = twin->source;
        job_note(planner->job, planner->volume->image->path,
                 "%s is a second name for %s, and is extracted as that", entry->path, twin->source);
    } else if (entry->size) {
        planner->latest = entry;
    }
}

static bool plan_entry(Planner *planner, size_t index) {
    const Volume *volume = planner->volume;
    const VolumeEntry *found = &volume->entries.items[index];
    if (planner->planned[index])
        return true;
    if (!plan_entry(planner, found->parent))
        return false;
    DiscEntry *parent = planner->planned[found->parent];
    if (!parent || (!found->is_link && !found->is_readable)) {
        job_say(planner->job, KILN_ERROR, volume->image->path, 0,
                "%s cannot be read, and is left out",
                text_printable(planner->job->arena, found->path));
        return true;
    }
    const CdTrack *track = found->is_link ? volume_linked_track(volume, found) : NULL;
    if (found->is_link && !track) {
        job_warn(planner->job, volume->image->path,
                 "%s is left out: no audio track starts where it says",
                 text_printable(planner->job->arena, found->path));
        return true;
    }
    const DiscKind file_kind = track ? DISC_AUDIO_LINK : DISC_DATA;
    const DiscKind kind = found->is_directory ? DISC_DIRECTORY : file_kind;
    DiscEntry *entry = disc_add(planner->job, planner->disc, parent, kind,
                                safe_name(planner, parent, found), volume->image->path, 0);
    if (!entry || (kind == DISC_DATA && !settle_kind(planner, entry, found)))
        return false;
    planner->planned[index] = entry;
    entry->source = entry->path;
    take_attributes(planner, entry, found);
    if (track)
        entry->track = (size_t)(track - volume->image->tracks.items) - 1;
    else if (kind == DISC_DATA)
        share_source(planner, entry);
    return true;
}

static int by_lba(const void *a, const void *b) {
    const VolumeEntry *first = *(const VolumeEntry *const *)a,
                      *second = *(const VolumeEntry *const *)b;
    return first->lba != second->lba ? ORDER(first->lba, second->lba) : ORDER(first, second);
}

static bool plan_tree(Planner *planner) {
    const Volume *volume = planner->volume;
    LIST(const VolumeEntry *) order = {0};
    for (size_t i = 0; i < volume->entries.count; i++)
        LIST_PUSH(planner->job->arena, &order, &volume->entries.items[i]);
    LIST_SORT(&order, by_lba);
    planner->planned[0] = planner->disc->entries.items[0];
    take_attributes(planner, planner->planned[0], &volume->entries.items[0]);
    for (size_t i = 0; i < order.count; i++)
        if (!plan_entry(planner, (size_t)(order.items[i] - volume->entries.items)))
            return false;
    return true;
}

static DiscEntry *find_data_file(const Disc *disc, const char *path) {
    DiscEntry *entry = path ? disc_find(disc, path) : NULL;
    return entry && entry->kind == DISC_DATA ? entry : NULL;
}

// Nothing for a NULL `file`.
static bool read_head(const Planner *planner, const DiscEntry *file,
                      uint8_t buffer[BIOS_CONFIG_BYTES], KilnBytes *head) {
    *head = (KilnBytes){buffer, file ? KILN_MIN(file->size, BIOS_CONFIG_BYTES) : 0};
    return !file || cd_read_data(planner->volume->image, file->lba, head->size, buffer);
}

// A build keeps the boot files in the BIOS's sight, so the plan must know them too. Those that it
// would mend or refuse, it is told to leave alone.
static bool plan_boot_files(const Planner *planner) {
    Disc *disc = planner->disc;
    uint8_t buffer[BIOS_CONFIG_BYTES];
    KilnBytes head;
    DiscEntry *config = find_data_file(disc, BIOS_CONFIG_NAME);
    if (!read_head(planner, config, buffer, &head))
        return false;
    const bool has_mark = bios_config_has_byte_order_mark(head);
    const char *path =
        config ? bios_read_config(planner->job->arena, head, &planner->volume->findings->checker)
               : disc_default_boot_path(disc);
    DiscEntry *program = find_data_file(disc, path);
    if (!read_head(planner, program, buffer, &head))
        return false;
    disc->no_boot_check =
        has_mark || elf_recognise(head) || planner->volume->findings->totals[KILN_ERROR];
    if (config)
        config->boots = !disc->no_boot_check;
    if (program)
        program->boots = !disc->no_boot_check;
    return true;
}

static bool plan_system_area(const Planner *planner) {
    const CdImage *image = planner->volume->image;
    const TrackFormat *format = image->tracks.items[0].format;
    Disc *disc = planner->disc;
    uint8_t sectors[KILN_ISO_DESCRIPTOR_LBA][KILN_CD_SECTOR_BYTES];
    if (!cd_read(image, 0, KILN_ISO_DESCRIPTOR_LBA, (uint8_t *)sectors))
        return false;
    uint8_t *license = ARENA_NEW(planner->job->arena, uint8_t, DISC_LICENSE_BYTES);
    for (size_t i = 0; i < DISC_LICENSE_SECTORS && cd_data_at(format) == KILN_CD_DATA_AT; i++) {
        memcpy(license + i * KILN_CD_MODE2_BYTES, sectors[i] + KILN_CD_SUBHEADER_AT,
               KILN_CD_MODE2_BYTES);
        if (!is_all_zeros(sectors[i] + KILN_CD_DATA_AT, KILN_CD_FORM1_BYTES))
            disc->license = (KilnBytes){license, DISC_LICENSE_BYTES};
    }
    uint8_t *sample = sectors[DISC_LICENSE_SECTORS];
    disc->ps2 = disc->new_type && disc->license.size && sample[KILN_CD_SUBMODE_AT] == KILN_CD_DATA;

    // The streams decide whether Form 2 has its EDC, since they hold nearly all such sectors.
    const DiscEntry *stream = NULL;
    for (size_t i = 0; i < disc->entries.count && !stream; i++)
        if (disc->entries.items[i]->kind == DISC_STREAM)
            stream = disc->entries.items[i];
    const uint32_t count =
        stream ? (uint32_t)KILN_MIN(stream->size / stream->stride, DISC_LICENSE_SECTORS) : 0;
    if (stream && !cd_read(image, stream->attributes.forced_lba, count, (uint8_t *)sectors))
        return false;
    for (size_t i = 0; i < count; i++)
        if (sectors[i][KILN_CD_SUBMODE_AT] & KILN_CD_FORM2)
            sample = sectors[i];
    disc->no_form2_edc = cd_has_subheaders(format) && sample[KILN_CD_SUBMODE_AT] & KILN_CD_FORM2 &&
                         !kiln_le32(sample + KILN_CD_FORM2_EDC_AT);
    return true;
}

static Disc *plan_volume(Arena *arena, const Volume *volume) {
    const uint8_t *dates = volume->descriptor + KILN_ISO_DATES_AT;
    const IsoDate created = iso_date_from_long(dates);
    Disc *disc = disc_new(arena, volume->image->path, &created);
    disc->modified = iso_date_from_long(dates + KILN_ISO_LONG_DATE_BYTES);
    disc->is_project = true;
    disc->new_type = volume->new_type;
    disc->no_xa = !volume->entries.items[0].xa.attributes;
    disc->minutes =
        KILN_MAX(disc->minutes, KILN_DIVIDE_UP(volume->image->sectors, DISC_SECTORS_PER_MINUTE));
    for (DiscIdentifier i = 0; i < DISC_IDENTIFIER_COUNT; i++)
        disc_set_identifier(
            arena, disc, i,
            plain_text(arena, volume_text(volume, disc_fields[i].offset, disc_fields[i].size), ""));
    return disc;
}

bool export_plan(const Volume *volume, Disc **disc) {
    const CdImage *image = volume->image;
    Arena *arena = image->job->arena;
    *disc = plan_volume(arena, volume);
    Planner planner = {.job = image->job,
                       .volume = volume,
                       .disc = *disc,
                       .planned = ARENA_NEW(arena, DiscEntry *, volume->entries.count)};
    if (!plan_tree(&planner) || !plan_boot_files(&planner) || !plan_system_area(&planner))
        return false;
    // Marks where the data track ends.
    disc_add_dummy(arena, *disc, 0, 0)->attributes.forced_lba = image->tracks.items[0].end;
    for (size_t i = 1; i < image->tracks.count; i++) {
        const CdTrack *track = &image->tracks.items[i];
        const char *name =
            export_free_name(arena, *disc, text_format(arena, "track%02zu.wav", i + 1));
        LIST_PUSH(
            arena, &(*disc)->tracks,
            (DiscTrack){name, track->lba - track->start, track->end - track->lba, track->lba});
    }
    return true;
}
