#include "converters/base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "converters/base/map.h"

char *text_copy(Arena *arena, const char *text) {
    return arena_copy(arena, text, strlen(text) + 1);
}

char *text_from_bytes(Arena *arena, KilnBytes bytes) {
    char *text = ARENA_NEW(arena, char, bytes.size + 1);
    return bytes.size ? memcpy(text, bytes.data, bytes.size) : text;
}

KilnBytes text_bytes(const char *text) {
    return (KilnBytes){(const uint8_t *)text, strlen(text)};
}

KILN_FORMAT(2, 0)
static void write_vformat(KilnWriter *writer, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    char line[256];
    const size_t length = (size_t)vsnprintf(line, sizeof line, format, arguments);
    char *space = (char *)kiln_write_space(writer, length + 1);
    if (length < sizeof line)
        memcpy(space, line, length + 1);
    else
        vsnprintf(space, length + 1, format, again);
    writer->size--;
    va_end(again);
}

void write_format(KilnWriter *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_vformat(writer, format, arguments);
    va_end(arguments);
}

char *text_vformat(Arena *arena, const char *format, va_list arguments) {
    KilnWriter writer = arena_writer(arena);
    write_vformat(&writer, format, arguments);
    return (char *)writer.data;
}

char *text_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

char *written_text(KilnWriter *writer) {
    kiln_write_u8(writer, 0);
    writer->size--;
    return (char *)writer->data;
}

const uint8_t *bytes_find(KilnBytes bytes, KilnBytes part) {
    if (!part.size)
        return bytes.data;
    for (size_t at = 0; kiln_has(bytes, at, part.size);) {
        const uint8_t *first = memchr(bytes.data + at, *part.data, bytes.size - at - part.size + 1);
        if (!first || memcmp(first, part.data, part.size) == 0)
            return first;
        at = (size_t)(first - bytes.data) + 1;
    }
    return NULL;
}

bool bytes_hold(KilnBytes bytes, const char *text) {
    return bytes_find(bytes, text_bytes(text));
}

char *text_cut(char **rest, const char *separators) {
    char *const piece = *rest;
    *rest = piece ? strpbrk(piece, separators) : NULL;
    if (*rest)
        *(*rest)++ = '\0';
    return piece;
}

char *text_lowered(Arena *arena, const char *text) {
    char *lowered = text_copy(arena, text);
    for (char *at = lowered; *at; at++)
        *at = text_lower(*at);
    return lowered;
}

int text_order_any_case(const char *a, const char *b, size_t most) {
    for (size_t i = 0; i < most; i++) {
        const int order = (uint8_t)text_lower(a[i]) - (uint8_t)text_lower(b[i]);
        if (order || !a[i])
            return order;
    }
    return 0;
}

bool text_same_any_case(const char *a, const char *b) {
    return text_order_any_case(a, b, SIZE_MAX) == 0;
}

const char *text_find_any_case(const char *text, const char *part) {
    for (const size_t length = strlen(part); text_order_any_case(text, part, length) != 0; text++)
        if (!*text)
            return NULL;
    return text;
}

char *text_trimmed(Arena *arena, const char *text) {
    static const char spaces[] = " \t\r\n";
    char *copy = text_copy(arena, text + strspn(text, spaces));
    for (size_t length = strlen(copy); length && strchr(spaces, copy[length - 1]);)
        copy[--length] = '\0';
    return copy;
}

char *text_size(Arena *arena, uint64_t bytes) {
    if (bytes < 1024)
        return text_format(arena, "%" PRIu64 " byte%s", bytes, text_plural(bytes));
    if (bytes < 1024 * 1024)
        return text_format(arena, "%.1f KiB", (double)bytes / 1024);
    return text_format(arena, "%.1f MiB", (double)bytes / (1024 * 1024));
}

const char *text_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

