// The last steps of every build: from a disc's plan to its image, cue sheet and listings.
#ifndef KILN_PS1_DISC_WRITE_H
#define KILN_PS1_DISC_WRITE_H

#include "converters/ps1/disc/build.h"
#include "converters/ps1/disc/disc.h"

bool disc_add_track(Job *job, Disc *disc, const char *source, uint32_t gap);

// Applies the settings, lays the disc out and writes it. Everything that can be wrong with the
// plan is found before the first byte is written.
bool disc_write(Job *job, Disc *disc, const DiscSettings *settings, const char *image);

// Where disc_write() puts the cue sheet; NULL if the image goes to a pipe or a device.
const char *disc_cue_path(Job *job, const DiscSettings *settings, const char *image);

#endif
