#include "converters/common/linking/macros.h"

#include <inttypes.h>

static void start_macro(Macros *macros, const char *suffix) {
    const char *const parts[] = {"#define ", macros->prefix, macros->identifier, suffix, " "};
    for (size_t i = 0; i < KILN_COUNT(parts); i++)
        kiln_write_text(&macros->text, parts[i]);
}

void define_text(Macros *macros, const char *suffix, const char *text) {
    start_macro(macros, suffix);
    write_c_string(&macros->text, text);
    kiln_write_u8(&macros->text, '\n');
}

void define_number(Macros *macros, const char *suffix, uint64_t value) {
    start_macro(macros, suffix);
    write_format(&macros->text, "%" PRIu64 "\n", value);
}

void define_bits(Macros *macros, const char *suffix, uint64_t value) {
    start_macro(macros, suffix);
    write_format(&macros->text, "0x%04" PRIX64 "\n", value);
}
