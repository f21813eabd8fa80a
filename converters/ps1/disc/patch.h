// A patch file: the sectors of an exported image that its project file would not rebuild, such as
// another tool's padding or a copy protection's deliberate errors. kiln-disc(1) has the layout.
//
// A patch never undoes an edit. Each of its sectors replaces only the very sector that was there
// at export, and none applies once the disc's layout has changed.
#ifndef KILN_PS1_DISC_PATCH_H
#define KILN_PS1_DISC_PATCH_H

#include "converters/base/input.h"
#include "converters/base/output.h"
#include "formats/cd.h"

enum { PATCH_RECORD_BYTES = 4 + 8 + KILN_CD_SECTOR_BYTES };

// Starts as all zeros but for its first two fields. The file is made by the first patch_add().
typedef struct {
    const char *path;
    uint64_t layout_hash;
    Output *output;
} PatchWriter;

// In rising order of LBA.
bool patch_add(Job *job, PatchWriter *writer, uint32_t lba, const uint8_t *built,
               const uint8_t *wanted);

// All zeros is a patch with nothing in it.
typedef struct {
    Source source;
    uint64_t offset; // of the record after this one
    bool has_record;
    uint8_t record[PATCH_RECORD_BYTES];
} PatchReader;

bool patch_open(Job *job, const char *path, uint64_t layout_hash, PatchReader *reader);

// Give it every sector of the disc, in order.
bool patch_apply(Job *job, PatchReader *reader, uint32_t lba, uint32_t count, uint8_t *sectors);

#endif
