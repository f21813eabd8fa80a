// Unpacks a scene on the disk thread, which has just verified the CRC of its whole file.
#include "runtime/n64dd/thread.h"

// Under a port that never interrupts the disk thread, the game still gets its frames.
enum { BYTES_A_FRAME = 64 * 1024 };

static KilnStatus unpack(KilnDdScene *scene) {
    const KilnDdCommand *read = &scene->read;
    KilnArchive *archive = &scene->archive;
    uint8_t *buffer = read->buffer;
    KilnStatus status = kiln_archive_open_whole((KilnBytes){.data = buffer, .size = read->received},
                                                read->capacity, archive);
    uint32_t bytes = 0;
    for (uint32_t i = archive->count; status == KILN_OK && i-- > 0;) {
        const KilnArchiveEntry entry = kiln_archive_entry(archive, i);
        if (bytes >= BYTES_A_FRAME) {
            kiln_dd_sleep_a_frame(scene->dd);
            bytes = 0;
        }
        status = kiln_archive_expand(&entry, buffer + entry.offset, buffer + entry.loaded_offset);
        if (entry.offset != entry.loaded_offset || entry.stored_size != entry.size)
            bytes += entry.size;
    }
    return status;
}

static void on_read(void *user, KilnDdCommand *read) {
    KilnDdScene *scene = user;
    KilnStatus status = KILN_DEVICE_ERROR;
    if (read->error == KILN_DD_OK)
        status = unpack(scene);
    else if (read->error == KILN_DD_NOT_FOUND)
        status = KILN_NOT_FOUND;
    else if (read->error == KILN_DD_TOO_LARGE)
        status = KILN_NO_ROOM;
    __asm__ volatile("" ::: "memory");
    scene->status = status;
}

void kiln_dd_load_scene(KilnDd *dd, KilnDdScene *scene, const char *name, void *buffer,
                        size_t capacity) {
    *scene = (KilnDdScene){.read = {.action = KILN_DD_READ_FILE,
                                    .name = name,
                                    .buffer = buffer,
                                    .capacity = (uint32_t)capacity,
                                    .on_finish = on_read,
                                    .user = scene},
                           .dd = dd,
                           .status = KILN_BUSY};
    kiln_dd_post(dd, &scene->read);
}

KilnStatus kiln_dd_scene_status(const KilnDdScene *scene) {
    const KilnStatus status = scene->status;
    __asm__ volatile("" ::: "memory"); // so that nothing of the scene is read before it
    return status;
}
