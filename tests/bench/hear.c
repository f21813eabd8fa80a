// Judges sound files for sound.sh.
//
//     hear snr WANTED.wav HEARD.wav           dB, over the frames of the first
//     hear chip WANTED.wav DECODED.wav        the same at the chip's output
//     hear recording WANTED.wav STEREO.raw    the same from an emulator
//     hear loop SOURCE.wav START:END OUT.vag  cents off pitch, and the spike at the seam in dB
//     hear captures FOLDER                    samples that our decoder gets wrong
#include <err.h>
#include <stdio.h>
#include <string.h>

#include "converters/reduce/sound/load.h"
#include "formats/vag.h"
#include "tests/audio/listen.h"
#include "tests/support/memory_job.h"

static Sound load(Job *job, const char *path, LoopSetting loop) {
    Sound sound;
    memory_job_add(job, path, read_file(job->arena, path));
    if (!sound_load(job, path, &(SoundSettings){.loop = loop}, &sound))
        errx(1, "%s: %s", path, job->messages.items[0].text);
    return sound;
}

int main(int argc, char **argv) {
    Job *job = memory_job_new();
    LoopSetting loop = {LOOP_NONE};
    if (argc == 4 && text_in_list(argv[1], "snr chip")) {
        const Sound wanted = load(job, argv[2], loop), heard = load(job, argv[3], loop);
        if (heard.frames < wanted.frames || heard.channels != wanted.channels)
            errx(1, "%s is not all there", argv[3]);
        printf("%.3f\n",
               strcmp(argv[1], "chip") == 0
                   ? heard_snr_db(job->arena, &wanted, heard.samples)
                   : snr_db(wanted.samples, heard.samples, wanted.frames * wanted.channels));
    } else if (argc == 4 && strcmp(argv[1], "recording") == 0) {
        const Sound wanted = load(job, argv[2], loop);
        printf("%.3f\n", recorded_snr_db(job->arena, &wanted, read_file(job->arena, argv[3])));
    } else if (argc == 5 && strcmp(argv[1], "loop") == 0 && sound_parse_loop(argv[3], &loop)) {
        const Sound source = load(job, argv[2], loop);
        KilnVag vag;
        if (kiln_vag_view(read_file(job->arena, argv[4]), &vag) != KILN_OK)
            errx(1, "%s is not a VAG", argv[4]);
        const LoopReport report = listen_to_loop(job, &source, vag.data, vag.rate, MATCH_HEARD);
        printf("%.3f %.3f\n", report.cents, report.spike);
    } else if (argc == 3 && strcmp(argv[1], "captures") == 0) {
        printf("%zu\n", capture_mismatches(job->arena, argv[2], KILN_ADPCM_PS1));
    } else {
        errx(2, "usage: hear snr|chip|recording|loop|captures ...");
    }
    memory_job_free(job);
    return 0;
}
