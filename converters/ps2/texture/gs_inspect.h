// GS packets, with their header or bare, in the table of formats.
#ifndef KILN_PS2_TEXTURE_GS_INSPECT_H
#define KILN_PS2_TEXTURE_GS_INSPECT_H

#include "converters/base/format.h"
#include "converters/ps2/texture/gs_model.h"
#include "converters/read/image/image.h"

extern const Format gs_packet_format;

// Replays a file through the model. Gives false after reporting an error.
bool gs_replay_file(Arena *arena, KilnBytes file, KilnChecker *checker, GsSampled *sampled);

// The first level. A packet has one palette.
bool gs_packet_picture(Job *job, const Source *source, int palette, Image *image);

#endif
