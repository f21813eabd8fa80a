#include "converters/ps1/disc/export.h"

#include <string.h>

#include "converters/base/path.h"
#include "converters/ps1/disc/check.h"
#include "converters/ps1/disc/layout.h"
#include "converters/ps1/disc/patch.h"
#include "converters/read/sound/wav.h"

enum {
    DUMMIES_PER_HOLE = 16, // a hole more varied than this is extracted as it is
    OVERLAP_LIMIT = 4,     // times the image's size, that overlapping files may come to
};

typedef struct {
    Job *job;
    const CdImage *image;
    const char *folder;
    ExportedDisc exported;
    bool patching; // the project can rebuild the image byte for byte
    PatchWriter patch;
    uint32_t damaged;
    const DiscEntry *last_damaged;
    uint8_t *sectors, *stored; // CD_RUN_SECTORS of each
} Exporter;

static const char *in_folder(const Exporter *exporter, const char *name) {
    return path_join(exporter->job->arena, exporter->folder, name);
}

static const uint8_t *sector_of_run(const Exporter *exporter, uint32_t index) {
    return exporter->sectors + (size_t)index * KILN_CD_SECTOR_BYTES;
}

// --- Sectors ---------------------------------------------------------------------------------

// Holds the image's sector against what the build would make of `stored`.
static bool reconcile(Exporter *exporter, const TrackFormat *format, const DiscEntry *extent,
                      uint32_t index, KilnBytes stored, const uint8_t *sector) {
    const uint32_t lba = extent->lba + index;
    if (exporter->patching) {
        _Alignas(32) uint8_t built[KILN_CD_SECTOR_BYTES];
        disc_make_sector(exporter->exported.disc, extent, index, stored, built);
        if (memcmp(built, sector, sizeof built) == 0)
            return true;
        if (!patch_add(exporter->job, &exporter->patch, lba, built, sector))
            return false;
    }
    const unsigned found = cd_verify(format, sector, lba);
    // A fault elsewhere loses no data, and may be a copy protection's own.
    const bool loses_data =
        found & SECTOR_BAD_EDC && (extent->parent || extent->kind == DISC_DIRECTORY);
    exporter->damaged += found & SECTOR_DAMAGED && !loses_data;
    if (loses_data && exporter->last_damaged != extent) {
        exporter->last_damaged = extent;
        job_say(exporter->job, KILN_ERROR, exporter->image->path, 0,
                "/%s is damaged from LBA %u, where the data does not match its EDC; it is exported "
                "as it was found",
                extent->path, lba);
    }
    return true;
}

// The part of an image's sector that the extent's source holds.
static KilnBytes stored_part(const TrackFormat *format, const DiscEntry *extent, uint32_t index,
                             const uint8_t *sector) {
    if (extent->bytes.data || extent->kind == DISC_DUMMY)
        return disc_stored_sector(extent, extent->bytes, index);
    const size_t start = extent->kind == DISC_STREAM ? KILN_CD_SUBHEADER_AT : cd_data_at(format);
    return (KilnBytes){sector + start,
                       KILN_MIN(extent->stride, extent->size - (uint64_t)index * extent->stride)};
}

// Verifies an extent, and extracts it if it is a file.
static bool export_extent(Exporter *exporter, const DiscEntry *extent) {
    Job *job = exporter->job;
    const TrackFormat *format = cd_track_at(exporter->image, extent->lba)->format;
    const bool is_file = extent->source && extent->kind != DISC_DIRECTORY && extent->size;
    Output *output = is_file ? output_open(job, in_folder(exporter, extent->source)) : NULL;
    for (uint32_t first = 0; first < extent->sectors; first += CD_RUN_SECTORS) {
        const uint32_t count = KILN_MIN(extent->sectors - first, CD_RUN_SECTORS);
        if (!cd_read(exporter->image, extent->lba + first, count, exporter->sectors))
            return false;
        size_t gathered = 0;
        for (uint32_t i = 0; i < count; i++) {
            const uint8_t *sector = sector_of_run(exporter, i);
            const KilnBytes stored = stored_part(format, extent, first + i, sector);
            if (!reconcile(exporter, format, extent, first + i, stored, sector))
                return false;
            if (output)
                memcpy(exporter->stored + gathered, stored.data, stored.size);
            gathered += stored.size;
        }
        if (output && !output_write(job, output, (KilnBytes){exporter->stored, gathered}))
            return false;
    }
    return !output || output_close(job, output);
}

// --- Holes -----------------------------------------------------------------------------------

// Whether a sector is one that a <dummy> makes, and if so of which kind.
static bool as_dummy(const TrackFormat *format, const uint8_t *sector, uint32_t lba,
                     DiscEntry *dummy) {
    if (!cd_has_subheaders(format))
        return is_all_zeros(sector + cd_data_at(format), KILN_CD_FORM1_BYTES);
    const uint8_t submode = sector[KILN_CD_SUBMODE_AT];
    const bool form2 = submode & KILN_CD_FORM2;
    dummy->subheader.submode = dummy->last_submode = submode;
    dummy->ecc_covers_address = cd_verify(format, sector, lba) & SECTOR_ECC_COVERS_ADDRESS;
    return is_all_zeros(sector + KILN_CD_DATA_AT,
                        form2 ? KILN_CD_FORM2_BYTES : KILN_CD_FORM1_BYTES);
}

