// Rectangles and images.
#include "formats/tim.h"
#include "runtime/ps1/internal.h"

enum {
    COORDINATE_LIMIT = 1023, // the GPU keeps 11 bits, so what lies beyond would wrap into view
    TALLEST_POLYGON = 511,
    SCALE_LIMIT = 64 * KILN_ONE,
    PAGE_COLUMN = 0x0F,
    PAGE_LOWER_ROW = 0x10,
    PAGE_DEPTH_SHIFT = 7,
};

static uint32_t blend_command(uint32_t command, KilnBlend blend) {
    return blend == KILN_SOLID ? command : command | GPU_BLENDED;
}

static uint32_t blend_page(uint32_t page, KilnBlend blend) {
    return blend == KILN_SOLID ? page : page | ((blend - KILN_MIX) & 3U) << PAGE_BLEND_SHIFT;
}

static bool is_coordinate(int32_t value) {
    return value >= -COORDINATE_LIMIT && value <= COORDINATE_LIMIT;
}

static bool clip_to_screen(KilnArea *area) {
    const int32_t right = KILN_MIN(area->x + area->width, kiln_frame.width);
    const int32_t bottom = KILN_MIN(area->y + area->height, kiln_frame.height);
    area->x = KILN_MAX(area->x, 0);
    area->y = KILN_MAX(area->y, 0);
    area->width = right - area->x;
    area->height = bottom - area->y;
    return area->width > 0 && area->height > 0;
}

void kiln_rectangle(int depth, KilnArea area, KilnColour colour, KilnBlend blend) {
    uint32_t *const packet = clip_to_screen(&area) ? kiln_packet(depth, 4) : NULL;
    if (!packet)
        return;
    packet[0] = gpu_word(GPU_SET_PAGE, blend_page(PAGE_DITHER, blend));
    packet[1] = gpu_word(blend_command(GPU_RECTANGLE, blend), colour & RGB_BITS);
    packet[2] = pair(area.x, area.y);
    packet[3] = pair(area.width, area.height);
}

void kiln_gradient(int depth, KilnArea area, KilnColour top, KilnColour bottom) {
    KilnArea seen = area;
    uint32_t *const packet = clip_to_screen(&seen) ? kiln_packet(depth, 8) : NULL;
    if (!packet)
        return;
    // A taller one is squeezed, since the GPU would leave it out.
    const int32_t upper = KILN_MAX(area.y, seen.y + seen.height - TALLEST_POLYGON);
    const int32_t lower = KILN_MIN(area.y + area.height, upper + TALLEST_POLYGON);
    packet[0] = gpu_word(GPU_POLYGON | GPU_GOURAUD | GPU_QUAD, top & RGB_BITS);
    packet[1] = pair(seen.x, upper);
    packet[2] = top;
    packet[3] = pair(seen.x + seen.width, upper);
    packet[4] = packet[6] = bottom;
    packet[5] = pair(seen.x, lower);
    packet[7] = pair(seen.x + seen.width, lower);
}

KilnTexture kiln_texture_part(const KilnTexture *texture, KilnArea texels) {
    const uint32_t u = texture->u + (uint32_t)texels.x, v = texture->v + (uint32_t)texels.y;
    // 256 texels are one page column wide at 4 bits, two at 8 and four at 16.
    const uint32_t columns = u / KILN_PAGE_TEXELS << (texture->page >> PAGE_DEPTH_SHIFT & 3);
    const uint32_t page = (texture->page & ~(uint32_t)PAGE_COLUMN) |
                          ((texture->page + columns) & PAGE_COLUMN) |
                          (v >= KILN_PAGE_TEXELS ? PAGE_LOWER_ROW : 0);
    return (KilnTexture){.page = (uint16_t)page,
                         .clut = texture->clut,
                         .width = (uint16_t)texels.width,
                         .height = (uint16_t)texels.height,
                         .u = (uint8_t)u,
                         .v = (uint8_t)v};
}

// The GPU dithers a tinted polygon, even when the tint is neutral.
static uint32_t first_word(uint32_t command, const KilnLook *look) {
    command |= look->tint ? GPU_TEXTURED : GPU_TEXTURED | GPU_UNTINTED;
    return gpu_word(blend_command(command, look->blend), look->tint & RGB_BITS);
}

// The texture coordinate at one edge of a piece. The GPU samples from a pixel's top left corner,
// so a flipped piece starts a texel earlier. A piece one texel across needs no slope.
static int32_t edge_texel(int32_t first, int32_t length, bool far_edge, bool flipped) {
    return length == 1 ? first : first + (far_edge ? length : 0) - flipped;
}

