// Sony's RSD, the Net Yaroze's source format. It names a PLY file of polygons, a MAT file of their
// looks, and TIMs. All three are text, in the console's axes and units. The layout follows the
// notes on RSD in github.com/ChrisRx/psxsdk.
#include <stdlib.h>
#include <string.h>

#include "converters/base/input.h"
#include "converters/base/path.h"
#include "converters/read/image/image.h"
#include "converters/read/model/indexed_faces.h"
#include "converters/read/model/referenced_file.h"
#include "converters/read/model/wavefront.h"
#include "converters/read/model/welder.h"
#include "formats/vector.h"

enum { TEXTURE_LIMIT = 1024 };
enum { TRIANGLE, QUAD, LINE, SPRITE };                           // a polygon's kind
enum { UNLIT = 1, TWO_SIDED = 2, BLENDED = 4, BLEND_SHIFT = 3 }; // a MAT entry's flags

typedef struct {
    const char *path;
    Statements statements;
} RsdFile;

typedef struct {
    ImageName name;
    unsigned size[2]; // 0 until it has been read
} RsdTexture;

// A line of the MAT file.
typedef struct {
    uint32_t flags, texture; // the second is MODEL_NONE if it has none
    bool smooth;
    uint32_t uvs, colours[4]; // in the tables: the first of four UVs, and each corner's colour
} RsdLook;

typedef struct {
    uint32_t kind, vertices[4], normals[4];
    uint32_t look; // plus one; 0 if it has none
} RsdPolygon;

typedef struct {
    Job *job;
    SourceModel *model;
    RsdFile ply, mat;
    LIST(RsdTexture) textures;
    VertexTables tables;
    LIST(RsdPolygon) polygons;
    LIST(RsdLook) looks;
    uint64_t assignments; // of looks to polygons
    bool brightens;
} RsdReader;

#define FAIL(reader, file, ...)                                                                    \
    job_fail_at((reader)->job, (file)->path, (file)->statements.line, __VA_ARGS__)

// DOS editors end a file with Ctrl-Z.
static char *next_line(RsdFile *file) {
    char *text = next_statement(&file->statements);
    return text && *text != '\x1A' ? rest_as_name(text) : NULL;
}

static bool read_mark(const RsdReader *reader, RsdFile *file, const char *mark) {
    const char *text = next_line(file);
    return (text && text_order_any_case(text, mark, strlen(mark)) == 0) ||
           FAIL(reader, file, "does not start with %s, so it is not Sony's %s format", mark,
                mark + 1);
}

static bool open_named(const RsdReader *reader, const RsdFile *rsd, const char *written,
                       const char *mark, RsdFile *file) {
    *file = (RsdFile){.path = find_referenced_file(reader->job, rsd->path, written)};
    if (!file->path)
        return FAIL(reader, rsd, "cannot find %s; put it beside this file, or mend this line",
                    written);
    return input_text(reader->job, file->path, &file->statements.rest) &&
           read_mark(reader, file, mark);
}

static bool name_texture(RsdReader *reader, const RsdFile *rsd, const char *index,
                         const char *written) {
    const unsigned long number = strtoul(index, NULL, 10);
    if (number >= TEXTURE_LIMIT)
        return FAIL(reader, rsd, "has more than %d textures", TEXTURE_LIMIT);
    while (reader->textures.count <= number)
        LIST_PUSH(reader->job->arena, &reader->textures, (RsdTexture){0});
    reader->textures.items[number].name =
        (ImageName){.written = written, .named_in = rsd->path, .line = rsd->statements.line};
    return true;
}

static bool read_names(RsdReader *reader, RsdFile *rsd) {
    Arena *arena = reader->job->arena;
    for (char *text; (text = next_line(rsd));) {
        const char *key = text_trimmed(arena, text_cut(&text, "="));
        const char *value = text ? text_trimmed(arena, text) : "";
        if ((text_same_any_case(key, "PLY") && !reader->ply.path &&
             !open_named(reader, rsd, value, "@PLY", &reader->ply)) ||
            (text_same_any_case(key, "MAT") && !reader->mat.path &&
             !open_named(reader, rsd, value, "@MAT", &reader->mat)) ||
            (text_order_any_case(key, "TEX[", 4) == 0 &&
             !name_texture(reader, rsd, key + 4, value)))
            return false;
    }
    return (reader->ply.path && reader->mat.path) ||
           job_fail(reader->job, rsd->path,
                    "needs a line PLY= and a line MAT=, which name its other files");
}

