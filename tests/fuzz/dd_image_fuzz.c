// 64DD images. Checksums would stop a fuzzer at the door, so the input is a list of changes to a
// valid disk, after which the directory and the MFS table are sealed again.
#include <string.h>

#include "converters/n64dd/disk/build.h"
#include "converters/n64dd/disk/container.h"
#include "converters/n64dd/disk/format.h"
#include "formats/mfs.h"
#include "tests/support/memory_job.h"

enum { TYPE = 5, MFS_LINKS = 0x3C, MFS_ENTRIES = 0x16B0 };

static DdDisk *make_disk(Job *job) {
    static const uint8_t contents[10000] = {1};
    memory_job_add(job, "data", (KilnBytes){contents, sizeof contents});
    DdPlan plan = {"plan", TYPE, .mfs.name = "volume"};
    dd_add_file(job->arena, &plan.items, "a/b", "data");
    LIST_PUSH(job->arena, &plan.items, (DdItem){"save", .lba = DD_ANY, .copies = 2, .size = 9});
    dd_add_file(job->arena, &plan.mfs.files, "c.d", "data");
    dd_add_file(job->arena, &plan.mfs.files, "e/f/g", "data");
    DdDisk *disk;
    return dd_build(job, &plan, &disk) && dd_write_image(job, disk, DD_D64, "a.d64") ? disk : NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Job *maker;
    static const DdDisk *disk;
    if (!maker) {
        maker = memory_job_new();
        disk = make_disk(maker);
    }
    const KilnBytes made = memory_job_output(maker, "a.d64");
    Job *job = memory_job_new();
    uint8_t *image = arena_copy(job->arena, made.data, made.size);
    uint8_t *directory =
        image + dd_container_offset(DD_D64, &disk->system, kiln_dd_id_directory(&disk->id));
    uint8_t *table = image + dd_container_offset(DD_D64, &disk->system, dd_ram_lba(disk));
    const uint32_t directory_body = kiln_be32(directory + 12) - 4;
    uint8_t system_record[KILN_DD_LARGEST_SECTOR] = {0};
    kiln_dd_system_write(&disk->system, system_record);

    uint8_t *const places[] = {image,
                               image + KILN_DD_D64_RECORD_BYTES,
                               directory,
                               table,
                               table + MFS_LINKS,
                               table + MFS_ENTRIES,
                               system_record};
    for (size_t at = 0; at + 3 <= size; at += 3)
        places[data[at] % KILN_COUNT(places)][data[at + 1] % sizeof system_record] = data[at + 2];
    kiln_put_be32(directory + directory_body, dd_crc32(0, (KilnBytes){directory, directory_body}));
    kiln_mfs_seal(&(KilnMfs){table, TYPE});
    exercise_format(&dd_format, (KilnBytes){image, made.size});

    KilnDdSystem system;
    if (!kiln_dd_system_read(system_record, size % 2, &system))
        for (int lba = KILN_DD_FIRST_LBA; lba < KILN_DD_END_LBA; lba += 97)
            if (dd_container_offset(DD_MAME, &system, lba) >= DD_MAME_BYTES)
                __builtin_trap();
    memory_job_free(job);
    return 0;
}
