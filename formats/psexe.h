// PS-EXE, the PlayStation's executable: a sector of header, then the bytes to load.
#ifndef KILN_FORMATS_PSEXE_H
#define KILN_FORMATS_PSEXE_H

#include "formats/checker.h"
#include "formats/status.h"
#include "formats/writer.h"

KILN_BEGIN_C

#define KILN_PSEXE_MAGIC "PS-X EXE"

enum {
    KILN_PSEXE_HEADER_BYTES = 2048,
    KILN_PSEXE_KERNEL_BYTES = 64 * 1024, // at the start of RAM
    KILN_PSEXE_RAM_BYTES = 2 * 1024 * 1024,
};

// Where the BIOS puts the stack when nothing says otherwise.
#define KILN_PSEXE_USUAL_STACK 0x801FFF00U

typedef struct {
    uint32_t entry, global_pointer;
    uint32_t load_address, load_bytes;
    uint32_t clear_address, clear_bytes;
    uint32_t stack_base, stack_offset;
} KilnPsexe;

// Needs only the header, and does not judge its fields.
KilnStatus kiln_psexe_view(KilnBytes file, KilnPsexe *exe);

// Pads `payload` to whole sectors, and takes the header's `load_bytes` from that.
void kiln_psexe_write(KilnWriter *writer, const KilnPsexe *exe, KilnBytes payload);

// `head` is the first sector of a file of `size` bytes, or more of it.
void kiln_psexe_check(KilnBytes head, uint64_t size, KilnChecker *checker);

// Whether `size` bytes at `address` lie in the RAM that a program may use.
bool kiln_psexe_in_user_ram(uint32_t address, uint32_t size);

KILN_END_C

#endif
