// One object's polygons, in the console's axes and whole units, and what can be done to them.
#ifndef KILN_REDUCE_MESH_MESH_H
#define KILN_REDUCE_MESH_MESH_H

#include "converters/read/image/image.h"
#include "converters/read/model/vector.h"
#include "converters/read/model/welder.h"
#include "formats/tmd.h"

// All that a polygon has at one corner. Faces that agree on all of it share the corner.
typedef struct {
    KilnTmdVector position;
    KilnTmdVector normal; // zero if unlit
    Rgba colour;          // multiplies a texture; low alpha asks for blending
    float uv[2];          // across and down, in widths and heights of the image
    uint32_t joint;       // that moves it, in an actor
} Corner;

#define NO_CORNER UINT32_MAX

// A ring that runs anticlockwise from the front. A quad is flat and convex, and is drawn as
// corners 0-1-2 and 0-2-3.
typedef struct {
    uint32_t corners[4]; // the last is NO_CORNER in a triangle
    uint32_t material;
    uint32_t piece; // triangles pair up only within one piece
} Face;

typedef LIST(Face) Faces;

typedef struct {
    Arena *arena;
    Welder corners;
    Faces faces;
    // Its quads may be folded, and span joints. Kiln's runtime draws a quad if either half faces
    // the camera; libgs looks at the first alone.
    bool folded_quads;
} Mesh;

// A corner before it is rounded, to interpolate between.
typedef struct {
    Vector position, normal;
    double colour[4];
    double uv[2];
    uint32_t joint;
} MeshPoint;

static inline unsigned face_sides(const Face *face) {
    return face->corners[3] == NO_CORNER ? 3 : 4;
}

static inline const Corner *mesh_corner(const Mesh *mesh, uint32_t corner) {
    return (const Corner *)mesh->corners.records + corner;
}

static inline Vector vector_from(KilnTmdVector whole) {
    return (Vector){whole.x, whole.y, whole.z};
}

static inline Vector mesh_position(const Mesh *mesh, uint32_t corner) {
    return vector_from(mesh_corner(mesh, corner)->position);
}

// To the nearest whole unit. The tie lies just off the half, where midpoints fall, so that two
// faces which reach one point by different sums round it alike.
static inline int16_t round_unit(double value) {
    return (int16_t)((int32_t)(value + 65536.5013) - 65536);
}

static inline KilnTmdVector round_position(Vector position) {
    return (KilnTmdVector){round_unit(position.x), round_unit(position.y), round_unit(position.z)};
}

// To steps of 1/256, the finest that lighting can show, so that near twins weld.
static inline KilnTmdVector round_normal(Vector direction) {
    enum { STEPS = 256, STEP = KILN_TMD_NORMAL_LENGTH / STEPS };
    const KilnTmdVector steps = round_position(vector_scale(vector_unit(direction), STEPS));
    return (KilnTmdVector){(int16_t)(steps.x * STEP), (int16_t)(steps.y * STEP),
                           (int16_t)(steps.z * STEP)};
}

static inline uint32_t mesh_add_corner(Mesh *mesh, const Corner *corner) {
    return WELD(mesh->arena, &mesh->corners, corner);
}

MeshPoint mesh_point(const Mesh *mesh, uint32_t corner);
uint32_t mesh_add_point(Mesh *mesh, const MeshPoint *point);
MeshPoint point_between(const MeshPoint *a, const MeshPoint *b, double share_of_b);

// Whether a ring of four corners may be a Face.
bool mesh_is_quad(const Mesh *mesh, const uint32_t corners[4]);

// Whether a quad looks the same however it is cut up.
bool mesh_is_affine(const Mesh *mesh, const Face *quad);

// One of the two triangles that a quad is drawn as.
static inline Face face_half(const Face *quad, unsigned half) {
    const uint32_t *corners = quad->corners;
    return (Face){.corners = {corners[0], corners[1 + half], corners[2 + half], NO_CORNER},
                  .material = quad->material,
                  .piece = quad->piece};
}

// Adds a polygon of any shape as faces of the material and piece of `like`, leaving out what has
// collapsed. It spoils `ring`, and gives the area added.
double mesh_add_polygon(Mesh *mesh, uint32_t *ring, size_t count, const Face *like);

// Adds the face as seen from behind.
void mesh_add_back(Mesh *mesh, Face face);

// Finds earlier faces, or sides, by one of their corners. Corners are numbered as they are met, so
// unlike a hash table this stays in the cache however large the mesh is.
typedef struct {
    uint32_t *newest; // for each corner: an item plus one, or 0
    uint32_t *older;  // for each item: the same
} Chains;

// How far back a search goes. Only the hub of a vast fan has more.
enum { CHAIN_SEARCH_LIMIT = 64 };

static inline Chains chains_new(const Mesh *mesh, size_t items) {
    return (Chains){ARENA_NEW(mesh->arena, uint32_t, mesh->corners.count),
                    ARENA_NEW(mesh->arena, uint32_t, items)};
}

static inline void chains_add(const Chains *chains, uint32_t corner, uint32_t item) {
    chains->older[item] = chains->newest[corner];
    chains->newest[corner] = item + 1;
}

static inline void chains_release(const Mesh *mesh, const Chains *chains) {
    arena_release(mesh->arena, chains->newest);
    arena_release(mesh->arena, chains->older);
}

// Gives the number dropped.
size_t mesh_drop_duplicates(Mesh *mesh);

// Joins triangles into quads where the GPU draws the same picture.
void mesh_pair_triangles(Mesh *mesh);

// Halves edges until none is longer than `longest`, a quad's diagonal aside. Whether an edge is
// halved depends on it alone, so neighbours agree and no crack opens. Gives false, with the mesh
// spoilt, if that takes more than `limit` faces.
bool mesh_subdivide(Mesh *mesh, double longest, size_t limit);

#endif
