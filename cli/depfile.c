#include "cli/depfile.h"

#include <string.h>

#include "converters/base/output.h"
#include "converters/base/path.h"

// Make has no way to quote these: a line end, a recipe's ';', an archive member's "name(member)",
// a last backslash, or a leading '~'. It would need '%' and '|' spelt one way before the colon and
// another after it, which Ninja takes for two files. As a wildcard, though, '?' matches any of
// them.
static bool needs_wildcard(const char *name, const char *at) {
    return (uint8_t)*at < ' ' || strchr(";\\%|", *at) || (*at == ')' && !at[1]) ||
           (*at == '~' && at == name);
}

static void write_name(KilnWriter *rules, const char *name) {
    // "./" keeps a name such as "include" from being read as one of make's own.
    if (text_in_list(name,
                     "define endef export ifdef ifeq ifndef ifneq else endif include -include "
                     "sinclude override private undefine unexport vpath load -load"))
        kiln_write_text(rules, "./");
    // Make and Ninja both take a drive's colon as it is.
    kiln_write_bytes(rules, name, path_root_length(name));
    for (const char *at = name + path_root_length(name); *at; at++) {
        if (needs_wildcard(name, at))
            kiln_write_u8(rules, '?');
        else if (*at == '$')
            kiln_write_text(rules, "$$");
        else if (*at == '=') // would start an assignment, even after a backslash
            kiln_write_text(rules, "$(strip =)");
        else if (strchr(" #:*?[", *at))
            write_format(rules, "\\%c", *at);
        else
            kiln_write_u8(rules, (uint8_t)*at);
    }
}

// Ninja refuses a depfile that names any target which its own rule does not.
static const char *only_target(const Job *job, const Request *request) {
    for (size_t i = 0; i < job->outputs.count && request->output; i++)
        if (strcmp(job->outputs.items[i]->path, request->output) == 0)
            return request->output;
    return job->outputs.count ? job->outputs.items[0]->path : request->depfile;
}

bool depfile_write(Job *job, const Request *request) {
    KilnWriter rules = arena_writer(job->arena);
    write_name(&rules, only_target(job, request));
    kiln_write_text(&rules, " :");

    Map own_files = {0};
    for (size_t i = 0; i < job->own_files.count; i++) {
        const FileInfo info = job->host->examine(job, job->own_files.items[i]);
        const FileInfo *key = arena_copy(job->arena, &info, sizeof info);
        map_add(job->arena, &own_files, file_identity(key), i);
    }

    // Each source also gets an empty rule, so that make carries on when one is deleted.
    KilnWriter empty_rules = arena_writer(job->arena);
    for (size_t i = 0; i < job->dependencies.count; i++) {
        const Dependency *dependency = &job->dependencies.items[i];
        if (dependency->info.kind != FILE_REGULAR && dependency->info.kind != FILE_DIRECTORY)
            continue;
        if (map_find(&own_files, file_identity(&dependency->info)))
            continue;
        kiln_write_text(&rules, " \\\n  ");
        write_name(&rules, dependency->path);
        write_name(&empty_rules, dependency->path);
        kiln_write_text(&empty_rules, " :\n");
    }
    write_format(&rules, "\n\n%s", written_text(&empty_rules));
    return output_bytes(job, request->depfile, kiln_written(&rules));
}
