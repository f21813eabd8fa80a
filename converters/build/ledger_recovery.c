// The ledger goes when the cache is deleted. What the last build wrote can still be told: assets.h
// names every asset, and the archives hold the bytes of all but the streams.
#include <stdlib.h>
#include <string.h>

#include "converters/base/input.h"
#include "converters/base/path.h"
#include "converters/build/fingerprint.h"
#include "converters/build/ledger.h"
#include "converters/link/link.h"

typedef struct {
    Job *job; // whose messages nobody reads
    const char *folder;
    Ledger *ledger;
    const char *header;
    Map archived; // hash, by asset name
    bool has_signatures;
} Recovery;

bool is_built_header(const Job *job, const char *path) {
    Job quiet = job_child(job, job->arena, 1);
    char opening[sizeof HEADER_OPENING] = "";
    Source source = {0};
    const bool read = job->host->examine(&quiet, path).kind == FILE_REGULAR &&
                      source_open(&quiet, path, &source) &&
                      source_read(&quiet, &source, 0, opening, sizeof opening - 1);
    source_close(&source);
    return read && strcmp(opening, HEADER_OPENING) == 0;
}

static void recover_file(const Recovery *recovery, const char *name) {
    Job *job = recovery->job;
    if (!path_stays_inside(name) || ledger_latest(recovery->ledger, name))
        return;
    const char *path = path_join(job->arena, recovery->folder, name);
    const uint64_t hash = file_hash(job, path, job->host->examine(job, path));
    const size_t *archived = map_find(&recovery->archived, text_bytes(name));
    LedgerEntry entry = {.name = name, .hash = hash, .claim = CLAIM_INHERITED};
    if (job->host->folders->signature(path) == ledger_signature(name, hash))
        entry.claim = CLAIM_WRITTEN;
    else if (archived ? *archived != (size_t)hash : recovery->has_signatures)
        return;
    ledger_add(job->arena, recovery->ledger, entry);
}

// So that an archive which someone has kept under another name is theirs.
static bool has_scene(const Recovery *recovery, const char *archive) {
    Arena *arena = recovery->job->arena;
    const char *identifier = text_identifier(arena, path_stem(arena, archive));
    return strstr(recovery->header, text_format(arena, "#define SCENE_%s ", identifier));
}

static void read_archive(Recovery *recovery, const char *name) {
    Job *job = recovery->job;
    KilnBytes file;
    KilnArchive archive;
    if (!input_bytes(job, path_join(job->arena, recovery->folder, name), &file) ||
        kiln_archive_open(file, &archive) != KILN_OK || archive.loaded_size > INPUT_LIMIT ||
        archive.loaded_size < file.size)
        return;
    const size_t capacity = archive.loaded_size;
    uint8_t *buffer = arena_resize(job->arena, (void *)file.data, capacity, 1);
    const bool unpacked = kiln_archive_unpack(buffer, file.size, capacity, &archive) == KILN_OK;
    for (uint32_t i = 0; unpacked && i < archive.count; i++) {
        const KilnArchiveEntry entry = kiln_archive_entry(&archive, i);
        map_add(job->arena, &recovery->archived, text_bytes(text_copy(job->arena, entry.name)),
                (size_t)content_hash(kiln_archive_bytes(&archive, &entry)));
    }
    arena_release(job->arena, buffer);
    if (unpacked && has_scene(recovery, name))
        recover_file(recovery, name);
}

// Undoes write_c_string(), in place. `text` starts after the opening quote.
static const char *unquoted(char *text) {
    char *to = text;
    for (const char *from = text; *from && *from != '"'; from++) {
        char octal[4] = "";
        if (*from == '\\') {
            strncat(octal, from + 1, 3);
            from += strlen(octal);
        }
        *to++ = *octal ? (char)strtol(octal, NULL, 8) : *from;
    }
    *to = '\0';
    return text;
}

// Each asset has a paragraph, which starts with its name.
static void read_header(const Recovery *recovery, char *header) {
    static const char start[] = "\n\n#define ASSET_";
    for (char *line = strstr(header, start); line;) {
        char *next = strstr(line + 1, start);
        char *quote = strchr(line, '"');
        if (quote && (!next || quote < next))
            recover_file(recovery, unquoted(quote + 1));
        line = next;
    }
}

bool ledger_recover(const Job *job, const char *folder, Ledger *ledger) {
    Job quiet = job_child(job, job->arena, 1);
    const char *path = path_join(job->arena, folder, HEADER_NAME);
    char *header;
    Texts names;
    if (!is_built_header(job, path) || !input_text(&quiet, path, &header) ||
        !input_list(&quiet, folder, &names))
        return false;
    Recovery recovery = {.job = &quiet,
                         .folder = folder,
                         .ledger = ledger,
                         .header = header,
                         .has_signatures = job->host->folders->signature(path) != NO_SIGNATURE};
    for (size_t i = 0; i < names.count; i++)
        if (path_has_extension(names.items[i], "kar"))
            read_archive(&recovery, names.items[i]);
    read_header(&recovery, text_copy(job->arena, header));
    recover_file(&recovery, HEADER_NAME);
    // The disc and the report are named in neither.
    for (size_t i = 0; i < names.count && recovery.has_signatures; i++)
        if (job->host->folders->signature(path_join(job->arena, folder, names.items[i])))
            recover_file(&recovery, names.items[i]);
    return !recovery.has_signatures;
}
