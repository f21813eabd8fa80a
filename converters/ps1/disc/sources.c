#include "converters/ps1/disc/sources.h"

#include <string.h>

#include "converters/base/findings.h"
#include "converters/common/elf.h"
#include "converters/ps1/disc/bios.h"
#include "converters/ps1/disc/psexe_convert.h"
#include "formats/psexe.h"

enum { SECTORS_SNIFFED = 4 };

bool disc_read_head(Job *job, DiscEntry *entry, size_t size, KilnBytes *head) {
    Source source = source_in_memory(entry->source, entry->bytes);
    if (!entry->bytes.data && !source_open(job, entry->source, &source))
        return false;
    entry->size = source.size;
    size = KILN_MIN(size, source.size);
    uint8_t *buffer = arena_resize(job->arena, NULL, size, 1);
    *head = (KilnBytes){buffer, size};
    const bool read = source_read(job, &source, 0, buffer, size);
    source_close(&source);
    return read;
}

bool disc_measure_file(Job *job, DiscEntry *entry) {
    if (entry->bytes.data)
        return true;
    const FileInfo info = input_examine(job, entry->source);
    entry->size = info.size;
    return info.kind == FILE_REGULAR ||
           job_fail(job, entry->source, "%s",
                    info.kind == FILE_ABSENT ? "does not exist" : "is not a plain file");
}

// --- Streams ---------------------------------------------------------------------------------

static bool has_subheaders(KilnBytes head) {
    uint8_t submodes = 0;
    for (size_t at = 0; kiln_has(head, at, 2 * sizeof(Subheader)); at += KILN_CD_MODE2_BYTES) {
        if (memcmp(head.data + at, head.data + at + sizeof(Subheader), sizeof(Subheader)) != 0)
            return false;
        submodes |= head.data[at + offsetof(Subheader, submode)];
    }
    return submodes;
}

static bool has_raw_sectors(const DiscEntry *entry, KilnBytes head, size_t skip) {
    return kiln_has(head, skip, KILN_CD_SECTOR_BYTES) && sector_resembles_data(head.data + skip) &&
           (entry->size - skip) % KILN_CD_SECTOR_BYTES == 0;
}

static void make_stream(DiscEntry *entry, KilnBytes head, uint32_t skip, uint32_t stride) {
    disc_set_kind(entry, DISC_STREAM);
    entry->skip = skip;
    entry->stride = stride;
    entry->subheader.file = head.data[skip + stride - KILN_CD_MODE2_BYTES];
}

static bool settle_stream(Job *job, DiscEntry *entry, KilnBytes head, bool must) {
    const bool riff = kiln_has_text(head, 0, "RIFF");
    const uint32_t skip = riff && kiln_has_text(head, 8, "CDXA") ? KILN_CD_RIFF_BYTES : 0;
    const bool in_mode2 = entry->size && entry->size % KILN_CD_MODE2_BYTES == 0;
    disc_set_kind(entry, DISC_DATA);
    if (has_raw_sectors(entry, head, skip)) {
        make_stream(entry, head, skip, KILN_CD_SECTOR_BYTES);
    } else if (in_mode2 && has_subheaders(head)) {
        make_stream(entry, head, 0, KILN_CD_MODE2_BYTES);
    } else if (!must) {
        return true;
    } else if (riff) {
        return job_fail(job, entry->source, "is a WAV, not an XA stream; convert it with kiln xa");
    } else if (disc_is_video(entry->size, head)) {
        disc_set_kind(entry, DISC_VIDEO);
    } else if (in_mode2) {
        job_warn(job, entry->source,
                 "does not start its sectors with subheaders, as a stream does");
        make_stream(entry, head, 0, KILN_CD_MODE2_BYTES);
    } else {
        return job_fail(job, entry->source,
                        "is not a stream: its size is no multiple of 2336, 2352 or 2048 bytes");
    }
    return true;
}

