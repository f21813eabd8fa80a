// The LZ4 block decoder, for the consoles. The host packs with liblz4.
#ifndef KILN_FORMATS_LZ4_H
#define KILN_FORMATS_LZ4_H

#include "formats/bytes.h"
#include "formats/status.h"

KILN_BEGIN_C

// Packed bytes that end this far past the end of their own output are never overwritten before
// they are read. It is LZ4_DECOMPRESS_INPLACE_MARGIN from lz4.h.
static inline size_t kiln_lz4_margin(size_t packed_size) {
    return (packed_size >> 8) + 32;
}

// Fills exactly `size` bytes, or gives KILN_DAMAGED. It never leaves either buffer.
KilnStatus kiln_lz4_unpack(KilnBytes packed, uint8_t *out, size_t size);

KILN_END_C

#endif