static DiscEntry *unlisted_file(const Exporter *exporter, const TrackFormat *format, uint32_t lba,
                                uint32_t end) {
    Arena *arena = exporter->job->arena;
    const Disc *disc = exporter->exported.disc;
    const char *name = export_free_name(arena, disc, text_format(arena, "unlisted_%06u.dat", lba));
    DiscEntry *file =
        disc_new_entry(arena, cd_has_subheaders(format) ? DISC_STREAM : DISC_DATA, name);
    file->source = name;
    file->attributes = disc_usual_attributes(disc);
    file->attributes.hidden = DISC_UNLISTED;
    file->lba = lba;
    file->sectors = end - lba;
    file->size = (uint64_t)file->sectors * file->stride;
    return file;
}

// Describes the sectors up to `end` as dummies and, from the first with data in it, as one file.
static bool survey_hole(Exporter *exporter, uint32_t start, uint32_t end) {
    Arena *arena = exporter->job->arena;
    const TrackFormat *format = exporter->image->tracks.items[0].format;
    DiscEntries *fillers = &exporter->exported.fillers;
    DiscEntry *run = NULL;
    for (uint32_t lba = start, runs = 0; lba < end; lba++) {
        const uint32_t index = (lba - start) % CD_RUN_SECTORS;
        if (!index &&
            !cd_read(exporter->image, lba, KILN_MIN(end - lba, CD_RUN_SECTORS), exporter->sectors))
            return false;
        DiscEntry look = {0};
        const bool is_dummy = as_dummy(format, sector_of_run(exporter, index), lba, &look);
        if (is_dummy && run && run->last_submode == look.last_submode &&
            run->ecc_covers_address == look.ecc_covers_address) {
            run->sectors++;
        } else if (is_dummy && runs++ < DUMMIES_PER_HOLE) {
            run = disc_new_dummy(arena, 1, look.last_submode);
            run->lba = lba;
            run->ecc_covers_address = look.ecc_covers_address;
            LIST_PUSH(arena, fillers, run);
        } else {
            LIST_PUSH(arena, fillers, unlisted_file(exporter, format, lba, end));
            break;
        }
    }
    return true;
}

static bool export_hole(Exporter *exporter, uint32_t start, uint32_t end) {
    const DiscEntries *fillers = &exporter->exported.fillers;
    const size_t known = fillers->count;
    if (!survey_hole(exporter, start, end))
        return false;
    for (size_t i = known; i < fillers->count; i++)
        if (!export_extent(exporter, fillers->items[i]))
            return false;
    return true;
}

// --- Tracks ----------------------------------------------------------------------------------

static bool export_in_order(Exporter *exporter) {
    const Disc *disc = exporter->exported.disc;
    uint32_t lba = 0;
    for (size_t i = 0; i < disc->extents.count; i++) {
        const DiscEntry *extent = disc->extents.items[i];
        if (!export_hole(exporter, lba, extent->lba) || !export_extent(exporter, extent))
            return false;
        lba = extent->lba + extent->sectors;
    }
    return export_hole(exporter, lba, disc->data_sectors);
}

static bool has_own_source(const DiscEntry *entry) {
    return entry->kind != DISC_DIRECTORY && entry->kind != DISC_AUDIO_LINK &&
           entry->source == entry->path;
}

static bool export_files_alone(Exporter *exporter) {
    const DiscEntries *entries = &exporter->exported.disc->entries;
    uint64_t sectors = 0;
    for (size_t i = 0; i < entries->count; i++)
        sectors += has_own_source(entries->items[i]) ? entries->items[i]->sectors : 0;
    if (sectors > (uint64_t)OVERLAP_LIMIT * exporter->image->sectors)
        return job_fail(exporter->job, exporter->image->path,
                        "lists files that overlap until they are over %d times its size",
                        OVERLAP_LIMIT);
    for (size_t i = 0; i < entries->count; i++)
        if (has_own_source(entries->items[i]) && entries->items[i]->size &&
            !export_extent(exporter, entries->items[i]))
            return false;
    return true;
}

static bool export_empty_things(const Exporter *exporter) {
    const DiscEntries *entries = &exporter->exported.disc->entries;
    for (size_t i = 0; i < entries->count; i++) {
        const DiscEntry *entry = entries->items[i];
        if (entry->kind == DISC_DIRECTORY && entry->parent && !entry->children.count &&
            !output_directory(exporter->job, in_folder(exporter, entry->path)))
            return false;
        if (has_own_source(entry) && !entry->size &&
            !output_bytes(exporter->job, in_folder(exporter, entry->path), text_bytes("")))
            return false;
    }
    return true;
}

