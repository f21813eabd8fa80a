#include "converters/ps1/disc/patch.h"

#include <string.h>

#include "formats/status.h"

#define MAGIC "KILNSECT"

enum {
    VERSION = 1,
    VERSION_AT = 8,
    LAYOUT_HASH_AT = 12,
    HEADER_BYTES = 20,
    SECTOR_HASH_AT = 4,
    SECTOR_AT = 12,
};

static uint64_t hash_sector(const uint8_t *sector) {
    return hash_bytes((KilnBytes){sector, KILN_CD_SECTOR_BYTES}, 0);
}

bool patch_add(Job *job, PatchWriter *writer, uint32_t lba, const uint8_t *built,
               const uint8_t *wanted) {
    if (!writer->output) {
        uint8_t header[HEADER_BYTES] = MAGIC;
        kiln_put_le32(header + VERSION_AT, VERSION);
        kiln_put_le64(header + LAYOUT_HASH_AT, writer->layout_hash);
        writer->output = output_open(job, writer->path);
        if (!output_write(job, writer->output, (KilnBytes){header, sizeof header}))
            return false;
    }
    uint8_t record[PATCH_RECORD_BYTES];
    kiln_put_le32(record, lba);
    kiln_put_le64(record + SECTOR_HASH_AT, hash_sector(built));
    memcpy(record + SECTOR_AT, wanted, KILN_CD_SECTOR_BYTES);
    return output_write(job, writer->output, (KilnBytes){record, sizeof record});
}

static bool read_record(Job *job, PatchReader *reader) {
    const uint64_t offset = reader->offset;
    reader->has_record = offset < reader->source.size;
    reader->offset += PATCH_RECORD_BYTES;
    return !reader->has_record ||
           source_read(job, &reader->source, offset, reader->record, PATCH_RECORD_BYTES);
}

bool patch_open(Job *job, const char *path, uint64_t layout_hash, PatchReader *reader) {
    uint8_t header[HEADER_BYTES];
    if (!source_open(job, path, &reader->source) ||
        !source_read(job, &reader->source, 0, header, sizeof header))
        return false;
    if (!kiln_has_text((KilnBytes){header, sizeof header}, 0, MAGIC))
        return job_fail(job, path, "is not a patch that kiln export wrote");
    if (kiln_le32(header + VERSION_AT) != VERSION)
        return job_fail(job, path, "%s", kiln_status_text(KILN_NEWER_VERSION));
    if (kiln_le64(header + LAYOUT_HASH_AT) != layout_hash) {
        job_note(job, path,
                 "is not applied, because the disc's layout has changed since its export");
        return true;
    }
    reader->offset = HEADER_BYTES;
    return read_record(job, reader);
}

bool patch_apply(Job *job, PatchReader *reader, uint32_t lba, uint32_t count, uint8_t *sectors) {
    while (reader->has_record && kiln_le32(reader->record) < lba + count) {
        if (kiln_le32(reader->record) < lba)
            return job_fail(job, reader->source.path, "is damaged: its sectors are out of order");
        uint8_t *sector =
            sectors + (size_t)(kiln_le32(reader->record) - lba) * KILN_CD_SECTOR_BYTES;
        if (hash_sector(sector) == kiln_le64(reader->record + SECTOR_HASH_AT))
            memcpy(sector, reader->record + SECTOR_AT, KILN_CD_SECTOR_BYTES);
        if (!read_record(job, reader))
            return false;
    }
    return true;
}
