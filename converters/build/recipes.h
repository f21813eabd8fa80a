// Questions about the recipes of all targets, since one manifest serves them all.
#ifndef KILN_BUILD_RECIPES_H
#define KILN_BUILD_RECIPES_H

#include "converters/common/linking/target.h"

// NULL if the file is not an asset.
const SourceType *source_type_of(Job *job, const char *path);

// Whether any target can make that word of "as" from that type of source.
bool recipe_exists(const SourceType *type, const char *as);

// Whether any target's recipe for the same job has a tool with this option.
bool recipe_takes_key(const Recipe *recipe, const char *key);

// Every word that "as" takes, once each.
Texts recipe_words(Arena *arena);

// Every tool that a recipe uses, once each, and then NULL.
const Tool *const *recipe_tools(Arena *arena);

// Whether a rule may set this option of a tool.
bool option_in_manifest(const Option *option);

#endif
