#include "converters/base/wildcard.h"

#include "converters/base/text.h"

// Takes one character of UTF-8, as a number that keeps the characters' order.
static uint32_t take_character(KilnBytes text, size_t *at) {
    uint32_t character = (uint8_t)text_lower((char)text.data[(*at)++]);
    const bool leads = character >= 0xC0;
    while (leads && *at < text.size && (text.data[*at] & 0xC0) == 0x80)
        character = character << 8 | text.data[(*at)++];
    return character;
}

static uint32_t take_plain(KilnBytes pattern, size_t *at) {
    if (pattern.data[*at] == '\\' && *at + 1 < pattern.size)
        ++*at;
    return take_character(pattern, at);
}

// Matches the set that starts at `*at`. A bracket that is never closed is a plain one.
static bool take_set(KilnBytes pattern, size_t *at, uint32_t character) {
    size_t next = *at + 1;
    const bool negated = kiln_has_text(pattern, next, "!") || kiln_has_text(pattern, next, "^");
    next += negated;
    bool found = false;
    for (const size_t first = next; next < pattern.size;) {
        if (pattern.data[next] == ']' && next > first) {
            *at = next + 1;
            return found != negated;
        }
        const uint32_t low = take_plain(pattern, &next);
        uint32_t high = low;
        if (next + 1 < pattern.size && pattern.data[next] == '-' && pattern.data[next + 1] != ']') {
            next++;
            high = take_plain(pattern, &next);
        }
        found |= character >= low && character <= high;
    }
    return take_character(pattern, at) == character;
}

static bool take_match(KilnBytes pattern, size_t *at, uint32_t character) {
    if (pattern.data[*at] == '[')
        return take_set(pattern, at, character);
    const bool any = pattern.data[*at] == '?';
    return take_plain(pattern, at) == character || any;
}

bool wildcard_matches(KilnBytes pattern, KilnBytes name) {
    // Only the latest star ever needs to take more, so the time is at most the sizes' product.
    size_t at = 0, matched = 0, after_star = 0, star_end = 0;
    while (matched < name.size) {
        if (kiln_has_text(pattern, at, "*")) {
            after_star = ++at;
            star_end = matched;
        } else if (at == pattern.size ||
                   !take_match(pattern, &at, take_character(name, &matched))) {
            if (!after_star)
                return false;
            take_character(name, &star_end);
            at = after_star;
            matched = star_end;
        }
    }
    while (kiln_has_text(pattern, at, "*"))
        at++;
    return at == pattern.size;
}
