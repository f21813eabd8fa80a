#include "converters/ps1/model/scanned.h"

#include "converters/base/stored.h"

static void write_part(KilnWriter *writer, const void *data, size_t size) {
    kiln_write_le64(writer, size);
    kiln_write_bytes(writer, data, size);
}

void scanned_write(KilnWriter *writer, const ScannedModel *scene) {
    kiln_write_bytes(writer, &scene->totals, sizeof scene->totals);
    kiln_write_le64(writer, scene->images.count);
    for (size_t i = 0; i < scene->images.count; i++) {
        const ModelImage *image = &scene->images.items[i];
        write_string(writer, image->path ? image->path : "");
        write_string(writer, image->name);
        write_part(writer, image->embedded.data, image->embedded.size);
        kiln_write_bytes(writer, &image->use, sizeof image->use);
    }
    write_part(writer, scene->materials, scene->material_count * sizeof(ScannedMaterial));
    kiln_write_le64(writer, scene->objects.count);
    for (size_t i = 0; i < scene->objects.count; i++) {
        const ScannedObject *object = &scene->objects.items[i];
        write_string(writer, object->name);
        kiln_write_bytes(writer, &object->pivot, sizeof object->pivot);
        write_part(writer, object->corners.data, object->corners.size);
        write_part(writer, object->faces.data, object->faces.size);
    }
}

static KilnBytes read_part(KilnReader *reader) {
    return kiln_read_bytes(reader, kiln_read_le64(reader));
}

static bool fail_damaged(Job *job, const char *path) {
    return job_fail(job, path, "was read into a scene that is now damaged; convert it again");
}

bool scanned_read(Job *job, const char *path, KilnBytes bytes, ScannedModel *scene) {
    Arena *arena = job->arena;
    KilnReader reader = kiln_reader(bytes);
    *scene = (ScannedModel){0};
    read_struct(&reader, &scene->totals, sizeof scene->totals);
    LIST(ModelImage) images = {0};
    for (uint64_t left = kiln_read_le64(&reader); left && !reader.overrun; left--) {
        const char *image_path = read_string(&reader);
        ModelImage image = {.path = *image_path ? image_path : NULL};
        image.name = read_string(&reader);
        image.embedded = read_part(&reader);
        read_struct(&reader, &image.use, sizeof image.use);
        LIST_PUSH(arena, &images, image);
    }
    scene->images = (ModelImages){images.items, images.count};
    const KilnBytes materials = read_part(&reader);
    scene->materials = arena_copy(arena, materials.data, materials.size);
    scene->material_count = materials.size / sizeof(ScannedMaterial);
    for (uint64_t left = kiln_read_le64(&reader); left && !reader.overrun; left--) {
        ScannedObject object = {.name = read_string(&reader)};
        read_struct(&reader, &object.pivot, sizeof object.pivot);
        object.corners = read_part(&reader);
        object.faces = read_part(&reader);
        LIST_PUSH(arena, &scene->objects, object);
    }
    for (size_t i = 0; i < scene->material_count; i++)
        if (scene->materials[i].image != NO_IMAGE && scene->materials[i].image >= images.count)
            return fail_damaged(job, path);
    return !reader.overrun || fail_damaged(job, path);
}

bool scanned_mesh(Job *job, const char *path, const ScannedModel *scene,
                  const ScannedObject *object, Mesh *mesh) {
    const size_t face_count = object->faces.size / sizeof(Face);
    // The welder has no slots, and makes them only if a corner is added.
    *mesh = (Mesh){
        .arena = job->arena,
        .corners = {.records = arena_copy(job->arena, object->corners.data, object->corners.size),
                    .count = (uint32_t)(object->corners.size / sizeof(Corner))},
        .faces = {arena_copy(job->arena, object->faces.data, object->faces.size), face_count,
                  face_count}};
    for (const Face *face = mesh->faces.items; face < mesh->faces.items + face_count; face++)
        for (unsigned i = 0; i < face_sides(face); i++)
            if (face->corners[i] >= mesh->corners.count || face->material >= scene->material_count)
                return fail_damaged(job, path);
    return true;
}

bool model_images(Job *job, const char *path, KilnBytes scene, ModelImages *images) {
    ScannedModel read;
    const bool valid = scanned_read(job, path, scene, &read);
    *images = read.images;
    return valid;
}
