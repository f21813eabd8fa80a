// Finds an image's tracks, from its cue sheet or from its bytes alone.
#include "converters/ps1/disc/image.h"

#include <inttypes.h>
#include <string.h>

#include "converters/base/path.h"
#include "converters/ps1/disc/cdda.h"
#include "converters/ps1/disc/disc.h"

enum { SHORTEST_TRACK = 4 * KILN_CD_SECTORS_PER_SECOND };

// Gives false, having reported it, if the image would be longer than any CD.
static bool add_piece(CdImage *image, Findings *findings, const TrackFormat *format, uint64_t count,
                      const Source *source, uint64_t offset) {
    if (count > DISC_MOST_SECTORS - image->sectors) {
        kiln_report(&findings->checker, KILN_ERROR, "image-too-long",
                    "is longer than %d minutes, the most that a CD can address", DISC_MOST_MINUTES);
        return false;
    }
    if (count)
        LIST_PUSH(image->job->arena, &image->pieces,
                  (CdPiece){format, image->sectors, (uint32_t)count, source, offset});
    image->sectors += (uint32_t)count;
    return true;
}

static uint64_t whole_sectors_after(const Source *source, uint64_t offset,
                                    const TrackFormat *format, Findings *findings) {
    const uint64_t spare = (source->size - offset) % format->sector_bytes;
    if (spare)
        kiln_report(&findings->checker, KILN_ERROR, "image-length",
                    "%s ends %" PRIu64 " bytes into a sector of %u, so it is probably cut short",
                    path_name(source->path), spare, format->sector_bytes);
    return (source->size - offset) / format->sector_bytes;
}

typedef struct {
    CdImage *image;
    Findings *findings;
    const Cue *cue;
    const Source *files;
    CuePlace place;  // of the first sector that no track has yet
    uint64_t offset; // the same in bytes
} Joiner;

static bool report_past_end(const Joiner *joiner, const CueTrack *track, size_t file) {
    kiln_report(&joiner->findings->checker, KILN_ERROR, "cue-index-range",
                "line %u: the track has an index past the end of %s", track->line,
                joiner->cue->files.items[file].name);
    return false;
}

// Takes the track's sectors from the current file: up to `next` if that starts there, else all.
static bool join_file(Joiner *joiner, const CueTrack *track, const CueTrack *next,
                      CdTrack *joined) {
    const CuePlace from = joiner->place;
    const Source *file = &joiner->files[from.file];
    const uint64_t offset = joiner->offset, sector_bytes = track->format->sector_bytes;
    const bool shared = next && next->start.file == from.file;
    if (offset > file->size)
        return report_past_end(joiner, track, from.file);
    const uint64_t count = shared
                               ? next->start.sector - from.sector
                               : whole_sectors_after(file, offset, track->format, joiner->findings);
    if (offset + count * sector_bytes > file->size)
        return report_past_end(joiner, next ? next : track, from.file);
    if (track->last.file == from.file && track->last.sector - from.sector >= count)
        return report_past_end(joiner, track, from.file);
    if (track->index1.file == from.file)
        joined->lba = joiner->image->sectors + track->index1.sector - from.sector;
    joiner->place = shared ? next->start : (CuePlace){.file = from.file + 1};
    joiner->offset = shared ? offset + count * sector_bytes : 0;
    return add_piece(joiner->image, joiner->findings, track->format, count, file, offset);
}

static bool join_track(Joiner *joiner, size_t index) {
    CdImage *image = joiner->image;
    const CueTrack *track = &joiner->cue->tracks.items[index];
    const bool has_next = index + 1 < joiner->cue->tracks.count;
    const CueTrack *next = has_next ? track + 1 : NULL;
    const CuePlace end = has_next ? next->start : (CuePlace){.file = joiner->cue->files.count};
    CdTrack joined = {.format = track->format, .start = image->sectors};
    if (!add_piece(image, joiner->findings, track->format, index ? track->pregap : 0, NULL, 0))
        return false;
    while (joiner->place.file < end.file || joiner->place.sector < end.sector)
        if (!join_file(joiner, track, next, &joined))
            return false;
    if (!add_piece(image, joiner->findings, track->format, track->postgap, NULL, 0))
        return false;
    joined.end = image->sectors;
    LIST_PUSH(image->job->arena, &image->tracks, joined);
    return true;
}

