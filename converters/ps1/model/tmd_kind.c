// TMDs as the linker sees them.
#include "converters/common/linking/kind.h"
#include "converters/ps1/model/face_packet.h"
#include "converters/ps1/model/preview.h"
#include "converters/ps1/model/tmd_follow.h"
#include "formats/mesh.h"
#include "formats/tmd.h"

static bool measure(Arena *arena, KilnBytes bytes, AssetShape *shape) {
    KilnTmd tmd;
    KilnWriter prepared = arena_writer(arena);
    KilnMeshBuilder builder = {.writer = &prepared};
    if (kiln_tmd_open(bytes, &tmd) != KILN_OK || kiln_mesh_from_tmd(&builder, bytes, -1) != KILN_OK)
        return false;
    shape->prepared_bytes = (uint32_t)prepared.size;
    arena_release(arena, prepared.data);
    size_t triangles = 0;
    for (uint32_t i = 0; i < tmd.object_count; i++) {
        KilnTmdObject object = kiln_tmd_object(&tmd, i);
        for (uint32_t j = 0; j < object.primitive_count; j++) {
            KilnTmdPrimitive primitive;
            if (kiln_tmd_next(&object, &primitive) != KILN_OK)
                return false;
            shape->polygons++;
            shape->packet_bytes += 4 * (1 + kiln_tmd_packet_words(&primitive)); // with its tag
            triangles += primitive.corner_count == 4 ? 2 : 1;
        }
    }
    shape->draw_microseconds = (uint32_t)(1000 * triangle_milliseconds(triangles));
    return true;
}

static AssetPreview preview(Job *job, const PreviewSubject *subject) {
    enum { SIDE = 256 };
    const Image image = model_preview(job->arena, subject->bytes, subject->needed.items,
                                      subject->needed.count, SIDE);
    KilnWriter png = arena_writer(job->arena);
    image_write_png(job->arena, &image, &png);
    return (AssetPreview){.png = kiln_written(&png)};
}

const AssetKind tmd_kind = {.name = "model",
                            .measure = measure,
                            .find_needs = tmd_find_textures,
                            .follow = tmd_follow_textures,
                            .preview = preview};
