// Tells a model's format, and calls its reader.
#include <stdlib.h>
#include <string.h>

#include "converters/base/input.h"
#include "converters/base/path.h"
#include "converters/read/model/assimp_call.h"
#include "converters/read/model/reader.h"

typedef struct {
    const char *extensions;
    const char *magic; // that starts a binary file
    const char *mark;  // that lies near the start of a text file
    bool (*read)(Job *job, const Source *source, bool binary, SourceModel *model);
} ModelFormat;

static bool bytes_or_text(Job *job, const Source *source, bool binary, KilnBytes *bytes) {
    if (binary)
        return source_bytes(job, source, bytes);
    char *text;
    if (!source_text(job, source, &text))
        return false;
    *bytes = text_bytes(text);
    return true;
}

static bool read_gltf(Job *job, const Source *source, bool binary, SourceModel *model) {
    KilnBytes bytes;
    return bytes_or_text(job, source, binary, &bytes) && gltf_read(job, bytes, model);
}

static unsigned long fbx_version(KilnBytes file, bool binary) {
    enum { BINARY_VERSION_AT = 23 };
    static const char key[] = "FBXVersion:";
    if (binary)
        return kiln_has(file, BINARY_VERSION_AT, 4) ? kiln_le32(file.data + BINARY_VERSION_AT) : 0;
    const uint8_t *found = bytes_find(file, text_bytes(key));
    return found ? strtoul((const char *)found + strlen(key), NULL, 10) : 0;
}

static bool read_fbx(Job *job, const Source *source, bool binary, SourceModel *model) {
    enum { OLDEST_VERSION = 7100 };
    AssimpCall call = {.format = "FBX", .extension = "fbx"};
    if (!bytes_or_text(job, source, binary, &call.model))
        return false;
    const unsigned long version = fbx_version(call.model, binary);
    if (version && version < OLDEST_VERSION)
        return job_fail(job, source->path,
                        "is FBX version %lu.%lu, and the oldest that Kiln reads is 7.1 (FBX 2011); "
                        "export it as a newer one, or as glTF",
                        version / 1000, version / 100 % 10);
    return assimp_read(job, &call, model);
}

static bool read_collada(Job *job, const Source *source, bool binary, SourceModel *model) {
    AssimpCall call = {.format = "COLLADA", .extension = "dae"};
    return bytes_or_text(job, source, binary, &call.model) && assimp_read(job, &call, model);
}

// ZBrush and some others end the file with a zero byte, and perhaps a line's end after it.
static bool read_obj(Job *job, const Source *source, bool binary, SourceModel *model) {
    (void)binary;
    uint8_t first, tail[16];
    const size_t count = KILN_MIN(source->size, sizeof tail);
    if (!source_read(job, source, 0, &first, 1) ||
        !source_read(job, source, source->size - count, tail, count))
        return false;
    const bool wide = first == 0xFF || first == 0xFE; // UTF-16, whose zeros belong to it
    Source trimmed = *source;
    for (size_t back = 1; !wide && back <= count && strchr("\r\n", tail[count - back]); back++)
        trimmed.size = tail[count - back] ? trimmed.size : source->size - back;
    char *text;
    if (!source_text(job, &trimmed, &text) || !obj_read(job, text, model))
        return false;
    arena_release(job->arena, text);
    return true;
}

static bool read_rsd(Job *job, const Source *source, bool binary, SourceModel *model) {
    (void)binary;
    char *text;
    return source_text(job, source, &text) && rsd_read(job, text, model);
}

// The last takes whatever else comes on standard input.
static const ModelFormat formats[] = {
    {.extensions = "dae", .mark = "<COLLADA", .read = read_collada},
    {.extensions = "fbx", .magic = "Kaydara FBX", .mark = "FBXHeaderExtension", .read = read_fbx},
    {.extensions = "gltf glb", .magic = "glTF", .mark = "{", .read = read_gltf},
    {.extensions = "rsd", .mark = "@RSD", .read = read_rsd},
    {.extensions = "obj", .mark = "", .read = read_obj},
};

// By content where that is certain, then by name, and for standard input by likelihood.
static bool read_source(Job *job, const Source *source, SourceModel *model) {
    uint8_t buffer[1024];
    const KilnBytes head = {buffer, KILN_MIN(source->size, sizeof buffer)};
    if (!source_read(job, source, 0, buffer, head.size))
        return false;
    if (!head.size)
        return job_fail(job, source->path, "is empty");
    const ModelFormat *const end = formats + KILN_COUNT(formats);
    for (const ModelFormat *format = formats; format < end; format++)
        if (format->magic && kiln_has_text(head, 0, format->magic))
            return format->read(job, source, true, model);
    const bool piped = strcmp(source->path, "-") == 0;
    for (const ModelFormat *format = formats; format < end; format++)
        if (piped ? !*format->mark || bytes_hold(head, format->mark)
                  : path_has_extension(source->path, format->extensions))
            return format->read(job, source, false, model);
    return job_fail(job, source->path,
                    "is not a model that Kiln reads; export it as OBJ, glTF, COLLADA or FBX");
}

bool model_read(Job *job, const char *path, UpAxis up, SourceModel *model) {
    const Transform from_z_up = {.x = {1, 0, 0}, .y = {0, 0, -1}, .z = {0, 1, 0}};
    *model = (SourceModel){.path = path, .metres = 1};
    model_add_node(job->arena, model, "", MODEL_NONE, IDENTITY_TRANSFORM);
    Source source;
    if (!source_open(job, path, &source) || !read_source(job, &source, model))
        return false;
    ModelNode *root = &model->nodes.items[0];
    if (up == UP_Z) {
        root->local = transform_compose(&from_z_up, root->local);
        root->rest = trs_from_transform(&root->local);
    }
    if (!model_finish(job, model))
        return false;
    if (model->lines_and_points)
        job_warn(job, path, "its lines and points (%zu) are left out; only faces are converted",
                 model->lines_and_points);
    if (model->unmapped)
        job_warn(job, path,
                 "has a mesh with no UVs, which cannot show the texture of \"%s\"; unwrap it",
                 model->unmapped);
    return true;
}

const ModelProperty *model_property(const ModelProperties *properties, const char *name) {
    for (size_t i = 0; i < properties->count; i++)
        if (text_same_any_case(properties->items[i].name, name))
            return &properties->items[i];
    return NULL;
}
