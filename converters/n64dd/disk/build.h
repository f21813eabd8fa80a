// A 64DD disk from a plan.
#ifndef KILN_N64DD_DISK_BUILD_H
#define KILN_N64DD_DISK_BUILD_H

#include "converters/n64dd/disk/plan.h"

// Lays the disk out. The files are read when its blocks are.
bool dd_build(Job *job, const DdPlan *plan, DdDisk **disk);

// All of it: writes the image in the container that its extension names.
bool dd_build_image(Job *job, const DdPlan *plan, const char *image);

// The C header of the disk that a plan with a `boot_room` will make. It reads no file, and the boot
// program, which may include it, need not exist yet.
bool dd_plan_header(Job *job, const DdPlan *plan, const char *name, KilnBytes *header);

#endif
