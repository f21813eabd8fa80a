// Writes a disk as an image file, from start to end, with holes where it is zeros.
#include <string.h>

#include "converters/n64dd/disk/container.h"
#include "converters/n64dd/disk/system_area.h"

// Small enough to stay in the cache between being read and being written.
enum { BATCH_BYTES = 256 * 1024 };

typedef struct {
    uint32_t offset;
    int lba;
} Piece;

typedef LIST(Piece) Pieces;

static int by_offset(const void *a, const void *b) {
    return ORDER(((const Piece *)a)->offset, ((const Piece *)b)->offset);
}

static Pieces pieces_in_file_order(Arena *arena, const DdDisk *disk, DdContainer container,
                                   const KilnDdSystem *system) {
    Pieces pieces = {0};
    for (int lba = KILN_DD_FIRST_LBA; lba < KILN_DD_END_LBA; lba++) {
        const int64_t offset =
            dd_is_blank(disk, lba) ? -1 : dd_container_offset(container, system, lba);
        if (offset >= 0)
            LIST_PUSH(arena, &pieces, (Piece){.offset = (uint32_t)offset, .lba = lba});
    }
    LIST_SORT(&pieces, by_offset);
    return pieces;
}

typedef struct {
    Output *output;
    uint8_t *bytes; // with room for a block beyond BATCH_BYTES
    size_t size;
} Batch;

// Writes the first `size` bytes of the batch, and keeps the `kept` that follow.
static bool flush(Job *job, Batch *batch, size_t size, size_t kept) {
    if (size && !output_write(job, batch->output, (KilnBytes){batch->bytes, size}))
        return false;
    memmove(batch->bytes, batch->bytes + size, kept);
    batch->size = kept;
    return true;
}

static bool skip_to(Job *job, Output *output, uint32_t offset) {
    return offset == output->size || output_zeros(job, output, offset - output->size);
}

static bool write_piece(Job *job, const DdDisk *disk, Piece piece, Batch *batch) {
    Output *output = batch->output;
    const KilnBytes block = {batch->bytes + batch->size, dd_block_bytes(disk, piece.lba)};
    if (!dd_read_block(job, disk, piece.lba, batch->bytes + batch->size))
        return false;
    if (dd_all_zeros(block))
        return true;
    if (piece.offset == output->size + batch->size)
        batch->size += block.size;
    else if (!flush(job, batch, batch->size, block.size) || !skip_to(job, output, piece.offset))
        return false;
    // Writes that end on a round offset let the kernel fill whole pages and never clear them.
    const size_t round = BATCH_BYTES - output->size % BATCH_BYTES;
    return batch->size < round || flush(job, batch, round, batch->size - round);
}

bool dd_write_image(Job *job, const DdDisk *disk, DdContainer container, const char *path) {
    KilnDdSystem system = disk->system;
    Batch batch = {.bytes =
                       ARENA_NEW(job->arena, uint8_t, BATCH_BYTES + 2 * KILN_DD_LARGEST_BLOCK)};
    if (container == DD_D64) {
        if (!dd_measure_extents(job, disk, &system))
            return false;
        kiln_dd_system_write_d64(&system, batch.bytes);
        memcpy(batch.bytes + KILN_DD_D64_RECORD_BYTES, disk->id_record, sizeof disk->id_record);
        batch.size = DD_D64_HEADER_BYTES;
    }
    const uint32_t size = dd_container_bytes(container, &system);
    if (!size)
        return job_fail(job, disk->path, "is a type 6 disk, which has no RAM area");
    if (container == DD_D64 && size == DD_D64_MOST_BYTES)
        job_warn(job, path, "uses every block, and ares refuses a .d64 that does; write an .ndd");

    batch.output = output_open(job, path);
    cJSON *facts = batch.output->facts;
    cJSON_AddStringToObject(facts, "container", dd_container_name(container));
    cJSON_AddNumberToObject(facts, "type", system.type);
    system.development |= container == DD_D64;
    cJSON_AddStringToObject(facts, "region", dd_region_name(&system));

    const Pieces pieces = pieces_in_file_order(job->arena, disk, container, &system);
    for (size_t i = 0; i < pieces.count; i++)
        if (!write_piece(job, disk, pieces.items[i], &batch))
            return false;
    return flush(job, &batch, batch.size, 0) && skip_to(job, batch.output, size) &&
           output_close(job, batch.output);
}
