#include "converters/ps1/model/preview.h"

#include "converters/ps1/model/tmd_textures.h"
#include "converters/reduce/image/resize.h"
#include "converters/reduce/mesh/mesh.h"

// The camera, in the console's axes: 35 degrees round and 25 up. It has no perspective, under
// which the GPU's affine mapping is exact.
static const Vector to_right = {0.819152, 0, 0.573576};
static const Vector to_bottom = {0.242404, 0.906308, -0.346189};
static const Vector to_depth = {-0.519837, 0.422618, 0.742404};

static const Vector to_light = {0.2357, -0.7857, -0.5719};
static const double ambient = 0.45, sunlight = 0.65;

// What is interpolated across a polygon.
enum { DEPTH, RED, GREEN, BLUE, U, V, VALUE_COUNT };

typedef struct {
    double x, y;
    double values[VALUE_COUNT];
} Spot;

typedef struct {
    Image image;
    float *depths;
    Vector centre;
    double zoom; // pixels for each unit
    TmdTextures textures;

    // Of the primitive being drawn.
    const Image *picture;
    TexelOrigin origin;
    bool blends;
    unsigned blend_mode;
} Canvas;

static Vector in_view(KilnTmdVector vertex) {
    const Vector at = vector_from(vertex);
    return (Vector){vector_dot(at, to_right), vector_dot(at, to_bottom), vector_dot(at, to_depth)};
}

static uint8_t channel(double level) {
    return (uint8_t)KILN_CLAMP(level + 0.5, 0, 255);
}

static Rgba blend(Rgba behind, Rgba front, unsigned mode) {
    static const double shares[4][2] = {{0.5, 0.5}, {1, 1}, {1, -1}, {1, 0.25}};
    if (!behind.a)
        return (Rgba){front.r, front.g, front.b, ALPHA_BLENDED};
    const double *share = shares[mode];
    return (Rgba){channel(behind.r * share[0] + front.r * share[1]),
                  channel(behind.g * share[0] + front.g * share[1]),
                  channel(behind.b * share[0] + front.b * share[1]),
                  (uint8_t)((behind.a + 256) / 2)};
}

static void plot(const Canvas *canvas, size_t pixel, const double values[VALUE_COUNT]) {
    const double decal_margin = 0.01; // of faces in one plane, the later shows
    if (values[DEPTH] > canvas->depths[pixel] + decal_margin)
        return;
    Rgba colour = {channel(values[RED]), channel(values[GREEN]), channel(values[BLUE]), 255};
    bool blends = canvas->blends;
    if (canvas->picture) {
        const size_t u = (size_t)KILN_CLAMP(values[U] + 0.5 - canvas->origin.left, 0,
                                            canvas->picture->width - 1);
        const size_t v = (size_t)KILN_CLAMP(values[V] + 0.5 - canvas->origin.top, 0,
                                            canvas->picture->height - 1);
        const Rgba texel = canvas->picture->pixels[v * canvas->picture->width + u];
        if (!texel.a)
            return;
        const double neutral = KILN_TMD_NEUTRAL_TINT;
        colour =
            (Rgba){channel(texel.r * colour.r / neutral), channel(texel.g * colour.g / neutral),
                   channel(texel.b * colour.b / neutral), 255};
        blends &= texel.a == ALPHA_BLENDED;
    }
    canvas->image.pixels[pixel] =
        blends ? blend(canvas->image.pixels[pixel], colour, canvas->blend_mode) : colour;
    if (!blends)
        canvas->depths[pixel] = (float)values[DEPTH];
}

// Positive if they run clockwise on the screen.
static double turning(const Spot *a, const Spot *b, double x, double y) {
    return (b->x - a->x) * (y - a->y) - (b->y - a->y) * (x - a->x);
}

static unsigned first_pixel_from(const Canvas *canvas, double edge) {
    return (unsigned)KILN_CLAMP(ceil(edge - 0.5), 0, canvas->image.width);
}

