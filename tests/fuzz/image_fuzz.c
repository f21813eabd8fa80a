// The parts of image files that Kiln reads itself, as far as a TIM.
#include <libdeflate.h>
#include <stdlib.h>

#include "converters/ps1/texture/tim_convert.h"
#include "converters/read/image/aseprite_file.h"
#include "converters/read/image/bmp.h"
#include "converters/read/image/orientation.h"
#include "converters/read/image/png.h"
#include "converters/read/image/png_rows.h"
#include "converters/read/image/tga.h"
#include "tests/support/memory_job.h"

enum { QUICK_SIDE = 64, HEAD_BYTES = 26 };

static bool small(uint32_t side) {
    return side <= QUICK_SIDE;
}

static bool ours_and_small(KilnBytes file) {
    const uint8_t *at = file.data;
    if (is_png(file))
        return small(kiln_be32(at + 16)) && small(kiln_be32(at + 20));
    if (is_bmp(file) && kiln_le32(at + 14) == 12)
        return small(kiln_le16(at + 18)) && small(kiln_le16(at + 20));
    if (is_bmp(file))
        return small(kiln_le32(at + 18)) && small(kiln_le32(at + 22) + QUICK_SIDE / 2);
    if (is_aseprite(file))
        return false;
    if (kiln_has_text(file, 0, "GIF8"))
        return small(kiln_le16(at + 6)) && small(kiln_le16(at + 8));
    return is_tga(file) && small(kiln_le16(at + 12)) && small(kiln_le16(at + 14));
}

// A PNG's checksums keep changed bytes from its filters, so the input stands for rows as well.
static void unfilter(Arena *arena, KilnBytes rows) {
    const size_t channels = 3 + rows.size % 2, width = 1 + rows.size / 2 % 9;
    Image image = {(unsigned)width, (unsigned)(rows.size / (1 + channels * width))};
    const size_t size = image.height * (1 + channels * width);
    const size_t room = libdeflate_zlib_compress_bound(NULL, size);
    uint8_t *packed = ARENA_NEW(arena, uint8_t, room);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(0);
    const size_t used = libdeflate_zlib_compress(compressor, rows.data, size, packed, room);
    libdeflate_free_compressor(compressor);
    png_inflate_rows(arena, (KilnBytes){packed, used}, channels, &image);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const KilnBytes file = {data, size};
    if (size < HEAD_BYTES)
        return 0;
    Job *job = memory_job_new();
    if (exif_orientation(file) > 8)
        abort();
    ImagePage source = {"a"};
    TimFile tim;
    if (!ours_and_small(file))
        unfilter(job->arena, file);
    else if (image_decode(job, source.name, file, &source.image) &&
             !tim_convert(job, &source, 1, &(TimSettings)TIM_DEFAULTS, EFFORT_FAST, false, &tim))
        abort();
    memory_job_free(job);
    return 0;
}
