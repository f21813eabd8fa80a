// glTF 2.0 and GLB: the container, the version and the extensions.
#include "converters/read/model/gltf.h"

#include <stdlib.h>
#include <string.h>

#include "converters/base/json.h"
#include "converters/read/model/assimp_call.h"

#define DRACO "KHR_draco_mesh_compression"

static bool is_required(const Gltf *gltf, const char *name) {
    const cJSON *item;
    cJSON_ArrayForEach(item, json_member(gltf->root, "extensionsRequired")) {
        if (cJSON_IsString(item) && !strcmp(item->valuestring, name))
            return true;
    }
    return false;
}

bool gltf_fail_extension(const Gltf *gltf, const char *name) {
    return job_fail(gltf->job, gltf->model->path,
                    "needs the extension %s, which Kiln does not read; export it without", name);
}

static bool check_extensions(const Gltf *gltf) {
    const cJSON *item;
    cJSON_ArrayForEach(item, json_member(gltf->root, "extensionsRequired")) {
        const char *name = cJSON_GetStringValue(item);
        if (name && !text_starts_with(name, "KHR_materials_") &&
            !text_in_list(name, "KHR_mesh_quantization KHR_texture_transform KHR_lights_punctual "
                                "KHR_node_visibility KHR_xmp_json_ld EXT_mesh_gpu_instancing "
                                "EXT_meshopt_compression KHR_meshopt_compression " DRACO))
            return gltf_fail_extension(gltf, name);
    }
    return true;
}

// Assimp reads no file of its own accord, so it is handed the buffers.
static bool read_through_assimp(Gltf *gltf, KilnBytes file, const char *format) {
    AssimpCall call = {.format = format,
                       .extension = kiln_has_text(file, 0, "glTF") ? "glb" : "gltf",
                       .model = file};
    for (size_t i = 0; i < gltf->buffers.count; i++) {
        GltfRow *buffer = &gltf->buffers.items[i];
        AssimpFile other = {.name = gltf_text(buffer->json, "uri", "data:")};
        if (text_starts_with(other.name, "data:"))
            continue;
        if (!gltf_buffer(gltf, buffer, &other.bytes))
            return false;
        LIST_PUSH(gltf->job->arena, &call.others, other);
    }
    return assimp_read(gltf->job, &call, gltf->model);
}

static bool fail_version(const Gltf *gltf, const char *version) {
    return job_fail(
        gltf->job, gltf->model->path,
        "is glTF version %.20s, and the newest that Kiln reads is 2.0; export it as that", version);
}

// Gives the JSON. Version 1 has only that chunk's length and type, and then its binary part.
static bool split_chunks(Gltf *gltf, KilnBytes file, KilnBytes *json) {
    enum { BINARY_CHUNK = 0x004E4942 };
    KilnReader reader = kiln_reader(file);
    kiln_read_le32(&reader); // "glTF"
    const uint32_t version = kiln_read_le32(&reader);
    if (version > 2)
        return fail_version(gltf, text_format(gltf->job->arena, "%u", version));
    kiln_read_le32(&reader); // the file's length
    const uint32_t json_size = kiln_read_le32(&reader);
    kiln_read_le32(&reader);
    *json = kiln_read_bytes(&reader, json_size);
    kiln_read_bytes(&reader, KILN_MIN(-json_size % 4, kiln_reader_left(&reader)));
    while (version == 2 && !gltf->chunk.data && !reader.overrun && kiln_reader_left(&reader) >= 8) {
        const uint32_t size = kiln_read_le32(&reader), type = kiln_read_le32(&reader);
        const KilnBytes chunk = kiln_read_bytes(&reader, size);
        gltf->chunk = type == BINARY_CHUNK ? chunk : gltf->chunk;
    }
    return !reader.overrun || job_fail(gltf->job, gltf->model->path, "is cut short");
}

static void make_tables(Gltf *gltf) {
    const struct {
        GltfTable *table;
        const char *key;
    } tables[] = {{&gltf->buffers, "buffers"},     {&gltf->views, "bufferViews"},
                  {&gltf->accessors, "accessors"}, {&gltf->images, "images"},
                  {&gltf->samplers, "samplers"},   {&gltf->textures, "textures"},
                  {&gltf->materials, "materials"}, {&gltf->meshes, "meshes"},
                  {&gltf->skins, "skins"},         {&gltf->cameras, "cameras"},
                  {&gltf->nodes, "nodes"}};
    Arena *arena = gltf->job->arena;
    for (size_t i = 0; i < KILN_COUNT(tables); i++)
        *tables[i].table = gltf_table(arena, json_member(gltf->root, tables[i].key));
    gltf->lights =
        gltf_table(arena, json_member(gltf_extension(gltf->root, "KHR_lights_punctual"), "lights"));
}

bool gltf_read(Job *job, KilnBytes file, SourceModel *model) {
    Gltf gltf = {.job = job, .model = model, .default_material = {.number = MODEL_NONE}};
    KilnBytes json = file;
    if ((kiln_has_text(file, 0, "glTF") && !split_chunks(&gltf, file, &json)) ||
        !json_parse(job, model->path, text_from_bytes(job->arena, json), &gltf.root))
        return false;
    const cJSON *asset = json_member(gltf.root, "asset");
    if (!asset)
        return job_fail(job, model->path, "is JSON, but not glTF: it has no \"asset\"");
    const char *version = gltf_text(asset, "minVersion", NULL);
    if (version && strcmp(version, "2.0") > 0)
        return fail_version(&gltf, version);
    version = gltf_text(asset, "version", gltf_number(asset, "version", 1) < 2 ? "1" : "2");
    const long major = strtol(version, NULL, 10);
    if (major > 2)
        return fail_version(&gltf, version);

    make_tables(&gltf);
    if (major < 2)
        return read_through_assimp(&gltf, file, "glTF 1");
    if (!check_extensions(&gltf))
        return false;
    if (is_required(&gltf, DRACO))
        return read_through_assimp(&gltf, file, "glTF with Draco compression");
    return gltf_scene(&gltf) && gltf_clips(&gltf);
}
