// Draws a frame of an Aseprite file.
#include <string.h>

#include "converters/read/image/aseprite_file.h"
#include "converters/read/image/inflate.h"

// Cels can be linked and packed, so a file's size does not bound the work.
#define PIXEL_LIMIT (UINT64_C(1) << 30)

static bool spend(AsepriteFile *file, uint64_t pixels) {
    file->pixels_drawn += pixels;
    return file->pixels_drawn <= PIXEL_LIMIT ||
           job_fail(file->job, file->name, "has over %u pixels in its frames and cels; split it",
                    (unsigned)PIXEL_LIMIT);
}

// The caller releases the result, which is NULL after an error.
static uint8_t *unpack(AsepriteFile *file, KilnBytes data, bool is_packed, uint64_t count,
                       unsigned item_bytes) {
    enum { DEFLATE_BEST_RATIO = 1032 };
    Arena *arena = file->job->arena;
    const uint64_t size = count * item_bytes;
    if (size > (uint64_t)data.size * (is_packed ? DEFLATE_BEST_RATIO : 1)) {
        aseprite_fail_damaged(file, "cel");
        return NULL;
    }
    if (!spend(file, count))
        return NULL;
    if (!is_packed)
        return arena_copy(arena, data.data, (size_t)size);
    uint8_t *bytes = arena_resize(arena, NULL, (size_t)size, 1);
    if (inflate_exactly(arena, WRAPPED_IN_ZLIB, data, bytes, (size_t)size))
        return bytes;
    aseprite_fail_damaged(file, "cel");
    return NULL;
}

// Pixels as the file holds them, and how they are to be laid on a canvas.
typedef struct {
    const AsepriteFile *file;
    const AsepriteLayer *layer;
    const Palette *palette;
    uint8_t opacity;
    Image *canvas;
} Compositor;

static Rgba colour_at(const Compositor *compositor, const uint8_t *pixel) {
    if (compositor->file->pixel_bytes == 4)
        return (Rgba){pixel[0], pixel[1], pixel[2], pixel[3]};
    if (compositor->file->pixel_bytes == 2)
        return (Rgba){pixel[0], pixel[0], pixel[0], pixel[1]};
    const bool clear = *pixel == compositor->file->clear_index && !compositor->layer->is_background;
    return clear ? (Rgba){0} : compositor->palette->colours[*pixel];
}

// `index` is NULL for a colour that has none.
static void put(const Compositor *compositor, size_t at, Rgba colour, const uint8_t *index) {
    Image *canvas = compositor->canvas;
    const Rgba under = canvas->pixels[at];
    if (!colour.a)
        return;
    const bool covers =
        (colour.a & compositor->opacity) == 255 && compositor->layer->blend == LAYER_NORMAL;
    const Rgba result =
        covers ? colour : layer_blend(compositor->layer->blend, under, colour, compositor->opacity);
    canvas->pixels[at] = result;
    if (canvas->indices && index && rgba_word(result) == rgba_word(colour))
        canvas->indices[at] = *index;
    else if (rgba_word(result) != rgba_word(under))
        canvas->indices = NULL;
}

// Where a picture's pixels are: the first, and the bytes from it to the next across and down.
typedef struct {
    const uint8_t *first;
    ptrdiff_t across, down;
    int64_t width, height;
} Raster;

// What nearly every cel comes to, without the questions that put() asks of each pixel.
static void copy_row(Rgba *to, const Rgba *from, int64_t count) {
    for (int64_t x = 0; x < count; x++) {
        if (from[x].a == 255)
            to[x] = from[x];
        else if (from[x].a)
            to[x] = layer_blend(LAYER_NORMAL, to[x], from[x], 255);
    }
}

static void paint(const Compositor *compositor, Raster raster, int64_t left, int64_t top) {
    const Image *canvas = compositor->canvas;
    left -= compositor->file->window.x;
    top -= compositor->file->window.y;
    const int64_t right = KILN_MIN(raster.width, canvas->width - left);
    const int64_t bottom = KILN_MIN(raster.height, canvas->height - top);
    const bool plain = compositor->file->pixel_bytes == 4 && raster.across == 4 &&
                       compositor->opacity == 255 && compositor->layer->blend == LAYER_NORMAL;
    for (int64_t y = KILN_MAX(-top, 0); y < bottom; y++) {
        const int64_t first = KILN_MAX(-left, 0);
        if (plain && first < right) {
            copy_row(canvas->pixels + (top + y) * canvas->width + left + first,
                     (const Rgba *)(raster.first + y * raster.down) + first, right - first);
            continue;
        }
        for (int64_t x = first; x < right; x++) {
            const uint8_t *pixel = raster.first + y * raster.down + x * raster.across;
            put(compositor, (size_t)((top + y) * canvas->width + left + x),
                colour_at(compositor, pixel), pixel);
        }
    }
}

