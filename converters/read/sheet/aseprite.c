// An Aseprite file as a sprite sheet.
#include "converters/base/input.h"
#include "converters/read/image/aseprite_file.h"
#include "converters/read/sheet/sprite_table.h"

bool aseprite_read(Atlas *atlas) {
    Job *job = atlas->job;
    KilnBytes bytes;
    AsepriteFile file;
    if (!input_bytes(job, atlas->path, &bytes) || !aseprite_parse(job, atlas->path, bytes, &file))
        return false;
    SpriteTable *table = sprite_table_new(atlas);
    for (size_t i = 0; i < file.frames.count; i++) {
        const AsepriteWindow part = aseprite_painted_part(&file, i);
        const SheetRegion within = {part.x, part.y, file.width, file.height};
        Image frame;
        if (!aseprite_flatten(&file, i, part, &frame))
            return false;
        Image prepared = frame;
        if (!atlas_prepare_image(atlas, atlas->path, &prepared))
            return false;
        if (prepared.pixels != frame.pixels)
            image_release(job->arena, &frame);
        if (!sprite_table_add(table, &prepared, within, file.frames.items[i].milliseconds))
            return false;
    }
    // Deleting frames can leave a tag hanging over the end.
    for (size_t i = 0; i < file.tags.count; i++) {
        KilnSpriteTag tag = file.tags.items[i];
        tag.last = (uint16_t)KILN_MIN(tag.last, file.frames.count - 1);
        if (tag.first <= tag.last)
            LIST_PUSH(job->arena, &table->tags, tag);
    }
    for (size_t i = 0; i < file.slices.count; i++)
        LIST_PUSH(job->arena, &table->slices, file.slices.items[i]);
    return sprite_table_finish(table);
}
