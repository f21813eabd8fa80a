// The writers of the three tables.
#include "formats/font.h"
#include "formats/sprites.h"
#include "formats/tilemap.h"

static void write_header(KilnWriter *writer, const char *magic, bool newer, size_t page_count) {
    kiln_write_text(writer, magic);
    kiln_write_le16(writer, newer ? 2 : 1);
    kiln_write_le16(writer, (uint32_t)page_count);
}

// Each keeps the low 16 bits of its value.
#define WRITE_HALFWORDS(writer, ...)                                                               \
    write_halfwords(writer, (const int32_t[]){__VA_ARGS__},                                        \
                    KILN_COUNT(((const int32_t[]){__VA_ARGS__})))

static void write_halfwords(KilnWriter *writer, const int32_t *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        kiln_write_le16(writer, (uint32_t)values[i]);
}

static uint32_t fourth_byte(KilnSheetRect rect) {
    return (uint32_t)(rect.palette | rect.u >> 8 << 4 | rect.v >> 8 << 6);
}

static bool needs_version_2(KilnSheetRect rect) {
    return KILN_MAX(rect.u + rect.width, rect.v + rect.height) > KILN_SHEET_PAGE_SIDE ||
           fourth_byte(rect);
}

static void write_corner(KilnWriter *writer, KilnSheetRect rect) {
    kiln_write_u8(writer, rect.page);
    kiln_write_u8(writer, rect.u);
    kiln_write_u8(writer, rect.v);
    kiln_write_u8(writer, fourth_byte(rect));
}

void kiln_sheet_write_rect(KilnWriter *writer, KilnSheetRect rect) {
    write_corner(writer, rect);
    WRITE_HALFWORDS(writer, rect.width, rect.height);
}

// With its NUL.
static uint32_t name_bytes(const char *name) {
    uint32_t size = 1;
    while (*name++)
        size++;
    return size;
}

// Their names come first, to end the block of names.
static void write_slices(KilnWriter *writer, const KilnSpritesContent *content,
                         uint32_t name_offset) {
    for (size_t i = 0; i < content->slice_count; i++)
        kiln_write_bytes(writer, content->slices[i].name, name_bytes(content->slices[i].name));
    kiln_write_le16(writer, (uint32_t)content->slice_count);
    for (size_t i = 0; i < content->slice_count; i++) {
        const KilnSpriteSlice *slice = &content->slices[i];
        const KilnSliceBox box = slice->box, centre = slice->centre;
        kiln_write_le32(writer, name_offset);
        WRITE_HALFWORDS(writer, slice->frame, slice->has_pivot, box.x, box.y, box.width, box.height,
                        centre.x, centre.y, centre.width, centre.height, slice->pivot_x,
                        slice->pivot_y);
        name_offset += name_bytes(slice->name);
    }
}

void kiln_sprites_write(KilnWriter *writer, const KilnSpritesContent *content) {
    uint32_t names_size = 0;
    for (size_t i = 0; i < content->tag_count; i++)
        names_size += name_bytes(content->tags[i].name);
    for (size_t i = 0; i < content->slice_count; i++)
        names_size += name_bytes(content->slices[i].name);
    bool newer = content->slice_count;
    for (size_t i = 0; i < content->frame_count; i++)
        newer |= needs_version_2(content->frames[i].rect);
    write_header(writer, KILN_SPRITES_MAGIC, newer, content->page_count);
    WRITE_HALFWORDS(writer, (int32_t)content->frame_count, (int32_t)content->tag_count);
    kiln_write_le32(writer, names_size);
    for (size_t i = 0; i < content->frame_count; i++) {
        const KilnSpriteFrame *frame = &content->frames[i];
        kiln_sheet_write_rect(writer, frame->rect);
        WRITE_HALFWORDS(writer, frame->x, frame->y, frame->full_width, frame->full_height,
                        frame->milliseconds, 0);
    }
    uint32_t name_offset = 0;
    for (size_t i = 0; i < content->tag_count; i++) {
        const KilnSpriteTag *tag = &content->tags[i];
        kiln_write_le32(writer, name_offset);
        WRITE_HALFWORDS(writer, tag->first, tag->last, (int32_t)tag->direction, tag->repeats);
        name_offset += name_bytes(tag->name);
    }
    for (size_t i = 0; i < content->tag_count; i++)
        kiln_write_bytes(writer, content->tags[i].name, name_bytes(content->tags[i].name));
    if (newer)
        write_slices(writer, content, name_offset);
}

void kiln_font_write(KilnWriter *writer, const KilnFontContent *content) {
    bool newer = false;
    for (size_t i = 0; i < content->glyph_count; i++)
        newer |= needs_version_2(content->glyphs[i].rect);
    write_header(writer, KILN_FONT_MAGIC, newer, content->page_count);
    WRITE_HALFWORDS(writer, content->line_height, content->base);
    kiln_write_le32(writer, (uint32_t)content->glyph_count);
    kiln_write_le32(writer, (uint32_t)content->kerning_count);
    for (size_t i = 0; i < content->glyph_count; i++) {
        const KilnGlyph *glyph = &content->glyphs[i];
        kiln_write_le32(writer, glyph->code);
        kiln_sheet_write_rect(writer, glyph->rect);
        WRITE_HALFWORDS(writer, glyph->x, glyph->y, glyph->advance, 0);
    }
    for (size_t i = 0; i < content->kerning_count; i++) {
        kiln_write_le32(writer, content->kernings[i].first);
        kiln_write_le32(writer, content->kernings[i].second);
        WRITE_HALFWORDS(writer, content->kernings[i].amount, 0);
    }
}

void kiln_tilemap_write(KilnWriter *writer, const KilnTileMapContent *content) {
    uint32_t names_size = 0;
    for (size_t i = 0; i < content->layer_count; i++)
        names_size += name_bytes(content->layers[i].name);
    write_header(writer, KILN_TILEMAP_MAGIC, true, content->page_count);
    WRITE_HALFWORDS(writer, content->width, content->height, content->tile_width,
                    content->tile_height, (int32_t)content->tile_count,
                    (int32_t)content->step_count, (int32_t)content->layer_count, 0);
    kiln_write_le32(writer, names_size);
    for (size_t i = 0; i < content->tile_count; i++) {
        const KilnTile *tile = &content->tiles[i];
        write_corner(writer,
                     (KilnSheetRect){
                         .page = tile->page, .u = tile->u, .v = tile->v, .palette = tile->palette});
        WRITE_HALFWORDS(writer, tile->first_step, tile->step_count);
    }
    for (size_t i = 0; i < content->step_count; i++)
        WRITE_HALFWORDS(writer, content->steps[i].cell, content->steps[i].milliseconds);
    uint32_t name_offset = 0;
    for (size_t i = 0; i < content->layer_count; i++) {
        const KilnTileLayer *layer = &content->layers[i];
        kiln_write_le32(writer, name_offset);
        WRITE_HALFWORDS(writer, layer->x, layer->y, layer->parallax_x, layer->parallax_y,
                        layer->visible | layer->opacity << 8, 0);
        name_offset += name_bytes(layer->name);
    }
    for (size_t i = 0; i < content->layer_count * content->height * content->width; i++)
        kiln_write_le16(writer, content->cells[i]);
    for (size_t i = 0; i < content->layer_count; i++)
        kiln_write_bytes(writer, content->layers[i].name, name_bytes(content->layers[i].name));
    kiln_write_le32(writer, (uint32_t)content->origin_x);
    kiln_write_le32(writer, (uint32_t)content->origin_y);
}
