#include "converters/ps1/model/obj_export.h"

#include "converters/base/path.h"
#include "converters/reduce/mesh/mesh.h"

// What makes a material of its own.
typedef struct {
    uint32_t picture; // plus one; 0 for none
    uint32_t colour;
    uint32_t unlit, blended;
} Look;

typedef struct {
    Arena *arena;
    const TmdLegend *legend;
    TmdTextures *textures;
    KilnWriter text;
    Welder looks;
    uint32_t look; // the one in force
    bool coloured; // every vertex, because some readers allow no mixture
    size_t vertex_count, uv_count, normal_count;
    size_t first_vertex, first_normal; // of the object
    Vector origin;                     // likewise
} Exporter;

enum { WHITE = 0xFFFFFF };

static void write_vector(KilnWriter *text, const char *key, Vector vector, double unit) {
    write_format(text, "%s %.11g %.11g %.11g", key, vector.x / unit, (0 - vector.y) / unit,
                 (0 - vector.z) / unit);
}

static void write_colour(KilnWriter *text, uint32_t colour, double full) {
    write_format(text, " %.4g %.4g %.4g", fmin((colour & 0xFF) / full, 1),
                 fmin((colour >> 8 & 0xFF) / full, 1), fmin((colour >> 16) / full, 1));
}

static size_t add_vertex(Exporter *exporter, KilnTmdVector vertex, uint32_t colour, double full) {
    write_vector(&exporter->text, "v", vector_add(vector_from(vertex), exporter->origin),
                 exporter->legend->units_per_metre);
    if (exporter->coloured)
        write_colour(&exporter->text, colour, full);
    kiln_write_text(&exporter->text, "\n");
    return ++exporter->vertex_count;
}

// OBJ has no colour for a corner, so such a primitive gets coloured vertices of its own.
static bool needs_vertex_colours(const KilnTmdPrimitive *primitive) {
    const uint32_t plain = primitive->mode & KILN_TMD_TEXTURED ? KILN_TMD_NEUTRAL_TINT * 0x010101
                                                               : primitive->colours[0];
    for (unsigned i = 0; i < primitive->corner_count; i++)
        if (primitive->colours[i] != plain)
            return true;
    return false;
}

static void begin_object(Exporter *exporter, const KilnTmdObject *object, uint32_t number) {
    const char *const *names = exporter->legend->object_names;
    if (names)
        write_format(&exporter->text, "o %s\n", text_printable(exporter->arena, names[number]));
    else
        write_format(&exporter->text, "o object%u\n", number);
    const KilnVector *origins = exporter->legend->object_origins;
    if (origins)
        exporter->origin = (Vector){origins[number].x, origins[number].y, origins[number].z};
    exporter->first_vertex = exporter->vertex_count + 1;
    exporter->first_normal = exporter->normal_count + 1;
    for (uint32_t i = 0; i < object->vertex_count; i++)
        add_vertex(exporter, kiln_tmd_vector(object->vertices, i), WHITE, 255);
    for (uint32_t i = 0; i < object->normal_count; i++, exporter->normal_count++) {
        write_vector(&exporter->text, "vn", vector_from(kiln_tmd_vector(object->normals, i)),
                     KILN_TMD_NORMAL_LENGTH);
        kiln_write_text(&exporter->text, "\n");
    }
}

