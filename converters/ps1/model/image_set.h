// The images that one model shows, each once.
#ifndef KILN_PS1_MODEL_IMAGE_SET_H
#define KILN_PS1_MODEL_IMAGE_SET_H

#include "converters/ps1/model/model.h"

// Starts as all zeros.
typedef struct {
    LIST(ModelImage) images;
    Map numbers; // from what an image is made of
    Map names;   // in lower case
    Texts paths; // that searches have found
    Map searches;
    Map cutoffs; // from an image and a cutoff, to whether it matters
} ImageSet;

// Finds a material's texture, and gives its number. A lit polygon cannot be tinted and a TIM has no
// separate mask, so a `tint` other than white, an opacity map or an unusual alpha cutoff makes an
// image of the model's own. If a file is missing, all of the model's that are get an error.
bool image_set_add(Job *job, ImageSet *set, const SourceModel *model, const ModelMaterial *material,
                   Rgba tint, uint32_t *number);

static inline bool is_white(Rgba colour) {
    return KILN_MIN(colour.r, KILN_MIN(colour.g, colour.b)) >= 252; // 31 of 31 on the screen
}

#endif
