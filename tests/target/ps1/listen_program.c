// Plays OURS.VAG and then PEER.VAG, for the host to record.
#include "tests/target/ps1/report.h"

static void play(const char *name, KilnMemory *memory) {
    KilnSound sound;
    KILN_MUST(kiln_sound_load(&sound, read_file(name, memory), KILN_FIRST_SOUND_ADDRESS));
    report("%s", name);
    for (int frame = 0; frame < 10; frame++)
        kiln_show_frame();
    const KilnPlaying playing = kiln_sound_play(&sound);
    while (kiln_sound_is_playing(playing))
        kiln_show_frame();
}

int main(void) {
    KilnMemory memory = kiln_free_memory();
    KILN_MUST(kiln_init(&(KilnSetup){.width = 256, .height = 16}, &memory));
    play("OURS.VAG", &memory);
    play("PEER.VAG", &memory);
    finish();
}
