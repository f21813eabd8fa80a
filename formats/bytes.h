// Bytes of a stated order: a view, loads and stores, and a reader that cannot leave its view.
#ifndef KILN_FORMATS_BYTES_H
#define KILN_FORMATS_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "formats/language.h"

KILN_BEGIN_C

#define KILN_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define KILN_MIN(a, b) ((a) < (b) ? (a) : (b))
#define KILN_MAX(a, b) ((a) > (b) ? (a) : (b))
#define KILN_CLAMP(value, low, high) KILN_MIN(KILN_MAX(value, low), high)
#define KILN_DIVIDE_UP(value, unit) (((value) + ((unit)-1)) / (unit))
#define KILN_ROUND_UP(value, unit) (KILN_DIVIDE_UP(value, unit) * (unit))

// Bytes that someone else owns.
typedef struct {
    const uint8_t *data;
    size_t size;
} KilnBytes;

// Whether `size` bytes at `offset` lie inside the view. Safe for any two values.
static inline bool kiln_has(KilnBytes bytes, size_t offset, size_t size) {
    return offset <= bytes.size && size <= bytes.size - offset;
}

// The part of a view at `offset`, or an empty view if it does not lie inside.
static inline KilnBytes kiln_slice(KilnBytes bytes, size_t offset, size_t size) {
    const bool inside = bytes.data && kiln_has(bytes, offset, size);
    return KILN_LITERAL(KilnBytes){inside ? bytes.data + offset : bytes.data, inside ? size : 0};
}

// Whether the characters of `text`, without its NUL, stand at `offset`.
static inline bool kiln_has_text(KilnBytes bytes, size_t offset, const char *text) {
    for (size_t i = 0; text[i]; i++)
        if (!kiln_has(bytes, offset, i + 1) || bytes.data[offset + i] != (uint8_t)text[i])
            return false;
    return true;
}

static inline uint16_t kiln_le16(const uint8_t *at) {
    return (uint16_t)(at[0] | at[1] << 8);
}

static inline uint32_t kiln_le32(const uint8_t *at) {
    return kiln_le16(at) | (uint32_t)kiln_le16(at + 2) << 16;
}

static inline uint64_t kiln_le64(const uint8_t *at) {
    return kiln_le32(at) | (uint64_t)kiln_le32(at + 4) << 32;
}

static inline uint16_t kiln_be16(const uint8_t *at) {
    return (uint16_t)(at[0] << 8 | at[1]);
}

static inline uint32_t kiln_be24(const uint8_t *at) {
    return (uint32_t)at[0] << 16 | kiln_be16(at + 1);
}

static inline uint32_t kiln_be32(const uint8_t *at) {
    return (uint32_t)kiln_be16(at) << 16 | kiln_be16(at + 2);
}

// Stores keep the low bits of `value`.
static inline void kiln_put_le16(uint8_t *at, uint32_t value) {
    at[0] = (uint8_t)value;
    at[1] = (uint8_t)(value >> 8);
}

static inline void kiln_put_le32(uint8_t *at, uint32_t value) {
    kiln_put_le16(at, value);
    kiln_put_le16(at + 2, value >> 16);
}

static inline void kiln_put_le64(uint8_t *at, uint64_t value) {
    kiln_put_le32(at, (uint32_t)value);
    kiln_put_le32(at + 4, (uint32_t)(value >> 32));
}

static inline void kiln_put_be16(uint8_t *at, uint32_t value) {
    at[0] = (uint8_t)(value >> 8);
    at[1] = (uint8_t)value;
}

static inline void kiln_put_be24(uint8_t *at, uint32_t value) {
    at[0] = (uint8_t)(value >> 16);
    kiln_put_be16(at + 1, value);
}

static inline void kiln_put_be32(uint8_t *at, uint32_t value) {
    kiln_put_be16(at, value >> 16);
    kiln_put_be16(at + 2, value);
}

// A cursor over a view. A read past the end gives zeros and sets `overrun` for good, so a parser
// reads a whole record and tests once.
typedef struct {
    KilnBytes bytes;
    size_t offset;
    bool overrun;
} KilnReader;

static inline KilnReader kiln_reader(KilnBytes bytes) {
    return KILN_LITERAL(KilnReader){bytes, 0, false};
}

static inline size_t kiln_reader_left(const KilnReader *reader) {
    return reader->bytes.size - reader->offset;
}

static inline KilnBytes kiln_read_bytes(KilnReader *reader, size_t size) {
    const KilnBytes taken = kiln_slice(reader->bytes, reader->offset, size);
    reader->overrun |= taken.size != size;
    reader->offset = reader->overrun ? reader->bytes.size : reader->offset + size;
    return taken;
}

// The next `size` bytes, at most 8, or as many zeros.
static inline const uint8_t *kiln_read_field(KilnReader *reader, size_t size) {
    static const uint8_t zeros[8] = {0};
    const KilnBytes taken = kiln_read_bytes(reader, size);
    return taken.size ? taken.data : zeros;
}

static inline uint8_t kiln_read_u8(KilnReader *reader) {
    return *kiln_read_field(reader, 1);
}

static inline uint16_t kiln_read_le16(KilnReader *reader) {
    return kiln_le16(kiln_read_field(reader, 2));
}

static inline uint32_t kiln_read_le32(KilnReader *reader) {
    return kiln_le32(kiln_read_field(reader, 4));
}

static inline uint64_t kiln_read_le64(KilnReader *reader) {
    return kiln_le64(kiln_read_field(reader, 8));
}

static inline uint16_t kiln_read_be16(KilnReader *reader) {
    return kiln_be16(kiln_read_field(reader, 2));
}

static inline uint32_t kiln_read_be24(KilnReader *reader) {
    return kiln_be24(kiln_read_field(reader, 3));
}

static inline uint32_t kiln_read_be32(KilnReader *reader) {
    return kiln_be32(kiln_read_field(reader, 4));
}

KILN_END_C

#endif
