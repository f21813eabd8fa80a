// SEQs as the linker sees them.
#include "converters/common/linking/kind.h"
#include "converters/ps1/song/preview.h"
#include "converters/read/sound/wav.h"

static AssetPreview preview(Job *job, const PreviewSubject *subject) {
    enum { SECONDS = 15 };
    if (!subject->needed.count)
        return (AssetPreview){0};
    const SongPreview song = {.seq_path = "",
                              .bank_path = "",
                              .seq = subject->bytes,
                              .bank = subject->needed.items[0],
                              .most_seconds = SECONDS};
    Sound sound;
    if (!preview_render(job, &song, &sound))
        return (AssetPreview){0};
    return (AssetPreview){.wav = wav_bytes(job->arena, &sound)};
}

const AssetKind seq_kind = {.name = "song", .preview = preview, .played_with = KILN_ASSET_BANK};
