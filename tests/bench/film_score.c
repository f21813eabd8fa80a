// film_score WIDTH HEIGHT FRAMES REFERENCE.rgb REFERENCE.yuv DECODED.yuv
//
// Prints the PSNR of luma and of RGB, with the squared error pooled over the frames. The planes are
// full-range 4:2:0, and chroma is repeated over 2x2 pixels as the MDEC does it.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "formats/bytes.h"

enum { MOST_PIXELS = 640 * 512 };

static double squared_error(double value, int reference) {
    const double error = KILN_CLAMP(round(value), 0, 255) - reference;
    return error * error;
}

int main(int argc, char **argv) {
    static uint8_t rgb[3 * MOST_PIXELS], source[2 * MOST_PIXELS], decoded[2 * MOST_PIXELS];
    if (argc != 7)
        return 2;
    const size_t width = strtoul(argv[1], NULL, 10), area = width * strtoul(argv[2], NULL, 10);
    const size_t frames = strtoul(argv[3], NULL, 10);
    FILE *files[] = {fopen(argv[4], "rb"), fopen(argv[5], "rb"), fopen(argv[6], "rb")};
    if (!width || area > MOST_PIXELS || !files[0] || !files[1] || !files[2])
        return 2;
    double luma = 0, colour = 0;
    for (size_t frame = 0; frame < frames; frame++) {
        if (!fread(rgb, 3 * area, 1, files[0]) || !fread(source, area * 3 / 2, 1, files[1]) ||
            !fread(decoded, area * 3 / 2, 1, files[2]))
            return 1;
        for (size_t i = 0; i < area; i++) {
            const uint8_t *chroma = decoded + area + i / width / 2 * (width / 2) + i % width / 2;
            const int y = decoded[i], cb = chroma[0] - 128, cr = chroma[area / 4] - 128;
            luma += squared_error(y, source[i]);
            colour += squared_error(y + 1.402 * cr, rgb[3 * i]) +
                      squared_error(y - 0.344136 * cb - 0.714136 * cr, rgb[3 * i + 1]) +
                      squared_error(y + 1.772 * cb, rgb[3 * i + 2]);
        }
    }
    const double peak = 255.0 * 255 * (double)(area * frames);
    printf("%.3f %.3f\n", 10 * log10(peak / luma), 10 * log10(3 * peak / colour));
    return 0;
}
