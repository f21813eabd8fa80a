// Aseprite's own files, on canvases small enough to be quick.
#include "tests/support/sheet_fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 12 || (kiln_le16(data + 8) | kiln_le16(data + 10)) < 64)
        fuzz_sheet("a.ase", (KilnBytes){data, size});
    return 0;
}
