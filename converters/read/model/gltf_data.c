// A glTF file's buffers, views and accessors.
#include <meshoptimizer.h>
#include <string.h>

#include "converters/base/base64.h"
#include "converters/base/input.h"
#include "converters/read/model/gltf.h"
#include "converters/read/model/referenced_file.h"

// A componentType.
enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, INT, UNSIGNED_INT, FLOAT };

enum { WIDEST_ITEM = 64 }; // bytes: a MAT4 of floats

static bool fail_damaged(const Gltf *gltf) {
    return job_fail(gltf->job, gltf->model->path,
                    "has an accessor that is damaged or runs outside its buffer; export it again");
}

bool gltf_spend(Gltf *gltf, uint64_t numbers) {
    const uint64_t limit = 200000000;
    gltf->numbers_made += numbers;
    return gltf->numbers_made <= limit ||
           job_fail(gltf->job, gltf->model->path,
                    "its meshes and clips hold more than %u million numbers; simplify it",
                    (unsigned)(limit / 1000000));
}

KilnBytes gltf_data_uri(Arena *arena, const char *uri) {
    const char *comma = text_starts_with(uri, "data:") ? strchr(uri, ',') : NULL;
    return comma ? base64_decode(text_copy(arena, comma + 1)) : (KilnBytes){0};
}

static bool keep(const Gltf *gltf, GltfRow *row, const KilnBytes *bytes) {
    row->read = arena_copy(gltf->job->arena, bytes, sizeof *bytes);
    return true;
}

static bool recall(const GltfRow *row, KilnBytes *bytes) {
    if (row->read)
        *bytes = *(const KilnBytes *)row->read;
    return row->read;
}

bool gltf_buffer(Gltf *gltf, GltfRow *buffer, KilnBytes *bytes) {
    if (recall(buffer, bytes))
        return true;
    const char *uri = gltf_text(buffer->json, "uri", NULL), *path = gltf->model->path;
    if (!uri || text_starts_with(uri, "data:")) {
        *bytes = uri ? gltf_data_uri(gltf->job->arena, uri) : gltf->chunk;
        return keep(gltf, buffer, bytes);
    }
    const char *found = find_referenced_file(gltf->job, path, uri);
    if (!found)
        return job_fail(gltf->job, path,
                        "cannot find %s, which holds its data; put it beside the model", uri);
    return input_bytes(gltf->job, found, bytes) && keep(gltf, buffer, bytes);
}

// What a view, or the extension that compresses it, points at.
static bool buffer_range(Gltf *gltf, const cJSON *range, KilnBytes *bytes) {
    GltfRow *buffer;
    KilnBytes whole;
    if (!gltf_need_row(gltf, &gltf->buffers, json_member(range, "buffer"), "a buffer", &buffer) ||
        !gltf_buffer(gltf, buffer, &whole))
        return false;
    const size_t offset = gltf_size(range, "byteOffset", 0);
    const size_t size = gltf_size(range, "byteLength", 0);
    if (!whole.data || !kiln_has(whole, offset, size))
        return fail_damaged(gltf);
    *bytes = (KilnBytes){whole.data + offset, size};
    return true;
}

// meshoptimizer asserts what the extension's specification requires of the stride.
static bool decode_attributes(uint8_t *items, size_t count, size_t stride, KilnBytes packed,
                              const char *filter) {
    if (!stride || stride % 4 || stride > 256 ||
        meshopt_decodeVertexBuffer(items, count, stride, packed.data, packed.size) != 0)
        return false;
    if (!strcmp(filter, "OCTAHEDRAL") && stride <= 8)
        meshopt_decodeFilterOct(items, count, stride);
    else if (!strcmp(filter, "QUATERNION") && stride == 8)
        meshopt_decodeFilterQuat(items, count, stride);
    else if (!strcmp(filter, "EXPONENTIAL"))
        meshopt_decodeFilterExp(items, count, stride);
    else
        return !strcmp(filter, "NONE");
    return true;
}

