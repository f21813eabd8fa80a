// Strings in an arena, and the quoting that keeps users' text as text in the files Kiln writes.
#ifndef KILN_BASE_TEXT_H
#define KILN_BASE_TEXT_H

#include "converters/base/arena.h"
#include "formats/checker.h"

typedef LIST(const char *) Texts;

char *text_copy(Arena *arena, const char *text);
char *text_from_bytes(Arena *arena, KilnBytes bytes);
KilnBytes text_bytes(const char *text);
char *text_format(Arena *arena, const char *format, ...) KILN_PRINTF(2);
char *text_vformat(Arena *arena, const char *format, va_list arguments) KILN_FORMAT(2, 0);

// Where `part` first stands in `bytes`, or NULL.
const uint8_t *bytes_find(KilnBytes bytes, KilnBytes part);
bool bytes_hold(KilnBytes bytes, const char *text);

// Ends `*rest` at its first separator, moves it past that, and gives the piece before. `*rest` is
// NULL after the last piece, and so is the next result.
char *text_cut(char **rest, const char *separators);

// Without the white space at either end.
char *text_trimmed(Arena *arena, const char *text);

// A byte count for people: "812 bytes", "3.4 KiB", "301.0 MiB".
char *text_size(Arena *arena, uint64_t bytes);

// "" for 1, else "s".
const char *text_plural(uint64_t count);

bool text_starts_with(const char *text, const char *start);

// Letter case is ASCII's, whatever the locale.
static inline char text_lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? (char)(letter - 'A' + 'a') : letter;
}

char *text_lowered(Arena *arena, const char *text);

static inline bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

// As strncmp(), but in any letter case. `most` may be SIZE_MAX.
int text_order_any_case(const char *a, const char *b, size_t most);
bool text_same_any_case(const char *a, const char *b);
const char *text_find_any_case(const char *text, const char *part);

// Whether `word` is one of the space-separated `words`, in any letter case.
bool text_in_list(const char *word, const char *words);

Texts text_words(Arena *arena, const char *words);

// The candidate that takes the fewest edits to reach from `word`, or NULL if there are none.
const char *text_nearest(const char *word, const char *const *candidates, size_t count);

// For sorting an array of strings by their bytes.
int text_compare(const void *a, const void *b);

// Valid UTF-8 on one line: control characters and stray bytes become '?'.
char *text_printable(Arena *arena, const char *text);

// "ui/font 2.png" gives "UI_FONT_2_PNG". It may start with a digit, so put a prefix before it.
char *text_identifier(Arena *arena, const char *name);

// One for each of `names`, numbered so that no two are alike.
const char **text_identifiers(Arena *arena, const char *const *names, size_t count);

// These append to a writer made by arena_writer().
void write_format(KilnWriter *writer, const char *format, ...) KILN_PRINTF(2);
void write_c_string(KilnWriter *writer, const char *text); // with its quotes; safe in a comment
void write_xml_text(KilnWriter *writer, const char *text); // XML or HTML, content or attribute

// Ends the writer's bytes with a NUL, not counted in its size, and gives them as a string.
char *written_text(KilnWriter *writer);

#endif
