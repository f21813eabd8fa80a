#include "converters/base/format.h"

#include <errno.h>

#include "converters/base/path.h"

// A row for each `const Format NAME_format`. When the content of a file with a strange name fits
// several, the first wins, so those with a weak magic number or none come last.
#define FORMAT_TABLE(ROW)                                                                          \
    ROW(actor)                                                                                     \
    ROW(adp)                                                                                       \
    ROW(archive)                                                                                   \
    ROW(bitmap)                                                                                    \
    ROW(card)                                                                                      \
    ROW(font)                                                                                      \
    ROW(gs_packet)                                                                                 \
    ROW(level)                                                                                     \
    ROW(pcm)                                                                                       \
    ROW(psexe)                                                                                     \
    ROW(sep)                                                                                       \
    ROW(seq)                                                                                       \
    ROW(sprites)                                                                                   \
    ROW(tilemap)                                                                                   \
    ROW(tim2)                                                                                      \
    ROW(vab)                                                                                       \
    ROW(vag)                                                                                       \
    ROW(str)                                                                                       \
    ROW(cd_image)                                                                                  \
    ROW(cd_named)                                                                                  \
    ROW(dd)                                                                                        \
    ROW(tim)                                                                                       \
    ROW(tmd)                                                                                       \
    ROW(xa)                                                                                        \
    ROW(bs)                                                                                        \
    ROW(icon)                                                                                      \
    ROW(spu)                                                                                       \
    ROW(vb)

#define DECLARE(name) extern const Format name##_format;
#define ADDRESS(name) &name##_format,
FORMAT_TABLE(DECLARE)
static const Format *const formats[] = {FORMAT_TABLE(ADDRESS) NULL};

enum { MEMBER_DEPTH_LIMIT = 3 };

// The first format that fits the name, the content or both; a NULL argument fits anything.
static const Format *first_match(const char *name, const KilnBytes *head, uint64_t size) {
    for (const Format *const *row = formats; *row; row++) {
        const Format *format = *row;
        if ((!name || path_has_extension(name, format->extensions)) &&
            (!head || (format->recognise && format->recognise(*head, size))))
            return format;
    }
    return NULL;
}

static bool identify(Job *job, const Source *source, const Format **format, bool *by_name_alone) {
    uint8_t buffer[FORMAT_HEAD_BYTES];
    const KilnBytes head = {buffer, KILN_MIN(source->size, sizeof buffer)};
    if (!source_read(job, source, 0, buffer, head.size))
        return false;
    if (!source->size)
        return job_fail(job, source->path, "is empty");
    const Format *named = first_match(source->path, NULL, 0);
    // A format with no magic number may start with any bytes, another format's magic included.
    *format = named && !named->recognise ? named : first_match(source->path, &head, source->size);
    if (!*format)
        *format = first_match(NULL, &head, source->size);
    *by_name_alone = !*format;
    if (!*format)
        *format = named;
    return *format || job_fail(job, source->path,
                               "is not a console file that Kiln knows; kiln-info(1) lists them");
}

bool format_identify(Job *job, const Source *source, const Format **format) {
    bool by_name_alone;
    return identify(job, source, format, &by_name_alone);
}

bool format_check(Job *job, const Format *format, const Source *source, Findings *findings) {
    if (format->check_source)
        return format->check_source(job, source, findings);
    KilnBytes bytes;
    if (!source_bytes(job, source, &bytes))
        return false;
    format->check_bytes(bytes, &findings->checker);
    return true;
}

bool format_claims(const char *name) {
    // On a disc these extensions mean any binary or text file, not a disc within the disc.
    return !path_has_extension(name, "bin iso img cue") && first_match(name, NULL, 0);
}

// A member is checked by its own bytes alone: it has no neighbours on the host's disk.
static FileInfo examine_nothing(Job *job, const char *path) {
    (void)job, (void)path;
    return (FileInfo){0};
}

static int list_nothing(Job *job, const char *directory, Texts *names) {
    (void)job, (void)directory, (void)names;
    return ENOENT;
}

static int open_nothing(Job *job, const char *path, int *handle, FileInfo *info) {
    (void)job, (void)path, (void)info;
    *handle = -1;
    return ENOENT;
}

typedef struct {
    Source source;
    Findings *findings;
} Member;

static bool check_member(Job *job, void *context) {
    const Member *member = context;
    const Format *format;
    bool by_name_alone;
    if (!identify(job, &member->source, &format, &by_name_alone))
        return false;
    // Games pack or encrypt their files and keep the extensions.
    if (by_name_alone)
        kiln_report(&member->findings->checker, KILN_WARNING, "member-unknown",
                    "is named as %s but does not start as that, so it is not checked",
                    format->name);
    return by_name_alone || format_check(job, format, &member->source, member->findings);
}

void format_check_member(const char *name, KilnBytes bytes, Findings *findings) {
    const Source source = source_in_memory(name, bytes);
    format_check_member_source(&source, findings);
}

void format_check_member_source(const Source *source, Findings *findings) {
    static const Host no_files = {
        .examine = examine_nothing, .list = list_nothing, .open = open_nothing};
    const char *name = source->path;
    if (!source->size || !format_claims(name) || findings->depth == MEMBER_DEPTH_LIMIT)
        return;
    Arena arena = {0};
    Job job = {.arena = &arena, .host = &no_files};
    Member member = {*source, findings};
    const char *const owner = findings->owner;
    findings->depth++;
    job_run(&job, name, check_member, &member);
    findings->depth--;
    findings->owner = owner;
    findings_adopt_messages(findings, &job, 0, name);
    arena_free(&arena);
}
