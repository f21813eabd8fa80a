// Wavefront OBJ.
#include <string.h>

#include "converters/base/input.h"
#include "converters/base/path.h"
#include "converters/read/model/indexed_faces.h"
#include "converters/read/model/referenced_file.h"
#include "converters/read/model/wavefront.h"
#include "converters/read/model/welder.h"

enum { POSITIONS, UVS, NORMALS, TABLE_COUNT };

static const char *const table_names[TABLE_COUNT] = {"vertex", "texture coordinate", "normal"};

typedef struct {
    size_t count;
    size_t highest_used; // from 1; a face may come before what it names
    unsigned highest_line;
} TableUse;

// An object's faces of one material make a primitive.
typedef struct {
    uint32_t mesh, material;
} GroupKey;

typedef struct {
    Job *job;
    SourceModel *model;
    Statements statements;
    MaterialLibrary library;
    bool has_library, has_objects;
    VertexTables tables;
    TableUse uses[TABLE_COUNT];
    size_t faces;

    const char *object_name;
    uint32_t material; // or MODEL_NONE
    Map mesh_numbers;  // from an object's name
    Welder keys;
    LIST(IndexedFaces) groups; // one for each key
    IndexedFaces *group;       // NULL until the next face
} ObjReader;

#define FAIL(reader, ...)                                                                          \
    job_fail_at((reader)->job, (reader)->model->path, (reader)->statements.line, __VA_ARGS__)

static bool ends_word(char letter) {
    return !letter || is_blank(letter) || letter == '#';
}

// Surveys count metres from the equator, where a float's steps are half a metre. Such a model's
// positions count from its first.
static void add_position(ObjReader *reader, Vector position, const double *colour) {
    const double far = 1e5;
    Arena *arena = reader->job->arena;
    VertexTables *tables = &reader->tables;
    ModelNode *root = &reader->model->nodes.items[0];
    if (!tables->positions.count && vector_length(position) > far) {
        root->local.origin = position;
        root->rest.translation = position;
    }
    while (colour && tables->colours.count < tables->positions.count)
        LIST_PUSH(arena, &tables->colours, (ModelColour){1, 1, 1, 1});
    if (colour)
        LIST_PUSH(arena, &tables->colours,
                  (ModelColour){(float)colour[0], (float)colour[1], (float)colour[2], 1});
    LIST_PUSH(arena, &tables->positions,
              model_vector(vector_subtract(position, root->local.origin)));
}

static bool read_vector(ObjReader *reader, int table, char *text) {
    enum { COLOURED = 6 };
    double numbers[COLOURED] = {0}, spare;
    size_t count = take_numbers(&text, numbers, COLOURED);
    while (count == COLOURED && take_number(&text, &spare)) {
    }
    if (!ends_word(*text)) {
        // Exporters write NaN for a face that has no area. A zero normal stands for the face's own.
        if (table != NORMALS || !(text_find_any_case(text, "nan") || strstr(text, "#IND")))
            return FAIL(reader, "\"%.*s\" is not a finite number",
                        (int)KILN_MIN(strcspn(text, " \t"), 40), text);
        memset(numbers, 0, sizeof numbers);
        count = 3;
    }
    const size_t needed = table == UVS ? 1 : 3;
    if (count < needed)
        return FAIL(reader, "a %s needs %zu number%s, and this has %zu", table_names[table], needed,
                    text_plural(needed), count);
    const ModelVector vector = {(float)numbers[0], (float)numbers[1], (float)numbers[2]};
    if (table == POSITIONS)
        add_position(reader, (Vector){numbers[0], numbers[1], numbers[2]},
                     count == COLOURED ? numbers + 3 : NULL);
    else if (table == UVS)
        LIST_PUSH(reader->job->arena, &reader->tables.uvs, (ModelUv){vector.x, vector.y});
    else
        LIST_PUSH(reader->job->arena, &reader->tables.normals, vector);
    reader->uses[table].count++;
    return true;
}

