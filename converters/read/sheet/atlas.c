#include "converters/read/sheet/atlas.h"

#include <inttypes.h>
#include <string.h>

#include "converters/base/input.h"
#include "converters/base/path.h"

// Pieces may overlap in their image, so the image's size alone does not bound the work.
enum { CUT_LIMIT = 1 << 30 };

bool atlas_load_image(Atlas *atlas, const char *from, unsigned line, const char *written,
                      Image *image) {
    Job *job = atlas->job;
    const char *directory = path_directory(job->arena, from);
    const char *path = input_find(job, directory, written);
    // Editors often write the whole path as it was on the artist's own machine.
    if (!path)
        path = input_find(job, directory, path_name(path_normalise(job->arena, written)));
    if (!path)
        return job_fail_at(job, from, line, "names the image \"%s\", which is not there%s", written,
                           input_accent_hint(written));
    return image_load(job, path, image) && atlas_prepare_image(atlas, path, image);
}

bool atlas_prepare_image(Atlas *atlas, const char *path, Image *image) {
    const SheetSettings *settings = atlas->settings;
    return !settings->prepare || settings->prepare(atlas->job, path, image, settings->context);
}

unsigned atlas_piece_side(const Atlas *atlas) {
    return atlas->settings->page_side - 2 * atlas->settings->border;
}

bool atlas_spend(Atlas *atlas, int64_t texels) {
    atlas->texels_cut += texels;
    return atlas->texels_cut <= CUT_LIMIT ||
           job_fail(atlas->job, atlas->path, "cuts over %d pixels from its images; split it",
                    CUT_LIMIT);
}

bool atlas_cut(Atlas *atlas, const Image *image, SheetRegion region, const char *what,
               Image *piece) {
    if (region.width <= 0 || region.height <= 0)
        region = (SheetRegion){0};
    if (region.x < 0 || region.y < 0 || region.x + region.width > image->width ||
        region.y + region.height > image->height)
        return job_fail(atlas->job, atlas->path,
                        "%s, %" PRId64 "x%" PRId64 " at %" PRId64 ",%" PRId64
                        ", runs outside its %ux%u image; export both again",
                        what, region.width, region.height, region.x, region.y, image->width,
                        image->height);
    if (!atlas_spend(atlas, region.width * region.height))
        return false;
    *piece = image_crop(atlas->job->arena, image, (unsigned)region.x, (unsigned)region.y,
                        (unsigned)region.width, (unsigned)region.height);
    return true;
}

void atlas_trim(Atlas *atlas, Image *piece, int64_t *x, int64_t *y) {
    unsigned left = piece->width, top = piece->height, right = 0, bottom = 0;
    for (unsigned row = 0; row < piece->height; row++) {
        for (unsigned column = 0; column < piece->width; column++) {
            if (piece->pixels[(size_t)row * piece->width + column].a) {
                left = KILN_MIN(left, column);
                top = KILN_MIN(top, row);
                right = KILN_MAX(right, column + 1);
                bottom = row + 1;
            }
        }
    }
    if (!right)
        left = top = 0;
    if (right - left == piece->width && bottom - top == piece->height)
        return;
    Image whole = *piece;
    *piece = image_crop(atlas->job->arena, &whole, left, top, right - left, bottom - top);
    image_release(atlas->job->arena, &whole);
    *x += left;
    *y += top;
}

// The colour under a clear pixel does not count. Indices do, since two entries of one colour may
// differ in another palette.
static KilnBytes picture_key(Arena *arena, const Image *piece) {
    KilnWriter key = arena_writer(arena);
    kiln_write_le32(&key, piece->width);
    kiln_write_u8(&key, piece->indices != NULL);
    uint8_t *colours = kiln_write_space(&key, image_area(piece) * sizeof(Rgba));
    for (size_t i = 0; i < image_area(piece); i++)
        kiln_put_le32(colours + i * sizeof(Rgba),
                      piece->pixels[i].a ? rgba_word(piece->pixels[i]) : 0);
    if (piece->indices)
        kiln_write_bytes(&key, piece->indices, image_area(piece));
    return kiln_written(&key);
}

const size_t *atlas_find(const Atlas *atlas, const Image *piece) {
    const KilnBytes key = picture_key(atlas->job->arena, piece);
    const size_t *index = map_find(&atlas->piece_index, key);
    arena_release(atlas->job->arena, key.data);
    return index;
}

bool atlas_add(Atlas *atlas, Image *piece, const char *what, size_t *index) {
    Arena *arena = atlas->job->arena;
    if (KILN_MAX(piece->width, piece->height) > atlas_piece_side(atlas))
        return job_fail(atlas->job, atlas->path,
                        "%s is %ux%u pixels, and a texture page is %u a side; split or shrink it",
                        what, piece->width, piece->height, atlas_piece_side(atlas));
    const KilnBytes key = picture_key(arena, piece);
    const size_t *known = map_find(&atlas->piece_index, key);
    *index = known ? *known : atlas->pieces.count;
    if (known) {
        arena_release(arena, key.data);
        image_release(arena, piece);
    } else {
        map_add(arena, &atlas->piece_index, key, *index);
        LIST_PUSH(arena, &atlas->pieces, (AtlasPiece){*piece});
        atlas->texels_kept += (int64_t)image_area(piece);
    }
    enum { ROOM = KILN_SHEET_PAGE_LIMIT * KILN_SHEET_PAGE_SIDE * KILN_SHEET_PAGE_SIDE };
    return atlas->texels_kept <= ROOM ||
           job_fail(atlas->job, atlas->path,
                    "has over %d texels in its distinct pictures; split it", ROOM);
}
