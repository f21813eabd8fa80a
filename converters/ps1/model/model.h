// A model file to a TMD, in stages whose results can be stored and used again:
//
//     model_scan       model file                -> scene, and the use it makes of each image
//     texture_merge    two uses of one image     -> one use                       (texture.h)
//     texture_convert  images, uses              -> TIMs, layouts                 (texture.h)
//     model_compile    scene, layouts, positions -> TMD
#ifndef KILN_PS1_MODEL_MODEL_H
#define KILN_PS1_MODEL_MODEL_H

#include <cjson/cJSON.h>

#include "converters/ps1/model/texture.h"
#include "formats/vector.h"

enum {
    MODEL_UNITS_PER_METRE = KILN_METRE, // steps of 2 mm, and 64 m each way from the origin
};

// LIGHTING_BAKED is for levels, whose corners keep both their normals and their colours.
typedef enum { LIGHTING_AUTO, LIGHTING_ON, LIGHTING_OFF, LIGHTING_BAKED } Lighting;
typedef enum { SHADING_SOURCE, SHADING_FLAT, SHADING_SMOOTH } Shading;

// All zeros are the defaults. It holds no pointers.
typedef struct {
    double scale; // units for each of the source's; 0 for MODEL_UNITS_PER_METRE
    UpAxis up;
    Lighting lighting;
    Shading shading;
    int blend;          // the GPU's blend mode for semi-transparent polygons, 0 to 3
    int subdivide;      // the longest edge allowed, in TMD units; 0 for any
    int polygons;       // the most triangles, a quad counting as two; 0 for any
    bool keeps_borders; // when it is reduced: a level's objects meet along them
    bool two_sided;     // every face, whatever its material says
    bool one_sided;     // none, whatever its material says
    bool recentre;      // the middle of the model becomes the origin
    bool all_packets;   // also those that the Net Yaroze library cannot draw
    bool triangles;     // no quads
    bool join;          // one object
    bool local;         // each object's vertices count from its pivot
} ModelSettings;

typedef struct {
    const char *path;   // a file; NULL if the image is this model's own
    KilnBytes embedded; // the bytes of an image file, if `path` is NULL
    const char *name;   // a file name's stem, safe to use as one and unique within the model
    TextureUse use;
} ModelImage;

typedef struct {
    ModelImage *items;
    size_t count;
} ModelImages;

// `scene` is flat bytes for this version of Kiln on this kind of machine.
bool model_scan(Job *job, const char *path, const ModelSettings *settings, KilnBytes *scene);

// The images that a scene's faces show. They point into `scene`. `path` is for messages.
bool model_images(Job *job, const char *path, KilnBytes scene, ModelImages *images);

// An image's TIM, once it has a place in VRAM.
typedef struct {
    TextureLayout layout;
    uint16_t x, y, clut_x, clut_y; // in halfwords
} PlacedTexture;

// `settings` are those given to model_scan(), and `textures` answer to model_images(), one for one.
// Adds to the object `facts`, unless it is NULL: "polygons", "packet_bytes", and "objects", each
// with its "name" and "pivot".
bool model_compile(Job *job, const char *path, KilnBytes scene, const ModelSettings *settings,
                   const PlacedTexture *textures, KilnBytes *tmd, cJSON *facts);

#endif
