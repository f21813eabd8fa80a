// A source's material, reduced to what the console can show of it.
#ifndef KILN_PS1_MODEL_SURFACE_H
#define KILN_PS1_MODEL_SURFACE_H

#include "converters/ps1/model/texture.h"

typedef struct {
    const char *name;
    bool defined;           // by an MTL file, not just named
    double colour[4];       // sRGB and opacity, from 0 to 1
    bool colour_multiplies; // a texture or vertex colours; otherwise they replace it
    bool linear_vertex_colours;
    bool unlit, two_sided;
    TextureAlpha alpha;

    ImageName texture, opacity_map;
    unsigned uv_channel;
    double uv_matrix[2][3]; // from u, upward v and 1 to across and down
    Wrap wraps[2];
} Surface;

// Scale and offset as OBJ, COLLADA and FBX mean them, with v running upward.
static inline void surface_map_uvs(Surface *surface, const double scale[2],
                                   const double offset[2]) {
    const double matrix[2][3] = {{scale[0], 0, offset[0]}, {0, -scale[1], 1 - offset[1]}};
    memcpy(surface->uv_matrix, matrix, sizeof matrix);
}

static inline Surface plain_surface(const char *name) {
    return (Surface){name, .colour = {0.8, 0.8, 0.8, 1}, .alpha = TEXTURE_GLAZED,
                     .uv_matrix = {{1, 0, 0}, {0, -1, 1}}};
}

// For a colour that is given as an amount of light, as glTF and all of Blender's exporters give it.
void surface_from_linear(Surface *surface);

// A black material that glows is how modellers ask for no lighting. `glow` holds the emitted colour
// and texture, which such a surface then shows.
void surface_take_glow(Surface *surface, const Surface *glow);

static inline Surface no_glow(void) {
    Surface glow = plain_surface(NULL);
    memset(glow.colour, 0, sizeof glow.colour);
    return glow;
}

// Exporters disagree on which way opacity runs, and nobody models what cannot be seen.
static inline double believable_opacity(double opacity) {
    return opacity > 0.01 ? opacity : 1;
}

static inline double srgb_from_linear(double light) {
    return light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055;
}

// From 0 to 1, which is enforced, to a byte.
static inline uint8_t colour_byte(double level) {
    return level > 0 ? (uint8_t)round_unit(KILN_MIN(level, 1) * 255) : 0;
}

#endif
