// The ADPCM that the SPU and the CD drive decode: its blocks, their flags and the arithmetic.
#ifndef KILN_FORMATS_ADPCM_H
#define KILN_FORMATS_ADPCM_H

#include "formats/bytes.h"
#include "formats/checker.h"

KILN_BEGIN_C

enum {
    KILN_ADPCM_FRAMES = 28,      // in a block
    KILN_ADPCM_BLOCK_BYTES = 16, // shift and filter, flags, then the codes, low nibble first
    KILN_ADPCM_FILTERS = 5,
    KILN_ADPCM_MAX_SHIFT = 12,
    KILN_ADPCM_DMA_BYTES = 64, // an upload to sound RAM is a multiple of this
    KILN_SAMPLE_RAM = 520176,  // the PlayStation's sound RAM from 0x1010 up, with no reverb
};

// A block's second byte.
enum {
    KILN_ADPCM_END = 1,        // after this block, jump to the loop address
    KILN_ADPCM_REPEAT = 2,     // with END: keep sounding. Without it the envelope drops to zero
    KILN_ADPCM_LOOP_START = 4, // this block becomes the loop address
};

// Decoders round their prediction in different ways. The difference is under 1 a sample, but the
// filters amplify it up to 64 times, so a sound is encoded for one of them.
typedef enum {
    KILN_ADPCM_PS1,         // fitted to captures from a console
    KILN_ADPCM_PCSX2,       // also what psxavenc assumes
    KILN_ADPCM_DUCKSTATION, // also Mednafen and MiSTer
    KILN_ADPCM_PSX_SPX,
    KILN_ADPCM_FFMPEG,
    KILN_ADPCM_VGMSTREAM,
    KILN_ADPCM_ARITHMETICS,
} KilnArithmetic;

// prediction = (newer * k1 + (older * k2 & mask) + bias) / 64, rounded down or toward zero.
typedef struct {
    int32_t mask;
    int32_t bias;
    int32_t toward_zero; // added to a negative sum: 63 or 0
    int32_t limit;       // the history stays within -limit - 1 .. limit
} KilnRounding;

extern const KilnRounding kiln_adpcm_roundings[KILN_ADPCM_ARITHMETICS];
extern const int16_t kiln_adpcm_weights[KILN_ADPCM_FILTERS][2]; // k1 and k2, in 64ths

// The last two samples. Key-on does not clear them, nor does the jump to the loop address.
typedef struct {
    int32_t newer, older;
} KilnAdpcmHistory;

// A block unpacked, which is the same for the SPU and for XA.
typedef struct {
    uint8_t filter, shift;
    int8_t codes[KILN_ADPCM_FRAMES];
} KilnAdpcmUnit;

// `bits` is the width of a code: 4, or 8 in XA.
void kiln_adpcm_decode_unit(const KilnAdpcmUnit *unit, unsigned bits, KilnArithmetic arithmetic,
                            KilnAdpcmHistory *history, int16_t samples[KILN_ADPCM_FRAMES]);

// Any 16 bytes decode as they do on a console, undefined filters and shifts included.
void kiln_adpcm_decode(const uint8_t block[KILN_ADPCM_BLOCK_BYTES], KilnArithmetic arithmetic,
                       KilnAdpcmHistory *history, int16_t samples[KILN_ADPCM_FRAMES]);

void kiln_adpcm_pack(const KilnAdpcmUnit *unit, unsigned flags,
                     uint8_t block[KILN_ADPCM_BLOCK_BYTES]);

// What a voice does with a run of blocks. All counts are in blocks.
typedef struct {
    size_t first;      // 1 if it opens with the customary block of zeros, else 0
    size_t end;        // past the last block that sounds; a silent closing block is left out
    size_t loop_start; // if `looped`
    bool looped;
    bool loop_marked; // a block sets the loop address
    bool ends;        // a block has KILN_ADPCM_END; otherwise the voice runs on into other memory
} KilnAdpcmShape;

KilnAdpcmShape kiln_adpcm_shape(KilnBytes blocks);

// How many have a filter or a shift that is not defined, and if any, the first.
size_t kiln_adpcm_undefined_blocks(KilnBytes blocks, size_t *first);

// Checks the filters and shifts alone. `what` names the blocks in a finding: "sample 3".
void kiln_adpcm_check_blocks(KilnBytes blocks, const char *what, KilnChecker *checker);

// Checks a whole sample: its blocks, and that it ends or loops properly.
void kiln_adpcm_check(KilnBytes blocks, const char *what, KilnChecker *checker);

KILN_END_C

#endif
