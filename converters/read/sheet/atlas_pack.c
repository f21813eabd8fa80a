#include <string.h>

#include "converters/read/sheet/atlas.h"

enum {
    NARROWEST_PAGE = 16,
    WIDTH_STEP = 4, // so that no depth needs padding
};

// Pieces stand side by side on shelves, tallest first.
typedef struct {
    unsigned page, top, used;
} Shelf;

typedef struct {
    size_t count;
    unsigned widths[KILN_SHEET_PAGE_LIMIT], heights[KILN_SHEET_PAGE_LIMIT];
} PageSizes;

static int compare_heights(const void *first, const void *second) {
    const AtlasPiece *a = *(AtlasPiece *const *)first, *b = *(AtlasPiece *const *)second;
    if (a->image.height != b->image.height)
        return ORDER(b->image.height, a->image.height);
    return a->image.width != b->image.width ? ORDER(b->image.width, a->image.width) : ORDER(a, b);
}

// Fails if a piece is wider than `width`, or the pages run out.
static bool shelve(AtlasPiece *const *pieces, size_t count, unsigned width, unsigned height,
                   Shelf *shelves, PageSizes *pages) {
    *pages = (PageSizes){.count = 1};
    size_t shelf_count = 0;
    // For each width; shelves only fill up.
    size_t first_with_room[KILN_SHEET_LARGEST_SIDE + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        const Image *image = &pieces[i]->image;
        if (image->width > width)
            return false;
        size_t *at = &first_with_room[image->width];
        while (*at < shelf_count && shelves[*at].used + image->width > width)
            ++*at;
        if (*at == shelf_count) {
            unsigned page = 0;
            while (page < KILN_SHEET_PAGE_LIMIT && pages->heights[page] + image->height > height)
                page++;
            if (page == KILN_SHEET_PAGE_LIMIT)
                return false;
            shelves[shelf_count++] = (Shelf){.page = page, .top = pages->heights[page]};
            pages->heights[page] += image->height;
            pages->count = KILN_MAX(pages->count, page + 1);
        }
        Shelf *shelf = &shelves[*at];
        pieces[i]->rect = (KilnSheetRect){.page = (uint8_t)shelf->page,
                                          .u = (uint16_t)shelf->used,
                                          .v = (uint16_t)shelf->top,
                                          .width = (uint16_t)image->width,
                                          .height = (uint16_t)image->height};
        shelf->used += image->width;
        pages->widths[shelf->page] = KILN_MAX(pages->widths[shelf->page], shelf->used);
    }
    return true;
}

// What fills the gaps must cost no palette entry: a pixel of the art, and a clear one if it has
// any.
static Image filler(Arena *arena, AtlasPiece *const *pieces, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Image *image = &pieces[i]->image;
        for (unsigned at = 0; at < image_area(image); at++)
            if (!image->pixels[at].a)
                return image_crop(arena, image, at % image->width, at / image->width, 1, 1);
    }
    return count ? image_crop(arena, &pieces[0]->image, 0, 0, 1, 1) : image_new(arena, 1, 1);
}

static Image blank_page(Arena *arena, const Image *fill, unsigned width, unsigned height) {
    Image page =
        image_new(arena, KILN_ROUND_UP(KILN_MAX(width, 1), WIDTH_STEP), KILN_MAX(height, 1));
    for (size_t i = 0; i < image_area(&page); i++)
        page.pixels[i] = fill->pixels[0];
    if (fill->indices) {
        page.indices = memset(ARENA_NEW(arena, uint8_t, image_area(&page)), fill->indices[0],
                              image_area(&page));
        page.palette = arena_copy(arena, fill->palette, sizeof *fill->palette);
    }
    return page;
}

// A filter reads past a piece's edge, and must not find its neighbour there.
static void add_border(Arena *arena, Image *piece, unsigned border) {
    Image inner = *piece;
    *piece = image_new(arena, inner.width + 2 * border, inner.height + 2 * border);
    if (inner.indices) {
        piece->indices = ARENA_NEW(arena, uint8_t, image_area(piece));
        piece->palette = arena_copy(arena, inner.palette, sizeof *inner.palette);
    }
    for (size_t y = 0, to = 0; y < piece->height; y++) {
        for (size_t x = 0; x < piece->width; x++, to++) {
            const size_t row = KILN_CLAMP(y, border, border + inner.height - 1) - border;
            const size_t from =
                row * inner.width + KILN_CLAMP(x, border, border + inner.width - 1) - border;
            piece->pixels[to] = inner.pixels[from];
            if (inner.indices)
                piece->indices[to] = inner.indices[from];
        }
    }
    image_release(arena, &inner);
}

bool atlas_pack(Atlas *atlas) {
    Arena *arena = atlas->job->arena;
    const unsigned side = atlas->settings->page_side, border = atlas->settings->border;
    LIST(AtlasPiece *) order = {0};
    for (size_t i = 0; i < atlas->pieces.count; i++)
        if (image_area(&atlas->pieces.items[i].image))
            LIST_PUSH(arena, &order, &atlas->pieces.items[i]);
    for (size_t i = 0; border && i < order.count; i++)
        add_border(arena, &order.items[i]->image, border);
    LIST_SORT(&order, compare_heights);

    // A small sheet gets the narrowest page that is no taller than it is wide.
    Shelf *shelves = ARENA_NEW(arena, Shelf, order.count);
    PageSizes sizes;
    for (unsigned width = NARROWEST_PAGE;; width *= 2) {
        const bool fits = shelve(order.items, order.count, width, side, shelves, &sizes);
        if (fits && (width == side || (sizes.count == 1 && sizes.heights[0] <= width)))
            break;
        if (width == side)
            return job_fail(atlas->job, atlas->path, "needs over %d texture pages; split it",
                            KILN_SHEET_PAGE_LIMIT);
    }

    Sheet *sheet = atlas->sheet;
    sheet->page_count = sizes.count;
    sheet->pages = ARENA_NEW(arena, Image, sizes.count);
    sheet->rect_count = atlas->pieces.count;
    sheet->rects = ARENA_NEW(arena, KilnSheetRect, sheet->rect_count);
    const Image fill = filler(arena, order.items, order.count);
    for (size_t i = 0; i < sizes.count; i++)
        sheet->pages[i] = blank_page(arena, &fill, sizes.widths[i], sizes.heights[i]);
    for (size_t i = 0; i < order.count; i++) {
        AtlasPiece *piece = order.items[i];
        image_paste(&sheet->pages[piece->rect.page], &piece->image, piece->rect.u, piece->rect.v);
        image_release(arena, &piece->image);
        sheet->rects[piece - atlas->pieces.items] =
            (KilnSheetRect){.page = piece->rect.page,
                            .u = (uint16_t)(piece->rect.u + border),
                            .v = (uint16_t)(piece->rect.v + border),
                            .width = (uint16_t)(piece->rect.width - 2 * border),
                            .height = (uint16_t)(piece->rect.height - 2 * border)};
    }
    return true;
}
