// What the linker needs to know of each kind of asset. tables/kinds.c lists them.
#ifndef KILN_COMMON_LINKING_KIND_H
#define KILN_COMMON_LINKING_KIND_H

#include "converters/common/linking/macros.h"
#include "converters/common/linking/target.h"

typedef struct {
    const char *name;
    KilnBytes strip; // a PNG of square frames, side by side
    unsigned frames;
    double seconds;
} PreviewClip;

typedef LIST(PreviewClip) PreviewClips;

// What the report shows of an asset. Any may be empty.
typedef struct {
    KilnBytes png, wav;
    PreviewClips clips;
} AssetPreview;

// Something inside an asset that a game asks for by name.
typedef struct {
    const char *what; // "clip"
    const char *name;
} InnerName;

typedef LIST(InnerName) InnerNames;

typedef struct {
    const Asset *asset;
    KilnBytes bytes;
    LIST(KilnBytes) needed; // the files of its textures, or of the kind in `played_with`
} PreviewSubject;

// Any of the functions may be NULL.
typedef struct {
    const char *name; // in `kiln info` and the report

    // Completes a shape from the file. Gives false if the file is not valid.
    bool (*measure)(Arena *arena, KilnBytes bytes, AssetShape *shape);

    // Writes its place into its bytes.
    void (*patch)(const Asset *asset, uint8_t *bytes);

    // For a finished file that shows textures where finished TIMs say that they lie. The first adds
    // those to `asset->needs`, and the second makes the file follow them to their places.
    void (*find_needs)(Job *job, KilnBytes bytes, const Asset *assets, const Numbers *candidates,
                       Asset *asset);
    void (*follow)(const Asset *assets, const Asset *asset, uint8_t *bytes);

    // Its macros in assets.h, besides its name and those that follow from any shape.
    void (*define)(Macros *macros, const Asset *asset);

    // Adds the names inside it, each of which gets a macro too.
    void (*list_names)(Arena *arena, KilnBytes bytes, InnerNames *names);

    // It is too large for any scene. If a game can use it even so, says how and gives true.
    bool (*set_apart)(Job *job, const Machine *machine, const Asset *asset);

    // Why it does not fit and what to try, if its cost in bytes does not show that.
    const char *(*excess)(Arena *arena, const Asset *asset);

    AssetPreview (*preview)(Job *job, const PreviewSubject *subject);
    KilnAssetKind played_with; // another kind that its preview needs, or 0
} AssetKind;

// A number with no row in the table gives the kind of plain files.
const AssetKind *asset_kind(uint32_t number);

// Completes the shape that a converter gave. What its kind cannot read becomes a plain file.
void asset_measure(Arena *arena, KilnBytes bytes, AssetShape *shape);

// For a kind's `preview`: what `kiln export` gives.
AssetPreview preview_exported_picture(Job *job, const PreviewSubject *subject);
AssetPreview preview_exported_sound(Job *job, const PreviewSubject *subject);

#endif
