// A film saved as one picture for each frame.
#ifndef KILN_READ_VIDEO_NUMBERED_H
#define KILN_READ_VIDEO_NUMBERED_H

#include "converters/base/job.h"

// The pictures that `inputs` name, in the order of their numbers. They are the pictures themselves,
// a folder of them, or a pattern such as "shot%04d.png". Empty if `inputs` is none of these.
bool numbered_pictures(Job *job, const Texts *inputs, Texts *paths);

#endif
