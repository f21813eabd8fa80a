// The GP2X's and the N64's bitmaps and PCM: each is a short header before plain data.
#include "converters/common/bitmap_image.h"
#include "converters/common/pcm_inspect.h"
#include "tests/support/memory_job.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const KilnBytes file = {data, size};
    exercise_format(pcm_format.recognise(file, size) ? &pcm_format : &bitmap_format, file);
    return 0;
}
