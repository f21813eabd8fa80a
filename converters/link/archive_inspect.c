// info, check and export for scene archives.
#include <libdeflate.h>

#include "converters/base/format.h"
#include "converters/base/json.h"
#include "converters/base/output.h"
#include "converters/base/path.h"
#include "converters/common/linking/kind.h"
#include "converters/link/archive_write.h"
#include "formats/lz4.h"

static bool recognise(KilnBytes head, uint64_t size) {
    (void)size;
    return kiln_has_text(head, 0, KILN_ARCHIVE_MAGIC);
}

static KilnStatus open_whole(KilnBytes file, KilnArchive *archive) {
    const KilnStatus status = kiln_archive_open(file, archive);
    if (status != KILN_OK)
        return status;
    if (archive->loaded_size > 2 * ARCHIVE_LIMIT)
        return KILN_DAMAGED;
    return archive->file_size > file.size ? KILN_TRUNCATED : KILN_OK;
}

static bool open_source(Job *job, const Source *source, KilnBytes *file, KilnArchive *archive) {
    if (!source_bytes(job, source, file))
        return false;
    const KilnStatus status = open_whole(*file, archive);
    return status == KILN_OK || job_fail(job, source->path, "%s", kiln_status_text(status));
}

static KilnStatus extract(Arena *arena, KilnBytes file, const KilnArchiveEntry *entry,
                          KilnBytes *bytes) {
    const KilnBytes stored = kiln_slice(file, entry->offset, entry->stored_size);
    *bytes = stored;
    if (libdeflate_crc32(0, stored.data, stored.size) != entry->crc)
        return KILN_BAD_CHECKSUM;
    if (entry->stored_size == entry->size)
        return KILN_OK;
    uint8_t *unpacked = arena_resize(arena, NULL, entry->size, 1);
    *bytes = (KilnBytes){unpacked, entry->size};
    return kiln_lz4_unpack(stored, unpacked, entry->size);
}

static bool check(Job *job, const Source *source, Findings *findings) {
    KilnBytes file;
    KilnArchive archive;
    if (!source_bytes(job, source, &file))
        return false;
    KilnStatus status = open_whole(file, &archive);
    if (status != KILN_OK) {
        kiln_report(&findings->checker, KILN_ERROR, "archive-directory", "%s",
                    kiln_status_text(status));
        return true;
    }
    const char *const outer = findings->owner;
    for (uint32_t i = 0; i < archive.count; i++) {
        const KilnArchiveEntry entry = kiln_archive_entry(&archive, i);
        findings->owner = path_join(findings->arena, outer ? outer : "", entry.name);
        if (!path_stays_inside(entry.name))
            kiln_report(&findings->checker, KILN_ERROR, "archive-name",
                        "has a name that leads out of its folder");
        KilnBytes bytes;
        status = extract(job->arena, file, &entry, &bytes);
        if (status != KILN_OK)
            kiln_report(&findings->checker, KILN_ERROR, "archive-entry", "%s",
                        kiln_status_text(status));
        else if (entry.kind != KILN_ASSET_FILE)
            format_check_member(entry.name, bytes, findings);
    }
    findings->owner = outer;
    return true;
}

static bool describe(Job *job, const Source *source, cJSON *facts) {
    KilnBytes file;
    KilnArchive archive;
    if (!open_source(job, source, &file, &archive))
        return false;
    const uint32_t sectors = KILN_DIVIDE_UP(archive.file_size, KILN_ARCHIVE_SECTOR);
    cJSON_AddNumberToObject(facts, "sectors", sectors);
    cJSON_AddNumberToObject(facts, "loaded_bytes", archive.loaded_size);
    cJSON *entries = cJSON_AddArrayToObject(facts, "entries");
    for (uint32_t i = 0; i < archive.count; i++) {
        const KilnArchiveEntry entry = kiln_archive_entry(&archive, i);
        cJSON *row = json_append_object(entries);
        cJSON_AddStringToObject(row, "name", entry.name);
        cJSON_AddStringToObject(row, "kind", asset_kind(entry.kind)->name);
        cJSON_AddNumberToObject(row, "bytes", entry.size);
        cJSON_AddNumberToObject(row, "stored_bytes", entry.stored_size);
        cJSON_AddNumberToObject(row, "offset", entry.offset);
        cJSON_AddNumberToObject(row, "sound_address", entry.address);
    }
    return true;
}

static bool export(Job *job, const Source *source, const ExportSettings *settings) {
    KilnBytes file;
    KilnArchive archive;
    if (!open_source(job, source, &file, &archive) || !output_directory(job, settings->output))
        return false;
    for (uint32_t i = 0; i < archive.count; i++) {
        const KilnArchiveEntry entry = kiln_archive_entry(&archive, i);
        if (!path_stays_inside(entry.name))
            return job_fail(job, source->path, "holds \"%s\", which would land outside %s",
                            entry.name, settings->output);
        KilnBytes bytes;
        const KilnStatus status = extract(job->arena, file, &entry, &bytes);
        if (status != KILN_OK)
            return job_fail(job, source->path, "its %s %s", entry.name, kiln_status_text(status));
        if (!output_bytes(job, path_join(job->arena, settings->output, entry.name), bytes))
            return false;
    }
    return true;
}

const Format archive_format = {
    .name = "scene archive",
    .extensions = "kar",
    .recognise = recognise,
    .check_source = check,
    .describe = describe,
    .export = export,
};
