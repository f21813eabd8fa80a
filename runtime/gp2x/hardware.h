// What the runtime's files share: the MMSP2's registers, the map of upper memory, and Linux.
#ifndef KILN_GP2X_HARDWARE_H
#define KILN_GP2X_HARDWARE_H

#include "runtime/gp2x/kiln_gp2x.h"

// Offsets from 0xC0000000, as notaz's libpicofe (gp2x/) and devkitPro's orcus use them. Each is 16
// bits wide.
typedef enum {
    CLOCK_CONTROL = 0x0904,
    COUNTER = 0x0A00, // 32 bits
    SYNC_PINS = 0x1182,
    BUTTON_PINS = 0x1184,
    VOLUME_PINS = 0x1186,
    STICK_PINS = 0x1198,
    LAYER_CONTROL = 0x28DA,
    HORIZONTAL_SCALE = 0x2906,
    VERTICAL_SCALE_LOW = 0x2908,
    VERTICAL_SCALE_HIGH = 0x290A,
    LINE_BYTES = 0x290C,
    ODD_FIELD_LOW = 0x290E,
    ODD_FIELD_HIGH = 0x2910,
    EVEN_FIELD_LOW = 0x2912,
    EVEN_FIELD_HIGH = 0x2914,
    PALETTE_INDEX = 0x2958,
    PALETTE_DATA = 0x295A,
    INTERRUPT_ENABLE_920 = 0x3B40,
    INTERRUPT_ENABLE_940 = 0x3B42,
    INTERRUPT_PENDING_920 = 0x3B44,
    INTERRUPT_PENDING_940 = 0x3B46,
    CONTROL_940 = 0x3B48,
} Register;

// The free 16 MiB of upper memory hold the shared bytes, then two frames. The system's own frame
// buffers are left alone, so its picture comes back whole.
enum {
    UPPER_MEMORY = 0x02000000,
    UPPER_BYTES = KILN_GP2X_SHARED_BYTES + 2 * KILN_GP2X_FRAME_BYTES,
};

// Functions in a file of their own, so that a test can stand between them and their callers.
uint32_t kiln_gp2x_read(const KilnGp2x *gp2x, Register offset);
void kiln_gp2x_write(const KilnGp2x *gp2x, Register offset, uint32_t value);

static inline uint32_t read_counter(const KilnGp2x *gp2x) {
    return *(volatile uint32_t *)(gp2x->registers + COUNTER);
}

// From words.S. The pointers and the size are multiples of 4.
void kiln_gp2x_copy_words(void *to, const void *from, size_t bytes);
void kiln_gp2x_fill_words(void *to, uint32_t value, size_t bytes);

enum { NO_KEY = -1 };

// Leaves out the pixels that equal `key`.
void kiln_gp2x_copy_row(uint8_t *to, const uint8_t *from, int bytes, int pixel_bytes, int key);

static inline uint32_t to_rgb565(uint32_t colour) {
    return (colour >> 8 & 0xF800) | (colour >> 5 & 0x07E0) | (colour >> 3 & 0x001F);
}

static inline uint32_t from_rgb565(uint32_t pixel) {
    return (pixel & 0xF800) << 8 | (pixel & 0x07E0) << 5 | (pixel & 0x001F) << 3;
}

enum { OPEN_READ_ONLY, OPEN_WRITE_ONLY, OPEN_READ_WRITE };

// Reads until `size` or the end of the file. Gives the count, or below 0 an error.
int kiln_gp2x_read_all(int file, void *buffer, size_t size);

// From linux.S. Results from -4095 to -1 are errors.
_Noreturn void kiln_linux_exit(int status);
int kiln_linux_read(int file, void *data, size_t size);
int kiln_linux_write(int file, const void *data, size_t size);
int kiln_linux_open(const char *path, int flags);
int kiln_linux_close(int file);
int kiln_linux_unlink(const char *path);
int kiln_linux_lseek(int file, uint32_t offset, int whence);
int kiln_linux_rename(const char *from, const char *to);
int kiln_linux_fsync(int file);
void kiln_linux_sync(void);
int kiln_linux_creat(const char *path, int mode);
int kiln_linux_execve(const char *path, const char *const *arguments,
                      const char *const *environment);
int kiln_linux_chdir(const char *path);
int kiln_linux_ioctl(int file, uint32_t request, void *argument);
uintptr_t kiln_linux_mmap(const uint32_t arguments[6]);
int kiln_linux_munmap(uintptr_t address, size_t size);

extern const char *const *kiln_linux_environment; // set by start.S

#endif
