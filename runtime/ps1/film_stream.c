// Streams an STR file. The drive plays its sound, and hands over only the other sectors.
#include "formats/str.h"
#include "formats/xa.h"
#include "runtime/ps1/cd.h"
#include "runtime/ps1/film.h"

enum {
    // Other encoders give frames unequal shares, so there is room for half as much again as the
    // first's.
    FEWEST_PIECES = 12,
    MOST_PIECES = 64,
    SOUND_PERIOD_LIMIT = 32,
    SECTOR_MICROSECONDS = 1000000 / KILN_CD_SECTORS_PER_SECOND, // at single speed
    SUBHEADER_AT = KILN_CD_SUBHEADER_AT - KILN_CD_ADDRESS_AT,
};

static struct {
    uint32_t start, end; // LBAs
    uint32_t speed;
    KilnStrPiece first;
    uint16_t video_stream, sound_stream; // file and channel
    uint32_t sound_lba;                  // of the first, or 0

    uint32_t slot_pieces;
    uint8_t *bytes;
    FilmFrame frames[FILM_SLOTS];
    volatile uint32_t filled, released; // frames; their slots take turns
    uint32_t next_piece;                // of the frame being filled
    volatile uint32_t last_lba, last_at;
} stream;

static KilnStatus take_header(KilnStrPiece *piece) {
    _Alignas(4) uint8_t header[KILN_STR_HEADER_BYTES];
    kiln_cd_take(header, sizeof header);
    return kiln_str_piece(header, piece);
}

// Goes on until it has seen a frame's header and the spacing of the sound, which gives the speed.
// Sound starts within two frames and a period, if there is any.
static CdVerdict survey_sector(CdJob *job, uint8_t event, const uint8_t *header) {
    if (event != CD_SECTOR_READY)
        return CD_GO_ON;
    const uint8_t *const subheader = header + SUBHEADER_AT;
    const uint32_t lba = job->lba++;
    KilnStrPiece piece;
    if (!(subheader[2] & KILN_CD_AUDIO)) {
        if (!stream.first.pieces && take_header(&piece) == KILN_OK) {
            stream.first = piece;
            stream.video_stream = kiln_le16(subheader);
        }
    } else if (!stream.sound_lba) {
        stream.sound_lba = lba;
        stream.sound_stream = kiln_le16(subheader);
    } else if (kiln_le16(subheader) == stream.sound_stream && !stream.speed) {
        stream.speed = lba - stream.sound_lba == kiln_xa_coding(subheader[3]).period / 2 ? 1 : 2;
    }
    const uint32_t reach = 2U * stream.first.pieces + 2 * SOUND_PERIOD_LIMIT;
    const bool knows_all = stream.first.pieces && stream.speed;
    return knows_all || job->lba == stream.end || lba - stream.start > reach ? CD_DONE : CD_GO_ON;
}

KilnStatus kiln_film_stream_survey(const char *path, bool single_speed, FilmOutline *outline) {
    KilnFile file;
    kiln_file_read(&file, path, NULL, 0);
    KilnStatus status = kiln_file_wait(&file);
    if (status != KILN_OK)
        return status;
    __builtin_memset(&stream, 0, sizeof stream);
    stream.start = file.lba;
    stream.end = file.lba + KILN_DIVIDE_UP(file.size, KILN_CD_FORM1_BYTES);
    status = kiln_cd_begin(&(CdJob){
        .listen = survey_sector,
        .lba = file.lba,
        .size = file.size,
        .commands = {CD_WITH_ONE(CD_SET_MODE, CD_MODE_DATA), CD_SET_LOCATION, CD_STREAM},
        .wants_sectors = true,
    });
    if (status == KILN_OK)
        status = kiln_cd_wait();
    if (status != KILN_OK)
        return status;
    if (!stream.speed)
        stream.speed = single_speed ? 1 : 2;
    stream.slot_pieces = KILN_CLAMP(stream.first.pieces * 3U / 2 + 1, FEWEST_PIECES, MOST_PIECES);
    *outline = (FilmOutline){.width = stream.first.width,
                             .height = stream.first.height,
                             .frame_bytes = stream.slot_pieces * KILN_STR_PIECE_BYTES};
    return stream.first.pieces ? KILN_OK : KILN_WRONG_FORMAT;
}

