// The GPU cannot repeat a texture across a polygon, so faces are cut where their texture ends.
#ifndef KILN_PS1_MODEL_TILING_H
#define KILN_PS1_MODEL_TILING_H

#include "converters/ps1/model/mesh.h"
#include "converters/ps1/model/texture.h"

// The copies of its image that one face may cross, along an axis.
enum { TILING_LIMIT = 1024 };

// What a face covers along one axis of its texture, counted from the copy in which it starts.
typedef struct {
    double copy;
    double low, high;
} Span;

Span face_span(const Mesh *mesh, const Face *face, int axis);

void texture_use_add(TextureUse *use, const Span spans[2]);

typedef enum { WRAP_REPEAT, WRAP_MIRROR, WRAP_CLAMP } Wrap;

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
