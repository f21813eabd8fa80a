#include "converters/read/image/load.h"

#include <inttypes.h>

#include "converters/base/input.h"
#include "converters/base/path.h"
#include "converters/read/image/aseprite_file.h"
#include "converters/read/image/bmp.h"
#include "converters/read/image/orientation.h"
#include "converters/read/image/png.h"
#include "converters/read/image/stb.h"
#include "converters/read/image/tga.h"
#include "converters/read/image/tim_image.h"

bool image_size_allowed(Job *job, const char *name, uint64_t width, uint64_t height) {
    if (!width || !height)
        return job_fail(job, name, "has no pixels");
    return KILN_MAX(width, height) <= IMAGE_SIDE_LIMIT ||
           job_fail(job, name,
                    "is %" PRIu64 "x%" PRIu64 " pixels, and the limit is %d a side; scale it down",
                    width, height, IMAGE_SIDE_LIMIT);
}

bool image_fail_short(Job *job, const char *name) {
    return job_fail(job, name, "is cut short; save or copy it again");
}

bool image_take_indices(Job *job, const char *name, uint8_t *indices, const Palette *palette,
                        Image *image) {
    for (size_t i = 0, area = image_area(image); i < area; i++)
        if (indices[i] >= palette->count)
            return job_fail(job, name, "uses colour %u of a palette of %u; save it again",
                            indices[i], palette->count);
    *image = image_from_indices(job->arena, image->width, image->height, indices, palette);
    return true;
}

static bool first_frame(Job *job, const char *name, KilnBytes bytes, Image *image) {
    AsepriteFile file;
    return aseprite_parse(job, name, bytes, &file) &&
           aseprite_flatten(&file, 0, (AsepriteWindow){.width = file.width, .height = file.height},
                            image);
}

static bool tim_decode(Job *job, const char *name, KilnBytes bytes, Image *image) {
    KilnTim tim;
    const KilnStatus status = kiln_tim_view(bytes, &tim);
    if (status != KILN_OK)
        return job_fail(job, name, "%s", kiln_status_text(status));
    if (!image_size_allowed(job, name, kiln_tim_width(&tim), tim.pixels.height))
        return false;
    *image = tim_to_image(job->arena, &tim, 0, ALPHA_BLENDED);
    return true;
}

// `file` is the arena's, and is released.
static bool decode_as_stored(Job *job, const char *name, uint8_t *file, size_t size, Image *image) {
    const KilnBytes bytes = {file, size};
    bool decoded;
    if (!size)
        decoded = job_fail(job, name, "is empty");
    else if (is_png(bytes))
        decoded = png_decode(job, name, file, size, image);
    else if (is_aseprite(bytes) && kiln_le32(file) == size)
        decoded = first_frame(job, name, bytes, image);
    else if (is_bmp(bytes))
        decoded = bmp_decode(job, name, bytes, image);
    else if (path_has_extension(name, "tim"))
        decoded = tim_decode(job, name, bytes, image);
    else if (is_tga(bytes))
        decoded = tga_decode(job, name, bytes, image);
    else
        return stb_decode(job, name, file, size, image);
    arena_release(job->arena, file);
    return decoded;
}

static bool decode_and_release(Job *job, const char *name, uint8_t *file, size_t size,
                               Image *image) {
    const unsigned orientation = exif_orientation((KilnBytes){file, size});
    if (!decode_as_stored(job, name, file, size, image))
        return false;
    image_set_upright(job->arena, image, orientation);
    return true;
}

bool image_decode(Job *job, const char *name, KilnBytes file, Image *image) {
    return decode_and_release(job, name, arena_copy(job->arena, file.data, file.size), file.size,
                              image);
}

bool image_load(Job *job, const char *path, Image *image) {
    KilnBytes file;
    return input_bytes(job, path, &file) &&
           decode_and_release(job, path, (uint8_t *)file.data, file.size, image);
}
