#include "converters/read/video/y4m.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define FRAME_MARK "FRAME"

enum { LINE_LIMIT = 1024, NEUTRAL_CHROMA = 128, RATE_LIMIT = 1000 };
enum { SPARE_BYTES = 8 }; // for vector code to read past the last row

typedef struct {
    const char *name;
    unsigned across, down; // luma samples to one of chroma
    unsigned whole_planes, chroma_planes;
} Layout;

// A name may go on with the siting of the chroma, or with a depth: 420jpeg, 422p10, mono16.
static const Layout layouts[] = {
    {"420", 2, 2, 1, 2}, {"422", 2, 1, 1, 2}, {"444alpha", 1, 1, 2, 2},
    {"444", 1, 1, 1, 2}, {"411", 4, 1, 1, 2}, {"mono", 2, 2, 1, 0},
};

static bool fail_short(const Y4mReader *reader) {
    return job_fail(reader->job, reader->path, "is cut short, after %zu whole frame%s",
                    reader->frames_read, text_plural(reader->frames_read));
}

static bool read_exactly(const Y4mReader *reader, void *buffer, size_t size) {
    size_t count = 0;
    return reader->feed(reader->context, buffer, size, &count) &&
           (count == size || fail_short(reader));
}

static bool read_line(const Y4mReader *reader, char line[LINE_LIMIT]) {
    for (char *at = line; at < line + LINE_LIMIT; at++) {
        if (!read_exactly(reader, at, 1))
            return false;
        if (*at == '\n') {
            *at = '\0';
            return true;
        }
    }
    return job_fail(reader->job, reader->path, "has a header of over %d bytes", LINE_LIMIT);
}

// 0 for one that is missing or out of range.
static uint32_t parse_number(const char *text) {
    const long long value = text ? strtoll(text, NULL, 10) : 0;
    return value > 0 && value <= UINT32_MAX ? (uint32_t)value : 0;
}

static FrameRate parse_ratio(const char *text) {
    const char *colon = strchr(text, ':');
    return (FrameRate){.frames = parse_number(text),
                       .seconds = parse_number(colon ? colon + 1 : NULL)};
}

static bool lay_out(Y4mReader *reader, const char *name) {
    const Layout *layout = layouts;
    while (layout < layouts + KILN_COUNT(layouts) && !text_starts_with(name, layout->name))
        layout++;
    if (layout < layouts + KILN_COUNT(layouts)) {
        const char *depth = name + strlen(layout->name);
        reader->bits = KILN_MAX(parse_number(depth + (*depth == 'p')), 8);
    }
    if (!reader->bits || reader->bits > 16)
        return job_fail(reader->job, reader->path, "has the unknown colour layout C%s", name);

    const unsigned width = reader->shape.width, height = reader->shape.height;
    const unsigned chroma_width = KILN_DIVIDE_UP(width, layout->across);
    const unsigned chroma_height = KILN_DIVIDE_UP(height, layout->down);
    const size_t luma = (size_t)width * height, chroma = (size_t)chroma_width * chroma_height;
    reader->frame_bytes = (layout->whole_planes * luma + layout->chroma_planes * chroma) *
                          KILN_DIVIDE_UP(reader->bits, 8);
    uint8_t *samples =
        ARENA_NEW(reader->job->arena, uint8_t, reader->frame_bytes + chroma + SPARE_BYTES);
    reader->frame.planes[0] =
        (VideoPlane){.samples = samples, .width = width, .height = height, .stride = width};
    for (size_t plane = 1; plane < VIDEO_PLANES; plane++) {
        const size_t at = layout->chroma_planes ? luma + (plane - 1) * chroma : reader->frame_bytes;
        reader->frame.planes[plane] = (VideoPlane){.samples = samples + at,
                                                   .width = chroma_width,
                                                   .height = chroma_height,
                                                   .stride = chroma_width};
    }
    if (!layout->chroma_planes)
        memset(samples + reader->frame_bytes, NEUTRAL_CHROMA, chroma);
    return true;
}

