// The disc or disk on which a target's games ship.
#ifndef KILN_COMMON_LINKING_MEDIUM_H
#define KILN_COMMON_LINKING_MEDIUM_H

#include "converters/base/job.h"

// The manifest's "disc". Each medium reads the keys that mean something to it.
typedef struct {
    bool wanted;
    const char *image, *executable;
    const char *project, *license, *label;
    Texts audio;
    const char *layout;
    int type; // -1 for any
} MediumKeys;

typedef struct {
    const char *name;   // on the medium
    const char *source; // the file to read
} MediumFile;

typedef struct {
    const char *subject; // for messages about the whole of it
    MediumKeys keys;
    LIST(MediumFile) files;
} MediumContents;

typedef struct {
    const char *extensions; // that an image may have; the first is the usual one
    const char *sheet;      // the extension of a file that `write` puts beside the image, or NULL
    bool always;            // made whether or not the manifest asks
    bool only_by_manifest;  // and not because --executable is given
    bool short_names;       // files' names must be short, in capitals and in no folder
    bool has_audio;         // the sounds under "audio" become its tracks
    bool has_project;       // "project" lays it out, and names the program

    bool (*write)(Job *job, const MediumContents *contents, const char *image);

    // Whether this is an image whose saves `write` takes over, so that replacing it loses nothing.
    bool (*keeps_saves_of)(Job *job, const char *image);

    // A C header that gives the files' places, if it has one. The program need not exist yet.
    const char *header_name;
    bool (*header)(Job *job, const MediumContents *contents, KilnBytes *text);
} Medium;

#endif
