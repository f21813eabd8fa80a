// Runs a cartridge with a disk in mupen64plus's core, on the host. Debian 12's own front end cannot
// put a disk in (mupen64plus-ui-console, pull request 81).
#ifndef KILN_N64DD_FRONT_END_H
#define KILN_N64DD_FRONT_END_H

#define M64P_CORE_PROTOTYPES
#include <mupen64plus/m64p_common.h>
#include <mupen64plus/m64p_frontend.h>

typedef struct {
    const char *cartridge, *disk, *drive_rom;
    const char *folder;                // for settings and saves, with a slash at its end
    int width, height;                 // of the window
    void (*on_line)(const char *line); // of the game's log, which is printed anyway; or NULL
} FrontEnd;

// Each of these ends the program if it fails. Plug-ins go in the order video, sound, input, RSP.
void front_end_open(const FrontEnd *front_end);
void *front_end_load_plugin(const char *path);
void front_end_attach(m64p_plugin_type type, void *plugin); // NULL does without
void front_end_run(void);

#endif
