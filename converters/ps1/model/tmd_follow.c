#include "converters/ps1/model/tmd_follow.h"

#include "formats/tim.h"
#include "formats/tmd.h"

// What one primitive shows. Across, it counts texels from VRAM's left edge.
typedef struct {
    KilnTmdPrimitive primitive;
    size_t body; // the offset in the file of what follows its first word
    int texels_a_cell;
    int left, right, top, bottom; // inclusive
} Shown;

typedef struct {
    KilnTmd tmd;
    KilnTmdObject object;
    uint32_t next_object;
} Cursor;

static void find_bounds(Shown *shown) {
    const KilnTmdPrimitive *primitive = &shown->primitive;
    shown->texels_a_cell = 4 >> KILN_MIN(kiln_tmd_page_depth(primitive->page), 2U);
    shown->left = shown->top = INT32_MAX;
    shown->right = shown->bottom = 0;
    for (size_t i = 0; i < primitive->corner_count; i++) {
        const int x = (int)kiln_tmd_page_x(primitive->page) * shown->texels_a_cell +
                      (primitive->uvs[i] & 0xFF);
        const int y = (int)kiln_tmd_page_y(primitive->page) + (primitive->uvs[i] >> 8);
        shown->left = KILN_MIN(shown->left, x);
        shown->right = KILN_MAX(shown->right, x);
        shown->top = KILN_MIN(shown->top, y);
        shown->bottom = KILN_MAX(shown->bottom, y);
    }
}

static bool next_textured(Cursor *cursor, Shown *shown) {
    for (;;) {
        while (!cursor->object.primitive_count) {
            if (cursor->next_object == cursor->tmd.object_count)
                return false;
            cursor->object = kiln_tmd_object(&cursor->tmd, cursor->next_object++);
        }
        cursor->object.primitive_count--;
        shown->body = (size_t)(cursor->object.primitives.data - cursor->tmd.bytes.data) + 4;
        if (kiln_tmd_next(&cursor->object, &shown->primitive) == KILN_OK &&
            shown->primitive.mode & KILN_TMD_TEXTURED) {
            find_bounds(shown);
            return true;
        }
    }
}

static bool within(int value, int start, uint32_t size) {
    return value >= start && value - start < (int)size;
}

static bool holds_palette(const AssetShape *tim, const Shown *shown) {
    const uint16_t clut = shown->primitive.clut;
    return within((int)kiln_tmd_clut_x(clut), tim->clut_x, tim->clut_width) &&
           within((int)kiln_tmd_clut_y(clut), tim->clut_y, tim->clut_rows);
}

// Going by the middle of what is shown, since exporters often overshoot an edge by a texel.
static bool holds_pixels(const AssetShape *tim, const Shown *shown) {
    return (int)tim->bpp * shown->texels_a_cell == 16 &&
           within((shown->left + shown->right) / 2 / shown->texels_a_cell, tim->x, tim->cells) &&
           within((shown->top + shown->bottom) / 2, tim->y, tim->height);
}

static size_t common_start(const char *a, const char *b) {
    size_t length = 0;
    while (a[length] && text_lower(a[length]) == text_lower(b[length]))
        length++;
    return length;
}

// Of several TIMs that claim one place, as different levels' do, it is one that also has the
// palette, and then the one whose name is most like the model's.
static const Asset *find_holder(const Asset *assets, const Numbers *candidates, const Asset *model,
                                const Shown *shown,
                                bool (*holds)(const AssetShape *tim, const Shown *shown)) {
    enum { HAS_BOTH = 1 << 16 };
    const Asset *best = NULL;
    size_t best_score = 0;
    for (size_t i = 0; i < candidates->count; i++) {
        const Asset *tim = &assets[candidates->items[i]];
        if (!holds(&tim->shape, shown))
            continue;
        const bool has_both = holds_pixels(&tim->shape, shown) && holds_palette(&tim->shape, shown);
        const size_t score = 1 + common_start(tim->name, model->name) + (has_both ? HAS_BOTH : 0);
        if (score > best_score) {
            best = tim;
            best_score = score;
        }
    }
    return best;
}

typedef struct {
    const Asset *pixels, *palette; // NULL if no TIM has them
} Holders;

static Holders find_holders(const Asset *assets, const Numbers *candidates, const Asset *model,
                            const Shown *shown) {
    Holders holders = {.pixels = find_holder(assets, candidates, model, shown, holds_pixels)};
    if (shown->texels_a_cell > 1)
        holders.palette = find_holder(assets, candidates, model, shown, holds_palette);
    return holders;
}

static bool stays_inside(const AssetShape *tim, const Shown *shown) {
    const int left = tim->x * shown->texels_a_cell, width = (int)tim->cells * shown->texels_a_cell;
    return shown->left >= left - 1 && shown->right <= left + width && shown->top >= tim->y - 1 &&
           shown->bottom <= tim->y + (int)tim->height;
}

