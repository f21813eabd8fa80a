// Everything that reads a TMD. The preview is drawn small, to keep each run short.
#include "converters/common/linking/kind.h"
#include "converters/ps1/model/preview.h"
#include "tests/support/memory_job.h"

extern const Format tmd_format;

// As a finished file in a build, whose TIM moves.
static void link_as_finished(Job *job, KilnBytes bytes) {
    Asset assets[] = {
        {.name = "a.tmd", .shape = {.kind = KILN_ASSET_MODEL, .finished = true}},
        {.name = "a.tim",
         .source = "a.tim",
         .pins = NO_PINS,
         .shape =
             {.bpp = 4, .cells = 900, .height = 500, .clut_width = 512, .clut_rows = 512, .x = 3},
         .place = {.x = 64, .y = 7, .clut_x = 16}},
    };
    asset_measure(job->arena, bytes, &assets[0].shape);
    const AssetKind *kind = asset_kind(assets[0].shape.kind);
    if (!kind->find_needs)
        return;
    kind->find_needs(job, bytes, assets, &(Numbers){.items = &(unsigned){1}, .count = 1},
                     &assets[0]);
    kind->follow(assets, &assets[0], arena_copy(job->arena, bytes.data, bytes.size));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Format without_preview = tmd_format;
    without_preview.export_extensions = "obj";
    exercise_format(&without_preview, (KilnBytes){data, size});

    // The second half may be taken for a TIM.
    Job *job = memory_job_new();
    model_preview(job->arena, (KilnBytes){data, size},
                  &(KilnBytes){data + size / 2, size - size / 2}, 1, 16);
    link_as_finished(job, (KilnBytes){data, size});
    memory_job_free(job);
    return 0;
}
