// Shows each picture on the disk for four frames: as it is, flipped each way, and half faded, with
// every side of the screen cutting one.
#include "runtime/n64dd/kiln_n64dd.h"
#include "tests/target/n64dd/log.h"

static void draw(const KilnPicture *picture) {
    const KilnSurface *screen = kiln_n64_screen();
    kiln_draw_clear(screen, 0x218463);
    kiln_draw_picture(screen, picture, (KilnPlace){.x = -3, .y = 10});
    kiln_draw_picture(screen, picture, (KilnPlace){.x = 325, .y = -5, .flip_x = true});
    kiln_draw_picture(screen, picture, (KilnPlace){.x = 7, .y = 247, .flip_y = true});
    kiln_draw_region(screen, picture, (KilnRegion){.x = 5, .y = 3, .width = 21, .height = 17},
                     (KilnPlace){.x = 200, .y = 150, .fade = 128});
}

int main(void) {
    static uint8_t directory[4096];
    static _Alignas(KILN_ARCHIVE_ALIGNMENT) uint8_t file[1024 * 1024];
    kiln_n64_start(&(KilnN64Setup){.directory = directory, .directory_capacity = sizeof directory});
    kiln_n64_run(&(KilnDdCommand){.action = KILN_DD_READ_DIRECTORY});
    const KilnDdDirectory *listing = kiln_dd_directory(kiln_n64_disk());
    for (unsigned i = 0; i < listing->count; i++) {
        KilnDdEntry entry;
        kiln_dd_directory_entry(listing, i, &entry);
        kiln_n64_run(&(KilnDdCommand){.action = KILN_DD_READ_FILE,
                                      .name = entry.name,
                                      .buffer = file,
                                      .capacity = sizeof file});
        KilnPicture picture;
        if (kiln_picture_view((KilnBytes){file, entry.size}, &picture) != KILN_OK)
            continue;
        for (int frame = 0; frame < 4; frame++) {
            draw(&picture);
            kiln_n64_show_frame();
        }
        print("picture ");
        print(entry.name);
        print(".ppm\n");
    }
    print("exit\n");
    return 0;
}
