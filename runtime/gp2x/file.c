// Whole files on the memory card.
#include <string.h>

#include "runtime/gp2x/hardware.h"

int kiln_gp2x_read_all(int file, void *buffer, size_t size) {
    size_t done = 0;
    for (int count = 1; count && done < size; done += (size_t)count) {
        count = kiln_linux_read(file, (uint8_t *)buffer + done, size - done);
        if (count < 0)
            return count;
    }
    return (int)done;
}

KilnStatus kiln_gp2x_read_file(const char *path, void *buffer, size_t capacity, size_t *size) {
    *size = 0;
    const int file = kiln_linux_open(path, OPEN_READ_ONLY);
    if (file < 0)
        return KILN_NOT_FOUND;
    uint8_t spare;
    const int count = kiln_gp2x_read_all(file, buffer, capacity);
    const bool has_more = kiln_linux_read(file, &spare, 1) > 0;
    kiln_linux_close(file);
    if (count < 0)
        return KILN_DEVICE_ERROR;
    *size = (size_t)count;
    return has_more ? KILN_NO_ROOM : KILN_OK;
}

static bool write_all(int file, KilnBytes bytes) {
    for (size_t done = 0; done < bytes.size;) {
        const int count = kiln_linux_write(file, bytes.data + done, bytes.size - done);
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return kiln_linux_fsync(file) == 0;
}

KilnStatus kiln_gp2x_save_file(const char *path, KilnBytes bytes) {
    static const char suffix[] = ".new";
    char new_path[256];
    if (strlen(path) + sizeof suffix > sizeof new_path)
        return KILN_BAD_ARGUMENT;
    strcat(strcpy(new_path, path), suffix);
    const int file = kiln_linux_creat(new_path, 0666);
    if (file < 0)
        return KILN_DEVICE_ERROR;
    const bool written = write_all(file, bytes);
    kiln_linux_close(file);
    if (!written || kiln_linux_rename(new_path, path) < 0) {
        kiln_linux_unlink(new_path);
        return KILN_DEVICE_ERROR;
    }
    kiln_linux_sync(); // players switch a GP2X off; they do not shut it down
    return KILN_OK;
}
