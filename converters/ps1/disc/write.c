#include "converters/ps1/disc/write.h"

#include <string.h>

#include "converters/base/path.h"
#include "converters/ps1/disc/cdda.h"
#include "converters/ps1/disc/layout.h"
#include "converters/ps1/disc/listing.h"
#include "converters/ps1/disc/patch.h"
#include "converters/ps1/disc/sources.h"

// The fewest sectors that make whole pages, which a file system takes fastest. They are read in
// smaller runs, so that both buffers stay in the cache.
enum { BATCH_SECTORS = 256, RUN_SECTORS = 32 };

typedef struct {
    Job *job;
    const Disc *disc;
    Output *output;
    PatchReader patch;
    uint32_t lba; // of the next sector
    uint8_t *batch, *stored;
} Burner;

static uint8_t *next_sector(const Burner *burner) {
    return burner->batch + (size_t)(burner->lba % BATCH_SECTORS) * KILN_CD_SECTOR_BYTES;
}

// How many sectors to make next, on the way to `end`.
static uint32_t next_run(const Burner *burner, uint32_t end) {
    return KILN_MIN(end - burner->lba, RUN_SECTORS - burner->lba % RUN_SECTORS);
}

static bool advance(Burner *burner, uint32_t count) {
    const uint32_t held = burner->lba % BATCH_SECTORS + count;
    burner->lba += count;
    if (held < BATCH_SECTORS && burner->lba < burner->disc->sectors)
        return true;
    return patch_apply(burner->job, &burner->patch, burner->lba - held, held, burner->batch) &&
           output_write(burner->job, burner->output,
                        (KilnBytes){burner->batch, (size_t)held * KILN_CD_SECTOR_BYTES});
}

static bool fail_changed(Job *job, const char *path) {
    return job_fail(job, path, "changed while the disc was being made; run this again");
}

static bool burn_extent(Burner *burner, const DiscEntry *extent) {
    Job *job = burner->job;
    Source source = source_in_memory(extent->source, extent->bytes);
    if (extent->size && !extent->bytes.data && !source_open(job, extent->source, &source))
        return false;
    if (source.size != extent->size)
        return fail_changed(job, extent->source);
    for (const uint32_t end = extent->lba + extent->sectors; burner->lba < end;) {
        const uint32_t first = burner->lba - extent->lba, count = next_run(burner, end);
        const uint64_t offset =
            KILN_MIN(extent->skip + (uint64_t)first * extent->stride, source.size);
        const KilnBytes stored = {burner->stored,
                                  KILN_MIN(count * extent->stride, source.size - offset)};
        if (!source_read(job, &source, offset, burner->stored, stored.size))
            return false;
        for (uint32_t i = 0; i < count; i++)
            disc_make_sector(burner->disc, extent, first + i, disc_stored_sector(extent, stored, i),
                             next_sector(burner) + (size_t)i * KILN_CD_SECTOR_BYTES);
        if (!advance(burner, count))
            return false;
    }
    source_close(&source);
    return true;
}

// Forced LBAs leave holes, and a drive needs real sectors there too.
static bool burn_hole(Burner *burner, uint32_t end) {
    const DiscEntry hole = {.kind = DISC_DUMMY,
                            .stride = KILN_CD_FORM1_BYTES,
                            .lba = burner->lba,
                            .sectors = end - burner->lba};
    return burn_extent(burner, &hole);
}

static bool burn_track(Burner *burner, const DiscTrack *track) {
    while (burner->lba < track->lba) {
        const uint32_t count = next_run(burner, track->lba);
        memset(next_sector(burner), 0, (size_t)count * KILN_CD_SECTOR_BYTES);
        if (!advance(burner, count))
            return false;
    }
    Cdda cdda;
    const size_t said = burner->job->messages.count;
    if (!cdda_open(burner->job, track->source, &cdda))
        return false;
    burner->job->messages.count = said; // its warnings were given when it was measured
    if (cdda.sectors != track->sectors)
        return fail_changed(burner->job, track->source);
    for (const uint32_t end = track->lba + track->sectors; burner->lba < end;) {
        const uint32_t count = next_run(burner, end);
        if (!cdda_read(burner->job, &cdda, next_sector(burner), count) || !advance(burner, count))
            return false;
    }
    cdda_close(&cdda);
    return true;
}

