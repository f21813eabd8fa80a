// Counts the cycles that the runtime and the plain loop take, on two built-in meshes and on the
// disc's 0.TMD, 1.TMD and so on. Reports: name, triangles, the runtime's cycles, the loop's.
#include "runtime/ps1/mesh.h"
#include "tests/target/ps1/plain.h"
#include "tests/target/ps1/report.h"

enum { CYCLE_TIMER = 2, EVERY_EIGHTH_CYCLE = 2 << 8, VIEWS = 8 };

// The first object's polygons as lit, textured Gouraud triangles, which is all the loop can draw.
static KilnBytes as_triangles(KilnBytes file, KilnMemory *memory) {
    KilnTmd tmd;
    KILN_MUST(kiln_tmd_open(file, &tmd));
    KilnTmdObject object = kiln_tmd_object(&tmd, 0);
    KilnTmdPrimitive *const triangles =
        kiln_take(memory, 2 * object.primitive_count * sizeof *triangles);
    size_t count = 0;
    for (uint32_t i = 0; i < object.primitive_count; i++) {
        KilnTmdPrimitive polygon;
        KILN_MUST(kiln_tmd_next(&object, &polygon));
        const bool quad = polygon.corner_count == 4;
        polygon.mode = GT3_MODE;
        polygon.flags = 0;
        polygon.corner_count = 3;
        triangles[count++] = polygon;
        if (quad) {
            static const uint8_t second_half[3] = {1, 3, 2};
            KilnTmdPrimitive *const half = &triangles[count++];
            *half = polygon;
            for (size_t corner = 0; corner < 3; corner++) {
                half->vertices[corner] = polygon.vertices[second_half[corner]];
                half->normals[corner] = polygon.normals[second_half[corner]];
            }
        }
    }
    return make_tmd(
        triangles, count, (KilnBytes){object.vertices, object.vertex_count * KILN_TMD_VECTOR_BYTES},
        (KilnBytes){object.normals, object.normal_count * KILN_TMD_VECTOR_BYTES}, memory);
}

// Times the second of two calls, when the instruction cache is warm. Posing is common to both, and
// is timed on its own.
static uint32_t cycles(const KilnModel *model, const PlainModel *plain, const KilnPose *pose) {
    uint32_t ticks = 0;
    const uint32_t cpu_status = hold_interrupts();
    Drawing drawing;
    kiln_place(&drawing, pose, model ? model->radius : 1, model ? model->longest_edge : 0);
    plain_place(pose);
    for (int call = 0; call < 2; call++) {
        TIMER_MODE(CYCLE_TIMER) = EVERY_EIGHTH_CYCLE;
        if (model)
            kiln_draw_batches(&drawing, model->batches, model->end);
        else if (plain)
            plain_draw(plain);
        else
            plain_place(pose);
        ticks = TIMER_COUNT(CYCLE_TIMER);
        // The loop links the same packets at each call, which the GPU must never see.
        for (uint32_t slot = 0; slot < kiln_frame.slot_count; slot++)
            kiln_frame.slots[slot] = dma_address(kiln_frame.slots + slot - 1);
    }
    set_cpu_status(cpu_status);
    kiln_show_frame();
    return ticks * 8;
}

static void compare(const char *name, KilnBytes file, int views, KilnMemory memory) {
    KilnModel model;
    KILN_MUST(kiln_model_prepare(&model, file, 0, &memory));
    const PlainModel plain = plain_prepare(file, &memory);
    const int32_t radius = (int32_t)model.radius;
    kiln_look_at((KilnVector){0, -radius, -3 * radius}, (KilnVector){0}, 256);
    uint32_t ours = 0, theirs = 0;
    for (int view = 0; view < views; view++) {
        const KilnPose pose = {.rotation.y = 100 + view * KILN_TURN / views};
        ours += cycles(&model, NULL, &pose);
        theirs += cycles(NULL, &plain, &pose);
    }
    report("%s %u %u %u", name, plain.count * (unsigned)views, ours, theirs);
}

int main(void) {
    KilnMemory memory = kiln_free_memory();
    KILN_MUST(kiln_init(&(KilnSetup){.packet_bytes = 200 * 1024}, &memory));
    const KilnBytes shared = make_sheet(true, &memory), unshared = make_sheet(false, &memory);
    compare("shared", shared, 1, memory);
    compare("unshared", unshared, 1, memory);
    report("pose 0 %u 0", cycles(NULL, NULL, &(KilnPose){0}));
    report("pose 1 %u 0", cycles(NULL, NULL, &(KilnPose){.rotation.y = 1}));
    report("pose 3 %u 0", cycles(NULL, NULL, &(KilnPose){.rotation = {1, 2, 3}}));
    for (unsigned i = 0;; i++) {
        char path[16];
        KilnFile file;
        kiln_format(path, sizeof path, "%u.TMD", i);
        kiln_file_read(&file, path, NULL, 0);
        if (kiln_file_wait(&file) != KILN_OK)
            finish();
        KilnMemory scratch = memory;
        const KilnBytes triangles = as_triangles(read_file(path, &scratch), &scratch);
        compare(path, triangles, VIEWS, scratch);
    }
}
