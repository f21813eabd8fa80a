// The GPU cannot repeat a texture across a polygon, so faces are cut where their texture ends.
#ifndef KILN_REDUCE_MESH_TILING_H
#define KILN_REDUCE_MESH_TILING_H

#include "converters/read/model/source_model.h"
#include "converters/reduce/mesh/mesh.h"

// The copies of its image that one face may cross, along an axis.
enum { TILING_LIMIT = 1024 };

// What a face covers along one axis of its texture, counted from the copy in which it starts.
typedef struct {
    double copy;
    double low, high;
} UvSpan;

UvSpan face_span(const Mesh *mesh, const Face *face, int axis);

// How one material's faces are cut along an axis.
typedef struct {
    Wrap wrap;       // with the last two, the pieces' coordinates are brought into the first copy
    uint32_t period; // for WRAP_REPEAT: copies between cuts, or 0 for no cuts
} AxisTiling;

typedef struct {
    AxisTiling axes[2];
} Tiling;

// Cuts by `tilings`, one for each material. A face beside a cut gets a corner there too, so no
// crack opens. Gives false, with the mesh spoilt, if that takes more than `limit` faces.
bool mesh_cut_tiles(Mesh *mesh, const Tiling *tilings, size_t limit);

#endif
