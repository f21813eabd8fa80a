// What a step of a build read, said and made, and its bytes in the cache.
#ifndef KILN_BUILD_RECORD_H
#define KILN_BUILD_RECORD_H

#include "converters/base/job.h"
#include "converters/base/shape.h"
#include "converters/base/stored.h"

typedef struct {
    const char *path;
    uint64_t stamp;  // see fingerprint.h
    uint64_t hash;   // of its content
    bool only_found; // see Dependency; it then has neither
} StepInput;

// An output of a step, whose bytes are in the store.
typedef struct {
    const char *name; // under the output folder
    uint64_t hash, offset;
    AssetShape shape;
    AssetQuality quality;
} Product;

typedef struct {
    const char *name; // of the step
    uint64_t key;     // stands for all that went in, apart from the files
    LIST(StepInput) inputs;
    LIST(Message) messages;
    LIST(Product) products;
    KilnBytes note; // a small result that later steps need at once
} Record;

// Paths under `art`, which is "" or ends in '/', are stored without it, so that a record still
// serves when the art folder is reached from somewhere else.
void record_write(KilnWriter *writer, const Record *record, const char *art);

// The record points into the reader's bytes, which record_write() must have written.
Record record_read(Arena *arena, KilnReader *reader, const char *art);

#endif
