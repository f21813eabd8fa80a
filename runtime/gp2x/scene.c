// Scene archives from the memory card, and the assets in them.
#include "runtime/gp2x/hardware.h"

KilnStatus kiln_gp2x_load(const char *path, void *buffer, size_t capacity, KilnArchive *scene) {
    size_t size;
    const KilnStatus status = kiln_gp2x_read_file(path, buffer, capacity, &size);
    return status == KILN_OK ? kiln_archive_unpack(buffer, size, capacity, scene) : status;
}

KilnStatus kiln_gp2x_find_bitmap(const KilnArchive *scene, const char *name, KilnBitmap *bitmap) {
    KilnBytes file;
    const KilnStatus status = kiln_archive_file(scene, name, &file);
    return status == KILN_OK ? kiln_bitmap_view(file, bitmap) : status;
}

KilnStatus kiln_gp2x_find_sound(const KilnArchive *scene, const char *name, KilnPcm *pcm) {
    KilnBytes file;
    const KilnStatus status = kiln_archive_file(scene, name, &file);
    return status == KILN_OK ? kiln_pcm_view(file, pcm) : status;
}
