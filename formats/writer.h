// Appends bytes of a stated order to a buffer, and never past its end.
#ifndef KILN_FORMATS_WRITER_H
#define KILN_FORMATS_WRITER_H

#include "formats/bytes.h"

KILN_BEGIN_C

// With `grow` set, as the host's arena_writer() does, every write succeeds. Over a fixed buffer,
// a write that does not fit is dropped and sets `overrun`.
typedef struct KilnWriter {
    uint8_t *data;
    size_t size;
    size_t capacity;
    bool overrun;
    void (*grow)(struct KilnWriter *writer, size_t extra); // makes room for `extra` more bytes
    void *owner;                                           // for `grow`
} KilnWriter;

static inline KilnBytes kiln_written(const KilnWriter *writer) {
    return KILN_LITERAL(KilnBytes){writer->data, writer->size};
}

// Appends `size` bytes for the caller to fill, or gives NULL if a fixed buffer is full.
// The pointer lasts until the next write.
uint8_t *kiln_write_space(KilnWriter *writer, size_t size);

void kiln_write_bytes(KilnWriter *writer, const void *data, size_t size);
void kiln_write_fill(KilnWriter *writer, uint8_t value, size_t count);
void kiln_write_text(KilnWriter *writer, const char *text); // without its NUL

// `text` cut or padded with `pad` to exactly `size` bytes.
void kiln_write_padded(KilnWriter *writer, const char *text, size_t size, uint8_t pad);

// Zeros up to the next multiple of `unit`, a power of two.
void kiln_write_align(KilnWriter *writer, size_t unit);

// Each keeps the low bits of `value`.
void kiln_write_u8(KilnWriter *writer, uint32_t value);
void kiln_write_le16(KilnWriter *writer, uint32_t value);
void kiln_write_le32(KilnWriter *writer, uint32_t value);
void kiln_write_le64(KilnWriter *writer, uint64_t value);
void kiln_write_be16(KilnWriter *writer, uint32_t value);
void kiln_write_be24(KilnWriter *writer, uint32_t value);
void kiln_write_be32(KilnWriter *writer, uint32_t value);

KILN_END_C

#endif
