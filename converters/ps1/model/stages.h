// A tool whose product shows textures, as a model does, works in stages. It is compiled before its
// textures have places, so that the linker knows its size, and is patched once they have:
//
//     scan              source file       -> flat bytes, and the images that it needs
//     texture_convert   images            -> TIMs, layouts                           (texture.h)
//     compile           bytes, layouts    -> products
//     relocate          product, places   -> the final bytes
//
// `kiln build` caches each stage, and converts an image once for all the sources that need it.
#ifndef KILN_PS1_MODEL_STAGES_H
#define KILN_PS1_MODEL_STAGES_H

#include "converters/base/tool.h"
#include "converters/ps1/model/model.h"

typedef LIST(PlacedTexture) PlacedTextures;

struct Stages {
    // `scanned` holds no pointers. Only the same build of Kiln reads it.
    bool (*scan)(Job *job, const char *path, const void *settings, KilnBytes *scanned,
                 ModelImages *images);

    // Makes the outputs. `textures` answer to `images`, and are each a texture_stand_in().
    bool (*compile)(Job *job, const Request *request, const void *settings, KilnBytes scanned,
                    const PlacedTexture *textures);

    // Patches the first output, by calling texture_relocate() for each use of a texture.
    void (*relocate)(uint8_t *file, size_t size, const PlacedTextures *textures);

    size_t textures; // offsetof a TextureSettings, in the tool's settings
};

static inline const TextureSettings *stages_texture_settings(const Stages *stages,
                                                             const void *settings) {
    return (const TextureSettings *)((const char *)settings + stages->textures);
}

// A texture with no place yet: it is 4-bit, lies at 0,0, and its palette attribute is its index.
PlacedTexture texture_stand_in(TextureLayout layout, size_t index);

// Makes a stand-in's page and palette attributes, two little-endian bytes each, the true ones.
// Gives what to add to each corner's coordinates, as u | v << 8.
uint16_t texture_relocate(const PlacedTextures *textures, uint8_t *page, uint8_t *clut);

// Every stage for one source, with its TIMs placed in a VRAM that holds nothing else. They are
// written beside the output: "car.paint.tim" for "car.tmd".
bool stages_run(Job *job, const Request *request, const void *settings, const Stages *stages);

#endif
