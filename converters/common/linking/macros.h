// Writes the lines of assets.h. A macro's name is the prefix, the identifier and then a suffix.
#ifndef KILN_COMMON_LINKING_MACROS_H
#define KILN_COMMON_LINKING_MACROS_H

#include "converters/base/text.h"

typedef struct {
    KilnWriter text;
    const char *prefix, *identifier;
} Macros;

void define_text(Macros *macros, const char *suffix, const char *text);
void define_number(Macros *macros, const char *suffix, uint64_t value);
void define_bits(Macros *macros, const char *suffix, uint64_t value); // in hexadecimal

#endif