bool y4m_open(Y4mReader *reader) {
    char line[LINE_LIMIT];
    if (!read_line(reader, line))
        return false;
    if (!text_starts_with(line, Y4M_MAGIC))
        return job_fail(reader->job, reader->path, "is not a y4m file");
    const char *layout = "420";
    FrameRate pixel = {0};
    for (char *rest = line + strlen(Y4M_MAGIC); rest;) {
        const char *word = text_cut(&rest, " \r");
        if (*word == 'W')
            reader->shape.width = parse_number(word + 1);
        else if (*word == 'H')
            reader->shape.height = parse_number(word + 1);
        else if (*word == 'F')
            reader->rate = parse_ratio(word + 1);
        else if (*word == 'A')
            pixel = parse_ratio(word + 1);
        else if (*word == 'C')
            layout = word + 1;
        else if (strcmp(word, "XCOLORRANGE=FULL") == 0)
            reader->full_range = true;
    }
    reader->shape.pixel_shape =
        pixel.frames && pixel.seconds ? 1.0 * pixel.frames / pixel.seconds : 1;
    if (reader->shape.width - 1 >= VIDEO_SIDE_LIMIT || reader->shape.height - 1 >= VIDEO_SIDE_LIMIT)
        return job_fail(reader->job, reader->path, "is %ux%u, but each side must be from 1 to %d",
                        reader->shape.width, reader->shape.height, VIDEO_SIDE_LIMIT);
    const uint64_t frames = reader->rate.frames, seconds = reader->rate.seconds;
    if (!frames || frames > RATE_LIMIT * seconds || seconds > RATE_LIMIT * frames)
        return job_fail(reader->job, reader->path,
                        "has no usable frame rate; its header needs one such as F30:1");
    return lay_out(reader, layout);
}

static void narrow(uint8_t *samples, size_t count, unsigned bits) {
    for (size_t i = 0; i < count; i++) {
        const unsigned value = (kiln_le16(samples + 2 * i) + (1U << (bits - 9))) >> (bits - 8);
        samples[i] = (uint8_t)KILN_MIN(value, UINT8_MAX);
    }
}

bool y4m_read(Y4mReader *reader, bool *ended) {
    char line[LINE_LIMIT];
    const size_t mark = strlen(FRAME_MARK);
    size_t count = 0;
    if (!reader->feed(reader->context, line, mark + 1, &count))
        return false;
    line[count] = '\0';
    *ended = count <= mark && strspn(line, "\r\n") == count; // a script may end it with a newline
    if (*ended)
        return true;
    if (count <= mark)
        return fail_short(reader);
    if (memcmp(line, FRAME_MARK, mark) != 0)
        return job_fail(reader->job, reader->path, "is damaged: frame %zu does not open with %s",
                        reader->frames_read + 1, FRAME_MARK);
    uint8_t *samples = reader->frame.planes[0].samples;
    if ((line[mark] != '\n' && !read_line(reader, line)) ||
        !read_exactly(reader, samples, reader->frame_bytes))
        return false;
    if (reader->bits > 8)
        narrow(samples, reader->frame_bytes / 2, reader->bits);
    reader->frames_read++;
    return true;
}

Output *y4m_output_open(Job *job, const char *path, unsigned width, unsigned height,
                        FrameRate rate) {
    const char *header = text_format(job->arena,
                                     Y4M_MAGIC "W%u H%u F%" PRIu32 ":%" PRIu32
                                               " Ip A1:1 C420jpeg XCOLORRANGE=FULL\n",
                                     width, height, rate.frames, rate.seconds);
    Output *output = output_open(job, path);
    return output_write(job, output, text_bytes(header)) ? output : NULL;
}

bool y4m_output_frame(Job *job, Output *output, const VideoFrame *frame) {
    KilnWriter bytes = arena_writer(job->arena);
    kiln_write_text(&bytes, FRAME_MARK "\n");
    for (const VideoPlane *plane = frame->planes; plane < frame->planes + VIDEO_PLANES; plane++)
        for (size_t y = 0; y < plane->height; y++)
            kiln_write_bytes(&bytes, plane->samples + y * plane->stride, plane->width);
    const bool written = output_write(job, output, kiln_written(&bytes));
    arena_release(job->arena, bytes.data);
    return written;
}
