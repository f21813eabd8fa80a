// The three ways to make a PlayStation CD image. Each writes the image and then its cue sheet.
#ifndef KILN_PS1_DISC_BUILD_H
#define KILN_PS1_DISC_BUILD_H

#include "converters/base/job.h"

// All zeros are the defaults. For a project file, what is set here wins over what it says.
typedef struct {
    const char *executable; // an ELF or a PS-EXE; without it, one is looked for among the files
    const char *label;      // the volume's name
    const char *license;
    Texts audio; // sound files, a CD-DA track each
    int minutes; // the disc's capacity
    bool any_names, no_xa;
    Texts ignored; // codes of `kiln check` that are not to stop the build

    const char *cue;         // by default, beside the image
    const char *listing;     // where to write a table of LBAs, if anywhere
    const char *header;      // the same for C
    const char *bare_header; // with mkpsxiso's names, which leave out the folders
    bool no_image;           // write only those three
    const char *depfile;     // not written here, but not to go on the disc either
} DiscSettings;

typedef struct {
    const char *path;   // on the disc, in any letter case: "data/cave.pak"
    const char *source; // a file to read or, with `bytes`, only a name for messages
    KilnBytes bytes;    // NULL data to read `source`
} DiscFile;

// The boot files come first on the disc, then the others in this order. `subject` is what a
// message about the whole disc names.
bool disc_build_files(Job *job, const char *subject, const DiscFile *files, size_t count,
                      const DiscSettings *settings, const char *image);

bool disc_build_folder(Job *job, const char *folder, const DiscSettings *settings,
                       const char *image);

// With NULL for `image`, the project names it.
bool disc_build_project(Job *job, const char *project, const DiscSettings *settings,
                        const char *image);

#endif
