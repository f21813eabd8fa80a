#include "converters/ps1/video/str_convert.h"

#include "converters/base/maths.h"
#include "converters/ps1/video/encoder.h"
#include "converters/ps1/video/film_writer.h"
#include "converters/reduce/video/load.h"

enum {
    // One thread encodes this many frames in a row, each starting from the last one's settings. It
    // is fixed, so that the bytes do not depend on the threads.
    RUN_FRAMES = 16,
    RUNS_BYTES = 48 << 20,   // for all the runs in hand
    MOST_PIECES = 50,        // that other players take of a frame
    STILL_BYTES = 256 << 10, // more than the MDEC takes
};

typedef struct {
    VideoFrame frame;
    size_t budget;
    uint8_t *bytes;
    BsEncoded encoded;
} FrameSlot;

typedef struct {
    BsEncoder *encoder;
    size_t count;
    FrameSlot frames[RUN_FRAMES];
} FrameRun;

typedef struct {
    Job *job;
    const StrSettings *settings;
    Effort effort;
    VideoStream video;
    FilmWriter film;
    FrameRun *runs;
    size_t run_count;
    uint64_t frames_read;
    bool ended;
    double luma_error, scales, bytes_used, bytes_offered; // sums over the frames
} Conversion;

static VideoSettings video_settings(const StrSettings *settings, bool still) {
    enum { RATE_UNIT = 1000 };
    return (VideoSettings){
        .width = (unsigned)settings->size[0],
        .height = (unsigned)settings->size[1],
        .rate = {.frames = (uint32_t)round(settings->fps * RATE_UNIT), .seconds = RATE_UNIT},
        .still = still,
    };
}

static size_t capped(const StrSettings *settings, size_t bytes) {
    return settings->frame_bytes ? KILN_MIN(bytes, (size_t)settings->frame_bytes) : bytes;
}

static size_t frame_budget(const Conversion *conversion, uint64_t frame) {
    const size_t pieces = film_pieces(&conversion->film, frame);
    return capped(conversion->settings, KILN_MIN(pieces, MOST_PIECES) * KILN_STR_PIECE_BYTES);
}

static bool check_budget(Job *job, const VideoStream *video, int version, size_t budget) {
    const size_t least = bs_least_bytes(video->width, video->height, (unsigned)version);
    return budget >= least ||
           job_fail(job, video->path,
                    "at %ux%u takes at least %zu bytes a frame, and there is room for %zu; lower "
                    "--size or --fps%s",
                    video->width, video->height, least, budget,
                    version == 2 ? ", or give --bs-version 3" : "");
}

static void add_picture_facts(Output *output, const VideoStream *video, int version,
                              double mean_error) {
    const double samples =
        kiln_mdec_macroblocks(video->width, video->height) * 4.0 * KILN_MDEC_VALUES;
    const double psnr = 10 * exact_log10(255 * 255 / KILN_MAX(mean_error / samples, 1e-3));
    output->quality.psnr = round(100 * psnr) / 100;
    cJSON_AddNumberToObject(output->facts, "width", video->width);
    cJSON_AddNumberToObject(output->facts, "height", video->height);
    cJSON_AddNumberToObject(output->facts, "version", version);
    cJSON_AddNumberToObject(output->facts, "luma_psnr", output->quality.psnr);
}

// --- Films ---------------------------------------------------------------------------------------

static bool open_sources(Conversion *conversion, const Texts *inputs) {
    Job *job = conversion->job;
    const StrSettings *settings = conversion->settings;
    const VideoSettings loading = video_settings(settings, false);
    VideoStream *video = &conversion->video;
    if (!video_open(job, inputs, &loading, video))
        return false;
    FilmWriter *film = &conversion->film;
    *film = (FilmWriter){.job = job,
                         .width = video->width,
                         .height = video->height,
                         .rate = loading.rate,
                         .speed = (unsigned)settings->speed,
                         .sector_bytes = (size_t)settings->sector_bytes};
    if (!settings->silent && (settings->audio || video->sound_channels)) {
        film->sound = soundtrack_open(job, settings->audio ? settings->audio : video->path,
                                      &settings->sound, conversion->effort);
        if (!film->sound)
            return false;
    }
    film_plan(film);
    return check_budget(job, video, settings->version, frame_budget(conversion, 0)) &&
           film_check_length(film, video->path, video->frames);
}

static void plan_runs(Conversion *conversion) {
    const size_t pixels = (size_t)conversion->video.width * conversion->video.height;
    const size_t run_bytes = RUN_FRAMES * (2 * pixels + frame_budget(conversion, 0)) + 8 * pixels;
    conversion->run_count = KILN_CLAMP(conversion->job->threads, 1, RUNS_BYTES / run_bytes);
    conversion->runs = ARENA_NEW(conversion->job->arena, FrameRun, conversion->run_count);
}

