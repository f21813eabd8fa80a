// A cartridge that starts the game in mupen64plus with no Nintendo ROM. A real console wants signed
// boot code, which BOOT_BLOCK may name. PROGRAM names a file of the game's bytes.
#define LOAD_ADDRESS 0x80000400 // as in link.ld
#define MEMORY_SIZE 0x80000318  // where the console's boot code leaves it
#define TV_TYPE 0x80000300      // likewise
#define PROGRAM_AT 0x1000

        .set    noreorder
        .section .cartridge, "ax"

        .word   0x80371240, 0xF, LOAD_ADDRESS, 0
        .org    0x20
        .ascii  "KILN 64DD LOADER    "
        .org    0x3B
        .ascii  "CKLJ" // C: a cartridge that works with a disk
        .org    0x40

#ifdef BOOT_BLOCK
        .incbin BOOT_BLOCK, 0x40, PROGRAM_AT - 0x40
#else
        // This runs in the RSP's memory. Only an Expansion Pak keeps a word at 7 MiB.
        lui     $t0, 0xA070
        sw      $t0, 0($t0)
        lw      $t1, 0($t0)
        beq     $t0, $t1, 1f
        lui     $t2, 0x80
        lui     $t2, 0x40
1:      li      $t0, MEMORY_SIZE
        sw      $t2, 0($t0)
        sw      $s4, TV_TYPE - MEMORY_SIZE($t0) // as the PIF's ROM passes it

        lui     $t0, 0xA460 // the PI
        li      $t1, LOAD_ADDRESS - 0x80000000
        sw      $t1, 0($t0)
        li      $t1, 0x10000000 + PROGRAM_AT
        sw      $t1, 4($t0)
        lui     $t1, %hi(program_end - program - 1)
        addiu   $t1, %lo(program_end - program - 1)
        sw      $t1, 12($t0)
2:      lw      $t1, 16($t0)
        andi    $t1, 3
        bnez    $t1, 2b
        li      $t1, 2
        sw      $t1, 16($t0) // acknowledges the DMA
        li      $t0, LOAD_ADDRESS
        jr      $t0
        nop
#endif

        .org    PROGRAM_AT
program:
        .incbin PROGRAM
program_end:
