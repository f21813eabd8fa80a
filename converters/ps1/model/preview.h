// A picture of a TMD, drawn from the file and its TIMs by the GPU's rules for texels and blending.
#ifndef KILN_PS1_MODEL_PREVIEW_H
#define KILN_PS1_MODEL_PREVIEW_H

#include "converters/read/image/image.h"
#include "formats/tmd.h"

// A square of `size` pixels with a clear background: the model from the front, above and to its
// right. Each of `tims` must stand where the model expects it; a texture that is missing is
// drawn grey, and a primitive that is damaged not at all.
Image model_preview(Arena *arena, KilnBytes tmd, const KilnBytes *tims, size_t tim_count,
                    unsigned size);

// Several such squares side by side, all from one camera: the frames of a clip.
Image models_preview(Arena *arena, const KilnTmd *tmds, size_t count, const KilnBytes *tims,
                     size_t tim_count, unsigned size);

#endif
