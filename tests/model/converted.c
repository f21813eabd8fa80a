#include "tests/model/converted.h"

#include "converters/base/tool.h"
#include "converters/ps1/model/model_options.h"
#include "tests/support/unit.h"

extern const Tool tmd_tool;

void add_text(Job *job, const char *path, const char *text) {
    memory_job_add(job, path, text_bytes(text));
}

void add_png(Job *job, const char *path, const Image *image) {
    KilnWriter png = arena_writer(job->arena);
    image_write_png(job->arena, image, &png);
    memory_job_add(job, path, kiln_written(&png));
}

void add_map(Job *job, unsigned width, unsigned height) {
    const Image image = image_new(job->arena, width, height);
    for (unsigned i = 0; i < image_area(&image); i++)
        image.pixels[i] = (Rgba){channel_widen(i & 31, 5), channel_widen(i >> 5 & 31, 5),
                                 channel_widen(i >> 10, 5), 255};
    add_png(job, "map.png", &image);
    add_text(job, "map.mtl", "newmtl map\nmap_Kd map.png\n");
}

unsigned map_pixel(uint16_t texel) {
    return texel & 0x7FFFU;
}

static void upload(uint16_t *vram, const KilnTimBlock *block) {
    for (size_t y = 0; y < block->height; y++)
        for (size_t x = 0; x < block->width; x++)
            vram[(block->y + y) * KILN_VRAM_WIDTH + block->x + x] =
                kiln_le16(block->data + 2 * (y * block->width + x));
}

static Vector source_axes(const uint8_t *table, uint16_t index) {
    const KilnTmdVector at = kiln_tmd_vector(table, index);
    return (Vector){at.x, -at.y, -at.z};
}

static void add_triangles(Arena *arena, Converted *converted, const KilnTmdObject *object,
                          const KilnTmdPrimitive *primitive) {
    static const unsigned halves[2][3] = {{0, 2, 1}, {1, 2, 3}};
    for (unsigned half = 0; half + 2 < primitive->corner_count; half++) {
        Triangle triangle = {.primitive = *primitive};
        for (unsigned i = 0; i < 3; i++) {
            const unsigned corner = halves[half][i];
            triangle.corners[i] = source_axes(object->vertices, primitive->vertices[corner]);
            if (kiln_tmd_is_lit(primitive))
                triangle.normals[i] =
                    vector_scale(source_axes(object->normals, primitive->normals[corner]),
                                 1.0 / KILN_TMD_NORMAL_LENGTH);
            triangle.uvs[i][0] = primitive->uvs[corner] & 0xFFU;
            triangle.uvs[i][1] = primitive->uvs[corner] >> 8U;
        }
        LIST_PUSH(arena, &converted->triangles, triangle);
    }
}

static bool run(Job *job, const char *path, const ModelSettings *settings,
                const TextureSettings *textures) {
    TextureSettings deep = TEXTURE_DEFAULTS;
    deep.tim.image.bpp = 16;
    job->outputs.count = job->messages.count = 0;
    const Request request = {.inputs = {&path, 1}, .output = "out.tmd", .effort = EFFORT_FAST};
    return tmd_tool.run(job, &request, &(TmdSettings){*settings, textures ? *textures : deep});
}

bool refused(Job *job, const char *path, ModelSettings settings, const char *part) {
    return !run(job, path, &settings, NULL) && memory_job_said(job, part);
}

