#include "converters/n64dd/disk/plan.h"

#include <string.h>

#include "converters/base/path.h"

void dd_add_file(Arena *arena, DdItems *items, const char *name, const char *path) {
    LIST_PUSH(
        arena, items,
        (DdItem){.name = text_copy(arena, name), .path = text_copy(arena, path), .lba = DD_ANY});
}

bool dd_check_count(Job *job, const char *path, const DdItems *items) {
    return items->count <= KILN_DD_MOST_ENTRIES ||
           job_fail(job, path,
                    "has more than %d files, the most that a disk lists; pack them into archives",
                    KILN_DD_MOST_ENTRIES);
}

bool dd_add_folder(Job *job, DdItems *items, const char *prefix, const char *folder,
                   const Exclusions *exclusions) {
    Texts names;
    if (!input_list(job, folder, &names))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *path = path_join(job->arena, folder, names.items[i]);
        const char *name = path_join(job->arena, prefix, names.items[i]);
        const FileInfo info = job->host->examine(job, path);
        if (is_excluded(exclusions, names.items[i], info))
            continue;
        job_depend(job, path, info);
        if (info.kind == FILE_ABSENT)
            return job_fail(job, path, "is a link that leads nowhere, or round in a ring");
        if (info.kind != FILE_DIRECTORY)
            LIST_PUSH(job->arena, items,
                      (DdItem){.name = name, .path = path, .lba = DD_ANY, .info = info});
        else if (!dd_add_folder(job, items, name, path, exclusions))
            return false;
        if (!dd_check_count(job, folder, items))
            return false;
    }
    return true;
}

static const char *name_problem(const char *name) {
    if (strlen(name) > KILN_DD_LONGEST_NAME)
        return "is longer than 255 bytes";
    return path_stays_inside(name) ? NULL : "has an empty part, or \".\" or \"..\"";
}

bool dd_check_names(Job *job, const char *path, const DdItems *items) {
    if (!dd_check_count(job, path, items))
        return false;
    Map names = {0};
    for (size_t i = 0; i < items->count; i++) {
        const DdItem *item = &items->items[i];
        const char *problem = name_problem(item->name);
        if (!problem && !map_add(job->arena, &names, text_bytes(item->name), i))
            problem = "is used twice";
        if (problem)
            return job_fail_at(job, path, item->line, "the name \"%s\" %s", item->name, problem);
    }
    for (size_t i = 0; i < items->count; i++) {
        const DdItem *item = &items->items[i];
        for (const char *slash = item->name; (slash = strchr(slash + 1, '/'));) {
            const KilnBytes folder = {(const uint8_t *)item->name, (size_t)(slash - item->name)};
            if (map_find(&names, folder))
                return job_fail_at(job, path, item->line, "\"%.*s\" is both a file and a folder",
                                   (int)folder.size, item->name);
        }
    }
    return true;
}
