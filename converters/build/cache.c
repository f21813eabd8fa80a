#include "converters/build/cache.h"

#include "converters/base/version.h"
#include "converters/build/fingerprint.h"

// The file is a checksum, the program's key, then the records.
enum { HEADER_BYTES = 16 };

// Two builds of one version may differ, so the executable itself counts too.
static uint64_t program_key(const Folder *folder) {
    const FileInfo program = folder->host->examine_program();
    const uint64_t identity[] = {program.size, (uint64_t)program.modified_ns};
    return hash_text(HASH_VALUE(0, identity), KILN_VERSION);
}

// Gives why there are no records, or NULL.
static const char *read_records(Cache *cache) {
    Arena *arena = cache->folder->job->arena;
    KilnReader reader = kiln_reader(folder_read_private(cache->folder, "cache"));
    if (!reader.bytes.size)
        return "is new";
    const uint64_t checksum = kiln_read_le64(&reader);
    if (checksum != hash_bytes(kiln_slice(reader.bytes, 8, kiln_reader_left(&reader)), 0))
        return "the cache is damaged";
    if (kiln_read_le64(&reader) != cache->program)
        return "Kiln itself has changed";
    while (kiln_reader_left(&reader)) {
        const Record record = record_read(arena, &reader, cache->art);
        map_add(arena, &cache->old_by_name, text_bytes(record.name), cache->old.count);
        LIST_PUSH(arena, &cache->old, record);
    }
    return NULL;
}

static void close_store(void *object) {
    Cache *cache = object;
    if (cache->store >= 0)
        cache->folder->host->close(cache->store);
    cache->store = -1;
}

static bool stored(Job *job, const Cache *cache, int error) {
    return check_written(job, cache->folder->path, error);
}

Cache *cache_open(Folder *folder, const char *art, bool afresh) {
    Job *job = folder->job;
    Cache *cache = ARENA_NEW(job->arena, Cache, 1);
    *cache = (Cache){.folder = folder, .art = art, .program = program_key(folder), .store = -1};
    arena_defer(job->arena, close_store, cache);
    cache->why_empty = afresh ? "the cache is damaged" : read_records(cache);
    const char *path = folder_private_path(job->arena, folder, "store");
    FileInfo info = {0};
    if (folder->dry_run) {
        job->host->open(job, path, &cache->store, &info);
        return cache;
    }
    if (!stored(job, cache, folder->host->open(path, cache->why_empty, &cache->store)))
        return NULL;
    cache->store_size = job->host->examine(job, path).size;
    cache->changed = cache->why_empty;
    return cache;
}

Record *cache_find(const Cache *cache, const char *step_name) {
    const size_t *index = map_find(&cache->old_by_name, text_bytes(step_name));
    return index ? &cache->old.items[*index] : NULL;
}

bool cache_store(Cache *cache, KilnBytes bytes, Product *product) {
    product->hash = content_hash(bytes);
    product->offset = atomic_fetch_add(&cache->store_size, bytes.size);
    const Folder *folder = cache->folder;
    const int error =
        folder->dry_run ? 0 : folder->host->write(cache->store, product->offset, bytes);
    if (error)
        cache->store_error = error;
    return !error;
}

bool cache_fetch(Job *job, Cache *cache, const Product *product, uint8_t **bytes) {
    *bytes = arena_resize(job->arena, NULL, product->shape.size, 1);
    size_t count = 0;
    job->host->read(job, cache->store, product->offset, *bytes, product->shape.size, &count);
    if (content_hash((KilnBytes){*bytes, count}) == product->hash)
        return true;
    cache->damaged = true;
    return job_fail(job, cache->folder->path, "holds a cache that cannot be read back");
}

// Copies the products still in use to a new store, once most of the old one is not.
static bool compact(Cache *cache) {
    enum { SLACK_BYTES = 4 << 20 };
    Job *job = cache->folder->job;
    uint64_t live = 0;
    for (size_t i = 0; i < cache->kept.count; i++)
        for (size_t j = 0; j < cache->kept.items[i]->products.count; j++)
            live += cache->kept.items[i]->products.items[j].shape.size;
    if (cache->store_size <= 2 * live + SLACK_BYTES)
        return true;

    const char *temporary = folder_private_path(job->arena, cache->folder, "store.tmp");
    Cache *fresh = ARENA_NEW(job->arena, Cache, 1);
    *fresh = (Cache){.folder = cache->folder, .store = -1};
    arena_defer(job->arena, close_store, fresh);
    bool copied = stored(job, cache, cache->folder->host->open(temporary, true, &fresh->store));
    for (size_t i = 0; i < cache->kept.count; i++) {
        for (size_t j = 0; copied && j < cache->kept.items[i]->products.count; j++) {
            Product *product = &cache->kept.items[i]->products.items[j];
            uint8_t *bytes;
            copied = cache_fetch(job, cache, product, &bytes) &&
                     cache_store(fresh, (KilnBytes){bytes, product->shape.size}, product);
            arena_release(job->arena, bytes);
        }
    }
    // Not every system can rename a file that is open.
    close_store(cache);
    close_store(fresh);
    const char *path = folder_private_path(job->arena, cache->folder, "store");
    return stored(job, cache, fresh->store_error) && copied &&
           stored(job, cache, cache->folder->host->rename(temporary, path));
}

static void keep_unreached(Cache *cache) {
    Arena *arena = cache->folder->job->arena;
    Map kept = {0};
    for (size_t i = 0; i < cache->kept.count; i++)
        map_add(arena, &kept, text_bytes(cache->kept.items[i]->name), i);
    for (size_t i = 0; i < cache->old.count; i++)
        if (!map_find(&kept, text_bytes(cache->old.items[i].name)))
            LIST_PUSH(arena, &cache->kept, &cache->old.items[i]);
}

bool cache_save(Cache *cache, bool complete) {
    if (!stored(cache->folder->job, cache, cache->store_error))
        return false;
    if (!complete)
        keep_unreached(cache);
    if (cache->folder->dry_run || (!cache->changed && cache->kept.count == cache->old.count))
        return true;
    if (!compact(cache))
        return false;
    KilnWriter file = arena_writer(cache->folder->job->arena);
    kiln_write_fill(&file, 0, HEADER_BYTES);
    for (size_t i = 0; i < cache->kept.count; i++)
        record_write(&file, cache->kept.items[i], cache->art);
    kiln_put_le64(file.data + 8, cache->program);
    kiln_put_le64(file.data, hash_bytes((KilnBytes){file.data + 8, file.size - 8}, 0));
    return folder_write_private(cache->folder, "cache", kiln_written(&file));
}