// Two triangles that share an edge work out the same crossings, so no pixel is blended twice.
static void draw_triangle(const Canvas *canvas, const Spot *a, const Spot *b, const Spot *c) {
    const Spot *const corners[4] = {a, b, c, a};
    const double whole = turning(a, b, c->x, c->y);
    const unsigned end_row =
        whole != 0 ? first_pixel_from(canvas, fmax(a->y, fmax(b->y, c->y))) : 0;
    for (unsigned row = first_pixel_from(canvas, fmin(a->y, fmin(b->y, c->y))); row < end_row;
         row++) {
        const double y = row + 0.5;
        double left = INFINITY, right = -INFINITY;
        for (int i = 0; i < 3; i++) {
            const bool downward = corners[i]->y < corners[i + 1]->y;
            const Spot *top = corners[i + !downward], *bottom = corners[i + downward];
            if (y < top->y || y >= bottom->y)
                continue;
            const double x = top->x + (y - top->y) * (bottom->x - top->x) / (bottom->y - top->y);
            left = KILN_MIN(left, x);
            right = KILN_MAX(right, x);
        }
        const unsigned end_column = first_pixel_from(canvas, right);
        for (unsigned column = first_pixel_from(canvas, left); column < end_column; column++) {
            const double of_b = turning(c, a, column + 0.5, y) / whole,
                         of_c = turning(a, b, column + 0.5, y) / whole;
            double values[VALUE_COUNT];
            for (int i = 0; i < VALUE_COUNT; i++)
                values[i] = a->values[i] + of_b * (b->values[i] - a->values[i]) +
                            of_c * (c->values[i] - a->values[i]);
            plot(canvas, (size_t)row * canvas->image.width + column, values);
        }
    }
}

static Spot spot_at(const Canvas *canvas, const TmdWalk *walk, unsigned corner) {
    const KilnTmdPrimitive *primitive = &walk->primitive;
    const Vector at = vector_subtract(
        in_view(kiln_tmd_vector(walk->object.vertices, primitive->vertices[corner])),
        canvas->centre);
    double light = 1;
    if (kiln_tmd_is_lit(primitive)) {
        const Vector normal =
            vector_from(kiln_tmd_vector(walk->object.normals, primitive->normals[corner]));
        light = ambient + sunlight * fmax(vector_dot(normal, to_light) / KILN_TMD_NORMAL_LENGTH, 0);
    }
    const uint32_t colour = primitive->colours[corner];
    const double middle = canvas->image.width / 2.0;
    return (Spot){.x = middle + at.x * canvas->zoom,
                  .y = middle + at.y * canvas->zoom,
                  .values = {at.z, light * (colour & 0xFF), light * (colour >> 8 & 0xFF),
                             light * (colour >> 16), primitive->uvs[corner] & 0xFF,
                             primitive->uvs[corner] >> 8}};
}

// A line becomes a thin quad, and a sprite one of its own size on a screen of 256 pixels.
static void widen(const Canvas *canvas, const KilnTmdPrimitive *primitive, Spot spots[4]) {
    const double pixel = canvas->image.width / 256.0;
    if (primitive->corner_count == 1) {
        spots[1] = spots[0];
        spots[1].x += primitive->width * pixel;
        spots[1].values[U] += primitive->width - 1;
    }
    const bool steep = fabs(spots[1].y - spots[0].y) > fabs(spots[1].x - spots[0].x);
    const int thickness = primitive->corner_count == 1 ? primitive->height : 1;
    for (int i = 0; i < 2; i++) {
        spots[2 + i] = spots[i];
        if (steep)
            spots[2 + i].x += thickness * pixel;
        else
            spots[2 + i].y += thickness * pixel;
        spots[2 + i].values[V] += thickness - 1;
    }
}

static void draw(Canvas *canvas, const TmdWalk *walk) {
    const KilnTmdPrimitive *primitive = &walk->primitive;
    Spot spots[4] = {0};
    for (unsigned i = 0; i < primitive->corner_count; i++)
        spots[i] = spot_at(canvas, walk, i);
    if (!kiln_tmd_is_polygon(primitive))
        widen(canvas, primitive, spots);
    else if (!(primitive->flags & KILN_TMD_TWO_SIDED) &&
             turning(&spots[0], &spots[1], spots[2].x, spots[2].y) <= 0 &&
             (primitive->corner_count == 3 ||
              turning(&spots[1], &spots[3], spots[2].x, spots[2].y) <= 0))
        return;
    const bool found = tmd_textures_find(&canvas->textures, primitive, &canvas->origin);
    canvas->picture = found ? &canvas->textures.pictures.items[canvas->origin.picture].image : NULL;
    canvas->blend_mode = kiln_tmd_page_blend(primitive->page);
    draw_triangle(canvas, &spots[0], &spots[1], &spots[2]);
    if (primitive->corner_count != 3)
        draw_triangle(canvas, &spots[1], &spots[3], &spots[2]);
}

