#include "converters/ps1/disc/psexe_convert.h"

#include "converters/common/elf.h"
#include "formats/psexe.h"

bool psexe_from_elf(Job *job, const char *path, KilnBytes *file) {
    // Clearing memory up to the end of RAM would wipe the stack that the BIOS is running on.
    enum { STACK_ROOM = 64 * 1024 };
    ElfProgram elf;
    if (!elf_load(job, path, *file, KILN_PSEXE_RAM_BYTES - KILN_PSEXE_KERNEL_BYTES, &elf))
        return false;
    if (elf.big_endian)
        return job_fail(
            job, path,
            "is big-endian, and the PlayStation is not; build it with a mipsel compiler");
    if (elf.for_ps2)
        return job_fail(job, path,
                        "is a PlayStation 2 program; name it on the BOOT2 line of a SYSTEM.CNF");
    KilnPsexe exe = {.entry = elf.entry,
                     .global_pointer = elf.global_pointer,
                     .load_address = elf.load_address,
                     .stack_base = KILN_PSEXE_USUAL_STACK};
    const uint32_t stored = KILN_ROUND_UP((uint32_t)elf.image.size, 4);
    const uint32_t zeroed = KILN_MIN(elf.zeroed_bytes, KILN_PSEXE_RAM_BYTES);
    const uint32_t whole = KILN_ROUND_UP((uint32_t)elf.image.size + zeroed, 4);
    if (whole > stored && kiln_psexe_in_user_ram(elf.load_address, whole + STACK_ROOM)) {
        exe.clear_address = elf.load_address + stored;
        exe.clear_bytes = whole - stored;
    }
    KilnWriter writer = arena_writer(job->arena);
    kiln_psexe_write(&writer, &exe, elf.image);
    *file = kiln_written(&writer);
    return true;
}
