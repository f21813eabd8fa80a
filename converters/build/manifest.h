// kiln.json. kiln.json(5) describes it.
#ifndef KILN_BUILD_MANIFEST_H
#define KILN_BUILD_MANIFEST_H

#include <cjson/cJSON.h>

#include "converters/build/recipes.h"
#include "converters/build/sources.h"

#define MANIFEST_NAME "kiln.json"

enum { EVERY_TARGET = -1 };

// The keys of a rule that are the build's own, not a tool's.
typedef struct {
    bool skip, copy, fit, window, keep_place;
    const char *as, *share, *turns;
    Effort effort;
    AssetPins pins;
    int target; // among target_choices, or EVERY_TARGET
} RuleSettings;

typedef struct {
    const char *key;
    Texts values; // several only for a list of files
} Setting;

typedef struct {
    LIST(Setting) settings;
    Numbers sources; // that it applies to
} Rule;

// A pattern, and the sources that it picks.
typedef struct {
    const char *text;
    Numbers sources;
} Match;

typedef LIST(Match) Matches;

typedef struct {
    const char *name;
    Matches patterns;
    Numbers sources; // of them all
} DeclaredScene;

// A tool's settings under some rules, and a hash of all that went into them.
typedef struct {
    const void *settings;
    uint64_t key;
} Resolved;

typedef struct {
    const char *path;
    const char *art; // "" or ends in '/'
    Machine machine;
    bool fit, compress;
    MediumKeys disc;
    LIST(Rule) rules; // rule 0 holds the target's defaults, and applies to everything
    LIST(DeclaredScene) scenes;
    size_t match_count; // over all its patterns

    LIST(Resolved) resolved;
    Map resolved_index;
} Manifest;

// The tables behind the manifest's keys, over a Manifest, a MediumKeys and a RuleSettings.
extern const Option manifest_options[], disc_options[];
extern const Tool rule_keys;

// Reads the manifest, if there is one, and notes in each source the rules that match it.
bool manifest_read(Job *job, const char *art, const Target *target, Effort effort,
                   SourceFiles *sources, Manifest *manifest);

// `tool` may be rule_keys. Keys that it does not have are passed over.
bool manifest_resolve(Job *job, Manifest *manifest, const Numbers *rules, const Tool *tool,
                      Resolved *resolved);

// The JSON Schema of the manifest.
cJSON *manifest_schema(Arena *arena);

#endif
