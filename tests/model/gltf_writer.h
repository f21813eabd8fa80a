// Writes small glTF files, whose JSON has ' for ".
#ifndef KILN_TESTS_MODEL_GLTF_WRITER_H
#define KILN_TESTS_MODEL_GLTF_WRITER_H

#include "converters/base/text.h"

typedef struct {
    Arena *arena;
    KilnWriter data, views, accessors;
    unsigned view_count, accessor_count;
} GltfWriter;

GltfWriter gltf_writer(Arena *arena);

// Each gives the index of what it adds. `more` is further members, each with a comma before it.
unsigned gltf_add_view(GltfWriter *writer, const void *data, size_t size, const char *more);
unsigned gltf_add_accessor(GltfWriter *writer, const char *members);
unsigned gltf_add_floats(GltfWriter *writer, unsigned width, const float *values, size_t count);
unsigned gltf_add_shorts(GltfWriter *writer, unsigned width, const uint16_t *values, size_t count);

#define GLTF_FLOATS(writer, width, ...)                                                            \
    gltf_add_floats(writer, width, (const float[]){__VA_ARGS__},                                   \
                    KILN_COUNT(((const float[]){__VA_ARGS__})))

// The file, with these members besides its asset, buffer, views and accessors.
KilnBytes gltf_finish(GltfWriter *writer, const char *members);

#endif
