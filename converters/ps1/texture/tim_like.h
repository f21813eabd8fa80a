// A picture as a replacement for a game's own TIM.
#ifndef KILN_PS1_TEXTURE_TIM_LIKE_H
#define KILN_PS1_TEXTURE_TIM_LIKE_H

#include "converters/ps1/texture/tim_convert.h"

// Keeps the depth, the places, the palettes and the semi-transparency of the settings' `like`.
// A texel that shows what it did keeps its bits, and if the size is the same so does all the rest
// of the file.
bool tim_convert_like(Job *job, const ImagePage *page, const TimSettings *settings, TimFile *file);

#endif
