// A sprite sheet's slices. They have a file of their own so that a game that has none links none.
#include "formats/sprites.h"

static KilnSliceBox read_box(const uint8_t *at) {
    return (KilnSliceBox){(int16_t)kiln_le16(at), (int16_t)kiln_le16(at + 2), kiln_le16(at + 4),
                          kiln_le16(at + 6)};
}

KilnSpriteSlice kiln_sprites_slice(const KilnSprites *sprites, unsigned index) {
    const uint8_t *at = sprites->slices + (size_t)index * KILN_SPRITE_SLICE_BYTES;
    return (KilnSpriteSlice){.name = (const char *)sprites->names.data + kiln_le32(at),
                             .frame = kiln_le16(at + 4),
                             .has_pivot = at[6] & 1,
                             .box = read_box(at + 8),
                             .centre = read_box(at + 16),
                             .pivot_x = (int16_t)kiln_le16(at + 24),
                             .pivot_y = (int16_t)kiln_le16(at + 26)};
}

bool kiln_sprites_find_slice(const KilnSprites *sprites, const char *name, unsigned frame,
                             KilnSpriteSlice *slice) {
    for (unsigned i = sprites->slice_count; i-- > 0;) {
        *slice = kiln_sprites_slice(sprites, i);
        if (slice->frame <= frame && kiln_sheet_name_is(slice->name, name))
            return slice->box.width && slice->box.height;
    }
    return false;
}
