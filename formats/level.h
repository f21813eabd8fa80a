// Levels (.klv): a world that is drawn, and collided with, where it lies. kiln-level(5) gives the
// bytes, and kiln-ps1(3) the calls. The structs are the file: little-endian and word-aligned.
#ifndef KILN_FORMATS_LEVEL_H
#define KILN_FORMATS_LEVEL_H

#include "formats/mesh.h"

KILN_BEGIN_C

#define KILN_LEVEL_MAGIC "KLEV"

enum {
    KILN_LEVEL_VERSION = 1,
    KILN_LEVEL_REACH = 1 << 20, // from the origin along each axis: 2 km
    KILN_LEVEL_CLUSTERS = 16384,
    KILN_LEVEL_DOORS = 64,
    KILN_LEVEL_NONE = 0xFFFF,  // no marker, or no row for a cell
    KILN_LEVEL_TREE_SHIFT = 5, // the tree of solids counts in units of 32
};

// --- The file ------------------------------------------------------------------------------------

typedef enum {
    KILN_LEVEL_BATCHES,    // of every mesh in turn, and then the padding
    KILN_LEVEL_MESHES,     // KilnLevelMesh
    KILN_LEVEL_PLACEMENTS, // KilnPlacement
    KILN_LEVEL_COLOURS,    // uint32_t: the light on placements that do not use their mesh's
    KILN_LEVEL_CELLS,      // uint16_t: where a cell's row starts, by x, then y, then z
    KILN_LEVEL_ROWS,       // a bit for each cluster; a zero byte is followed by their number
    KILN_LEVEL_VERTICES,   // KilnTmdVector, for collision, as are the next four
    KILN_LEVEL_FACES,      // KilnSolidFace
    KILN_LEVEL_NODES,      // KilnTreeNode: the tree of solids, and then each shape's
    KILN_LEVEL_SHAPES,     // KilnShape
    KILN_LEVEL_SOLIDS,     // KilnSolid: those in the tree, and then the doors'
    KILN_LEVEL_MARKERS,    // KilnMarker
    KILN_LEVEL_PROPERTIES, // KilnProperty
    KILN_LEVEL_TEXT,       // strings, each with its NUL
    KILN_LEVEL_SECTIONS,
} KilnLevelSection;

// The costliest view that the compiler found, at 320x240 and a focal length of 256.
typedef struct {
    KilnVector eye;
    int32_t heading;
    uint32_t polygons, packet_bytes;
} KilnLevelView;

typedef struct {
    char magic[4];
    uint32_t version;
    struct {
        uint32_t offset, count;
    } sections[KILN_LEVEL_SECTIONS];
    KilnVector low, high; // the box round it all
    KilnVector grid_origin;
    uint16_t grid_size[3];
    uint8_t cell_shift, row_shift; // a cell is 1 << that wide; a row's place is in 1 << that bytes
    uint16_t cluster_count;
    uint16_t tree_nodes, tree_solids;
    uint16_t door_count;
    uint32_t metre; // in units, times KILN_ONE
    KilnLevelView worst_view;
} KilnLevelHeader;

typedef struct {
    uint32_t offset; // of its first batch, in their section
    uint16_t batch_count, longest_edge;
    uint32_t colour_count;
} KilnLevelMesh;

enum {
    KILN_PLACED_TURNED = 1 << 0, // its matrix does more than move it
    KILN_PLACED_MIRRORED = 1 << 1,
    KILN_PLACED_CLUSTERS = 1 << 2, // each batch is a cluster; otherwise the whole is one
    KILN_PLACED_COLOURS = 1 << 3,  // it has its own
};

typedef struct {
    KilnMatrix matrix;
    KilnVector centre; // of the sphere round it
    uint16_t radius, scale;
    uint32_t first_colour;
    uint16_t mesh, first_cluster;
    // Added to each vertex before the matrix. It lets the matrix move the mesh by a multiple of
    // KILN_ONE, so that its vertices are rounded just as its neighbours' are.
    uint16_t offset[3];
    uint8_t flags;
    uint8_t door; // from 1, or 0
} KilnPlacement;

// Nodes are in the order of a walk from the root. A leaf has a `count` of items from `link`. Any
// other node's `link` is the node after all those beneath it.
typedef struct {
    int16_t low[3], high[3];
    uint16_t link, count;
} KilnTreeNode;

enum { KILN_SOLID_NORMAL_BITS = 14 };

// Flat and convex, and anticlockwise round its normal. A triangle repeats its third vertex.
typedef struct {
    uint16_t vertices[4];
    KilnTmdVector normal;
    uint16_t marker;
} KilnSolidFace;

// Its faces and nodes count from its own first vertex, face and node.
typedef struct {
    uint32_t first_vertex, first_face, first_node;
    uint16_t vertex_count, face_count, node_count, unused;
} KilnShape;

typedef struct {
    KilnMatrix matrix; // scales alike along every axis
    uint16_t shape, scale;
    uint16_t marker; // in place of its faces'
    uint8_t flags;   // KILN_PLACED_TURNED and _MIRRORED
    uint8_t door;
} KilnSolid;

