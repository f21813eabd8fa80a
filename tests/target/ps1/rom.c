// A stand-in for the console's BIOS: it boots the program that the disc's SYSTEM.CNF names. It uses
// the runtime's loaders, and so shows that they work with no interrupts and no kiln_init().
#include "runtime/ps1/internal.h"

_Noreturn void boot(void);

enum { SECTOR = 2048, ENTRY_AT = 0x10, LOAD_ADDRESS_AT = 0x18, SIZE_AT = 0x1C };

static void require(KilnStatus status) {
    if (status != KILN_OK)
        __builtin_trap();
}

static void read_first_sector(KilnFile *file, const char *path, void *sector) {
    kiln_file_read(file, path, NULL, 0);
    require(kiln_file_wait(file));
    require(kiln_cd_read(file->lba, sector, SECTOR));
    require(kiln_cd_wait());
}

// What follows "cdrom:", up to the version number.
static const char *boot_path(char *settings) {
    while (*settings++ != ':')
        continue;
    char *end = settings;
    while (*end > ' ' && *end != ';')
        end++;
    *end = '\0';
    return settings;
}

// A BIOS's boot sound leaves its reverb running from 70940h, its logo leaves an interlaced screen,
// and its CD driver leaves interrupts unmasked.
static void leave_the_hardware_in_use(void) {
    SPU_REVERB_START = 0x70940 / SPU_ADDRESS_UNIT;
    spu_set_pair(SPU_REVERB_VOLUME, pair(0x5EBC, 0x5EBC));
    SPU_CONTROL = 0xC085;
    GP1 = gpu_word(DISPLAY_MODE, GP1 & GPU_IS_PAL ? 0x2F : 0x27);
    DMA_PRIORITIES = 0x9099;
    IRQ_MASK = 0x0C;
}

void boot(void) {
    volatile uint32_t *const ram = (volatile uint32_t *)0x80000000;
    for (size_t i = 0; i < 0x4000 / 4; i++)
        ram[i] = 0;
    ram[0xA0 / 4] = 0x03E00008; // every BIOS call returns at once: jr $ra

    _Alignas(4) char settings[SECTOR];
    _Alignas(4) uint8_t header[SECTOR];
    KilnFile file;
    read_first_sector(&file, "SYSTEM.CNF", settings);
    read_first_sector(&file, boot_path(settings), header);
    require(kiln_cd_read(file.lba + 1, (void *)kiln_le32(header + LOAD_ADDRESS_AT),
                         kiln_le32(header + SIZE_AT)));
    require(kiln_cd_wait());

    // Leave the drive at rest, as a BIOS does: pausing takes it a few frames.
    for (int polls = 0; polls < 20000; polls++)
        kiln_cd_poll();
    leave_the_hardware_in_use();
    ((void (*)(void))kiln_le32(header + ENTRY_AT))();
    for (;;)
        continue;
}
