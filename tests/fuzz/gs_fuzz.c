// GS packets: through the model, and as the runtime moves them.
#include "converters/ps2/texture/gs_inspect.h"
#include "formats/gs_packet.h"
#include "tests/support/memory_job.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    exercise_format(&gs_packet_format, (KilnBytes){data, size});
    Arena arena = {0};
    kiln_gs_packet_move(arena_copy(&arena, data, size), size, 1000);
    arena_free(&arena);
    return 0;
}
