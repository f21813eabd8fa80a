// A scene is a set of assets that are in the console's memories together.
#ifndef KILN_PACK_SCENES_H
#define KILN_PACK_SCENES_H

#include "converters/base/arena.h"

// The scenes that something is in, as rising numbers. What is in none is not placed.
typedef struct {
    const unsigned *items;
    size_t count;
} SceneSet;

// The set that holds scene 0 alone.
SceneSet scenes_only_first(void);

bool scenes_meet(SceneSet a, SceneSet b);

// Puts sets of more scenes first, since they have the least freedom, and equal sets together.
int scenes_order(SceneSet a, SceneSet b);

#endif
