// The pages of an Ogg file, for what libsndfile leaves out.
#ifndef KILN_READ_SOUND_OGG_H
#define KILN_READ_SOUND_OGG_H

#include "converters/base/input.h"

// Each fails only if a read does.

// They open with the encoder's name, and take at most `most` bytes. Other files have none.
bool ogg_comments(Job *job, const Source *source, size_t most, KilnBytes *comments);

// Whether several files were joined end to end. A decoder stops after the first.
bool ogg_is_chained(Job *job, const Source *source, bool *chained);

#endif
