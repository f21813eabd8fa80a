#include "converters/read/video/ffmpeg.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "converters/base/input.h"

// "file:" keeps a name from being taken for an option or an address, and the two lists keep a
// playlist with a video's name from leading to other files or to the network.
static bool start(Job *job, const char *path, const char *output_words, FfmpegStream *stream) {
    Texts words = text_words(
        job->arena, "ffmpeg -nostdin -v warning -protocol_whitelist file -format_whitelist "
                    "mov,matroska,avi,mpeg,mpegts,mpegvideo,ogg,asf,flv,gif,apng,nut,mxf,dv,ivf,rm,"
                    "h264,hevc,m4v,bink,smk,roq,flic,psxstr,yuv4mpegpipe,wav,aac,ac3,mp3,flac -i");
    LIST_PUSH(job->arena, &words, text_format(job->arena, "file:%s", path));
    const Texts more = text_words(job->arena, output_words);
    for (size_t i = 0; i < more.count; i++)
        LIST_PUSH(job->arena, &words, more.items[i]);
    LIST_PUSH(job->arena, &words, "pipe:1");
    LIST_PUSH(job->arena, &words, NULL);

    *stream = (FfmpegStream){.job = job, .path = path};
    const int error = program_start(job, &(ProgramCall){.words = words.items}, &stream->program);
    if (error == ENOENT)
        return job_fail(job, path,
                        "needs the ffmpeg program, which is not on the PATH; install it, or give "
                        "the picture as y4m or numbered pictures and the sound as WAV");
    return !error || job_fail(job, path, "needs ffmpeg, which cannot be run: %s", strerror(error));
}

static const char *last_line(Arena *arena, const char *text) {
    const char *trimmed = text_trimmed(arena, text), *line = strrchr(trimmed, '\n');
    return text_printable(arena, line ? line + 1 : trimmed);
}

// ffmpeg gives what it can of a file that is cut short, and succeeds.
static bool finish(FfmpegStream *stream) {
    static const char *const signs[] = {"partial file", "ended prematurely", "moov atom not found",
                                        "packet corrupt", "corrupt input packet"};
    Job *job = stream->job;
    const ProgramEnd end = program_finish(job, stream->program);
    stream->program = NULL;
    for (size_t i = 0; i < KILN_COUNT(signs); i++)
        if (text_find_any_case(end.errors, signs[i]))
            return job_fail(job, stream->path, "is cut short or damaged: ffmpeg says \"%s\"",
                            signs[i]);
    if (strstr(end.errors, "not on whitelist"))
        return job_fail(job, stream->path,
                        "is a playlist, or no usual kind of video; save it as MP4");
    return end.status == 0 ||
           job_fail(job, stream->path, "cannot be read by ffmpeg, which says: %s",
                    last_line(job->arena, end.errors));
}

bool ffmpeg_read(void *context, void *buffer, size_t size, size_t *count) {
    FfmpegStream *stream = context;
    *count = stream->program ? program_read(stream->job, stream->program, buffer, size) : 0;
    return *count == size || !stream->program || finish(stream);
}

// The numbers in a line such as "#dimensions 0: 320x240". False if there is no such line.
static bool find_pair(const char *listing, const char *key, unsigned pair[2]) {
    const char *line = strstr(listing, key);
    const char *colon = line ? strchr(line, ':') : NULL;
    if (!colon)
        return false;
    char *rest;
    pair[0] = (unsigned)strtoul(colon + 1, &rest, 10);
    pair[1] = *rest ? (unsigned)strtoul(rest + 1, NULL, 10) : 0;
    return true;
}

bool ffmpeg_probe(Job *job, const char *path, FfmpegProbe *probe) {
    Source source;
    FfmpegStream stream;
    char listing[4096] = "";
    size_t count;
    if (!source_open(job, path, &source)) // which makes it a dependency
        return false;
    source_close(&source);
    if (!start(job, path, "-map 0:V:0? -map 0:a:0? -frames:v 1 -frames:a 1 -f framecrc", &stream) ||
        !ffmpeg_read(&stream, listing, sizeof listing - 1, &count))
        return false;

    unsigned size[2], pixel[2];
    *probe = (FfmpegProbe){.shape.pixel_shape = 1};
    if (find_pair(listing, "#dimensions ", size)) {
        probe->shape.width = size[0];
        probe->shape.height = size[1];
    }
    if (find_pair(listing, "#sar ", pixel) && pixel[0] && pixel[1])
        probe->shape.pixel_shape = 1.0 * pixel[0] / pixel[1];
    if (strstr(listing, ": audio"))
        probe->sound_channels = strstr(listing, ": mono") ? 1 : 2;
    return true;
}

bool ffmpeg_open_video(Job *job, const char *path, unsigned width, unsigned height, FrameRate rate,
                       FfmpegStream *stream) {
    return start(
        job, path,
        text_format(job->arena,
                    "-map 0:V:0 -vf fps=%" PRIu32 "/%" PRIu32 ":start_time=0,"
                    "scale=%u:%u:flags=lanczos+accurate_rnd+bitexact:out_color_matrix=bt601:"
                    "out_range=full,format=yuv420p -color_range pc -f yuv4mpegpipe",
                    rate.frames, rate.seconds, width, height),
        stream);
}

bool ffmpeg_open_sound(Job *job, const char *path, unsigned rate, unsigned channels,
                       FfmpegStream *stream) {
    return start(job, path,
                 text_format(job->arena,
                             "-map 0:a:0 -af aresample=%u:async=1:first_pts=0 -ac %u -f s16le",
                             rate, channels),
                 stream);
}
