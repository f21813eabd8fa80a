// Finds the sources. A link gives what a copy would, so a file is known by its name, not its inode.
#include <string.h>

#include "converters/base/input.h"
#include "converters/base/path.h"
#include "converters/build/fingerprint.h"
#include "converters/build/folder.h"
#include "converters/link/link.h"

// A folder that is being read, inside `parent`.
typedef struct OpenFolder {
    const char *path;
    const char *real; // ends in '/'
    unsigned depth;
    const struct OpenFolder *parent;
} OpenFolder;

typedef struct {
    Job *job;
    const ArtFolders *arts;
    const char *real_output;
    size_t art;
    size_t folder_count;
    SourceFiles *sources;
} Walk;

const char *real_folder(const Job *job, const char *path) {
    return path_join(job->arena, job->host->folders->real_path(job->arena, *path ? path : "."), "");
}

static bool was_built_into(Job *job, const char *path) {
    return job->host->examine(job, path_join(job->arena, path, PRIVATE_FOLDER)).kind !=
               FILE_ABSENT ||
           is_built_header(job, path_join(job->arena, path, HEADER_NAME));
}

static bool may_enter(const Walk *walk, const OpenFolder *folder) {
    for (const OpenFolder *outer = folder->parent; outer; outer = outer->parent)
        if (text_starts_with(outer->real, folder->real)) // a loop
            return false;
    for (size_t i = 0; i < walk->arts->count; i++)
        if (strcmp(folder->real, walk->arts->items[i].real) == 0)
            return false;
    return strcmp(folder->real, walk->real_output) != 0 && !was_built_into(walk->job, folder->path);
}

static bool walk_folder(Walk *walk, const OpenFolder *folder) {
    Job *job = walk->job;
    const char *art = walk->arts->items[walk->art].path;
    Texts names = {0};
    if (folder->depth > FOLDER_DEPTH_LIMIT)
        return job_fail(job, folder->path, "lies more than %d folders deep", FOLDER_DEPTH_LIMIT);
    if (++walk->folder_count > FOLDER_LIMIT)
        return job_fail(job, art, "holds more than %d folders, counting each link to one",
                        FOLDER_LIMIT);
    if (!input_list(job, folder->path, &names))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        if (names.items[i][0] == '.')
            continue;
        const char *path = path_join(job->arena, folder->path, names.items[i]);
        const FileInfo info = job->host->examine(job, path);
        if (info.kind == FILE_DIRECTORY) {
            const OpenFolder inner = {.path = path,
                                      .real = real_folder(job, path),
                                      .depth = folder->depth + 1,
                                      .parent = folder};
            if (may_enter(walk, &inner) && !walk_folder(walk, &inner))
                return false;
        }
        // A dangling link counts as a file, so that it is an error if it is named like an asset.
        if (info.kind == FILE_REGULAR || info.kind == FILE_ABSENT)
            LIST_PUSH(job->arena, walk->sources,
                      (SourceFile){.name = path + strlen(art), .path = path, .info = info});
        if (walk->sources->count > SOURCE_LIMIT)
            return job_fail(job, art, "holds more than %d files", SOURCE_LIMIT);
    }
    return true;
}

static int by_name(const void *left, const void *right) {
    const SourceFile *a = left, *b = right;
    int order = text_order_any_case(a->name, b->name, SIZE_MAX);
    if (!order)
        order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->path, b->path);
}

bool sources_walk(Job *job, const ArtFolders *arts, const char *output, SourceFiles *sources) {
    Walk walk = {
        .job = job, .arts = arts, .real_output = real_folder(job, output), .sources = sources};
    for (; walk.art < arts->count; walk.art++) {
        const ArtFolder *art = &arts->items[walk.art];
        if (!walk_folder(&walk, &(OpenFolder){.path = art->path, .real = art->real}))
            return false;
    }
    LIST_SORT(sources, by_name);
    return true;
}

// --- Finding one again

// The source that `path` names, if that starts with `art`. Letter case may differ, if the file
// system ignores it.
static SourceFile *find_under(const SourceFiles *sources, const char *art, const char *path,
                              const FileInfo *info) {
    if (!text_starts_with(path, art))
        return NULL;
    const char *name = path + strlen(art);
    SourceFile *found = NULL;
    for (size_t i = sources_first_from(sources, name, SIZE_MAX);
         i < sources->count && text_same_any_case(sources->items[i].name, name); i++) {
        SourceFile *source = &sources->items[i];
        const KilnBytes identity = file_identity(&source->info);
        if (memcmp(identity.data, file_identity(info).data, identity.size) == 0 &&
            (!found || strcmp(source->name, name) == 0))
            found = source;
    }
    return found;
}

const char *sources_true_name(const Job *job, const char *path) {
    return path_join(job->arena, real_folder(job, path_directory(job->arena, path)),
                     path_name(path));
}

SourceFile *sources_find(Job *job, const ArtFolders *arts, const SourceFiles *sources,
                         const char *path) {
    const FileInfo info = examine_once(job, path);
    if (info.kind != FILE_REGULAR)
        return NULL;
    SourceFile *found = NULL;
    for (const ArtFolder *art = arts->items; art < arts->items + arts->count && !found; art++)
        found = find_under(sources, art->path, path, &info);
    if (found)
        return found;
    const char *plain = path_normalise(job->arena, path);
    const char *true_name = sources_true_name(job, path);
    for (const ArtFolder *art = arts->items; art < arts->items + arts->count && !found; art++) {
        const char *plain_art = path_join(job->arena, path_normalise(job->arena, art->path), "");
        found = find_under(sources, plain_art, plain, &info);
        if (!found)
            found = find_under(sources, art->real, plain, &info);
        if (!found)
            found = find_under(sources, art->real, true_name, &info);
    }
    return found;
}
