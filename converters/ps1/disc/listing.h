// The texts that say where things are on a disc that has been laid out.
#ifndef KILN_PS1_DISC_LISTING_H
#define KILN_PS1_DISC_LISTING_H

#include <cjson/cJSON.h>

#include "converters/ps1/disc/disc.h"

// Whether an image of this name holds only the 2048 data bytes of each sector.
bool disc_is_iso(const char *image);

// The file that holds a track, counted from 1: "game (Track 02).bin" if the image is split.
const char *disc_track_path(Arena *arena, const Disc *disc, const char *image, size_t track);

// A FILE line, and a whole sheet. They fail if a sheet at `cue_path` has no way to name the file.
bool disc_write_cue_file(Job *job, KilnWriter *cue, const char *cue_path, const char *file,
                         const char *type);
bool disc_cue_sheet(Job *job, const Disc *disc, const char *image, const char *cue_path,
                    KilnBytes *cue);

KilnBytes disc_listing(Arena *arena, const Disc *disc);
KilnBytes disc_header(Arena *arena, const Disc *disc, bool with_folders);
void disc_state_facts(const Disc *disc, cJSON *facts);

#endif
