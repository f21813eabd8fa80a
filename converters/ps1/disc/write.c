#include "converters/ps1/disc/write.h"

#include <string.h>

#include "converters/base/path.h"
#include "converters/ps1/disc/cdda.h"
#include "converters/ps1/disc/layout.h"
#include "converters/ps1/disc/listing.h"
#include "converters/ps1/disc/patch.h"
#include "converters/ps1/disc/sector_maker.h"
#include "converters/ps1/disc/sources.h"
#include "converters/ps1/disc/verify.h"

// The fewest sectors that make whole pages, which a file system takes fastest. They are read in
// smaller runs, so that both buffers stay in the cache.
enum { BATCH_SECTORS = 256, RUN_SECTORS = MAKER_RUN_SECTORS };

typedef struct {
    Job *job;
    const Disc *disc;
    Output *output;
    PatchReader patch;
    bool is_iso;
    uint32_t lba;               // of the next sector
    uint32_t written, file_end; // LBAs: of the batch's first sector, and after the output's last
    uint8_t *batch;
} Burner;

static uint8_t *next_sector(const Burner *burner) {
    return burner->batch + (size_t)(burner->lba - burner->written) * KILN_CD_SECTOR_BYTES;
}

// How many sectors to make next, on the way to `end`.
static uint32_t next_run(const Burner *burner, uint32_t end) {
    return KILN_MIN(end - burner->lba, RUN_SECTORS - (burner->lba - burner->written) % RUN_SECTORS);
}

static bool advance(Burner *burner, uint32_t count) {
    burner->lba += count;
    const uint32_t held = burner->lba - burner->written;
    if (held < BATCH_SECTORS && burner->lba < burner->file_end)
        return true;
    if (!patch_apply(burner->job, &burner->patch, burner->written, held, burner->batch))
        return false;
    burner->written = burner->lba;
    const size_t sector_bytes = burner->is_iso ? KILN_CD_FORM1_BYTES : KILN_CD_SECTOR_BYTES;
    for (size_t i = 0; i < held && burner->is_iso; i++)
        memmove(burner->batch + i * sector_bytes,
                burner->batch + i * KILN_CD_SECTOR_BYTES + KILN_CD_DATA_AT, sector_bytes);
    return output_write(burner->job, burner->output,
                        (KilnBytes){burner->batch, held * sector_bytes});
}

static bool burn_data_track(Burner *burner) {
    SectorMaker maker = sector_maker(burner->job, burner->disc);
    while (burner->lba < burner->disc->data_sectors) {
        const uint32_t count = next_run(burner, burner->disc->data_sectors);
        if (!sector_maker_read(&maker, burner->lba, count, next_sector(burner)) ||
            !advance(burner, count))
            return false;
    }
    sector_maker_close(&maker);
    return true;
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
        return disc_fail_changed(burner->job, track->source);
    for (const uint32_t end = track->lba + track->sectors; burner->lba < end;) {
        const uint32_t count = next_run(burner, end);
        if (!cdda_read(burner->job, &cdda, next_sector(burner), count) || !advance(burner, count))
            return false;
    }
    cdda_close(&cdda);
    return true;
}

static bool burn(Job *job, const Disc *disc, const char *image) {
    Burner burner = {.job = job,
                     .disc = disc,
                     .is_iso = disc_is_iso(image),
                     .file_end = disc->split ? disc->data_sectors : disc->sectors};
    if (disc->patch && !patch_open(job, disc->patch, disc_layout_hash(disc), &burner.patch))
        return false;
    burner.batch = arena_resize(job->arena, NULL, BATCH_SECTORS, KILN_CD_SECTOR_BYTES);
    burner.output = output_open(job, disc_track_path(job->arena, disc, image, 1));
    disc_state_facts(disc, burner.output->facts);
    if (!burn_data_track(&burner))
        return false;
    for (size_t i = 0; i < disc->tracks.count; i++) {
        const DiscTrack *track = &disc->tracks.items[i];
        if (disc->split) {
            burner.output = output_open(
                job, disc_track_path(job->arena, disc, image, i + DISC_FIRST_AUDIO_TRACK));
            burner.file_end = track->lba + track->sectors;
        }
        if (!burn_track(&burner, track))
            return false;
    }
    return true;
}

static bool fits_iso(Job *job, const Disc *disc, const char *image) {
    const char *needy = disc->tracks.count ? disc->tracks.items[0].source : NULL;
    for (size_t i = 0; i < disc->entries.count && !needy; i++)
        if (disc->entries.items[i]->kind == DISC_STREAM)
            needy = disc->entries.items[i]->source;
    return !needy || job_fail(job, image,
                              "would have sectors of 2048 bytes, which cannot hold the XA or CD "
                              "sound of %s; name it %s",
                              needy, path_with_extension(job->arena, path_name(image), "bin"));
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
    disc->no_xa |= settings->no_xa;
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
    if (!apply_settings(job, disc, settings) || !disc_lay_out(job, disc) ||
        (disc_is_iso(image) && !fits_iso(job, disc, image)) ||
        !disc_verify(job, disc, &settings->ignored))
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
           (!settings->header ||
            output_bytes(job, settings->header, disc_header(arena, disc, true))) &&
           (!settings->bare_header ||
            output_bytes(job, settings->bare_header, disc_header(arena, disc, false)));
}
