#include "converters/n64dd/disk/format.h"

#include "converters/n64dd/disk/container.h"

static bool recognise(KilnBytes head, uint64_t size) {
    KilnDdSystem system;
    return dd_container_of(size) != DD_D64 ||
           (head.size >= DD_D64_HEADER_BYTES && !kiln_dd_system_read_d64(head.data, &system) &&
            dd_container_bytes(DD_D64, &system) == size);
}

bool dd_open_whole(Job *job, const Source *source, DdDisk **disk, KilnDdDirectory *directory,
                   DdVolume *volume) {
    return dd_open(job, source, disk) && dd_open_directory(job, *disk, directory) &&
           dd_volume_open(job, *disk, volume);
}

const Format dd_format = {
    .name = "64DD disk",
    .extensions = "ndd d64 mame",
    .recognise = recognise,
    .check_source = dd_check,
    .describe = dd_describe,
    .export = dd_export,
};
