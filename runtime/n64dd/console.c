// Starts the console, and takes it from frame to frame.
#include "runtime/n64dd/console.h"

#include "runtime/n64dd/bare_metal.h"

#define MEMORY_BYTES (*(const volatile uint32_t *)(intptr_t)(int32_t)0x80000318)

enum { MI_MASK_ALL = 0x555, MI_ENABLE_VI = 1 << 7 };

void (*volatile kiln_n64_on_vblank)(void);
bool (*kiln_n64_mix)(bool idle);

static KilnDd disk;

static void on_interrupt(void) {
    kiln_n64_video_interrupt();
    if (kiln_n64_on_vblank)
        kiln_n64_on_vblank();
    kiln_dd_tick(&disk);
}

void kiln_n64_start(const KilnN64Setup *setup) {
    static KilnDdAsic asic;
    asic.read_program = setup->read_program;
    asic.write_program = setup->write_program;
    MI_MASK = MI_MASK_ALL;
    kiln_n64_end_boot();
    kiln_n64_start_video(KILN_MAX(setup->interval, 1));
    const KilnDdConfig config = {
        .threads = kiln_dd_bare_metal_threads(on_interrupt),
        .drive = kiln_dd_asic_drive(&asic, &disk),
        .memory_bytes = MEMORY_BYTES,
        .game = setup->game,
        .directory = setup->directory,
        .directory_capacity = setup->directory_capacity,
    };
    kiln_dd_favour_game();
    kiln_dd_start(&disk, &config);
    MI_MASK = MI_ENABLE_VI;
}

KilnDd *kiln_n64_disk(void) {
    return &disk;
}

void kiln_n64_idle(void) {
    if (!kiln_n64_mix || !kiln_n64_mix(true))
        kiln_dd_yield();
}

void kiln_n64_show_frame(void) {
    kiln_n64_flush();
    kiln_n64_swap_buffers();
    if (kiln_n64_mix)
        kiln_n64_mix(false);
    kiln_n64_read_pads();
}