static void check_tracks(const CdImage *image, Findings *findings) {
    if (!image->tracks.items[0].format->mode)
        report_at(findings, 0, NULL, KILN_ERROR, "cue-first-track",
                  "the first track is audio, and the console looks for its data there");
    for (size_t i = 1; i < image->tracks.count && image->has_cue; i++) {
        const CdTrack *track = &image->tracks.items[i];
        if (track->lba - track->start < DISC_GAP_SECTORS)
            report_at(findings, track->lba, NULL,
                      track->format->mode == track[-1].format->mode ? KILN_NOTE : KILN_WARNING,
                      "cue-gap",
                      "track %zu has a gap of %u sectors; with fewer than 150 the drive, which "
                      "finds a track only to the second, may start in the one before",
                      i + 1, track->lba - track->start);
        if (track->end - track->lba < SHORTEST_TRACK)
            report_at(findings, track->lba, NULL, KILN_NOTE, "cue-short-track",
                      "track %zu is shorter than the 4 seconds that some burners need", i + 1);
    }
    if (image->sectors > KILN_CD_R_MINUTES * DISC_SECTORS_PER_MINUTE)
        report_at(findings, NO_LBA, NULL, KILN_WARNING, "image-capacity",
                  "is %s long, and an ordinary CD-R holds 80 minutes",
                  cue_time(image->sectors).text);
}

// A sheet from another machine may name its files by their whole path there.
static const char *find_named_file(Job *job, const char *cue_path, const char *written) {
    const char *folder = path_directory(job->arena, cue_path);
    const char *found = input_find(job, folder, written);
    if (!found)
        found = input_find(job, folder, path_name(path_normalise(job->arena, written)));
    return found && input_examine(job, found).kind == FILE_REGULAR ? found : NULL;
}

static bool open_cue(Job *job, const Source *source, Findings *findings, CdImage *image) {
    *image = (CdImage){.job = job, .path = source->path, .has_cue = true};
    char *text;
    Cue cue;
    if (!source_text(job, source, &text))
        return false;
    if (!cue_parse(job->arena, text, &cue, &findings->checker))
        return true;
    Source *files = ARENA_NEW(job->arena, Source, cue.files.count);
    for (size_t i = 0; i < cue.files.count; i++) {
        const char *path = find_named_file(job, source->path, cue.files.items[i].name);
        if (!path) {
            kiln_report(&findings->checker, KILN_ERROR, "cue-file-missing",
                        "names \"%s\", which is not there", cue.files.items[i].name);
            return true;
        }
        if (cue.files.items[i].is_sound ? !cdda_as_source(job, path, &files[i])
                                        : !source_open(job, path, &files[i]))
            return false;
    }
    image->cue = cue;
    image->files = files;
    // LBA 0 is the first track's INDEX 01, whatever is stored before it.
    const CueTrack *first = &cue.tracks.items[0];
    Joiner joiner = {.image = image,
                     .findings = findings,
                     .cue = &cue,
                     .files = files,
                     .place = first->index1,
                     .offset = (uint64_t)first->index1.sector * first->format->sector_bytes};
    for (size_t i = 0; i < cue.tracks.count; i++) {
        if (!join_track(&joiner, i)) {
            image->tracks.count = 0;
            return true;
        }
    }
    check_tracks(image, findings);
    return true;
}

// By vote, so that one damaged sector is reported as itself. NULL if it is no CD.
static const TrackFormat *guess_format(KilnBytes head) {
    unsigned raw = 0, mode1 = 0;
    for (size_t at = 0; kiln_has(head, at, KILN_CD_SECTOR_BYTES); at += KILN_CD_SECTOR_BYTES) {
        raw += sector_resembles_data(head.data + at);
        mode1 += sector_resembles_data(head.data + at) && head.data[at + KILN_CD_MODE_AT] == 1;
    }
    if (raw)
        return cue_track_format(2 * mode1 > raw ? "MODE1/2352" : "MODE2/2352");
    const size_t descriptor = KILN_ISO_DESCRIPTOR_LBA;
    if (kiln_has_text(head, descriptor * KILN_CD_FORM1_BYTES + KILN_ISO_MAGIC_AT, "CD001"))
        return cue_track_format("MODE1/2048");
    const size_t magic_at = 2 * sizeof(Subheader) + KILN_ISO_MAGIC_AT;
    return kiln_has_text(head, descriptor * KILN_CD_MODE2_BYTES + magic_at, "CD001")
               ? cue_track_format("MODE2/2336")
               : NULL;
}

