// Makes a file's own loop into what hardware can play: one that runs forwards, for ever, or none.
#ifndef KILN_REDUCE_SOUND_LOOPS_H
#define KILN_REDUCE_SOUND_LOOPS_H

#include "converters/read/sound/file.h"

// Moves the end by one frame if the samples plainly repeat only then. The loop lies inside the
// file, which is left at any frame.
bool loop_mend_end(SoundFile *file, SoundLoop *loop);

// A copy in which the way back of a loop that turns, and the passes of a counted one, are written
// out.
Sound loop_write_out(Arena *arena, const Sound *sound, LoopDirection direction, size_t passes);

#endif
