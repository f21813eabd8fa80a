#include "converters/base/path.h"
#include "converters/ps1/texture/tim_convert.h"

bool tim_read(Job *job, const Source *source, KilnTim *tim) {
    KilnBytes file;
    if (!source_bytes(job, source, &file))
        return false;
    const KilnStatus status = kiln_tim_view(file, tim);
    return status == KILN_OK || job_fail(job, source->path, "%s", kiln_status_text(status));
}

bool tim_borrow_palette(Job *job, const char *own_path, const char *path, KilnTim *tim) {
    if (!path && !tim->clut.data && kiln_tim_palette_size(tim->mode))
        path = input_find(job, path_directory(job->arena, own_path),
                          path_with_extension(job->arena, path_name(own_path), "clt"));
    if (!path)
        return true;
    Source source;
    KilnTim other;
    if (!source_open(job, path, &source) || !tim_read(job, &source, &other))
        return false;
    tim->clut = other.clut;
    return tim_palette_count(tim) || job_fail(job, path, "holds no palette");
}

bool tim_has_palette(Job *job, const char *path, const KilnTim *tim, int index) {
    const unsigned count = tim_palette_count(tim);
    return (unsigned)index < KILN_MAX(count, 1) ||
           job_fail(job, path, "has %u palette%s, so there is no --index %d", count,
                    text_plural(count), index);
}

bool tim_picture(Job *job, const Source *source, int palette, Image *image) {
    KilnTim tim;
    if (!tim_read(job, source, &tim) || !tim_borrow_palette(job, source->path, NULL, &tim) ||
        !tim_has_palette(job, source->path, &tim, palette))
        return false;
    *image = tim_to_image(job->arena, &tim, (unsigned)palette, 255);
    return true;
}
