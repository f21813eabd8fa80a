#include "tests/target/ps1/plain.h"

#include "runtime/ps1/gte.h"
#include "runtime/ps1/mesh.h"

PlainModel plain_prepare(KilnBytes file, KilnMemory *memory) {
    KilnTmd tmd;
    KILN_MUST(kiln_tmd_open(file, &tmd));
    KilnTmdObject object = kiln_tmd_object(&tmd, 0);
    PlainModel model = {(const uint32_t *)object.vertices, (const uint32_t *)object.normals,
                        .count = object.primitive_count};
    model.triangles = kiln_take(memory, model.count * sizeof *model.triangles);
    model.packets = kiln_take(memory, model.count * GT3_WORDS * 4);
    for (size_t i = 0; i < model.count; i++) {
        KilnTmdPrimitive triangle;
        KILN_MUST(kiln_tmd_next(&object, &triangle));
        const uint16_t attributes[3] = {triangle.clut, triangle.page, 0};
        for (size_t corner = 0; corner < 3; corner++) {
            model.triangles[i].vertices[corner] = triangle.vertices[corner];
            model.triangles[i].normals[corner] = triangle.normals[corner];
            model.packets[i * GT3_WORDS + 3 + 3 * corner] =
                pair(triangle.uvs[corner], attributes[corner]);
        }
    }
    return model;
}

static inline void load_vectors(const uint32_t *table, const uint16_t indices[3]) {
    const uint32_t *const a = table + 2 * indices[0], *const b = table + 2 * indices[1];
    const uint32_t *const c = table + 2 * indices[2];
    GTE_LOAD(GTE_VXY0, a[0]);
    GTE_LOAD(GTE_VZ0, a[1]);
    GTE_LOAD(GTE_VXY1, b[0]);
    GTE_LOAD(GTE_VZ1, b[1]);
    GTE_LOAD(GTE_VXY2, c[0]);
    GTE_LOAD(GTE_VZ2, c[1]);
}

bool plain_place(const KilnPose *pose) {
    Drawing drawing;
    if (!kiln_place(&drawing, pose, INT16_MAX, 0))
        return false;
    kiln_load_view(&drawing.placing.view);
    kiln_load_lights(&drawing.placing.lights);
    return true;
}

void plain_draw(const PlainModel *model) {
    const PlainModel copy = *model;
    uint32_t *const slots = kiln_frame.slots;
    const uint32_t last_slot = kiln_frame.slot_count - 1;
    GTE_SET(GTE_RGBC, gpu_word(GT3_MODE, NEUTRAL_TINT));
    for (size_t i = 0; i < copy.count; i++) {
        uint32_t *const packet = copy.packets + i * GT3_WORDS;
        volatile int32_t flag, area;
        volatile uint32_t depth;
        load_vectors(copy.vertices, copy.triangles[i].vertices);
        GTE_RUN(GTE_RTPT);
        flag = GTE_READ("cfc2", GTE_FLAG);
        if (flag < 0)
            continue;
        GTE_RUN(GTE_NCLIP);
        GTE_STORE(GTE_MAC0, area);
        if (area <= 0)
            continue;
        GTE_STORE(GTE_SXY0, packet[2]);
        GTE_STORE(GTE_SXY1, packet[5]);
        GTE_STORE(GTE_SXY2, packet[8]);
        GTE_RUN(GTE_AVSZ3);
        GTE_STORE(GTE_OTZ, depth);
        const uint32_t unclamped = depth, slot = KILN_MIN(unclamped, last_slot);
        load_vectors(copy.normals, copy.triangles[i].normals);
        GTE_RUN(GTE_NCCT);
        GTE_STORE(GTE_RGB0, packet[1]);
        GTE_STORE(GTE_RGB1, packet[4]);
        GTE_STORE(GTE_RGB2, packet[7]);
        packet[0] = gpu_word(GT3_WORDS - 1, slots[slot]);
        slots[slot] = dma_address(packet);
    }
}

static KilnWriter writer_over(KilnMemory *memory) {
    uint8_t *const start = kiln_take(memory, 0);
    return (KilnWriter){start, 0, (size_t)(memory->end - start)};
}

KilnBytes make_tmd(const KilnTmdPrimitive *polygons, size_t count, KilnBytes vertices,
                   KilnBytes normals, KilnMemory *memory) {
    KilnWriter packets = writer_over(memory);
    for (size_t i = 0; i < count; i++)
        kiln_tmd_write_polygon(&packets, &polygons[i]);
    kiln_take(memory, packets.size);
    KilnWriter file = writer_over(memory);
    kiln_tmd_write(&file, &(KilnTmdParts){kiln_written(&packets), vertices, normals, count}, 1);
    kiln_take(memory, file.size);
    return kiln_written(&file);
}

KilnBytes make_sheet(bool shared, KilnMemory *memory) {
    enum { SIDE = 8, TRIANGLES = 2 * SIDE * SIDE };
    static const uint8_t corners[2][3] = {{0, 1, 2}, {1, 3, 2}}; // bit 0 is right, bit 1 down
    static int16_t vertices[3 * TRIANGLES][4], normals[3 * TRIANGLES][4];
    static KilnTmdPrimitive triangles[TRIANGLES];
    for (int i = 0; i < TRIANGLES; i++) {
        triangles[i] = (KilnTmdPrimitive){GT3_MODE, 0, 3, .page = 0x10A, .clut = 0x7800};
        for (int corner = 0; corner < 3; corner++) {
            const int column = i / 2 % SIDE + corners[i % 2][corner] % 2;
            const int row = i / 2 / SIDE + corners[i % 2][corner] / 2;
            const int index = shared ? row * (SIDE + 1) + column : 3 * i + corner;
            const int32_t slope = kiln_sin(column * 700 + row * 300) / 4;
            vertices[index][0] = (int16_t)((column - SIDE / 2) * 128);
            vertices[index][1] = (int16_t)((row - SIDE / 2) * 128);
            vertices[index][2] = (int16_t)(slope / 32 + index / 3);
            normals[index][0] = (int16_t)slope;
            normals[index][1] = (int16_t)index;
            normals[index][2] = -3900;
            triangles[i].vertices[corner] = triangles[i].normals[corner] = (uint16_t)index;
            triangles[i].uvs[corner] = (uint16_t)(column * 8 | row * 8 << 8);
        }
    }
    return make_tmd(triangles, TRIANGLES, (KilnBytes){(const uint8_t *)vertices, sizeof vertices},
                    (KilnBytes){(const uint8_t *)normals, sizeof normals}, memory);
}
