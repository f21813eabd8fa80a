// Runs a disc in Beetle PSX, with no window and no clock, under a script of words:
//
//     ps1_emulate CORE.so BIOS-FOLDER GAME.cue STEP...
//
//     run N          N frames
//     hold BUTTONS   from now on: "start", "up+cross", "none"
//     until TEXT     runs until the program has reported a line that starts so
//     until-dark     runs until the picture is black; until-lit, until it is not
//     record FILE    sends sound there from now on: 16-bit stereo at 44100 Hz
//     picture FILE   as PPM
//     vram FILE, sound-ram FILE
//     watch FILE     from now on, a line for each frame: the picture's middle as red, green and
//     blue,
//                    and the samples of sound so far
//     lid open|shut
//     plug dualshock|digital
//     stick X        the left one, from -32768 to 32767
//     motors FILE    their speeds, small and large
//     insert FILE    puts that image in the first memory card; card FILE saves the card's image
//     card-states P  from now on, saves each image that the card goes through as P0.mcd, P1.mcd...
//
// What the program has reported is printed at the end.
#include <dlfcn.h>
#include <err.h>
#include <libretro-common/libretro.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "formats/bytes.h"

enum {
    FRAME_LIMIT = 1500,
    FRAMES_BETWEEN_LOOKS = 4,
    WIDEST = 1024,
    TALLEST = 576,
    CARD_BYTES = 128 * 1024
};
enum { DUALSHOCK = RETRO_DEVICE_SUBCLASS(RETRO_DEVICE_ANALOG, 1) };

// libretro's callbacks carry no context.
static struct {
    void *core;
    const char *bios_folder;
    unsigned buttons;
    int16_t stick;
    uint16_t motors[2];
    struct retro_disk_control_callback drive;
    const char *card_prefix;
    unsigned card_states;
    uint8_t last_card[CARD_BYTES];
    FILE *recording, *log;
    size_t samples;
    unsigned width, height;
    uint32_t pixels[WIDEST * TALLEST];
    uint8_t state[8 << 20];
} rig;

static void *symbol(const char *name) {
    void *const found = dlsym(rig.core, name);
    if (!found)
        errx(1, "%s", dlerror());
    return found;
}

#define CORE(function) ((__typeof__(function) *)symbol(#function))

static void ignore_log(enum retro_log_level level, const char *format, ...) {
    (void)level;
    (void)format;
}

static bool take_rumble(unsigned port, enum retro_rumble_effect motor, uint16_t speed) {
    if (port == 0)
        rig.motors[motor == RETRO_RUMBLE_STRONG] = speed;
    return true;
}

static bool answer(unsigned question, void *data) {
    switch (question) {
    case RETRO_ENVIRONMENT_SET_DISK_CONTROL_INTERFACE:
        rig.drive = *(const struct retro_disk_control_callback *)data;
        return true;
    case RETRO_ENVIRONMENT_GET_RUMBLE_INTERFACE:
        ((struct retro_rumble_interface *)data)->set_rumble_state = take_rumble;
        return true;
    case RETRO_ENVIRONMENT_GET_SYSTEM_DIRECTORY:
        *(const char **)data = rig.bios_folder;
        return true;
    case RETRO_ENVIRONMENT_GET_SAVE_DIRECTORY:
        *(const char **)data = ".";
        return true;
    case RETRO_ENVIRONMENT_GET_LOG_INTERFACE:
        ((struct retro_log_callback *)data)->log = ignore_log;
        return true;
    default:
        return question == RETRO_ENVIRONMENT_SET_PIXEL_FORMAT;
    }
}

static void take_picture(const void *pixels, unsigned width, unsigned height, size_t pitch) {
    if (!pixels || width > WIDEST || height > TALLEST)
        return;
    rig.width = width;
    rig.height = height;
    for (size_t y = 0; y < height; y++)
        memcpy(rig.pixels + y * width, (const uint8_t *)pixels + y * pitch, (size_t)width * 4);
}

