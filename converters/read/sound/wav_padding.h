// WAV files whose block alignment gives each sample more bytes than its bits need. libsndfile
// would read them as noise.
#ifndef KILN_READ_SOUND_WAV_PADDING_H
#define KILN_READ_SOUND_WAV_PADDING_H

#include "converters/base/input.h"

// Replaces such a source by a copy in memory whose samples fill their bytes. Leaves any other.
bool wav_fill_padding(Job *job, Source *source);

#endif
