#include "converters/common/exclusions.h"

void exclude_file(Job *job, Exclusions *exclusions, const char *path) {
    if (path)
        LIST_PUSH(job->arena, exclusions, job->host->examine(job, path));
}

bool is_excluded(const Exclusions *exclusions, const char *name, FileInfo info) {
    for (size_t i = 0; exclusions && i < exclusions->count; i++)
        if (is_same_file(info, exclusions->items[i]))
            return true;
    return *name == '.' || text_in_list(name, "Thumbs.db desktop.ini");
}

bool is_same_file(FileInfo a, FileInfo b) {
    return a.kind == FILE_REGULAR && b.kind == FILE_REGULAR && a.device == b.device &&
           a.inode == b.inode;
}
