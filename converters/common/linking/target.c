#include "converters/common/linking/target.h"

#include <string.h>

const Recipe *target_recipe(const Target *target, const SourceType *type, const char *as) {
    const bool usual = !as || (type->usual_as && strcmp(as, type->usual_as) == 0);
    for (const Recipe *recipe = target->recipes; recipe->tool; recipe++)
        if (strcmp(recipe->from, type->name) == 0 &&
            (usual ? !recipe->as : recipe->as && strcmp(recipe->as, as) == 0))
            return recipe;
    return NULL;
}

bool machine_complete(Arena *arena, Machine *machine) {
    const Target *target = machine->target;
    machine->medium = target->medium;
    if (!machine->screen[0])
        memcpy(machine->screen, target->screen, sizeof target->screen);
    if (target->sound_size)
        machine->sound_end = target->sound_size - (uint32_t)machine->reverb_bytes;
    machine->capacity[MEMORY_SOUND] = machine->sound_end - target->sound_start;
    machine->capacity[MEMORY_MAIN] =
        machine->ram_bytes ? (uint32_t)machine->ram_bytes : target->ram_bytes;
    return !target->reserve_screen || target->reserve_screen(arena, machine);
}

uint64_t machine_key(const Machine *machine) {
    const KilnBytes parts[] = {
        text_bytes(machine->target->name),
        BYTES_OF(machine->screen),
        BYTES_OF(machine->reverb_bytes),
        BYTES_OF(machine->gs),
        BYTES_OF(machine->buffers),
        text_bytes(machine->program ? machine->program : ""),
        text_bytes(machine->medium ? machine->medium->extensions : ""),
        {(const uint8_t *)machine->reserved.items, machine->reserved.count * sizeof(VramRect)},
    };
    uint64_t key = 0;
    for (size_t i = 0; i < KILN_COUNT(parts); i++)
        key = hash_bytes(parts[i], key);
    return key;
}
