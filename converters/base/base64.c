#include "converters/base/base64.h"

#include <string.h>

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void write_base64(KilnWriter *writer, KilnBytes bytes) {
    uint8_t *text = kiln_write_space(writer, KILN_DIVIDE_UP(bytes.size, 3) * 4);
    for (size_t at = 0; at < bytes.size; at += 3) {
        const size_t count = KILN_MIN(bytes.size - at, 3);
        uint8_t group[3] = {0};
        memcpy(group, bytes.data + at, count);
        for (size_t i = 0; i < 4; i++)
            *text++ = i <= count ? (uint8_t)digits[kiln_be24(group) >> (18 - 6 * i) & 63] : '=';
    }
}

KilnBytes base64_decode(char *text) {
    uint8_t *bytes = (uint8_t *)text;
    size_t size = 0;
    for (unsigned held = 0, bits = 0; *text; text++) {
        const char *digit = strchr(digits, *text);
        if (!digit && !strchr(" \t\r\n=", *text))
            return (KilnBytes){0};
        if (!digit)
            continue;
        held = held << 6 | (unsigned)(digit - digits);
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            bytes[size++] = (uint8_t)(held >> bits);
        }
    }
    return (KilnBytes){bytes, size};
}
