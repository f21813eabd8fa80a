// Only sectors that fail their checks change. Some games test for the zero EDC of a Form 2 sector.
#include "converters/ps1/disc/mend.h"

#include <string.h>

#include "converters/base/output.h"
#include "converters/base/path.h"
#include "converters/common/exclusions.h"
#include "converters/ps1/disc/image.h"
#include "converters/ps1/disc/listing.h"
#include "converters/ps1/disc/write.h"

typedef struct {
    Job *job;
    const CdImage *image;
    uint8_t *sectors; // CD_RUN_SECTORS of them
    uint32_t mended;
} Mender;

static bool has_codes(const CdPiece *piece) {
    return piece->source && piece->format->mode &&
           piece->format->sector_bytes > KILN_CD_FORM1_BYTES;
}

static void mend_sector(Mender *mender, const TrackFormat *format, uint8_t *sector, uint32_t lba) {
    // Copies of a subheader that differ are the stream's own, and the EDC covers both.
    if (!(cd_verify(format, sector, lba) & SECTOR_DAMAGED & ~(unsigned)SECTOR_BAD_SUBHEADER))
        return;
    // The gap before a later data track may start as audio.
    if (lba < cd_track_at(mender->image, lba)->lba && !sector_resembles_data(sector))
        return;
    mender->mended++;
    if (format->mode == 1)
        sector_seal_mode1(sector, lba);
    else
        sector_seal(sector, lba);
}

static bool mend_piece(Mender *mender, const CdPiece *piece, Output *output) {
    const size_t stored = piece->format->sector_bytes;
    for (uint32_t first = 0; first < piece->count; first += CD_RUN_SECTORS) {
        const uint32_t lba = piece->lba + first,
                       count = KILN_MIN(piece->count - first, CD_RUN_SECTORS);
        if (!cd_read(mender->image, lba, count, mender->sectors))
            return false;
        for (uint32_t i = 0; i < count; i++) {
            uint8_t *sector = mender->sectors + (size_t)i * KILN_CD_SECTOR_BYTES;
            mend_sector(mender, piece->format, sector, lba + i);
            if (stored < KILN_CD_SECTOR_BYTES)
                memmove(mender->sectors + i * stored, sector + KILN_CD_SUBHEADER_AT, stored);
        }
        if (!output_write(mender->job, output, (KilnBytes){mender->sectors, count * stored}))
            return false;
    }
    return true;
}

static bool copy_range(const Mender *mender, const Source *source, uint64_t end, Output *output) {
    while (output->size < end) {
        const size_t size = KILN_MIN(end - output->size, CD_RUN_SECTORS * KILN_CD_SECTOR_BYTES);
        if (!source_read(mender->job, source, output->size, mender->sectors, size) ||
            !output_write(mender->job, output, (KilnBytes){mender->sectors, size}))
            return false;
    }
    return true;
}

static bool mend_file(Mender *mender, const Source *source, const char *path) {
    Output *output = output_open(mender->job, path);
    mender->mended = 0;
    for (size_t i = 0; i < mender->image->pieces.count; i++) {
        const CdPiece *piece = &mender->image->pieces.items[i];
        if (piece->source == source && has_codes(piece) &&
            (!copy_range(mender, source, piece->offset, output) ||
             !mend_piece(mender, piece, output)))
            return false;
    }
    cJSON_AddNumberToObject(output->facts, "mended_sectors", mender->mended);
    job_note(mender->job, path, "%u sector%s given new checksums", mender->mended,
             text_plural(mender->mended));
    return copy_range(mender, source, source->size, output);
}

// The image's own sheet, with `output` in place of the `mended` file.
static bool write_cue(Job *job, const CdImage *image, const Source *mended, const char *output,
                      const char *path) {
    KilnWriter sheet = arena_writer(job->arena);
    char *text = text_from_bytes(job->arena, image->cue.text);
    for (size_t line = 1, file = 0; *text; line++) {
        const char *words = cue_take_line(&text);
        if (file == image->cue.files.count || image->cue.files.items[file].line != line) {
            write_format(&sheet, "%s\r\n", words);
            continue;
        }
        const char *name = &image->files[file] == mended ? output : image->files[file].path;
        if (!disc_write_cue_file(job, &sheet, path, name, image->cue.files.items[file++].type))
            return false;
    }
    return output_bytes(job, path, kiln_written(&sheet));
}

bool disc_mend(Job *job, const char *input, const char *output, const char *cue) {
    Findings findings = findings_new(job->arena);
    Source source;
    CdImage image;
    if (!source_open(job, input, &source) || !cd_open(job, &source, &findings, &image))
        return false;
    if (!image.tracks.count)
        return cd_fail_with_first_error(job, input, &findings);
    if (output && path_has_extension(output, "cue iso"))
        return job_misuse(job, "name the image, as in -o %s",
                          path_with_extension(job->arena, output, "bin"));
    Mender mender = {.job = job,
                     .image = &image,
                     .sectors =
                         arena_resize(job->arena, NULL, CD_RUN_SECTORS, KILN_CD_SECTOR_BYTES)};
    const Source *last = NULL;
    for (size_t i = 0; i < image.pieces.count; i++) {
        const CdPiece *piece = &image.pieces.items[i];
        if (!has_codes(piece) || piece->source == last)
            continue;
        if (last && output)
            return job_fail(job, input,
                            "has data in several files, so -o cannot name them; copy it, and mend "
                            "the copy in place");
        last = piece->source;
        job->may_replace_inputs = !output || is_same_file(input_examine(job, last->path),
                                                          job->host->examine(job, output));
        job->may_replace_others = job->may_replace_inputs;
        if (!mend_file(&mender, last, output ? output : last->path))
            return false;
    }
    if (!last)
        return job_fail(job, input, "has no raw data sectors, so it holds no checksums to mend");
    if (job->may_replace_inputs || !image.has_cue)
        return true;
    const char *cue_path = disc_cue_path(job, &(DiscSettings){.cue = cue}, output);
    return !cue_path || write_cue(job, &image, last, output, cue_path);
}
