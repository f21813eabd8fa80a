// A glTF file's JSON, read so that a member of the wrong kind counts as missing.
#include "converters/read/model/gltf.h"

static double number_or(const cJSON *item, double otherwise) {
    return cJSON_IsNumber(item) && isfinite(item->valuedouble) ? item->valuedouble : otherwise;
}

static size_t size_or(const cJSON *item, size_t otherwise) {
    const double number = number_or(item, -1);
    return number >= 0 ? (size_t)fmin(number, UINT32_MAX) : otherwise;
}

double gltf_number(const cJSON *object, const char *key, double otherwise) {
    return number_or(json_member(object, key), otherwise);
}

size_t gltf_size(const cJSON *object, const char *key, size_t otherwise) {
    return size_or(json_member(object, key), otherwise);
}

const char *gltf_text(const cJSON *object, const char *key, const char *otherwise) {
    const char *text = cJSON_GetStringValue(json_member(object, key));
    return text ? text : otherwise;
}

void gltf_numbers(const cJSON *object, const char *key, double *numbers, size_t most) {
    const cJSON *array = json_member(object, key), *item = array ? array->child : NULL;
    for (size_t i = 0; item && i < most; i++, item = item->next)
        numbers[i] = number_or(item, numbers[i]);
}

GltfTable gltf_table(Arena *arena, const cJSON *array) {
    GltfTable table = {0};
    const cJSON *item;
    cJSON_ArrayForEach(item, array) {
        LIST_PUSH(arena, &table, (GltfRow){.json = item, .number = MODEL_NONE});
    }
    return table;
}

GltfRow *gltf_row(const GltfTable *table, const cJSON *index) {
    const size_t number = size_or(index, SIZE_MAX);
    return number < table->count ? &table->items[number] : NULL;
}

bool gltf_need_row(const Gltf *gltf, const GltfTable *table, const cJSON *index, const char *what,
                   GltfRow **row) {
    *row = gltf_row(table, index);
    return *row || job_fail(gltf->job, gltf->model->path,
                            "has %s index that is missing or out of range; export it again", what);
}

static void add_members(Arena *arena, const cJSON *container, const char *prefix, int depth,
                        ModelProperties *properties) {
    enum { DEEPEST = 8, LONGEST_NAME = 200 };
    size_t position = 0;
    const cJSON *item;
    cJSON_ArrayForEach(item, container) {
        const char *name = item->string
                               ? text_format(arena, "%s%.*s", prefix, LONGEST_NAME, item->string)
                               : text_format(arena, "%s%zu", prefix, position++);
        if (item->child && depth < DEEPEST)
            add_members(arena, item, text_format(arena, "%s.", name), depth + 1, properties);
        else if (cJSON_IsString(item) || cJSON_IsNumber(item) || cJSON_IsBool(item))
            LIST_PUSH(arena, properties,
                      (ModelProperty){.name = name,
                                      .text = cJSON_GetStringValue(item),
                                      .number = number_or(item, cJSON_IsTrue(item))});
    }
}

ModelProperties gltf_properties(Arena *arena, const cJSON *object) {
    ModelProperties properties = {0};
    add_members(arena, json_member(object, "extras"), "", 0, &properties);
    return properties;
}
