// With EMBED=1, kiln.mk links this in place of kiln_scene_load().
#include "runtime/common/embedded.h"
#include "runtime/ps1/internal.h"

KilnStatus kiln_scene_load_embedded(KilnScene *scene, const char *name, KilnMemory memory);

KilnStatus kiln_scene_load_embedded(KilnScene *scene, const char *name, KilnMemory memory) {
    scene->archive.count = 0;
    const KilnBytes file = kiln_find_embedded(name);
    if (!file.data)
        return KILN_NOT_FOUND;
    KilnMemory rest = memory;
    memory.next = kiln_take(&rest, file.size);
    if (!memory.next)
        return KILN_NO_ROOM;
    __builtin_memcpy(memory.next, file.data, file.size);
    return kiln_scene_unpack(scene, file.size, memory);
}
