#include "converters/read/sound/chunks.h"

#include <string.h>

#include "converters/read/sound/id3.h"

enum { HEADER_BYTES = 8, FORM_BYTES = 12, MOST_CHUNKS = 1024 };

uint32_t sound_chunk_field(const SoundChunks *chunks, KilnBytes bytes, size_t offset, size_t size) {
    uint32_t value = 0;
    for (size_t i = 0; kiln_has(bytes, offset, size) && i < size; i++)
        value = value << 8 | bytes.data[offset + (chunks->big_endian ? i : size - 1 - i)];
    return value;
}

static bool peek(Job *job, const Source *source, uint64_t offset, uint8_t head[FORM_BYTES]) {
    memset(head, 0, FORM_BYTES);
    return offset >= source->size ||
           source_read(job, source, offset, head, KILN_MIN(source->size - offset, FORM_BYTES));
}

static void add_chunk(Job *job, SoundChunks *chunks, const void *name, uint64_t offset,
                      uint64_t size) {
    const uint64_t left = chunks->source->size - KILN_MIN(offset, chunks->source->size);
    SoundChunk chunk = {.offset = offset, .size = (uint32_t)KILN_MIN(size, left)};
    memcpy(chunk.name, name, 4);
    LIST_PUSH(job->arena, &chunks->list, chunk);
}

// A LIST goes by its kind.
static const uint8_t *name_in(KilnBytes head) {
    return head.data + (kiln_has_text(head, 0, "LIST") ? HEADER_BYTES : 0);
}

static bool has_room(const SoundChunks *chunks, uint64_t at) {
    return at + HEADER_BYTES <= chunks->source->size && chunks->list.count < MOST_CHUNKS;
}

static bool read_form(Job *job, uint64_t at, SoundChunks *chunks) {
    uint8_t bytes[FORM_BYTES];
    const KilnBytes head = {bytes, sizeof bytes};
    uint64_t long_data = 0; // RF64 gives the size of its samples in "ds64"
    while (has_room(chunks, at)) {
        if (!peek(job, chunks->source, at, bytes))
            return false;
        at += HEADER_BYTES;
        const uint64_t size = long_data && kiln_has_text(head, 0, "data")
                                  ? long_data
                                  : sound_chunk_field(chunks, head, 4, 4);
        add_chunk(job, chunks, name_in(head), at, size);
        if (kiln_has_text(head, 0, "ds64")) {
            if (!peek(job, chunks->source, at + 8, bytes))
                return false;
            long_data = KILN_MIN(kiln_le64(bytes), chunks->source->size);
        }
        at += size;
        // Some programs leave out the byte that should pad a chunk of odd size.
        if (size % 2 && !peek(job, chunks->source, at, bytes))
            return false;
        at += size % 2 && !bytes[0];
    }
    return true;
}

// `flac --keep-foreign-metadata` stores each chunk in a block, after "riff" or "aiff".
static bool read_flac(Job *job, uint64_t at, SoundChunks *chunks) {
    enum { LAST = 0x80, APPLICATION = 2, COMMENTS = 4, BLOCK_HEADER = 4, AT_BODY = 16 };
    uint8_t bytes[FORM_BYTES] = {0}, inner[FORM_BYTES];
    for (size_t count = 0; !(bytes[0] & LAST) && count < MOST_CHUNKS && has_room(chunks, at);
         count++) {
        if (!peek(job, chunks->source, at, bytes) || !peek(job, chunks->source, at + 8, inner))
            return false;
        const unsigned type = bytes[0] & (LAST - 1);
        const uint32_t size = BLOCK_HEADER + kiln_be24(bytes + 1);
        const bool aiff = kiln_has_text(BYTES_OF(bytes), BLOCK_HEADER, "aiff");
        if (type == COMMENTS)
            add_chunk(job, chunks, "tags", at + BLOCK_HEADER, size - BLOCK_HEADER);
        if (type == APPLICATION && size > AT_BODY &&
            (aiff || kiln_has_text(BYTES_OF(bytes), BLOCK_HEADER, "riff"))) {
            chunks->big_endian = chunks->aiff = aiff;
            add_chunk(job, chunks, name_in(BYTES_OF(inner)), at + AT_BODY, size - AT_BODY);
        }
        at += size;
    }
    return true;
}

bool sound_chunks_read(Job *job, const Source *source, SoundChunks *chunks) {
    uint8_t bytes[FORM_BYTES];
    const KilnBytes head = {bytes, sizeof bytes};
    *chunks = (SoundChunks){.source = source};
    if (!peek(job, source, 0, bytes))
        return false;
    const size_t start = id3_tag_bytes(head);
    if (start) {
        add_chunk(job, chunks, "ID3 ", 0, start);
        if (!peek(job, source, start, bytes))
            return false;
    }
    if (kiln_has_text(head, 0, "fLaC"))
        return read_flac(job, start + 4, chunks);
    chunks->aiff = kiln_has_text(head, 0, "FORM");
    chunks->big_endian = chunks->aiff || kiln_has_text(head, 0, "RIFX");
    const bool is_form =
        chunks->big_endian || kiln_has_text(head, 0, "RIFF") || kiln_has_text(head, 0, "RF64");
    return !is_form || read_form(job, start + FORM_BYTES, chunks);
}

const SoundChunk *sound_chunk_find(const SoundChunks *chunks, const char *name) {
    for (size_t i = 0; i < chunks->list.count; i++)
        if (strcmp(chunks->list.items[i].name, name) == 0)
            return &chunks->list.items[i];
    return NULL;
}

bool sound_chunk_bytes(Job *job, const SoundChunks *chunks, const char *name, KilnBytes *bytes) {
    const SoundChunk *chunk = sound_chunk_find(chunks, name);
    const size_t size = chunk ? KILN_MIN(chunk->size, SOUND_CHUNK_LIMIT) : 0;
    uint8_t *data = ARENA_NEW(job->arena, uint8_t, size);
    *bytes = (KilnBytes){data, size};
    return !size || source_read(job, chunks->source, chunk->offset, data, size);
}
