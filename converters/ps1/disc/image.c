#include "converters/ps1/disc/image.h"

#include <string.h>

#include "converters/pack/sector.h"
#include "formats/iso9660.h"

const CdTrack *cd_track_at(const CdImage *image, uint32_t lba) {
    for (size_t i = 0; i < image->tracks.count; i++)
        if (lba < image->tracks.items[i].end)
            return &image->tracks.items[i];
    return NULL;
}

bool cd_has_data(const CdImage *image, uint32_t lba, uint64_t count) {
    const CdTrack *track = cd_track_at(image, lba);
    return track && track->format->mode && count <= track->end - lba;
}

bool cd_has_subheaders(const TrackFormat *format) {
    return format->mode == 2 && format->sector_bytes >= KILN_CD_MODE2_BYTES;
}

size_t cd_data_at(const TrackFormat *format) {
    const bool raw_mode1 = format->mode == 1 && format->sector_bytes == KILN_CD_SECTOR_BYTES;
    return raw_mode1 ? KILN_CD_MODE1_DATA_AT : KILN_CD_DATA_AT;
}

unsigned cd_verify(const TrackFormat *format, const uint8_t *sector, uint32_t lba) {
    const bool has_codes = format->mode && format->sector_bytes > KILN_CD_FORM1_BYTES;
    return has_codes ? sector_verify(sector, lba, format->mode) : 0;
}

// Spreads short sectors out in place, the last first.
static void widen(uint8_t *sectors, uint32_t lba, uint32_t count, size_t stored_bytes) {
    const bool has_subheader = stored_bytes == KILN_CD_MODE2_BYTES;
    for (size_t i = count; i-- > 0;) {
        uint8_t *sector = sectors + i * KILN_CD_SECTOR_BYTES;
        memmove(sector + (has_subheader ? KILN_CD_SUBHEADER_AT : KILN_CD_DATA_AT),
                sectors + i * stored_bytes, stored_bytes);
        sector_put_header(sector, lba + (uint32_t)i);
        if (has_subheader)
            continue;
        sector_put_subheader(sector, (Subheader){.submode = KILN_CD_DATA});
        memset(sector + KILN_CD_FORM1_EDC_AT, 0, KILN_CD_SECTOR_BYTES - KILN_CD_FORM1_EDC_AT);
    }
}

bool cd_read(const CdImage *image, uint32_t lba, uint32_t count, uint8_t *sectors) {
    for (size_t i = 0; i < image->pieces.count && count; i++) {
        const CdPiece *piece = &image->pieces.items[i];
        const uint32_t skipped = lba - piece->lba;
        if (skipped >= piece->count)
            continue;
        const uint32_t taken = KILN_MIN(count, piece->count - skipped);
        const size_t stored = piece->format->sector_bytes;
        if (!piece->source)
            memset(sectors, 0, (size_t)taken * KILN_CD_SECTOR_BYTES);
        else if (!source_read(image->job, piece->source, piece->offset + skipped * stored, sectors,
                              taken * stored))
            return false;
        else if (stored < KILN_CD_SECTOR_BYTES)
            widen(sectors, lba, taken, stored);
        sectors += (size_t)taken * KILN_CD_SECTOR_BYTES;
        lba += taken;
        count -= taken;
    }
    return !count || job_fail(image->job, image->path, "ends before LBA %u", lba);
}

typedef struct {
    const CdImage *image;
    uint32_t lba;
    size_t start, stride; // the part of each sector that is the file's
} CdFile;

static bool fetch_from_file(const void *context, uint64_t offset, void *buffer, size_t size) {
    enum { RUN = 16 };
    const CdFile *file = context;
    uint8_t sectors[RUN][KILN_CD_SECTOR_BYTES], *to = buffer;
    uint32_t lba = file->lba + (uint32_t)(offset / file->stride);
    for (size_t skip = offset % file->stride; size; lba += RUN) {
        const uint32_t count = (uint32_t)KILN_MIN(KILN_DIVIDE_UP(skip + size, file->stride), RUN);
        if (!cd_read(file->image, lba, count, (uint8_t *)sectors))
            return false;
        for (size_t i = 0; i < count; i++, skip = 0) {
            const size_t taken = KILN_MIN(size, file->stride - skip);
            memcpy(to, sectors[i] + file->start + skip, taken);
            to += taken;
            size -= taken;
        }
    }
    return true;
}

static CdFile plain_file(const CdImage *image, uint32_t lba) {
    return (CdFile){.image = image,
                    .lba = lba,
                    .start = cd_data_at(cd_track_at(image, lba)->format),
                    .stride = KILN_CD_FORM1_BYTES};
}

bool cd_read_data(const CdImage *image, uint32_t lba, size_t size, uint8_t *bytes) {
    if (!size)
        return true;
    const CdFile file = plain_file(image, lba);
    return fetch_from_file(&file, 0, bytes, size);
}

Source cd_file(const CdImage *image, const char *name, uint32_t lba, uint32_t recorded_size,
               bool whole_sectors) {
    if (!recorded_size)
        return source_in_memory(name, (KilnBytes){0});
    CdFile *file = ARENA_NEW(image->job->arena, CdFile, 1);
    *file = whole_sectors ? (CdFile){.image = image,
                                     .lba = lba,
                                     .start = KILN_CD_SUBHEADER_AT,
                                     .stride = KILN_CD_MODE2_BYTES}
                          : plain_file(image, lba);
    const uint64_t sectors = KILN_DIVIDE_UP((uint64_t)recorded_size, KILN_CD_FORM1_BYTES);
    return (Source){.path = name,
                    .size = whole_sectors ? sectors * KILN_CD_MODE2_BYTES : recorded_size,
                    .fetch = fetch_from_file,
                    .container = file};
}