static bool decode_indices(uint8_t *items, size_t count, size_t stride, KilnBytes packed,
                           bool triangles) {
    if ((stride != 2 && stride != 4) || (triangles && count % 3))
        return false;
    return (triangles ? meshopt_decodeIndexBuffer : meshopt_decodeIndexSequence)(
               items, count, stride, packed.data, packed.size) == 0;
}

static bool decompress_view(Gltf *gltf, const cJSON *meshopt, KilnBytes *bytes) {
    const size_t count = gltf_size(meshopt, "count", 0);
    const size_t stride = gltf_size(meshopt, "byteStride", 0);
    KilnBytes packed;
    if (!buffer_range(gltf, meshopt, &packed) || !gltf_spend(gltf, (uint64_t)count * stride / 4))
        return false;
    uint8_t *items = arena_alloc(gltf->job->arena, count, stride);
    *bytes = (KilnBytes){items, count * stride};
    const char *mode = gltf_text(meshopt, "mode", "");
    const bool decoded =
        !strcmp(mode, "ATTRIBUTES")
            ? decode_attributes(items, count, stride, packed, gltf_text(meshopt, "filter", "NONE"))
            : decode_indices(items, count, stride, packed, !strcmp(mode, "TRIANGLES"));
    return decoded ||
           job_fail(gltf->job, gltf->model->path,
                    "its meshopt data is damaged, or of a later version than this "
                    "meshoptimizer reads; export it with EXT_meshopt_compression or none");
}

bool gltf_view(Gltf *gltf, const cJSON *index, KilnBytes *bytes) {
    GltfRow *view;
    if (!gltf_need_row(gltf, &gltf->views, index, "a buffer view", &view))
        return false;
    if (recall(view, bytes))
        return true;
    const cJSON *meshopt = gltf_extension(view->json, "EXT_meshopt_compression");
    meshopt = meshopt ? meshopt : gltf_extension(view->json, "KHR_meshopt_compression");
    return (meshopt ? decompress_view(gltf, meshopt, bytes)
                    : buffer_range(gltf, view->json, bytes)) &&
           keep(gltf, view, bytes);
}

static size_t component_size(uint32_t type) {
    static const uint8_t sizes[] = {1, 1, 2, 2, 4, 4, 4};
    return type >= BYTE && type <= FLOAT ? sizes[type - BYTE] : 0;
}

static size_t item_size(const GltfAccessor *accessor) {
    return accessor->width * component_size(accessor->type);
}

// Points an accessor, whose count, width and type are set, at where `place` says.
static bool locate(Gltf *gltf, const cJSON *place, GltfAccessor *accessor) {
    const cJSON *index = json_member(place, "bufferView");
    KilnBytes view;
    if (!gltf_view(gltf, index, &view))
        return false;
    const size_t offset = gltf_size(place, "byteOffset", 0), size = item_size(accessor);
    accessor->stride =
        KILN_MAX(gltf_size(gltf_row(&gltf->views, index)->json, "byteStride", 0), size);
    const uint64_t reach =
        accessor->count ? (uint64_t)(accessor->count - 1) * accessor->stride + size : 0;
    if (!size || reach > view.size || offset > view.size - reach)
        return fail_damaged(gltf);
    accessor->data = view.data + offset;
    return true;
}

static bool apply_sparse(Gltf *gltf, const cJSON *sparse, GltfAccessor *accessor) {
    const cJSON *where = json_member(sparse, "indices");
    const uint32_t count = (uint32_t)gltf_size(sparse, "count", 0);
    GltfAccessor places = {
        .count = count, .width = 1, .type = (uint32_t)gltf_size(where, "componentType", 0)};
    GltfAccessor values = {.count = count, .width = accessor->width, .type = accessor->type};
    if (!locate(gltf, where, &places) || !locate(gltf, json_member(sparse, "values"), &values) ||
        !gltf_spend(gltf, ((uint64_t)accessor->count + count) * accessor->width))
        return false;
    const size_t size = item_size(accessor);
    uint8_t *dense = arena_alloc(gltf->job->arena, accessor->count, size);
    for (size_t i = 0; accessor->stride && i < accessor->count; i++)
        memcpy(dense + i * size, accessor->data + i * accessor->stride, size);
    for (size_t i = 0; i < count; i++) {
        const size_t place = accessor_integer(&places, i);
        if (place >= accessor->count)
            return fail_damaged(gltf);
        memcpy(dense + place * size, values.data + i * values.stride, size);
    }
    accessor->data = dense;
    accessor->stride = size;
    return true;
}

