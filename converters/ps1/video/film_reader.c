#include "converters/ps1/video/film_reader.h"

#include <math.h>
#include <string.h>

#include "formats/xa.h"

enum { KEPT_PIECES = 192 }; // more than the MDEC's most codes can take

static bool finish_frame(FilmReader *reader) {
    FilmFrame *frame = &reader->last;
    if (!reader->frames)
        return true;
    const uint32_t size = KILN_MIN(frame->piece.frame_bytes, KEPT_PIECES * KILN_STR_PIECE_BYTES);
    const bool whole =
        reader->pieces_found >= KILN_DIVIDE_UP(frame->piece.frame_bytes, KILN_STR_PIECE_BYTES);
    // Some encoders understate the bytes in use, so all that was found is given.
    const size_t found = (size_t)KILN_MIN(reader->pieces_found, KEPT_PIECES) * KILN_STR_PIECE_BYTES;
    frame->bytes = (KilnBytes){reader->buffer, whole ? found : 0};
    reader->most_pieces = KILN_MAX(reader->most_pieces, frame->piece.pieces);
    reader->most_bytes = KILN_MAX(reader->most_bytes, size);
    if (reader->frames == 1) {
        reader->first = *frame;
        kiln_bs_header(frame->bytes, &reader->header);
    }
    if (reader->checker && reader->pieces_found < frame->piece.pieces)
        kiln_report(reader->checker, KILN_ERROR, "str-pieces",
                    "frame %u has only the first %u of its %u sectors",
                    (unsigned)frame->piece.frame, (unsigned)reader->pieces_found,
                    frame->piece.pieces);
    return !reader->visit || reader->visit(reader, frame);
}

static void check_new_frame(const FilmReader *reader, const KilnStrPiece *piece) {
    const KilnStrPiece *last = &reader->last.piece;
    if (piece->frame != last->frame + 1)
        kiln_report(reader->checker, KILN_WARNING, "str-frame-number", "frame %u follows frame %u",
                    (unsigned)piece->frame, (unsigned)last->frame);
    if (piece->width != last->width || piece->height != last->height)
        kiln_report(reader->checker, KILN_WARNING, "str-size-changes",
                    "frame %u is %ux%u, and the one before %ux%u", (unsigned)piece->frame,
                    piece->width, piece->height, last->width, last->height);
}

static bool take_piece(FilmReader *reader, const KilnStrPiece *piece, const uint8_t *data,
                       size_t index) {
    if (!reader->frames || piece->frame != reader->last.piece.frame || !piece->piece) {
        if (!finish_frame(reader))
            return false;
        if (reader->frames++ && reader->checker)
            check_new_frame(reader, piece);
        reader->last = (FilmFrame){.piece = *piece, .sector = index};
        reader->pieces_found = 0;
    }
    if (piece->piece != reader->pieces_found)
        return true;
    if (reader->pieces_found++ < KEPT_PIECES)
        memcpy(reader->buffer + (size_t)piece->piece * KILN_STR_PIECE_BYTES, data,
               KILN_STR_PIECE_BYTES);
    return true;
}

static bool same_stream(Subheader a, Subheader b) {
    return a.file == b.file && a.channel == b.channel;
}

static void take_sound(FilmReader *reader, Subheader subheader, size_t index) {
    if (!reader->sound_sectors) {
        reader->sound = subheader;
        reader->first_sound = index;
    }
    if (same_stream(subheader, reader->sound) && ++reader->sound_sectors == 2)
        reader->sound_period = index - reader->first_sound;
}

static bool take_sector(void *context, const uint8_t *sector, size_t index) {
    FilmReader *reader = context;
    const Subheader subheader = xa_subheader(sector);
    if (xa_is_audio(sector)) {
        if (subheader.channel < KILN_XA_CHANNELS)
            take_sound(reader, subheader, index);
        return true;
    }
    KilnStrPiece piece;
    const KilnStatus status = kiln_str_piece(xa_sector_data(sector), &piece);
    if (status == KILN_DAMAGED && reader->checker)
        kiln_report(reader->checker, KILN_ERROR, "str-header",
                    "sector %zu claims to be piece %u of %u of a frame of %ux%u", index,
                    piece.piece, piece.pieces, piece.width, piece.height);
    if (status != KILN_OK)
        return true;
    if (reader->checker)
        xa_check_edc(&reader->file, sector, index, reader->checker);
    if (!reader->frames)
        reader->video = subheader;
    return !same_stream(subheader, reader->video) ||
           take_piece(reader, &piece, xa_sector_data(sector) + KILN_STR_HEADER_BYTES, index);
}

bool film_read(FilmReader *reader) {
    reader->buffer = arena_resize(reader->file.job->arena, NULL, KEPT_PIECES, KILN_STR_PIECE_BYTES);
    return xa_file_walk(&reader->file, take_sector, reader) && finish_frame(reader);
}

unsigned film_speed(const FilmReader *reader) {
    return reader->sound_period == kiln_xa_coding(reader->sound.coding).period / 2 ? 1 : 2;
}

FrameRate film_rate(const FilmReader *reader) {
    static const uint32_t units[] = {1, 2, 8, 100, 1000}; // of which a rate is a whole number
    const double speed = (double)KILN_CD_SECTORS_PER_SECOND * film_speed(reader);
    const double frames = (double)KILN_MAX(reader->frames - 1, 1);
    const size_t span = reader->frames > 1 ? reader->last.sector - reader->first.sector
                                           : reader->first.piece.pieces;
    // Where the sound starts late, the frames before it come early.
    const double early =
        reader->sound_period ? (double)reader->first_sound / (double)reader->sound_period : 0;
    const double sectors = (double)span + early;
    FrameRate rate = {0};
    for (size_t i = 0; i < KILN_COUNT(units); i++) {
        const double count = KILN_MAX(round(speed * frames / sectors * units[i]), 1);
        rate = (FrameRate){.frames = (uint32_t)count, .seconds = units[i]};
        if (fabs(speed * frames * units[i] / count - sectors) < 2)
            break;
    }
    return rate;
}
