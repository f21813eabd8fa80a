// Cuts a primitive that is too large for 16-bit coordinates into parts that are not.
#ifndef KILN_REDUCE_LEVEL_REGIONS_H
#define KILN_REDUCE_LEVEL_REGIONS_H

#include "converters/read/model/source_model.h"
#include "formats/vector.h"

enum { REGION_WIDTH = 16384 };

// Its faces lie within one and a half widths of its centre.
typedef struct {
    KilnVector centre;
    ModelPrimitive primitive; // in the source's own axes
} PrimitiveRegion;

typedef LIST(PrimitiveRegion) PrimitiveRegions;

// `transform` leads to the console's units, and must keep the primitive within 1 << 21 of the
// origin. Gives false if that takes over MODEL_POLYGON_LIMIT faces.
bool primitive_regions(Arena *arena, const ModelPrimitive *primitive, const Transform *transform,
                       PrimitiveRegions *regions);

#endif
