// The PlayStation's VRAM as one of a target's memories.
#ifndef KILN_PS1_VRAM_MEMORY_H
#define KILN_PS1_VRAM_MEMORY_H

#include "converters/common/linking/target.h"

bool vram_memory_reserve_screen(Arena *arena, Machine *machine);
void vram_memory_define(Macros *macros, const Machine *machine);
void vram_memory_pack(const Packing *packing);
bool vram_memory_add_pins(Job *job, const Packing *packing, unsigned index, PinnedAreas *areas);

#define VRAM_MEMORY                                                                                \
    {                                                                                              \
        .name = "VRAM", .pack = vram_memory_pack, .add_pins = vram_memory_add_pins, .map_size = {  \
            VRAM_WIDTH,                                                                            \
            VRAM_HEIGHT                                                                            \
        }                                                                                          \
    }

#endif
