// CRC-32 as zip and PNG define it, for the consoles. The host gets the same sums from libdeflate.
#ifndef KILN_FORMATS_CRC32_H
#define KILN_FORMATS_CRC32_H

#include "formats/bytes.h"

KILN_BEGIN_C

// Start with `crc` 0, and pass a result back in to carry on over more bytes.
uint32_t kiln_crc32(uint32_t crc, KilnBytes bytes);

KILN_END_C

#endif
