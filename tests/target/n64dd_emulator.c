// Runs a cartridge with a disk in mupen64plus, under a script:
//
//     n64dd_emulator ROM DISK DRIVE_ROM FOLDER [FRAME:STEP...]
//
//     hold=HEX       the first pad's buttons from now on, as KilnN64Pad has them
//     picture=FILE   as PPM
//     record=FILE    sends sound there from now on: 16-bit stereo at the game's rate
//     exit
//
// A frame is a reading of the pad. The program's log is printed, and its lines "picture FILE" and
// "exit" are steps too. Settings and saves go in FOLDER. Pictures need VIDEO_PLUGIN to name
// mupen64plus-video-z64, and a display. This program is its own plug-in for sound and input.
#define M64P_PLUGIN_PROTOTYPES
#include <dlfcn.h>
#include <mupen64plus/m64p_plugin.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/n64dd/run/front_end.h"

enum { ROM = 1, DISK, DRIVE_ROM, FOLDER, FIRST_STEP };
enum { AUDIO_API = 0x020000, INPUT_API = 0x020100 };
enum { WIDTH = 320, HEIGHT = 240 };

static char **steps;
static void *video_plugin;
static FILE *recording;
static unsigned long buttons;

// --- Steps -----------------------------------------------------------------------------------

static void save_picture(const char *path) {
    enum { GL_BACK = 0x405, GL_RGB = 0x1907, GL_UNSIGNED_BYTE = 0x1401 };
    enum { GL_READ_FRAMEBUFFER = 0x8CA8, GL_READ_FRAMEBUFFER_BINDING = 0x8CAA };
    static uint8_t rows[HEIGHT][WIDTH][3];
    int bound;
    void (*bind)(unsigned, int) = dlsym(video_plugin, "glBindFramebuffer");
    ((void (*)(unsigned, int *))dlsym(video_plugin, "glGetIntegerv"))(GL_READ_FRAMEBUFFER_BINDING,
                                                                      &bound);
    bind(GL_READ_FRAMEBUFFER, 0);
    ((void (*)(unsigned))dlsym(video_plugin, "glReadBuffer"))(GL_BACK);
    ((void (*)(int, int, int, int, unsigned, unsigned, void *))dlsym(video_plugin, "glReadPixels"))(
        0, 0, WIDTH, HEIGHT, GL_RGB, GL_UNSIGNED_BYTE, rows);
    bind(GL_READ_FRAMEBUFFER, bound);
    FILE *file = fopen(path, "wb");
    fprintf(file, "P6 %d %d 255\n", WIDTH, HEIGHT);
    for (int row = HEIGHT; row-- > 0;)
        fwrite(rows[row], 1, sizeof *rows, file);
    fclose(file);
}

static void take_step(const char *step) {
    const size_t length = strcspn(step, "= ");
    const char *value = step + length + (step[length] != '\0');
    if (strncmp(step, "hold=", length + 1) == 0)
        buttons = strtoul(value, NULL, 16);
    else if (strncmp(step, "record=", length + 1) == 0)
        recording = fopen(value, "wb");
    else if (strncmp(step, "picture", strlen("picture")) == 0)
        save_picture(value);
    else if (strncmp(step, "exit", strlen("exit")) == 0)
        CoreDoCommand(M64CMD_STOP, 0, NULL);
}

// --- The plug-ins ----------------------------------------------------------------------------

static m64p_plugin_type attaching;
static AUDIO_INFO audio;

m64p_error PluginGetVersion(m64p_plugin_type *type, int *version, int *api, const char **name,
                            int *capabilities) {
    (void)name;
    if (capabilities)
        *capabilities = 0;
    *type = attaching;
    *version = 1;
    *api = attaching == M64PLUGIN_AUDIO ? AUDIO_API : INPUT_API;
    return M64ERR_SUCCESS;
}

int InitiateAudio(AUDIO_INFO Audio_Info) {
    audio = Audio_Info;
    return 1;
}

// The emulator keeps memory as words of the host's order.
void AiLenChanged(void) {
    const uint32_t *frames = (const uint32_t *)(audio.RDRAM + (*audio.AI_DRAM_ADDR_REG & 0xFFFFFF));
    for (uint32_t i = 0; recording && i < *audio.AI_LEN_REG / 4; i++)
        fwrite((const uint16_t[]){(uint16_t)(frames[i] >> 16), (uint16_t)frames[i]}, 2, 2,
               recording);
}

void InitiateControllers(CONTROL_INFO ControlInfo) {
    ControlInfo.Controls[0] = (CONTROL){.Present = 1, .Plugin = PLUGIN_NONE};
}

void GetKeys(int Control, BUTTONS *Keys) {
    static long frame;
    char *step;
    for (; Control == 0 && *steps && strtol(*steps, &step, 10) <= frame; steps++)
        take_step(step + 1);
    frame += Control == 0;
    Keys->Value = (unsigned)(buttons >> 8 | (buttons & 0xFF) << 8);
}

// The core insists on these, and needs nothing of them.
static int do_nothing(void) {
    return 1;
}

#define UNUSED_ENTRY(name)                                                                         \
    int unused_##name(void) __asm__(#name) __attribute__((alias("do_nothing")))
UNUSED_ENTRY(AiDacrateChanged);
UNUSED_ENTRY(ControllerCommand);
UNUSED_ENTRY(ProcessAList);
UNUSED_ENTRY(ReadController);
UNUSED_ENTRY(RomClosed);
UNUSED_ENTRY(RomOpen);
UNUSED_ENTRY(SDL_KeyDown);
UNUSED_ENTRY(SDL_KeyUp);
UNUSED_ENTRY(SetSpeedFactor);
UNUSED_ENTRY(VolumeDown);
UNUSED_ENTRY(VolumeGetLevel);
UNUSED_ENTRY(VolumeGetString);
UNUSED_ENTRY(VolumeMute);
UNUSED_ENTRY(VolumeSetLevel);
UNUSED_ENTRY(VolumeUp);

int main(int argc, char **argv) {
    if (argc < FIRST_STEP) {
        fputs("usage: n64dd_emulator ROM DISK DRIVE_ROM FOLDER [FRAME:STEP...]\n", stderr);
        return 2;
    }
    steps = argv + FIRST_STEP;
    front_end_open(&(FrontEnd){.cartridge = argv[ROM],
                               .disk = argv[DISK],
                               .drive_rom = argv[DRIVE_ROM],
                               .folder = argv[FOLDER],
                               .width = WIDTH,
                               .height = HEIGHT,
                               .on_line = take_step});
    const char *video = getenv("VIDEO_PLUGIN");
    video_plugin = video && *video ? front_end_load_plugin(video) : NULL;
    front_end_attach(M64PLUGIN_GFX, video_plugin);
    attaching = M64PLUGIN_AUDIO;
    front_end_attach(attaching, dlopen(NULL, RTLD_NOW));
    attaching = M64PLUGIN_INPUT;
    front_end_attach(attaching, dlopen(NULL, RTLD_NOW));
    front_end_attach(M64PLUGIN_RSP, NULL);
    CoreDoCommand(M64CMD_CORE_STATE_SET, M64CORE_SPEED_LIMITER, &(int){0});
    front_end_run();
    return 0;
}