static Raster raster_of(const uint8_t *pixels, unsigned pixel_bytes, unsigned width,
                        unsigned height) {
    return (Raster){.first = pixels,
                    .across = pixel_bytes,
                    .down = (ptrdiff_t)pixel_bytes * width,
                    .width = width,
                    .height = height};
}

static Raster flipped(Raster raster, const AsepriteCel *cel, uint32_t tile) {
    if (tile & cel->diagonal_mask) {
        const int64_t side = KILN_MIN(raster.width, raster.height);
        raster = (Raster){.first = raster.first,
                          .across = raster.down,
                          .down = raster.across,
                          .width = side,
                          .height = side};
    }
    if (tile & cel->flip_x_mask) {
        raster.first += (raster.width - 1) * raster.across;
        raster.across = -raster.across;
    }
    if (tile & cel->flip_y_mask) {
        raster.first += (raster.height - 1) * raster.down;
        raster.down = -raster.down;
    }
    return raster;
}

static const AsepriteTileSet *open_tile_set(AsepriteFile *file, uint32_t id) {
    AsepriteTileSet *set = NULL;
    for (size_t i = 0; i < file->tile_sets.count && !set; i++)
        set = file->tile_sets.items[i].id == id ? &file->tile_sets.items[i] : NULL;
    if (!set || !set->data.data) {
        (void)job_fail(file->job, file->name,
                       "has a tile map layer whose tiles are not in the file; embed its tile set");
        return NULL;
    }
    const uint64_t area = (uint64_t)set->width * set->height * KILN_MIN(set->count, PIXEL_LIMIT);
    if (!set->pixels)
        set->pixels = unpack(file, set->data, true, area, file->pixel_bytes);
    return set->pixels ? set : NULL;
}

static bool paint_tiles(AsepriteFile *file, const Compositor *compositor, const AsepriteCel *cel,
                        const uint8_t *tiles) {
    const AsepriteTileSet *set = open_tile_set(file, compositor->layer->tile_set);
    if (!set || !spend(file, image_area(compositor->canvas)))
        return false;
    const size_t tile_bytes = (size_t)set->width * set->height * file->pixel_bytes;
    for (size_t i = 0; i < (size_t)cel->width * cel->height; i++) {
        uint32_t tile = 0;
        for (unsigned byte = 0; byte < cel->tile_bytes; byte++)
            tile |= (uint32_t)*tiles++ << 8 * byte;
        if ((tile & cel->id_mask) >= set->count)
            continue;
        const Raster raster = raster_of(set->pixels + (tile & cel->id_mask) * tile_bytes,
                                        file->pixel_bytes, set->width, set->height);
        paint(compositor, flipped(raster, cel, tile),
              cel->x + (int64_t)(i % cel->width) * set->width,
              cel->y + (int64_t)(i / cel->width) * set->height);
    }
    return true;
}

static bool paint_cel(AsepriteFile *file, const Compositor *compositor, const AsepriteCel *cel) {
    const uint64_t count = (uint64_t)cel->width * cel->height;
    if (!count)
        return true;
    const uint8_t *bytes = unpack(file, cel->data, cel->is_packed, count,
                                  cel->is_tile_map ? cel->tile_bytes : file->pixel_bytes);
    if (!bytes || (cel->is_tile_map && !paint_tiles(file, compositor, cel, bytes)))
        return false;
    if (!cel->is_tile_map)
        paint(compositor, raster_of(bytes, file->pixel_bytes, cel->width, cel->height), cel->x,
              cel->y);
    arena_release(file->job->arena, bytes);
    return true;
}

// --- The order of drawing

// A cel, or a composed group.
typedef struct {
    int layer, z;
    const AsepriteCel *cel;
} DrawItem;

static int compare_items(const void *first, const void *second) {
    const DrawItem *a = first, *b = second;
    if (a->layer + a->z != b->layer + b->z)
        return ORDER(a->layer + a->z, b->layer + b->z);
    return a->z != b->z ? ORDER(a->z, b->z) : ORDER((uintptr_t)a->cel, (uintptr_t)b->cel);
}

