#include "converters/base/encoding.h"

#include <iconv.h>

KilnBytes encoding_convert(Arena *arena, const char *to, const char *from, KilnBytes text) {
    enum { MOST_GROWTH = 4 }; // from ASCII to UTF-32
    char *const converted = arena_alloc(arena, text.size + 2, MOST_GROWTH);
    size_t room = (text.size + 1) * MOST_GROWTH;
    char *in = (char *)text.data, *out = converted;
    iconv_t converter = iconv_open(to, from);
    if (converter == (iconv_t)-1)
        return (KilnBytes){0};
    const bool exact = !text.size || iconv(converter, &in, &text.size, &out, &room) == 0;
    iconv_close(converter);
    return (KilnBytes){exact ? (const uint8_t *)converted : NULL, (size_t)(out - converted)};
}
