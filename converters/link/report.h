// report.html: report_page.html, with a build's figures, pictures and sounds inside it as JSON.
#ifndef KILN_LINK_REPORT_H
#define KILN_LINK_REPORT_H

#include "converters/link/link.h"

// What the page shows of one asset, besides its shape and place. Each file may be empty.
typedef struct {
    KilnBytes thumbnail, picture, before; // PNG
    KilnBytes sound;                      // WAV
    PreviewClips clips;
    AssetQuality quality;
    bool lowered;
} ReportAsset;

typedef struct {
    const Link *link;
    const ReportAsset *assets;   // one for each of the link's
    const uint64_t *scene_sizes; // of their archives; 0 if one was not written
    LIST(Message) messages;
} Report;

KilnBytes report_page(Arena *arena, const Report *report);

#endif