typedef enum {
    KILN_MARKER_EMPTY,
    KILN_MARKER_CAMERA,
    KILN_MARKER_TRIGGER,
    KILN_MARKER_DOOR,
    KILN_MARKER_OTHER, // a mesh, a lamp or the scene, with custom properties
} KilnMarkerKind;

// A named place. `matrix.position` is where it is.
typedef struct {
    KilnMatrix matrix;    // with no scale: give a camera's to kiln_set_camera()
    KilnVector low, high; // its box, in its own axes
    uint32_t name;        // private: see kiln_marker_name()
    uint16_t first_property, property_count;
    uint16_t heading;      // its rotation about y, for a KilnPose
    uint16_t focal_length; // of a camera
    uint16_t kind;         // a KilnMarkerKind
    uint16_t door;         // private
} KilnMarker;

typedef struct {
    uint32_t name, text; // a number has a text too
    int32_t number;      // rounded
    int32_t fixed;       // times KILN_ONE
} KilnProperty;

// --- Opening (level.c) ---------------------------------------------------------------------------

// All but `header` is private.
typedef struct {
    const KilnLevelHeader *header;
    const uint8_t *batches;
    const KilnLevelMesh *meshes;
    const KilnPlacement *placements;
    const uint32_t *colours;
    const uint16_t *cells;
    const uint8_t *rows;
    const KilnTmdVector *vertices;
    const KilnSolidFace *faces;
    const KilnTreeNode *nodes;
    const KilnShape *shapes;
    const KilnSolid *solids;
    const KilnMarker *markers;
    const KilnProperty *properties;
    const char *text;
    struct KilnDoor {
        int16_t x, y, z;
        bool gone;
    } doors[1 + KILN_LEVEL_DOORS]; // the first stands for all that is no door
} KilnLevel;

// Checks every count and index. The file must be word-aligned, and stay where it is. After a
// failure the level is an empty one, on which every call is safe.
KilnStatus kiln_level_open(KilnLevel *level, KilnBytes file);

size_t kiln_level_item_size(KilnLevelSection section);

static inline uint32_t kiln_level_count(const KilnLevel *level, KilnLevelSection section) {
    return level->header->sections[section].count;
}

// Sets a bit for each cluster that may be seen from `eye`. Outside the table it sets them all, and
// gives false.
bool kiln_level_visible(const KilnLevel *level, KilnVector eye,
                        uint8_t clusters[KILN_LEVEL_CLUSTERS / 8]);

// --- Markers and doors (level_markers.c) ---------------------------------------------------------

// The first marker of that name, in any letter case, or NULL. "Coin" also finds "Coin.001", as
// Blender names a copy; a name that ends in * finds all that start so.
const KilnMarker *kiln_level_marker(const KilnLevel *level, const char *name);

// The next one after `marker`, or the first if that is NULL.
const KilnMarker *kiln_level_next_marker(const KilnLevel *level, const char *name,
                                         const KilnMarker *marker);

const char *kiln_marker_name(const KilnLevel *level, const KilnMarker *marker);

// These four take a NULL marker as one that has no properties and holds nothing.
bool kiln_marker_contains(const KilnMarker *marker, KilnVector point);
int32_t kiln_marker_number(const KilnLevel *level, const KilnMarker *marker, const char *property,
                           int32_t otherwise);
int32_t kiln_marker_fixed(const KilnLevel *level, const KilnMarker *marker, const char *property,
                          int32_t otherwise); // times KILN_ONE
const char *kiln_marker_text(const KilnLevel *level, const KilnMarker *marker, const char *property,
                             const char *otherwise);

// For drawing and collision alike. The offset counts from where the door was built, up to 32767
// each way. Any other marker is left alone.
void kiln_door_move(KilnLevel *level, const KilnMarker *door, KilnVector offset);
void kiln_door_remove(KilnLevel *level, const KilnMarker *door, bool removed);

// --- Collision (level_ray.c, level_sphere.c) -----------------------------------------------------

typedef struct {
    KilnVector point;
    KilnVector normal;        // of length KILN_ONE, on the side that was hit
    const KilnMarker *marker; // of the mesh, if it has one
} KilnHit;

// The first face between two points. Both sides of a face are solid. `hit` may be NULL.
bool kiln_level_ray(const KilnLevel *level, KilnVector from, KilnVector to, KilnHit *hit);

// The first face under a point, or up to 1/8 metre above it.
bool kiln_level_floor(const KilnLevel *level, KilnVector point, KilnHit *hit);

typedef struct {
    KilnVector centre;
    int32_t radius; // from 16 to 4096
    // What the last move met. A floor is up to 45 degrees steep, and so is a ceiling.
    bool on_floor, at_wall, at_ceiling;
    KilnVector floor_normal, wall_normal;
    const KilnMarker *touched; // the last mesh that had one, or NULL
} KilnSphere;

// Moves a sphere as far as it can go, sliding along what it meets. It never passes through a face,
// and does not slip down a floor. On the console it overwrites the scratchpad, as drawing does.
void kiln_level_slide(const KilnLevel *level, KilnSphere *sphere, KilnVector move);

// For a camera that follows `target`: `eye`, or a point before it if a face is in the way, and
// `clearance` from the walls.
KilnVector kiln_level_clear_eye(const KilnLevel *level, KilnVector target, KilnVector eye,
                                int32_t clearance);

KILN_END_C

#endif