// Leaves `*index` at 0 if there is none.
static bool read_index(ObjReader *reader, int table, char **text, uint32_t *index) {
    enum { MOST_BEFORE_A_DIGIT = 99999999 };
    char *at = *text;
    const bool backward = *at == '-';
    if (!is_digit(at[backward]))
        return true;
    uint32_t number = 0;
    for (at += backward; is_digit(*at) && number <= MOST_BEFORE_A_DIGIT; at++)
        number = 10 * number + (uint32_t)(*at - '0');
    *text = at;
    TableUse *use = &reader->uses[table];
    if (!number || (backward && number > use->count))
        return FAIL(reader, "%s index %s%u is out of range", table_names[table],
                    backward ? "-" : "", number);
    *index = backward ? (uint32_t)use->count + 1 - number : number;
    if (*index > use->highest_used) {
        use->highest_used = *index;
        use->highest_line = reader->statements.line;
    }
    return true;
}

// A file may come back to an object or a material.
static IndexedFaces *current_group(ObjReader *reader) {
    if (reader->group)
        return reader->group;
    Arena *arena = reader->job->arena;
    SourceModel *model = reader->model;
    const KilnBytes name = text_bytes(reader->object_name);
    if (map_add(arena, &reader->mesh_numbers, name, model->meshes.count)) {
        const uint32_t node =
            model_add_node(arena, model, reader->object_name, 0, IDENTITY_TRANSFORM);
        model->nodes.items[node].mesh = (uint32_t)model->meshes.count;
        LIST_PUSH(arena, &model->meshes, (ModelMesh){.name = reader->object_name});
    }
    const GroupKey key = {(uint32_t)*map_find(&reader->mesh_numbers, name), reader->material};
    const uint32_t number = WELD(arena, &reader->keys, &key);
    if (number == reader->groups.count)
        LIST_PUSH(arena, &reader->groups, (IndexedFaces){.material = reader->material});
    reader->group = &reader->groups.items[number];
    return reader->group;
}

static bool read_face(ObjReader *reader, char *text) {
    Arena *arena = reader->job->arena;
    IndexedFaces *group = current_group(reader);
    const size_t start = group->corners.count;
    while (!ends_word(*text)) {
        uint32_t indices[TABLE_COUNT] = {0};
        for (int table = POSITIONS; table < TABLE_COUNT; table++, text++) {
            if (!read_index(reader, table, &text, &indices[table]))
                return false;
            if (*text != '/' || table == NORMALS)
                break;
        }
        if (!indices[POSITIONS] || !ends_word(*text))
            return FAIL(reader, "a face's corners must be indices, as in \"f 1/4 2/5 3/6\"");
        LIST_PUSH(arena, &group->corners,
                  (IndexedCorner){indices[POSITIONS], indices[UVS], indices[NORMALS]});
        while (is_blank(*text))
            text++;
    }
    const size_t corners = group->corners.count - start;
    // Old Blenders write a loose edge so. On the last line it means that the file is cut short.
    if (corners == 2 && *reader->statements.rest) {
        group->corners.count = start;
        reader->model->lines_and_points++;
        return true;
    }
    if (corners < 3)
        return FAIL(reader, "a face needs 3 corners, and this has %zu", corners);
    LIST_PUSH(arena, &group->starts, (uint32_t)start);
    return ++reader->faces <= MODEL_POLYGON_LIMIT ||
           fail_too_many_faces(reader->job, reader->model->path);
}

// The line names one file, whose name may hold spaces, or several.
static bool read_libraries(ObjReader *reader, const char *text) {
    Job *job = reader->job;
    reader->has_library = true;
    const Texts words = text_words(job->arena, text);
    const char *whole = find_referenced_file(job, reader->model->path, text);
    if (whole)
        return mtl_read(job, whole, &reader->library);
    for (size_t i = 0; i < words.count; i++) {
        const char *found = find_referenced_file(job, reader->model->path, words.items[i]);
        if (!found)
            return FAIL(
                reader,
                "cannot find the material file %s; put it beside the model, or mend this line%s",
                i ? words.items[i] : text, input_accent_hint(text));
        if (!mtl_read(job, found, &reader->library))
            return false;
    }
    return true;
}

