// The three codes that protect a CD sector, as ECMA-130 defines them.
#ifndef KILN_PACK_SECTOR_KERNEL_H
#define KILN_PACK_SECTOR_KERNEL_H

#include "converters/base/kernel.h"
#include "formats/cd.h"

// The CRC of `size` bytes, from 2048 to 2352.
KERNEL_DECLARE(uint32_t, sector_edc, (const uint8_t *bytes, size_t size));

// The Reed-Solomon parities of a raw sector; Q covers the P that the sector holds. Without
// `with_address`, the four bytes of the header count as zeros, which is Mode 2's rule.
KERNEL_DECLARE(void, sector_p, (const uint8_t *sector, bool with_address, uint8_t *parity));
KERNEL_DECLARE(void, sector_q, (const uint8_t *sector, bool with_address, uint8_t *parity));

#endif