static bool burn(Job *job, const Disc *disc, const char *image) {
    Burner burner = {.job = job, .disc = disc};
    if (disc->patch && !patch_open(job, disc->patch, disc_layout_hash(disc), &burner.patch))
        return false;
    burner.batch = arena_resize(job->arena, NULL, BATCH_SECTORS, KILN_CD_SECTOR_BYTES);
    burner.stored = arena_resize(job->arena, NULL, RUN_SECTORS, KILN_CD_SECTOR_BYTES);
    burner.output = output_open(job, image);
    disc_state_facts(disc, burner.output->facts);
    for (size_t i = 0; i < disc->extents.count; i++) {
        const DiscEntry *extent = disc->extents.items[i];
        if (!burn_hole(&burner, extent->lba) || !burn_extent(&burner, extent))
            return false;
    }
    if (!burn_hole(&burner, disc->data_sectors))
        return false;
    for (size_t i = 0; i < disc->tracks.count; i++)
        if (!burn_track(&burner, &disc->tracks.items[i]))
            return false;
    return true;
}

bool disc_add_track(Job *job, Disc *disc, const char *source, uint32_t gap) {
    if (disc->tracks.count + 1 == KILN_CD_TRACK_LIMIT)
        return job_fail(job, source, "would be track 100, and a CD holds 99");
    Cdda cdda;
    if (!cdda_open(job, source, &cdda))
        return false;
    cdda_close(&cdda);
    LIST_PUSH(job->arena, &disc->tracks, (DiscTrack){source, gap, cdda.sectors});
    return true;
}

static bool apply_settings(Job *job, Disc *disc, const DiscSettings *settings) {
    if (settings->label && strlen(settings->label) > disc_fields[DISC_VOLUME].size)
        return job_fail(job, disc->origin, "the label has %zu bytes, and a disc holds %zu",
                        strlen(settings->label), disc_fields[DISC_VOLUME].size);
    if (settings->label)
        disc->identifiers[DISC_VOLUME] = settings->label;
    if (settings->minutes)
        disc->minutes = (unsigned)settings->minutes;
    for (size_t i = 0; i < settings->audio.count; i++)
        if (!disc_add_track(job, disc, settings->audio.items[i], DISC_GAP_SECTORS))
            return false;
    return !settings->license || disc_load_license(job, disc, settings->license);
}

const char *disc_cue_path(Job *job, const DiscSettings *settings, const char *image) {
    if (settings->cue)
        return settings->cue;
    if (strcmp(image, "-") == 0 || job->host->examine(job, image).kind == FILE_SPECIAL)
        return NULL;
    return path_with_extension(job->arena, image, "cue");
}

bool disc_write(Job *job, Disc *disc, const DiscSettings *settings, const char *image) {
    Arena *arena = job->arena;
    if (path_has_extension(image, "cue"))
        return job_misuse(job, "name the image, as in -o %s; the cue sheet goes beside it",
                          path_with_extension(arena, image, "bin"));
    if (!apply_settings(job, disc, settings) || !disc_lay_out(job, disc))
        return false;
    if (!settings->no_image) {
        const char *cue_path = disc_cue_path(job, settings, image);
        KilnBytes cue;
        if (cue_path && !disc_cue_sheet(job, disc, image, cue_path, &cue))
            return false;
        if (!burn(job, disc, image) || (cue_path && !output_bytes(job, cue_path, cue)))
            return false;
    }
    return (!settings->listing ||
            output_bytes(job, settings->listing, disc_listing(arena, disc))) &&
           (!settings->header || output_bytes(job, settings->header, disc_header(arena, disc)));
}
