#include <png.h>

#include "converters/base/output.h"
#include "converters/read/image/image.h"

void image_write_png(Arena *arena, const Image *image, KilnWriter *writer) {
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = image->width,
                     .height = image->height,
                     .format = image->indices ? PNG_FORMAT_RGBA_COLORMAP : PNG_FORMAT_RGBA,
                     .colormap_entries = image->indices ? image->palette->count : 0};
    const size_t start = writer->size;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    uint8_t *space = kiln_write_space(writer, size);
    if (!png_image_write_to_memory(&png, space, &size, false,
                                   image->indices ? image->indices : (const void *)image->pixels, 0,
                                   image->indices ? image->palette->colours : NULL))
        arena_exhausted(arena);
    writer->size = start + size;
}

bool image_output_png(Job *job, const char *path, const Image *image) {
    if (!image_area(image))
        return job_fail(job, path, "would have no pixels");
    KilnWriter png = arena_writer(job->arena);
    image_write_png(job->arena, image, &png);
    return output_bytes(job, path, kiln_written(&png));
}
