// BS stills in info, check and export.
#include <stdlib.h>

#include "converters/base/format.h"
#include "converters/ps1/video/blocks.h"
#include "converters/ps1/video/decoder.h"

enum {
    MOST_COLUMNS = KILN_BS_WIDEST / KILN_MDEC_SIDE,
    MOST_ROWS = KILN_BS_TALLEST / KILN_MDEC_SIDE
};

static bool recognise(KilnBytes head, uint64_t size) {
    KilnBsHeader header;
    return size <= 1 << 20 && kiln_bs_header(head, &header) == KILN_OK && header.words;
}

// A still ends where its bits do, with or without the mark that should come there.
static bool unpack(Job *job, const Source *source, BsDecoder **decoder, KilnStatus *status) {
    KilnBytes file;
    if (!source_bytes(job, source, &file))
        return false;
    *decoder = bs_decoder_new(job->arena);
    *status = bs_decoder_unpack(job->arena, *decoder, file, MOST_COLUMNS * MOST_ROWS);
    const KilnBsUnpacking found = (*decoder)->unpacking;
    if (found.macroblocks &&
        (*status == KILN_TRUNCATED || found.code_count / 2 >= (*decoder)->header.words))
        *status = bs_decoder_unpack(job->arena, *decoder, file, found.macroblocks);
    return true;
}

static bool check(Job *job, const Source *source, Findings *findings) {
    BsDecoder *decoder;
    KilnStatus status;
    if (!unpack(job, source, &decoder, &status))
        return false;
    bs_decoder_check(decoder, status, "the picture", &findings->checker);
    return true;
}

// How far the right edge of each macroblock is from the left edge of the one `rows` later.
static double mismatch(const VideoPlane *strip, unsigned rows) {
    const size_t lines = strip->height - (size_t)rows * KILN_MDEC_SIDE;
    const uint8_t *right = strip->samples + KILN_MDEC_SIDE - 1;
    const uint8_t *left = strip->samples + (size_t)rows * KILN_MDEC_SIDE * strip->stride;
    double sum = 0;
    for (size_t y = 0; y < lines; y++)
        sum += abs(right[y * strip->stride] - left[y * strip->stride]);
    return lines ? sum / (double)lines : UINT8_MAX;
}

// The size is not stored. Of those with that many macroblocks, this is the one whose columns join
// best and, between equals, the nearest to 4:3.
static unsigned guess_rows(Arena *arena, const BsDecoder *decoder) {
    const unsigned count = decoder->unpacking.macroblocks;
    const VideoFrame strip = frame_new(arena, KILN_MDEC_SIDE, count * KILN_MDEC_SIDE);
    bs_decoder_draw(decoder, &strip, NULL);
    unsigned best = count;
    double least = 1e9;
    for (unsigned rows = 1; rows <= MOST_ROWS; rows++) {
        if (count % rows || count / rows > MOST_COLUMNS)
            continue;
        const double score = mismatch(&strip.planes[0], rows) +
                             1e-6 * abs((int)(4 * rows) - (int)(3 * count / rows));
        if (score < least) {
            least = score;
            best = rows;
        }
    }
    return best;
}

static bool open_still(Job *job, const Source *source, BsDecoder **decoder, unsigned *width,
                       unsigned *height) {
    KilnStatus status;
    if (!unpack(job, source, decoder, &status))
        return false;
    if (status != KILN_OK)
        return job_fail(job, source->path, "%s", kiln_status_text(status));
    const unsigned rows = guess_rows(job->arena, *decoder);
    *width = (*decoder)->unpacking.macroblocks / rows * KILN_MDEC_SIDE;
    *height = rows * KILN_MDEC_SIDE;
    return true;
}

static bool describe(Job *job, const Source *source, cJSON *facts) {
    BsDecoder *decoder;
    unsigned width, height;
    if (!open_still(job, source, &decoder, &width, &height))
        return false;
    cJSON_AddNumberToObject(facts, "version", decoder->header.version);
    cJSON_AddNumberToObject(facts, "scale", decoder->header.scale);
    cJSON_AddNumberToObject(facts, "macroblocks", decoder->unpacking.macroblocks);
    cJSON_AddNumberToObject(facts, "likely_width", width);
    cJSON_AddNumberToObject(facts, "likely_height", height);
    cJSON_AddNumberToObject(facts, "mdec_words", decoder->header.words);
    return true;
}

static bool export(Job *job, const Source *source, const ExportSettings *settings) {
    BsDecoder *decoder;
    unsigned width, height;
    if (!open_still(job, source, &decoder, &width, &height))
        return false;
    const VideoFrame frame = frame_new(job->arena, width, height);
    const Image image = image_new(job->arena, width, height);
    bs_decoder_draw(decoder, &frame, &image);
    return image_output_png(job, settings->output, &image);
}

const Format bs_format = {
    .name = "BS",
    .extensions = "bs",
    .recognise = recognise,
    .check_source = check,
    .describe = describe,
    .export_extensions = "png",
    .export = export,
};
