// The layout is that of ID3v2.3 and 2.4.
#include "converters/read/sound/id3.h"

enum { AT_VERSION = 3, AT_FLAGS = 5, AT_SIZE = 6, HAS_EXTENSION = 0x40, FRAME_HEADER_BYTES = 10 };

// Seven bits to a byte.
static size_t safe_size(const uint8_t *at) {
    return (size_t)at[0] << 21 | (size_t)at[1] << 14 | (size_t)at[2] << 7 | at[3];
}

size_t id3_tag_bytes(KilnBytes head) {
    if (!kiln_has_text(head, 0, "ID3") || head.size < ID3_HEADER_BYTES ||
        kiln_be32(head.data + AT_SIZE) & 0x80808080)
        return 0;
    return ID3_HEADER_BYTES + safe_size(head.data + AT_SIZE);
}

// An encoding, then a name and a value with a zero between them.
static const char *user_text(Arena *arena, KilnBytes body) {
    enum { UTF16 = 1, UTF16_BIG = 2, BYTE_ORDER_MARK = 0xFF };
    const size_t unit = body.data[0] == UTF16 || body.data[0] == UTF16_BIG ? 2 : 1;
    uint8_t *text = ARENA_NEW(arena, uint8_t, body.size);
    bool named = false;
    for (size_t at = 1, length = 0; at + unit <= body.size; at += unit) {
        const uint8_t letter = body.data[at] | body.data[at + unit - 1];
        if (letter != BYTE_ORDER_MARK)
            text[length++] = letter || named ? letter : '=';
        named |= !letter;
    }
    return (const char *)text;
}

Texts id3_user_texts(Arena *arena, KilnBytes tag) {
    Texts texts = {0};
    if (!id3_tag_bytes(tag) || !kiln_has(tag, ID3_HEADER_BYTES, 4))
        return texts;
    const bool newer = tag.data[AT_VERSION] >= 4;
    uint64_t at = ID3_HEADER_BYTES;
    if (tag.data[AT_FLAGS] & HAS_EXTENSION)
        at += newer ? safe_size(tag.data + at) : UINT64_C(4) + kiln_be32(tag.data + at);
    while (at + FRAME_HEADER_BYTES <= tag.size && tag.data[at]) {
        const size_t size = newer ? safe_size(tag.data + at + 4) : kiln_be32(tag.data + at + 4);
        const KilnBytes body = kiln_slice(tag, at + FRAME_HEADER_BYTES, size);
        if (body.size && kiln_has_text(tag, at, "TXXX"))
            LIST_PUSH(arena, &texts, user_text(arena, body));
        at += (uint64_t)FRAME_HEADER_BYTES + size;
    }
    return texts;
}
