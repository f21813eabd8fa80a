// kiln.json with its patterns and option values, the records in a build's cache, and plain XML.
#include "converters/base/xml.h"
#include "converters/build/manifest.h"
#include "converters/build/record.h"
#include "tests/support/memory_job.h"

static void read_manifest(Job *job, const Target *target) {
    static const char *const names[] = {"a.png", "music/theme.mid", "sfx/b/c.wav", "ui/glow.png"};
    SourceFiles sources = {0};
    for (size_t i = 0; i < KILN_COUNT(names); i++) {
        memory_job_add(job, names[i], text_bytes("x"));
        LIST_PUSH(job->arena, &sources, (SourceFile){names[i], names[i]});
    }
    Manifest manifest;
    Resolved resolved;
    if (manifest_read(job, "", target, EFFORT_NORMAL, &sources, &manifest))
        for (const Tool *const *tool = recipe_tools(job->arena); *tool; tool++)
            for (size_t i = 0; i < sources.count; i++)
                manifest_resolve(job, &manifest, &sources.items[i].rules, *tool, &resolved);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Job *job = memory_job_new();
    memory_job_add(job, MANIFEST_NAME, (KilnBytes){data, size});
    read_manifest(job, target_at((int)(size % 5)));

    const xmlNode *first;
    const Source source = source_in_memory(MANIFEST_NAME, (KilnBytes){data, size});
    xml_parse(job, &source, &first);

    KilnReader reader = kiln_reader((KilnBytes){data, size});
    record_read(job->arena, &reader, "art/");
    memory_job_free(job);
    return 0;
}
