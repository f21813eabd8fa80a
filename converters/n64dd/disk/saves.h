// What a game has written to a disk's RAM area, moved from one image to another.
#ifndef KILN_N64DD_DISK_SAVES_H
#define KILN_N64DD_DISK_SAVES_H

#include "converters/n64dd/disk/disk.h"

// Gives every copy of a slot these contents, padded with zeros.
void dd_write_slot(Arena *arena, DdDisk *disk, const KilnDdEntry *slot, KilnBytes contents);

// Takes the RAM area from an emulator's .ram file, unless that is plainly another game's.
bool dd_merge_save(Job *job, DdDisk *disk, const char *path);

// Takes the saves from the image that a new disk is to replace, if there is one. Fails if any would
// be lost. That image does not become one of the job's dependencies.
bool dd_keep_saves(Job *job, DdDisk *disk, const char *old_image);

// Whether that call would look into this file: whether it is a disk that Kiln made.
bool dd_is_own_image(Job *job, const char *path);

#endif
