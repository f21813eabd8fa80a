#include "converters/ps1/disc/cdda.h"

#include <string.h>

#include "converters/base/path.h"
#include "formats/cd.h"

enum { CHANNELS = 2 };

// Rippers give these extensions to bare samples, and dumpsxiso keeps them on its WAVs.
static bool is_raw(Job *job, const char *path, bool *raw) {
    uint8_t head[4] = {0};
    Source source;
    *raw = path_has_extension(path, "pcm raw bin cdda cdr da");
    if (!*raw)
        return true;
    if (!source_open(job, path, &source) ||
        !source_read(job, &source, 0, head, KILN_MIN(sizeof head, source.size)))
        return false;
    source_close(&source);
    *raw = memcmp(head, "RIFF", sizeof head) != 0 && memcmp(head, "fLaC", sizeof head) != 0;
    return true;
}

bool cdda_open(Job *job, const char *path, Cdda *cdda) {
    const SoundSettings as_a_cd = {
        .rate = KILN_CD_AUDIO_RATE, .channels = CHANNELS, .loop = {.choice = LOOP_NONE}};
    *cdda = (Cdda){0};
    if (!is_raw(job, path, &cdda->is_raw))
        return false;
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

typedef struct {
    Job *job;
    const char *path;
    Cdda cdda;
    uint32_t next; // the sector that cdda_read() would give
} Decoded;

// A sound is decoded from its start, which suits a disc that is read from its start.
static bool fetch_decoded(const void *container, uint64_t offset, void *buffer, size_t size) {
    Decoded *decoded = *(Decoded *const *)container;
    const uint64_t first = offset / KILN_CD_SECTOR_BYTES;
    if (first < decoded->next) {
        cdda_close(&decoded->cdda);
        decoded->next = 0;
        if (!cdda_open(decoded->job, decoded->path, &decoded->cdda))
            return false;
    }
    int16_t sector[KILN_CD_SECTOR_BYTES / sizeof(int16_t)];
    for (size_t done = 0; done < size; decoded->next++) {
        if (!cdda_read(decoded->job, &decoded->cdda, sector, 1))
            return false;
        if (decoded->next >= first) {
            memcpy((uint8_t *)buffer + done, sector, sizeof sector);
            done += sizeof sector;
        }
    }
    return true;
}

bool cdda_as_source(Job *job, const char *path, Source *source) {
    Decoded *decoded = ARENA_NEW(job->arena, Decoded, 1);
    *decoded = (Decoded){.job = job, .path = path};
    if (!cdda_open(job, path, &decoded->cdda))
        return false;
    *source = (Source){.path = path,
                       .size = (uint64_t)decoded->cdda.sectors * KILN_CD_SECTOR_BYTES,
                       .fetch = fetch_decoded,
                       .container = arena_copy(job->arena, &decoded, sizeof(Decoded *))};
    return true;
}
