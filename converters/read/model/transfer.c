// A call and a model as bytes. One walk serves both directions: a structure is copied whole, and
// then what its pointers point at, so that a pointer which has just been read says only whether it
// is NULL.
#include <string.h>

#include "converters/base/stored.h"
#include "converters/read/model/assimp_call.h"
#include "converters/read/model/reader.h"

static void transfer_struct(Transfer *transfer, void *data, size_t size) {
    if (transfer->writer)
        kiln_write_bytes(transfer->writer, data, size);
    else
        read_struct(&transfer->reader, data, size);
}

// Gives where the items now are, which is NULL if they were cut short.
static void *transfer_items(Transfer *transfer, const void *items, size_t count, size_t size) {
    if (items && transfer->writer)
        kiln_write_bytes(transfer->writer, items, count * size);
    if (!items || transfer->writer)
        return (void *)items;
    const KilnBytes bytes = kiln_read_bytes(&transfer->reader, count * size);
    return transfer->reader.overrun ? NULL : arena_copy(transfer->arena, bytes.data, bytes.size);
}

#define TRANSFER_ITEMS(transfer, items, count)                                                     \
    ((items) = transfer_items(transfer, items, count, sizeof *(items)))

#define TRANSFER_LIST(transfer, list)                                                              \
    do {                                                                                           \
        TRANSFER_ITEMS(transfer, (list)->items, (list)->count);                                    \
        (list)->count = (list)->items ? (list)->count : 0;                                         \
        (list)->capacity = (list)->count;                                                          \
    } while (0)

static void transfer_text(Transfer *transfer, const char **text) {
    if (*text && transfer->writer)
        write_string(transfer->writer, *text);
    else if (*text)
        *text = text_copy(transfer->arena, read_string(&transfer->reader));
}

void transfer_call(Transfer *transfer, AssimpCall *call) {
    transfer_struct(transfer, call, sizeof *call);
    transfer_text(transfer, &call->format);
    transfer_text(transfer, &call->extension);
    TRANSFER_ITEMS(transfer, call->model.data, call->model.size);
    TRANSFER_LIST(transfer, &call->others);
    for (size_t i = 0; i < call->others.count; i++) {
        AssimpFile *file = &call->others.items[i];
        transfer_text(transfer, &file->name);
        TRANSFER_ITEMS(transfer, file->bytes.data, file->bytes.size);
    }
}

static void transfer_properties(Transfer *transfer, ModelProperties *properties) {
    TRANSFER_LIST(transfer, properties);
    for (size_t i = 0; i < properties->count; i++) {
        transfer_text(transfer, &properties->items[i].name);
        transfer_text(transfer, &properties->items[i].text);
    }
}

// An image that several materials share is sent once, and stays shared.
typedef struct {
    Map numbers; // from the sender's pointer
    LIST(const uint8_t *) copies;
} SentImages;

static void transfer_image(Transfer *transfer, ImageName *image, SentImages *sent) {
    Arena *arena = transfer->arena;
    transfer_text(transfer, &image->written);
    const uint8_t **data = &image->embedded.data;
    const KilnBytes key = {arena_copy(arena, (const void *)data, sizeof *data), sizeof *data};
    if (map_add(arena, &sent->numbers, key, sent->copies.count))
        LIST_PUSH(arena, &sent->copies, transfer_items(transfer, *data, image->embedded.size, 1));
    *data = sent->copies.items[*map_find(&sent->numbers, key)];
}

static void transfer_mesh(Transfer *transfer, ModelMesh *mesh) {
    transfer_text(transfer, &mesh->name);
    transfer_properties(transfer, &mesh->properties);
    TRANSFER_LIST(transfer, &mesh->primitives);
    for (size_t i = 0; i < mesh->primitives.count; i++) {
        ModelPrimitive *primitive = &mesh->primitives.items[i];
        const size_t count = primitive->vertex_count;
        TRANSFER_ITEMS(transfer, primitive->positions, count);
        TRANSFER_ITEMS(transfer, primitive->normals, count);
        TRANSFER_ITEMS(transfer, primitive->uvs, count);
        TRANSFER_ITEMS(transfer, primitive->colours, count);
        TRANSFER_ITEMS(transfer, primitive->influences, count);
        TRANSFER_ITEMS(transfer, primitive->face_starts, primitive->face_count + (size_t)1);
        TRANSFER_ITEMS(transfer, primitive->indices,
                       primitive_face_start(primitive, primitive->face_count));
    }
}

static void transfer_clip(Transfer *transfer, ModelClip *clip) {
    transfer_text(transfer, &clip->name);
    TRANSFER_LIST(transfer, &clip->channels);
    for (size_t i = 0; i < clip->channels.count; i++) {
        ModelChannel *channel = &clip->channels.items[i];
        TRANSFER_ITEMS(transfer, channel->times, channel->key_count);
        TRANSFER_ITEMS(transfer, channel->values, channel_value_count(channel));
    }
}

void transfer_model(Transfer *transfer, SourceModel *model) {
    transfer_struct(transfer, model, sizeof *model);
    transfer_text(transfer, &model->unmapped);
    TRANSFER_LIST(transfer, &model->nodes);
    for (size_t i = 0; i < model->nodes.count; i++) {
        transfer_text(transfer, &model->nodes.items[i].name);
        transfer_properties(transfer, &model->nodes.items[i].properties);
    }
    TRANSFER_LIST(transfer, &model->meshes);
    for (size_t i = 0; i < model->meshes.count; i++)
        transfer_mesh(transfer, &model->meshes.items[i]);
    TRANSFER_LIST(transfer, &model->materials);
    SentImages sent = {0};
    for (size_t i = 0; i < model->materials.count; i++) {
        ModelMaterial *material = &model->materials.items[i];
        transfer_text(transfer, &material->name);
        transfer_image(transfer, &material->texture, &sent);
        transfer_image(transfer, &material->opacity_map, &sent);
        transfer_properties(transfer, &material->properties);
    }
    TRANSFER_LIST(transfer, &model->skins);
    for (size_t i = 0; i < model->skins.count; i++)
        TRANSFER_LIST(transfer, &model->skins.items[i]);
    TRANSFER_LIST(transfer, &model->lights);
    TRANSFER_LIST(transfer, &model->cameras);
    TRANSFER_LIST(transfer, &model->clips);
    for (size_t i = 0; i < model->clips.count; i++)
        transfer_clip(transfer, &model->clips.items[i]);
}