// --- PLY

static bool read_row(const RsdReader *reader, RsdFile *file, const char *what, double *numbers,
                     size_t needed, size_t most) {
    char *text = next_line(file);
    if (!text)
        return job_fail(reader->job, file->path, "is cut short, where %s should be", what);
    return take_numbers(&text, numbers, most) >= needed ||
           FAIL(reader, file, "%s needs %zu finite number%s", what, needed, text_plural(needed));
}

static bool is_index(double number, size_t count) {
    return number >= 0 && number < (double)count;
}

static bool read_polygon(RsdReader *reader) {
    double numbers[9] = {0};
    if (!read_row(reader, &reader->ply, "a polygon", numbers, 3, KILN_COUNT(numbers)))
        return false;
    if (!is_index(numbers[0], SPRITE + 1))
        return FAIL(reader, &reader->ply, "a polygon's kind must be from 0 to %d", SPRITE);
    RsdPolygon polygon = {.kind = (uint32_t)numbers[0]};
    for (size_t i = 0; polygon.kind <= QUAD && i < 3 + polygon.kind; i++) {
        const size_t normals = reader->tables.normals.count;
        if (!is_index(numbers[1 + i], reader->tables.positions.count))
            return FAIL(reader, &reader->ply, "vertex index %.0f is out of range: the file has %zu",
                        numbers[1 + i], reader->tables.positions.count);
        polygon.vertices[i] = (uint32_t)numbers[1 + i] + 1;
        // Exporters write any number for a normal that is not used.
        polygon.normals[i] = is_index(numbers[5 + i], normals) ? (uint32_t)numbers[5 + i] + 1 : 0;
    }
    LIST_PUSH(reader->job->arena, &reader->polygons, polygon);
    return true;
}

static bool read_vector(RsdReader *reader, const char *what, ModelVector *vector) {
    double at[3];
    if (!read_row(reader, &reader->ply, what, at, 3, 3))
        return false;
    *vector = model_vector((Vector){at[0], -at[1], -at[2]});
    return true;
}

static bool read_ply(RsdReader *reader) {
    Arena *arena = reader->job->arena;
    VertexTables *tables = &reader->tables;
    double counts[3];
    if (!read_row(reader, &reader->ply, "the line of counts", counts, 3, 3))
        return false;
    if (counts[2] > MODEL_POLYGON_LIMIT)
        return fail_too_many_faces(reader->job, reader->ply.path);
    for (ModelVector vector; (double)tables->positions.count < counts[0];) {
        if (!read_vector(reader, "a vertex", &vector))
            return false;
        LIST_PUSH(arena, &tables->positions, vector);
    }
    for (ModelVector vector; (double)tables->normals.count < counts[1];) {
        if (!read_vector(reader, "a normal", &vector))
            return false;
        LIST_PUSH(arena, &tables->normals, vector);
    }
    while ((double)reader->polygons.count < counts[2])
        if (!read_polygon(reader))
            return false;
    return true;
}

// --- MAT

// One that is missing is reported later, with all the others.
static bool measure_texture(const RsdReader *reader, RsdTexture *texture) {
    Job *job = reader->job;
    const char *path = find_referenced_file(job, texture->name.named_in, texture->name.written);
    Image image = {.width = 1, .height = 1};
    if (path && !image_load(job, path, &image))
        return false;
    texture->size[0] = image.width;
    texture->size[1] = image.height;
    image_release(job->arena, &image);
    return true;
}

// `numbers` are the texture's, and then a texel for each of four corners.
static bool add_uvs(RsdReader *reader, const double *numbers, RsdLook *look) {
    if (!is_index(numbers[0], reader->textures.count) ||
        !reader->textures.items[(size_t)numbers[0]].name.written)
        return FAIL(reader, &reader->mat,
                    "uses texture %.0f, for which the RSD file has no line TEX[%.0f]=", numbers[0],
                    numbers[0]);
    look->texture = (uint32_t)numbers[0];
    RsdTexture *texture = &reader->textures.items[look->texture];
    if (!texture->size[0] && !measure_texture(reader, texture))
        return false;
    look->uvs = (uint32_t)reader->tables.uvs.count + 1;
    for (size_t i = 0; i < 4; i++) {
        float middle[2];
        for (size_t axis = 0; axis < 2; axis++) {
            const double size = texture->size[axis];
            middle[axis] =
                (float)((KILN_CLAMP(numbers[1 + 2 * i + axis], 0, size - 1) + 0.5) / size);
        }
        LIST_PUSH(reader->job->arena, &reader->tables.uvs, (ModelUv){middle[0], middle[1]});
    }
    return true;
}

