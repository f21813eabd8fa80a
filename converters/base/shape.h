// What a converter tells the linker about a file that it made.
#ifndef KILN_BASE_SHAPE_H
#define KILN_BASE_SHAPE_H

#include "formats/archive.h"

// A converter sets `kind`, and whatever the bytes cannot tell; the kind's `measure` does the rest.
// All zeros are a plain file. It is stored and hashed as it is: no pointers, and no padding.
typedef struct {
    uint32_t kind; // a KilnAssetKind
    uint32_t size;
    uint32_t streamed; // 1 if it is read from the disc as it plays, so is in no scene
    uint32_t any_name; // 1 if its extension is not one of Kiln's
    uint32_t finished; // 1 if another program made it

    uint32_t width, height, bpp; // of a picture, without padding
    uint32_t cells;              // its width in the PlayStation's VRAM
    uint32_t clut_width, clut_rows;
    uint16_t x, y, clut_x, clut_y;     // where in VRAM a finished file says that it belongs
    uint32_t psm, palette_psm, levels; // of a PS2 texture
    uint32_t rate;

    uint32_t video_bytes; // without a palette that others may share
    uint32_t sound_bytes;
    uint32_t kept_bytes;     // of main RAM, by a kind that is uploaded and then dropped
    uint32_t prepared_bytes; // of main RAM, taken when the game asks its scene for it

    uint32_t polygons, packet_bytes; // the most that drawing it adds to a frame
    uint32_t draw_microseconds;      // about what that takes of the CPU
} AssetShape;

// How near it is to its source. Each is 0 if it was not measured.
typedef struct {
    double psnr, snr; // dB
    double lost;      // by "fit": see Lowering
} AssetQuality;

#endif
