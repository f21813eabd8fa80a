// What is to go on a new 64DD disk, and the ways to say it.
#ifndef KILN_N64DD_DISK_PLAN_H
#define KILN_N64DD_DISK_PLAN_H

#include "converters/common/exclusions.h"
#include "converters/n64dd/disk/date.h"
#include "converters/n64dd/disk/system_area.h"

enum { DD_ANY = -1 }; // for a type or an LBA that Kiln is to choose

// For a `boot_room`: as much as a cartridge's boot code loads.
enum { DD_USUAL_BOOT_ROOM = 1 << 20 };

// A file in the ROM area, or a save slot in the RAM area.
typedef struct {
    const char *name; // on the disk, with '/' between folders
    const char *path; // of the file, or of a slot's first contents; NULL for a slot of zeros
    int lba;          // or DD_ANY
    unsigned line;    // in the layout, for messages

    unsigned copies; // 0 for a file; 1 or 2 for a slot
    uint32_t size;   // of a slot; 0 for the size of `path`
    KilnDdChecksum checksum;

    FileInfo info; // of `path`, if a folder's listing has already asked for it
} DdItem;

typedef LIST(DdItem) DdItems;

// What to do to the MFS volume.
typedef struct {
    const char *name; // formats a new volume; NULL keeps the disk's own
    DdItems files;
} DdMfsPlan;

typedef struct {
    const char *path; // of the folder or layout, for messages
    int type;         // 0 to 6, or DD_ANY for the one that fits and leaves the most writable room
    DdRegion region;  // DD_REGION_UNSTATED makes a Japanese retail disk

    const char *game;    // 4 characters, or NULL
    const char *company; // 2 characters, or NULL
    uint8_t version, disk_number;
    KilnDdTime time; // year 0 for dd_default_time()

    const char *boot;      // an ELF file or a bare program, or NULL
    uint32_t load_address; // of a bare program; 0 for 0x80000400
    uint32_t boot_room;    // bytes kept for the program, so that no LBA depends on it; or 0

    DdItems items; // laid out in this order
    DdMfsPlan mfs;

    const char *old_image; // that the disk will replace, and whose saves it takes over; or NULL
} DdPlan;

// Appends a file that may go anywhere.
void dd_add_file(Arena *arena, DdItems *items, const char *name, const char *path);

// Appends every file under a folder, in the order of their names, each named `prefix` and its path
// from there. What is_excluded() says is left out.
bool dd_add_folder(Job *job, DdItems *items, const char *prefix, const char *folder,
                   const Exclusions *exclusions);

// Reads a layout file into a plan that holds the defaults. Only this call needs libxml2.
bool dd_read_layout(Job *job, const char *path, const Exclusions *exclusions, DdPlan *plan);

// Fails if there are more than a directory lists.
bool dd_check_count(Job *job, const char *path, const DdItems *items);

// Also fails on a name that could not be exported again, or that two items have.
bool dd_check_names(Job *job, const char *path, const DdItems *items);

#endif
