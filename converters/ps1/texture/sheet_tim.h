// Sheets as PlayStation files: a TIM for each page, and the table.
#ifndef KILN_PS1_TEXTURE_SHEET_TIM_H
#define KILN_PS1_TEXTURE_SHEET_TIM_H

#include "converters/ps1/texture/tim_convert.h"

// Puts sheets, and any plain images among the inputs, on one palette. `outputs` names each input's
// first page.
bool sheets_to_tim(Job *job, const char *const *inputs, const char *const *outputs, size_t count,
                   const TimSettings *settings, Effort effort, bool measure);

#endif
