#include "converters/n64dd/disk/container.h"

#include <string.h>

#include "converters/base/path.h"

const char *dd_container_name(DdContainer container) {
    static const char *const names[] = {
        [DD_NDD] = "ndd", [DD_D64] = "d64", [DD_MAME] = "mame", [DD_RAM] = "ram"};
    return names[container];
}

DdContainer dd_container_of(uint64_t size) {
    if (size == DD_NDD_BYTES)
        return DD_NDD;
    return size == DD_MAME_BYTES ? DD_MAME : DD_D64;
}

bool dd_choose_container(Job *job, const char *path, DdContainer *container) {
    for (DdContainer named = DD_NDD; named <= DD_RAM && *container == DD_BY_EXTENSION; named++)
        if (path_has_extension(path, dd_container_name(named)))
            *container = named;
    if (*container == DD_BY_EXTENSION && strcmp(path, "-") == 0)
        *container = DD_NDD;
    return *container != DD_BY_EXTENSION ||
           job_misuse(job,
                      "end the output's name in .ndd, .d64, .mame or .ram, or add --container");
}

// The bytes of a .d64 that come before `lba`.
static uint32_t d64_bytes_before(const KilnDdSystem *system, int lba) {
    return DD_D64_HEADER_BYTES +
           kiln_dd_bytes_between(system->type, 0, KILN_MIN(lba, system->rom_end)) +
           kiln_dd_bytes_between(system->type, system->ram_start, KILN_MIN(lba, system->ram_end));
}

int64_t dd_container_offset(DdContainer container, const KilnDdSystem *system, int lba) {
    if (container == DD_MAME)
        return kiln_dd_physical_offset(kiln_dd_place(system->type, &system->defects, lba));
    if (container == DD_D64) {
        const bool used = (lba >= 0 && lba < system->rom_end) ||
                          (lba >= system->ram_start && lba < system->ram_end);
        return used ? (int64_t)d64_bytes_before(system, lba) : -1;
    }
    const int first = container == DD_RAM ? kiln_dd_ram_lba(system->type) : KILN_DD_FIRST_LBA;
    return lba >= first ? (int64_t)kiln_dd_bytes_between(system->type, first, lba) : -1;
}

uint32_t dd_container_bytes(DdContainer container, const KilnDdSystem *system) {
    if (container == DD_D64)
        return d64_bytes_before(system, KILN_DD_END_LBA);
    if (container == DD_MAME)
        return DD_MAME_BYTES;
    return (uint32_t)dd_container_offset(container, system, KILN_DD_END_LBA);
}