static uint32_t width_of(const char *type) {
    static const struct {
        const char *name;
        uint32_t width;
    } types[] = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    for (size_t i = 0; i < KILN_COUNT(types); i++)
        if (!strcmp(type, types[i].name))
            return types[i].width;
    return 0;
}

bool gltf_accessor(Gltf *gltf, const cJSON *index, GltfAccessor *accessor) {
    static const uint8_t zeros[WIDEST_ITEM]; // the content of an accessor that has no view
    GltfRow *row;
    if (!gltf_need_row(gltf, &gltf->accessors, index, "an accessor", &row))
        return false;
    if (row->read) {
        *accessor = *(const GltfAccessor *)row->read;
        return true;
    }
    const cJSON *json = row->json, *sparse = json_member(json, "sparse");
    *accessor = (GltfAccessor){.data = zeros,
                               .count = (uint32_t)gltf_size(json, "count", 0),
                               .width = width_of(gltf_text(json, "type", "")),
                               .type = (uint32_t)gltf_size(json, "componentType", 0),
                               .normalised = cJSON_IsTrue(json_member(json, "normalized"))};
    if (!item_size(accessor))
        return fail_damaged(gltf);
    if ((json_member(json, "bufferView") && !locate(gltf, json, accessor)) ||
        (sparse && !apply_sparse(gltf, sparse, accessor)))
        return false;
    row->read = arena_copy(gltf->job->arena, accessor, sizeof *accessor);
    return true;
}

uint32_t accessor_integer(const GltfAccessor *accessor, size_t item) {
    const uint8_t *at = accessor->data + item * accessor->stride;
    if (accessor->type >= INT)
        return kiln_le32(at);
    return accessor->type >= SHORT ? kiln_le16(at) : *at;
}

static float component_at(const GltfAccessor *accessor, const uint8_t *item, size_t part) {
    const bool normalised = accessor->normalised;
    switch (accessor->type) {
    case BYTE:
        return normalised ? fmaxf((float)(int8_t)item[part] / INT8_MAX, -1)
                          : (float)(int8_t)item[part];
    case UNSIGNED_BYTE:
        return (float)item[part] / (normalised ? UINT8_MAX : 1);
    case SHORT: {
        const float value = (int16_t)kiln_le16(item + 2 * part);
        return normalised ? fmaxf(value / INT16_MAX, -1) : value;
    }
    case UNSIGNED_SHORT:
        return (float)kiln_le16(item + 2 * part) / (normalised ? UINT16_MAX : 1);
    case FLOAT: {
        const uint32_t bits = kiln_le32(item + 4 * part);
        float value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    default:
        return (float)kiln_le32(item + 4 * part);
    }
}

bool gltf_floats(Gltf *gltf, const cJSON *index, const uint32_t *chosen, size_t count, size_t width,
                 float **floats) {
    GltfAccessor accessor;
    if (!gltf_accessor(gltf, index, &accessor) || !gltf_spend(gltf, (uint64_t)count * width))
        return false;
    float *to = arena_resize(gltf->job->arena, NULL, count, width * sizeof *to);
    *floats = to;
    // As exporters nearly always store them.
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && accessor.type == FLOAT &&
        accessor.stride == width * sizeof *to && accessor.width == width && !chosen && count &&
        count <= accessor.count) {
        memcpy(to, accessor.data, count * accessor.stride);
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        const size_t item = chosen ? chosen[i] : i;
        if (item >= accessor.count)
            return fail_damaged(gltf);
        for (size_t part = 0; part < width; part++)
            *to++ = part < accessor.width
                        ? component_at(&accessor, accessor.data + item * accessor.stride, part)
                        : 1;
    }
    return true;
}
