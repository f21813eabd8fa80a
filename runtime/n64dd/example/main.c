// Shows a picture, which the + Pad moves. A plays a sound, and counts the press in a save slot.
#include "assets.h"
#include "disk.h"
#include "runtime/n64dd/kiln_n64dd.h"

enum { SOUND_RATE = 22050, BLUE = 0x213152, WHITE = 0xFFFFFF };

static int axis(unsigned held, unsigned less, unsigned more) {
    return !!(held & more) - !!(held & less);
}

static void draw_count(uint32_t count) {
    char room[KILN_NUMBER_BYTES];
    const int32_t x = kiln_draw_debug_text(kiln_n64_screen(), 24, 24, WHITE, "Presses of A: ");
    kiln_draw_debug_text(kiln_n64_screen(), x, 24, WHITE, kiln_number_text((int32_t)count, room));
}

int main(void) {
    static _Alignas(KILN_ARCHIVE_ALIGNMENT) uint8_t assets[BYTES_FOR_SCENE_MAIN];
    static uint8_t directory[DD_DIRECTORY_BYTES];
    kiln_n64_start(&(KilnN64Setup){
        .game = DD_GAME_CODE, .directory = directory, .directory_capacity = sizeof directory});
    KilnMixer *mixer = kiln_n64_start_sound(SOUND_RATE);
    KilnArchive scene;
    KilnPicture flag;
    KilnEffect beep;
    if (kiln_n64_load(SCENE_MAIN, assets, sizeof assets, &scene) != KILN_OK ||
        kiln_find_picture(&scene, ASSET_FLAG_KBM, &flag) != KILN_OK ||
        kiln_find_effect(&scene, ASSET_BEEP_KPC, &beep) != KILN_OK)
        return 1;

    uint32_t count = 0, saved = 0;
    if (kiln_n64_run(&(KilnDdCommand){.action = KILN_DD_LOAD,
                                      .name = DD_SLOT_RUNS_NAME,
                                      .buffer = &saved,
                                      .capacity = sizeof saved}) == KILN_DD_OK)
        count = saved;
    saved = count;
    KilnDdCommand save = {.action = KILN_DD_SAVE,
                          .name = DD_SLOT_RUNS_NAME,
                          .data = {(const uint8_t *)&saved, sizeof saved}};

    KilnPlace place = {.x = KILN_N64_WIDTH / 2, .y = KILN_N64_HEIGHT / 2, .centred = true};
    for (;; kiln_n64_show_frame()) {
        kiln_n64_show_disk_errors();
        const KilnN64Pad pad = kiln_n64_pad(0);
        place.x += axis(pad.held, KILN_N64_LEFT, KILN_N64_RIGHT);
        place.y += axis(pad.held, KILN_N64_UP, KILN_N64_DOWN);
        if (pad.pressed & KILN_N64_A) {
            kiln_mixer_play(mixer, &beep);
            count++;
        }
        // The game goes on while the disk thread saves.
        if (count != saved && kiln_dd_finished(&save)) {
            saved = count;
            kiln_dd_post(kiln_n64_disk(), &save);
        }

        kiln_draw_clear(kiln_n64_screen(), BLUE);
        kiln_draw_picture(kiln_n64_screen(), &flag, place);
        draw_count(count);
    }
}
