// The PlayStation's registers, named after psx-spx, and the few operations every driver needs.
#ifndef KILN_RUNTIME_PS1_HARDWARE_H
#define KILN_RUNTIME_PS1_HARDWARE_H

#include "formats/bytes.h"

#define IO_BASE ((uintptr_t)0x1F801000)
#define IO8(offset) (*(volatile uint8_t *)(IO_BASE + (offset)))
#define IO16(offset) (*(volatile uint16_t *)(IO_BASE + (offset)))
#define IO32(offset) (*(volatile uint32_t *)(IO_BASE + (offset)))

#define SCRATCHPAD ((uint32_t *)0x1F800000)
enum { SCRATCHPAD_WORDS = 256 };

// DMA reads and writes memory behind the compiler's back.
static inline void memory_barrier(void) {
    __asm__ volatile("" ::: "memory");
}

static inline bool is_word_aligned(const void *address) {
    return ((uintptr_t)address & 3) == 0;
}

// Busy-waits for at least `cycles`.
static inline void spin(uint32_t cycles) {
    for (uint32_t i = 0; i < cycles / 2; i++)
        memory_barrier();
}

// Every wait on a device ends after this many looks, which take a second or two.
enum { PATIENCE = 1 << 22 };

bool kiln_await_bits(const volatile uint32_t *port, uint32_t mask, uint32_t wanted);

// --- Interrupts --------------------------------------------------------------------------------

#define IRQ_STATUS IO32(0x070) // writing 0 to a bit acknowledges it
#define IRQ_MASK IO32(0x074)
enum { IRQ_VBLANK = 1 << 0, IRQ_CD = 1 << 2, IRQ_PORT = 1 << 7 };

// Set by drivers once they are in use, and called by the interrupt handler if there is one.
extern void (*kiln_on_cd)(void), (*kiln_on_vblank)(void), (*kiln_on_port)(void);

enum { CPU_INTERRUPTS_ON = 1 << 0, CPU_HARDWARE_IRQ = 1 << 10, CPU_GTE_ON = 1 << 30 };

static inline void set_cpu_status(uint32_t status) {
    __asm__ volatile("mtc0 %0, $12; nop; nop" ::"r"(status) : "memory");
}

// Holds interrupts off. Pass the result to set_cpu_status() to end that.
static inline uint32_t hold_interrupts(void) {
    uint32_t status;
    __asm__ volatile("mfc0 %0, $12; nop" : "=r"(status));
    set_cpu_status(status & ~(uint32_t)CPU_INTERRUPTS_ON);
    return status;
}

// --- DMA ---------------------------------------------------------------------------------------

#define DMA_ADDRESS(channel) IO32(0x080 + 16 * (channel))
#define DMA_BLOCKS(channel) IO32(0x084 + 16 * (channel))
#define DMA_CONTROL(channel) IO32(0x088 + 16 * (channel))
#define DMA_PRIORITIES IO32(0x0F0)

enum {
    DMA_MDEC_IN = 0,
    DMA_MDEC_OUT = 1,
    DMA_GPU = 2,
    DMA_CD = 3,
    DMA_SPU = 4,
    DMA_CLEAR_TABLE = 6
};
enum {
    DMA_FROM_RAM = 1 << 0,
    DMA_BACKWARDS = 1 << 1,
    DMA_IN_BLOCKS = 1 << 9,
    DMA_LINKED_LIST = 2 << 9,
    DMA_BUSY = 1 << 24,
    DMA_AT_ONCE = 1 << 28,
    DMA_BLOCK_WORDS = 16, // the size of the GPU's FIFO, and of the SPU's
    DMA_BLOCK_BYTES = DMA_BLOCK_WORDS * 4,
    DMA_ADDRESS_MASK = 0xFFFFFF,
};

static inline uint32_t dma_address(const void *address) {
    return (uintptr_t)address & DMA_ADDRESS_MASK;
}

void kiln_dma_start(uint32_t channel, const void *address, uint32_t blocks, uint32_t control);

// A transfer that never ends is stopped.
bool kiln_dma_finish(uint32_t channel);

// Moves as much of `memory` as DMA can: its whole blocks, if it is word-aligned.
bool kiln_dma_blocks(uint32_t channel, uint32_t direction, const void *memory, size_t size,
                     size_t *moved);

// --- Timers ------------------------------------------------------------------------------------

#define TIMER_COUNT(timer) IO16(0x100 + 16 * (timer))
#define TIMER_MODE(timer) IO16(0x104 + 16 * (timer))
enum { SCANLINE_TIMER = 1, TIMER_COUNTS_SCANLINES = 1 << 8, SCANLINES_A_SECOND = 15700 };

// Setting the mode also clears the count, so a timer that is already right is left alone.
static inline void start_counting_scanlines(void) {
    if ((TIMER_MODE(SCANLINE_TIMER) & 0x10F) != TIMER_COUNTS_SCANLINES)
        TIMER_MODE(SCANLINE_TIMER) = TIMER_COUNTS_SCANLINES;
}

// The counter runs on the GPU's clock, so one read can catch it changing.
static inline uint16_t scanline_count(void) {
    uint16_t count = TIMER_COUNT(SCANLINE_TIMER);
    for (uint16_t again; (again = TIMER_COUNT(SCANLINE_TIMER)) != count;)
        count = again;
    return count;
}

// --- GPU ---------------------------------------------------------------------------------------

#define GP0 IO32(0x810) // commands in, pixels in and out
#define GP1 IO32(0x814) // display commands in, status out

