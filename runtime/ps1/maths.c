// Fixed-point trigonometry.
#include "runtime/ps1/internal.h"

int32_t kiln_sin(int32_t angle) {
    const uint32_t quarter = KILN_TURN / 4, in_half = (uint32_t)angle % (2 * quarter);
    // A minimax quintic for the first quadrant, in 1.15. It is never a whole unit out.
    const uint32_t x = KILN_MIN(in_half, 2 * quarter - in_half) * (32768 / quarter);
    const uint32_t square = x * x >> 15;
    const uint32_t slope = 51466 - ((21077 - (2382 * square >> 15)) * square >> 15);
    const int32_t sine = (int32_t)((slope * x + (1 << 17)) >> 18);
    return (uint32_t)angle & 2 * quarter ? -sine : sine;
}

int32_t kiln_cos(int32_t angle) {
    return kiln_sin((angle & (KILN_TURN - 1)) + KILN_TURN / 4);
}

int32_t kiln_heading(KilnVector direction) {
    const uint32_t x = kiln_magnitude(direction.x), z = kiln_magnitude(direction.z);
    if (!x && !z)
        return 0;
    // The arctangent in the first eighth of a turn: a line, and a cubic that is 0 at both its ends.
    const uint32_t slope = kiln_fraction(KILN_MIN(x, z), KILN_MAX(x, z), KILN_ONE_BITS);
    const uint32_t bulge = (slope * (KILN_ONE - slope) >> 12) * (2552 + (691 * slope >> 12));
    int32_t angle = (int32_t)((slope * 8192 + bulge + (1 << 15)) >> 16);
    if (x > z)
        angle = KILN_TURN / 4 - angle;
    if (direction.z < 0)
        angle = KILN_TURN / 2 - angle;
    return (direction.x < 0 ? -angle : angle) & (KILN_TURN - 1);
}

KilnVector kiln_ahead(int32_t heading, int32_t length) {
    return kiln_vector_scale((KilnVector){kiln_sin(heading), 0, kiln_cos(heading)}, length);
}

int32_t kiln_turn_towards(int32_t angle, int32_t wanted, int32_t step) {
    const int32_t left = ((wanted - angle + KILN_TURN / 2) & (KILN_TURN - 1)) - KILN_TURN / 2;
    return (angle + KILN_CLAMP(left, -step, step)) & (KILN_TURN - 1);
}
