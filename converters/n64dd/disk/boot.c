#include "converters/n64dd/disk/boot.h"

#include <inttypes.h>

#include "converters/common/elf.h"

// Just above the exception vectors and the boot ROM's variables.
static const uint32_t default_address = 0x80000400;

static bool load_elf(Job *job, const DdPlan *plan, DdBoot *boot) {
    ElfProgram program;
    if (!elf_load(job, plan->boot, boot->bytes, KILN_DD_MEMORY_BYTES, &program))
        return false;
    if (!program.big_endian)
        return job_fail(job, plan->boot, "is little-endian, and the N64 is big-endian");
    if (program.entry != program.load_address)
        return job_fail(job, plan->boot,
                        "starts at 0x%08" PRIX32 ", but the drive enters a program at its first "
                        "byte, 0x%08" PRIX32 "; link the entry point first",
                        program.entry, program.load_address);
    if (plan->load_address && plan->load_address != program.load_address)
        return job_fail(job, plan->boot, "is linked for 0x%08" PRIX32 ", not 0x%08" PRIX32,
                        program.load_address, plan->load_address);
    *boot = (DdBoot){.bytes = program.image, .address = program.load_address};
    return true;
}

static bool load_file(Job *job, const DdPlan *plan, DdBoot *boot) {
    enum { LARGEST_FILE = 128 << 20 }; // most of an ELF file may be for the debugger
    const char *path = plan->boot;
    if (input_examine(job, path).size > LARGEST_FILE)
        return job_fail(job, path, "is larger than %s, and the console has 8 MiB of memory",
                        text_size(job->arena, LARGEST_FILE));
    if (!input_bytes(job, path, &boot->bytes) ||
        (elf_recognise(boot->bytes) && !load_elf(job, plan, boot)))
        return false;
    if (plan->boot_room && boot->bytes.size > plan->boot_room)
        return job_fail(job, path,
                        "is %s larger than the %s kept for the boot program; raise --boot-room, or "
                        "<boot room=\"BYTES\"/> in a layout",
                        text_size(job->arena, boot->bytes.size - plan->boot_room),
                        text_size(job->arena, plan->boot_room));
    return boot->bytes.size || job_fail(job, path, "is empty");
}

bool dd_load_boot(Job *job, const DdPlan *plan, DdBoot *boot) {
    static const uint8_t branch_to_itself[8] = {0x10, 0x00, 0xFF, 0xFF};
    const char *path = plan->boot ? plan->boot : plan->path;
    *boot = (DdBoot){.bytes = {branch_to_itself, sizeof branch_to_itself},
                     .address = plan->load_address ? plan->load_address : default_address};
    if (plan->boot && !load_file(job, plan, boot))
        return false;

    const uint32_t offset = boot->address - KILN_DD_MEMORY_START;
    if (offset >= KILN_DD_MEMORY_BYTES || offset % 8)
        return job_fail(job, path,
                        "cannot load at 0x%08" PRIX32 "; use a multiple of 8 from 0x80000000 to "
                        "0x807FFFF8",
                        boot->address);
    // The drive loads whole blocks, and those that memory can take are alike on every type.
    const uint32_t room = KILN_DD_MEMORY_BYTES - offset;
    const uint32_t most = kiln_dd_bytes_between(0, 0, kiln_dd_blocks_for(0, 0, room + 1) - 1);
    return boot->bytes.size <= most ||
           job_fail(job, path, "is %s too large to load at 0x%08" PRIX32 " in 8 MiB of memory",
                    text_size(job->arena, boot->bytes.size - most), boot->address);
}
