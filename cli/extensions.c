#include "cli/extensions.h"

#include "converters/base/path.h"

static const struct {
    const char *extensions;
    const char *tools; // the first is the one to advise
} owners[] = {
    {"tim pxl clt", "tim sheet"},
    {"gsp tm2 tim2", "gs"},
    {"kbm", "bitmap"},
    {"tmd", "tmd"},
    {"klv", "level"},
    {"kac", "actor"},
    {"vag adp", "vag"},
    {"vab vh vb", "vab"},
    {"seq sep", "seq"},
    {"xa", "xa"},
    {"str", "str xa"},
    {"kpc", "pcm"},
    {"cue iso", "disc"},
    {"ndd d64", "dd"},
    {"png wav obj mid", "export"},
};

// These are written beside the file that -o names.
#define TABLE_EXTENSIONS "ksp kfn kmp"

bool extension_suits(Job *job, const Tool *tool, const Request *request) {
    // An export's formats check their own extensions, and a build writes a folder.
    if (!request->output || text_in_list(tool->name, "export build"))
        return true;
    if (path_has_extension(request->output, TABLE_EXTENSIONS))
        return job_misuse(job,
                          "-o %s is a table's name; name the first page, and the table goes "
                          "beside it",
                          request->output);
    for (size_t i = 0; i < KILN_COUNT(owners); i++)
        if (path_has_extension(request->output, owners[i].extensions) &&
            !text_in_list(tool->name, owners[i].tools))
            return job_misuse(job, "-o %s names a format that kiln %s does not write; kiln %s does",
                              request->output, tool->name,
                              text_words(job->arena, owners[i].tools).items[0]);
    return true;
}
