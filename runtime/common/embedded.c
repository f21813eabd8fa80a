#include "runtime/common/embedded.h"

typedef struct {
    const char *name; // NULL ends the table
    KilnBytes file;
} Embedded;

extern const Embedded kiln_embedded[]; // from archives.S

KilnBytes kiln_find_embedded(const char *name) {
    const Embedded *row = kiln_embedded;
    while (row->name && __builtin_strcmp(row->name, name) != 0)
        row++;
    return row->file;
}

KilnStatus kiln_load_embedded(const char *name, void *buffer, size_t capacity,
                              KilnArchive *archive) {
    const KilnBytes file = kiln_find_embedded(name);
    if (!file.data)
        return KILN_NOT_FOUND;
    if (file.size > capacity)
        return KILN_NO_ROOM;
    __builtin_memcpy(buffer, file.data, file.size);
    return kiln_archive_unpack(buffer, file.size, capacity, archive);
}