// `x` and `y` place the piece's corner from the origin, in texels.
static void draw_as_polygon(int depth, const KilnTexture *piece, const KilnLook *look, int32_t x,
                            int32_t y) {
    const int32_t scale = look->scale ? KILN_CLAMP(look->scale, 0, SCALE_LIMIT) : KILN_ONE;
    const int32_t cosine = look->angle ? kiln_cos(look->angle) * scale >> 12 : scale;
    const int32_t sine = look->angle ? kiln_sin(look->angle) * scale >> 12 : 0;
    const int32_t columns[2] = {x, x + piece->width}, rows[2] = {y, y + piece->height};
    uint32_t positions[4];
    for (size_t corner = 0; corner < 4; corner++) {
        const int32_t across = look->flip_x ? -columns[corner % 2] : columns[corner % 2];
        const int32_t down = look->flip_y ? -rows[corner / 2] : rows[corner / 2];
        const int32_t at_x = look->x + ((across * cosine - down * sine + KILN_ONE / 2) >> 12);
        const int32_t at_y = look->y + ((across * sine + down * cosine + KILN_ONE / 2) >> 12);
        if (!is_coordinate(at_x) || !is_coordinate(at_y))
            return;
        positions[corner] = pair(at_x, at_y);
    }

    uint32_t *const packet = kiln_packet(depth, 9);
    if (!packet)
        return;
    packet[0] = first_word(GPU_POLYGON | GPU_QUAD, look);
    for (size_t corner = 0; corner < 4; corner++) {
        packet[1 + 2 * corner] = positions[corner];
        packet[2 + 2 * corner] =
            (uint32_t)(edge_texel(piece->u, piece->width, corner % 2, look->flip_x) |
                       edge_texel(piece->v, piece->height, corner / 2, look->flip_y) << 8);
    }
    packet[2] |= (uint32_t)piece->clut << 16;
    packet[4] |= blend_page(piece->page, look->blend) << 16;
}

// How many of `left` texels, from `first`, one primitive can reach. None can leave its page, and a
// polygon cannot name the coordinates 256 or -1, so the texel at that edge is a piece of its own.
static int32_t piece_length(int32_t first, int32_t left, bool polygon, bool flipped) {
    first &= KILN_PAGE_TEXELS - 1;
    if (polygon && first == (flipped ? 0 : KILN_PAGE_TEXELS - 1))
        return 1;
    return KILN_MIN(left, KILN_PAGE_TEXELS - (polygon && !flipped) - first);
}

static bool needs_polygons(const KilnLook *look) {
    return look->angle | look->flip_x | look->flip_y | (look->scale & ~KILN_ONE);
}

// Out of line, so that a plain sprite does not pay for saving its registers.
static __attribute__((noinline)) void draw_in_pieces(int depth, const KilnTexture *texture,
                                                     const KilnLook *look, const ImagePart *part) {
    const bool polygons = needs_polygons(look);
    for (KilnArea at = {.y = part->v}; at.y < part->v + part->height; at.y += at.height) {
        at.height =
            piece_length(texture->v + at.y, part->v + part->height - at.y, polygons, look->flip_y);
        for (at.x = part->u; at.x < part->u + part->width; at.x += at.width) {
            at.width = piece_length(texture->u + at.x, part->u + part->width - at.x, polygons,
                                    look->flip_x);
            const KilnTexture piece = kiln_texture_part(texture, at);
            const int32_t x = part->x + at.x - part->u, y = part->y + at.y - part->v;
            if (polygons)
                draw_as_polygon(depth, &piece, look, x - look->origin_x, y - look->origin_y);
            else
                kiln_draw_part(
                    depth, &piece, look,
                    &(ImagePart){
                        .u = 0, .v = 0, .width = at.width, .height = at.height, .x = x, .y = y});
        }
    }
}

void kiln_draw_part(int depth, const KilnTexture *texture, const KilnLook *look,
                    const ImagePart *part) {
    const int32_t u = texture->u + part->u, width = part->width;
    const int32_t v = texture->v + part->v, height = part->height;
    if (needs_polygons(look) || u + width > KILN_PAGE_TEXELS || v + height > KILN_PAGE_TEXELS) {
        draw_in_pieces(depth, texture, look, part);
        return;
    }
    const int32_t x = look->x - look->origin_x + part->x, y = look->y - look->origin_y + part->y;
    if (x >= kiln_frame.width || y >= kiln_frame.height || x <= -width || y <= -height || !width)
        return;
    add_sprite(depth, blend_page(texture->page, look->blend), first_word(GPU_RECTANGLE, look),
               pair(x, y), pair(u | v << 8, texture->clut), pair(width, height));
}

void kiln_sprite(int depth, const KilnTexture *texture, const KilnLook *look) {
    ImagePart whole = {
        .u = 0, .v = 0, .width = texture->width, .height = texture->height, .x = 0, .y = 0};
    if (look->centred) {
        whole.x = -(texture->width / 2);
        whole.y = -(texture->height / 2);
    }
    kiln_draw_part(depth, texture, look, &whole);
}
