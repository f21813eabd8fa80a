// A 64DD image from a folder, a layout or another image: the work of `kiln dd`.
#ifndef KILN_N64DD_DISK_CONVERT_H
#define KILN_N64DD_DISK_CONVERT_H

#include "converters/base/tool.h"
#include "converters/n64dd/disk/container.h"
#include "converters/n64dd/disk/plan.h"

// kiln-dd(1) describes these. A zero leaves the choice to the layout or to Kiln, but for `type`,
// where that is DD_ANY.
typedef struct {
    int type;
    DdRegion region;
    const char *game;
    const char *boot;
    uint32_t load_address;
    int boot_room;
    Texts slots;
    KilnDdChecksum checksum;
    const char *header;
    const char *merge;
    const char *mfs_format;
    Texts mfs_add;
    DdContainer container;
} DdSettings;

bool dd_convert(Job *job, const Request *request, const DdSettings *settings);

#endif
