// The files that hold a 64DD disk. None has a magic number: they are told apart by their size.
#ifndef KILN_N64DD_DISK_CONTAINER_H
#define KILN_N64DD_DISK_CONTAINER_H

#include "converters/n64dd/disk/disk.h"

typedef enum {
    DD_BY_EXTENSION,
    DD_NDD,  // every block, in LBA order
    DD_D64,  // a header, then the used blocks of each area
    DD_MAME, // every track, spares included, in physical order
    DD_RAM,  // the RAM area alone, as emulators save it
} DdContainer;

enum {
    DD_NDD_BYTES = 64931840,
    DD_MAME_BYTES = 70627520,
    DD_D64_HEADER_BYTES = 2 * KILN_DD_D64_RECORD_BYTES,
    DD_D64_MOST_BYTES = 64459072,
};

const char *dd_container_name(DdContainer container); // which is its extension

// What a file of this size would be. Only its header can confirm a .d64.
DdContainer dd_container_of(uint64_t size);

// Where a block starts in the file, or -1 if the file does not hold it.
int64_t dd_container_offset(DdContainer container, const KilnDdSystem *system, int lba);

uint32_t dd_container_bytes(DdContainer container, const KilnDdSystem *system);

// Why a copy of the system data cannot be used, or NULL, in which case `system` is set.
const char *dd_system_copy_problem(const uint8_t *block, bool development, KilnDdSystem *system);

// Why a file is not a disk, as a finding's code and text.
typedef struct {
    const char *code, *text;
} DdFault;

// Sets `disk`, or else `fault`. Fails only if it cannot read.
bool dd_probe(Job *job, const Source *source, DdDisk **disk, DdFault *fault);

// The same, where a fault is an error.
bool dd_open(Job *job, const Source *source, DdDisk **disk);

// Turns DD_BY_EXTENSION into the container that `path` names.
bool dd_choose_container(Job *job, const char *path, DdContainer *container);

bool dd_write_image(Job *job, const DdDisk *disk, DdContainer container, const char *path);

#endif
