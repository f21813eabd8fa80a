#include "converters/reduce/image/point.h"

// Averaging with a few soft edge pixels must not leave a solid area faintly see-through.
enum { NEARLY_OPAQUE = 250 };

static uint8_t nearest_level(const ColourSpace *space, int channel, int position) {
    int low, high;
    channel_bracket(space, channel, (unsigned)KILN_CLAMP(position / POINT_UNIT, 0, 255), &low,
                    &high);
    return (uint8_t)(2 * position <= (low + high) * POINT_UNIT ? low : high);
}

Rgba point_colour(const ColourSpace *space, ColourPoint point) {
    int alpha = point.at[3] < POINT_BLENDED / 2 ? 255 : ALPHA_BLENDED;
    int cover = 255; // how much of the grey the colour hides
    if (space->alpha == ALPHA_GRADED) {
        alpha = (point.at[3] * 255 + POINT_GRADED_OPAQUE / 2) / POINT_GRADED_OPAQUE;
        alpha = cover = alpha >= NEARLY_OPAQUE ? 255 : alpha_snap(ALPHA_GRADED, (uint8_t)alpha);
        if (!alpha)
            return (Rgba){0};
    }
    uint8_t channels[3];
    for (int i = 0; i < 3; i++)
        channels[i] =
            nearest_level(space, i, POINT_GREY + (point.at[i] - POINT_GREY) * 255 / cover);
    return (Rgba){channels[0], channels[1], channels[2], (uint8_t)alpha};
}

ColourPoint colour_sum_mean(const ColourSum *mass) {
    ColourPoint centre;
    for (int axis = 0; axis < POINT_AXES; axis++)
        centre.at[axis] = (int16_t)((mass->sum[axis] + mass->weight / 2) / mass->weight);
    return centre;
}
