#include "runtime/ps1/internal.h"

static KilnShortfall shortfall;

KilnShortfall kiln_shortfall(void) {
    return shortfall;
}

KilnStatus kiln_no_room(size_t needed, size_t free, const char *unit) {
    shortfall = (KilnShortfall){.needed = (uint32_t)needed, .free = (uint32_t)free, .unit = unit};
    return KILN_NO_ROOM;
}

KilnStatus kiln_no_ram(size_t needed, size_t free) {
    return kiln_no_room(needed, free, "bytes of RAM");
}

void *kiln_take(KilnMemory *memory, size_t size) {
    uint8_t *const start = memory->next + (-(uintptr_t)memory->next & 3);
    const size_t free = start < memory->end ? (size_t)(memory->end - start) : 0;
    if (start > memory->end || size > free) {
        kiln_no_ram(size, free);
        return NULL;
    }
    memory->next = start + size;
    return start;
}
