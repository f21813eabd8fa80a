// kiln disc: a PlayStation CD image from a folder or an mkpsxiso project.
#include "converters/base/input.h"
#include "converters/base/path.h"
#include "converters/base/tool.h"
#include "converters/ps1/disc/build.h"
#include "converters/ps1/disc/mend.h"

typedef struct {
    DiscSettings disc; // first, so that its fields keep their offsets
    bool mend, no_warnings, overwrite;
} DiscToolSettings;

static const Option options[] = {
    {"exe", OPTION_FILE, offsetof(DiscSettings, executable), "FILE",
     .help = "the ELF or PS-EXE to boot (default: the one in the folder)"},
    {"audio", OPTION_FILES, offsetof(DiscSettings, audio), "FILE",
     .help = "add a CD-DA track; may be repeated"},
    {"license", OPTION_FILE, offsetof(DiscSettings, license), "FILE",
     .help = "your own licence sectors (default: none)"},
    {"label", OPTION_TEXT, offsetof(DiscSettings, label), "NAME",
     .help = "the volume's name (default: PLAYSTATION)", .letter = 'l'},
    {"minutes", OPTION_INTEGER, offsetof(DiscSettings, minutes), "N",
     "how much the disc holds (default: 74)", 1, 99},
    {"any-names", OPTION_FLAG, offsetof(DiscSettings, any_names),
     .help = "allow printable ASCII in names, against ISO 9660"},
    {"no-xa", OPTION_FLAG, offsetof(DiscSettings, no_xa), .help = "leave out the XA attributes",
     .aliases = "-noxa"},
    {"ignore", OPTION_TEXTS, offsetof(DiscSettings, ignored), "CODE",
     .help = "make the disc though kiln check would fail it for this; may be repeated",
     .command_line_only = true},
    {"cue", OPTION_FILE, offsetof(DiscSettings, cue), "FILE",
     .help = "where to write the cue sheet (default: beside the image)", .letter = 'c',
     .aliases = "--cuefile", .command_line_only = true},
    {"listing", OPTION_FILE, offsetof(DiscSettings, listing), "FILE",
     .help = "also write a table of LBAs", .aliases = "-lba", .command_line_only = true},
    {"header", OPTION_FILE, offsetof(DiscSettings, header), "FILE",
     .help = "also write a C header of LBAs and sizes", .command_line_only = true},
    {"bare-header", OPTION_FILE, offsetof(DiscSettings, bare_header), "FILE",
     .help = "the same, with no folders in its names", .aliases = "-lbahead",
     .command_line_only = true},
    {"no-image", OPTION_FLAG, offsetof(DiscSettings, no_image),
     .help = "write only the listing and the headers", .aliases = "-noisogen",
     .command_line_only = true},
    {"mend", OPTION_FLAG, offsetof(DiscToolSettings, mend),
     .help = "give a patched image new checksums, in place unless -o is given",
     .command_line_only = true},
    {"no-warnings", OPTION_FLAG, offsetof(DiscToolSettings, no_warnings),
     .help = "print no warnings", .letter = 'w', .aliases = "--warns", .command_line_only = true},
    // mkpsxiso asks before it replaces an image.
    {"yes", OPTION_FLAG, offsetof(DiscToolSettings, overwrite), .letter = 'y',
     .command_line_only = true},
    {0},
};

static bool build(Job *job, const Request *request, DiscSettings settings) {
    settings.depfile = request->depfile;
    if (settings.no_image && !settings.listing && !settings.header && !settings.bare_header)
        return job_misuse(job, "--no-image needs --listing or --header");
    const char *input = request->inputs.items[0];
    const FileKind kind = job->host->examine(job, input).kind;
    if (kind != FILE_DIRECTORY && path_has_extension(input, "elf exe psexe ps-exe bin iso cue"))
        return job_fail(job, input,
                        "is neither a folder nor a project file; give the folder of the disc's "
                        "files, and a program outside it with --exe, or add --mend");
    if (kind != FILE_DIRECTORY)
        return disc_build_project(job, input, &settings, request->output);
    if (!request->output)
        return job_misuse(job, "-o is missing; usage: kiln disc DIR -o OUT.bin");
    return disc_build_folder(job, input, &settings, request->output);
}

static bool run(Job *job, const Request *request, const void *given) {
    const DiscToolSettings *settings = given;
    job->may_replace_others = settings->overwrite;
    const bool done = settings->mend ? disc_mend(job, request->inputs.items[0], request->output,
                                                 settings->disc.cue)
                                     : build(job, request, settings->disc);
    size_t kept = 0;
    for (size_t i = 0; i < job->messages.count; i++)
        if (!settings->no_warnings || job->messages.items[i].severity != KILN_WARNING)
            job->messages.items[kept++] = job->messages.items[i];
    job->messages.count = kept;
    return done;
}

const Tool disc_tool = {
    .name = "disc",
    .operands = "DIR|PROJECT.xml -o OUT.bin",
    .summary =
        "Makes a PlayStation CD image and its cue sheet from a folder or an mkpsxiso project.",
    .traits = TOOL_WRITES | TOOL_NAMES_OUTPUT,
    .options = options,
    .settings_size = sizeof(DiscToolSettings),
    .run = run,
};
