#ifndef KILN_PS1_DISC_PSEXE_CONVERT_H
#define KILN_PS1_DISC_PSEXE_CONVERT_H

#include "converters/base/job.h"

// Replaces the bytes of a PlayStation program's ELF file with those of its PS-EXE.
bool psexe_from_elf(Job *job, const char *path, KilnBytes *file);

#endif