static size_t take_sound(const int16_t *samples, size_t frames) {
    rig.samples += frames;
    return rig.recording ? fwrite(samples, 4, frames, rig.recording) : frames;
}

static void poll_nothing(void) {
}

static int16_t is_held(unsigned port, unsigned device, unsigned index, unsigned button) {
    if (device == RETRO_DEVICE_ANALOG)
        return port == 0 && index == RETRO_DEVICE_INDEX_ANALOG_LEFT && button == 0 ? rig.stick : 0;
    return port == 0 && device == RETRO_DEVICE_JOYPAD && rig.buttons >> button & 1;
}

static void hold(const char *names) {
    static const char *const buttons[] = {"cross", "square", "select", "start",  "up",
                                          "down",  "left",   "right",  "circle", "triangle"};
    rig.buttons = 0;
    for (size_t i = 0; i < KILN_COUNT(buttons); i++)
        rig.buttons |= (strstr(names, buttons[i]) ? 1U : 0) << i;
}

// The core shows its memories only in a saved state, each as a name, a size and the bytes.
static KilnBytes memory(const char *name) {
    static size_t size;
    size = size ? size : CORE(retro_serialize_size)();
    if (size > sizeof rig.state || !CORE(retro_serialize)(rig.state, size))
        errx(1, "cannot save the emulator's state");
    char key[32];
    const size_t length = (size_t)snprintf(key, sizeof key, "%c%s", (int)strlen(name), name);
    const uint8_t *const found = memmem(rig.state, size, key, length);
    if (!found)
        errx(1, "the emulator's state has no %s", name);
    return (KilnBytes){found + length + 4, kiln_le32(found + length)};
}

// Starts with a line feed.
static const char *reported(void) {
    static const char marker[] = "KILN-REPORT\n";
    const KilnBytes ram = memory("MainRAM.data8");
    const char *const found = memmem(ram.data, ram.size, marker, strlen(marker));
    return found ? found + strlen(marker) - 1 : "\n";
}

static bool has_reported(const char *text) {
    char line[80];
    snprintf(line, sizeof line, "\n%s", text);
    return strstr(reported(), line);
}

static bool is_lit(void) {
    for (size_t i = 0; i < (size_t)rig.width * rig.height; i++)
        if (rig.pixels[i] & 0xFFFFFF)
            return true;
    return false;
}

static FILE *create(const char *path) {
    FILE *const file = fopen(path, "wb");
    if (!file)
        err(1, "%s", path);
    return file;
}

static void save(const char *path, KilnBytes bytes) {
    FILE *const file = create(path);
    if (fwrite(bytes.data, 1, bytes.size, file) != bytes.size || fclose(file))
        err(1, "%s", path);
}

static uint8_t *card(void) {
    return CORE(retro_get_memory_data)(RETRO_MEMORY_SAVE_RAM);
}

static void insert(const char *path) {
    FILE *const file = fopen(path, "rb");
    if (!file || fread(card(), 1, CARD_BYTES, file) != CARD_BYTES || fclose(file))
        errx(1, "cannot read the card %s", path);
}

static void keep_card_state(void) {
    if (memcmp(rig.last_card, card(), CARD_BYTES) == 0)
        return;
    char path[256];
    snprintf(path, sizeof path, "%s%u.mcd", rig.card_prefix, rig.card_states++);
    save(path, (KilnBytes){memcpy(rig.last_card, card(), CARD_BYTES), CARD_BYTES});
}

static void run(long frames) {
    while (frames-- > 0) {
        CORE(retro_run)();
        const uint32_t middle = rig.pixels[rig.height / 2 * rig.width + rig.width / 2];
        if (rig.log)
            fprintf(rig.log, "%u %u %u %zu\n", middle >> 16 & 0xFF, middle >> 8 & 0xFF,
                    middle & 0xFF, rig.samples);
        if (rig.card_prefix)
            keep_card_state();
    }
}

