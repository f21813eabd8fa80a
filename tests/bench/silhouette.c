// silhouette WHOLE.kac REDUCED.kac TIM [OUT.png]: draws both actors about 100 pixels tall from
// eight sides. It prints how far their silhouettes overlap, as shared pixels over those of either,
// and the percentage of shared pixels in which some channel differs by over 48 of 255.
#include <stdio.h>
#include <stdlib.h>

#include "converters/base/maths.h"
#include "converters/ps1/actor/actor.h"
#include "converters/ps1/model/preview.h"

enum { HEADINGS = 8, TALL = 100, CLEARLY = 48 };

static KilnBytes load(Arena *arena, const char *path) {
    KilnWriter all = arena_writer(arena);
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(1);
    }
    uint8_t piece[1 << 16];
    for (size_t size; (size = fread(piece, 1, sizeof piece, file));)
        kiln_write_bytes(&all, piece, size);
    fclose(file);
    return kiln_written(&all);
}

static void turn_table(const uint8_t *table, uint32_t count, double angle) {
    for (uint32_t i = 0; i < count; i++) {
        const KilnTmdVector at = kiln_tmd_vector(table, i);
        uint8_t *stored = (uint8_t *)table + (size_t)i * KILN_TMD_VECTOR_BYTES;
        kiln_put_le16(stored,
                      (uint16_t)round_unit(at.x * exact_cos(angle) - at.z * exact_sin(angle)));
        kiln_put_le16(stored + 4,
                      (uint16_t)round_unit(at.x * exact_sin(angle) + at.z * exact_cos(angle)));
    }
}

static void add_views(Arena *arena, const char *path, KilnTmd *views) {
    KilnActor actor;
    if (kiln_actor_open(load(arena, path), &actor) != KILN_OK)
        exit(1);
    for (int heading = 0; heading < HEADINGS; heading++) {
        views[heading] = actor_pose_tmd(arena, &actor, 0, NULL, 0, NULL);
        for (uint32_t i = 0; i < views[heading].object_count; i++) {
            const KilnTmdObject object = kiln_tmd_object(&views[heading], i);
            turn_table(object.vertices, object.vertex_count, 2 * PI * heading / HEADINGS);
            turn_table(object.normals, object.normal_count, 2 * PI * heading / HEADINGS);
        }
    }
}

// Of the first view.
static unsigned rows_covered(const Image *strip) {
    unsigned rows = 0;
    for (size_t y = 0; y < strip->height; y++) {
        bool covered = false;
        for (size_t x = 0; x < strip->height; x++)
            covered |= strip->pixels[y * strip->width + x].a >= 128;
        rows += covered;
    }
    return KILN_MAX(rows, 1);
}

int main(int count, char **words) {
    if (count < 4) {
        fputs("usage: silhouette WHOLE.kac REDUCED.kac TIM [OUT.png]\n", stderr);
        return 2;
    }
    Arena arena = {0};
    KilnTmd views[2 * HEADINGS];
    add_views(&arena, words[1], views);
    add_views(&arena, words[2], views + HEADINGS);
    const KilnBytes tim = load(&arena, words[3]);
    Image strip = models_preview(&arena, views, KILN_COUNT(views), &tim, 1, TALL);
    strip = models_preview(&arena, views, KILN_COUNT(views), &tim, 1,
                           TALL * TALL / rows_covered(&strip));
    double both = 0, either = 0, wrong = 0;
    for (size_t i = 0; i < image_area(&strip); i++) {
        if (i % strip.width >= strip.width / 2)
            continue;
        const Rgba a = strip.pixels[i], b = strip.pixels[i + strip.width / 2];
        const bool shared = a.a >= 128 && b.a >= 128;
        either += a.a >= 128 || b.a >= 128;
        both += shared;
        wrong +=
            shared && KILN_MAX(abs(a.r - b.r), KILN_MAX(abs(a.g - b.g), abs(a.b - b.b))) > CLEARLY;
    }
    printf("%.4f %.2f\n", both / either, 100 * wrong / both);
    FILE *picture = count > 4 ? fopen(words[4], "wb") : NULL;
    if (picture) {
        KilnWriter png = arena_writer(&arena);
        image_write_png(&arena, &strip, &png);
        fwrite(png.data, 1, png.size, picture);
        fclose(picture);
    }
    arena_free(&arena);
    return 0;
}
