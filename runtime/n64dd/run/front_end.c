#include "runtime/n64dd/run/front_end.h"

#include <dlfcn.h>
#include <mupen64plus/m64p_config.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CORE_API = 0x020001, SAVE_RAM_AREA_ONLY = 1, LARGEST_CARTRIDGE = 8 << 20 };

static FrontEnd session;

static void require(m64p_error error, const char *step) {
    if (error != M64ERR_SUCCESS) {
        fprintf(stderr, "mupen64plus: cannot %s: %s\n", step, CoreErrorMessage(error));
        exit(1);
    }
}

static void on_message(void *context, int level, const char *message) {
    static const char log_mark[] = "IS64: ";
    (void)context;
    if (strncmp(message, log_mark, strlen(log_mark)) == 0) {
        puts(message + strlen(log_mark));
        fflush(stdout);
        if (session.on_line)
            session.on_line(message + strlen(log_mark));
    } else if (level == M64MSG_ERROR) {
        fprintf(stderr, "mupen64plus: %s\n", message);
    }
}

// By default the core would save a copy of the whole disk, and load that in place of every later
// build; and it would open a webcam.
static void configure(void) {
    m64p_handle core, video;
    require(ConfigOpenSection("Core", &core), "open its settings");
    ConfigSetParameter(core, "SaveSRAMPath", M64TYPE_STRING, session.folder);
    ConfigSetParameter(core, "SaveDiskFormat", M64TYPE_INT, &(int){SAVE_RAM_AREA_ONLY});
    ConfigSetParameter(core, "GbCameraVideoCaptureBackend1", M64TYPE_STRING, "dummy");
    ConfigSetParameter(core, "OnScreenDisplay", M64TYPE_BOOL, &(int){0});
    ConfigSetParameter(core, "RandomizeInterrupt", M64TYPE_BOOL, &(int){0});
    require(ConfigOpenSection("Video-General", &video), "open its settings");
    ConfigSetParameter(video, "ScreenWidth", M64TYPE_INT, &session.width);
    ConfigSetParameter(video, "ScreenHeight", M64TYPE_INT, &session.height);
}

void front_end_open(const FrontEnd *front_end) {
    static char bytes[LARGEST_CARTRIDGE];
    session = *front_end;
    require(CoreStartup(CORE_API, session.folder, NULL, NULL, on_message, NULL, NULL), "start");
    configure();
    FILE *file = fopen(session.cartridge, "rb");
    const size_t size = file ? fread(bytes, 1, sizeof bytes, file) : 0;
    if (file)
        fclose(file);
    require(CoreDoCommand(M64CMD_ROM_OPEN, (int)size, bytes), "open the cartridge");
}

void *front_end_load_plugin(const char *path) {
    void *plugin = dlopen(path, RTLD_NOW);
    require(plugin ? M64ERR_SUCCESS : M64ERR_FILES, path);
    const ptr_PluginStartup start = (ptr_PluginStartup)dlsym(plugin, "PluginStartup");
    require(start(dlopen("libmupen64plus.so.2", RTLD_NOW), NULL, on_message), path);
    return plugin;
}

void front_end_attach(m64p_plugin_type type, void *plugin) {
    require(CoreAttachPlugin(type, plugin), "attach a plug-in");
}

// The core frees the names that it is given.
static char *copy_of(const char *text) {
    char *copy = malloc(strlen(text) + 1);
    return copy ? strcpy(copy, text) : NULL;
}

static char *disk_path(void *context) {
    (void)context;
    return copy_of(session.disk);
}

static char *drive_rom_path(void *context) {
    (void)context;
    return copy_of(session.drive_rom);
}

void front_end_run(void) {
    m64p_media_loader media = {.get_dd_rom = drive_rom_path, .get_dd_disk = disk_path};
    require(CoreDoCommand(M64CMD_SET_MEDIA_LOADER, sizeof media, &media), "put the disk in");
    require(CoreDoCommand(M64CMD_EXECUTE, 0, NULL), "run");
}
