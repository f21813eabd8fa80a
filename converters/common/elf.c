#include "converters/common/elf.h"

#include <string.h>

enum {
    HEADER_BYTES = 52,
    SEGMENT_BYTES = 32,
    SECTION_BYTES = 40,
    SYMBOL_BYTES = 16,
    SEGMENT_LIMIT = 256,

    CLASS_32_BIT = 1,
    DATA_BIG_ENDIAN = 2,
    TYPE_EXECUTABLE = 2,
    MACHINE_MIPS = 8,
    FLAGS_CPU = 0xFF0000,
    CPU_R5900 = 0x920000,
    SEGMENT_LOAD = 1,
    SECTION_SYMBOLS = 2,
    SECTION_NOTE = 7,
    SECTION_NO_BITS = 8,
    SECTION_MIPS_REGINFO = 0x70000006,
    SECTION_MIPS_ABIFLAGS = 0x7000002A,
    SECTION_ALLOCATED = 2,

    LARGEST_ALIGNMENT = 4096, // a longer gap before zeroed memory means that it is not .bss
};

// Offsets in the file's header, a segment, a section and a symbol, under the standard's names.
enum { EI_CLASS = 4, EI_DATA = 5, E_TYPE = 16, E_MACHINE = 18, E_ENTRY = 24, E_PHOFF = 28 };
enum { E_SHOFF = 32, E_FLAGS = 36, E_PHENTSIZE = 42, E_SHENTSIZE = 46 };
enum { P_OFFSET = 4, P_PADDR = 12, P_FILESZ = 16, P_MEMSZ = 20 };
enum { SH_TYPE = 4, SH_FLAGS = 8, SH_ADDR = 12, SH_OFFSET = 16, SH_SIZE = 20, SH_LINK = 24 };
enum { ST_VALUE = 4 };

typedef struct {
    const uint8_t *data;
    size_t count;
} Table;

// Part of the program's memory.
typedef struct {
    uint64_t address;
    uint32_t offset, size;
} Piece;

typedef LIST(Piece) Pieces;

typedef struct {
    Arena *arena;
    KilnBytes file;
    bool big_endian;
    Table segments, sections;
    Pieces stored, zeroed;
} Elf;

static uint32_t half(const Elf *elf, const uint8_t *at) {
    return elf->big_endian ? kiln_be16(at) : kiln_le16(at);
}

static uint32_t word(const Elf *elf, const uint8_t *at) {
    return elf->big_endian ? kiln_be32(at) : kiln_le32(at);
}

bool elf_recognise(KilnBytes head) {
    return kiln_has_text(head, 0, "\177ELF");
}

bool elf_is_linked(KilnBytes head) {
    if (!elf_recognise(head) || !kiln_has(head, E_TYPE, 2))
        return false;
    const Elf elf = {.big_endian = head.data[EI_DATA] == DATA_BIG_ENDIAN};
    return half(&elf, head.data + E_TYPE) == TYPE_EXECUTABLE;
}

// `shape_at` is where the header holds the size of an item, and then their number.
static bool find_table(const Elf *elf, size_t offset_at, size_t shape_at, size_t item_bytes,
                       Table *table) {
    const uint8_t *header = elf->file.data;
    const size_t count = half(elf, header + shape_at + 2);
    const KilnBytes bytes =
        kiln_slice(elf->file, word(elf, header + offset_at), count * item_bytes);
    *table = (Table){bytes.data, count};
    return !count || (bytes.size && half(elf, header + shape_at) == item_bytes);
}

// Where the section's bytes are loaded, which for an overlay is not where they run.
static uint64_t load_address_of(const Elf *elf, Piece section) {
    for (size_t i = 0; i < elf->segments.count; i++) {
        const uint8_t *segment = elf->segments.data + i * SEGMENT_BYTES;
        const uint32_t inside = section.offset - word(elf, segment + P_OFFSET);
        if (word(elf, segment) == SEGMENT_LOAD && inside < word(elf, segment + P_FILESZ))
            return (uint32_t)(word(elf, segment + P_PADDR) + inside);
    }
    return section.address;
}

// Sections come first, because a segment may also hold the ELF header and the linker's notes,
// which lie below the program, on top of the console's kernel.
static void gather_sections(Elf *elf) {
    for (size_t i = 0; i < elf->sections.count; i++) {
        const uint8_t *section = elf->sections.data + i * SECTION_BYTES;
        const uint32_t type = word(elf, section + SH_TYPE);
        Piece piece = {.address = word(elf, section + SH_ADDR),
                       .offset = word(elf, section + SH_OFFSET),
                       .size = word(elf, section + SH_SIZE)};
        if (!(word(elf, section + SH_FLAGS) & SECTION_ALLOCATED) || !piece.size ||
            type == SECTION_NOTE || type == SECTION_MIPS_REGINFO || type == SECTION_MIPS_ABIFLAGS)
            continue;
        if (type == SECTION_NO_BITS) {
            LIST_PUSH(elf->arena, &elf->zeroed, piece);
        } else {
            piece.address = load_address_of(elf, piece);
            LIST_PUSH(elf->arena, &elf->stored, piece);
        }
    }
}