// A file that uses materials and names no library may have one of its own name, as Blender allows.
static bool read_unnamed_library(ObjReader *reader) {
    Job *job = reader->job;
    const char *path = reader->model->path;
    if (reader->has_library || !reader->library.entries.count)
        return true;
    const char *found = input_find(job, path_directory(job->arena, path),
                                   path_with_extension(job->arena, path_name(path), "mtl"));
    reader->has_library = found != NULL;
    return !found || mtl_read(job, found, &reader->library);
}

static bool read_statement(ObjReader *reader, const char *key, char *text) {
    Arena *arena = reader->job->arena;
    if (key[0] == 'f' && !key[1])
        return read_face(reader, text);
    if (key[0] == 'v' && !key[1])
        return read_vector(reader, POSITIONS, text);
    if (key[0] == 'v' && (key[1] == 't' || key[1] == 'n') && !key[2])
        return read_vector(reader, key[1] == 't' ? UVS : NORMALS, text);
    if (text_same_any_case(key, "mtllib"))
        return !*text || read_libraries(reader, rest_as_name(text));
    if (text_same_any_case(key, "usemtl"))
        reader->material = (uint32_t)library_number(arena, &reader->library, rest_as_name(text));
    // Where there are objects, groups are only their parts.
    reader->has_objects |= !strcmp(key, "o");
    if (!strcmp(key, reader->has_objects ? "o" : "g"))
        reader->object_name = *text ? text_copy(arena, rest_as_name(text)) : "default";
    reader->model->lines_and_points += !strcmp(key, "l") || !strcmp(key, "p");
    reader->group = NULL;
    return true;
}

// What can be told only once every line is read.
static bool check_whole(const ObjReader *reader) {
    Job *job = reader->job;
    const char *path = reader->model->path;
    for (int i = 0; i < TABLE_COUNT; i++) {
        const TableUse *use = &reader->uses[i];
        if (use->highest_used > use->count)
            return job_fail_at(job, path, use->highest_line,
                               "%s index %zu is out of range: the file has %zu", table_names[i],
                               use->highest_used, use->count);
    }
    if (!reader->faces)
        return job_fail(job, path, "holds no faces; is it an OBJ model?");
    for (size_t i = 0; i < reader->library.entries.count && reader->has_library; i++)
        if (!reader->library.entries.items[i].defined)
            job_warn(job, path,
                     "uses the material \"%s\", which its material file does not define; it will "
                     "be grey",
                     reader->library.entries.items[i].draft.material.name);
    return true;
}

static void add_primitives(ObjReader *reader) {
    Arena *arena = reader->job->arena;
    SourceModel *model = reader->model;
    MaterialLibrary *library = &reader->library;
    LIST_PUSH(arena, &library->entries, (LibraryEntry){.draft = plain_material("default")});
    for (size_t i = 0; i < library->entries.count; i++)
        LIST_PUSH(arena, &model->materials, library->entries.items[i].draft.material);
    const GroupKey *keys = reader->keys.records;
    const size_t coloured = reader->tables.colours.count;
    for (size_t i = 0; i < reader->groups.count; i++) {
        IndexedFaces *group = &reader->groups.items[i];
        group->material = KILN_MIN(group->material, (uint32_t)library->entries.count - 1);
        for (size_t j = 0; coloured && j < group->corners.count; j++) {
            IndexedCorner *corner = &group->corners.items[j];
            corner->colour = corner->position <= coloured ? corner->position : 0;
        }
        mesh_add_primitive(arena, model, &model->meshes.items[keys[i].mesh],
                           indexed_primitive(arena, &reader->tables, group),
                           &library->entries.items[group->material].draft);
    }
}

bool obj_read(Job *job, char *text, SourceModel *model) {
    ObjReader reader = {.job = job,
                        .model = model,
                        .statements = {.rest = text},
                        .object_name = path_stem(job->arena, model->path),
                        .material = MODEL_NONE};
    while ((text = next_statement(&reader.statements))) {
        const char *key = next_word(&text);
        if (!read_statement(&reader, key, text))
            return false;
    }
    if (!read_unnamed_library(&reader) || !check_whole(&reader))
        return false;
    add_primitives(&reader);
    return true;
}
