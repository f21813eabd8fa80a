// A model's texture that is a TIM already, as an RSD's is. A game may load that very file, so the
// model points at it as it is and where it lies, unless an option asks for something else.
#ifndef KILN_PS1_MODEL_FINISHED_TEXTURE_H
#define KILN_PS1_MODEL_FINISHED_TEXTURE_H

#include "converters/ps1/model/model.h"

// Gives false, with no error, unless all of the images can be taken so. Each array has an item for
// each image.
bool textures_take_finished(Job *job, const ModelImages *images, const TextureSettings *settings,
                            TimFile *files, PlacedTexture *textures);

#endif
