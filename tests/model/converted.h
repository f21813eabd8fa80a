// A model converted in memory, and read back as the triangles that the GPU would draw.
#ifndef KILN_TESTS_MODEL_CONVERTED_H
#define KILN_TESTS_MODEL_CONVERTED_H

#include "converters/ps1/model/model.h"
#include "converters/reduce/mesh/mesh.h"

// In the source's axes, and so anticlockwise from the front; but in TMD units.
typedef struct {
    Vector corners[3];
    Vector normals[3];
    unsigned uvs[3][2];
    KilnTmdPrimitive primitive;
} Triangle;

typedef struct {
    KilnTmd tmd;
    LIST(Triangle) triangles;
    size_t polygons;
    uint16_t *vram; // with the model's TIMs in it, and VRAM_FILLER elsewhere
    KilnTim first_tim;
    size_t tim_count;
} Converted;

enum { VRAM_FILLER = 0xFF }; // in every byte

// Textures are 16 bits deep unless `textures` is given. Fails the test if the conversion fails.
Converted convert(Job *job, const char *path, ModelSettings settings,
                  const TextureSettings *textures);

// Whether the conversion fails with a message that holds `part`.
bool refused(Job *job, const char *path, ModelSettings settings, const char *part);

void add_text(Job *job, const char *path, const char *text);
void add_png(Job *job, const char *path, const Image *image);

// Adds "map.png", up to 256 rows by 128 columns or the reverse, in which no two pixels are alike,
// and "map.mtl", whose material "map" shows it.
void add_map(Job *job, unsigned width, unsigned height);

// Which pixel of the map a texel is.
unsigned map_pixel(uint16_t texel);

double converted_area(const Converted *converted);

// The triangle that holds a point and faces along `normal`, or NULL.
const Triangle *triangle_at(const Converted *converted, Vector point, Vector normal);

// The texel that the GPU shows at a point of a triangle.
uint16_t texel_at(const Converted *converted, const Triangle *triangle, Vector point);

// Whether every edge is met by one that runs the other way between the same two points.
bool is_watertight(Arena *arena, const Converted *converted);

#endif
