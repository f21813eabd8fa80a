// The table of what `kiln build` makes of each kind of source, on each target.
#ifndef KILN_BUILD_RECIPES_H
#define KILN_BUILD_RECIPES_H

#include "converters/base/tool.h"
#include "converters/link/link.h"

typedef struct {
    const Tool *tool;       // NULL if the target has no format for such a source
    const char *extension;  // NULL keeps the source's
    const char *lowered_by; // the option that "fit" may lower, or NULL
} Conversion;

typedef struct Recipe {
    const char *what;                              // for messages
    const char *extensions;                        // NULL for a recipe that only a rule can ask for
    bool (*recognise)(Job *job, const char *path); // if the extension does not settle it
    bool gathers; // it reads other assets, which are then not converted alone
    Conversion to[TARGET_COUNT];
} Recipe;

typedef enum {
    RECIPE_IMAGE,
    RECIPE_TIM2,
    RECIPE_SOUND,
    RECIPE_MODEL,
    RECIPE_SONG,
    RECIPE_SHEET,
    RECIPE_INSTRUMENTS,
    RECIPE_EFFECTS_BANK,
    RECIPE_STREAM,
    RECIPE_COPY,
    RECIPE_COUNT,
} RecipeName;

extern const Recipe recipes[RECIPE_COUNT];

// NULL if the file is not an asset.
const Recipe *recipe_for(Job *job, const char *path);

// Every tool that a recipe uses, once each, and then NULL.
const Tool *const *recipe_tools(Arena *arena);

// Whether a rule may set this option of a tool.
bool option_in_manifest(const Option *option);

#endif
