// TrueType and OpenType fonts.
#include "tests/support/sheet_fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_sheet("a.ttf", (KilnBytes){data, size});
    return 0;
}
