#ifndef KILN_READ_IMAGE_INFLATE_H
#define KILN_READ_IMAGE_INFLATE_H

#include "converters/base/arena.h"

typedef enum { WRAPPED_IN_ZLIB, WRAPPED_IN_GZIP } DeflateWrapper;

// False unless the stream is whole, and gives exactly `size` bytes.
bool inflate_exactly(Arena *arena, DeflateWrapper wrapper, KilnBytes packed, void *to, size_t size);

#endif