static void add_need(Arena *arena, Asset *model, const Asset *assets, const Asset *tim) {
    for (size_t i = 0; tim && i < model->needs.count; i++)
        if (&assets[model->needs.items[i]] == tim)
            return;
    if (tim)
        LIST_PUSH(arena, &model->needs, (unsigned)(tim - assets));
}

void tmd_find_textures(Job *job, KilnBytes bytes, const Asset *assets, const Numbers *candidates,
                       Asset *model) {
    Cursor cursor = {0};
    if (kiln_tmd_open(bytes, &cursor.tmd) != KILN_OK)
        return;
    bool warned = false;
    for (Shown shown; next_textured(&cursor, &shown);) {
        const Holders holders = find_holders(assets, candidates, model, &shown);
        add_need(job->arena, model, assets, holders.pixels);
        add_need(job->arena, model, assets, holders.palette);
        const uint16_t clut = shown.primitive.clut;
        const bool lacks_palette = shown.texels_a_cell > 1 && !holders.palette;
        if (warned)
            continue;
        warned = true;
        if (!holders.pixels || lacks_palette)
            job_warn(job, model->source,
                     "shows a %s at %d,%d in VRAM, where no finished TIM of this build says that "
                     "it lies; add its TIM, skip the image that has replaced that, or list the "
                     "area under \"reserved\"",
                     holders.pixels ? "palette" : "texture",
                     holders.pixels ? (int)kiln_tmd_clut_x(clut) : shown.left / shown.texels_a_cell,
                     holders.pixels ? (int)kiln_tmd_clut_y(clut) : shown.top);
        else if (holders.pixels->pins.at[0] == NOT_PINNED &&
                 !stays_inside(&holders.pixels->shape, &shown))
            job_warn(job, model->source,
                     "has a polygon that reaches past the edge of %s, and will show something else "
                     "there; "
                     "give its TIMs a rule with \"keep-place\"",
                     holders.pixels->source);
        else
            warned = false;
    }
    numbers_tidy(&model->needs);
}

// Gives the new page attribute, and changes the primitive's coordinates.
static uint16_t follow_pixels(const Asset *tim, Shown *shown) {
    KilnTmdPrimitive *primitive = &shown->primitive;
    const int scale = shown->texels_a_cell;
    const int right = (tim->place.x - tim->shape.x) * scale, down = tim->place.y - tim->shape.y;
    if (!right && !down)
        return primitive->page;
    const int page_x =
        KILN_MAX((shown->left + right) / scale, tim->place.x) / KILN_PAGE_STEP * KILN_PAGE_STEP;
    const int page_y =
        KILN_MAX(shown->top + down, tim->place.y) / KILN_PAGE_TEXELS * KILN_PAGE_TEXELS;
    const int more_u = ((int)kiln_tmd_page_x(primitive->page) - page_x) * scale + right;
    const int more_v = (int)kiln_tmd_page_y(primitive->page) - page_y + down;
    for (size_t i = 0; i < primitive->corner_count; i++) {
        const int u = KILN_MAX((primitive->uvs[i] & 0xFF) + more_u, 0);
        const int v = KILN_MAX((primitive->uvs[i] >> 8) + more_v, 0);
        primitive->uvs[i] = (uint16_t)(KILN_MIN(u, 0xFF) | KILN_MIN(v, 0xFF) << 8);
    }
    return kiln_tpage((KilnTimMode)kiln_tmd_page_depth(primitive->page),
                      kiln_tmd_page_blend(primitive->page), (unsigned)page_x, (unsigned)page_y);
}

static uint16_t follow_palette(const Asset *tim, uint16_t clut) {
    return kiln_clut(kiln_tmd_clut_x(clut) + tim->place.clut_x - tim->shape.clut_x,
                     kiln_tmd_clut_y(clut) + tim->place.clut_y - tim->shape.clut_y);
}

void tmd_follow_textures(const Asset *assets, const Asset *model, uint8_t *bytes) {
    Cursor cursor = {0};
    if (kiln_tmd_open((KilnBytes){bytes, model->shape.size}, &cursor.tmd) != KILN_OK)
        return;
    for (Shown shown; next_textured(&cursor, &shown);) {
        const Holders holders = find_holders(assets, &model->needs, model, &shown);
        const KilnTmdPrimitive *primitive = &shown.primitive;
        const uint16_t page =
            holders.pixels ? follow_pixels(holders.pixels, &shown) : primitive->page;
        const uint16_t clut =
            holders.palette ? follow_palette(holders.palette, primitive->clut) : primitive->clut;
        // A polygon's words start uv0, clut, uv1, page. A sprite's are vertex, page, uv, clut.
        const bool is_polygon = kiln_tmd_is_polygon(primitive);
        uint8_t *body = bytes + shown.body;
        kiln_put_le16(body + (is_polygon ? 2 : 6), clut);
        kiln_put_le16(body + (is_polygon ? 6 : 2), page);
        for (size_t i = 0; i < primitive->corner_count; i++)
            kiln_put_le16(body + (is_polygon ? 4 * i : 4), primitive->uvs[i]);
    }
}
