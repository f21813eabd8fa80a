// A whole game's assets, the scenes that they are in, and the memories that each scene must fit.
#ifndef KILN_LINK_LINK_H
#define KILN_LINK_LINK_H

#include "converters/base/job.h"
#include "converters/base/numbers.h"
#include "converters/link/asset.h"
#include "converters/pack/gs_place.h"
#include "converters/pack/vram.h"

typedef enum { TARGET_PS1, TARGET_PS2, TARGET_N64DD, TARGET_GP2X, TARGET_COUNT } Target;

typedef struct {
    Target target;
    int screen[2];
    int reverb_bytes;
    int ram_bytes;      // for a scene's archive, unpacked
    VramRects reserved; // the frame buffers among them
    GsScreen gs;
    uint32_t sound_start, sound_end, sound_clock; // all 0 on a target with no sound RAM
    uint64_t capacity[MEMORY_COUNT];              // bytes that a scene may use
} Machine;

// Fills in the rest from `target`, `screen`, `reverb_bytes`, `ram_bytes`, the user's `reserved`,
// and the bits of `gs`. A screen or `ram_bytes` of 0 becomes the target's usual one.
void machine_complete(Arena *arena, Machine *machine);

// Assets that are loaded together. As a bundle: a source file's, with any textures that it needs.
typedef struct {
    const char *name;
    Numbers assets;
    uint64_t shortfall[MEMORY_COUNT]; // in bytes, after placing
} Scene;

typedef LIST(Scene) Scenes;

typedef struct {
    Machine machine;
    LIST(Asset) assets;
    Scenes scenes;
    bool compress;
} Link;

const char *memory_name(const Link *link, Memory memory);
uint64_t scene_cost(const Link *link, const Scene *scene, Memory memory);
bool scene_fits(const Scene *scene);
const char *scene_archive_name(Arena *arena, const Scene *scene);
Scene scene_join(Arena *arena, const Scene *bundles, size_t count); // with no name

// --- place.c

// Gives every asset of these scenes one place, and each scene its shortfalls. Gives whether all
// fit.
bool link_pack(Arena *arena, Link *link, Scene *scenes, size_t count, unsigned tries);

// Fails if a pinned position breaks a rule, or overlaps something else in the scene.
bool link_check_pins(Job *job, const Link *link, const Scene *scene);

// An error that gives the scene's shortfall and its largest users.
void link_explain_shortfall(Job *job, const char *path, const Link *link, const Scene *scene);

// --- split.c

// Adds the bundles to the link's scenes: as one scene if they fit, else split by folder. Then
// places everything. What is too large even alone becomes `streamed` if a game can use it so, else
// `rejected`.
void link_split_and_pack(Job *job, Link *link, Scenes *bundles, const char *whole_name);

// --- header.c

// What the scenes' archives, and then the streamed assets, are called on the target's disc. The
// other assets have NULL.
const char **link_disc_names(Arena *arena, const Link *link);

#define HEADER_NAME "assets.h"
#define HEADER_OPENING "/* Written by kiln build"

KilnBytes link_header(Arena *arena, const Link *link);

#endif