// A build makes the gap silent, so any sound in it goes into the patch.
static bool export_gap(Exporter *exporter, const CdTrack *track) {
    static const uint8_t silence[KILN_CD_SECTOR_BYTES];
    for (uint32_t lba = track->start; lba < track->lba && exporter->patching; lba++)
        if (!cd_read(exporter->image, lba, 1, exporter->sectors) ||
            (!is_all_zeros(exporter->sectors, sizeof silence) &&
             !patch_add(exporter->job, &exporter->patch, lba, silence, exporter->sectors)))
            return false;
    return true;
}

static bool export_track(Exporter *exporter, const CdTrack *track, const char *name) {
    Job *job = exporter->job;
    if (track->format->mode)
        job_warn(job, exporter->image->path,
                 "has a further data track, whose raw sectors are kept as the sound %s", name);
    const Sound sound = {.rate = KILN_CD_AUDIO_RATE,
                         .channels = 2,
                         .frames = (size_t)(track->end - track->lba) * KILN_CD_AUDIO_FRAMES};
    Output *output =
        export_gap(exporter, track) ? wav_open(job, in_folder(exporter, name), &sound) : NULL;
    for (uint32_t lba = track->lba; output && lba < track->end; lba += CD_RUN_SECTORS) {
        const uint32_t count = KILN_MIN(track->end - lba, CD_RUN_SECTORS);
        // A WAV holds its samples just as a CD does.
        const KilnBytes samples = {exporter->sectors, (size_t)count * KILN_CD_SECTOR_BYTES};
        if (!cd_read(exporter->image, lba, count, exporter->sectors) ||
            !output_write(job, output, samples))
            return false;
    }
    return output && output_close(job, output);
}

// --- The whole -------------------------------------------------------------------------------

// An image from another tool may have files where Kiln puts its path tables, for one.
static bool try_layout(Job *job, Disc *disc, const CdImage *image) {
    const size_t said = job->messages.count;
    const bool laid_out = disc_lay_out(job, disc);
    if (laid_out && disc->data_sectors == image->tracks.items[0].end)
        return true;
    const char *why = laid_out ? "some are on a later track" : job->messages.items[said].text;
    job->messages.count = said;
    job_warn(job, image->path, "its project will not keep the files at their LBAs, since %.*s",
             (int)strcspn(why, ";"), why);
    return false;
}

static bool export_contents(Exporter *exporter) {
    const Disc *disc = exporter->exported.disc;
    if (!(exporter->exported.keeps_lbas ? export_in_order(exporter)
                                        : export_files_alone(exporter)) ||
        !export_empty_things(exporter))
        return false;
    for (size_t i = 0; i < disc->tracks.count; i++)
        if (!export_track(exporter, &exporter->image->tracks.items[i + 1],
                          disc->tracks.items[i].source))
            return false;
    if (!disc->license.size)
        return true;
    exporter->exported.license = export_free_name(exporter->job->arena, disc, "license.dat");
    return output_bytes(exporter->job, in_folder(exporter, exporter->exported.license),
                        disc->license);
}

bool disc_export(const Volume *volume, const char *folder) {
    const CdImage *image = volume->image;
    Job *job = image->job;
    Arena *arena = job->arena;
    Disc *disc;
    if (!volume->is_complete)
        job_say(job, KILN_ERROR, image->path, 0,
                "is damaged, so files may be missing from the export; kiln check tells more");
    if (!check_files(volume) || !export_plan(volume, &disc))
        return false;
    Exporter exporter = {.job = job,
                         .image = image,
                         .folder = folder,
                         .exported = {.disc = disc, .keeps_lbas = try_layout(job, disc, image)}};
    exporter.sectors = arena_resize(arena, NULL, CD_RUN_SECTORS, KILN_CD_SECTOR_BYTES);
    exporter.stored = arena_resize(arena, NULL, CD_RUN_SECTORS, KILN_CD_MODE2_BYTES);
    const TrackFormat *format = image->tracks.items[0].format;
    if (!cd_has_subheaders(format))
        job_note(job, image->path, "is %s, and its project builds MODE2/2352", format->name);
    exporter.patching = exporter.exported.keeps_lbas && cd_has_subheaders(format);
    const char *patch_name = export_free_name(arena, disc, "sectors.patch");
    exporter.patch = (PatchWriter){.path = in_folder(&exporter, patch_name),
                                   .layout_hash = disc_layout_hash(disc)};

    // The project is the main output, so it comes first, though its text is known last.
    Output *project =
        output_open(job, in_folder(&exporter, export_free_name(arena, disc, "project.xml")));
    if (!export_contents(&exporter))
        return false;
    if (exporter.damaged)
        job_warn(job, image->path,
                 "has %u damaged sector%s with no effect on a file's data; kiln check tells more",
                 exporter.damaged, text_plural(exporter.damaged));
    exporter.exported.patch = exporter.patch.output ? patch_name : NULL;
    cJSON_AddBoolToObject(project->facts, "rebuilds_same_image", exporter.patching);
    return output_write(job, project, export_project_text(arena, &exporter.exported));
}
