// The loop that a file gives in Vorbis comments or ID3 texts: LOOPSTART and LOOPLENGTH or LOOPEND,
// as RPG Maker and SDL_mixer read them.
#ifndef KILN_READ_SOUND_LOOP_TAGS_H
#define KILN_READ_SOUND_LOOP_TAGS_H

#include "converters/read/sound/chunks.h"
#include "converters/read/sound/sound.h"

// `loop` is zeros if there is none, and may lie outside the sound. Fails only if a read does.
bool loop_tags_read(Job *job, const SoundChunks *chunks, unsigned rate, size_t frames,
                    SoundLoop *loop);

#endif