static void gather_segments(Elf *elf) {
    for (size_t i = 0; i < elf->segments.count; i++) {
        const uint8_t *segment = elf->segments.data + i * SEGMENT_BYTES;
        const Piece piece = {.address = word(elf, segment + P_PADDR),
                             .offset = word(elf, segment + P_OFFSET),
                             .size = word(elf, segment + P_FILESZ)};
        const uint32_t in_memory = word(elf, segment + P_MEMSZ);
        if (word(elf, segment) != SEGMENT_LOAD)
            continue;
        if (piece.size)
            LIST_PUSH(elf->arena, &elf->stored, piece);
        if (in_memory > piece.size)
            LIST_PUSH(elf->arena, &elf->zeroed,
                      (Piece){piece.address + piece.size, 0, in_memory - piece.size});
    }
}

static KilnBytes section_bytes(const Elf *elf, size_t index) {
    if (index >= elf->sections.count)
        return (KilnBytes){0};
    const uint8_t *section = elf->sections.data + index * SECTION_BYTES;
    return kiln_slice(elf->file, word(elf, section + SH_OFFSET), word(elf, section + SH_SIZE));
}

static uint32_t find_global_pointer(const Elf *elf) {
    size_t table = 0;
    while (table < elf->sections.count &&
           word(elf, elf->sections.data + table * SECTION_BYTES + SH_TYPE) != SECTION_SYMBOLS)
        table++;
    const KilnBytes symbols = section_bytes(elf, table);
    if (!symbols.size)
        return 0;
    const KilnBytes names =
        section_bytes(elf, word(elf, elf->sections.data + table * SECTION_BYTES + SH_LINK));
    for (size_t at = 0; kiln_has(symbols, at, SYMBOL_BYTES); at += SYMBOL_BYTES) {
        const KilnBytes name = kiln_slice(names, word(elf, symbols.data + at), sizeof "_gp");
        if (name.size && memcmp(name.data, "_gp", name.size) == 0)
            return word(elf, symbols.data + at + ST_VALUE);
    }
    return 0;
}

static int by_address(const void *a, const void *b) {
    const Piece *first = a, *second = b;
    return first->address != second->address ? ORDER(first->address, second->address)
                                             : ORDER(first->size, second->size);
}

static uint32_t zeroed_bytes_after(Elf *elf, uint64_t image_end) {
    LIST_SORT(&elf->zeroed, by_address);
    uint64_t end = image_end;
    for (size_t i = 0; i < elf->zeroed.count; i++)
        if (elf->zeroed.items[i].address <= end + LARGEST_ALIGNMENT)
            end = KILN_MAX(end, elf->zeroed.items[i].address + elf->zeroed.items[i].size);
    return (uint32_t)KILN_MIN(end - image_end, UINT32_MAX);
}

static bool flatten(Job *job, const char *path, Elf *elf, uint32_t size_limit,
                    ElfProgram *program) {
    LIST_SORT(&elf->stored, by_address);
    const uint64_t start = elf->stored.items[0].address;
    uint64_t end = start;
    for (size_t i = 0; i < elf->stored.count; i++) {
        const Piece *piece = &elf->stored.items[i];
        if (!kiln_has(elf->file, piece->offset, piece->size))
            return job_fail(job, path, "is cut short: a section lies past the end of the file");
        if (piece->address < end)
            return job_fail(job, path, "loads two sections at 0x%08X; check the linker script",
                            (unsigned)piece->address);
        end = piece->address + piece->size;
    }
    if (end - start > size_limit)
        return job_fail(job, path,
                        "spans %s from 0x%08X, which is %s more than the console can load; check "
                        "the linker script",
                        text_size(job->arena, end - start), (unsigned)start,
                        text_size(job->arena, end - start - size_limit));
    uint8_t *image = ARENA_NEW(job->arena, uint8_t, end - start);
    for (size_t i = 0; i < elf->stored.count; i++) {
        const Piece *piece = &elf->stored.items[i];
        memcpy(image + (piece->address - start), elf->file.data + piece->offset, piece->size);
    }
    *program =
        (ElfProgram){.image = {image, end - start},
                     .load_address = (uint32_t)start,
                     .entry = word(elf, elf->file.data + E_ENTRY),
                     .zeroed_bytes = zeroed_bytes_after(elf, end),
                     .global_pointer = find_global_pointer(elf),
                     .big_endian = elf->big_endian,
                     .for_ps2 = (word(elf, elf->file.data + E_FLAGS) & FLAGS_CPU) == CPU_R5900};
    return true;
}

bool elf_load(Job *job, const char *path, KilnBytes file, uint32_t size_limit,
              ElfProgram *program) {
    if (!elf_recognise(file) || file.size < HEADER_BYTES)
        return job_fail(job, path, "is not an ELF program");
    Elf elf = {
        .arena = job->arena, .file = file, .big_endian = file.data[EI_DATA] == DATA_BIG_ENDIAN};
    if (file.data[EI_CLASS] != CLASS_32_BIT || half(&elf, file.data + E_MACHINE) != MACHINE_MIPS)
        return job_fail(job, path, "is not 32-bit MIPS code; build it with a cross compiler");
    if (!elf_is_linked(file))
        return job_fail(job, path,
                        "is not linked to a fixed address; link it with -static and -no-pie");
    if (!find_table(&elf, E_PHOFF, E_PHENTSIZE, SEGMENT_BYTES, &elf.segments) ||
        !find_table(&elf, E_SHOFF, E_SHENTSIZE, SECTION_BYTES, &elf.sections) ||
        elf.segments.count > SEGMENT_LIMIT)
        return job_fail(job, path, "is cut short, or its table of segments or sections is damaged");
    gather_sections(&elf);
    if (!elf.stored.count)
        gather_segments(&elf);
    if (!elf.stored.count)
        return job_fail(job, path, "holds nothing to load");
    return flatten(job, path, &elf, size_limit, program);
}
