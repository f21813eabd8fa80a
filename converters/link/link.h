// A whole game's assets, the scenes that they are in, and the memories that each scene must fit.
#ifndef KILN_LINK_LINK_H
#define KILN_LINK_LINK_H

#include "converters/common/linking/kind.h"

typedef struct {
    Machine machine;
    LIST(Asset) assets;
    AssetSets scenes;
    bool compress;
    bool placed;             // every scene's assets have their places
    const char *ram_account; // what limits main RAM, if the program has been measured
} Link;

const char *memory_name(const Link *link, Memory memory);

// Writes its place, and those of the textures that a finished file follows, into its bytes.
void asset_move(const Link *link, const Asset *asset, uint8_t *bytes);

// The number that its scene's archive stores for it.
KilnAssetKind asset_stored_kind(const Asset *asset);

bool scene_fits(const AssetSet *scene);
const char *scene_file_name(Arena *arena, const Link *link,
                            const AssetSet *scene); // its archive or load list
AssetSet scene_join(Arena *arena, const AssetSet *bundles, size_t count); // with no name

// --- cost.c

// The bytes that it takes, leaving out a palette that it shares with an earlier asset.
uint64_t asset_cost(const Link *link, const Asset *asset, unsigned index, Memory memory);

// The same at its most, while its scene loads or after; 0 if it is in no scene.
uint64_t asset_most_cost(const Link *link, unsigned index, Memory memory);

// The most that it ever takes. Assets that take turns count once.
uint64_t scene_cost(const Link *link, const AssetSet *scene, Memory memory);

// `memory` itself, or MEMORY_MAIN_LOADED if that is when the scene takes the most main RAM.
Memory scene_peak(const Link *link, const AssetSet *scene, Memory memory);

// A buffer that its archive unpacks in.
uint64_t scene_load_bytes(const Link *link, const AssetSet *scene);

// --- pins.c

// Fails if pinned positions break a rule, or overlap in one of the link's scenes or in `rest`.
// Each fault is reported once.
bool link_check_pins(Job *job, const Link *link, const AssetSet *rest);

// --- place.c

// Gives every asset of these scenes one place, and each scene its shortfalls. Gives whether all
// fit.
bool link_pack(Arena *arena, Link *link, AssetSet *scenes, size_t count, unsigned tries);

// An error that gives the scene's shortfall and its largest users.
void link_explain_shortfall(Job *job, const char *path, const Link *link, const AssetSet *scene);

// --- split.c

// Adds the bundles to the link's scenes: as one scene if they fit, else split by folder. Then
// places everything. What is too large even alone becomes `streamed` if a game can use it so, else
// `rejected`.
void link_split_and_pack(Job *job, Link *link, AssetSets *bundles, const char *whole_name);

// --- header.c

// What the scenes' archives, and then the streamed assets, are called on the target's disc. The
// other assets have NULL.
const char **link_disc_names(Arena *arena, const Link *link);

#define HEADER_NAME "assets.h"
#define HEADER_OPENING "/* Written by kiln build"

// `files` has the bytes of each asset whose kind lists names, and may be NULL if there is none.
KilnBytes link_header(Arena *arena, const Link *link, const KilnBytes *files);

#endif
