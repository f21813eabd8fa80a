#include "converters/ps1/disc/listing.h"

#include <string.h>

#include "converters/base/path.h"
#include "converters/ps1/disc/bios.h"
#include "converters/ps1/disc/cue.h"
#include "converters/ps1/disc/metadata.h"

// The way from a folder to a file, or NULL if the names alone do not tell it.
static const char *path_between(Arena *arena, const char *folder, const char *file) {
    const char *from = text_format(arena, "%s/", path_normalise(arena, folder));
    const char *to = path_normalise(arena, file);
    if (!*folder || strcmp(from, "./") == 0)
        return to;
    const size_t root = path_root_length(to);
    if (root != path_root_length(from) || text_order_any_case(from, to, root) != 0)
        return root ? to : NULL;
    while (*from) {
        const size_t length = strcspn(from, "/") + 1;
        if (strncmp(from, to, length) != 0)
            break;
        from += length;
        to += length;
    }
    if (strncmp(from, "../", 3) == 0)
        return NULL;
    for (; *from; from += strcspn(from, "/") + 1)
        to = text_format(arena, "../%s", to);
    return to;
}

bool disc_write_cue_file(Job *job, KilnWriter *cue, const char *cue_path, const char *file,
                         const char *type) {
    Arena *arena = job->arena;
    const char *folder = path_directory(arena, cue_path);
    const char *name = strcmp(folder, path_directory(arena, file)) == 0
                           ? path_name(file)
                           : path_between(arena, folder, file);
    if (!name)
        return job_fail(job, cue_path, "cannot name %s from there; put it beside the image", file);
    if (strpbrk(name, "\"\r\n"))
        return job_fail(job, file,
                        "cannot be named in a cue sheet, which has no way to write a quotation "
                        "mark or a line break; choose another name");
    write_format(cue, "FILE \"%s\" %s\r\n", name, type);
    return true;
}

bool disc_is_iso(const char *image) {
    return path_has_extension(image, "iso");
}

const char *disc_track_path(Arena *arena, const Disc *disc, const char *image, size_t track) {
    if (!disc->split || !disc->tracks.count)
        return image;
    const char *name = text_format(arena, "%s (Track %02zu).%s", path_stem(arena, image), track,
                                   path_extension(image));
    return path_join(arena, path_directory(arena, image), name);
}

bool disc_cue_sheet(Job *job, const Disc *disc, const char *image, const char *cue_path,
                    KilnBytes *cue) {
    Arena *arena = job->arena;
    KilnWriter text = arena_writer(arena);
    if (!disc_write_cue_file(job, &text, cue_path, disc_track_path(arena, disc, image, 1),
                             "BINARY"))
        return false;
    write_format(&text, "  TRACK 01 %s\r\n    INDEX 01 00:00:00\r\n",
                 disc_is_iso(image) ? "MODE1/2048" : "MODE2/2352");
    for (size_t i = 0; i < disc->tracks.count; i++) {
        const DiscTrack *track = &disc->tracks.items[i];
        const size_t number = i + DISC_FIRST_AUDIO_TRACK;
        const uint32_t start = disc->split ? 0 : track->lba - track->gap;
        if (disc->split &&
            !disc_write_cue_file(job, &text, cue_path, disc_track_path(arena, disc, image, number),
                                 "BINARY"))
            return false;
        write_format(&text, "  TRACK %02zu AUDIO\r\n", number);
        if (track->gap)
            write_format(&text, "    INDEX 00 %s\r\n", cue_time(start).text);
        write_format(&text, "    INDEX 01 %s\r\n", cue_time(start + track->gap).text);
    }
    *cue = kiln_written(&text);
    return true;
}

static bool is_file(const DiscEntry *entry) {
    return entry->kind != DISC_DIRECTORY && entry->kind != DISC_DUMMY;
}

static int by_lba(const void *a, const void *b) {
    const DiscEntry *first = *(DiscEntry *const *)a, *second = *(DiscEntry *const *)b;
    return first->lba != second->lba ? ORDER(first->lba, second->lba)
                                     : ORDER(first->number, second->number);
}

static void write_row(KilnWriter *text, uint32_t lba, uint32_t sectors, uint64_t bytes,
                      const char *kind, const char *name) {
    write_format(text, "%7u  %s  %7u  %10llu  %-6s %s\n", lba,
                 cue_time(lba + KILN_CD_LEAD_SECTORS).text, sectors, (unsigned long long)bytes,
                 kind, name);
}

