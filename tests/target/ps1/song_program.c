// Plays SONG.SEQ on SONG.VAB once, for the host to time.
#include "tests/target/ps1/report.h"

int main(void) {
    static KilnSoundBank bank;
    KilnMemory memory = kiln_free_memory();
    KILN_MUST(kiln_init(&(KilnSetup){.width = 256, .height = 4}, &memory));
    KILN_MUST(kiln_bank_load(&bank, read_file("SONG.VAB", &memory), KILN_FIRST_SOUND_ADDRESS));
    KILN_MUST(kiln_music_play(read_file("SONG.SEQ", &memory), 0, &bank, false));
    while (kiln_music_is_playing())
        kiln_show_frame();
    finish();
}
