#include "converters/ps1/model/gltf.h"

#include <math.h>
#include <string.h>

#include "converters/base/base64.h"
#include "converters/base/input.h"
#include "converters/base/json.h"
#include "converters/read/model/referenced_file.h"

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, FLOAT = 5126 }; // a componentType

// One of the file's arrays, by index: cJSON's own are linked lists.
typedef LIST(cJSON *) Table;

typedef struct {
    Job *job;
    const char *path;
    cJSON *root;
    Table accessors, views, buffers;
    KilnBytes chunk;
    KilnBytes *contents; // of each buffer, once it is read
    KilnWriter floats;   // which become one more buffer
} Gltf;

static cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static size_t whole_number(const cJSON *item, size_t otherwise) {
    const double number = cJSON_GetNumberValue(item);
    return number >= 0 && number <= UINT32_MAX ? (size_t)number : otherwise;
}

static void set_number(cJSON *object, const char *key, size_t number) {
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    cJSON_AddNumberToObject(object, key, (double)number);
}

static Table table_of(const Gltf *gltf, const char *key) {
    Table table = {0};
    cJSON *item;
    cJSON_ArrayForEach(item, member(gltf->root, key)) {
        LIST_PUSH(gltf->job->arena, &table, item);
    }
    return table;
}

// NULL if `index` names nothing.
static cJSON *row(const Table *table, const cJSON *index) {
    const size_t number = whole_number(index, SIZE_MAX);
    return number < table->count ? table->items[number] : NULL;
}

static bool check_extensions(const Gltf *gltf) {
    const cJSON *item;
    cJSON_ArrayForEach(item, member(gltf->root, "extensionsRequired")) {
        const char *name = cJSON_GetStringValue(item);
        if (name && !text_starts_with(name, "KHR_materials_") &&
            !text_in_list(name, "KHR_mesh_quantization KHR_texture_transform KHR_lights_punctual "
                                "KHR_draco_mesh_compression"))
            return job_fail(gltf->job, gltf->path,
                            "needs the extension %s, which Kiln does not read; export it without",
                            name);
    }
    return true;
}

static bool fail_damaged(const Gltf *gltf) {
    return job_fail(gltf->job, gltf->path,
                    "has an accessor that is damaged or runs outside its buffer; export it again");
}

static bool read_buffer(const Gltf *gltf, const cJSON *index, KilnBytes *bytes) {
    const cJSON *buffer = row(&gltf->buffers, index);
    if (!buffer)
        return fail_damaged(gltf);
    KilnBytes *content = &gltf->contents[whole_number(index, 0)];
    const char *uri = cJSON_GetStringValue(member(buffer, "uri"));
    if (!uri) {
        *content = gltf->chunk;
    } else if (!content->data && text_starts_with(uri, "data:") && strchr(uri, ',')) {
        *content = base64_decode(text_copy(gltf->job->arena, strchr(uri, ',') + 1));
    } else if (!content->data) {
        const char *found = find_referenced_file(gltf->job, gltf->path, uri);
        if (!found)
            return fail_without_data(gltf->job, gltf->path, uri);
        if (!input_bytes(gltf->job, found, content))
            return false;
    }
    *bytes = *content;
    return true;
}

static void add_float(Gltf *gltf, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    kiln_write_le32(&gltf->floats, bits);
}

// Points an accessor at the floats that have been added since `start`.
static void point_at_floats(Gltf *gltf, cJSON *accessor, size_t start) {
    cJSON *view = json_append_object(member(gltf->root, "bufferViews"));
    set_number(view, "buffer", gltf->buffers.count);
    set_number(view, "byteOffset", start);
    set_number(view, "byteLength", gltf->floats.size - start);
    set_number(accessor, "bufferView", gltf->views.count);
    set_number(accessor, "byteOffset", 0);
    set_number(accessor, "componentType", FLOAT);
    cJSON_DeleteItemFromObjectCaseSensitive(accessor, "normalized");
    LIST_PUSH(gltf->job->arena, &gltf->views, view);
}

static float component_at(const uint8_t *at, size_t type, bool normalised) {
    static const float ranges[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX};
    const int value = type == BYTE            ? (int8_t)*at
                      : type == UNSIGNED_BYTE ? *at
                      : type == SHORT         ? (int16_t)kiln_le16(at)
                                              : kiln_le16(at);
    return normalised ? fmaxf((float)value / ranges[type - BYTE], -1) : (float)value;
}

static bool widen_accessor(Gltf *gltf, cJSON *accessor, size_t width) {
    const size_t type = whole_number(member(accessor, "componentType"), FLOAT);
    if (type < BYTE || type > UNSIGNED_SHORT)
        return true;
    const cJSON *view = row(&gltf->views, member(accessor, "bufferView"));
    if (!view || member(accessor, "sparse"))
        return job_fail(gltf->job, gltf->path,
                        "has a quantised mesh that is also compressed or sparse; export it plain");
    KilnBytes buffer;
    if (!read_buffer(gltf, member(view, "buffer"), &buffer))
        return false;
    const size_t size = type >= SHORT ? 2 : 1, count = whole_number(member(accessor, "count"), 0);
    const size_t stride = KILN_MAX(whole_number(member(view, "byteStride"), 0), width * size);
    const size_t first = whole_number(member(view, "byteOffset"), 0) +
                         whole_number(member(accessor, "byteOffset"), 0);
    if (!count || !kiln_has(buffer, first, (count - 1) * stride + width * size))
        return fail_damaged(gltf);
    const bool normalised = cJSON_IsTrue(member(accessor, "normalized"));
    const size_t start = gltf->floats.size;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < width; j++)
            add_float(gltf,
                      component_at(buffer.data + first + i * stride + j * size, type, normalised));
    point_at_floats(gltf, accessor, start);
    return true;
}