KilnBytes disc_listing(Arena *arena, const Disc *disc) {
    static const char *const kinds[] = {
        [DISC_DIRECTORY] = "dir", [DISC_DATA] = "data",     [DISC_STREAM] = "mixed",
        [DISC_VIDEO] = "video",   [DISC_AUDIO_LINK] = "da", [DISC_DUMMY] = "dummy"};
    DiscEntries rows = {0};
    for (size_t i = 0; i < disc->entries.count; i++)
        LIST_PUSH(arena, &rows, disc->entries.items[i]);
    LIST_SORT(&rows, by_lba);
    KilnWriter text = arena_writer(arena);
    write_format(&text, "    LBA  Address   Sectors       Bytes  Type   Name\n");
    for (size_t i = 0; i < rows.count; i++) {
        const DiscEntry *entry = rows.items[i];
        write_row(&text, entry->lba, entry->sectors, metadata_recorded_size(entry),
                  kinds[entry->kind],
                  entry->kind == DISC_DUMMY ? "-" : text_format(arena, "/%s", entry->path));
    }
    for (size_t i = 0; i < disc->tracks.count; i++) {
        const DiscTrack *track = &disc->tracks.items[i];
        write_row(&text, track->lba, track->sectors,
                  (uint64_t)track->sectors * KILN_CD_SECTOR_BYTES, "audio",
                  text_format(arena, "track %zu", i + DISC_FIRST_AUDIO_TRACK));
    }
    return kiln_written(&text);
}

KilnBytes disc_header(Arena *arena, const Disc *disc, bool with_folders) {
    DiscEntries files = {0};
    Texts paths = {0};
    for (size_t i = 0; i < disc->entries.count; i++) {
        DiscEntry *entry = disc->entries.items[i];
        if (is_file(entry)) {
            LIST_PUSH(arena, &files, entry);
            LIST_PUSH(arena, &paths, with_folders ? entry->path : entry->name);
        }
    }
    const char **names = text_identifiers(arena, paths.items, paths.count);
    KilnWriter text = arena_writer(arena);
    write_format(&text, "/* Where each file is on the disc. Written by kiln disc. */\n"
                        "#ifndef KILN_DISC_LBAS_H\n#define KILN_DISC_LBAS_H\n");
    for (size_t i = 0; i < files.count; i++) {
        const DiscEntry *file = files.items[i];
        write_format(&text, "\n#define LBA_%s %u\n#define SECTORS_%s %u\n#define BYTES_%s %u\n",
                     names[i], file->lba, names[i], file->sectors, names[i],
                     metadata_recorded_size(file));
        if (file->kind == DISC_AUDIO_LINK)
            write_format(&text, "#define TRACK_%s %zu\n", names[i],
                         file->track + DISC_FIRST_AUDIO_TRACK);
    }
    for (size_t i = 0; i < disc->tracks.count; i++)
        write_format(&text, "\n#define AUDIO_%02zu_LBA %u\n#define AUDIO_%02zu_SECTORS %u\n",
                     i + DISC_FIRST_AUDIO_TRACK, disc->tracks.items[i].lba,
                     i + DISC_FIRST_AUDIO_TRACK, disc->tracks.items[i].sectors);
    write_format(&text, "\n#endif\n");
    return kiln_written(&text);
}

void disc_state_facts(const Disc *disc, cJSON *facts) {
    size_t files = 0;
    for (size_t i = 0; i < disc->entries.count; i++) {
        const DiscEntry *entry = disc->entries.items[i];
        files += is_file(entry);
        if (entry->boots && strcmp(entry->path, BIOS_CONFIG_NAME) != 0)
            cJSON_AddStringToObject(facts, "boots", entry->path);
    }
    cJSON_AddNumberToObject(facts, "files", (double)files);
    cJSON_AddNumberToObject(facts, "tracks", (double)disc->tracks.count + 1);
    cJSON_AddNumberToObject(facts, "sectors", disc->sectors);
    cJSON_AddNumberToObject(facts, "free_sectors",
                            disc->minutes * DISC_SECTORS_PER_MINUTE - disc->sectors);
    cJSON_AddStringToObject(facts, "length", cue_time(disc->sectors).text);
}
