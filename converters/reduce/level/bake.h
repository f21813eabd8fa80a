// Light, baked into a soup's corners.
#ifndef KILN_REDUCE_LEVEL_BAKE_H
#define KILN_REDUCE_LEVEL_BAKE_H

#include "converters/reduce/level/tracer.h"

// In the console's axes and units. It has no padding.
typedef struct {
    uint64_t kind; // a ModelLightKind
    Vector position, direction;
    Vector power; // linear red, green and blue; 1 shows a colour as it is, one unit from a lamp
    double range; // or 0
    double inner_cosine, outer_cosine;
} BakedLight;

typedef struct {
    const BakedLight *lights;
    size_t light_count; // with none, a plain sky lights the level
    double ambient;     // linear
    unsigned rays;      // from each corner, for ambient occlusion
} BakeSettings;

// Multiplies the colours of the faces that are lit. Exporters disagree on the unit of light, so if
// the lights would leave the level black, or all white, they are scaled; it gives the factor.
double soup_bake(const Job *job, Soup *soup, const Tracer *tracer, const BakeSettings *settings);

#endif
