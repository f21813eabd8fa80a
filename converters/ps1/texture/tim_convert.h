// Images to TIM files, and back.
#ifndef KILN_PS1_TEXTURE_TIM_CONVERT_H
#define KILN_PS1_TEXTURE_TIM_CONVERT_H

#include "converters/base/input.h"
#include "converters/common/back_end.h"
#include "converters/read/image/tim_image.h"

// Which texels blend when the primitive does.
typedef enum { SEMI_NONE, SEMI_ALPHA, SEMI_ALL } SemiTransparency;

// How solid black is written, since 0x0000 is a hole. BLACK_AUTO is BLACK_NEAR under SEMI_ALPHA,
// where 0x8000 would blend, and otherwise BLACK_STP.
typedef enum { BLACK_AUTO, BLACK_STP, BLACK_NEAR, BLACK_CLEAR } SolidBlack;

enum { TIM_UNSET = -1 };

// Start from TIM_DEFAULTS.
typedef struct {
    ImageSettings image; // a `bpp` of 0 is the smallest that loses nothing at 15 bits, else 8
    SemiTransparency semi;
    SolidBlack black;
    const KilnTim *fixed; // palettes in memory, in place of the file that `image` may name
    Texts variants;       // recoloured copies of the image, each of which adds a CLUT row
    int at[2], clut_at[2];
    bool pad_with_edge;      // not with clear texels, which take a palette entry
    int palettes;            // the most that regions at 4 bits may have between them
    const char *like;        // a TIM to be replaced
    bool raw;                // write the texels and the palettes with no headers
    const char *raw_palette; // where the latter go
    bool split;              // write PXL and CLT files in place of a TIM
} TimSettings;

#define TIM_DEFAULTS                                                                               \
    {                                                                                              \
        .image = IMAGE_DEFAULTS, .palettes = PALETTE_GROUP_LIMIT, .at = {TIM_UNSET, TIM_UNSET},    \
        .clut_at = {TIM_UNSET, TIM_UNSET},                                                         \
    }

typedef struct {
    uint8_t *data; // a whole TIM file, in the job's arena
    size_t size;
    KilnTim view;
    unsigned width, height; // without padding
    unsigned colours;       // palette entries in use; 0 for direct colour
    double psnr;            // 0 unless measured
} TimFile;

// Whether regions could get palettes of their own.
static inline bool tim_may_group(const TimSettings *settings) {
    return settings->image.bpp == 4 && settings->palettes > 1 && !settings->image.palette &&
           !settings->fixed && !settings->variants.count;
}

// Refuses settings that contradict each other, or `count` sources. tim_convert() does this itself.
bool tim_check_settings(Job *job, const TimSettings *settings, size_t count);

// Makes `count` TIMs on one palette. They are laid out in VRAM clear of each other, from `at` on.
// If the first has regions, they may get a palette each.
bool tim_convert(Job *job, const ImagePage *sources, size_t count, const TimSettings *settings,
                 Effort effort, bool measure, TimFile *files);

// The width in VRAM of a row of texels.
size_t tim_row_halfwords(KilnTimMode mode, size_t width);

// Writes a file from its view, whose pixel block is empty, and gives that block to be filled.
uint8_t *tim_start_file(Arena *arena, TimFile *file);

// Hands a TIM over as an output, with its facts. A path that ends in .pxl, or `split`, gives a PXL
// and a CLT beside it; one that ends in .clt gives the CLT alone. Gives NULL on failure.
Output *tim_output(Job *job, const char *path, const TimFile *file, const TimSettings *settings);

// Views a TIM, PXL or CLT file.
bool tim_read(Job *job, const Source *source, KilnTim *tim);

// Takes the palette from the file at `path`. If that is NULL, one that has none takes it from a CLT
// of its own name, if there is one.
bool tim_borrow_palette(Job *job, const char *own_path, const char *path, KilnTim *tim);

// Fails, naming --index, unless `index` is 0 or one of the TIM's palettes.
bool tim_has_palette(Job *job, const char *path, const KilnTim *tim, int index);

// tim_to_image() for a TIM or PXL file.
bool tim_picture(Job *job, const Source *source, int palette, Image *image);

#endif
