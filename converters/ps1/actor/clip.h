// Compresses a clip until no vertex strays further than a bound from where the source puts it.
#ifndef KILN_PS1_ACTOR_CLIP_H
#define KILN_PS1_ACTOR_CLIP_H

#include "converters/ps1/actor/rig.h"

typedef struct {
    Job *job;
    const Rig *rig;
    KilnJoint *joints; // one for each of the rig's; `scaled` is set as clips are found to need it
    unsigned shift;
    double bound; // in fine units

    bool too_far;   // a pose has left 16 bits, and a smaller shift is needed
    double stretch; // the largest scale that any joint has had
} ClipCompressor;

// Fills in the joints, but for their names, and gives the bounds at rest. `file` is the model's
// own.
bool compress_rest(ClipCompressor *compressor, const ClipFile *file, KilnBounds *bounds);

// Fills in all but the name. Where the bound cannot be met, `stored.error` shows that.
bool compress_clip(ClipCompressor *compressor, const ClipFile *file, const ModelClip *source,
                   ScannedClip *clip);

#endif
