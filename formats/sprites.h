// A sprite sheet's table, NAME.ksp: frames, their durations, and tags that name animations.
//
//     header "KSPR", u16 frame_count, tag_count, u32 names_size, frames, tags, names
//     frame: rect, s16 x, y, u16 full_width, full_height, milliseconds, 0
//     tag:   u32 name offset, u16 first, last, direction, repeats
//
// Version 2 goes on with u16 slice_count, and the slices, those of one name in order of frame.
//
//     slice: u32 name offset, u16 frame, has_pivot, box, centre, s16 pivot_x, pivot_y
//     box:   s16 x, y, u16 width, height
#ifndef KILN_FORMATS_SPRITES_H
#define KILN_FORMATS_SPRITES_H

#include "formats/sheet.h"

KILN_BEGIN_C

#define KILN_SPRITES_MAGIC "KSPR"
#define KILN_SPRITES_EXTENSION "ksp"

enum { KILN_SPRITE_FRAME_BYTES = 20, KILN_SPRITE_TAG_BYTES = 12, KILN_SPRITE_SLICE_BYTES = 28 };

typedef struct {
    KilnSheetRect rect;               // clear borders are trimmed off
    int16_t x, y;                     // of the rect, within the untrimmed frame
    uint16_t full_width, full_height; // of the untrimmed frame
    uint16_t milliseconds;            // at least 1
} KilnSpriteFrame;

typedef enum {
    KILN_PLAY_FORWARD,
    KILN_PLAY_REVERSE,
    KILN_PLAY_PING_PONG,
    KILN_PLAY_PING_PONG_REVERSE,
} KilnPlayDirection;

// As Aseprite writes them.
#define KILN_PLAY_DIRECTION_NAMES                                                                  \
    { "forward", "reverse", "pingpong", "pingpong_reverse" }

typedef struct {
    const char *name;
    uint16_t first, last; // frames, both included
    KilnPlayDirection direction;
    uint16_t repeats; // passes, each way of a ping-pong counting as one; 0 for ever
} KilnSpriteTag;

typedef struct {
    int16_t x, y;
    uint16_t width, height;
} KilnSliceBox;

// A named part of the untrimmed frame, such as a hit box, as it is from one frame on.
typedef struct {
    const char *name;
    uint16_t frame;
    bool has_pivot;
    KilnSliceBox box;         // empty while the slice is hidden
    KilnSliceBox centre;      // of a nine-patch, from the box's corner; or empty
    int16_t pivot_x, pivot_y; // from the box's corner
} KilnSpriteSlice;

typedef struct {
    uint16_t page_count, frame_count, tag_count, slice_count;
    const uint8_t *frames, *tags, *slices;
    KilnBytes names;
} KilnSprites;

// Checks every record, so that the calls below cannot fail for an index under its count.
KilnStatus kiln_sprites_view(KilnBytes file, KilnSprites *sprites);

KilnSpriteFrame kiln_sprites_frame(const KilnSprites *sprites, unsigned index);
KilnSpriteTag kiln_sprites_tag(const KilnSprites *sprites, unsigned index);
bool kiln_sprites_find_tag(const KilnSprites *sprites, const char *name, KilnSpriteTag *tag);

KilnSpriteSlice kiln_sprites_slice(const KilnSprites *sprites, unsigned index);

// The slice as it is in `frame`. False if there is none, or it is hidden.
bool kiln_sprites_find_slice(const KilnSprites *sprites, const char *name, unsigned frame,
                             KilnSpriteSlice *slice);

// The frame to show `milliseconds` after an animation began. One that has ended holds its last.
unsigned kiln_sprites_frame_at(const KilnSprites *sprites, const KilnSpriteTag *tag,
                               uint32_t milliseconds);

typedef struct {
    size_t page_count, frame_count, tag_count;
    const KilnSpriteFrame *frames;
    const KilnSpriteTag *tags;
    size_t slice_count;
    const KilnSpriteSlice *slices;
} KilnSpritesContent;

void kiln_sprites_write(KilnWriter *writer, const KilnSpritesContent *content);

KILN_END_C

#endif
