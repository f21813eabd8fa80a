// The page header is that of RFC 3533.
#include "converters/read/sound/ogg.h"

#include <string.h>

enum { AT_FLAGS = 5, AT_GRANULE = 6, AT_SEGMENT_COUNT = 26, HEADER_BYTES = 27, OPENS_STREAM = 2 };

typedef struct {
    bool found; // whole
    bool opens_stream, has_sound;
    uint64_t start, end; // of its body
} OggPage;

// Moves on to the page that follows, or from zeros to the first.
static bool next_page(Job *job, const Source *source, OggPage *page) {
    uint8_t bytes[HEADER_BYTES + UINT8_MAX] = {0};
    const size_t size = KILN_MIN(source->size - page->end, sizeof bytes);
    if (size && !source_read(job, source, page->end, bytes, size))
        return false;
    page->start = page->end += HEADER_BYTES + (size_t)bytes[AT_SEGMENT_COUNT];
    for (size_t i = 0; i < bytes[AT_SEGMENT_COUNT]; i++)
        page->end += bytes[HEADER_BYTES + i];
    page->found = kiln_has_text(BYTES_OF(bytes), 0, "OggS") && page->end <= source->size;
    page->opens_stream = bytes[AT_FLAGS] & OPENS_STREAM;
    page->has_sound = (int64_t)kiln_le64(bytes + AT_GRANULE) > 0;
    return true;
}

// The comments start the second page, and end before the first that has a place in the sound.
bool ogg_comments(Job *job, const Source *source, size_t most, KilnBytes *comments) {
    static const char *const openings[] = {"\3vorbis", "OpusTags"};
    KilnWriter bodies = arena_writer(job->arena);
    OggPage page = {0};
    for (bool first = true;; first = false) {
        if (!next_page(job, source, &page))
            return false;
        const size_t size = (size_t)(page.end - page.start);
        if (!page.found || page.has_sound || bodies.size + size > most)
            break;
        if (!first && size &&
            !source_read(job, source, page.start, kiln_write_space(&bodies, size), size))
            return false;
    }
    const KilnBytes packet = kiln_written(&bodies);
    *comments = (KilnBytes){0};
    for (size_t i = 0; i < KILN_COUNT(openings); i++)
        if (kiln_has_text(packet, 0, openings[i]))
            *comments = kiln_slice(packet, strlen(openings[i]), packet.size - strlen(openings[i]));
    return true;
}

bool ogg_is_chained(Job *job, const Source *source, bool *chained) {
    OggPage page = {0};
    bool under_way = false;
    do {
        if (!next_page(job, source, &page))
            return false;
        *chained = page.found && page.opens_stream && under_way;
        under_way |= !page.opens_stream;
    } while (page.found && !*chained);
    return true;
}