static bool widen_primitive(Gltf *gltf, const cJSON *primitive) {
    static const struct {
        const char *name;
        size_t width;
    } kinds[] = {{"POSITION", 3}, {"NORMAL", 3}, {"TEXCOORD_", 2}, {"WEIGHTS_", 4}};
    const cJSON *attribute;
    cJSON_ArrayForEach(attribute, member(primitive, "attributes")) {
        for (size_t i = 0; i < KILN_COUNT(kinds); i++)
            if (attribute->string && text_starts_with(attribute->string, kinds[i].name) &&
                !widen_accessor(gltf, row(&gltf->accessors, attribute), kinds[i].width))
                return false;
    }
    return true;
}

// Matrices that are left out stand for the identity.
static void add_bind_matrices(Gltf *gltf, cJSON *skin) {
    enum { SIDE = 4 };
    const size_t joints = (size_t)cJSON_GetArraySize(member(skin, "joints"));
    if (member(skin, "inverseBindMatrices") || !joints)
        return;
    const size_t start = gltf->floats.size;
    for (size_t i = 0; i < joints * SIDE * SIDE; i++)
        add_float(gltf, i % SIDE == i / SIDE % SIDE ? 1 : 0);
    cJSON *accessor = json_append_object(member(gltf->root, "accessors"));
    cJSON_AddStringToObject(accessor, "type", "MAT4");
    set_number(accessor, "count", joints);
    point_at_floats(gltf, accessor, start);
    set_number(skin, "inverseBindMatrices", gltf->accessors.count);
    LIST_PUSH(gltf->job->arena, &gltf->accessors, accessor);
}

static bool add_floats(Gltf *gltf) {
    gltf->accessors = table_of(gltf, "accessors");
    gltf->views = table_of(gltf, "bufferViews");
    gltf->buffers = table_of(gltf, "buffers");
    if (!gltf->accessors.count || !gltf->views.count || !gltf->buffers.count)
        return true;
    gltf->contents = ARENA_NEW(gltf->job->arena, KilnBytes, gltf->buffers.count);
    cJSON *mesh, *primitive, *skin;
    cJSON_ArrayForEach(mesh, member(gltf->root, "meshes")) {
        cJSON_ArrayForEach(primitive, member(mesh, "primitives")) {
            if (!widen_primitive(gltf, primitive))
                return false;
        }
    }
    cJSON_ArrayForEach(skin, member(gltf->root, "skins")) {
        add_bind_matrices(gltf, skin);
    }
    return true;
}

// Gives the JSON of either kind of file.
static KilnBytes split_chunks(KilnBytes file, KilnBytes *binary) {
    enum { HEADER_BYTES = 12 };
    if (!kiln_has_text(file, 0, "glTF"))
        return file;
    KilnReader reader = kiln_reader(file);
    kiln_read_bytes(&reader, HEADER_BYTES);
    KilnBytes chunks[2];
    for (size_t i = 0; i < KILN_COUNT(chunks); i++) {
        const uint32_t size = kiln_read_le32(&reader);
        kiln_read_le32(&reader); // its type
        chunks[i] = kiln_read_bytes(&reader, size);
    }
    *binary = chunks[1];
    return chunks[0];
}

static void delete_tree(void *root) {
    cJSON_Delete(root);
}

bool gltf_restate(Job *job, const char *path, KilnBytes file, RestatedGltf *restated) {
    Gltf gltf = {job, path, .floats = arena_writer(job->arena)};
    const KilnBytes json = split_chunks(file, &gltf.chunk);
    *restated = (RestatedGltf){0};
    // Most files have none of these, and are spared a second parse.
    if (!bytes_hold(json, "extensionsRequired") && !bytes_hold(json, "normalized") &&
        !bytes_hold(json, "skins"))
        return true;
    gltf.root = cJSON_ParseWithLength((const char *)json.data, json.size);
    arena_defer(job->arena, delete_tree, gltf.root);
    if (!check_extensions(&gltf) || !add_floats(&gltf))
        return false;
    if (!gltf.floats.size)
        return true;

    if (gltf.chunk.size && !member(gltf.buffers.items[0], "uri"))
        cJSON_AddStringToObject(gltf.buffers.items[0], "uri", GLTF_CHUNK_NAME);
    cJSON *buffer = json_append_object(member(gltf.root, "buffers"));
    cJSON_AddStringToObject(buffer, "uri", GLTF_FLOATS_NAME);
    set_number(buffer, "byteLength", gltf.floats.size);
    char *text = cJSON_PrintUnformatted(gltf.root);
    if (!text)
        arena_exhausted(job->arena);
    arena_defer(job->arena, cJSON_free, text);
    *restated = (RestatedGltf){text_bytes(text), gltf.chunk, kiln_written(&gltf.floats)};
    return true;
}
