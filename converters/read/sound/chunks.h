// The chunks of a WAV or AIFF file, for what libsndfile leaves out. A FLAC file has those that its
// encoder kept from one, and its comments as "tags". A tag before any file is "ID3 ".
#ifndef KILN_READ_SOUND_CHUNKS_H
#define KILN_READ_SOUND_CHUNKS_H

#include "converters/base/input.h"

enum { SOUND_CHUNK_LIMIT = 1 << 24 }; // FLAC's own; a cover picture may be among the tags

typedef struct {
    char name[5];    // of a LIST, the kind of list
    uint64_t offset; // of its body
    uint32_t size;   // as far as the file goes
} SoundChunk;

typedef struct {
    const Source *source;
    bool big_endian, aiff;
    LIST(SoundChunk) list;
} SoundChunks;

// These fail only if a read does.
bool sound_chunks_read(Job *job, const Source *source, SoundChunks *chunks);

// The start of the first chunk of that name, up to the limit; empty if there is none.
bool sound_chunk_bytes(Job *job, const SoundChunks *chunks, const char *name, KilnBytes *bytes);

// The first of that name, or NULL.
const SoundChunk *sound_chunk_find(const SoundChunks *chunks, const char *name);

// A field of `size` bytes in the file's order; 0 if it lies outside `bytes`.
uint32_t sound_chunk_field(const SoundChunks *chunks, KilnBytes bytes, size_t offset, size_t size);

#endif
