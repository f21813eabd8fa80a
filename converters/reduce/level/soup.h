// A polygon soup: every face that a level draws, where it stands, in the console's axes and whole
// units. Unlike a Mesh it may pass 16 bits, and its faces share nothing.
#ifndef KILN_REDUCE_LEVEL_SOUP_H
#define KILN_REDUCE_LEVEL_SOUP_H

#include "converters/read/model/source_model.h"
#include "converters/reduce/level/box_tree.h"
#include "formats/mesh.h"

typedef struct {
    KilnVector at;
    ModelVector normal;
    float colour[3]; // the GPU's, which baking multiplies; it may pass 255
    float texel[2];
} SoupCorner;

// A ring that runs anticlockwise from the front. A quad is drawn as corners 0-1-2 and 0-2-3.
typedef struct {
    SoupCorner corners[4];
    uint8_t sides;
    uint8_t command, flags; // as a KilnMeshPolygon's, without KILN_TMD_QUAD and _GOURAUD
    bool unlit;
    bool solid;       // of a closed surface that nothing is meant to be in
    bool see_through; // it hides nothing, and casts no shadow
    uint16_t page, clut;
    uint32_t owner;   // the placed object that it came from
    uint32_t cluster; // once it has one
} SoupFace;

typedef LIST(SoupFace) Soup;

static inline Vector vector_from_whole(KilnVector at) {
    return (Vector){at.x, at.y, at.z};
}

// As round_unit(), for any place in a level.
static inline KilnVector whole_vector(Vector at) {
    return (KilnVector){(int32_t)floor(at.x + 0.5013), (int32_t)floor(at.y + 0.5013),
                        (int32_t)floor(at.z + 0.5013)};
}

static inline Vector soup_position(const SoupFace *face, unsigned corner) {
    return vector_from_whole(face->corners[corner].at);
}

// Twice its area long.
static inline Vector soup_normal(const SoupFace *face) {
    return vector_cross(
        vector_subtract(soup_position(face, 2), soup_position(face, 0)),
        vector_subtract(soup_position(face, face->sides == 4 ? 3 : 0), soup_position(face, 1)));
}

static inline Vector soup_centre(const SoupFace *face) {
    Vector sum = {0};
    for (unsigned i = 0; i < face->sides; i++)
        sum = vector_add(sum, soup_position(face, i));
    return vector_scale(sum, 1.0 / face->sides);
}

static inline BoundingBox soup_box(const SoupFace *face) {
    BoundingBox box = EMPTY_BOX;
    for (unsigned i = 0; i < face->sides; i++)
        box_add(&box, soup_position(face, i));
    return box;
}

static inline BoundingBox soup_bounds(const Soup *soup) {
    BoundingBox box = EMPTY_BOX;
    for (size_t i = 0; i < soup->count; i++) {
        const BoundingBox face = soup_box(&soup->items[i]);
        box_add_box(&box, &face);
    }
    return box;
}

static inline void soup_turn_over(SoupFace *face) {
    const SoupFace given = *face;
    for (unsigned i = 0; i < face->sides; i++) {
        face->corners[i] = given.corners[(face->sides - i) % face->sides];
        face->corners[i].normal =
            model_vector(vector_scale(vector_from_model(face->corners[i].normal), -1));
    }
}

// It is 2 m each way.
static inline bool may_be_room(const BoundingBox *box) {
    const Vector size = vector_subtract(box->high, box->low);
    return fmin(size.y, fmin(size.x, size.z)) >= 2 * KILN_METRE - 8;
}

static inline bool soup_is_two_sided(const SoupFace *face) {
    return face->flags & KILN_RUN_TWO_SIDED;
}

typedef struct {
    int side; // 1 if its back is seen, -1 if its front is, and 0 if it is not overhead
    double height;
} Overhead;

// Where a triangle is straight above the origin.
static inline Overhead triangle_overhead(Vector a, Vector b, Vector c) {
    const double u = vector_cross(b, c).y, v = vector_cross(c, a).y, w = vector_cross(a, b).y;
    if (!(u * v > 0 && v * w > 0))
        return (Overhead){0};
    const double height = -(u * a.y + v * b.y + w * c.y) / (u + v + w);
    return (Overhead){height > 0 ? ORDER(0, u) : 0, height};
}

// The faces of the owner whose first is at `first`.
static inline Soup soup_owners_faces(const Soup *soup, size_t first) {
    Soup faces = {.items = soup->items + first};
    while (first + faces.count < soup->count &&
           faces.items[faces.count].owner == faces.items->owner)
        faces.count++;
    return faces;
}

// --- mend.c --------------------------------------------------------------------------------------

typedef struct {
    bool keeps_shape; // given: others are to be welded to it, where there is a choice
    bool moves;       // given: it is a door
    bool changed;     // a corner of it was moved, or a face cut
    bool seamed;      // it shares an edge that it would otherwise leave open
} SoupOwner;

typedef struct {
    size_t welded, junctions, buried;
} Mending;

// All but its place.
SoupCorner soup_corner_between(const SoupCorner *a, const SoupCorner *b, double share);

// Along edges that only one face has: welds corners that nearly meet, and gives a face a corner
// wherever another's lies on its edge, since rounding would open a crack there on the screen. Each
// owner's faces must lie together, and stay so.
Mending soup_mend(Arena *arena, Soup *soup, SoupOwner *owners);

// --- buried.c ------------------------------------------------------------------------------------

// Cuts faces where they run into a solid, and drops the parts inside it, but for the faces of
// owners that keep their shape or move. Gives how many faces lost a part. It leaves T-junctions.
size_t soup_drop_buried(Arena *arena, Soup *soup, const SoupOwner *owners);

// --- floor_tiles.c -------------------------------------------------------------------------------

// Drops the sides of flat owners where another covers them, and gives their number. An owner that
// loses one no longer keeps its shape.
size_t soup_drop_tile_sides(Arena *arena, Soup *soup, SoupOwner *owners);

// --- sealed.c ------------------------------------------------------------------------------------

// Takes the second side from each surface that is too small to be a room, and whose backs cannot be
// seen from outside it. If `may_turn`, a face of which only the back can be seen is turned over.
void soup_cull_sealed(Arena *arena, Soup *soup, bool may_turn);

// --- sorting.c -----------------------------------------------------------------------------------

// Gives floors KILN_RUN_FLOOR, and faces that hide nothing near them KILN_RUN_GROUND as well.
void soup_choose_sorting(Arena *arena, Soup *soup);

#endif
