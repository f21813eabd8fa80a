#include "converters/ps1/disc/sector_maker.h"

#include "converters/ps1/disc/layout.h"

SectorMaker sector_maker(Job *job, const Disc *disc) {
    return (SectorMaker){
        .job = job,
        .disc = disc,
        .stored = arena_resize(job->arena, NULL, MAKER_RUN_SECTORS, KILN_CD_SECTOR_BYTES)};
}

void sector_maker_close(SectorMaker *maker) {
    source_close(&maker->source);
    maker->source = (Source){0};
    maker->open = NULL;
}

bool disc_fail_changed(Job *job, const char *path) {
    return job_fail(job, path, "changed while the disc was being made; run this again");
}

// The first extent that ends after `lba`, or NULL.
static const DiscEntry *extent_from(const Disc *disc, uint32_t lba) {
    DiscEntry *const *extents = disc->extents.items;
    size_t low = 0, high = disc->extents.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (extents[middle]->lba + extents[middle]->sectors <= lba)
            low = middle + 1;
        else
            high = middle;
    }
    return low < disc->extents.count ? extents[low] : NULL;
}

static bool open_source(SectorMaker *maker, const DiscEntry *extent) {
    if (maker->open == extent)
        return true;
    sector_maker_close(maker);
    maker->source = source_in_memory(extent->source, extent->bytes);
    if (extent->size && !extent->bytes.data &&
        !source_open(maker->job, extent->source, &maker->source))
        return false;
    maker->open = extent;
    return maker->source.size == extent->size || disc_fail_changed(maker->job, extent->source);
}

static bool make_run(SectorMaker *maker, const DiscEntry *extent, uint32_t first, uint32_t count,
                     uint8_t *sectors) {
    const uint64_t offset = KILN_MIN(extent->skip + (uint64_t)first * extent->stride, extent->size);
    const KilnBytes stored = {maker->stored,
                              KILN_MIN(count * extent->stride, extent->size - offset)};
    if (stored.size &&
        (!open_source(maker, extent) ||
         !source_read(maker->job, &maker->source, offset, maker->stored, stored.size)))
        return false;
    for (uint32_t i = 0; i < count; i++)
        disc_make_sector(maker->disc, extent, first + i, disc_stored_sector(extent, stored, i),
                         sectors + (size_t)i * KILN_CD_SECTOR_BYTES);
    return true;
}

bool sector_maker_read(SectorMaker *maker, uint32_t lba, uint32_t count, uint8_t *sectors) {
    for (const uint32_t end = lba + count; lba < end;) {
        const DiscEntry *extent = extent_from(maker->disc, lba);
        // Forced LBAs leave holes, and a drive needs real sectors there too.
        const DiscEntry hole = {.kind = DISC_DUMMY,
                                .stride = KILN_CD_FORM1_BYTES,
                                .lba = lba,
                                .sectors = (extent ? extent->lba : end) - lba};
        if (!extent || extent->lba > lba)
            extent = &hole;
        const uint32_t run =
            KILN_MIN(KILN_MIN(end, extent->lba + extent->sectors) - lba, MAKER_RUN_SECTORS);
        if (!make_run(maker, extent, lba - extent->lba, run, sectors))
            return false;
        lba += run;
        sectors += (size_t)run * KILN_CD_SECTOR_BYTES;
    }
    return true;
}
