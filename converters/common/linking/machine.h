// A target as one game sets it up: its screen, and the room that is left for scenes.
#ifndef KILN_COMMON_LINKING_MACHINE_H
#define KILN_COMMON_LINKING_MACHINE_H

#include "converters/common/linking/asset.h"
#include "converters/common/linking/medium.h"
#include "converters/pack/gs_place.h"
#include "converters/pack/vram.h"

typedef struct Target Target;

typedef struct {
    const Target *target;

    // From the manifest. A screen or `ram_bytes` of 0 stands for the target's usual one.
    int screen[2];
    int reverb_bytes;
    int ram_bytes;
    VramRects reserved; // the frame buffers are added to the user's
    int buffers[2][2];  // their corners
    int buffer_count;   // 0 for the usual places
    GsScreen gs;
    const char *program; // for a load list to start

    const Medium *medium; // the target's, or with --embed its `program_medium`

    uint32_t sound_end;
    uint64_t capacity[MEMORY_COUNT]; // bytes that a scene may use
} Machine;

// Stands for all of it but the capacity of main RAM, which depends on the program.
uint64_t machine_key(const Machine *machine);

#endif
