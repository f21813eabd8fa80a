// An image is too long, and too well guarded by its codes, to be fuzzed from nothing. The input is
// a list of edits to a valid one: a sector, an offset in two bytes, and a value.
#include <stdlib.h>
#include <string.h>

#include "converters/base/json.h"
#include "formats/iso9660.h"
#include "tests/disc/sample.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static SampleDisc valid;
    static Job *owner;
    if (!owner) {
        owner = memory_job_new();
        valid = sample_disc(owner);
    }
    Arena arena = {0};
    SampleDisc disc = valid;
    disc.bytes = arena_copy(&arena, valid.bytes, valid.size);
    for (size_t at = 0; at + 4 <= size; at += 4) {
        // The lower its top bits, the nearer the start of the sector, where the structures are.
        const size_t offset =
            kiln_le16(data + at + 1) % ((size_t)KILN_ISO_BLOCK_BYTES >> (3 - (data[at] >> 6)));
        sample_data(disc, SAMPLE_DESCRIPTOR + data[at] % 16)[offset] = data[at + 3];
    }
    sample_reseal(disc, SAMPLE_DATA_END);
    if (size % 2)
        disc.cue = NULL;
    sample_check(&arena, disc);

    Source source;
    const Format *format;
    Job *job = sample_open(disc, &source, &format);
    format->describe(job, &source, json_new_object(job->arena));
    format->export(job, &source, &(ExportSettings){.output = "out"});
    for (size_t i = 0; i < job->outputs.count; i++)
        if (strncmp(job->outputs.items[i]->path, "out/", 4) != 0 ||
            strstr(job->outputs.items[i]->path, "/../"))
            abort();
    memory_job_free(job);
    arena_free(&arena);
    return 0;
}
