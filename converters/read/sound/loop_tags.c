#include "converters/read/sound/loop_tags.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "converters/read/sound/id3.h"
#include "converters/read/sound/ogg.h"

enum { LONGEST_TAG = 64 };

typedef struct {
    unsigned rate;
    size_t start, length, end; // the first is SIZE_MAX until it is given
} LoopTags;

// A number of frames, or a time such as 1:23.5. Anything else leaves `*frames`.
static void parse_place(const char *text, unsigned rate, size_t *frames) {
    const double unit = strpbrk(text, ":.") ? rate : 1;
    double total = 0;
    char *end;
    do {
        text += strspn(text, " ");
        if (!is_digit(*text))
            return;
        total = total * 60 + strtod(text, &end);
        text = end + 1;
    } while (*end == ':');
    if (!end[strspn(end, " ")])
        *frames = (size_t)fmin(round(total * unit), INT32_MAX);
}

static void read_tag(KilnBytes text, LoopTags *tags) {
    char tag[LONGEST_TAG + 1] = "";
    if (text.size && text.size <= LONGEST_TAG)
        memcpy(tag, text.data, text.size);
    char *value = tag;
    text_cut(&value, "=");
    if (value && text_in_list(tag, "LOOPSTART LOOP_START LOOP-START"))
        parse_place(value, tags->rate, &tags->start);
    if (value && text_in_list(tag, "LOOPLENGTH LOOP_LENGTH LOOP-LENGTH"))
        parse_place(value, tags->rate, &tags->length);
    if (value && text_in_list(tag, "LOOPEND LOOP_END LOOP-END"))
        parse_place(value, tags->rate, &tags->end);
}

static void read_comments(KilnBytes comments, LoopTags *tags) {
    KilnReader reader = kiln_reader(comments);
    kiln_read_bytes(&reader, kiln_read_le32(&reader)); // the encoder's name
    for (uint32_t left = kiln_read_le32(&reader); left && !reader.overrun; left--)
        read_tag(kiln_read_bytes(&reader, kiln_read_le32(&reader)), tags);
}

static SoundLoop loop_of(const LoopTags *tags, size_t frames) {
    if (tags->start == SIZE_MAX)
        return (SoundLoop){0, tags->length ? tags->length : tags->end};
    if (tags->length)
        return (SoundLoop){tags->start, tags->start + tags->length};
    return (SoundLoop){tags->start, tags->end ? tags->end : frames};
}

bool loop_tags_read(Job *job, const SoundChunks *chunks, unsigned rate, size_t frames,
                    SoundLoop *loop) {
    KilnBytes id3, comments;
    if (!sound_chunk_bytes(job, chunks, sound_chunk_find(chunks, "id3 ") ? "id3 " : "ID3 ", &id3) ||
        !sound_chunk_bytes(job, chunks, "tags", &comments) ||
        (!chunks->list.count && !ogg_comments(job, chunks->source, SOUND_CHUNK_LIMIT, &comments)))
        return false;
    LoopTags tags = {.rate = rate, .start = SIZE_MAX};
    const Texts texts = id3_user_texts(job->arena, id3);
    for (size_t i = 0; i < texts.count; i++)
        read_tag(text_bytes(texts.items[i]), &tags);
    read_comments(comments, &tags);
    *loop = loop_of(&tags, frames);
    return true;
}
