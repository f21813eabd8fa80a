// Where a format's checker sends what it finds. The listener does the printf-style formatting,
// which keeps the checkers freestanding.
#ifndef KILN_FORMATS_CHECKER_H
#define KILN_FORMATS_CHECKER_H

#include <stdarg.h>

#include "formats/language.h"

KILN_BEGIN_C

typedef enum {
    KILN_NOTE,    // odd, but works on the console
    KILN_WARNING, // works, but probably not as meant
    KILN_ERROR,   // will not work
} KilnSeverity;

typedef struct KilnChecker {
    void (*listen)(struct KilnChecker *checker, KilnSeverity severity, const char *code,
                   const char *format, va_list arguments);
} KilnChecker;

// `code` is a string constant such as "tim-truncated". Users' CI matches on it: never rename one.
void kiln_report(KilnChecker *checker, KilnSeverity severity, const char *code, const char *format,
                 ...) KILN_PRINTF(4);

KILN_END_C

#endif
