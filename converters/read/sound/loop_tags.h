// The loop of an Ogg or FLAC file, which libsndfile does not give: the comments LOOPSTART
// and LOOPLENGTH or LOOPEND, as RPG Maker and SDL_mixer read them.
#ifndef KILN_READ_SOUND_LOOP_TAGS_H
#define KILN_READ_SOUND_LOOP_TAGS_H

#include "converters/base/input.h"
#include "converters/read/sound/sound.h"

// `loop` is zeros if there is none, and may lie outside the sound. Fails only if a read does.
bool loop_tags_read(Job *job, const Source *source, unsigned rate, size_t frames, SoundLoop *loop);

#endif
