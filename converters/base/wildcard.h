// The shell's wildcards.
#ifndef KILN_BASE_WILDCARD_H
#define KILN_BASE_WILDCARD_H

#include "formats/bytes.h"

// `*` is any run of characters, `?` any one, and `[a-f]` or `[!a-f]` one in or not in a set. A
// backslash makes the next character plain. ASCII letters match in either case.
bool wildcard_matches(KilnBytes pattern, KilnBytes name);

#endif
