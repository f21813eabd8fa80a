// The table of console formats, which serves info, check, export and the disc validators.
#ifndef KILN_BASE_FORMAT_H
#define KILN_BASE_FORMAT_H

#include <cjson/cJSON.h>

#include "converters/base/findings.h"
#include "converters/base/input.h"
#include "formats/adpcm.h"

// The options of `kiln export`. All zeros are the defaults.
typedef struct {
    const char *output;
    int index; // which palette, song, channel, sample or picture, from 0
    bool index_given;
    int level;        // which mipmap level, or level of detail
    const char *with; // another input: a song's bank, a texture's palette, a model's TIM folder
    bool pal;         // play songs at 50 frames a second
    KilnArithmetic arithmetic;
    const char *clip; // of an actor; NULL for its pose at rest
    double seconds;   // into the clip
    bool heard;       // play samples through the SPU's interpolation
} ExportSettings;

enum { FORMAT_HEAD_BYTES = 4096 };

typedef struct {
    const char *name;       // "TIM"
    const char *extensions; // "tim pxl clt"

    // Whether a file is of this format, from its size and its first FORMAT_HEAD_BYTES (fewer if it
    // is shorter). NULL for a format known only by its extension.
    bool (*recognise)(KilnBytes head, uint64_t size);

    // One of the two. Damage is a finding: `check_source` fails only if it could not read.
    void (*check_bytes)(KilnBytes file, KilnChecker *checker);
    bool (*check_source)(Job *job, const Source *source, Findings *findings);

    // Adds what the file holds and costs to the object `facts`, under snake_case keys. `kiln info`
    // lays the same tree out as text, with an array of flat objects as a table.
    bool (*describe)(Job *job, const Source *source, cJSON *facts);

    const char *export_extensions; // "png"; NULL if it exports to a folder
    bool (*export)(Job *job, const Source *source, const ExportSettings *settings);
} Format;

// The format that a file's content shows, else the one that its extension claims, else an error.
bool format_identify(Job *job, const Source *source, const Format **format);

bool format_check(Job *job, const Format *format, const Source *source, Findings *findings);

// Whether a container should hand a file of this name to format_check_member().
bool format_claims(const char *name);

// Checks a file found on a disc or in an archive, if its extension is one that Kiln knows.
// The caller has set the findings' owner and LBA.
void format_check_member(const char *name, KilnBytes bytes, Findings *findings);
void format_check_member_source(const Source *source, Findings *findings);

#endif
