// How the PlayStation's BIOS finds the program on a disc.
#ifndef KILN_PS1_DISC_BIOS_H
#define KILN_PS1_DISC_BIOS_H

#include "converters/base/text.h"
#include "formats/iso9660.h"

#define BIOS_CONFIG_NAME "SYSTEM.CNF"
#define BIOS_DEFAULT_PROGRAM "PSX.EXE" // booted when there is no SYSTEM.CNF

// An emulator takes a disc's region from its licence text or else from its program's name. With
// neither, Beetle PSX and Mednafen's drive refuse to read it.
#define BIOS_UNUSED_SERIAL_NUMBER "SLUS_000.00"
bool bios_is_serial_number(const char *name);

enum {
    BIOS_CONFIG_BYTES = 2048,
    BIOS_RECORD_LIMIT = 40,    // of a directory, the two dot records among them
    BIOS_DIRECTORY_LIMIT = 45, // the root among them
    BIOS_RETRY_SECTORS = 4500, // a retry past the first minute reads the wrong address
};

// Whether the BIOS sees a directory's record number `index`, which ends at byte `end`.
static inline bool bios_sees_record(size_t index, size_t end) {
    return index < BIOS_RECORD_LIMIT && end <= KILN_ISO_BLOCK_BYTES;
}

// A Windows editor's mark hides the first line from the BIOS.
bool bios_config_has_byte_order_mark(KilnBytes config);

// Reads a SYSTEM.CNF as the BIOS does. Gives the path that it boots, as iso_name() spells it, or
// NULL if it boots none, as on a PlayStation 2 disc.
const char *bios_read_config(Arena *arena, KilnBytes config, KilnChecker *checker);

// A SYSTEM.CNF that boots a file in the root.
KilnBytes bios_write_config(Arena *arena, const char *name);

#endif
