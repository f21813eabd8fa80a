// How the PlayStation's runtime spends main RAM. `kiln build` counts with the same figures, and the
// runtime asserts that they are its own.
#ifndef KILN_FORMATS_PS1_MEMORY_H
#define KILN_FORMATS_PS1_MEMORY_H

enum {
    KILN_PS1_STACK_BYTES = 64 * 1024,  // at the end of RAM, as runtime/ps1/link.ld leaves it
    KILN_PS1_PACKET_BYTES = 96 * 1024, // kiln_init()'s defaults, for each of two frames
    KILN_PS1_DEPTH_SLOTS = 2048,
    KILN_PS1_FAR_SLOTS = 128, // behind those
    KILN_PS1_LAYERS = 5,      // further slots: the backdrop and the overlays
    KILN_PS1_FRAMES_BYTES = 2 * (KILN_PS1_PACKET_BYTES +
                                 4 * (KILN_PS1_DEPTH_SLOTS + KILN_PS1_FAR_SLOTS + KILN_PS1_LAYERS)),

    KILN_PS1_TEXTURE_BYTES = 10, // a KilnTexture: what a scene keeps of a TIM, and a page in a list
    KILN_PS1_SOUND_BYTES = 12,   // a KilnSound: what it keeps of a VAG
};

#endif
