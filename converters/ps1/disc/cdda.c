#include "converters/ps1/disc/cdda.h"

#include <string.h>

#include "converters/base/path.h"
#include "formats/cd.h"

enum { CHANNELS = 2 };

bool cdda_open(Job *job, const char *path, Cdda *cdda) {
    const SoundSettings as_a_cd = {
        .rate = KILN_CD_AUDIO_RATE, .channels = CHANNELS, .loop = {LOOP_NONE}};
    *cdda = (Cdda){.is_raw = path_has_extension(path, "pcm raw")};
    if (cdda->is_raw ? !source_open(job, path, &cdda->raw)
                     : !sound_open(job, path, &as_a_cd, &cdda->sound))
        return false;
    const uint64_t sectors = cdda->is_raw
                                 ? KILN_DIVIDE_UP(cdda->raw.size, KILN_CD_SECTOR_BYTES)
                                 : KILN_DIVIDE_UP(cdda->sound.sound.frames, KILN_CD_AUDIO_FRAMES);
    cdda->sectors = (uint32_t)KILN_MIN(sectors, UINT32_MAX);
    return sectors || job_fail(job, path, "holds no sound");
}

void cdda_close(const Cdda *cdda) {
    if (cdda->is_raw)
        source_close(&cdda->raw);
    else
        sound_close(&cdda->sound);
}

bool cdda_read(Job *job, Cdda *cdda, void *sectors, uint32_t count) {
    const size_t size = (size_t)count * KILN_CD_SECTOR_BYTES;
    if (cdda->is_raw) {
        const uint64_t offset = cdda->raw_offset;
        const size_t stored = KILN_MIN(size, cdda->raw.size - offset);
        memset((uint8_t *)sectors + stored, 0, size - stored);
        cdda->raw_offset += stored;
        return source_read(job, &cdda->raw, offset, sectors, stored);
    }
    if (!sound_read(&cdda->sound, sectors, (size_t)count * KILN_CD_AUDIO_FRAMES))
        return false;
    uint16_t *samples = sectors;
    for (size_t i = 0; i < size / sizeof *samples; i++)
        kiln_put_le16((uint8_t *)&samples[i], samples[i]);
    return true;
}
