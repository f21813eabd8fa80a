// Pages as PlayStation files: a TIM for each, all with the same palette.
#ifndef KILN_PS1_TEXTURE_TIM_BACK_END_H
#define KILN_PS1_TEXTURE_TIM_BACK_END_H

#include "converters/ps1/texture/tim_convert.h"

// Over a TimSettings.
extern const TextureBackEnd tim_back_end;

#endif
