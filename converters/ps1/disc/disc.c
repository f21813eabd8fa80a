#include "converters/ps1/disc/disc.h"

#include <ctype.h>
#include <string.h>

#include "converters/base/path.h"

enum { LAST_SECTOR = KILN_CD_END_OF_FILE | KILN_CD_DATA | KILN_CD_END_OF_RECORD };

const DiscField disc_fields[DISC_IDENTIFIER_COUNT] = {
    [DISC_SYSTEM] = {"system", 8, 32},
    [DISC_VOLUME] = {"volume", 40, 32},
    [DISC_VOLUME_SET] = {"volume_set", 190, 128},
    [DISC_PUBLISHER] = {"publisher", 318, 128},
    [DISC_PREPARER] = {"data_preparer", 446, 128},
    [DISC_APPLICATION] = {"application", 574, 128},
    [DISC_COPYRIGHT] = {"copyright", 702, 37},
    [DISC_ABSTRACT] = {"abstract_file", 739, 37},
    [DISC_BIBLIOGRAPHY] = {"bibliographic_file", 776, 37},
};

static char *make_upper_case(char *text) {
    for (char *at = text; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    return text;
}

char *iso_name(Arena *arena, const char *name) {
    char *upper = text_copy(arena, name);
    size_t length = strlen(upper);
    if (length > 2 && strcmp(upper + length - 2, ";1") == 0)
        length -= 2;
    if (length > 1 && upper[length - 1] == '.' && upper[length - 2] != '.')
        length--;
    upper[length] = '\0';
    return make_upper_case(upper);
}

bool iso_name_is_valid(const char *name, bool is_directory) {
    static const char allowed[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    const char *end = name + strspn(name, allowed);
    if (*end == '.' && !is_directory)
        end += 1 + strspn(end + 1, allowed);
    return !*end && name[*name == '.'];
}

bool iso_name_is_short(const char *name, bool is_directory) {
    const size_t stem = strcspn(name, ".");
    return stem <= 8 && strlen(name + stem) <= (is_directory ? 0 : strlen(".EXT"));
}

static bool is_ascii(const char *name) {
    while (*name && (unsigned char)*name <= '~')
        name++;
    return !*name;
}

// Whether a directory's record can hold it at all.
static bool is_loosely_valid(const Disc *disc, const char *name) {
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at < ' ' || strchr("/\\;", *at))
            return false;
    return name[strspn(name, ".")] && (disc->is_project || is_ascii(name));
}

void disc_set_kind(DiscEntry *entry, DiscKind kind) {
    entry->kind = kind;
    entry->stride = kind == DISC_STREAM ? KILN_CD_MODE2_BYTES : KILN_CD_FORM1_BYTES;
    entry->subheader = kind == DISC_VIDEO
                           ? (Subheader){.channel = 1, .submode = KILN_CD_REAL_TIME | KILN_CD_DATA}
                           : (Subheader){.submode = KILN_CD_DATA};
    entry->last_submode = LAST_SECTOR;
}

bool disc_is_video(uint64_t size, KilnBytes head) {
    return size % KILN_CD_FORM1_BYTES == 0 &&
           (!size || size % KILN_CD_MODE2_BYTES || kiln_has_text(head, 0, "\x60\x01\x01\x80"));
}

void disc_set_bytes(DiscEntry *entry, KilnBytes bytes) {
    entry->bytes = bytes;
    entry->size = bytes.size;
}

DiscEntry *disc_new_entry(Arena *arena, DiscKind kind, const char *path) {
    DiscEntry *entry = ARENA_NEW(arena, DiscEntry, 1);
    entry->path = path;
    entry->name = path_name(path);
    disc_set_kind(entry, kind);
    return entry;
}

DiscEntry *disc_new_dummy(Arena *arena, uint32_t sectors, uint8_t submode) {
    DiscEntry *dummy = disc_new_entry(arena, DISC_DUMMY, "a dummy");
    dummy->sectors = sectors;
    dummy->subheader.submode = dummy->last_submode = submode;
    return dummy;
}

static DiscEntry *append(Arena *arena, Disc *disc, DiscEntry *entry) {
    entry->number = disc->entries.count;
    entry->attributes = disc_usual_attributes(disc);
    LIST_PUSH(arena, &disc->entries, entry);
    return entry;
}

DiscEntry *disc_add_dummy(Arena *arena, Disc *disc, uint32_t sectors, uint8_t submode) {
    return append(arena, disc, disc_new_dummy(arena, sectors, submode));
}

Disc *disc_new(Arena *arena, const char *origin, const IsoDate *created) {
    Disc *disc = ARENA_NEW(arena, Disc, 1);
    *disc =
        (Disc){.origin = origin,
               .identifiers = {[DISC_SYSTEM] = "PLAYSTATION", [DISC_APPLICATION] = "PLAYSTATION"},
               .created = *created,
               .minutes = DISC_USUAL_MINUTES};
    append(arena, disc, disc_new_entry(arena, DISC_DIRECTORY, ""));
    return disc;
}

void disc_set_identifier(Arena *arena, Disc *disc, DiscIdentifier field, const char *text) {
    const bool read_by_console = field == DISC_SYSTEM || field == DISC_APPLICATION;
    disc->identifiers[field] = read_by_console ? make_upper_case(text_copy(arena, text)) : text;
}

DiscAttributes disc_usual_attributes(const Disc *disc) {
    DiscAttributes usual = {.stream_attributes = DISC_STREAM_ATTRIBUTES,
                            .permissions = DISC_USUAL_PERMISSIONS};
    iso_date_put_short(usual.date, &disc->created);
    return usual;
}

DiscEntry *disc_find(const Disc *disc, const char *path) {
    const size_t *number = map_find(&disc->paths, text_bytes(path));
    return number ? disc->entries.items[*number] : NULL;
}

// NULL if the entry can go on the disc, else why not.
static const char *objection(Arena *arena, const Disc *disc, const DiscEntry *entry,
                             const char *name) {
    const bool is_directory = entry->kind == DISC_DIRECTORY;
    const bool strict = !disc->any_names && !disc->is_project;
    if (!is_loosely_valid(disc, name) || (strict && !iso_name_is_valid(name, is_directory)))
        return text_format(arena, "ISO 9660 has only A-Z, 0-9 and _%s; rename it%s",
                           is_directory ? " for a folder" : ", and one dot",
                           is_loosely_valid(disc, name) ? ", or break the rule with --any-names"
                                                        : "");
    if (strlen(name) > KILN_ISO_NAME_LIMIT)
        return text_format(arena, "it has %zu characters, and ISO 9660 holds %d; shorten it",
                           strlen(name), KILN_ISO_NAME_LIMIT);
    unsigned level = 1;
    for (const DiscEntry *above = entry->parent; above; above = above->parent)
        level++;
    if (is_directory && level > KILN_ISO_LEVEL_LIMIT)
        return "it is the eighth folder down, and ISO 9660 holds seven; move it up";
    if (strlen(entry->path) + strlen("/;1") > KILN_ISO_PATH_LIMIT)
        return "its path is longer than the 255 characters that ISO 9660 holds; shorten it";
    const DiscEntry *other = disc_find(disc, entry->path);
    if (!other)
        return NULL;
    return text_format(arena, "%s is %s too, in the upper case of a disc; rename one",
                       other->line ? text_format(arena, "the one on line %u", other->line)
                                   : other->source,
                       entry->path);
}

DiscEntry *disc_add(Job *job, Disc *disc, DiscEntry *parent, DiscKind kind, const char *name,
                    const char *source, unsigned line) {
    Arena *arena = job->arena;
    const char *upper = iso_name(arena, name);
    const char *path = path_join(arena, parent->path, upper);
    DiscEntry *existing = disc_find(disc, path);
    if (existing && kind == DISC_DIRECTORY && existing->kind == DISC_DIRECTORY &&
        is_loosely_valid(disc, upper) && (line || strcmp(existing->source, source) == 0))
        return existing;

    DiscEntry *entry = disc_new_entry(arena, kind, path);
    entry->parent = parent;
    entry->source = source;
    entry->line = line;
    const char *why = objection(arena, disc, entry, upper);
    if (why) {
        job_say(job, KILN_ERROR, line ? disc->origin : source, line,
                "the name \"%s\" cannot go on the disc: %s", name, why);
        return NULL;
    }
    if (disc->is_project && !disc->any_names &&
        (!iso_name_is_short(upper, kind == DISC_DIRECTORY) || !is_ascii(upper)))
        job_say(job, KILN_WARNING, disc->origin, line,
                "the BIOS cannot open \"%s\", which is not 8.3 in ASCII; if the game has its own "
                "file code, --any-names silences this",
                name);
    append(arena, disc, entry);
    map_add(arena, &disc->paths, text_bytes(path), entry->number);
    LIST_PUSH(arena, &parent->children, entry);
    return entry;
}
