// Colour for the clear texels that a linear filter reaches.
#include "converters/reduce/image/alpha.h"
#include "converters/reduce/image/quantise.h"

typedef struct {
    uint64_t r, g, b, weight;
} Mixture;

static void mix_in(Mixture *mixture, Rgba colour) {
    mixture->r += (uint64_t)colour.r * colour.a;
    mixture->g += (uint64_t)colour.g * colour.a;
    mixture->b += (uint64_t)colour.b * colour.a;
    mixture->weight += colour.a;
}

// Solid, or all zeros if nothing was mixed in.
static Rgba mean_of(Mixture mixture) {
    const uint64_t weight = mixture.weight;
    if (!weight)
        return (Rgba){0};
    return (Rgba){(uint8_t)((mixture.r + weight / 2) / weight),
                  (uint8_t)((mixture.g + weight / 2) / weight),
                  (uint8_t)((mixture.b + weight / 2) / weight), 255};
}

// A texture may repeat, so a pixel with no neighbour of its own takes those over the far edge.
static Rgba colour_around(const Image *image, int64_t x, int64_t y) {
    const int64_t width = image->width, height = image->height;
    Mixture near = {0}, far = {0};
    for (int64_t row = y - 1; row <= y + 1; row++) {
        for (int64_t column = x - 1; column <= x + 1; column++) {
            if (row >= 0 && row < height && column >= 0 && column < width)
                mix_in(&near, image->pixels[row * width + column]);
            else
                mix_in(&far,
                       image->pixels[(row + height) % height * width + (column + width) % width]);
        }
    }
    return mean_of(near.weight ? near : far);
}

// The clear pixels that have a visible neighbour, as solid ones on a clear ground.
static Image fringe_of(Arena *arena, const Image *image) {
    const Image fringe = image_new(arena, image->width, image->height);
    for (int64_t y = 0, at = 0; y < image->height; y++)
        for (int64_t x = 0; x < image->width; x++, at++)
            if (!image->pixels[at].a)
                fringe.pixels[at] = colour_around(image, x, y);
    return fringe;
}

static Rgba made_clear(Rgba colour) {
    colour.a = 0;
    return colour;
}

Image image_bleed(Arena *arena, const Image *image) {
    const Image bled = fringe_of(arena, image);
    for (size_t i = 0; i < image_area(image); i++)
        bled.pixels[i] = bled.pixels[i].a ? made_clear(bled.pixels[i]) : image->pixels[i];
    return bled;
}

void palette_bleed(Arena *arena, const Image *images, size_t count, const ColourSpace *space,
                   unsigned room, Palette *palette, uint8_t *const *indices) {
    enum { FEWEST_COLOURS = 4 }; // that the quantiser chooses
    Image *fringes = ARENA_NEW(arena, Image, count);
    Mixture all = {0};
    for (size_t i = 0; i < count; i++) {
        const Image shown =
            image_from_indices(arena, images[i].width, images[i].height, indices[i], palette);
        fringes[i] = fringe_of(arena, &shown);
        arena_release(arena, shown.pixels);
        for (size_t at = 0; at < image_area(&fringes[i]); at++)
            mix_in(&all, fringes[i].pixels[at]);
    }
    for (unsigned i = 0; i < palette->count; i++)
        if (!palette->colours[i].a)
            palette->colours[i] = made_clear(colour_snap(space, mean_of(all)));
    // The fringes' own clear entry comes first, and is not kept.
    QuantiseSettings spare = {.space = *space, .colours = room - palette->count + 1};
    spare.space.alpha = ALPHA_CUT_OUT;
    if (!all.weight || spare.colours < FEWEST_COLOURS)
        return;
    const Quantised more = quantise(arena, fringes, count, &spare);
    for (size_t i = 0; i < count; i++)
        for (size_t at = 0; at < image_area(&fringes[i]); at++)
            if (fringes[i].pixels[at].a)
                indices[i][at] = (uint8_t)(palette->count + more.indices[i][at] - 1);
    for (unsigned i = 1; i < more.palette.count; i++)
        palette->colours[palette->count++] = made_clear(more.palette.colours[i]);
}
