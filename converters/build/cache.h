// What earlier builds made: the steps' records in one file, and their products' bytes in another,
// the store. Both are checked as they are read, and whatever fails is made again.
#ifndef KILN_BUILD_CACHE_H
#define KILN_BUILD_CACHE_H

#include <stdatomic.h>

#include "converters/build/folder.h"
#include "converters/build/record.h"

typedef struct {
    Folder *folder;
    const char *art;  // "" or ends in '/'
    uint64_t program; // stands for this build of Kiln
    const char *why_empty;
    LIST(Record) old;
    Map old_by_name;
    LIST(Record *) kept; // for the next build
    bool changed;

    int store;
    _Atomic uint64_t store_size;
    atomic_int store_error; // a product could not be written: an errno value
    atomic_bool damaged;    // a product could not be read back
} Cache;

// With `afresh`, what is there is dropped.
Cache *cache_open(Folder *folder, const char *art, bool afresh);

Record *cache_find(const Cache *cache, const char *step_name);

// Any thread may call these two. A failure to store is reported once, by cache_save().
bool cache_store(Cache *cache, KilnBytes bytes, Product *product);
bool cache_fetch(Job *job, Cache *cache, const Product *product, uint8_t **bytes);

// After a build that was not `complete`, the records that it never reached are kept too.
bool cache_save(Cache *cache, bool complete);

#endif
