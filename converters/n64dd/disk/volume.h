// The MFS volume in a disk's RAM area.
#ifndef KILN_N64DD_DISK_VOLUME_H
#define KILN_N64DD_DISK_VOLUME_H

#include "converters/base/findings.h"
#include "converters/n64dd/disk/plan.h"
#include "formats/mfs.h"

typedef struct {
    KilnMfsEntry entry;
    const char *path; // UTF-8 and safe to join to a folder; "" for the root, NULL if vacant
    bool lost;        // its parents do not lead to the root
} DdNode;

typedef struct {
    const DdDisk *disk;
    KilnMfs primary, backup;
    KilnMfs table; // the better of the two; NULL bytes if the disk has no volume
    const char *name;
    DdNode *nodes; // one for each entry of the table
    unsigned count;
} DdVolume;

typedef LIST(unsigned) DdChain;

// Fails only if it cannot read.
bool dd_volume_open(Job *job, const DdDisk *disk, DdVolume *volume);

static inline bool dd_node_is_file(const DdNode *node) {
    return node->path && !(node->entry.flags & KILN_MFS_FOLDER);
}

// Lists a file's blocks, as far as they can be followed. Gives NULL, or why they do not hold it.
const char *dd_volume_chain(Arena *arena, const DdVolume *volume, const DdNode *file,
                            DdChain *chain);

uint32_t dd_volume_free_bytes(const DdVolume *volume);

// Whether the volume may use any of a save slot's blocks.
bool dd_volume_overlaps(const DdVolume *volume, const KilnDdEntry *slot);

// Writes every file and folder under `directory`.
bool dd_volume_extract(Job *job, const DdVolume *volume, const char *directory);

// Reports each fault, with the file that it is in.
void dd_volume_check(const DdVolume *volume, Findings *findings);

// Formats the volume, or adds to it, or both. A file replaces one of the same name.
bool dd_volume_edit(Job *job, DdDisk *disk, const DdMfsPlan *plan, const KilnDdTime *time);

// The name in a zero-padded field.
char *dd_from_shift_jis(Arena *arena, const uint8_t *field, size_t size);

// Fills a field of zeros. Gives false if the text is too long or has no Shift-JIS spelling.
bool dd_to_shift_jis(Arena *arena, const char *text, uint8_t *field, size_t size);

#endif
