// The obvious way to draw lit, textured Gouraud triangles: one at a time, with the GTE's results
// read through the stack. It is the oracle for the runtime's renderer, and its yardstick.
#ifndef KILN_TESTS_PS1_PLAIN_H
#define KILN_TESTS_PS1_PLAIN_H

#include "formats/tmd.h"
#include "runtime/ps1/kiln.h"

enum { GT3_MODE = KILN_TMD_POLYGON | KILN_TMD_GOURAUD | KILN_TMD_TEXTURED, GT3_WORDS = 10 };

typedef struct {
    uint16_t vertices[3], normals[3];
} PlainTriangle;

typedef struct {
    const uint32_t *vertices, *normals;
    PlainTriangle *triangles;
    uint32_t *packets; // one for each triangle, with its texture words already in place
    size_t count;
} PlainModel;

// From the first object of a TMD that holds only such triangles.
PlainModel plain_prepare(KilnBytes file, KilnMemory *memory);

// Sets the GTE up for a pose, as the runtime does. False if it is out of reach.
bool plain_place(const KilnPose *pose);

void plain_draw(const PlainModel *model);

// A TMD of one object.
KilnBytes make_tmd(const KilnTmdPrimitive *polygons, size_t count, KilnBytes vertices,
                   KilnBytes normals, KilnMemory *memory);

// A bumpy sheet of 128 triangles that faces -Z: on 81 vertices, or else on 384 that all differ.
KilnBytes make_sheet(bool shared, KilnMemory *memory);

#endif
