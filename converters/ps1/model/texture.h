// The TIM that serves an image's models: cropped to what they show, repeated where that saves
// cutting their faces, and shrunk to a texture page.
#ifndef KILN_PS1_MODEL_TEXTURE_H
#define KILN_PS1_MODEL_TEXTURE_H

#include "converters/ps1/texture/tim_convert.h"
#include "converters/reduce/mesh/tiling.h"

enum {
    TEXTURE_CELLS = 4096,     // into which each axis of an image is divided, to record its use
    TEXTURE_REPEAT_STEPS = 6, // a TIM may hold 1, 2, 4 ... 32 copies along an axis
    TEXTURE_BAND_LIMIT = 8,
    TEXTURE_SQUARES = 64, // along each axis, to record which parts of an image a face joins
};

// What a material makes of an image's alpha. Of two uses of one image, the later here wins.
typedef enum {
    TEXTURE_SOLID,       // nothing
    TEXTURE_CUT_OUT,     // holes
    TEXTURE_BLENDED,     // holes, and texels that blend
    TEXTURE_TRANSLUCENT, // holes, and every other texel must be able to blend
} TextureAlpha;

// Along one axis, in widths or heights of the image, with every face moved to start in the first.
typedef struct {
    uint64_t cells[TEXTURE_CELLS / 64]; // a bit for each that a face covers, within the first
    double reach;                       // the farthest that a face goes; above 1 it tiles
} AxisUse;

// A word for each row of squares, and a bit for each square.
typedef struct {
    uint64_t used[TEXTURE_SQUARES];
    uint64_t joined_right[TEXTURE_SQUARES], joined_down[TEXTURE_SQUARES]; // by a face over both
} SquareUse;

// All zeros is no use at all. It has no pointers and no padding, so it can be hashed.
typedef struct {
    AxisUse axes[2]; // across, then down
    // The polygons that cutting adds, if the TIM holds 1 << i copies across and 1 << j down.
    uint64_t cuts[TEXTURE_REPEAT_STEPS][TEXTURE_REPEAT_STEPS];
    uint64_t alpha; // a TextureAlpha
    SquareUse squares;
} TextureUse;

// A run of the image's columns or rows, which may go on into further copies, and its place in the
// TIM.
typedef struct {
    uint32_t from, length;
    uint32_t at, texels;
} TextureBand;

typedef struct {
    uint32_t size;   // of the image
    uint32_t period; // faces are cut every so many copies; 0 if none needs it
    uint32_t band_count;
    TextureBand bands[TEXTURE_BAND_LIMIT];
} AxisLayout;

// Where the image's pixels went in the TIM. It has no pointers and no padding.
typedef struct {
    AxisLayout axes[2];
    uint32_t mode;         // a KilnTimMode
    uint32_t alpha;        // a TextureAlpha: what the image turned out to need
    uint32_t last_palette; // the highest of `palettes`
    uint8_t palettes[TEXTURE_SQUARES * TEXTURE_SQUARES]; // the CLUT row of each square
} TextureLayout;

static inline uint32_t axis_texels(const AxisLayout *axis) {
    const TextureBand *last = &axis->bands[axis->band_count - 1];
    return last->at + last->texels;
}

// All zeros are the defaults.
typedef struct {
    int max_size; // texels along either side; 0 for a whole page
    bool no_crop;
    bool no_repeat;
} TextureShaping;

// Start from TEXTURE_DEFAULTS.
typedef struct {
    TimSettings tim;
    TextureShaping shaping;
} TextureSettings;

#define TEXTURE_DEFAULTS                                                                           \
    { .tim = TIM_DEFAULTS }

// Records a face, by what face_span() gives for each axis.
void texture_use_add(TextureUse *use, const UvSpan spans[2]);

// Adds `other` to `use`. The order of several merges makes no difference.
void texture_merge(TextureUse *use, const TextureUse *other);

// Gives the axes alone.
TextureLayout texture_lay_out(const Image *image, const TextureUse *use,
                              const TextureShaping *shaping);

typedef struct {
    const char *name; // for messages
    Image image;
    const TextureUse *use; // NULL for an image that only shares a palette with textures
    TextureShaping shaping;
} TextureSource;

// Replaces the source's image with the picture that its TIM is to hold, before its colours are
// reduced. It sets all of the layout but `mode`.
bool texture_arrange(Job *job, TextureSource *source, const TimSettings *settings,
                     TextureLayout *layout);

// Arranges `count` images, releasing them, and makes their TIMs on one palette. The settings'
// positions are ignored: each TIM is to be moved to somewhere that one texture page covers it.
bool texture_convert(Job *job, TextureSource *sources, size_t count, const TimSettings *settings,
                     Effort effort, bool measure, TimFile *files, TextureLayout *layouts);

#endif
