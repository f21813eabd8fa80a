// BS, a still picture or a frame of an STR film: the MDEC's codes, packed into bits.
//
//     u16 MDEC words, 0x3800, scale, version; then bits, top bit first, in 16-bit units
//
// Macroblocks run down each column. A block is a DC value, AC codes each followed by a sign, and
// KILN_BS_END. The picture's size is not stored.
#ifndef KILN_FORMATS_BS_H
#define KILN_FORMATS_BS_H

#include "formats/mdec.h"
#include "formats/status.h"

KILN_BEGIN_C

enum {
    KILN_BS_HEADER_BYTES = 8,
    KILN_BS_MAGIC = 0x3800,
    KILN_BS_MOST_SCALE = 63,
    KILN_BS_WIDEST = 640,
    KILN_BS_TALLEST = 512,

    KILN_BS_END = 2,
    KILN_BS_END_BITS = 2,
    KILN_BS_ESCAPE = 1, // the MDEC's own 16-bit code follows
    KILN_BS_ESCAPE_BITS = 6,
    KILN_BS_AC_CODES = 111,
    KILN_BS_SPARE_CODES = 3456, // what damage could make of one macroblock's bits, and padding

    // Versions 1 and 2 store a DC value as it is. Version 3 stores how a quarter of it differs from
    // the last of its kind: the code of a size, then that many bits.
    KILN_BS_DC_BITS = 10,
    KILN_BS_DC_SIZES = 9,
    KILN_BS_V2_LAST = 0x1FF, // in place of a DC value, these end a frame
    KILN_BS_V3_LAST = 0x3FF,
};

typedef struct {
    uint16_t words; // that the codes take, rounded up to KILN_MDEC_CODE_STEP codes
    uint16_t scale, version;
} KilnBsHeader;

KilnStatus kiln_bs_header(KilnBytes frame, KilnBsHeader *header);
void kiln_bs_put_header(uint8_t *frame, const KilnBsHeader *header);

typedef struct {
    uint8_t length, bits;
    uint8_t run, level;
} KilnBsAcCode;

typedef struct {
    uint8_t length, bits;
} KilnBsDcCode;

extern const KilnBsAcCode kiln_bs_ac_codes[KILN_BS_AC_CODES];
extern const KilnBsDcCode kiln_bs_dc_codes[2][KILN_BS_DC_SIZES]; // for chroma, then luma

// What the next 8 bits mean. 256 of these just fill the console's scratchpad.
typedef struct {
    uint16_t code;
    uint8_t length;
    uint8_t luma_dc; // size << 4 | length
} KilnBsShortCode;

typedef struct {
    uint32_t long_codes[2048]; // length << 16 | code
    KilnBsShortCode short_codes[256];
    uint8_t chroma_dc[256];
} KilnBsTables;

void kiln_bs_make_tables(KilnBsTables *tables);

typedef struct {
    const uint16_t *units; // the frame after its header, in the CPU's byte order
    size_t unit_count;
    uint16_t *codes;
    size_t capacity;      // of `codes`: KILN_BS_SPARE_CODES more than the frame has
    uint32_t macroblocks; // wanted; set to those that were found
    size_t code_count;    // set, with the padding
} KilnBsUnpacking;

// Turns bits into codes. `short_codes` is that of `tables`, or a copy. A frame that ends before
// all the macroblocks gives KILN_TRUNCATED.
KilnStatus kiln_bs_unpack(const KilnBsHeader *header, const KilnBsTables *tables,
                          const KilnBsShortCode *short_codes, KilnBsUnpacking *unpacking);

KILN_END_C

#endif
