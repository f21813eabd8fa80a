#include "converters/common/linking/kind.h"

#include "converters/base/format.h"
#include "converters/base/output.h"

void asset_measure(Arena *arena, KilnBytes bytes, AssetShape *shape) {
    const AssetKind *kind = asset_kind(shape->kind);
    if (kind->measure && !kind->measure(arena, bytes, shape))
        *shape = (AssetShape){.kind = KILN_ASSET_FILE, .any_name = true};
    shape->size = (uint32_t)bytes.size;
}

static KilnBytes exported(Job *job, const PreviewSubject *subject, const char *output) {
    const Source source = source_in_memory(subject->asset->name, subject->bytes);
    const ExportSettings settings = {.output = output, .index_given = true, .heard = true};
    const Format *format;
    const bool made = format_identify(job, &source, &format) && format->export &&
                      format->export(job, &source, &settings);
    return made && job->outputs.count ? kiln_written(&job->outputs.items[0]->kept) : (KilnBytes){0};
}

AssetPreview preview_exported_picture(Job *job, const PreviewSubject *subject) {
    return (AssetPreview){.png = exported(job, subject, "a.png")};
}

AssetPreview preview_exported_sound(Job *job, const PreviewSubject *subject) {
    return (AssetPreview){.wav = exported(job, subject, "a.wav")};
}