// A frame that lacks a piece, or finds no free slot, is never counted as filled.
static void take_piece(const KilnStrPiece *piece) {
    const uint32_t slot = stream.filled % FILM_SLOTS;
    FilmFrame *const frame = &stream.frames[slot];
    uint8_t *const bytes = stream.bytes + slot * stream.slot_pieces * KILN_STR_PIECE_BYTES;
    if (stream.filled - stream.released == FILM_SLOTS || piece->width != stream.first.width ||
        piece->height != stream.first.height)
        return;
    if (!piece->piece) {
        frame->number = piece->frame;
        stream.next_piece = 0;
    }
    if (piece->piece != stream.next_piece || piece->frame != frame->number)
        return;
    if (stream.next_piece++ < stream.slot_pieces)
        kiln_cd_take(bytes + piece->piece * KILN_STR_PIECE_BYTES, KILN_STR_PIECE_BYTES);
    if (stream.next_piece < piece->pieces)
        return;
    frame->bytes =
        (KilnBytes){bytes, KILN_MIN(piece->pieces, stream.slot_pieces) * KILN_STR_PIECE_BYTES};
    frame->arrived_at = stream.last_at;
    stream.next_piece = 0;
    stream.filled++;
}

static CdVerdict stream_sector(CdJob *job, uint8_t event, const uint8_t *header) {
    KilnStrPiece piece;
    if (job->lba >= stream.end)
        return CD_DONE;
    if (event != CD_SECTOR_READY)
        return CD_GO_ON;
    stream.last_lba = job->lba++;
    stream.last_at = kiln_microseconds();
    if (kiln_le16(header + SUBHEADER_AT) == stream.video_stream && take_header(&piece) == KILN_OK)
        take_piece(&piece);
    return CD_GO_ON;
}

KilnStatus kiln_film_stream_start(uint8_t *slots) {
    stream.bytes = slots;
    const uint32_t mode = CD_MODE_XA | CD_MODE_FILTER | CD_MODE_WITH_HEADER |
                          (stream.speed == 2 ? CD_MODE_DOUBLE_SPEED : 0U);
    kiln_cd_route_sound();
    return kiln_cd_begin(&(CdJob){
        .listen = stream_sector,
        .lba = stream.start,
        .size = 1,
        .commands = {CD_WITH_ONE(CD_SET_MODE, mode),
                     CD_WITH_TWO(CD_SET_FILTER, stream.sound_stream & 0xFF,
                                 stream.sound_stream >> 8),
                     CD_SET_LOCATION, CD_STREAM},
        .wants_sectors = true,
        .skips = true,
    });
}

// The last sectors may be sound, and what follows the file may not be readable, so the end is also
// told by the clock.
KilnStatus kiln_film_stream_poll(void) {
    const uint32_t cpu_status = hold_interrupts();
    const uint32_t left = stream.end - stream.last_lba, at = stream.last_at;
    set_cpu_status(cpu_status);
    const KilnStatus status = kiln_cd_poll();
    if (status != KILN_BUSY || left > SOUND_PERIOD_LIMIT ||
        !time_has_come(at + (left + 2) * SECTOR_MICROSECONDS / stream.speed))
        return status;
    kiln_cd_stop();
    return KILN_OK;
}

const FilmFrame *kiln_film_stream_frame(void) {
    const bool waiting = stream.filled != stream.released;
    memory_barrier();
    return waiting ? &stream.frames[stream.released % FILM_SLOTS] : NULL;
}

void kiln_film_stream_release(void) {
    memory_barrier();
    stream.released++;
}
