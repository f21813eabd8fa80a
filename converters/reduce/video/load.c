#include "converters/reduce/video/load.h"

#include <math.h>
#include <string.h>

#include "converters/base/input.h"
#include "converters/base/path.h"
#include "converters/read/video/ffmpeg.h"
#include "converters/read/video/numbered.h"
#include "converters/read/video/y4m.h"
#include "converters/reduce/image/resize.h"

enum {
    USUAL_WIDTH = 320,
    USUAL_HEIGHT = 240,
    WIDEST_STILL = 640,
    TALLEST_STILL = 512,
    SIDE_STEP = 16
};

struct VideoDecoder {
    Job *job;
    VideoSettings settings;
    uint64_t frames_given;
    Texts pictures; // or else y4m, from `source` or from `ffmpeg`
    Source source;
    uint64_t offset;
    FfmpegStream ffmpeg;
    Y4mReader y4m;
    FrameScaler *scaler;
};

// Whole macroblocks, since some players take nothing else.
static unsigned whole_side(double side, unsigned most) {
    return (unsigned)KILN_CLAMP(round(side / SIDE_STEP) * SIDE_STEP, SIDE_STEP, most);
}

static void choose_size(VideoStream *stream, VideoShape shape) {
    const VideoSettings *settings = &stream->decoder->settings;
    const double proportion = shape.width * shape.pixel_shape / shape.height;
    if (settings->width) {
        stream->width = settings->width;
        stream->height = settings->height;
    } else if (settings->still && shape.width <= WIDEST_STILL && shape.height <= TALLEST_STILL) {
        stream->width = shape.width;
        stream->height = shape.height;
    } else {
        stream->width = whole_side(USUAL_HEIGHT * proportion, USUAL_WIDTH);
        stream->height = whole_side(USUAL_WIDTH / proportion, USUAL_HEIGHT);
    }
}

typedef struct {
    VideoStream stream;
    const VideoFrame *frame; // NULL to choose the size alone
} PictureRequest;

static bool load_picture(Job *job, void *context) {
    PictureRequest *request = context;
    VideoStream *stream = &request->stream;
    Image image;
    if (!image_load(job, stream->decoder->pictures.items[stream->decoder->frames_given], &image))
        return false;
    if (!request->frame) {
        choose_size(stream,
                    (VideoShape){.width = image.width, .height = image.height, .pixel_shape = 1});
        return true;
    }
    image = image_resize(job->arena, &image, stream->width, stream->height);
    frame_from_image(request->frame, &image);
    return true;
}

static bool open_pictures(Job *job, VideoStream *stream) {
    PictureRequest request = {.stream = *stream};
    if (!job_run_apart(job, stream->path, load_picture, &request))
        return false;
    *stream = request.stream;
    stream->frames = stream->decoder->pictures.count;
    return true;
}

static bool feed_from_file(void *context, void *buffer, size_t size, size_t *count) {
    VideoDecoder *decoder = context;
    *count = (size_t)KILN_MIN(size, decoder->source.size - decoder->offset);
    decoder->offset += *count;
    return source_read(decoder->job, &decoder->source, decoder->offset - *count, buffer, *count);
}

static bool open_y4m(Job *job, VideoStream *stream) {
    VideoDecoder *decoder = stream->decoder;
    Y4mReader *y4m = &decoder->y4m;
    *y4m =
        (Y4mReader){.job = job, .path = stream->path, .feed = feed_from_file, .context = decoder};
    if (!y4m_open(y4m))
        return false;
    choose_size(stream, y4m->shape);
    const FrameRate rate = decoder->settings.rate;
    const uint64_t stored =
        (decoder->source.size - decoder->offset) / (y4m->frame_bytes + strlen("FRAME\n"));
    stream->frames = (uint64_t)((double)stored * y4m->rate.seconds / y4m->rate.frames *
                                rate.frames / rate.seconds);
    return true;
}

static bool open_through_ffmpeg(Job *job, VideoStream *stream) {
    VideoDecoder *decoder = stream->decoder;
    FfmpegProbe probe;
    if (!ffmpeg_probe(job, stream->path, &probe))
        return false;
    if (!probe.shape.width || !probe.shape.height)
        return job_fail(job, stream->path, "holds no video; for sound alone there is `kiln xa`");
    choose_size(stream, probe.shape);
    stream->sound_channels = probe.sound_channels;
    decoder->y4m = (Y4mReader){
        .job = job, .path = stream->path, .feed = ffmpeg_read, .context = &decoder->ffmpeg};
    return ffmpeg_open_video(job, stream->path, stream->width, stream->height,
                             decoder->settings.rate, &decoder->ffmpeg) &&
           y4m_open(&decoder->y4m);
}

bool video_open(Job *job, const Texts *inputs, const VideoSettings *settings, VideoStream *stream) {
    VideoDecoder *decoder = ARENA_NEW(job->arena, VideoDecoder, 1);
    *decoder = (VideoDecoder){.job = job, .settings = *settings};
    *stream = (VideoStream){.path = inputs->items[0], .decoder = decoder};
    const bool animated = !settings->still && inputs->count == 1 &&
                          path_has_extension(stream->path, "gif") && !strchr(stream->path, '%');
    if (!animated && !numbered_pictures(job, inputs, &decoder->pictures))
        return false;
    if (decoder->pictures.count)
        return open_pictures(job, stream);

    uint8_t head[sizeof Y4M_MAGIC];
    if (!source_open(job, stream->path, &decoder->source))
        return false;
    const KilnBytes start = {head, (size_t)KILN_MIN(sizeof head, decoder->source.size)};
    if (!source_read(job, &decoder->source, 0, head, start.size))
        return false;
    if (!start.size)
        return job_fail(job, stream->path, "is empty");
    // ffmpeg could not read a pipe a second time.
    const bool is_y4m = kiln_has_text(start, 0, Y4M_MAGIC) ||
                        path_has_extension(stream->path, "y4m") || decoder->source.memory;
    return is_y4m ? open_y4m(job, stream) : open_through_ffmpeg(job, stream);
}

static bool read_y4m(VideoDecoder *decoder, const VideoFrame *frame, bool *ended) {
    Y4mReader *y4m = &decoder->y4m;
    const FrameRate rate = decoder->settings.rate;
    const double step =
        (double)y4m->rate.frames * rate.seconds / ((double)y4m->rate.seconds * rate.frames);
    // A slower source's frame is held from its own time until the next one's.
    const double wanted = floor((double)decoder->frames_given * step + KILN_MIN(step, 1) * 0.4999);
    while ((double)y4m->frames_read <= wanted && !*ended)
        if (!y4m_read(y4m, ended))
            return false;
    if (*ended)
        return true;
    if (!decoder->scaler)
        decoder->scaler =
            frame_scaler_new(decoder->job->arena, &y4m->frame, y4m->full_range, frame);
    frame_scale(decoder->scaler, &y4m->frame, frame);
    return true;
}

bool video_read(const VideoStream *stream, const VideoFrame *frame, bool *ended) {
    VideoDecoder *decoder = stream->decoder;
    PictureRequest request = {.stream = *stream, .frame = frame};
    *ended = decoder->pictures.count && decoder->frames_given == decoder->pictures.count;
    if (*ended)
        return true;
    if (!(decoder->pictures.count
              ? job_run_apart(decoder->job, stream->path, load_picture, &request)
              : read_y4m(decoder, frame, ended)))
        return false;
    if (*ended)
        return decoder->frames_given || job_fail(decoder->job, stream->path, "has no frames");
    frame_pad(frame);
    decoder->frames_given++;
    return true;
}
