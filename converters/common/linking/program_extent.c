#include "converters/common/linking/program_extent.h"

#include "converters/base/input.h"
#include "converters/common/elf.h"
#include "formats/psexe.h"

// MIPS shows the same memory in each segment of 512 MiB.
static uint64_t physical(uint32_t address) {
    return address & 0x1FFFFFFF;
}

bool program_measure(Job *job, const char *path, ProgramExtent *extent) {
    KilnBytes file;
    KilnPsexe exe;
    ElfProgram elf;
    if (!input_bytes(job, path, &file))
        return false;
    *extent = (ProgramExtent){.stored = file.size};
    if (kiln_psexe_view(file, &exe) == KILN_OK) {
        *extent = (ProgramExtent){.stored = exe.load_bytes, .zeroed = exe.clear_bytes};
        extent->end = KILN_MAX(physical(exe.load_address) + exe.load_bytes,
                               physical(exe.clear_address) + exe.clear_bytes);
    } else if (elf_recognise(file)) {
        if (!elf_load(job, path, file, (uint32_t)INPUT_LIMIT, &elf))
            return false;
        *extent = (ProgramExtent){.stored = elf.image.size, .zeroed = elf.zeroed_bytes};
        extent->end = physical(elf.load_address) + extent->stored + extent->zeroed;
    }
    return true;
}
