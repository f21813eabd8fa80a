#include "converters/ps1/video/film_writer.h"

#include <string.h>

#include "converters/pack/sector.h"

enum {
    WRITE_BYTES = 128 * 1024,
    FILE_NUMBER = 1,
    DISC_SECTORS = KILN_CD_R_MINUTES * 60 * KILN_CD_SECTORS_PER_SECOND,
    // From a frame's last sector to its showing: unpacking, the MDEC and the wait for a vblank.
    DECODING_MILLISECONDS = 50,
};

static uint64_t sectors_a_second(const FilmWriter *film) {
    return (uint64_t)KILN_CD_SECTORS_PER_SECOND * film->speed;
}

static uint64_t sectors_for(const FilmWriter *film, uint64_t frames) {
    return KILN_DIVIDE_UP(frames * sectors_a_second(film) * film->rate.seconds, film->rate.frames);
}

// The drive plays a sector of sound at once, but a frame shows only when all of it has been read
// and decoded. So the sound starts that much later in the file; the places that it would have taken
// until then bring the frames forward, and count towards that.
void film_plan(FilmWriter *film) {
    film->next_sound = UINT64_MAX;
    if (!film->sound)
        return;
    film->period = kiln_xa_coding(soundtrack_coding(film->sound)).period * film->speed / 2;
    const uint64_t delay =
        sectors_for(film, 1) + sectors_a_second(film) * DECODING_MILLISECONDS / 1000;
    film->next_sound = delay * film->period / (film->period + 1);
}

static uint64_t pieces_before(const FilmWriter *film, uint64_t frame) {
    const uint64_t video = film->period ? film->period - 1 : 1, all = KILN_MAX(film->period, 1);
    return frame * sectors_a_second(film) * film->rate.seconds * video / (film->rate.frames * all);
}

unsigned film_pieces(const FilmWriter *film, uint64_t frame) {
    return (unsigned)(pieces_before(film, frame + 1) - pieces_before(film, frame));
}

bool film_check_length(const FilmWriter *film, const char *source, uint64_t frames) {
    return sectors_for(film, frames) <= DISC_SECTORS ||
           job_fail(
               film->job, source,
               "is too long: an %d-minute disc holds %d minutes of film at this speed; cut it%s",
               KILN_CD_R_MINUTES, KILN_CD_R_MINUTES / (int)film->speed,
               film->speed == 2 ? ", or give --speed 1" : " into parts");
}

void film_open(FilmWriter *film, const char *path) {
    film->output = output_open(film->job, path);
    film->output->shape.streamed = true;
    film->pending = arena_writer(film->job->arena);
}

static bool flush(FilmWriter *film) {
    const KilnBytes bytes = kiln_written(&film->pending);
    film->pending.size = 0;
    return output_write(film->job, film->output, bytes);
}

static bool add_sector(FilmWriter *film, uint8_t *sector, unsigned submode, uint8_t coding) {
    sector_put_subheader(
        sector, (Subheader){.file = FILE_NUMBER, .submode = (uint8_t)submode, .coding = coding});
    sector_seal(sector, (uint32_t)film->sectors++);
    kiln_write_bytes(&film->pending, sector + KILN_CD_SECTOR_BYTES - film->sector_bytes,
                     film->sector_bytes);
    return film->pending.size < WRITE_BYTES || flush(film);
}

static bool add_sound(FilmWriter *film, bool last) {
    uint8_t sector[KILN_CD_SECTOR_BYTES];
    film->next_sound += film->period;
    film->sound_sectors++;
    return soundtrack_next(film->sound, sector + KILN_CD_DATA_AT) &&
           add_sector(film, sector, KILN_XA_SUBMODE | (last ? KILN_CD_END_OF_FILE : 0U),
                      soundtrack_coding(film->sound));
}

bool film_add_frame(FilmWriter *film, KilnBytes frame) {
    KilnStrPiece piece = {
        .pieces = (uint16_t)film_pieces(film, film->frames),
        .frame = (uint32_t)film->frames + 1,
        .frame_bytes = (uint32_t)frame.size,
        .width = (uint16_t)film->width,
        .height = (uint16_t)film->height,
    };
    film->frames++;
    for (; piece.piece < piece.pieces; piece.piece++) {
        if (film->sectors == film->next_sound && !add_sound(film, false))
            return false;
        uint8_t sector[KILN_CD_SECTOR_BYTES];
        uint8_t *data = sector + KILN_CD_DATA_AT + KILN_STR_HEADER_BYTES;
        const size_t start = KILN_MIN((size_t)piece.piece * KILN_STR_PIECE_BYTES, frame.size);
        const size_t size = KILN_MIN(frame.size - start, KILN_STR_PIECE_BYTES);
        kiln_str_put_piece(sector + KILN_CD_DATA_AT, &piece, frame.data);
        memcpy(data, frame.data + start, size);
        memset(data + size, 0, KILN_STR_PIECE_BYTES - size);
        if (!add_sector(film, sector, KILN_STR_SUBMODE, 0))
            return false;
    }
    return true;
}

// Between the last sectors of sound come fillers, which are neither sound nor data.
static bool finish_sound(FilmWriter *film) {
    const uint64_t wanted = KILN_DIVIDE_UP(sectors_for(film, film->frames), film->period);
    do {
        while (film->sectors < film->next_sound)
            if (!add_sector(film, (uint8_t[KILN_CD_SECTOR_BYTES]){0}, KILN_CD_FORM2, 0))
                return false;
        if (!add_sound(film, film->sound_sectors + 1 >= wanted))
            return false;
    } while (film->sound_sectors < wanted);
    return soundtrack_finish(film->sound);
}

bool film_close(FilmWriter *film) {
    return (!film->sound || finish_sound(film)) && flush(film) &&
           output_close(film->job, film->output);
}
