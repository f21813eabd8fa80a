// Plays a film on the whole screen.
#include "runtime/ps1/film.h"

static struct {
    KilnArea buffers[2]; // in halfwords
    volatile uint32_t back;
    volatile bool waiting; // the back buffer holds a frame that is yet to be shown
    volatile uint32_t due_at;
} screen;

// From the vblank interrupt, since the main loop may be in the middle of unpacking.
static void show_if_due(void) {
    if (!screen.waiting || !time_has_come(screen.due_at))
        return;
    const KilnArea *const buffer = &screen.buffers[screen.back];
    GP1 = gpu_word(DISPLAY_ORIGIN, (uint32_t)(buffer->x | buffer->y << 10));
    GP1 = gpu_word(DISPLAY_BLANK, 0);
    screen.back ^= 1;
    screen.waiting = false;
}

static uint32_t screen_width(uint32_t film_width) {
    static const uint16_t widths[] = {320, 368, 512, 640};
    if (film_width == 256 || (film_width < 256 && kiln_frame.width == 256))
        return 256;
    const uint16_t *width = widths;
    while (*width < film_width)
        width++;
    return *width;
}

static KilnStatus clear_buffers(void) {
    const uint32_t zeros[KILN_BS_WIDEST * 3 / 4] = {0};
    KilnStatus status = KILN_OK;
    for (size_t i = 0; i < 2; i++) {
        KilnArea row = screen.buffers[i];
        const int32_t bottom = row.y + row.height;
        for (row.height = 1; row.y < bottom && status == KILN_OK; row.y++)
            status = kiln_vram_write(row, zeros);
    }
    return status;
}

// In the narrowest mode that holds the film, and with just its rows.
static KilnStatus set_screen(bool true_colour) {
    const KilnFilm film = kiln_film_facts;
    const KilnSetup setup = {.width = screen_width(film.width),
                             .height = KILN_ROUND_UP(film.height, 4),
                             .video = kiln_frame.pal ? KILN_PAL : KILN_NTSC};
    const KilnStatus status = kiln_choose_screen(&setup, &kiln_frame);
    if (status != KILN_OK && !true_colour)
        return status;
    for (uint32_t i = 0; i < 2; i++) {
        const KilnArea own = {.y = i && !kiln_frame.interlaced ? kiln_frame.height : 0,
                              .width = kiln_frame.width * 3 / 2,
                              .height = kiln_frame.height};
        screen.buffers[i] = true_colour ? own : kiln_buffer_area(i);
        if (true_colour)
            kiln_film_facts.overwritten =
                (KilnArea){.width = own.width, .height = own.y + own.height};
    }
    screen.waiting = false;
    kiln_reset_display(true_colour);
    return clear_buffers();
}

static KilnStatus upload_if_ready(bool true_colour) {
    uint32_t due_at;
    const MdecPicture *const picture = kiln_film_picture(&due_at);
    if (!picture || screen.waiting)
        return KILN_OK;
    const KilnArea *const buffer = &screen.buffers[screen.back];
    // Of pixels, to its left.
    const int32_t pairs = (kiln_frame.width - (int32_t)picture->width) / 4;
    const KilnStatus status =
        kiln_mdec_upload(picture, buffer->x + pairs * (true_colour ? 3 : 2), buffer->y);
    screen.due_at = due_at;
    screen.waiting = true;
    kiln_film_take_picture();
    return status;
}

static KilnStatus run(const KilnFilmSetup *setup) {
    const uint32_t buttons = setup->skip_buttons ? setup->skip_buttons : KILN_START;
    KilnStatus status;
    for (uint32_t read_at = kiln_vblanks(); (status = kiln_film_advance()) == KILN_BUSY;) {
        status = upload_if_ready(setup->true_colour);
        if (status != KILN_OK)
            return status;
        kiln_serve_if_polling();
        if (read_at == kiln_vblanks())
            continue;
        read_at = kiln_vblanks();
        kiln_read_pads();
        kiln_film_facts.skipped =
            !setup->unskippable && (kiln_pad(0).pressed | kiln_pad(1).pressed) & buttons;
        if (kiln_film_facts.skipped)
            return KILN_OK;
    }
    while (screen.waiting)
        kiln_await_vblank();
    return status;
}

KilnStatus kiln_film_play(const char *path, const KilnFilmSetup *setup, KilnMemory memory) {
    KilnStatus status =
        kiln_film_open(path, setup, setup->true_colour ? MDEC_24_BITS : MDEC_15_BITS, &memory);
    if (status != KILN_OK)
        return status;
    const Frame games = kiln_frame;
    void (*const games_hook)(void) = kiln_on_field;
    kiln_stop_drawing();
    status = set_screen(setup->true_colour);
    if (status == KILN_OK) {
        kiln_on_field = show_if_due;
        status = run(setup);
    }
    kiln_film_stop();
    kiln_await_vblank();
    kiln_read_pads(); // so that the game does not see the press that skipped it
    kiln_on_field = games_hook;
    kiln_frame = games;
    kiln_reset_display(false);
    return status;
}