// The editor keeps the clear index's colour only for a background.
static Image blank_canvas(const AsepriteFile *file, const AsepriteFrame *frame, bool outermost) {
    Arena *arena = file->job->arena;
    Image canvas = image_new(arena, file->window.width, file->window.height);
    if (file->pixel_bytes > 1)
        return canvas;
    canvas.indices = memset(arena_resize(arena, NULL, image_area(&canvas), 1), file->clear_index,
                            image_area(&canvas));
    canvas.palette = arena_copy(arena, frame->palette, sizeof(Palette));
    canvas.palette->count = KILN_MAX(canvas.palette->count, file->clear_index + 1U);
    if (!file->has_background || !outermost)
        canvas.palette->colours[file->clear_index].a = 0;
    for (size_t i = 0; i < image_area(&canvas); i++)
        canvas.pixels[i] = canvas.palette->colours[file->clear_index];
    return canvas;
}

static bool draw_group(AsepriteFile *file, const AsepriteFrame *frame, int group, Image *canvas);

static bool paint_group(AsepriteFile *file, const AsepriteFrame *frame,
                        const Compositor *compositor, int group) {
    Image inner;
    if (!draw_group(file, frame, group, &inner))
        return false;
    for (size_t i = 0; i < image_area(&inner); i++)
        put(compositor, i, inner.pixels[i], inner.indices ? &inner.indices[i] : NULL);
    image_release(file->job->arena, &inner);
    return true;
}

static bool draw_group(AsepriteFile *file, const AsepriteFrame *frame, int group, Image *canvas) {
    Arena *arena = file->job->arena;
    const AsepriteLayer *layers = file->layers.items;
    if (!spend(file, (uint64_t)file->window.width * file->window.height + 2 * file->layers.count))
        return false;
    LIST(DrawItem) order = {0};
    for (size_t i = frame->first_cel; i < frame->end_cel; i++) {
        const AsepriteCel *cel = &file->cels.items[i];
        if (layers[cel->layer].shown && layers[cel->layer].group == group)
            LIST_PUSH(arena, &order, (DrawItem){.layer = (int)cel->layer, .z = cel->z, .cel = cel});
    }
    for (size_t i = 0; i < file->layers.count; i++)
        if (layers[i].is_composed && layers[i].shown && layers[i].group == group)
            LIST_PUSH(arena, &order, (DrawItem){.layer = (int)i});
    LIST_SORT(&order, compare_items);

    *canvas = blank_canvas(file, frame, group == ASEPRITE_NO_GROUP);
    const uint8_t *indices = canvas->indices;
    for (size_t i = 0; i < order.count; i++) {
        const DrawItem *item = &order.items[i];
        const AsepriteLayer *layer = &layers[item->layer];
        const Compositor compositor = {
            .file = file,
            .layer = layer,
            .palette = frame->palette,
            .opacity = (uint8_t)scale_by_byte(layer->opacity, item->cel ? item->cel->opacity : 255),
            .canvas = canvas,
        };
        if (item->cel ? !paint_cel(file, &compositor, item->cel)
                      : !paint_group(file, frame, &compositor, item->layer))
            return false;
    }
    if (!canvas->indices) {
        arena_release(arena, indices);
        arena_release(arena, canvas->palette);
        canvas->palette = NULL;
    }
    arena_release(arena, order.items);
    return true;
}

AsepriteWindow aseprite_painted_part(const AsepriteFile *file, size_t frame) {
    const int width = (int)file->width, height = (int)file->height;
    int left = width, top = height, right = 0, bottom = 0;
    for (size_t i = file->frames.items[frame].first_cel; i < file->frames.items[frame].end_cel;
         i++) {
        const AsepriteCel *cel = &file->cels.items[i];
        if (cel->is_tile_map || file->has_background)
            return (AsepriteWindow){.width = file->width, .height = file->height};
        left = KILN_MIN(left, KILN_MAX(cel->x, 0));
        top = KILN_MIN(top, KILN_MAX(cel->y, 0));
        right = KILN_MAX(right, KILN_MIN(cel->x + (int)cel->width, width));
        bottom = KILN_MAX(bottom, KILN_MIN(cel->y + (int)cel->height, height));
    }
    if (right <= left || bottom <= top)
        return (AsepriteWindow){0};
    return (AsepriteWindow){
        .x = left, .y = top, .width = (unsigned)(right - left), .height = (unsigned)(bottom - top)};
}

bool aseprite_flatten(AsepriteFile *file, size_t frame, AsepriteWindow window, Image *image) {
    file->window = window;
    return draw_group(file, &file->frames.items[frame], ASEPRITE_NO_GROUP, image);
}
