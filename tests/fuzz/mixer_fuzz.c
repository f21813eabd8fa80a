// A file played by the software mixer as an effect, a bank and a stream, and read as an .adp.
#include <string.h>

#include "runtime/common/mixer.h"
#include "tests/support/memory_job.h"

extern const Format adp_format;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static KilnMixer mixer;
    static KilnStream stream;
    static KilnVab bank;
    const KilnBytes file = {data, size};
    exercise_format(&adp_format, file);

    kiln_mixer_start(&mixer, size % 2 ? KILN_MIXER_MIN_RATE : KILN_MIXER_MAX_RATE);
    KilnEffect effect;
    if (kiln_effect_view(file, &effect) == KILN_OK)
        kiln_mixer_play(&mixer, &effect);
    for (unsigned key = 0; key < 128 && kiln_vab_view(file, &bank) == KILN_OK; key += 25)
        kiln_mixer_play_note(&mixer, &bank, 0, key, 127, 64);
    kiln_stream_start(&stream, size % 3);
    mixer.stream = &stream;

    KilnMix mix = {0};
    int16_t frames[2 * KILN_MIX_FRAMES];
    for (int round = 0; round < 12; round++) {
        const KilnStreamRead wanted = kiln_stream_wanted(&stream);
        if (wanted.size && kiln_has(file, wanted.offset, wanted.size)) {
            memcpy(wanted.to, data + wanted.offset, wanted.size);
            kiln_stream_arrived(&stream, wanted.size);
        }
        kiln_mixer_add(&mixer, &mix);
        kiln_mix_finish(&mix, frames);
    }
    return 0;
}
