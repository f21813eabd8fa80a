// Text from one encoding to another, by way of UTF-16.
#include "converters/base/encoding.h"

#include <stdlib.h>
#include <string.h>

#include "cli/os/windows/system.h"

static UINT code_page(const char *name) {
    return text_starts_with(name, "CP") ? (UINT)strtoul(name + strlen("CP"), NULL, 10) : CP_UTF8;
}

// Gives the number of units, or 0 if the text is not valid.
static int decode(const char *from, KilnBytes text, wchar_t *wide) {
    if (strcmp(from, "UTF-16") != 0)
        return MultiByteToWideChar(code_page(from), MB_ERR_INVALID_CHARS, (const char *)text.data,
                                   (int)text.size, wide, (int)text.size);
    const bool big_endian = kiln_has_text(text, 0, "\xFE\xFF");
    int count = 0;
    for (size_t at = big_endian || kiln_has_text(text, 0, "\xFF\xFE") ? 2 : 0; at + 1 < text.size;
         at += 2)
        wide[count++] = big_endian ? kiln_be16(text.data + at) : kiln_le16(text.data + at);
    return text.size % 2 ? 0 : count;
}

// Gives the number of bytes, or 0 if `to` lacks a character. Windows has no UTF-32 of its own.
static int encode(const char *to, const wchar_t *wide, int count, uint8_t *bytes, int room) {
    if (strcmp(to, "UTF-32LE") == 0) {
        int size = 0;
        for (int i = 0; i < count; i++, size += 4) {
            uint32_t code = wide[i];
            if (i + 1 < count && IS_SURROGATE_PAIR(wide[i], wide[i + 1]))
                code = 0x10000 + ((code & 0x3FF) << 10 | (wide[++i] & 0x3FFU));
            memcpy(bytes + size, &code, sizeof code);
        }
        return size;
    }
    const bool to_utf8 = code_page(to) == CP_UTF8;
    BOOL lost = FALSE;
    const int size =
        WideCharToMultiByte(code_page(to), to_utf8 ? WC_ERR_INVALID_CHARS : WC_NO_BEST_FIT_CHARS,
                            wide, count, (char *)bytes, room, NULL, to_utf8 ? NULL : &lost);
    return lost ? 0 : size;
}

KilnBytes encoding_convert(Arena *arena, const char *to, const char *from, KilnBytes text) {
    enum { MOST_GROWTH = 4 }; // from ASCII to UTF-32
    wchar_t *wide = ARENA_NEW(arena, wchar_t, text.size + 1);
    uint8_t *converted = arena_alloc(arena, text.size + 1, MOST_GROWTH);
    const int size =
        encode(to, wide, decode(from, text, wide), converted, (int)text.size * MOST_GROWTH);
    arena_release(arena, wide);
    const bool is_empty = text.size == (strcmp(from, "UTF-16") == 0 && text.size ? 2 : 0);
    return (KilnBytes){size || is_empty ? converted : NULL, (size_t)size};
}
