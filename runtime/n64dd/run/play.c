// play CARTRIDGE DISK DRIVE_ROM FOLDER VIDEO SOUND INPUT: what mupen64plus.sh compiles and runs.
#include <stddef.h>

#include "runtime/n64dd/run/front_end.h"

enum { CARTRIDGE = 1, DISK, DRIVE_ROM, FOLDER, VIDEO, SOUND, INPUT, ARGUMENT_COUNT };

int main(int argc, char **argv) {
    if (argc != ARGUMENT_COUNT)
        return 2;
    front_end_open(&(FrontEnd){.cartridge = argv[CARTRIDGE],
                               .disk = argv[DISK],
                               .drive_rom = argv[DRIVE_ROM],
                               .folder = argv[FOLDER],
                               .width = 640,
                               .height = 480});
    front_end_attach(M64PLUGIN_GFX, front_end_load_plugin(argv[VIDEO]));
    front_end_attach(M64PLUGIN_AUDIO, front_end_load_plugin(argv[SOUND]));
    front_end_attach(M64PLUGIN_INPUT, front_end_load_plugin(argv[INPUT]));
    front_end_attach(M64PLUGIN_RSP, NULL);
    front_end_run();
    return 0;
}