static void add_primitive(Exporter *exporter, const KilnTmdObject *object,
                          const KilnTmdPrimitive *primitive) {
    // From the GPU's clockwise Z to an anticlockwise ring, by the number of corners.
    static const unsigned rings[5][4] = {[2] = {0, 1}, [3] = {1, 0, 2}, [4] = {1, 0, 2, 3}};
    static const char *const keys[5] = {[1] = "p", [2] = "l", [3] = "f", [4] = "f"};
    KilnWriter *text = &exporter->text;
    const unsigned corners = primitive->corner_count;
    const bool textured = primitive->mode & KILN_TMD_TEXTURED, lit = kiln_tmd_is_lit(primitive);
    const bool own_vertices = needs_vertex_colours(primitive);
    TexelOrigin origin = {0};
    const bool mapped = corners >= 3 && tmd_textures_find(exporter->textures, primitive, &origin);
    const Look look = {.picture = mapped ? (uint32_t)origin.picture + 1 : 0,
                       .colour = textured || own_vertices ? WHITE : primitive->colours[0],
                       .unlit = !lit,
                       .blended = (primitive->mode & KILN_TMD_BLENDED) != 0};
    const uint32_t number = WELD(exporter->arena, &exporter->looks, &look);
    if (number != exporter->look)
        write_format(text, "usemtl material%u\n", number);
    exporter->look = number;

    size_t vertices[4] = {0};
    for (unsigned i = 0; i < corners; i++) {
        vertices[i] =
            own_vertices
                ? add_vertex(exporter, kiln_tmd_vector(object->vertices, primitive->vertices[i]),
                             primitive->colours[i], textured ? KILN_TMD_NEUTRAL_TINT : 255)
                : exporter->first_vertex + primitive->vertices[i];
        if (!mapped)
            continue;
        const Image *image = &exporter->textures->pictures.items[origin.picture].image;
        write_format(text, "vt %.6g %.6g\n",
                     ((primitive->uvs[i] & 0xFF) - origin.left + 0.5) / image->width,
                     1 - ((primitive->uvs[i] >> 8) - origin.top + 0.5) / image->height);
    }
    for (unsigned side = 0; side < (corners >= 3 && primitive->flags & KILN_TMD_TWO_SIDED ? 2 : 1);
         side++) {
        kiln_write_text(text, keys[corners]);
        for (unsigned step = 0; step < corners; step++) {
            const unsigned i = rings[corners][side ? (corners - step) % corners : step];
            write_format(text, " %zu%s", vertices[i], mapped || (lit && !side) ? "/" : "");
            if (mapped)
                write_format(text, "%zu", exporter->uv_count + i + 1);
            if (lit && !side)
                write_format(text, "/%zu", exporter->first_normal + primitive->normals[i]);
        }
        kiln_write_text(text, "\n");
    }
    exporter->uv_count += mapped ? corners : 0;
}

static const char *picture_path(Arena *arena, const char *output, size_t picture) {
    return path_with_extension(arena, output, text_format(arena, "texture%zu.png", picture));
}

static const char *name_in_text(Arena *arena, const char *path) {
    return text_printable(arena, path_name(path));
}

static bool write_materials(Job *job, const Exporter *exporter, const char *output) {
    Arena *arena = job->arena;
    KilnWriter text = arena_writer(arena);
    for (uint32_t i = 0; i < exporter->looks.count; i++) {
        const Look *look = (const Look *)exporter->looks.records + i;
        write_format(&text, "newmtl material%u\nKd", i);
        write_colour(&text, look->colour, 255);
        write_format(&text, "\nd %s\nillum %d\n", look->blended ? "0.5" : "1", !look->unlit);
        if (look->picture)
            write_format(&text, "map_Kd %s\n",
                         name_in_text(arena, picture_path(arena, output, look->picture - 1)));
        kiln_write_text(&text, "\n");
    }
    if (!output_bytes(job, path_with_extension(arena, output, "mtl"), kiln_written(&text)))
        return false;
    for (size_t i = 0; i < exporter->textures->pictures.count; i++) {
        const TimPicture *picture = &exporter->textures->pictures.items[i];
        const Image solid = tim_to_image(arena, &exporter->textures->tims.items[picture->tim],
                                         picture->palette, 255);
        if (!image_output_png(job, picture_path(arena, output, i), &solid))
            return false;
    }
    return true;
}

bool obj_export(Job *job, const KilnTmd *tmd, const TmdLegend *legend, TmdTextures *textures,
                const char *output) {
    const bool alone = strcmp(output, "-") == 0;
    Exporter exporter = {.arena = job->arena,
                         .legend = legend,
                         .textures = textures,
                         .text = arena_writer(job->arena),
                         .look = NOT_WELDED};
    for (TmdWalk walk = {.tmd = tmd}; tmd_walk(&walk);)
        exporter.coloured |= needs_vertex_colours(&walk.primitive);
    write_format(&exporter.text, "# One metre is %g units.\n", legend->units_per_metre);
    if (!alone)
        write_format(&exporter.text, "mtllib %s\n",
                     name_in_text(job->arena, path_with_extension(job->arena, output, "mtl")));
    uint32_t objects_written = 0;
    for (TmdWalk walk = {.tmd = tmd}; tmd_walk(&walk); objects_written = walk.objects_begun) {
        if (walk.objects_begun != objects_written)
            begin_object(&exporter, &walk.object, walk.objects_begun - 1);
        add_primitive(&exporter, &walk.object, &walk.primitive);
    }
    return output_bytes(job, output, kiln_written(&exporter.text)) &&
           (alone || write_materials(job, &exporter, output));
}
