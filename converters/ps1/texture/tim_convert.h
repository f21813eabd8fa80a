// Images to TIM files, and back.
#ifndef KILN_PS1_TEXTURE_TIM_CONVERT_H
#define KILN_PS1_TEXTURE_TIM_CONVERT_H

#include "converters/base/input.h"
#include "converters/base/output.h"
#include "converters/read/image/colour.h"
#include "formats/tim.h"

// Which texels blend when the primitive does.
typedef enum { SEMI_NONE, SEMI_ALPHA, SEMI_ALL } SemiTransparency;

// How solid black is written, since 0x0000 is a hole. BLACK_AUTO is BLACK_NEAR under SEMI_ALPHA,
// where 0x8000 would blend, and otherwise BLACK_STP.
typedef enum { BLACK_AUTO, BLACK_STP, BLACK_NEAR, BLACK_CLEAR } SolidBlack;

typedef struct {
    bool given;
    Rgba colour;
} ColourKey;

enum { TIM_UNSET = -1 };

// Start from TIM_DEFAULTS.
typedef struct {
    int bpp; // 0 for the smallest that loses nothing at 15 bits, else 8
    Dither dither;
    ColourKey key;
    int key_index;
    SemiTransparency semi;
    SolidBlack black;
    int size[2];             // to resize to; one side may be 0, to keep the shape
    const char *palette;     // a file that holds a fixed palette
    const KilnTim *palettes; // the same in memory, in place of that file
    Texts variants;          // recoloured copies of the image, each of which adds a CLUT row
    int at[2], clut_at[2];
    int tile_side;      // to which a map's tiles are cut; 0 leaves them whole
    bool pad_with_edge; // not with clear texels, which take a palette entry
    bool split;         // write PXL and CLT files in place of a TIM
} TimSettings;

#define TIM_DEFAULTS                                                                               \
    { .key_index = TIM_UNSET, .at = {TIM_UNSET, TIM_UNSET}, .clut_at = {TIM_UNSET, TIM_UNSET}, }

typedef struct {
    const char *name; // for messages
    Image image;      // left as it is, unless `expendable`
    bool expendable;  // its memory may be released once it has been read
    bool prepared;    // tim_prepare() has been applied
} TimSource;

typedef struct {
    uint8_t *data; // a whole TIM file, in the job's arena
    size_t size;
    KilnTim view;
    unsigned width, height; // without padding
    unsigned colours;       // palette entries in use; 0 for direct colour
    double psnr;            // 0 unless measured
} TimFile;

// Refuses settings that contradict each other, or `count` sources. tim_convert() does this itself.
bool tim_check_settings(Job *job, const TimSettings *settings, size_t count);

// Applies the settings' keys and size. `image` may come to own new memory; its old is not touched.
// tim_convert() does this itself.
bool tim_prepare(Job *job, const char *name, const TimSettings *settings, Image *image);

// Makes `count` TIMs on one palette. They are laid out in VRAM clear of each other, from `at` on.
bool tim_convert(Job *job, const TimSource *sources, size_t count, const TimSettings *settings,
                 Effort effort, bool measure, TimFile *files);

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

// A texel or palette entry as it appears: alpha is 0 for a hole, `stp_alpha` with STP, else 255.
Rgba tim_colour(uint16_t texel, uint8_t stp_alpha);

// The palettes that the CLUT holds, stacked or side by side.
unsigned tim_palette_count(const KilnTim *tim);
Palette tim_palette(const KilnTim *tim, unsigned index, uint8_t stp_alpha);

// The picture that a TIM shows through one of its palettes, or through a grey ramp if it has none.
Image tim_to_image(Arena *arena, const KilnTim *tim, unsigned palette, uint8_t stp_alpha);

#endif
