// Pictures through the MDEC: their bits to codes, the codes to pixels, and the pixels to VRAM.
#ifndef KILN_RUNTIME_PS1_MDEC_H
#define KILN_RUNTIME_PS1_MDEC_H

#include "formats/bs.h"
#include "runtime/ps1/internal.h"

typedef enum { MDEC_15_BITS, MDEC_TEXELS, MDEC_24_BITS } MdecPixels; // texels: black is not clear

typedef struct {
    uint32_t width, height;
    MdecPixels format;
    KilnBsTables *tables;
    uint8_t *pixels; // in strips that are a macroblock wide
} MdecPicture;

typedef struct {
    uint16_t *codes;
    size_t capacity, count;
} MdecCodes;

// The memory for a picture whose size and format are set, and for `count` lists of the codes of a
// frame of up to `frame_bytes`.
size_t kiln_mdec_bytes(const MdecPicture *picture, size_t count, size_t frame_bytes);

// Lays that out in word-aligned `memory`, and resets the chip.
void kiln_mdec_open(MdecPicture *picture, MdecCodes *lists, size_t count, size_t frame_bytes,
                    uint8_t *memory);
void kiln_mdec_reset(void);

// `frame` is at an even address. This overwrites the scratchpad.
KilnStatus kiln_mdec_unpack(const MdecPicture *picture, KilnBytes frame, MdecCodes *codes);

// The chip then works by itself, until DMA_MDEC_OUT has finished.
void kiln_mdec_start(const MdecPicture *picture, const MdecCodes *codes);

KilnStatus kiln_mdec_upload(const MdecPicture *picture, int32_t x, int32_t y);
KilnStatus kiln_mdec_upload_texture(const MdecPicture *picture, const KilnTexture *onto);

#endif
