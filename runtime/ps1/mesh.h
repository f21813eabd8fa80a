// The one polygon loop, through which models, levels and actors are drawn. See formats/mesh.h.
#ifndef KILN_RUNTIME_PS1_MESH_H
#define KILN_RUNTIME_PS1_MESH_H

#include "formats/clip.h"
#include "formats/mesh.h"
#include "runtime/ps1/internal.h"

// --- camera.c ------------------------------------------------------------------------------------

// What the GTE needs for a rigid mesh, or for a joint.
typedef struct {
    KilnMatrix view;   // from the mesh to the view
    KilnMatrix lights; // a row towards each light, in the mesh's space
} Placing;

enum { FARTHEST = UINT16_MAX, FOG_LEVELS = 64 }; // the GTE's depths have 16 bits

typedef struct {
    uint32_t run;    // a KilnRun's command, and its flags above that
    uint32_t levels; // a byte for each corner
} Fogged;

// Fogs Gouraud packets that lie in a row.
typedef void FogPackets(uint32_t *packet, const Fogged *first, const Fogged *end);

typedef struct {
    FogPackets *apply; // NULL if there is none
    uint32_t start, length;
    uint32_t slope; // levels a unit, with 16 binary places
} Fog;

typedef struct {
    Placing world; // for the world's axes; the position is left for kiln_to_view() to give
    KilnVector eye;
    int32_t focal_length; // in lines
    int32_t stretch;      // of x, to the pixels' shape
    // The outward normals of the view's right and bottom sides, allowing for the stretch.
    struct {
        int32_t along, back;
    } sides[2];
    uint32_t split_ratio; // in sixteenths: an edge on the screen, this many lengths away, is good
    uint32_t cut_short;   // the far distance, as what it takes off FARTHEST
    uint32_t exact_depth; // up to which the GTE projects all that is on the screen
    Fog fog;
} Camera;

extern Camera kiln_camera;

static inline uint32_t far_distance(void) {
    return FARTHEST - kiln_camera.cut_short;
}

// Up to this depth nothing is fogged or left out.
static inline uint32_t clear_depth(void) {
    const uint32_t drawn = KILN_MIN(far_distance(), kiln_camera.exact_depth);
    return kiln_camera.fog.apply ? KILN_MIN(drawn, kiln_camera.fog.start) : drawn;
}

// Beyond this depth nothing on the screen needs splitting. Within half the focal length the GTE's
// division overflows.
static inline uint32_t split_depth(uint32_t longest_edge) {
    return longest_edge * kiln_camera.split_ratio / 16 + (uint32_t)kiln_camera.focal_length / 2 + 1;
}

static inline uint32_t fog_level(const Fog *fog, uint32_t depth) {
    if (depth <= fog->start)
        return 0;
    depth -= fog->start;
    return depth < fog->length ? depth * fog->slope >> 16 : FOG_LEVELS;
}

// What drawing a sphere's contents takes.
typedef enum {
    SIGHT_NONE,
    SIGHT_WHOLE, // all on the screen, with nothing to clip, split or fog
    SIGHT_PART,
} Sight;

// False if the point is too far from the eye for anything round it to be drawn.
bool kiln_to_view(const KilnVector *point, KilnVector *seen);

// How far a point is outside the nearer of two opposite sides of the view.
static inline int32_t outside_view(size_t side, int32_t along, int32_t depth) {
    return (int32_t)(((int64_t)kiln_camera.sides[side].along * (int32_t)kiln_magnitude(along) -
                      (int64_t)kiln_camera.sides[side].back * depth) >>
                     KILN_ONE_BITS);
}

// `centre` is in the view, and the two lengths are in its units.
static inline __attribute__((always_inline)) Sight
sight_of_sphere(KilnVector centre, uint32_t radius, uint32_t longest_edge) {
    enum { SLACK = 4 }; // units that rounding can move the centre
    const int32_t reach = (int32_t)(radius + radius / 512) + SLACK, depth = centre.z;
    if (depth + reach < KILN_NEAR_PLANE)
        return SIGHT_NONE;
    const int32_t beside = outside_view(0, centre.x, depth);
    if (beside > reach || depth - reach > (int32_t)far_distance())
        return SIGHT_NONE;
    const int32_t above = outside_view(1, centre.y, depth);
    if (above > reach)
        return SIGHT_NONE;
    const bool whole = beside < -reach && above < -reach &&
                       depth - reach > (int32_t)split_depth(longest_edge) &&
                       depth + reach < (int32_t)clear_depth();
    return whole ? SIGHT_WHOLE : SIGHT_PART;
}

// The same, out of line.
Sight kiln_sight(const KilnVector *centre, uint32_t radius, uint32_t longest_edge);

void kiln_load_lights(const KilnMatrix *lights);

// --- pose.c --------------------------------------------------------------------------------------

enum { BIAS_LIMIT = 16384 };

// How to draw a mesh.
typedef struct {
    Placing placing;
    const Placing *joints; // by KilnGroup.joint, in place of `placing`; NULL for a rigid mesh
    Sight sight;           // of the whole; a rigid mesh's batches are looked at if it is SIGHT_PART
    uint32_t scale; // the most that `placing` lengthens anything, where KILN_ONE is not at all
    int32_t depth_bias;
    bool mirrored;
    uint8_t flags;                // added to every run's
    uint32_t offset_xy, offset_z; // added to each vertex; no sum may be negative or pass 32767
} Drawing;

// Start a Drawing of a mesh that lies within `radius` of its origin. False if it is out of view.
bool kiln_place(Drawing *drawing, const KilnPose *pose, uint32_t radius, uint32_t longest_edge);
bool kiln_place_matrix(Drawing *drawing, const KilnMatrix *matrix, uint32_t radius,
                       uint32_t longest_edge);

// Sets `turned->at`, which may be `outer->at`. It uses the GTE.
void kiln_turn_matrix(KilnMatrix *turned, const KilnMatrix *outer, const KilnMatrix *inner);

static inline uint32_t scaled_length(const Drawing *drawing, uint32_t length) {
    return (length * drawing->scale >> KILN_ONE_BITS) + 1;
}

// --- mesh_draw.c ---------------------------------------------------------------------------------

void kiln_load_view(const KilnMatrix *view);

// Each overwrites the scratchpad.
void kiln_draw_batches(const Drawing *drawing, const KilnBatch *first, const KilnBatch *end);

// For a rigid mesh, after kiln_load_view(). `colours` stand in for the batch's own unless NULL.
// After the last batch, call kiln_draw_cut_polygons().
void kiln_draw_batch(const Drawing *drawing, const KilnBatch *batch, const uint32_t *colours);

// --- polygons_cut.c ------------------------------------------------------------------------------

// Draws the polygons that have been put aside to be clipped or split.
void kiln_draw_cut_polygons(void);

#endif