static bool read_run(Conversion *conversion, FrameRun *run) {
    Arena *arena = conversion->job->arena;
    const VideoStream *video = &conversion->video;
    for (run->count = 0; run->count < RUN_FRAMES && !conversion->ended; run->count++) {
        FrameSlot *slot = &run->frames[run->count];
        if (!slot->bytes) {
            slot->frame = frame_new(arena, video->width, video->height);
            slot->bytes = arena_resize(
                arena, NULL, frame_budget(conversion, 0) + KILN_STR_PIECE_BYTES + BS_OUTPUT_SPARE,
                1);
        }
        if (!video_read(video, &slot->frame, &conversion->ended))
            return false;
        if (conversion->ended)
            break;
        slot->budget = frame_budget(conversion, conversion->frames_read++);
    }
    if (run->count && !run->encoder)
        run->encoder = bs_encoder_new(arena, video->width, video->height,
                                      (unsigned)conversion->settings->version, conversion->effort);
    return film_check_length(&conversion->film, video->path, conversion->frames_read);
}

static void encode_run(void *runs, size_t index) {
    FrameRun *run = (FrameRun *)runs + index;
    if (run->count)
        bs_encoder_forget(run->encoder);
    for (size_t i = 0; i < run->count; i++)
        run->frames[i].encoded = bs_encode(run->encoder, &run->frames[i].frame,
                                           run->frames[i].budget, run->frames[i].bytes);
}

static bool write_run(Conversion *conversion, const FrameRun *run) {
    for (size_t i = 0; i < run->count; i++) {
        const BsEncoded *encoded = &run->frames[i].encoded;
        conversion->luma_error += encoded->luma_error;
        conversion->scales += encoded->scale;
        conversion->bytes_used += (double)encoded->size;
        conversion->bytes_offered += (double)run->frames[i].budget;
        if (!film_add_frame(&conversion->film, (KilnBytes){run->frames[i].bytes, encoded->size}))
            return false;
    }
    return true;
}

static void add_film_facts(const Conversion *conversion) {
    const FilmWriter *film = &conversion->film;
    const double frames = (double)film->frames;
    cJSON *facts = film->output->facts;
    add_picture_facts(film->output, &conversion->video, conversion->settings->version,
                      conversion->luma_error / frames);
    cJSON_AddNumberToObject(facts, "frames", frames);
    cJSON_AddNumberToObject(facts, "fps", conversion->settings->fps);
    cJSON_AddNumberToObject(facts, "sectors", (double)film->sectors);
    cJSON_AddBoolToObject(facts, "sound", film->sound != NULL);
    cJSON_AddNumberToObject(facts, "mean_scale", round(100 * conversion->scales / frames) / 100);
    cJSON_AddNumberToObject(facts, "percent_used",
                            round(1e4 * conversion->bytes_used / conversion->bytes_offered) / 100);
}

bool str_convert(Job *job, const Request *request, const StrSettings *settings) {
    Conversion conversion = {.job = job, .settings = settings, .effort = request->effort};
    if (!open_sources(&conversion, &request->inputs))
        return false;
    plan_runs(&conversion);
    film_open(&conversion.film, request->output);
    while (!conversion.ended) {
        for (size_t i = 0; i < conversion.run_count; i++)
            if (!read_run(&conversion, &conversion.runs[i]))
                return false;
        job_parallel(job, conversion.run_count, encode_run, conversion.runs);
        for (size_t i = 0; i < conversion.run_count; i++)
            if (!write_run(&conversion, &conversion.runs[i]))
                return false;
    }
    if (!film_close(&conversion.film))
        return false;
    add_film_facts(&conversion);
    return true;
}

// --- Stills --------------------------------------------------------------------------------------

bool bs_convert(Job *job, const Request *request, const StrSettings *settings) {
    const VideoSettings loading = video_settings(settings, true);
    const size_t budget = capped(settings, STILL_BYTES);
    VideoStream video;
    bool ended;
    if (!video_open(job, &request->inputs, &loading, &video) ||
        !check_budget(job, &video, settings->version, budget))
        return false;
    const VideoFrame frame = frame_new(job->arena, video.width, video.height);
    if (!video_read(&video, &frame, &ended))
        return false;
    if (video.frames != 1)
        job_warn(job, video.path,
                 "a still keeps only the first frame; name the output .str for a film");

    uint8_t *bytes = ARENA_NEW(job->arena, uint8_t, budget + BS_OUTPUT_SPARE);
    BsEncoder *encoder = bs_encoder_new(job->arena, video.width, video.height,
                                        (unsigned)settings->version, request->effort);
    const BsEncoded encoded = bs_encode(encoder, &frame, budget, bytes);
    Output *output = output_bytes(job, request->output, (KilnBytes){bytes, encoded.size});
    if (!output)
        return false;
    add_picture_facts(output, &video, settings->version, encoded.luma_error);
    cJSON_AddNumberToObject(output->facts, "scale", encoded.scale);
    return true;
}
