#include "converters/ps1/sound/xa_file.h"

#include <string.h>

#include "converters/base/format.h"
#include "formats/str.h"

enum { PIECE_SECTORS = 64 };

// Windows shows a stream on a disc as raw sectors behind a RIFF header.
XaFraming xa_framing(KilnBytes head) {
    if (kiln_has_text(head, 0, "RIFF") && kiln_has_text(head, 8, "CDXA"))
        return (XaFraming){.start = KILN_CD_RIFF_BYTES, .sector_bytes = KILN_CD_SECTOR_BYTES};
    if (kiln_has_text(head, 0, KILN_STR_MAGIC) ||
        kiln_has_text(head, KILN_CD_FORM1_BYTES, KILN_STR_MAGIC))
        return (XaFraming){.sector_bytes = KILN_CD_FORM1_BYTES};
    const bool raw =
        head.size >= KILN_CD_SYNC_BYTES && !memcmp(head.data, KILN_CD_SYNC, KILN_CD_SYNC_BYTES);
    return (XaFraming){.sector_bytes = raw ? KILN_CD_SECTOR_BYTES : KILN_CD_MODE2_BYTES};
}

bool xa_file_open(Job *job, const Source *source, XaFile *file) {
    uint8_t bytes[FORMAT_HEAD_BYTES];
    const KilnBytes head = {bytes, (size_t)KILN_MIN(source->size, sizeof bytes)};
    if (!source_read(job, source, 0, bytes, head.size))
        return false;
    const XaFraming framing = xa_framing(head);
    const uint64_t size = source->size - KILN_MIN(source->size, framing.start);
    *file = (XaFile){.job = job,
                     .source = source,
                     .framing = framing,
                     .sectors = (size_t)(size / framing.sector_bytes),
                     .leftover_bytes = (size_t)(size % framing.sector_bytes)};
    return true;
}

bool xa_file_walk(const XaFile *file, XaVisit visit, void *context) {
    const size_t size = file->framing.sector_bytes;
    uint8_t *piece = arena_resize(file->job->arena, NULL, PIECE_SECTORS, size);
    uint8_t completed[KILN_CD_MODE2_BYTES] = {0};
    for (size_t first = 0; first < file->sectors; first += PIECE_SECTORS) {
        const size_t count = KILN_MIN(file->sectors - first, (size_t)PIECE_SECTORS);
        if (!source_read(file->job, file->source, file->framing.start + (uint64_t)first * size,
                         piece, count * size))
            return false;
        for (size_t i = 0; i < count; i++) {
            const uint8_t *sector = completed;
            if (size == KILN_CD_FORM1_BYTES)
                memcpy(completed + 2 * KILN_CD_SUBHEADER_BYTES, piece + i * size, size);
            else
                sector = piece + (i + 1) * size - KILN_CD_MODE2_BYTES;
            if (!visit(context, sector, first + i))
                return false;
        }
    }
    arena_release(file->job->arena, piece);
    return true;
}

bool xa_is_audio(const uint8_t *sector) {
    const unsigned kinds = KILN_CD_AUDIO | KILN_CD_VIDEO | KILN_CD_DATA | KILN_CD_FORM2;
    return (xa_subheader(sector).submode & kinds) == (KILN_CD_AUDIO | KILN_CD_FORM2);
}

void xa_check_edc(const XaFile *file, const uint8_t *sector, size_t index, KilnChecker *checker) {
    // A disc checks its own sectors.
    if (file->source->container || file->framing.sector_bytes == KILN_CD_FORM1_BYTES)
        return;
    uint8_t raw[KILN_CD_SECTOR_BYTES];
    sector_put_header(raw, 0);
    memcpy(raw + KILN_CD_SUBHEADER_AT, sector, KILN_CD_MODE2_BYTES);
    if (sector_verify(raw, 0, 2) & SECTOR_BAD_EDC)
        kiln_report(checker, KILN_WARNING, "xa-edc", "sector %zu does not match its EDC", index);
}
