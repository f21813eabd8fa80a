// Opens an image file as a disk.
#include <inttypes.h>
#include <string.h>

#include "converters/base/path.h"
#include "converters/n64dd/disk/container.h"
#include "converters/n64dd/disk/system_area.h"

typedef struct {
    Source source;
    DdContainer container;
    KilnDdSystem system; // as found: the disk's own may be changed for the output
} Image;

static bool read_stored(Job *job, const DdDisk *disk, int lba, uint8_t *block) {
    const Image *image = disk->storage;
    const int64_t offset = dd_container_offset(image->container, &image->system, lba);
    return source_read(job, &image->source, (uint64_t)offset, block, dd_block_bytes(disk, lba));
}

static void attach(DdDisk *disk, Image *image) {
    disk->system = image->system;
    disk->read_stored = read_stored;
    disk->storage = image;
    for (int lba = KILN_DD_FIRST_LBA; lba < KILN_DD_END_LBA; lba++)
        dd_block(disk, lba)->stored =
            image->container != DD_D64 || dd_container_offset(DD_D64, &image->system, lba) >= 0;
}

static bool is_blank_copy(const uint8_t *block) {
    const uint32_t first = kiln_be32(block);
    return (!first || first == KILN_DD_UNUSED_COPY) &&
           dd_all_zeros((KilnBytes){block + sizeof first, KILN_DD_LARGEST_BLOCK - sizeof first});
}

const char *dd_system_copy_problem(const uint8_t *block, bool development, KilnDdSystem *system) {
    if (is_blank_copy(block))
        return "it is blank";
    if (!kiln_dd_records_agree(block, kiln_dd_system_record_bytes(development)))
        return "its 85 records are not all alike";
    return kiln_dd_system_read(block, development, system);
}

// In a MAME image, bad tracks at the very start move the system data that lists them. So a copy
// is sought after every number of skipped tracks, and counts if it is where its own list puts it.
static bool find_system_data(Job *job, Image *image, DdFault *fault) {
    const KilnDdSystem flawless = {0};
    const unsigned most_skipped = image->container == DD_MAME ? KILN_DD_SPARE_TRACKS : 0;
    const char *first_problem = NULL;
    uint8_t block[KILN_DD_LARGEST_BLOCK];
    for (unsigned skipped = 0; skipped <= most_skipped; skipped++) {
        for (unsigned i = 0; i < 2 * KILN_DD_SYSTEM_COPIES; i++) {
            const bool development = i >= KILN_DD_SYSTEM_COPIES;
            const int lba = kiln_dd_system_lba(development, i % KILN_DD_SYSTEM_COPIES);
            const int64_t offset = dd_container_offset(image->container, &flawless, lba) +
                                   skipped * 2 * KILN_DD_LARGEST_BLOCK;
            if (!source_read(job, &image->source, (uint64_t)offset, block, sizeof block))
                return false;
            const char *problem = dd_system_copy_problem(block, development, &image->system);
            if (!problem && dd_container_offset(image->container, &image->system, lba) == offset)
                return true;
            if (!first_problem && !is_blank_copy(block))
                first_problem = problem;
        }
    }
    *fault = (DdFault){.code = "dd-system",
                       .text = text_format(job->arena,
                                           "has no good copy of its system data; of the "
                                           "first, %s",
                                           first_problem ? first_problem : "it is blank")};
    return true;
}

static bool find_id(Job *job, DdDisk *disk, DdFault *fault) {
    uint8_t block[KILN_DD_LARGEST_BLOCK];
    bool found = false;
    // A blank ID is taken only if there is no other.
    for (int copy = 0; copy < KILN_DD_ID_COPIES; copy++) {
        if (!dd_read_block(job, disk, KILN_DD_ID_LBA + copy, block))
            return false;
        if (dd_all_zeros((KilnBytes){disk->id_record, sizeof disk->id_record}) &&
            kiln_dd_records_agree(block, sizeof disk->id_record)) {
            memcpy(disk->id_record, block, sizeof disk->id_record);
            found = true;
        }
    }
    if (!found)
        *fault = (DdFault){.code = "dd-id", .text = "has no good copy of its disk ID"};
    return true;
}

static bool probe_whole_disk(Job *job, Image *image, DdDisk *disk, DdFault *fault) {
    if (!find_system_data(job, image, fault))
        return false;
    if (fault->code)
        return true;
    attach(disk, image);
    return find_id(job, disk, fault);
}

static DdFault wrong_size(Arena *arena, const Source *source) {
    return (DdFault){.code = "dd-size",
                     .text = text_format(arena,
                                         "holds %" PRIu64
                                         " bytes, where an .ndd image holds %d and a MAME "
                                         "image %d, and it has no .d64 header",
                                         source->size, DD_NDD_BYTES, DD_MAME_BYTES)};
}

static bool probe_d64(Job *job, Image *image, DdDisk *disk, DdFault *fault) {
    const Source *source = &image->source;
    uint8_t header[DD_D64_HEADER_BYTES];
    if (source->size < sizeof header) {
        *fault = wrong_size(job->arena, source);
        return true;
    }
    if (!source_read(job, source, 0, header, sizeof header))
        return false;
    const char *problem = kiln_dd_system_read_d64(header, &image->system);
    const uint32_t size = problem ? 0 : dd_container_bytes(DD_D64, &image->system);
    if (size == source->size) {
        attach(disk, image);
        memcpy(disk->id_record, header + KILN_DD_D64_RECORD_BYTES, sizeof disk->id_record);
        dd_write_system_area(job->arena, disk);
    } else if (!path_has_extension(source->path, "d64")) {
        *fault = wrong_size(job->arena, source);
    } else if (problem) {
        *fault = (DdFault){.code = "dd-system",
                           .text = text_format(job->arena, "has a bad header: %s", problem)};
    } else {
        *fault = (DdFault){.code = "dd-size",
                           .text = text_format(job->arena,
                                               "holds %" PRIu64 " bytes, but its header calls "
                                               "for %" PRIu32,
                                               source->size, size)};
    }
    return true;
}

bool dd_probe(Job *job, const Source *source, DdDisk **disk, DdFault *fault) {
    Image *image = ARENA_NEW(job->arena, Image, 1);
    *image = (Image){.source = *source, .container = dd_container_of(source->size)};
    *disk = ARENA_NEW(job->arena, DdDisk, 1);
    (*disk)->path = source->path;
    *fault = (DdFault){0};
    return image->container == DD_D64 ? probe_d64(job, image, *disk, fault)
                                      : probe_whole_disk(job, image, *disk, fault);
}

bool dd_open(Job *job, const Source *source, DdDisk **disk) {
    DdFault fault;
    return dd_probe(job, source, disk, &fault) &&
           (!fault.code || job_fail(job, source->path, "%s", fault.text));
}
