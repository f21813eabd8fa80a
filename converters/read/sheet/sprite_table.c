#include "converters/read/sheet/sprite_table.h"

#include <string.h>

#include "converters/base/text.h"

SpriteTable *sprite_table_new(Atlas *atlas) {
    SpriteTable *table = ARENA_NEW(atlas->job->arena, SpriteTable, 1);
    table->atlas = atlas;
    return table;
}

bool sprite_table_add(SpriteTable *table, Image *picture, SheetRegion within,
                      unsigned milliseconds) {
    Atlas *atlas = table->atlas;
    Arena *arena = atlas->job->arena;
    atlas_trim(atlas, picture, &within.x, &within.y);
    size_t piece;
    if (!atlas_add(atlas, picture, text_format(arena, "frame %zu", table->frames.count), &piece))
        return false;
    LIST_PUSH(arena, &table->pieces, piece);
    LIST_PUSH(arena, &table->frames,
              (KilnSpriteFrame){.x = (int16_t)within.x,
                                .y = (int16_t)within.y,
                                .full_width = (uint16_t)within.width,
                                .full_height = (uint16_t)within.height,
                                .milliseconds = (uint16_t)KILN_MAX(milliseconds, 1)});
    return true;
}

static void write_table(Arena *arena, const Sheet *sheet, KilnWriter *writer) {
    (void)arena;
    const SpriteTable *table = sheet->content;
    for (size_t i = 0; i < table->frames.count; i++)
        table->frames.items[i].rect = sheet->rects[table->pieces.items[i]];
    kiln_sprites_write(writer, &(KilnSpritesContent){.page_count = sheet->page_count,
                                                     .frame_count = table->frames.count,
                                                     .tag_count = table->tags.count,
                                                     .frames = table->frames.items,
                                                     .tags = table->tags.items,
                                                     .slice_count = table->slices.count,
                                                     .slices = table->slices.items});
}

bool sprite_table_finish(SpriteTable *table) {
    Atlas *atlas = table->atlas;
    enum { NAMES_LIMIT = 16 << 20 }; // each of a slice's keys repeats its name
    size_t names = 0;
    for (size_t i = 0; i < table->slices.count && names <= NAMES_LIMIT; i++)
        names += strlen(table->slices.items[i].name);
    if (KILN_MAX(table->frames.count, KILN_MAX(table->tags.count, table->slices.count)) >
            UINT16_MAX ||
        names > NAMES_LIMIT)
        return job_fail(atlas->job, atlas->path,
                        "has over %d frames, tags or keys of slices; split it", UINT16_MAX);
    atlas->sheet->write_table = write_table;
    atlas->sheet->content = table;
    atlas->sheet->extension = KILN_SPRITES_EXTENSION;
    return atlas_pack(atlas);
}
