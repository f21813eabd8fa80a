#include "converters/reduce/video/frame.h"

#include <string.h>

#include "converters/reduce/video/scale_kernel.h"

enum { LUMA_STEP = 16, MIDDLE = 128 };

static unsigned padded(unsigned side, size_t plane) {
    const unsigned step = plane ? LUMA_STEP / 2 : LUMA_STEP;
    return KILN_ROUND_UP(side, step);
}

VideoFrame frame_new(Arena *arena, unsigned width, unsigned height) {
    VideoFrame frame;
    for (size_t i = 0; i < VIDEO_PLANES; i++) {
        VideoPlane *plane = &frame.planes[i];
        plane->width = i ? KILN_DIVIDE_UP(width, 2) : width;
        plane->height = i ? KILN_DIVIDE_UP(height, 2) : height;
        plane->stride = padded(plane->width, i);
        plane->samples = arena_resize(arena, NULL, padded(plane->height, i), plane->stride);
    }
    return frame;
}

// JFIF's matrix, in 65536ths.
static const int32_t from_rgb[VIDEO_PLANES][3] = {
    {19595, 38470, 7471}, {-11058, -21710, 32768}, {32768, -27439, -5329}};

static int32_t component(const Image *image, size_t plane, size_t x, size_t y) {
    const Rgba pixel =
        image
            ->pixels[KILN_MIN(y, image->height - 1) * image->width + KILN_MIN(x, image->width - 1)];
    const int32_t *weights = from_rgb[plane];
    const int64_t sum = weights[0] * pixel.r + weights[1] * pixel.g + weights[2] * pixel.b;
    return (int32_t)(sum * pixel.a / UINT8_MAX);
}

void frame_from_image(const VideoFrame *frame, const Image *image) {
    for (size_t i = 0; i < VIDEO_PLANES; i++) {
        const VideoPlane *plane = &frame->planes[i];
        for (size_t y = 0; y < plane->height; y++) {
            for (size_t x = 0; x < plane->width; x++) {
                int32_t sum = i ? MIDDLE << 18 : 4 * component(image, 0, x, y);
                for (size_t corner = 0; i && corner < 4; corner++)
                    sum += component(image, i, 2 * x + corner % 2, 2 * y + corner / 2);
                plane->samples[y * plane->stride + x] =
                    (uint8_t)KILN_MIN((sum + (1 << 17)) >> 18, UINT8_MAX);
            }
        }
    }
}

void frame_pad(const VideoFrame *frame) {
    for (size_t i = 0; i < VIDEO_PLANES; i++) {
        const VideoPlane *plane = &frame->planes[i];
        for (size_t y = 0; y < padded(plane->height, i); y++) {
            uint8_t *row = plane->samples + y * plane->stride;
            if (y >= plane->height)
                memcpy(row, row - plane->stride, plane->stride);
            else if (plane->stride > plane->width)
                memset(row + plane->width, row[plane->width - 1], plane->stride - plane->width);
        }
    }
}

struct FrameScaler {
    PlaneScaling planes[VIDEO_PLANES];
};

static const ResizeTaps *plan_side(Arena *arena, unsigned from, unsigned to) {
    return from == to ? NULL : resize_plan_axis(arena, from, to);
}

FrameScaler *frame_scaler_new(Arena *arena, const VideoFrame *from, bool full_range,
                              const VideoFrame *to) {
    FrameScaler *scaler = ARENA_NEW(arena, FrameScaler, 1);
    for (size_t i = 0; i < VIDEO_PLANES; i++) {
        const VideoPlane *source = &from->planes[i], *target = &to->planes[i];
        const float limited_gain = i ? 255.0F / 224 : 255.0F / 219;
        const float gain = full_range ? 1 : limited_gain;
        const float black = full_range ? 0 : 16;
        scaler->planes[i] = (PlaneScaling){
            .across = plan_side(arena, source->width, target->width),
            .down = plan_side(arena, source->height, target->height),
            .gain = gain,
            .offset = i ? MIDDLE - MIDDLE * gain : -black * gain,
            .wide_row = ARENA_NEW(arena, float, source->width + 8),
            .row = ARENA_NEW(arena, float, target->width + 8),
        };
    }
    return scaler;
}

void frame_scale(const FrameScaler *scaler, const VideoFrame *from, const VideoFrame *to) {
    for (size_t i = 0; i < VIDEO_PLANES; i++) {
        const PlaneScaling *scaling = &scaler->planes[i];
        const VideoPlane *source = &from->planes[i], *target = &to->planes[i];
        if (scaling->across || scaling->down || scaling->gain != 1 ||
            source->stride != target->stride)
            KERNEL_PICK(plane_scale)(scaling, source, target);
        else
            memcpy(target->samples, source->samples, source->height * source->stride);
    }
}
