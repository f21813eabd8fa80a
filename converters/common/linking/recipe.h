// What `kiln build` makes of a source. tables/sources.c lists the types of source, and each target
// has a recipe for each that it can use.
#ifndef KILN_COMMON_LINKING_RECIPE_H
#define KILN_COMMON_LINKING_RECIPE_H

#include "converters/base/tool.h"
#include "converters/common/linking/lowering.h"

typedef struct {
    const char *name;       // by which recipes know it
    const char *what;       // for messages: "an image"
    const char *extensions; // NULL for a type that only a rule can ask for
    const char *usual_as;   // the word of "as" that asks for a target's usual recipe, or NULL
    bool (*recognise)(Job *job, const char *path); // if the extension does not settle it
    bool gathers; // it reads other sources, which are then not converted alone
} SourceType;

// What "share" does.
typedef enum {
    SHARE_NOTHING,
    SHARE_RUN,    // the sources are converted together, each to a file of its own
    SHARE_FILE,   // they become one file, of the shared name
    SHARE_FOLDER, // the same, and with no "share" each folder's sources do, under its name
} Sharing;

// Something on which all of a scene's sources must agree, with no rule to say so.
typedef struct {
    bool (*applies)(const void *settings);
    // From what the sources came to alone. It appends nothing if they agree already.
    void (*agree)(Arena *arena, const KilnBytes *files, size_t count, Effort effort,
                  KilnWriter *agreed);
    void (*adopt)(void *settings, const void *agreed);
} SceneSharing;

typedef struct Recipe {
    const char *from; // the name of a SourceType
    const char *as;   // the word of "as" that asks for it; NULL for the usual recipe
    const Tool *tool;
    const char *extension;    // of what it makes; NULL keeps the source's
    const Lowering *lowering; // NULL if "fit" must leave it alone
    Sharing sharing;
    bool gathers;                      // as for a SourceType
    const SceneSharing *scene_sharing; // may be NULL; a target has one at most
    bool finished; // it only checks another program's file, and gives way to a source of that name

    // Under SHARE_RUN, the option that names a further file for all, and that file's extension.
    const char *shared_option, *shared_extension;
} Recipe;

// Ends with a row of zeros.
extern const SourceType source_types[];

const SourceType *source_type_named(const char *name);

// Every target has this recipe, for the rule "copy".
extern const Tool copy_tool;
#define COPY_RECIPE                                                                                \
    { .from = "file", .tool = &copy_tool }

#endif
