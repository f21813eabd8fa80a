// GS packets as the linker sees them.
#ifndef KILN_PS2_TEXTURE_GS_KIND_H
#define KILN_PS2_TEXTURE_GS_KIND_H

#include "converters/common/linking/kind.h"

KilnGsShape asset_gs_shape(const AssetShape *shape);

extern const Lowering gs_lowering;

#endif
