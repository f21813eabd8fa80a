// One run of `kiln build`. Its phases, in order:
//
//     plan.c     sources and rules -> units, each a call of one tool (units.c)
//     stages.c   a unit that shows textures: scanned, compiled and relocated (see textures.c)
//     assets.c   products -> assets
//     placing.c  assets -> scenes and places; fit.c lowers what does not fit
//     deliver.c  assets, archives and assets.h -> the output folder; then disc.c and report.c
#ifndef KILN_BUILD_BUILD_H
#define KILN_BUILD_BUILD_H

#include "converters/build/manifest.h"
#include "converters/build/steps.h"
#include "converters/link/report.h"

#define REPORT_NAME "report.html"

typedef struct {
    int target; // among target_choices
    bool dry_run, watch, report, no_disc, verbose, schema, embed;
    const char *executable;
    Progress progress; // may be NULL
} BuildSettings;

typedef struct Unit Unit;
typedef struct ModelTexture ModelTexture;

// One input of a unit.
typedef struct {
    const char *name; // under the art folder
    const char *path;
    const char *output;
    const SourceFile *source; // NULL for a texture that is not a file in the art folder
    ModelTexture *texture;    // if it serves models
} Member;

// A unit converted one way: as the rules say, or with options lowered to make it fit.
typedef struct Variant {
    const Unit *unit;
    const struct Variant *higher; // NULL if it is as the rules say
    LoweredOption lowered;        // how it differs from that
    Step step;
    struct Variant *lower;
} Variant;

typedef struct Build Build;

struct Unit {
    const Build *build;
    const Recipe *recipe;
    const RuleSettings *rules;
    Resolved options;
    LIST(Member) members;
    const char *output; // the first member's, or what they share
    Variant *variant;   // the one in use
    unsigned first_asset, asset_count;

    // If its tool has stages.
    Step scan;
    LIST(ModelTexture *) textures;
};

// Where an asset came from.
typedef struct {
    Unit *unit;
    const Member *member; // NULL for what a unit's members share
    const Product *product;
    bool needed; // by a finished model, so it goes where that goes
} Origin;

struct Build {
    Job *job;
    const BuildSettings *settings;
    ArtFolders arts; // the first has the manifest
    SourceFiles sources;
    Manifest manifest;
    Folder *folder;
    Runner runner;
    LIST(Unit *) units;
    Map groups; // unit, by recipe and "share"
    Link link;
    LIST(Origin) origins; // one for each of the link's assets
};

// --- plan.c

// Converts every source. Gives false only if the build cannot go on at all.
bool build_convert(Build *build);

// The source that `path` names, or NULL.
SourceFile *build_find_source(Build *build, const char *path);

// --- units.c

// Adds a member to the unit that it shares, or to a new one. `rules` choose the tool's options.
Unit *build_add_member(Build *build, const Recipe *recipe, const Numbers *rules, Member member);

// With NULL for `higher`, the unit as the rules say.
Variant *variant_new(const Unit *unit, const Variant *higher, LoweredOption lowered);

// A copy of the tool's settings, with the variant's options lowered.
void *variant_settings(Arena *arena, const Variant *variant);

// Whether it has been scanned, if it has stages, and the textures that it needs are converted.
bool unit_is_ready(const Unit *unit);

// --- scene_sharing.c

// Call it once every unit is converted.
void build_share_in_scenes(Build *build);

// --- unused_keys.c

// Call it once every source has its unit.
void build_warn_of_unused_keys(const Build *build);

// --- unread_art.c

// Likewise. Names the files that are plainly art, in formats that Kiln cannot read.
void build_warn_of_unread_art(const Build *build);

// --- stages.c

// An image that a scanned source shows.
typedef struct {
    const char *path; // "" if it is embedded
    const char *name;
    const Product *embedded;
    const void *use;
} Need;

const Staging *unit_staging(const Unit *unit); // of its target
bool unit_has_stages(const Unit *unit);

void scan_prepare(Unit *unit);
Need scan_read_need(const Unit *unit, KilnReader *note);

// For a unit that is ready. The key adds what was scanned, and the textures' layouts, to `key`.
uint64_t compile_key(const Unit *unit, uint64_t key);
bool compile_unit(Job *job, const Unit *unit, const Request *request, const void *settings);

// Writes its textures' places into its first product.
void relocate_unit(Arena *arena, const Unit *unit, uint8_t *file, size_t size);

// --- textures.c

// Gives each image that the scanned sources need a unit.
bool textures_claim(Build *build);

// Takes over the step of a unit that has such images among its members.
void textures_prepare(const Variant *variant, Step *step);

bool texture_converted(const ModelTexture *texture);
KilnBytes texture_layout(const ModelTexture *texture); // once it is converted
unsigned texture_asset(const ModelTexture *texture);   // once the link has its assets

// The picture that a member's texture was made from, for the report.
bool member_picture(Job *job, const Member *member, Image *image);

// --- assets.c

// Sets the link's assets, and their origins, from the units' present variants. What is wrong with
// them is reported only the first time.
bool build_collect_assets(Build *build, bool first_time);

// --- placing.c

// Fills in the link. Gives false if a scene does not fit or a pin is wrong.
bool build_place(Build *build);

// --- fit.c

// Lowers units until the scenes' shortfalls are made up. Gives false if none can be lowered.
bool fit_lower(Build *build);
void fit_report(Build *build);

// Notes in the job's first output what a lowered variant loses, if PSNR does not say.
bool fit_measure_loss(Job *job, const Variant *variant);

// --- deliver.c, disc.c, report.c

bool build_deliver(Build *build);

// An asset's final bytes.
bool build_fetch(Job *job, const Build *build, unsigned asset, KilnBytes *bytes);

// Stands for every asset's name, shape, place and scenes.
uint64_t build_layout_key(const Build *build);

bool build_disc(Build *build);

// Also for a build that has failed, as long as it came to placing. `delivered` if it has not.
bool build_report(Build *build, bool delivered);

// --- previews.c

// Sets the pictures and sounds of `assets`, of which there is one for each of the link's.
void build_previews(Job *job, const Build *build, ReportAsset *assets);

// --- build.c

// Several steps may read one file, and each would say the same of it.
void build_drop_repeated_messages(Job *job);

// The whole run, which prints nothing. `build` is left to say what was done.
bool build_run(Job *job, const Request *request, const BuildSettings *settings, Build *build);

#endif
