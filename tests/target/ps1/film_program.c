// Plays FILM.STR as the one letter in HOW.TXT says, and reports what came of it: in true
// Colour, Fifteen bits, PAL, to a Texture, that after some Mistakes, or else a Still.
#include "tests/target/ps1/report.h"

// Over the edges of texture pages both ways.
static const KilnArea place = {.x = 410, .y = 200, .width = 320, .height = 240};

static KilnStatus step_into_a_texture(KilnMemory memory) {
    const KilnTexture texture = kiln_texture_at(place);
    KilnStatus status = kiln_film_start("FILM.STR", &(KilnFilmSetup){0}, &memory);
    while (status == KILN_OK || status == KILN_BUSY) {
        if ((status = kiln_film_step(&texture)) == KILN_OK)
            break;
        kiln_sprite(0, &texture, &(KilnLook){0});
        kiln_show_frame();
    }
    return status;
}

static void mistakes_are_refused(KilnMemory memory) {
    const KilnFilmSetup usual = {0};
    EXPECT(kiln_film_play("NONE.STR", &usual, memory), KILN_NOT_FOUND);
    EXPECT(kiln_film_play("HOW.TXT", &usual, memory), KILN_WRONG_FORMAT);
    EXPECT(kiln_film_play("FILM.STR", &usual, (KilnMemory){memory.next, memory.next + 9999}),
           KILN_NO_ROOM);
    const KilnTexture small = kiln_texture_at((KilnArea){.x = 512, .width = 16, .height = 16});
    KilnMemory exact = {memory.next, memory.next + kiln_shortfall().needed};
    EXPECT(kiln_film_start("FILM.STR", &usual, &exact), KILN_OK);
    KilnStatus status;
    while ((status = kiln_film_step(&small)) == KILN_BUSY)
        kiln_show_frame();
    EXPECT(status, KILN_NO_ROOM);
}

int main(void) {
    KilnMemory memory = kiln_free_memory();
    const char how = (char)*read_file("HOW.TXT", &memory).data;
    KILN_MUST(kiln_init(&(KilnSetup){.video = how == 'P' ? KILN_PAL : KILN_NTSC}, &memory));
    KilnStatus status;
    report("playing");
    if (how == 'M')
        mistakes_are_refused(memory);
    if (how == 'T' || how == 'M') {
        status = step_into_a_texture(memory);
    } else if (how == 'S') {
        const KilnTexture texture = kiln_texture_at(place);
        const KilnBytes file = read_file("STILL.BS", &memory);
        EXPECT(kiln_still_load(&texture, kiln_slice(file, 0, file.size / 2), memory), KILN_DAMAGED);
        status = kiln_still_load(&texture, file, memory);
    } else {
        status = kiln_film_play("FILM.STR", &(KilnFilmSetup){.true_colour = how != 'F'}, memory);
    }
    const KilnFilm film = kiln_film();
    EXPECT(status, KILN_OK);
    EXPECT(kiln_pad(0).pressed, 0);
    report("frame %u dropped %u skipped %d overwritten %dx%d", (unsigned)film.frame,
           (unsigned)film.dropped, film.skipped, (int)film.overwritten.width,
           (int)film.overwritten.height);
    finish();
}