// A texture is unchanged by 128, and a lit one takes no colour.
static void add_colours(RsdReader *reader, const double *numbers, bool for_each_corner,
                        RsdLook *look) {
    const bool textured = look->texture != MODEL_NONE;
    const double full = textured ? 128 : 255;
    for (size_t i = 0; i < 4 && (!textured || look->flags & UNLIT); i++) {
        const double *rgb = numbers + (for_each_corner ? 3 * i : 0);
        reader->brightens |= fmax(rgb[0], fmax(rgb[1], rgb[2])) > full + 4;
        LIST_PUSH(reader->job->arena, &reader->tables.colours,
                  (ModelColour){(float)fmin(rgb[0] / full, 1), (float)fmin(rgb[1] / full, 1),
                                (float)fmin(rgb[2] / full, 1), 1});
        look->colours[i] = (uint32_t)reader->tables.colours.count;
    }
}

// "5", "0-3" or "2,4,6".
static bool give_last_look(RsdReader *reader, char *list) {
    for (const char *piece; (piece = text_cut(&list, ","));) {
        char *end;
        const unsigned long first = strtoul(piece, &end, 10);
        const unsigned long last = *end == '-' ? strtoul(end + 1, &end, 10) : first;
        if (!is_digit(*piece) || *end || first > last || last >= reader->polygons.count)
            return FAIL(reader, &reader->mat, "\"%.40s\" names no polygons: the PLY file has %zu",
                        piece, reader->polygons.count);
        reader->assignments += last - first + 1;
        if (reader->assignments > (uint64_t)16 * MODEL_POLYGON_LIMIT)
            return FAIL(reader, &reader->mat, "names the same polygons over and over");
        for (size_t i = first; i <= last; i++)
            reader->polygons.items[i].look = (uint32_t)reader->looks.count;
    }
    return true;
}

static bool read_look(RsdReader *reader, char *text) {
    enum { TEXTURE_NUMBERS = 9, FOR_A_TRIANGLE = 7 };
    char *polygons = next_word(&text);
    RsdLook look = {.flags = (uint32_t)strtoul(next_word(&text), NULL, 16) & 0x1F,
                    .texture = MODEL_NONE};
    look.smooth = text_same_any_case(next_word(&text), "G");
    const char *type = next_word(&text);
    if (!text_in_list(type, "C G T D H"))
        return FAIL(reader, &reader->mat,
                    "a material's type must be C, G, T, D or H, and this is \"%.40s\"", type);
    const bool textured = text_in_list(type, "T D H"), graded = text_in_list(type, "G H");
    const size_t colours_at = textured ? TEXTURE_NUMBERS : 0;
    const size_t needed = text_in_list(type, "T") ? FOR_A_TRIANGLE : colours_at + (graded ? 9 : 3);
    double numbers[TEXTURE_NUMBERS + 12] = {0};
    if (take_numbers(&text, numbers, KILN_COUNT(numbers)) < needed)
        return FAIL(reader, &reader->mat, "a material of type %s needs %zu numbers", type, needed);
    if (textured && !add_uvs(reader, numbers, &look))
        return false;
    if (!text_in_list(type, "T"))
        add_colours(reader, numbers + colours_at, graded, &look);
    LIST_PUSH(reader->job->arena, &reader->looks, look);
    return give_last_look(reader, polygons);
}

