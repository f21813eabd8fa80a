// A model file to a level, in the stages of ps1/model/stages.h:
//
//     scan.c, markers.c   the file's nodes -> objects, where they stand, lights and markers
//     objects.c           each object -> its faces, cut for textures and light
//     compile.c           all those -> a soup, which is mended, lit and sorted      (reduce/level/)
//     clusters.c          the soup -> meshes and placements
//     cells.c             the soup -> the table of what is seen from where
//     solids.c            the objects -> collision
//     worst_view.c        the file -> what a frame costs
#ifndef KILN_PS1_LEVEL_LEVEL_H
#define KILN_PS1_LEVEL_LEVEL_H

#include "converters/ps1/model/scanned.h"
#include "converters/ps1/model/stages.h"
#include "converters/reduce/level/bake.h"
#include "formats/level.h"

typedef struct {
    ModelSettings model;
    TextureSettings texture;
    double brightness, ambient;
    const char *leave_out, *collision_only, *no_collision; // patterns of names, parted by commas
    int memory;                                            // KB
    int packet_bytes;
} LevelSettings;

enum {
    LONGEST_LEVEL_EDGE = 8192, // keeps a cluster's vertices, and collision's sums, in range
    WIDEST_LEVEL_MESH = 28000, // with a placement's offset it is still within 16 bits
    FEWEST_SHARED_FACES = 12,  // a smaller mesh takes less room and time if it is copied
};

// What a node is for. Its children inherit it.
enum {
    ROLE_HIDDEN = 1 << 0,
    ROLE_PASSABLE = 1 << 1,
    ROLE_LEFT_OUT = 1 << 2,
    ROLE_DOOR = 1 << 3,
    ROLE_TRIGGER = 1 << 4,
};

typedef struct {
    uint16_t roles;
    uint16_t marker; // its own or its nearest ancestor's, or KILN_LEVEL_NONE
    uint16_t door;   // from 1, or 0
    uint16_t shared; // it is one of several that show its object
} NodeUse;

// An object where it stands. It has no padding.
typedef struct {
    Transform transform; // turns, mirrors or scales evenly only if the object is shared
    NodeUse use;
    uint64_t object;
} PlacedObject;

typedef KilnWriter LevelSections[KILN_LEVEL_SECTIONS];

typedef struct {
    ScannedModel model;
    LIST(PlacedObject) placed;
    LIST(BakedLight) lights;
    KilnBytes markers, properties, text; // as the file holds them
    uint64_t painted;                    // whether the source has vertex colours
    uint64_t door_count;
    uint64_t metre; // as the file holds it
} ScannedLevel;

// --- scan.c, markers.c ---------------------------------------------------------------------------

bool level_scan(Job *job, const char *path, const LevelSettings *settings, KilnBytes *scanned,
                ModelImages *images);
bool scanned_level_read(Job *job, const char *path, KilnBytes bytes, ScannedLevel *level);

// Gives each node's use, and sets the level's markers. `to_console` leads from the source's world.
bool level_find_markers(Job *job, const SourceModel *model, const LevelSettings *settings,
                        const Transform *to_console, NodeUse *uses, ScannedLevel *level);

// Round a node's mesh, once `onward` has followed the way to the source's world.
BoundingBox node_bounds(Arena *arena, const SourceModel *model, const ModelNode *node,
                        const Transform *onward);

// The nearest that the console can hold.
KilnMatrix console_matrix(const Transform *transform);

// Appends a struct that starts with a KilnMatrix, with zeros in its padding.
void write_with_matrix(KilnWriter *writer, const void *item, size_t size);

// --- The later stages ----------------------------------------------------------------------------

typedef struct {
    Job *job;
    const char *path;
    const ScannedLevel *scanned;
    Soup *objects; // the faces of each, in its own space
    Soup soup;     // its owners count `scanned->placed`
    bool *shared;  // for each of those: it is drawn as a placement of its object
    KilnLevelHeader header;
    LevelSections sections;
} LevelBuilder;

typedef struct {
    Mesh *whole; // as they were scanned
    Mesh *drawn; // reduced, and cut for their textures and their light; empty if hidden
    KilnMeshPolygon **polygons;
    bool **solid; // for each face: it is of a closed surface that is no room
    size_t *placements;
    bool baked;
} LevelObjects;

static inline bool is_see_through(const KilnMeshPolygon *polygon) {
    return polygon->command & KILN_TMD_BLENDED || polygon->flags & KILN_RUN_CUT_OUT;
}

bool level_make_objects(LevelBuilder *builder, const LevelSettings *settings,
                        const PlacedTexture *textures, LevelObjects *objects);

bool level_compile(Job *job, const Request *request, const LevelSettings *settings,
                   KilnBytes scanned, const PlacedTexture *textures);

// KILN_PLACED_TURNED and KILN_PLACED_MIRRORED.
uint8_t placement_flags(const KilnMatrix *matrix);

// Whether a placement's vertices land exactly where the soup has them.
bool is_exact_placement(const KilnMatrix *matrix);

// Writes the meshes, placements and colours, and gives each face its cluster. It gives the number
// of clusters, and what it has written is of no use if that passes KILN_LEVEL_CLUSTERS.
size_t level_write_clusters(LevelBuilder *builder);

void level_write_visibility(LevelBuilder *builder, const Tracer *tracer, unsigned patience);

// `meshes` has one for each object. Gives false if they pass the format's counts.
bool level_write_solids(LevelBuilder *builder, const Mesh *meshes);

// --- polygons.c, worst_view.c --------------------------------------------------------------------

// Walks a level's polygons: `for (LevelWalk walk = {.level = &level}; level_walk(&walk);)`.
typedef struct {
    const KilnLevel *level;
    KilnMeshPolygon polygon;
    KilnVector corners[4]; // in the world; if mirrored, the polygon has been turned over
    uint32_t cluster, door;
    // The rest is private.
    const KilnBatch *batch;
    const uint32_t *colours;
    uint32_t placements_begun, batches_left, polygons_left;
} LevelWalk;

bool level_walk(LevelWalk *walk);

KilnLevelView level_worst_view(Arena *arena, const KilnLevel *level);

static inline double level_metre(const KilnLevel *level) {
    return fmax(level->header->metre, 1) / KILN_ONE;
}

// Each polygon that is drawn also pays for those that are culled and cut. In an emulator, the
// fullest views of indoor and outdoor levels take 15 to 25 microseconds for each.
static inline double level_view_milliseconds(const KilnLevelView *view) {
    return 0.018 * view->polygons;
}

// Where the worst view is, in metres and Blender's axes, for a message.
const char *level_view_place(Arena *arena, const KilnLevel *level);

// What a level holds and costs, for `kiln info` and --json.
void level_describe(Arena *arena, const KilnLevel *level, cJSON *facts);

#endif
