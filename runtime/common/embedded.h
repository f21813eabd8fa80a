// Scenes that kiln.mk has linked into the program, for a game with no files to read.
#ifndef KILN_COMMON_EMBEDDED_H
#define KILN_COMMON_EMBEDDED_H

#include "formats/archive.h"

KILN_BEGIN_C

// The archive as it is stored, or no bytes if there is none of that name.
KilnBytes kiln_find_embedded(const char *name);

// Checks and unpacks the archive `name`, a SCENE_ macro of assets.h, into `buffer`, which is
// aligned to 16 bytes. Its BYTES_FOR_SCENE_ macro is enough `capacity`.
KilnStatus kiln_load_embedded(const char *name, void *buffer, size_t capacity,
                              KilnArchive *archive);

KILN_END_C

#endif
