#include "converters/read/sound/loop_tags.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_COMMENT_BYTES = 1 << 24, // FLAC's own limit; a cover picture may be among them
    LONGEST_TAG = 64,

    FLAC_HEADER_BYTES = 4, // of the file, and of each block
    FLAC_LAST_BLOCK = 0x80,
    FLAC_COMMENTS = 4,

    OGG_GRANULE_AT = 6,
    OGG_SEGMENT_COUNT_AT = 26,
    OGG_HEADER_BYTES = 27,
};

typedef struct {
    Job *job;
    const Source *source;
    uint64_t offset;
    bool failed;
    KilnWriter comments;
} Search;

// Gives false at the end of the file too.
static bool take(Search *search, uint8_t *buffer, size_t size) {
    if (search->offset + size > search->source->size)
        return false;
    search->failed = !source_read(search->job, search->source, search->offset, buffer, size);
    search->offset += size;
    return !search->failed;
}

static bool keep(Search *search, size_t size) {
    return search->comments.size + size <= MOST_COMMENT_BYTES &&
           (!size || take(search, kiln_write_space(&search->comments, size), size));
}

static KilnBytes flac_comments(Search *search) {
    uint8_t header[FLAC_HEADER_BYTES] = {0};
    while (!(header[0] & FLAC_LAST_BLOCK) && take(search, header, sizeof header)) {
        if ((header[0] & ~FLAC_LAST_BLOCK) == FLAC_COMMENTS)
            return keep(search, kiln_be24(header + 1)) ? kiln_written(&search->comments)
                                                       : (KilnBytes){0};
        search->offset += kiln_be24(header + 1);
    }
    return (KilnBytes){0};
}

// The comments start the second page, and end before the first that has a place in the sound.
static KilnBytes ogg_comments(Search *search) {
    static const char *const openings[] = {"\3vorbis", "OpusTags"};
    uint8_t header[OGG_HEADER_BYTES], segments[UINT8_MAX];
    search->offset = 0;
    for (bool first = true; take(search, header, sizeof header); first = false) {
        const size_t count = header[OGG_SEGMENT_COUNT_AT];
        if ((int64_t)kiln_le64(header + OGG_GRANULE_AT) > 0 || !take(search, segments, count))
            break;
        size_t size = 0;
        for (size_t i = 0; i < count; i++)
            size += segments[i];
        if (first)
            search->offset += size;
        else if (!keep(search, size))
            return (KilnBytes){0};
    }
    const KilnBytes pages = kiln_written(&search->comments);
    for (size_t i = 0; i < KILN_COUNT(openings); i++)
        if (kiln_has_text(pages, 0, openings[i]))
            return kiln_slice(pages, strlen(openings[i]), pages.size - strlen(openings[i]));
    return (KilnBytes){0};
}

// A number of frames, or a time such as 1:23.5. Anything else leaves `*frames`.
static void parse_place(const char *text, unsigned rate, size_t *frames) {
    const double unit = strpbrk(text, ":.") ? rate : 1;
    double total = 0;
    char *end;
    do {
        text += strspn(text, " ");
        if (!isdigit((unsigned char)*text))
            return;
        total = total * 60 + strtod(text, &end);
        text = end + 1;
    } while (*end == ':');
    if (!end[strspn(end, " ")])
        *frames = (size_t)fmin(round(total * unit), INT32_MAX);
}

static SoundLoop find_loop(KilnBytes comments, unsigned rate, size_t frames) {
    size_t start = SIZE_MAX, length = 0, end = 0;
    KilnReader reader = kiln_reader(comments);
    kiln_read_bytes(&reader, kiln_read_le32(&reader)); // the encoder's name
    for (uint32_t left = kiln_read_le32(&reader); left && !reader.overrun; left--) {
        const KilnBytes comment = kiln_read_bytes(&reader, kiln_read_le32(&reader));
        char tag[LONGEST_TAG + 1] = "";
        if (comment.size && comment.size <= LONGEST_TAG)
            memcpy(tag, comment.data, comment.size);
        char *value = tag;
        text_cut(&value, "=");
        if (value && text_in_list(tag, "LOOPSTART LOOP_START"))
            parse_place(value, rate, &start);
        if (value && text_in_list(tag, "LOOPLENGTH LOOP_LENGTH"))
            parse_place(value, rate, &length);
        if (value && text_in_list(tag, "LOOPEND LOOP_END"))
            parse_place(value, rate, &end);
    }
    if (start == SIZE_MAX)
        return (SoundLoop){0, length ? length : end};
    if (length)
        return (SoundLoop){start, start + length};
    return (SoundLoop){start, end ? end : frames};
}

bool loop_tags_read(Job *job, const Source *source, unsigned rate, size_t frames, SoundLoop *loop) {
    Search search = {.job = job, .source = source, .comments = arena_writer(job->arena)};
    uint8_t magic[FLAC_HEADER_BYTES] = {0};
    take(&search, magic, sizeof magic);
    const KilnBytes head = {magic, sizeof magic};
    KilnBytes comments = {0};
    if (kiln_has_text(head, 0, "fLaC"))
        comments = flac_comments(&search);
    else if (kiln_has_text(head, 0, "OggS"))
        comments = ogg_comments(&search);
    *loop = find_loop(comments, rate, frames);
    arena_release(job->arena, search.comments.data);
    return !search.failed;
}
