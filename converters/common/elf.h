// A linked 32-bit MIPS program, of either byte order, as the bytes that a console loads.
#ifndef KILN_COMMON_ELF_H
#define KILN_COMMON_ELF_H

#include "converters/base/job.h"

typedef struct {
    KilnBytes image; // with zeros in the gaps between sections
    uint32_t load_address;
    uint32_t entry;
    uint32_t zeroed_bytes;   // of .bss, which follows the image and is not part of it
    uint32_t global_pointer; // the symbol _gp, or 0
    bool big_endian, for_ps2;
} ElfProgram;

bool elf_recognise(KilnBytes head);

// Whether it is an ELF that runs at a fixed address, as opposed to a library or an object file.
bool elf_is_linked(KilnBytes head);

// Fails if the image would be longer than `size_limit` bytes.
bool elf_load(Job *job, const char *path, KilnBytes file, uint32_t size_limit, ElfProgram *program);

#endif
