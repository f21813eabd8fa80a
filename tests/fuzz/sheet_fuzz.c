// Sprite sheets, BMFonts and Tiled files, in all their forms.
#include "tests/support/sheet_fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const paths[] = {"a.json", "a.fnt", "a.tmx"};
    for (size_t i = 0; i < KILN_COUNT(paths); i++)
        fuzz_sheet(paths[i], (KilnBytes){data, size});
    return 0;
}
