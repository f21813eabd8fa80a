// The texts that say where things are on a disc that has been laid out.
#ifndef KILN_PS1_DISC_LISTING_H
#define KILN_PS1_DISC_LISTING_H

#include <cjson/cJSON.h>

#include "converters/ps1/disc/disc.h"

// Fails if a cue sheet at `cue_path` has no way to name the image.
bool disc_cue_sheet(Job *job, const Disc *disc, const char *image, const char *cue_path,
                    KilnBytes *cue);

KilnBytes disc_listing(Arena *arena, const Disc *disc);
KilnBytes disc_header(Arena *arena, const Disc *disc);
void disc_state_facts(const Disc *disc, cJSON *facts);

#endif
