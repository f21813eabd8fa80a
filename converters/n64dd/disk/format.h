// What `kiln check`, `kiln info` and `kiln export` do with a 64DD image.
#ifndef KILN_N64DD_DISK_FORMAT_H
#define KILN_N64DD_DISK_FORMAT_H

#include "converters/base/format.h"
#include "converters/n64dd/disk/volume.h"

extern const Format dd_format;

// Opens an image with whatever lists its files. A disk may have neither.
bool dd_open_whole(Job *job, const Source *source, DdDisk **disk, KilnDdDirectory *directory,
                   DdVolume *volume);

bool dd_check(Job *job, const Source *source, Findings *findings);
bool dd_describe(Job *job, const Source *source, cJSON *facts);
bool dd_export(Job *job, const Source *source, const ExportSettings *settings);

#endif
