#include "converters/read/sound/chunks.h"

#include <string.h>

enum { HEADER_BYTES = 8, FORM_BYTES = 12, MOST_CHUNKS = 1024, MOST_BYTES = 1 << 20 };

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

bool sound_chunks_read(Job *job, const Source *source, SoundChunks *chunks) {
    uint8_t bytes[FORM_BYTES];
    const KilnBytes head = {bytes, sizeof bytes};
    if (!peek(job, source, 0, bytes))
        return false;
    *chunks = (SoundChunks){.source = source, .aiff = kiln_has_text(head, 0, "FORM")};
    chunks->big_endian = chunks->aiff || kiln_has_text(head, 0, "RIFX");
    if (!chunks->big_endian && !kiln_has_text(head, 0, "RIFF"))
        return true;
    for (uint64_t at = FORM_BYTES;
         at + HEADER_BYTES <= source->size && chunks->list.count < MOST_CHUNKS;) {
        if (!peek(job, source, at, bytes))
            return false;
        at += HEADER_BYTES;
        const uint32_t size = sound_chunk_field(chunks, head, 4, 4);
        SoundChunk chunk = {.offset = at, .size = (uint32_t)KILN_MIN(size, source->size - at)};
        memcpy(chunk.name, bytes + (kiln_has_text(head, 0, "LIST") ? HEADER_BYTES : 0), 4);
        LIST_PUSH(job->arena, &chunks->list, chunk);
        at += size;
        // Some programs leave out the byte that should pad a chunk of odd size.
        if (size % 2 && !peek(job, source, at, bytes))
            return false;
        at += size % 2 && !bytes[0];
    }
    return true;
}

const SoundChunk *sound_chunk_find(const SoundChunks *chunks, const char *name) {
    for (size_t i = 0; i < chunks->list.count; i++)
        if (strcmp(chunks->list.items[i].name, name) == 0)
            return &chunks->list.items[i];
    return NULL;
}

bool sound_chunk_bytes(Job *job, const SoundChunks *chunks, const char *name, KilnBytes *bytes) {
    const SoundChunk *chunk = sound_chunk_find(chunks, name);
    const size_t size = chunk ? KILN_MIN(chunk->size, MOST_BYTES) : 0;
    uint8_t *data = ARENA_NEW(job->arena, uint8_t, size);
    *bytes = (KilnBytes){data, size};
    return !size || source_read(job, chunks->source, chunk->offset, data, size);
}
