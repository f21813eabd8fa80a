// The geometry coprocessor (psx-spx, "Geometry Transformation Engine"). Every access keeps the gap
// that the console needs and that emulators do not: two instructions between a write and a command,
// one between a read and its use, and no command in a branch's delay slot. `noreorder` stops the
// assembler from undoing that.
#ifndef KILN_RUNTIME_PS1_GTE_H
#define KILN_RUNTIME_PS1_GTE_H

#include <stdint.h>

enum { // data registers
    GTE_VXY0,
    GTE_VZ0,
    GTE_VXY1,
    GTE_VZ1,
    GTE_VXY2,
    GTE_VZ2,
    GTE_RGBC,
    GTE_OTZ,
    GTE_IR0,
    GTE_IR1,
    GTE_IR2,
    GTE_IR3,
    GTE_SXY0,
    GTE_SXY1,
    GTE_SXY2,
    GTE_SZ1 = 17,
    GTE_SZ2,
    GTE_SZ3,
    GTE_RGB0,
    GTE_RGB1,
    GTE_RGB2,
    GTE_MAC0 = 24,
    GTE_MAC1,
    GTE_MAC2,
    GTE_MAC3,
};

enum { // control registers; a matrix takes five and a vector three
    GTE_ROTATION = 0,
    GTE_TRANSLATION = 5,
    GTE_LIGHT_DIRECTIONS = 8,
    GTE_AMBIENT = 13,
    GTE_LIGHT_COLOURS = 16,
    GTE_FAR_COLOUR = 21,
    GTE_OFX = 24,
    GTE_OFY,
    GTE_H,
    GTE_DQA,
    GTE_DQB,
    GTE_ZSF3,
    GTE_FLAG = 31,
};

enum {                              // commands, and the cycles they take
    GTE_RTPS = 0x0180001,           // 15: project V0
    GTE_RTPT = 0x0280030,           // 23: project V0, V1 and V2
    GTE_NCLIP = 0x1400006,          // 8: twice the signed area on the screen
    GTE_AVSZ3 = 0x158002D,          // 5: sum three depths and scale them
    GTE_NCCS = 0x108041B,           // 17: light the normal V0
    GTE_NCCT = 0x118043F,           // 39: light three normals
    GTE_DPCS = 0x0780010,           // 8: mix RGBC with the far colour, by IR0
    GTE_ROTATE = 0x0486012,         // 8: MVMVA, the rotation times V0
    GTE_ROTATE_EXACTLY = 0x0406012, // 8: the same, keeping 12 binary places in MAC1 to MAC3
    GTE_TRANSFORM = 0x0480012,      // 8: the rotation times V0, plus the translation
};

#define GTE_IN_ORDER(code) ".set push\n.set noreorder\n" code "\n.set pop"

#define GTE_RUN(command) __asm__ volatile(GTE_IN_ORDER("nop; nop; cop2 %0")::"i"(command))

#define GTE_SET(target, value)                                                                     \
    __asm__ volatile(GTE_IN_ORDER("mtc2 %0, $%1")::"r"((uint32_t)(value)), "i"(target))
#define GTE_SET_CONTROL(target, value)                                                             \
    __asm__ volatile(GTE_IN_ORDER("ctc2 %0, $%1")::"r"((uint32_t)(value)), "i"(target))

// `matrix` is a pointer to a KilnMatrix.
#define GTE_SET_MATRIX(first, matrix)                                                              \
    do {                                                                                           \
        const uint32_t *const words = (const uint32_t *)(matrix);                                  \
        GTE_SET_CONTROL((first) + 0, words[0]);                                                    \
        GTE_SET_CONTROL((first) + 1, words[1]);                                                    \
        GTE_SET_CONTROL((first) + 2, words[2]);                                                    \
        GTE_SET_CONTROL((first) + 3, words[3]);                                                    \
        GTE_SET_CONTROL((first) + 4, words[4]);                                                    \
    } while (0)

#define GTE_SET_VECTOR(first, vector)                                                              \
    do {                                                                                           \
        GTE_SET_CONTROL((first) + 0, (vector).x);                                                  \
        GTE_SET_CONTROL((first) + 1, (vector).y);                                                  \
        GTE_SET_CONTROL((first) + 2, (vector).z);                                                  \
    } while (0)

// Between a register and a word of memory, without passing through the CPU.
#define GTE_LOAD(target, word)                                                                     \
    __asm__ volatile(GTE_IN_ORDER("lwc2 $%1, %0")::"R"(word), "i"(target))
#define GTE_STORE(source, word)                                                                    \
    __asm__ volatile(GTE_IN_ORDER("swc2 $%1, %0") : "=R"(word) : "i"(source))

// A read waits for the running command. Whatever is done before it is done for free.
#define GTE_READ(instruction, source)                                                              \
    __extension__({                                                                                \
        int32_t read;                                                                              \
        __asm__ volatile(GTE_IN_ORDER(instruction " %0, $%1; nop") : "=r"(read) : "i"(source));    \
        read;                                                                                      \
    })
#define GTE_GET(source) GTE_READ("mfc2", source)

// Whether the last projection was too near, too far, or too wide of the screen to be drawn.
#define GTE_FAILED() (GTE_READ("cfc2", GTE_FLAG) < 0)

#endif
