// Where tim_convert() puts its files in VRAM. `kiln build` moves them again, with a whole scene in
// view; these positions serve a game that loads a few files as they are.
#ifndef KILN_PS1_TEXTURE_TIM_PLACE_H
#define KILN_PS1_TEXTURE_TIM_PLACE_H

#include "converters/ps1/texture/tim_convert.h"

// Sets the positions in each file's view, from its sizes.
bool tim_place(Job *job, const ImagePage *sources, const TimSettings *settings, TimFile *files,
               size_t count);

#endif