// How many of a raw file's `*count` sectors there are up to the last that looks like data.
static bool trim_audio(Job *job, const Source *source, uint64_t *count) {
    for (uint8_t header[KILN_CD_SUBHEADER_AT]; *count; --*count) {
        if (!source_read(job, source, (*count - 1) * KILN_CD_SECTOR_BYTES, header, sizeof header))
            return false;
        if (sector_resembles_data(header))
            break;
    }
    return true;
}

static bool add_bare_track(CdImage *image, Findings *findings, const TrackFormat *format,
                           const Source *source, uint64_t end) {
    const uint32_t start = image->sectors;
    if (!add_piece(image, findings, format, end - start, source,
                   (uint64_t)start * format->sector_bytes))
        return false;
    LIST_PUSH(image->job->arena, &image->tracks, (CdTrack){format, start, start, image->sectors});
    return true;
}

// The cue sheet beside an image is used if it is valid and starts with that image.
static bool try_cue_beside(Job *job, const Source *source, CdImage *image, bool *used) {
    const char *name = path_with_extension(job->arena, path_name(source->path), "cue");
    const char *path = find_named_file(job, source->path, name);
    Findings ignored = findings_new(job->arena);
    Source cue;
    if (path && (!source_open(job, path, &cue) || !open_cue(job, &cue, &ignored, image)))
        return false;
    *used = path && !ignored.totals[KILN_ERROR] &&
            strcmp(path_name(image->pieces.items[0].source->path), path_name(source->path)) == 0;
    return true;
}

static bool open_bare(Job *job, const Source *source, Findings *findings, CdImage *image) {
    bool used_cue;
    if (!try_cue_beside(job, source, image, &used_cue))
        return false;
    if (used_cue) {
        image->path = source->path;
        check_tracks(image, findings);
        return true;
    }
    *image = (CdImage){.job = job, .path = source->path};
    uint8_t buffer[(KILN_ISO_DESCRIPTOR_LBA + 1) * KILN_CD_SECTOR_BYTES];
    const KilnBytes head = {buffer, KILN_MIN(sizeof buffer, source->size)};
    if (!source_read(job, source, 0, buffer, head.size))
        return false;
    const TrackFormat *format = guess_format(head);
    if (!format) {
        kiln_report(&findings->checker, KILN_ERROR, "image-format",
                    "is not a CD image: it starts with neither raw sectors nor ISO 9660");
        return true;
    }
    const uint64_t count = whole_sectors_after(source, 0, format, findings);
    uint64_t data_count = count;
    if (format->sector_bytes == KILN_CD_SECTOR_BYTES && count <= DISC_MOST_SECTORS &&
        !trim_audio(job, source, &data_count))
        return false;
    // No audio track is as short as its own gap: those are data sectors, wiped.
    if (count - data_count <= DISC_GAP_SECTORS)
        data_count = count;
    if (!add_bare_track(image, findings, format, source, data_count))
        return true;
    if (data_count < count &&
        add_bare_track(image, findings, cue_track_format("AUDIO"), source, count))
        report_at(findings, (int64_t)data_count, NULL, KILN_WARNING, "image-no-cue",
                  "with no cue sheet, the last %" PRIu64 " sectors are taken for one audio track",
                  count - data_count);
    check_tracks(image, findings);
    return true;
}

bool cd_open(Job *job, const Source *source, Findings *findings, CdImage *image) {
    return path_has_extension(source->path, "cue") ? open_cue(job, source, findings, image)
                                                   : open_bare(job, source, findings, image);
}

bool cd_fail_with_first_error(Job *job, const char *path, const Findings *findings) {
    const Finding *first = findings->kept.items;
    while (first->severity != KILN_ERROR)
        first++;
    return job_fail(job, path, "%s%s%s (kiln check tells more)", first->owner ? first->owner : "",
                    first->owner ? ": " : "", first->text);
}
