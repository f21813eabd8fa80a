// The example's texture against other layouts of GS memory, and the scratchpad's addresses.
#include "assets.h"
#include "runtime/ps2/kiln_ps2.h"
#include "tests/target/ps2/dmac.h"

static KilnStatus check(const KilnArchive *scene, uint32_t height, uint32_t frame_bits,
                        uint32_t depth_bits) {
    const KilnPs2Layout layout = {
        .width = 640, .height = height, .frame_bits = frame_bits, .depth_bits = depth_bits};
    return kiln_ps2_check_layout(scene, &layout);
}

static uint32_t physical(uintptr_t address) {
    return kiln_ps2_bare_metal.physical(NULL, (const void *)address);
}

void test_display(void) {
    static _Alignas(KILN_QWORD) uint8_t assets[BYTES_FOR_SCENE_MAIN];
    KilnArchive scene;
    CHECK(kiln_load_embedded(SCENE_MAIN, assets, sizeof assets, &scene) == KILN_OK);
    CHECK(check(&scene, 448, 32, 16) == KILN_OK && check(&scene, 448, 16, 32) == KILN_OK);
    CHECK(check(&scene, 448, 32, 32) == KILN_NO_ROOM); // gsKit's default
    CHECK(check(&scene, 448, 24, 24) == KILN_NO_ROOM && check(&scene, 512, 32, 16) == KILN_NO_ROOM);

    CHECK(physical(0x70000000) == 0x80000000 && physical(0x70003FF0) == 0x80003FF0);
    CHECK(physical(0x00123450) == 0x123450 && physical(0x30123450) == 0x123450);
}
