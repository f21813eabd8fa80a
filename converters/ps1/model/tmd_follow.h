// A finished TMD names no textures: it only shows parts of VRAM. Its textures are the finished TIMs
// that say they lie there.
#ifndef KILN_PS1_MODEL_TMD_FOLLOW_H
#define KILN_PS1_MODEL_TMD_FOLLOW_H

#include "converters/common/linking/asset.h"

// Adds them to `model->needs`, and warns of what it shows that cannot follow.
void tmd_find_textures(Job *job, KilnBytes bytes, const Asset *assets, const Numbers *candidates,
                       Asset *model);

// Rewrites its pages, palettes and coordinates for their new places.
void tmd_follow_textures(const Asset *assets, const Asset *model, uint8_t *bytes);

#endif
