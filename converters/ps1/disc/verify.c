#include "converters/ps1/disc/verify.h"

#include "converters/ps1/disc/check.h"
#include "converters/ps1/disc/sector_maker.h"

// cd_read() asks for whole sectors.
static bool fetch_sectors(const void *container, uint64_t offset, void *buffer, size_t size) {
    SectorMaker *const *maker = container;
    return sector_maker_read(*maker, (uint32_t)(offset / KILN_CD_SECTOR_BYTES),
                             (uint32_t)(size / KILN_CD_SECTOR_BYTES), buffer);
}

// The image that the disc would be, with silent audio tracks.
static CdImage planned_image(Job *job, const Disc *disc, const Source *data) {
    const TrackFormat *raw = cue_track_format("MODE2/2352"), *audio = cue_track_format("AUDIO");
    CdImage image = {.job = job, .path = disc->origin, .has_cue = true, .sectors = disc->sectors};
    LIST_PUSH(job->arena, &image.tracks, (CdTrack){.format = raw, .end = disc->data_sectors});
    LIST_PUSH(job->arena, &image.pieces,
              (CdPiece){.format = raw, .count = disc->data_sectors, .source = data});
    LIST_PUSH(job->arena, &image.pieces,
              (CdPiece){.format = audio,
                        .lba = disc->data_sectors,
                        .count = disc->sectors - disc->data_sectors});
    for (size_t i = 0; i < disc->tracks.count; i++) {
        const DiscTrack *track = &disc->tracks.items[i];
        LIST_PUSH(job->arena, &image.tracks,
                  (CdTrack){.format = audio,
                            .start = track->lba - track->gap,
                            .lba = track->lba,
                            .end = track->lba + track->sectors});
    }
    return image;
}

// Sectors are sealed as they are made, so only a project's own attributes can be at odds with them.
static bool has_odd_attributes(const Disc *disc) {
    for (size_t i = 0; i < disc->entries.count; i++) {
        const DiscEntry *entry = disc->entries.items[i];
        if (entry->kind == DISC_STREAM &&
            entry->attributes.stream_attributes != DISC_STREAM_ATTRIBUTES)
            return true;
    }
    return false;
}

bool disc_verify(Job *job, const Disc *disc, const Texts *ignored_codes) {
    SectorMaker maker = sector_maker(job, disc), *const container = &maker;
    const Source data = {.path = disc->origin,
                         .size = (uint64_t)disc->data_sectors * KILN_CD_SECTOR_BYTES,
                         .fetch = fetch_sectors,
                         .container = &container};
    const CdImage image = planned_image(job, disc, &data);
    Findings findings = findings_new(job->arena);
    Volume volume;
    if (!volume_read(&image, &findings, &volume) ||
        (has_odd_attributes(disc) && !check_sectors(&volume)) || !check_files(&volume))
        return false;
    sector_maker_close(&maker);
    findings_waive(&findings, ignored_codes);
    const bool is_copy = disc->no_boot_check || disc->patch;
    for (size_t i = 0; i < findings.kept.count; i++) {
        const Finding *finding = &findings.kept.items[i];
        if (finding->severity != KILN_ERROR)
            continue;
        job_say(job, is_copy ? KILN_WARNING : KILN_ERROR, disc->origin, 0, "%s: %s%s",
                finding->owner ? finding->owner : "the disc", finding->text,
                is_copy
                    ? ""
                    : text_format(job->arena, "; mend that, or add --ignore %s", finding->code));
    }
    return is_copy || !findings.totals[KILN_ERROR];
}