bool disc_measure_stream(Job *job, DiscEntry *entry, bool must) {
    KilnBytes head;
    if (!disc_measure_file(job, entry) ||
        !disc_read_head(job, entry, SECTORS_SNIFFED * KILN_CD_MODE2_BYTES, &head))
        return false;
    const bool settled = settle_stream(job, entry, head, must);
    arena_release(job->arena, head.data);
    return settled;
}

bool disc_load_license(Job *job, Disc *disc, const char *path) {
    DiscEntry file = {.source = path};
    if (!disc_read_head(job, &file, DISC_LICENSE_BYTES, &disc->license))
        return false;
    if (file.size < DISC_LICENSE_BYTES || file.size % KILN_CD_MODE2_BYTES)
        return job_fail(job, path, "is not a licence file, which has %d bytes: 12 sectors of 2336",
                        DISC_LICENSE_BYTES);
    return true;
}

// --- Booting ---------------------------------------------------------------------------------

// Passes on what a checker found, and gives whether the build may go on.
static bool relay(Job *job, const char *path, const Findings *findings, bool strict) {
    for (size_t i = 0; i < findings->kept.count; i++) {
        const Finding *finding = &findings->kept.items[i];
        if (finding->severity == KILN_ERROR && strict)
            return job_fail(job, path, "%s", finding->text);
        if (finding->severity != KILN_NOTE)
            job_warn(job, path, "%s", finding->text);
    }
    return true;
}

static bool load_whole(Job *job, DiscEntry *entry) {
    return entry->bytes.data || input_bytes(job, entry->source, &entry->bytes);
}

static bool drop_byte_order_mark(Job *job, DiscEntry *config, KilnBytes *head) {
    if (!bios_config_has_byte_order_mark(*head))
        return true;
    char *text;
    if (!load_whole(job, config))
        return false;
    const Source source = source_in_memory(config->source, config->bytes);
    if (!source_text(job, &source, &text))
        return false;
    *head = text_bytes(text);
    disc_set_bytes(config, *head);
    return true;
}

const char *disc_default_boot_path(const Disc *disc) {
    return disc_find(disc, BIOS_DEFAULT_PROGRAM) ? BIOS_DEFAULT_PROGRAM : NULL;
}

bool disc_find_boot_path(Job *job, Disc *disc, bool strict, const char **path) {
    DiscEntry *config = disc_find(disc, BIOS_CONFIG_NAME);
    if (!config || config->kind != DISC_DATA) {
        *path = disc_default_boot_path(disc);
        return true;
    }
    config->boots = true;
    KilnBytes head;
    if (!disc_read_head(job, config, BIOS_CONFIG_BYTES, &head) ||
        !drop_byte_order_mark(job, config, &head))
        return false;
    Findings findings = findings_new(job->arena);
    *path = bios_read_config(job->arena, head, &findings.checker);
    return relay(job, config->source, &findings, strict);
}

static bool convert_elf(Job *job, DiscEntry *program) {
    if (!load_whole(job, program))
        return false;
    KilnBytes file = program->bytes;
    if (!psexe_from_elf(job, program->source, &file))
        return false;
    disc_set_bytes(program, file);
    return true;
}

bool disc_prepare_program(Job *job, DiscEntry *program, bool strict) {
    program->boots = true;
    KilnBytes head;
    if (!disc_read_head(job, program, KILN_PSEXE_HEADER_BYTES, &head))
        return false;
    const bool is_elf = elf_recognise(head);
    if (is_elf && !convert_elf(job, program))
        return false;
    Findings findings = findings_new(job->arena);
    kiln_psexe_check(is_elf ? program->bytes : head, program->size, &findings.checker);
    return relay(job, program->source, &findings, strict || is_elf);
}

bool disc_fail_without_program(Job *job, const Disc *disc, const char *path) {
    const DiscEntry *config = disc_find(disc, BIOS_CONFIG_NAME);
    return job_fail(job, config ? config->source : disc->origin,
                    "boots %s, which no directory of the disc lists as a data file; add it, or "
                    "change the BOOT line",
                    path);
}