Converted convert(Job *job, const char *path, ModelSettings settings,
                  const TextureSettings *textures) {
    if (!run(job, path, &settings, textures))
        fail_msg("%s", job->messages.items[job->messages.count - 1].text);
    Converted converted = {.tim_count = job->outputs.count - 1};
    const size_t cells = converted.tim_count ? KILN_VRAM_WIDTH * KILN_VRAM_HEIGHT : 0;
    converted.vram = ARENA_NEW(job->arena, uint16_t, cells);
    memset(converted.vram, VRAM_FILLER, cells * sizeof(uint16_t));
    for (size_t i = converted.tim_count; i > 0; i--) {
        assert_int_equal(
            kiln_tim_view(kiln_written(&job->outputs.items[i]->kept), &converted.first_tim),
            KILN_OK);
        assert_true(kiln_tim_in_one_page(&converted.first_tim));
        upload(converted.vram, &converted.first_tim.pixels);
        upload(converted.vram, &converted.first_tim.clut);
    }
    assert_int_equal(kiln_tmd_open(memory_job_output(job, "out.tmd"), &converted.tmd), KILN_OK);
    for (uint32_t number = 0; number < converted.tmd.object_count; number++) {
        KilnTmdObject object = kiln_tmd_object(&converted.tmd, number);
        for (uint32_t i = 0; i < object.primitive_count; i++, converted.polygons++) {
            KilnTmdPrimitive primitive;
            assert_int_equal(kiln_tmd_next(&object, &primitive), KILN_OK);
            assert_true(settings.all_packets || !kiln_tmd_yaroze_objection(&primitive));
            add_triangles(job->arena, &converted, &object, &primitive);
        }
    }
    return converted;
}

static Vector normal_of(const Triangle *triangle) {
    return triangle_normal(triangle->corners[0], triangle->corners[1], triangle->corners[2]);
}

double converted_area(const Converted *converted) {
    double area = 0;
    for (size_t i = 0; i < converted->triangles.count; i++)
        area += vector_length(normal_of(&converted->triangles.items[i])) / 2;
    return area;
}

static double weight_of(const Triangle *triangle, int corner, Vector point) {
    const Vector whole = normal_of(triangle);
    return vector_dot(triangle_normal(point, triangle->corners[(corner + 1) % 3],
                                      triangle->corners[(corner + 2) % 3]),
                      whole) /
           vector_dot(whole, whole);
}

const Triangle *triangle_at(const Converted *converted, Vector point, Vector normal) {
    const double slack = -0.002; // rounding folds the surface a little at each edge
    for (size_t i = 0; i < converted->triangles.count; i++) {
        const Triangle *triangle = &converted->triangles.items[i];
        const Vector facing = vector_unit(normal_of(triangle));
        if (vector_dot(facing, normal) > 0 &&
            fabs(vector_dot(facing, vector_subtract(point, triangle->corners[0]))) < 2 &&
            weight_of(triangle, 0, point) > slack && weight_of(triangle, 1, point) > slack &&
            weight_of(triangle, 2, point) > slack)
            return triangle;
    }
    return NULL;
}

uint16_t texel_at(const Converted *converted, const Triangle *triangle, Vector point) {
    double exact[2] = {0.5, 0.5};
    for (int corner = 0; corner < 3; corner++)
        for (int axis = 0; axis < 2; axis++)
            exact[axis] += weight_of(triangle, corner, point) * triangle->uvs[corner][axis];
    const unsigned u = (unsigned)exact[0], v = (unsigned)exact[1];
    const unsigned page = triangle->primitive.page, clut = triangle->primitive.clut;
    const unsigned bits = 4U << (page >> 7 & 3), per_cell = 16 / bits;
    const uint16_t cell =
        converted
            ->vram[((page >> 4 & 1) * 256 + v) * KILN_VRAM_WIDTH + (page & 15) * 64 + u / per_cell];
    const unsigned index = (unsigned)cell >> u % per_cell * bits & ((1U << bits) - 1);
    return bits == 16 ? cell
                      : converted->vram[(clut >> 6) * KILN_VRAM_WIDTH + (clut & 63) * 16 + index];
}

bool is_watertight(Arena *arena, const Converted *converted) {
    Welder edges = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < converted->triangles.count; i++) {
            const Vector *corners = converted->triangles.items[i].corners;
            for (int from = 0; from < 3; from++) {
                const KilnTmdVector a = round_position(corners[from]),
                                    b = round_position(corners[(from + 1) % 3]);
                const KilnTmdVector edge[2] = {pass ? b : a, pass ? a : b};
                if (!pass)
                    WELD(arena, &edges, &edge);
                else if (WELDED(&edges, &edge) == NOT_WELDED)
                    return false;
            }
        }
    }
    return true;
}
