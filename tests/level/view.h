// What judge.c hands to target/ps1/level_program.c.
#ifndef KILN_TESTS_LEVEL_VIEW_H
#define KILN_TESTS_LEVEL_VIEW_H

#include "formats/vector.h"

typedef struct {
    KilnVector eye, target;
} LevelTestView;

#endif
