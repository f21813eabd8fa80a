// A game that is one PS-EXE, with its scenes inside, as the last stage of `kiln build --embed`.
#include "converters/base/input.h"
#include "converters/base/output.h"
#include "converters/base/path.h"
#include "converters/common/elf.h"
#include "converters/common/linking/medium.h"
#include "converters/ps1/disc/psexe_convert.h"

static bool write_program(Job *job, const MediumContents *contents, const char *image) {
    const char *path = contents->keys.executable;
    KilnBytes bytes;
    if (!path)
        return job_misuse(job, "--embed needs --executable, or else --no-disc");
    return input_bytes(job, path, &bytes) &&
           (!elf_recognise(bytes) || psexe_from_elf(job, path, &bytes)) &&
           output_bytes(job, image, bytes);
}

// The lines that runtime/common/archives.S includes.
static bool list_archives(Job *job, const MediumContents *contents, KilnBytes *text) {
    KilnWriter lines = arena_writer(job->arena);
    for (const MediumFile *file = contents->files.items;
         file < contents->files.items + contents->files.count; file++) {
        if (!path_has_extension(file->source, "kar"))
            return job_fail(job, file->source,
                            "is in no scene, so needs a disc; leave out --embed, or give its "
                            "source a rule with \"skip\"");
        kiln_write_text(&lines, "archive ");
        write_c_string(&lines, file->name);
        kiln_write_u8(&lines, '\n');
    }
    *text = kiln_written(&lines);
    return true;
}

const Medium psexe_medium = {
    .extensions = "exe",
    .always = true,
    .write = write_program,
    .header_name = "archives.inc",
    .header = list_archives,
};
