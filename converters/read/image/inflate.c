#include "converters/read/image/inflate.h"

#include <libdeflate.h>

bool inflate_exactly(Arena *arena, DeflateWrapper wrapper, KilnBytes packed, void *to,
                     size_t size) {
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    if (!decompressor)
        arena_exhausted(arena);
    const enum libdeflate_result result =
        (wrapper == WRAPPED_IN_GZIP ? libdeflate_gzip_decompress : libdeflate_zlib_decompress)(
            decompressor, packed.data, packed.size, to, size, NULL);
    libdeflate_free_decompressor(decompressor);
    return result == LIBDEFLATE_SUCCESS;
}
