// What bare_metal.c and exception.S agree on, and what the rest of the runtime asks of the port.
#ifndef KILN_N64DD_BARE_METAL_H
#define KILN_N64DD_BARE_METAL_H

// A stopped thread keeps its registers on its own stack, in doublewords: 32 general ones, of which
// $0, $26, $27 and $29 need no saving, then these three.
#define FRAME_HI 32
#define FRAME_LO 33
#define FRAME_PC 34
#define FRAME_REGISTERS 35

#ifndef __ASSEMBLER__
#include <stdbool.h>
#include <stdint.h>

// The four instructions for the exception vector.
extern const uint32_t kiln_dd_vector[4];

// Called with the frame of the thread that was stopped. Gives the frame of the one to run.
int64_t *kiln_dd_on_exception(int64_t *frame, bool asked);

// Stops the calling thread as an interrupt would, with `asked` set. The disk thread then runs, if
// it is awake.
void kiln_dd_yield(void);

// For a game that yields when it has nothing to do: its turns become the longer ones.
void kiln_dd_favour_game(void);
#endif

#endif
