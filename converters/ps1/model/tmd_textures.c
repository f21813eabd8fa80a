#include "converters/ps1/model/tmd_textures.h"

TmdTextures tmd_textures_new(Arena *arena, const KilnBytes *tims, size_t count) {
    TmdTextures textures = {.arena = arena};
    for (size_t i = 0; i < count; i++) {
        KilnTim tim;
        const bool valid = kiln_tim_view(tims[i], &tim) == KILN_OK && tim.pixels.data &&
                           kiln_tim_block_in_vram(&tim.pixels);
        LIST_PUSH(arena, &textures.tims, valid ? tim : (KilnTim){0});
    }
    return textures;
}

static TexelOrigin origin_in_page(const KilnTim *tim, uint16_t page) {
    const int texels_per_cell = (int)kiln_tim_texels(tim->mode, 1);
    return (TexelOrigin){.left = (tim->pixels.x - (int)kiln_tmd_page_x(page)) * texels_per_cell,
                         .top = tim->pixels.y - (int)kiln_tmd_page_y(page)};
}

// Which of the TIM's palettes the primitive names, or -1.
static int palette_named(const KilnTim *tim, uint16_t clut) {
    const int size = (int)kiln_tim_palette_size(tim->mode);
    if (!size || !tim->clut.data)
        return 0;
    const int x = (int)kiln_tmd_clut_x(clut) - tim->clut.x,
              y = (int)kiln_tmd_clut_y(clut) - tim->clut.y;
    const bool inside = x >= 0 && x < tim->clut.width && y >= 0 && y < tim->clut.height;
    return inside ? KILN_MIN(y * KILN_MAX(tim->clut.width / size, 1) + x / size,
                             (int)tim_palette_count(tim) - 1)
                  : -1;
}

bool tim_serves(const KilnTim *tim, const KilnTmdPrimitive *primitive) {
    if (!(primitive->mode & KILN_TMD_TEXTURED) || tim->mode > KILN_TIM_16BPP ||
        tim->mode != kiln_tmd_page_depth(primitive->page))
        return false;
    // By the middle, since other tools let corners stray a texel outside.
    int u = 0, v = 0;
    const int corners = KILN_MAX(primitive->corner_count, 1);
    for (int i = 0; i < corners; i++) {
        u += primitive->uvs[i] & 0xFF;
        v += primitive->uvs[i] >> 8;
    }
    const TexelOrigin origin = origin_in_page(tim, primitive->page);
    const int x = u / corners - origin.left, y = v / corners - origin.top;
    return x >= 0 && x < (int)kiln_tim_width(tim) && y >= 0 && y < tim->pixels.height &&
           palette_named(tim, primitive->clut) >= 0;
}

bool tmd_textures_find(TmdTextures *textures, const KilnTmdPrimitive *primitive,
                       TexelOrigin *origin) {
    size_t number = 0;
    while (number < textures->tims.count && !tim_serves(&textures->tims.items[number], primitive))
        number++;
    if (number == textures->tims.count)
        return false;
    const KilnTim *tim = &textures->tims.items[number];
    const unsigned palette = (unsigned)palette_named(tim, primitive->clut);
    *origin = origin_in_page(tim, primitive->page);
    for (; origin->picture < textures->pictures.count; origin->picture++)
        if (textures->pictures.items[origin->picture].tim == number &&
            textures->pictures.items[origin->picture].palette == palette)
            return true;
    LIST_PUSH(
        textures->arena, &textures->pictures,
        (TimPicture){number, palette, tim_to_image(textures->arena, tim, palette, ALPHA_BLENDED)});
    return true;
}

bool tmd_walk(TmdWalk *walk) {
    for (;;) {
        while (!walk->primitives_left) {
            if (walk->objects_begun == walk->tmd->object_count)
                return false;
            walk->object = kiln_tmd_object(walk->tmd, walk->objects_begun++);
            walk->primitives_left = walk->object.primitive_count;
        }
        walk->primitives_left--;
        const KilnStatus status = kiln_tmd_next(&walk->object, &walk->primitive);
        if (status == KILN_OK)
            return true;
        walk->fault = walk->fault ? walk->fault : status;
    }
}
