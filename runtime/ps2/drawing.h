// The GS's drawing registers, those of the first context (ps2tek, "GS Register List").
#ifndef KILN_PS2_DRAWING_H
#define KILN_PS2_DRAWING_H

#include "runtime/ps2/kiln_ps2.h"

enum {
    GS_PRIM = 0x00,
    GS_RGBAQ = 0x01,
    GS_UV = 0x03,
    GS_XYZ2 = 0x05,
    GS_XYOFFSET = 0x18,
    GS_PRMODECONT = 0x1A,
    GS_SCISSOR = 0x40,
    GS_ALPHA = 0x42,
    GS_DTHE = 0x45,
    GS_COLCLAMP = 0x46,
    GS_TEST = 0x47,
    GS_FRAME = 0x4C,
    GS_ZBUF = 0x4E,
    GS_FINISH = 0x61,
};

// Each write is a value, then its register.
static inline void add_registers(KilnPs2Chain *chain, const uint64_t (*writes)[2], uint32_t count) {
    kiln_ps2_chain_add_qword(chain, kiln_gif_registers_tag(count, true), KILN_GIF_ADDRESS_DATA);
    kiln_ps2_chain_add(chain, writes, count);
}

#endif