enum { RGB_BITS = 0xFFFFFF, NEUTRAL_TINT = 0x808080 };
enum { GPU_IS_PAL = 1 << 20, GPU_WANTS_COMMAND = 1 << 26, GPU_HAS_PIXELS = 1 << 27 };

enum { // GP0's commands, the top byte of a packet's first word
    GPU_FLUSH_CACHE = 0x01,
    GPU_FILL = 0x02,
    GPU_POLYGON = 0x20,
    GPU_RECTANGLE = 0x60,
    GPU_UPLOAD = 0xA0,
    GPU_DOWNLOAD = 0xC0,
    GPU_SET_PAGE = 0xE1,
    GPU_CLIP_FROM = 0xE3,
    GPU_CLIP_TO = 0xE4,
    GPU_SET_ORIGIN = 0xE5,
};
enum {
    GPU_UNTINTED = 0x01,
    GPU_BLENDED = 0x02,
    GPU_TEXTURED = 0x04,
    GPU_QUAD = 0x08,
    GPU_GOURAUD = 0x10
};
enum { PAGE_BLEND_SHIFT = 5, PAGE_DITHER = 1 << 9 };

enum { // GP1's commands
    DISPLAY_RESET = 0x00,
    DISPLAY_ABORT_COMMAND = 0x01,
    DISPLAY_BLANK = 0x03,
    DISPLAY_DMA = 0x04,
    DISPLAY_ORIGIN = 0x05,
    DISPLAY_COLUMNS = 0x06,
    DISPLAY_LINES = 0x07,
    DISPLAY_MODE = 0x08,
};
enum { DISPLAY_DMA_OFF = 0, DISPLAY_DMA_TO_GPU = 2, DISPLAY_DMA_FROM_GPU = 3 };

static inline uint32_t gpu_word(uint32_t command, uint32_t argument) {
    return command << 24 | argument;
}

// Two 16-bit halves of a word, as the GPU and the GTE take coordinates.
static inline uint32_t pair(int32_t low, int32_t high) {
    return ((uint32_t)low & 0xFFFF) | (uint32_t)high << 16;
}

// Opens a GPU_UPLOAD or a GPU_DOWNLOAD. The GPU must be idle.
static inline void gpu_begin_transfer(uint32_t command, uint32_t corner, uint32_t size) {
    GP1 = gpu_word(DISPLAY_DMA, command == GPU_UPLOAD ? DISPLAY_DMA_TO_GPU : DISPLAY_DMA_FROM_GPU);
    GP0 = gpu_word(GPU_FLUSH_CACHE, 0);
    GP0 = gpu_word(command, 0);
    GP0 = corner;
    GP0 = size;
}

static inline bool gpu_is_idle(void) {
    return !(DMA_CONTROL(DMA_GPU) & DMA_BUSY) && GP1 & GPU_WANTS_COMMAND;
}

// Set while pixels are moved, so that the vblank interrupt leaves the GPU alone.
extern volatile bool kiln_gpu_is_claimed;

// Waits until the GPU has been sent, and has drawn, all that it was given.
static inline bool gpu_finish(void) {
    return kiln_dma_finish(DMA_GPU) && kiln_await_bits(&GP1, GPU_WANTS_COMMAND, GPU_WANTS_COMMAND);
}

// --- SPU: 16-bit accesses only, since it can miss half of a 32-bit write -------------------------

#define VOICE_LEFT(voice) IO16(0xC00 + 16 * (voice))
#define VOICE_RIGHT(voice) IO16(0xC02 + 16 * (voice))
#define VOICE_PITCH(voice) IO16(0xC04 + 16 * (voice))
#define VOICE_START(voice) IO16(0xC06 + 16 * (voice))
#define VOICE_ADSR1(voice) IO16(0xC08 + 16 * (voice))
#define VOICE_ADSR2(voice) IO16(0xC0A + 16 * (voice))
#define VOICE_LEVEL(voice) IO16(0xC0C + 16 * (voice))
#define SPU_REVERB_START IO16(0xDA2)
#define SPU_TRANSFER_ADDRESS IO16(0xDA6)
#define SPU_FIFO IO16(0xDA8)
#define SPU_CONTROL IO16(0xDAA)
#define SPU_TRANSFER_TYPE IO16(0xDAC)
#define SPU_STATUS IO16(0xDAE)
#define SPU_REVERB_SETTING(index) IO16(0xDC0 + 2 * (index))
#define SPU_BUS_TIMING IO32(0x014)

enum { // pairs of registers: left and right, or a bit for each voice
    SPU_MASTER_VOLUME = 0xD80,
    SPU_REVERB_VOLUME = 0xD84,
    SPU_KEY_ON = 0xD88,
    SPU_KEY_OFF = 0xD8C,
    SPU_MODULATED = 0xD90,
    SPU_NOISE = 0xD94,
    SPU_REVERBERANT = 0xD98,
    SPU_CD_VOLUME = 0xDB0,
};

static inline void spu_set_pair(uint32_t first, uint32_t both) {
    IO16(first) = (uint16_t)both;
    IO16(first + 2) = (uint16_t)(both >> 16);
}

enum { SPU_CD_ON = 1 << 0, SPU_REVERB_ON = 1 << 7, SPU_UNMUTED = 1 << 14, SPU_ON = 1 << 15 };
enum { SPU_RAM_BYTES = 512 * 1024, SPU_ADDRESS_UNIT = 8, SPU_CYCLES_A_SAMPLE = 768 };

#endif
