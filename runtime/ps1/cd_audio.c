// XA streams and audio tracks, which the drive decodes and feeds straight to the SPU's mixer.
#include "runtime/ps1/cd.h"

enum { XA_CHANNELS = 32, POSITION_INTERVAL = SCANLINES_A_SECOND / 70, APPLY_VOLUMES = 0x20 };
enum { POSITION_ADDRESS_AT = 5 }; // in the answer to CD_GET_POSITION

static struct {
    uint8_t channel;
    bool repeat;
    bool arrived; // the drive has been seen inside the XA file
} playing;

static CdVerdict at_end(void) {
    playing.arrived = false;
    return playing.repeat ? CD_START_AGAIN : CD_DONE;
}

// The drive does not say when an XA file ends, so it is asked where it is. While it seeks, it
// still answers where it was before.
static CdVerdict follow_stream(CdJob *job, uint8_t event, const uint8_t *answer) {
    if (event == CD_NO_EVENT)
        kiln_cd_ask(CD_GET_POSITION, POSITION_INTERVAL);
    if (event != CD_ACKNOWLEDGED)
        return event == CD_TRACK_ENDED ? at_end() : CD_GO_ON;
    const uint32_t lba = kiln_cd_address_lba(answer + POSITION_ADDRESS_AT);
    const bool inside = lba - job->lba < KILN_DIVIDE_UP(job->size, KILN_CD_FORM1_BYTES);
    playing.arrived |= inside;
    return playing.arrived && !inside && lba > job->lba ? at_end() : CD_GO_ON;
}

// The drive's filter needs the stream's file number, which its first sector gives.
static CdVerdict find_stream(CdJob *job, uint8_t event, const uint8_t *header) {
    if (event != CD_SECTOR_READY)
        return CD_GO_ON;
    const uint8_t file = header[KILN_CD_SUBHEADER_AT - KILN_CD_ADDRESS_AT];
    *job =
        (CdJob){.listen = follow_stream,
                .lba = job->lba,
                .size = job->size,
                .to = NULL,
                .commands = {
                    CD_WITH_ONE(CD_SET_MODE, CD_MODE_DOUBLE_SPEED | CD_MODE_XA | CD_MODE_FILTER),
                    CD_WITH_TWO(CD_SET_FILTER, file, playing.channel), CD_SET_LOCATION, CD_STREAM}};
    return CD_START_AGAIN;
}

static CdVerdict follow_track(CdJob *job, uint8_t event, const uint8_t *answer) {
    (void)job;
    (void)answer;
    return event == CD_TRACK_ENDED ? at_end() : CD_GO_ON;
}

void kiln_cd_route_sound(void) {
    kiln_open_sound();
    // Left to left and right to right, at unit gain.
    const uint32_t cpu_status = hold_interrupts();
    CD_BANK = 2;
    CD_LEFT_TO_LEFT = 0x80;
    CD_LEFT_TO_RIGHT = 0;
    CD_BANK = 3;
    CD_RIGHT_TO_RIGHT = 0x80;
    CD_RIGHT_TO_LEFT = 0;
    CD_MIXER = APPLY_VOLUMES;
    set_cpu_status(cpu_status);
}

static KilnStatus play(const CdJob *job, unsigned channel, bool repeat) {
    kiln_cd_route_sound();
    const uint32_t cpu_status = hold_interrupts();
    playing.channel = (uint8_t)channel;
    playing.repeat = repeat;
    playing.arrived = false;
    const KilnStatus status = kiln_cd_begin(job);
    set_cpu_status(cpu_status);
    return status;
}

KilnStatus kiln_xa_play(const KilnFile *file, unsigned channel, bool repeat) {
    if (file->status != KILN_OK || !file->size || channel >= XA_CHANNELS)
        return KILN_BAD_ARGUMENT;
    return play(
        &(CdJob){.listen = find_stream,
                 .lba = file->lba,
                 .size = file->size,
                 .to = NULL,
                 .commands = {CD_WITH_ONE(CD_SET_MODE, CD_MODE_DATA), CD_SET_LOCATION, CD_READ},
                 .wants_sectors = true},
        channel, repeat);
}

KilnStatus kiln_track_play(unsigned track, bool repeat) {
    if (track < 2 || track > KILN_CD_TRACK_LIMIT)
        return KILN_BAD_ARGUMENT;
    // Asking where the track starts gives an error if there is no such track; playing it does not.
    const uint8_t number = kiln_to_bcd(track);
    return play(
        &(CdJob){.listen = follow_track,
                 .size = 1,
                 .commands = {CD_WITH_ONE(CD_SET_MODE, CD_MODE_AUDIO | CD_MODE_STOP_AFTER_TRACK),
                              CD_WITH_ONE(CD_GET_TRACK_START, number),
                              CD_WITH_ONE(CD_PLAY, number)}},
        0, repeat);
}

void kiln_set_cd_volume(unsigned volume) {
    kiln_set_spu_volume(SPU_CD_VOLUME, volume, INT16_MAX);
}
