// A PlayStation CD as the last stage of `kiln build`.
#include "converters/common/linking/medium.h"

#include "converters/ps1/disc/build.h"

static bool write_cd(Job *job, const MediumContents *contents, const char *image) {
    const MediumKeys *keys = &contents->keys;
    const DiscSettings settings = {.executable = keys->executable,
                                   .label = keys->label,
                                   .license = keys->license,
                                   .audio = keys->audio};
    if (keys->project)
        return disc_build_project(job, keys->project, &settings, image);
    DiscFile *files = ARENA_NEW(job->arena, DiscFile, contents->files.count);
    for (size_t i = 0; i < contents->files.count; i++)
        files[i] = (DiscFile){.path = contents->files.items[i].name,
                              .source = contents->files.items[i].source};
    return disc_build_files(job, contents->subject, files, contents->files.count, &settings, image);
}

const Medium cd_medium = {
    .extensions = "bin",
    .sheet = "cue",
    .short_names = true,
    .has_audio = true,
    .has_project = true,
    .write = write_cd,
};