// With no `text`, waits for the picture to be `lit` or not.
static void run_until(const char *text, bool lit) {
    const int step = text ? FRAMES_BETWEEN_LOOKS : 1;
    for (int frames = 0; text ? !has_reported(text) : is_lit() != lit; frames += step) {
        if (frames > FRAME_LIMIT)
            errx(1, "waited in vain for %s; the report so far:%s", text ? text : "the picture",
                 reported());
        run(step);
    }
}

static void save_picture(const char *path) {
    FILE *const file = create(path);
    fprintf(file, "P6 %u %u 255\n", rig.width, rig.height);
    for (size_t i = 0; i < (size_t)rig.width * rig.height; i++)
        for (int shift = 16; shift >= 0; shift -= 8)
            fputc((int)(rig.pixels[i] >> shift & 0xFF), file);
    if (fclose(file))
        err(1, "%s", path);
}

static void follow(const char *step, const char *argument) {
    if (strcmp(step, "run") == 0)
        run(strtol(argument, NULL, 10));
    else if (strcmp(step, "hold") == 0)
        hold(argument);
    else if (strcmp(step, "until") == 0)
        run_until(argument, false);
    else if (strcmp(step, "record") == 0)
        rig.recording = create(argument); // exit() closes them all
    else if (strcmp(step, "picture") == 0)
        save_picture(argument);
    else if (strcmp(step, "vram") == 0)
        save(argument, memory("&GPURAM[0][0]"));
    else if (strcmp(step, "sound-ram") == 0)
        save(argument, memory("SPURAM"));
    else if (strcmp(step, "watch") == 0)
        rig.log = create(argument);
    else if (strcmp(step, "lid") == 0)
        rig.drive.set_eject_state(strcmp(argument, "open") == 0);
    else if (strcmp(step, "plug") == 0)
        CORE(retro_set_controller_port_device)
    (0, strcmp(argument, "dualshock") == 0 ? DUALSHOCK : RETRO_DEVICE_JOYPAD);
    else if (strcmp(step, "stick") == 0) rig.stick = (int16_t)strtol(argument, NULL, 10);
    else if (strcmp(step, "motors") == 0)
        fprintf(create(argument), "%d %d\n", rig.motors[0] >> 8, rig.motors[1] >> 8);
    else if (strcmp(step, "insert") == 0) insert(argument);
    else if (strcmp(step, "card") == 0) save(argument, (KilnBytes){card(), CARD_BYTES});
    else if (strcmp(step, "card-states") == 0) rig.card_prefix = argument;
    else errx(2, "unknown step %s", step);
}

int main(int argc, char **argv) {
    if (argc < 4)
        errx(2, "usage: ps1_emulate CORE.so BIOS-FOLDER GAME.cue STEP...");
    if (!(rig.core = dlopen(argv[1], RTLD_NOW)))
        errx(1, "%s", dlerror());
    // The core chatters on standard output.
    const int report = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    rig.bios_folder = argv[2];
    CORE(retro_set_environment)(answer);
    CORE(retro_set_video_refresh)(take_picture);
    CORE(retro_set_audio_sample_batch)(take_sound);
    CORE(retro_set_input_poll)(poll_nothing);
    CORE(retro_set_input_state)(is_held);
    CORE(retro_init)();
    if (!CORE(retro_load_game)(&(struct retro_game_info){.path = argv[3]}))
        errx(1, "cannot load %s", argv[3]);

    for (int i = 4; i < argc; i++) {
        if (strcmp(argv[i], "until-lit") == 0 || strcmp(argv[i], "until-dark") == 0) {
            run_until(NULL, strcmp(argv[i], "until-lit") == 0);
        } else {
            follow(argv[i], i + 1 < argc ? argv[i + 1] : "");
            i++;
        }
    }
    return dprintf(report, "%s", reported() + 1) < 0;
}
