// A console as the build sees it. tables/targets.c lists them.
#ifndef KILN_COMMON_LINKING_TARGET_H
#define KILN_COMMON_LINKING_TARGET_H

#include "converters/common/linking/macros.h"
#include "converters/common/linking/medium.h"
#include "converters/common/linking/packing.h"
#include "converters/common/linking/recipe.h"
#include "converters/common/linking/staging.h"

typedef struct {
    const char *name; // NULL if the console has no such memory

    // Gives each asset that lives here its place, and each scene its shortfall. NULL if the sum of
    // the costs is all that matters.
    void (*pack)(const Packing *packing);

    // Fails if a pin breaks a rule. Else adds the space that the asset's pins take. May be NULL.
    bool (*add_pins)(Job *job, const Packing *packing, unsigned asset, PinnedAreas *areas);

    bool turns_need_one_shape; // else assets that take turns get room for the largest
    unsigned most_sharers;     // if assets can lie in each other's spare bits, how many can
    int map_size[2];           // in cells, if the report is to draw it as a map
} TargetMemory;

// The value of a rule's key where no rule gives one.
typedef struct {
    const char *key, *value;
} TargetDefault;

typedef LIST(TargetDefault) TargetDefaults;

typedef struct {
    uint64_t bytes;
    uint64_t at_most;    // however the program is set up; not even "ram" can give a scene more
    const char *account; // what takes the rest, for messages; may be NULL
} FreeRam;

struct Target {
    const char *name; // after --target
    int screen[2];
    uint32_t ram_bytes;               // the console's own, less a program, its stack and its frames
    uint32_t sound_start, sound_size; // both 0 if it has no sound RAM
    uint32_t (*pitch)(uint32_t rate); // its sound chip's register for that rate; may be NULL
    TargetMemory memories[MEMORY_COUNT];
    uint32_t packet_bytes; // that a frame has by default, for the report; 0 if it has no models

    const Recipe *recipes;        // ends with a row of zeros
    const Staging *staging;       // if any recipe's tool has stages
    const Medium *medium;         // NULL if its games are not on discs
    const Medium *program_medium; // for --embed: the program alone, with its scenes inside

    // For a target that loads each file by itself: the text that stands in for a scene's archive.
    const char *load_list_extension;
    bool (*load_list)(Job *job, const Machine *machine, const Asset *assets, const AssetSet *scene,
                      KilnBytes *text);

    // The main RAM that a program leaves for a scene, or with NULL for `path` the most that any
    // could. It fails if the program itself does not fit. May be NULL.
    bool (*free_ram)(Job *job, const Machine *machine, const char *path, FreeRam *free);

    // Any of these may be NULL. The first sets the capacity of video memory, and gives false if
    // the screen's buffers do not fit it.
    bool (*reserve_screen)(Arena *arena, Machine *machine);
    void (*add_defaults)(Arena *arena, const Machine *machine, TargetDefaults *defaults);
    void (*define)(Macros *macros, const Machine *machine);
};

// Each target's name and index. The first is the default.
extern const Choice target_choices[];

// NULL past the last.
const Target *target_at(int index);

// The recipe for that type of source and that word of "as", or NULL. With NULL for `as`, or the
// type's own word, it is the target's usual one.
const Recipe *target_recipe(const Target *target, const SourceType *type, const char *as);

// Fills in the rest from what the manifest gave. Gives false if the screen does not fit.
bool machine_complete(Arena *arena, Machine *machine);

#endif
