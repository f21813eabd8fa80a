#include "converters/ps1/model/surface.h"

void surface_from_linear(Surface *surface) {
    for (int i = 0; i < 3; i++)
        surface->colour[i] = srgb_from_linear(surface->colour[i]);
}

static bool shows_nothing(const Surface *surface) {
    const double black = 4.0 / 255; // 0 of 31 on the screen
    return (surface->colour_multiplies || !surface->texture.written) &&
           fmax(surface->colour[0], fmax(surface->colour[1], surface->colour[2])) < black;
}

void surface_take_glow(Surface *surface, const Surface *glow) {
    if (!shows_nothing(surface) || shows_nothing(glow))
        return;
    memcpy(surface->colour, glow->colour, 3 * sizeof *glow->colour);
    surface->unlit = true;
    surface->texture = glow->texture;
    surface->uv_channel = glow->uv_channel;
    memcpy(surface->uv_matrix, glow->uv_matrix, sizeof glow->uv_matrix);
    memcpy(surface->wraps, glow->wraps, sizeof glow->wraps);
}
