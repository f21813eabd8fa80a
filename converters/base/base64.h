#ifndef KILN_BASE_BASE64_H
#define KILN_BASE_BASE64_H

#include "formats/writer.h"

// Decodes in place, passing over white space. Gives NULL data for a stray character.
KilnBytes base64_decode(char *text);

void write_base64(KilnWriter *writer, KilnBytes bytes);

#endif
