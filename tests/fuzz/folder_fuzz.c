// What a build reads of its output folder: the ledger and, once that is lost, assets.h and an
// archive.
#include "converters/build/folder.h"
#include "converters/link/link.h"
#include "tests/support/memory_disk.h"
#include "tests/support/memory_job.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Job job = {.arena = &arena, .host = &memory_disk_host};
    const KilnBytes bytes = {data, size};
    KilnWriter header = arena_writer(&arena);
    kiln_write_text(&header, HEADER_OPENING "\n\n#define ASSET_");
    kiln_write_bytes(&header, data, size);

    disk_format(&arena, false);
    disk_write("out/.kiln/ledger", bytes);
    disk_write("out/main.kar", bytes);
    disk_write("out/" HEADER_NAME, kiln_written(&header));
    disk_write("beside.tim", bytes);
    folder_finish(folder_open(&job, "out", &(SourceFiles){0}, false), true);
    if (disk_kind("beside.tim") != FILE_REGULAR)
        __builtin_trap();
    arena_free(&arena);
    return 0;
}
