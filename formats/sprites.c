#include "formats/sprites.h"

KilnSpriteFrame kiln_sprites_frame(const KilnSprites *sprites, unsigned index) {
    const uint8_t *at = sprites->frames + (size_t)index * KILN_SPRITE_FRAME_BYTES;
    return (KilnSpriteFrame){.rect = kiln_sheet_rect(at),
                             .x = (int16_t)kiln_le16(at + 8),
                             .y = (int16_t)kiln_le16(at + 10),
                             .full_width = kiln_le16(at + 12),
                             .full_height = kiln_le16(at + 14),
                             .milliseconds = kiln_le16(at + 16)};
}

KilnSpriteTag kiln_sprites_tag(const KilnSprites *sprites, unsigned index) {
    const uint8_t *at = sprites->tags + (size_t)index * KILN_SPRITE_TAG_BYTES;
    return (KilnSpriteTag){.name = (const char *)sprites->names.data + kiln_le32(at),
                           .first = kiln_le16(at + 4),
                           .last = kiln_le16(at + 6),
                           .direction = (KilnPlayDirection)kiln_le16(at + 8),
                           .repeats = kiln_le16(at + 10)};
}

static bool records_valid(const KilnSprites *sprites) {
    for (unsigned i = 0; i < sprites->frame_count; i++) {
        const KilnSpriteFrame frame = kiln_sprites_frame(sprites, i);
        if (!kiln_sheet_rect_valid(frame.rect, sprites->page_count) || !frame.milliseconds)
            return false;
    }
    for (unsigned i = 0; i < sprites->tag_count; i++) {
        const uint32_t name = kiln_le32(sprites->tags + (size_t)i * KILN_SPRITE_TAG_BYTES);
        if (!kiln_sheet_name_valid(sprites->names, name))
            return false;
        const KilnSpriteTag tag = kiln_sprites_tag(sprites, i);
        if (tag.first > tag.last || tag.last >= sprites->frame_count ||
            tag.direction > KILN_PLAY_PING_PONG_REVERSE)
            return false;
    }
    for (size_t i = 0; i < sprites->slice_count; i++)
        if (!kiln_sheet_name_valid(sprites->names,
                                   kiln_le32(sprites->slices + i * KILN_SPRITE_SLICE_BYTES)))
            return false;
    return true;
}

KilnStatus kiln_sprites_view(KilnBytes file, KilnSprites *sprites) {
    KilnReader reader = kiln_reader(file);
    uint16_t version;
    const KilnStatus status =
        kiln_sheet_read_header(&reader, KILN_SPRITES_MAGIC, &version, &sprites->page_count);
    if (status != KILN_OK)
        return status;
    sprites->frame_count = kiln_read_le16(&reader);
    sprites->tag_count = kiln_read_le16(&reader);
    const uint32_t names_size = kiln_read_le32(&reader);
    sprites->frames =
        kiln_sheet_read_records(&reader, sprites->frame_count, KILN_SPRITE_FRAME_BYTES);
    sprites->tags = kiln_sheet_read_records(&reader, sprites->tag_count, KILN_SPRITE_TAG_BYTES);
    sprites->names = kiln_read_bytes(&reader, names_size);
    sprites->slice_count = version > 1 ? kiln_read_le16(&reader) : 0;
    sprites->slices =
        kiln_sheet_read_records(&reader, sprites->slice_count, KILN_SPRITE_SLICE_BYTES);
    if (reader.overrun)
        return KILN_TRUNCATED;
    return records_valid(sprites) ? KILN_OK : KILN_DAMAGED;
}

bool kiln_sprites_find_tag(const KilnSprites *sprites, const char *name, KilnSpriteTag *tag) {
    for (unsigned i = 0; i < sprites->tag_count; i++) {
        *tag = kiln_sprites_tag(sprites, i);
        if (kiln_sheet_name_is(tag->name, name))
            return true;
    }
    return false;
}

static uint32_t duration(const KilnSprites *sprites, unsigned frame) {
    return kiln_sprites_frame(sprites, frame).milliseconds;
}

unsigned kiln_sprites_frame_at(const KilnSprites *sprites, const KilnSpriteTag *tag,
                               uint32_t milliseconds) {
    const bool bounces = tag->direction >= KILN_PLAY_PING_PONG && tag->first != tag->last;
    bool backward =
        tag->direction == KILN_PLAY_REVERSE || tag->direction == KILN_PLAY_PING_PONG_REVERSE;
    uint32_t total = 0;
    for (unsigned frame = tag->first; frame <= tag->last; frame++)
        total += duration(sprites, frame);
    if (!total)
        return tag->first;

    // After the first pass, a ping-pong does not show again the frame at which it turned.
    uint32_t passes_done = 0;
    if (!bounces) {
        passes_done = milliseconds / total;
        milliseconds %= total;
    } else if (milliseconds >= total) {
        const uint32_t back = total - duration(sprites, backward ? tag->first : tag->last);
        const uint32_t forth = total - duration(sprites, backward ? tag->last : tag->first);
        const uint32_t both = back + forth < back ? UINT32_MAX : back + forth;
        milliseconds -= total;
        passes_done = 1 + milliseconds / both * 2;
        milliseconds %= both;
        if (milliseconds >= back) {
            milliseconds -= back;
            passes_done++;
        }
    }
    const bool ended = tag->repeats && passes_done >= tag->repeats;
    if (bounces && (ended ? tag->repeats - 1u : passes_done) % 2)
        backward = !backward;
    if (ended)
        return backward ? tag->first : tag->last;

    for (unsigned step = bounces && passes_done;; step++) {
        const unsigned frame = backward ? tag->last - step : tag->first + step;
        if (milliseconds < duration(sprites, frame))
            return frame;
        milliseconds -= duration(sprites, frame);
    }
}
