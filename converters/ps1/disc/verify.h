// Holds a disc to the checks of `kiln check` before any of it is written.
#ifndef KILN_PS1_DISC_VERIFY_H
#define KILN_PS1_DISC_VERIFY_H

#include "converters/ps1/disc/disc.h"

// The disc has been laid out. A copy of another disc may have its faults, which are then warnings.
bool disc_verify(Job *job, const Disc *disc, const Texts *ignored_codes);

#endif
