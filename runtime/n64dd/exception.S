// The bare-metal port's exception entry, which is also how it switches threads.
#include "runtime/n64dd/bare_metal.h"

#define ARGUMENT_BYTES 16 // that o32 has a caller set aside
#define IN_EXCEPTION 2

        .set    noreorder
        .set    noat
        .set    gp=64 // even an o32 game may hold 64-bit values
        .section .text.kiln_dd_vector, "ax"

        .macro  each_register operation
        .irp    n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,28,30,31
        \operation $\n, 8 * \n($sp)
        .endr
        .endm

        .globl  kiln_dd_vector
kiln_dd_vector:
        lui     $k0, %hi(enter)
        addiu   $k0, %lo(enter)
        jr      $k0
        move    $k1, $zero

// Not by `syscall`: mupen64plus reports that with a wrong code under its recompiler, and under
// either core wipes the pending interrupts from Cause.
        .globl  kiln_dd_yield
        .type   kiln_dd_yield, @function
kiln_dd_yield:
        mfc0    $t0, $12 // Status
        ori     $t0, IN_EXCEPTION
        mtc0    $t0, $12
        nop
        nop
        mtc0    $ra, $14 // EPC
        li      $k1, 1

enter:
        addiu   $sp, -8 * FRAME_REGISTERS
        each_register sd
        mfhi    $t0
        mflo    $t1
        mfc0    $t2, $14 // EPC
        sd      $t0, 8 * FRAME_HI($sp)
        sd      $t1, 8 * FRAME_LO($sp)
        sd      $t2, 8 * FRAME_PC($sp)

        move    $a0, $sp
        move    $a1, $k1
        jal     kiln_dd_on_exception
        addiu   $sp, -ARGUMENT_BYTES
        move    $sp, $v0

        ld      $t0, 8 * FRAME_HI($sp)
        ld      $t1, 8 * FRAME_LO($sp)
        ld      $t2, 8 * FRAME_PC($sp)
        mthi    $t0
        mtlo    $t1
        mtc0    $t2, $14
        each_register ld
        addiu   $sp, 8 * FRAME_REGISTERS
        eret
        nop