// Centres the models, and gives the side of a canvas on which they can be drawn in good time.
static unsigned frame(Canvas *canvas, const KilnTmd *tmds, size_t count, unsigned side) {
    const double filled = 0.92, most_pixels = 3e8;
    BoundingBox whole = EMPTY_BOX;
    double covered = 0, sprites = 0;
    for (const KilnTmd *tmd = tmds; tmd < tmds + count; tmd++) {
        for (TmdWalk walk = {.tmd = tmd}; tmd_walk(&walk);) {
            BoundingBox box = EMPTY_BOX;
            for (unsigned i = 0; i < walk.primitive.corner_count; i++)
                box_add(&box,
                        in_view(kiln_tmd_vector(walk.object.vertices, walk.primitive.vertices[i])));
            box_add(&whole, box.low);
            box_add(&whole, box.high);
            covered += (box.high.x - box.low.x) * (box.high.y - box.low.y);
            sprites += fmin(walk.primitive.width * (double)walk.primitive.height / (256 * 256), 1);
        }
    }
    const double extent = fmax(fmax(whole.high.x - whole.low.x, whole.high.y - whole.low.y), 1);
    side = (unsigned)fmax(
        fmin(side, sqrt(most_pixels / (covered / (extent * extent) + sprites + 1))), 1);
    canvas->centre = box_middle(&whole);
    canvas->zoom = filled * side / extent;
    return side;
}

static void draw_model(Canvas *canvas, const KilnTmd *tmd) {
    memset(canvas->image.pixels, 0, image_area(&canvas->image) * sizeof(Rgba));
    for (size_t i = 0; i < image_area(&canvas->image); i++)
        canvas->depths[i] = INFINITY;
    bool any_blend = true;
    for (int pass = 0; pass < 2 && any_blend; pass++) {
        canvas->blends = pass;
        any_blend = false;
        for (TmdWalk walk = {.tmd = tmd}; tmd_walk(&walk);) {
            const bool blends = walk.primitive.mode & KILN_TMD_BLENDED;
            any_blend |= blends;
            if (canvas->blends == blends)
                draw(canvas, &walk);
        }
    }
}

Image models_preview(Arena *arena, const KilnTmd *tmds, size_t count, const KilnBytes *tims,
                     size_t tim_count, unsigned size) {
    enum { OVERSAMPLING = 2 };
    Canvas canvas = {.textures = tmd_textures_new(arena, tims, tim_count)};
    const unsigned side = frame(&canvas, tmds, count, OVERSAMPLING * size);
    canvas.image = image_new(arena, side, side);
    canvas.depths = ARENA_NEW(arena, float, image_area(&canvas.image));
    Image strip = image_new(arena, (unsigned)count * size, size);
    for (unsigned i = 0; i < count; i++) {
        draw_model(&canvas, &tmds[i]);
        const Image picture = image_resize(arena, &canvas.image, size, size);
        image_paste(&strip, &picture, i * size, 0);
        if (picture.pixels != canvas.image.pixels)
            arena_release(arena, picture.pixels);
    }
    arena_release(arena, canvas.depths);
    arena_release(arena, canvas.image.pixels);
    for (size_t i = 0; i < canvas.textures.pictures.count; i++)
        image_release(arena, &canvas.textures.pictures.items[i].image);
    return strip;
}

Image model_preview(Arena *arena, KilnBytes tmd, const KilnBytes *tims, size_t tim_count,
                    unsigned size) {
    KilnTmd view;
    return kiln_tmd_open(tmd, &view) == KILN_OK
               ? models_preview(arena, &view, 1, tims, tim_count, size)
               : image_new(arena, size, size);
}
