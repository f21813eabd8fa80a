// What the PlayStation's targets have in common.
#ifndef KILN_PS1_TARGET_H
#define KILN_PS1_TARGET_H

#include "converters/common/linking/target.h"
#include "formats/ps1_memory.h"

// Below the start lie the SPU's capture buffers (psx-spx, "SPU Memory layout") and one silent
// block.
enum { PS1_SOUND_START = 0x1010, PS1_SOUND_SIZE = 512 << 10 };

extern const Recipe ps1_recipes[];
extern const Staging ps1_staging;

uint32_t ps1_pitch(uint32_t rate);
void ps1_add_defaults(Arena *arena, const Machine *machine, TargetDefaults *defaults);

#endif
