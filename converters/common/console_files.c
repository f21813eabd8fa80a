#include "converters/common/console_files.h"

#include "converters/base/format.h"
#include "converters/base/path.h"
#include "converters/common/exclusions.h"

typedef struct {
    Job *job;
    Texts *files;
    Map folders; // by identity, since links may lead round in a circle
} Search;

static bool starts_as_its_format(Job *job, void *path) {
    uint8_t buffer[FORMAT_HEAD_BYTES];
    Source source;
    const Format *format;
    if (!source_open(job, path, &source) || !format_identify(job, &source, &format))
        return false;
    const KilnBytes head = {buffer, KILN_MIN(source.size, sizeof buffer)};
    return source_read(job, &source, 0, buffer, head.size) && format->recognise &&
           path_has_extension(path, format->extensions) && format->recognise(head, source.size);
}

// Any data may be called .bin, and an image that has a cue sheet is checked through that.
static bool is_console_file(Job *job, char *path) {
    if (format_claims(path) || path_has_extension(path, "cue"))
        return true;
    if (!path_has_extension(path, "bin img iso") ||
        input_examine(job, path_with_extension(job->arena, path, "cue")).kind != FILE_ABSENT)
        return false;
    const size_t said = job->messages.count;
    const bool is_image =
        path_has_extension(path, "iso") || job_run_apart(job, path, starts_as_its_format, path);
    job->messages.count = said;
    return is_image;
}

static bool search_folder(Search *search, const char *folder, FileInfo identity) {
    Job *job = search->job;
    const FileInfo *kept = arena_copy(job->arena, &identity, sizeof identity);
    Texts names = {0};
    if (map_add(job->arena, &search->folders, file_identity(kept), 0) &&
        !input_list(job, folder, &names))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        char *path = path_join(job->arena, folder, names.items[i]);
        const FileInfo info = input_examine(job, path);
        if (is_excluded(NULL, names.items[i], info))
            continue;
        if (info.kind == FILE_DIRECTORY && !search_folder(search, path, info))
            return false;
        if (info.kind == FILE_REGULAR && is_console_file(job, path))
            LIST_PUSH(job->arena, search->files, path);
    }
    return true;
}

bool console_files_add(Job *job, const char *path, Texts *files) {
    const FileInfo info = job->host->examine(job, path);
    const size_t known = files->count;
    if (info.kind != FILE_DIRECTORY)
        LIST_PUSH(job->arena, files, path);
    else if (!search_folder(&(Search){.job = job, .files = files}, path, info))
        return false;
    return files->count > known ||
           job_fail(job, path, "holds no console file that Kiln knows; kiln-info(1) lists them");
}
