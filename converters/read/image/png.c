#include "converters/read/image/png.h"

#include <png.h>
#include <string.h>

#include "converters/read/image/load.h"
#include "converters/read/image/png_rows.h"

typedef struct {
    Job *job;
    const char *name;
    KilnReader reader;
    KilnBytes data; // the compressed rows, if they are in one undamaged piece
    png_structp png;
    png_infop info;
} Decoder;

bool is_png(KilnBytes file) {
    return kiln_has_text(file, 0, "\x89PNG");
}

static void ignore_warning(png_structp png, png_const_charp text) {
    (void)png, (void)text;
}

static void give_up(png_structp png, png_const_charp text) {
    const Decoder *decoder = png_get_error_ptr(png);
    if (decoder->reader.overrun)
        image_fail_short(decoder->job, decoder->name);
    else
        job_say(decoder->job, KILN_ERROR, decoder->name, 0, "is a damaged PNG (%s); save it again",
                text);
    png_longjmp(png, 1);
}

static void supply_bytes(png_structp png, png_bytep to, size_t size) {
    Decoder *decoder = png_get_io_ptr(png);
    const KilnBytes bytes = kiln_read_bytes(&decoder->reader, size);
    if (decoder->reader.overrun)
        png_error(png, "cut short");
    memcpy(to, bytes.data, size);
}

static void close_decoder(void *object) {
    Decoder *decoder = object;
    png_destroy_read_struct(&decoder->png, &decoder->info, NULL);
}

static void read_rows(const Decoder *decoder, uint8_t *rows, size_t row_bytes, size_t height) {
    const int passes = png_set_interlace_handling(decoder->png);
    png_read_update_info(decoder->png, decoder->info);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < height; y++)
            png_read_row(decoder->png, rows + y * row_bytes, NULL);
}

static bool read_indexed(const Decoder *decoder, Image *image) {
    png_colorp colours = NULL;
    png_bytep alphas = NULL;
    int count = 0, alpha_count = 0;
    png_get_PLTE(decoder->png, decoder->info, &colours, &count);
    png_get_tRNS(decoder->png, decoder->info, &alphas, &alpha_count, NULL);
    Palette palette = {.count = (unsigned)count};
    for (int i = 0; i < count; i++)
        palette.colours[i] = (Rgba){colours[i].red, colours[i].green, colours[i].blue,
                                    i < alpha_count ? alphas[i] : 255};

    uint8_t *indices = ARENA_NEW(decoder->job->arena, uint8_t, image_area(image));
    png_set_packing(decoder->png);
    read_rows(decoder, indices, image->width, image->height);
    return image_take_indices(decoder->job, decoder->name, indices, &palette, image);
}

static bool read_image(const Decoder *decoder, Image *image) {
    png_structp png = decoder->png;
    // Only IHDR, PLTE, tRNS and IDAT matter: stored colours are not corrected for gamma or profile.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, decoder->info);
    const unsigned width = png_get_image_width(png, decoder->info);
    const unsigned height = png_get_image_height(png, decoder->info);
    if (!image_size_allowed(decoder->job, decoder->name, width, height))
        return false;
    *image = (Image){.width = width, .height = height};
    if (png_get_color_type(png, decoder->info) == PNG_COLOR_TYPE_PALETTE)
        return read_indexed(decoder, image);
    const size_t channels = png_get_channels(png, decoder->info);
    if (decoder->data.data && channels >= 3 && png_get_bit_depth(png, decoder->info) == 8 &&
        png_get_interlace_type(png, decoder->info) == PNG_INTERLACE_NONE &&
        !png_get_valid(png, decoder->info, PNG_INFO_tRNS) &&
        png_inflate_rows(decoder->job->arena, decoder->data, channels, image))
        return true;

    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    *image = image_new(decoder->job->arena, width, height);
    read_rows(decoder, (uint8_t *)image->pixels, width * sizeof(Rgba), height);
    return true;
}

static bool read_or_give_up(const Decoder *decoder, Image *image) {
    if (setjmp(png_jmpbuf(decoder->png)))
        return false;
    return read_image(decoder, image);
}

bool png_decode(Job *job, const char *name, uint8_t *file, size_t size, Image *image) {
    Decoder *decoder = ARENA_NEW(job->arena, Decoder, 1);
    *decoder = (Decoder){.job = job,
                         .name = name,
                         .reader = kiln_reader((KilnBytes){file, size}),
                         .data = png_join_data(file, size)};
    arena_defer(job->arena, close_decoder, decoder);
    decoder->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, decoder, give_up, ignore_warning);
    decoder->info = png_create_info_struct(decoder->png);
    if (!decoder->info)
        arena_exhausted(job->arena);
    png_set_read_fn(decoder->png, decoder, supply_bytes);
    const bool succeeded = read_or_give_up(decoder, image);
    close_decoder(decoder);
    return succeeded;
}
