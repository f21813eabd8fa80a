// How a build runs a target's tools that have stages: those whose products show textures. A *use*
// is what a source shows of an image, and a *layout* is where the image's pixels went in its
// texture. Both are flat, and only the target looks inside them.
#ifndef KILN_COMMON_LINKING_STAGING_H
#define KILN_COMMON_LINKING_STAGING_H

#include "converters/base/tool.h"
#include "converters/common/linking/asset.h"
#include "converters/read/image/image.h"

typedef struct {
    const char *path;   // NULL if it is embedded in the source
    KilnBytes embedded; // the bytes of an image file
    const char *name;   // safe as a file name's stem, and unique within the source
    const void *use;
} NeededImage;

typedef LIST(NeededImage) NeededImages;

// An image on its way to a texture.
typedef struct {
    const char *name; // for messages
    const char *output;
    Image image;
    const void *use; // by all its sources; NULL if it only shares a palette with textures
    const void *shaping;
} TextureOrder;

typedef struct {
    size_t use_size, layout_size, shaping_size;

    bool (*scan)(Job *job, const Tool *tool, const char *path, const void *settings,
                 KilnBytes *scanned, NeededImages *images);

    // All zeros are no use at all.
    void (*merge)(void *use, const void *other);

    // Fills `shaping`, which starts as zeros, with those of the tool's settings that decide a
    // layout. With `whole`, the image is not to be cropped.
    void (*shape)(const Tool *tool, const void *settings, bool whole, void *shaping);

    // Replaces the image with the picture that its texture is to hold.
    bool (*arrange)(Job *job, TextureOrder *order);

    // Makes an output of each, on one palette. `settings` are those of the target's tool for
    // images. The layouts do not depend on the textures' depth.
    bool (*convert)(Job *job, const TextureOrder *orders, size_t count, const void *settings,
                    Effort effort, void *layouts);

    // `layouts` and `textures` answer to the images that `scan` gave.
    bool (*compile)(Job *job, const Tool *tool, const Request *request, const void *settings,
                    KilnBytes scanned, const void *layouts, size_t count);
    void (*relocate)(Arena *arena, const Tool *tool, uint8_t *file, size_t size,
                     const Asset *const *textures, const void *layouts, size_t count);
} Staging;

#endif