static bool read_mat(RsdReader *reader) {
    double count;
    if (!read_row(reader, &reader->mat, "the count of materials", &count, 1, 1))
        return false;
    for (char *text; (text = next_line(&reader->mat));)
        if (!read_look(reader, text))
            return false;
    size_t bare = 0;
    for (size_t i = 0; i < reader->polygons.count; i++)
        bare += !reader->polygons.items[i].look;
    if (bare && (double)reader->looks.count < count)
        return job_fail(reader->job, reader->mat.path,
                        "is cut short: it has %zu of its %.0f materials", reader->looks.count,
                        count);
    if (bare)
        job_warn(reader->job, reader->mat.path,
                 "has no material for %zu polygon%s, which will be white", bare, text_plural(bare));
    if (reader->brightens)
        job_warn(reader->job, reader->mat.path,
                 "its tints over 128 would brighten a texture, and are lowered to that; brighten "
                 "the TIM");
    return true;
}

// --- The model

typedef struct {
    uint32_t flags, texture;
} MaterialKey;

// A blended polygon's texels say themselves which of them blend.
static MaterialDraft material_for(const RsdReader *reader, MaterialKey key) {
    const bool textured = key.texture != MODEL_NONE, blended = key.flags & BLENDED;
    return (MaterialDraft){.material = {.name = "material",
                                        .colour = {1, 1, 1, blended && !textured ? 0.5 : 1},
                                        .unlit = key.flags & UNLIT,
                                        .two_sided = key.flags & TWO_SIDED,
                                        .alpha = blended ? MODEL_BLEND : MODEL_MASK,
                                        .alpha_cutoff = 0.5,
                                        .blend_mode = blended ? key.flags >> BLEND_SHIFT : 0,
                                        .texture = textured
                                                       ? reader->textures.items[key.texture].name
                                                       : (ImageName){0}},
                           .uv_matrix = {{1, 0, 0}, {0, 1, 0}}};
}

static void add_polygon(Arena *arena, const RsdPolygon *polygon, const RsdLook *look,
                        IndexedFaces *faces) {
    static const uint32_t ring[4] = {1, 0, 2, 3}; // anticlockwise, from a clockwise Z
    LIST_PUSH(arena, &faces->starts, (uint32_t)faces->corners.count);
    for (const uint32_t *i = ring; i < ring + 3 + polygon->kind; i++)
        LIST_PUSH(arena, &faces->corners,
                  (IndexedCorner){.position = polygon->vertices[*i],
                                  .uv = look->uvs ? look->uvs + *i : 0,
                                  .normal = polygon->normals[look->smooth ? *i : 0],
                                  .colour = look->colours[*i]});
}

static void add_mesh(RsdReader *reader) {
    Arena *arena = reader->job->arena;
    SourceModel *model = reader->model;
    Welder keys = {0};
    LIST(IndexedFaces) groups = {0};
    for (size_t i = 0; i < reader->polygons.count; i++) {
        const RsdPolygon *polygon = &reader->polygons.items[i];
        model->lines_and_points += polygon->kind > QUAD;
        if (polygon->kind > QUAD)
            continue;
        const RsdLook look = polygon->look ? reader->looks.items[polygon->look - 1]
                                           : (RsdLook){.texture = MODEL_NONE};
        const MaterialKey key = {look.flags, look.texture};
        const uint32_t number = WELD(arena, &keys, &key);
        if (number >= groups.count)
            LIST_PUSH(arena, &groups, (IndexedFaces){.material = number});
        add_polygon(arena, polygon, &look, &groups.items[number]);
    }
    ModelMesh mesh = {.name = path_stem(arena, model->path)};
    for (size_t i = 0; i < groups.count; i++) {
        const MaterialDraft draft = material_for(reader, ((const MaterialKey *)keys.records)[i]);
        LIST_PUSH(arena, &model->materials, draft.material);
        mesh_add_primitive(arena, model, &mesh,
                           indexed_primitive(arena, &reader->tables, &groups.items[i]), &draft);
    }
    LIST_PUSH(arena, &model->meshes, mesh);
    const uint32_t node = model_add_node(arena, model, mesh.name, 0, IDENTITY_TRANSFORM);
    model->nodes.items[node].mesh = 0;
}

bool rsd_read(Job *job, char *text, SourceModel *model) {
    RsdReader reader = {.job = job, .model = model};
    RsdFile rsd = {.path = model->path};
    rsd.statements.rest = text;
    model->metres = 1.0 / KILN_METRE;
    if (!read_mark(&reader, &rsd, "@RSD") || !read_names(&reader, &rsd) || !read_ply(&reader) ||
        !read_mat(&reader))
        return false;
    add_mesh(&reader);
    return true;
}