bool text_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool text_in_list(const char *word, const char *words) {
    const size_t wanted = strlen(word);
    while (*words) {
        const size_t length = strcspn(words, " ");
        if (length == wanted && text_order_any_case(word, words, length) == 0)
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

Texts text_words(Arena *arena, const char *words) {
    Texts list = {0};
    char *rest = text_copy(arena, words);
    for (const char *word; (word = text_cut(&rest, " "));)
        LIST_PUSH(arena, &list, word);
    return list;
}

enum { EDIT_DISTANCE_REACH = 255 }; // characters compared

static size_t edit_distance(const char *a, const char *b) {
    const size_t b_length = KILN_MIN(strlen(b), EDIT_DISTANCE_REACH);
    size_t row[EDIT_DISTANCE_REACH + 1];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (size_t i = 0; a[i] && i < EDIT_DISTANCE_REACH; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_length; j++) {
            const size_t replace = diagonal + (text_lower(a[i]) != text_lower(b[j - 1]));
            const size_t add_or_drop = KILN_MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = KILN_MIN(replace, add_or_drop);
        }
    }
    return row[b_length];
}

const char *text_nearest(const char *word, const char *const *candidates, size_t count) {
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        const size_t distance = edit_distance(word, candidates[i]);
        if (distance < least) {
            least = distance;
            nearest = candidates[i];
        }
    }
    return nearest;
}

int text_compare(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// The bytes in the printable UTF-8 character at `at`, or 0 if there is none. The ranges of the
// second byte are those of Unicode's table 3-7, less the C1 controls.
static size_t printable_length(const uint8_t *at) {
    if (at[0] < 0x80)
        return at[0] >= ' ' && at[0] != 0x7F;
    uint8_t low = 0x80, high = 0xBF;
    if (at[0] == 0xC2 || at[0] == 0xE0)
        low = 0xA0;
    else if (at[0] == 0xF0)
        low = 0x90;
    else if (at[0] == 0xED)
        high = 0x9F;
    else if (at[0] == 0xF4)
        high = 0x8F;
    if (at[0] < 0xC2 || at[0] > 0xF4 || at[1] < low || at[1] > high)
        return 0;
    const size_t length = 2U + (at[0] >= 0xE0) + (at[0] >= 0xF0);
    for (size_t i = 2; i < length; i++)
        if ((at[i] & 0xC0) != 0x80)
            return 0;
    return length;
}

char *text_printable(Arena *arena, const char *text) {
    char *copy = text_copy(arena, text);
    for (char *at = copy; *at;) {
        const size_t length = printable_length((const uint8_t *)at);
        if (!length)
            *at++ = '?';
        at += length;
    }
    return copy;
}

char *text_identifier(Arena *arena, const char *name) {
    char *identifier = ARENA_NEW(arena, char, strlen(name) + 2);
    size_t length = 0;
    for (; *name; name++) {
        if (isalnum((uint8_t)*name))
            identifier[length++] = (char)toupper((uint8_t)*name);
        else if (length && identifier[length - 1] != '_')
            identifier[length++] = '_';
    }
    if (!length)
        identifier[0] = 'X';
    else if (identifier[length - 1] == '_')
        identifier[length - 1] = '\0';
    return identifier;
}

const char **text_identifiers(Arena *arena, const char *const *names, size_t count) {
    const char **identifiers = ARENA_NEW(arena, const char *, count);
    bool *repeats = ARENA_NEW(arena, bool, count);
    Map next_number = {0};
    // Plain names are dealt out first, so that a numbered one never takes another file's own.
    for (size_t i = 0; i < count; i++) {
        identifiers[i] = text_identifier(arena, names[i]);
        repeats[i] = !map_add(arena, &next_number, text_bytes(identifiers[i]), 2);
    }
    for (size_t i = 0; i < count; i++) {
        const char *plain = identifiers[i];
        while (repeats[i]) {
            size_t *number = map_find(&next_number, text_bytes(plain));
            identifiers[i] = text_format(arena, "%s_%zu", plain, (*number)++);
            repeats[i] = !map_add(arena, &next_number, text_bytes(identifiers[i]), 2);
        }
    }
    return identifiers;
}

void write_c_string(KilnWriter *writer, const char *text) {
    kiln_write_u8(writer, '"');
    for (const uint8_t *at = (const uint8_t *)text; *at; at++) {
        // '?' could start a trigraph, and '*' could open or close a comment.
        if (*at < ' ' || *at > '~' || strchr("\"\\?*", *at))
            write_format(writer, "\\%03o", *at);
        else
            kiln_write_u8(writer, *at);
    }
    kiln_write_u8(writer, '"');
}

void write_xml_text(KilnWriter *writer, const char *text) {
    char *printable = text_printable(writer->owner, text);
    for (const char *at = printable; *at; at++) {
        if (strchr("<>&\"'", *at))
            write_format(writer, "&#%d;", *at);
        else
            kiln_write_u8(writer, (uint8_t)*at);
    }
    arena_release(writer->owner, printable);
}
