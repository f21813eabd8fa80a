// A film's frames on their way: one is unpacked while the MDEC decodes the one before.
#include "runtime/ps1/film.h"

// In microseconds.
enum {
    MACROBLOCK_TIME = 85, // in the MDEC
    OTHER_TIME = 18000,   // to unpack a frame and upload it, and for its sectors to come late
    BREAK_TIME = 100000,  // a frame this far from its expected time starts the clock again
    STALL_TIME = 500000,  // for the MDEC
};
enum { SMOOTHING = 8 };

typedef struct {
    bool waiting;
    uint32_t number, due_at;
} Stage;

KilnFilm kiln_film_facts;

static struct {
    MdecPicture picture;
    MdecCodes codes[2]; // the first is unpacked into, and the second decoded from
    Stage unpacked, decoded;
    uint32_t decoding_since;
    bool open, shown; // the second: any frame
} film;

// Frames take unequal numbers of sectors, so showing each as it came would judder. This follows
// their arrivals with a steady clock.
static struct {
    uint32_t base_number, base_at; // the frame that it counts from
    uint32_t number, at;           // the last frame, and when it should have come
    uint32_t period;
} pace;

static uint32_t due_time(const FilmFrame *frame) {
    const uint32_t expected = pace.at + pace.period * (frame->number - pace.number);
    const int32_t error = (int32_t)(frame->arrived_at - expected);
    const bool follows = pace.base_at && frame->number > pace.number;
    if (follows && pace.period && error > -BREAK_TIME && error < BREAK_TIME) {
        pace.at = expected + (uint32_t)(error / SMOOTHING);
    } else {
        pace.at = frame->arrived_at;
        if (!follows || pace.period) {
            pace.base_number = frame->number;
            pace.base_at = frame->arrived_at | 1;
        }
    }
    pace.number = frame->number;
    const uint32_t frames = frame->number - pace.base_number;
    pace.period = frames ? (frame->arrived_at - pace.base_at) / frames : 0;
    return pace.at + OTHER_TIME +
           MACROBLOCK_TIME * kiln_mdec_macroblocks(film.picture.width, film.picture.height);
}

KilnStatus kiln_film_open(const char *path, const KilnFilmSetup *setup, MdecPixels format,
                          KilnMemory *memory) {
    FilmOutline outline;
    kiln_film_stop();
    kiln_film_facts = (KilnFilm){0};
    if (!kiln_frame.slots)
        return KILN_BAD_ARGUMENT;
    KilnStatus status = kiln_film_stream_survey(path, setup->single_speed, &outline);
    if (status != KILN_OK)
        return status;
    __builtin_memset(&film, 0, sizeof film);
    __builtin_memset(&pace, 0, sizeof pace);
    kiln_film_facts = (KilnFilm){.width = outline.width, .height = outline.height};
    film.picture =
        (MdecPicture){.width = outline.width, .height = outline.height, .format = format};

    // In one piece, so that a shortfall gives the whole of what is needed.
    const size_t decoder_bytes =
        kiln_mdec_bytes(&film.picture, KILN_COUNT(film.codes), outline.frame_bytes);
    uint8_t *const bytes = kiln_take(memory, decoder_bytes + FILM_SLOTS * outline.frame_bytes);
    if (!bytes)
        return KILN_NO_ROOM;
    kiln_mdec_open(&film.picture, film.codes, KILN_COUNT(film.codes), outline.frame_bytes, bytes);
    status = kiln_film_stream_start(bytes + decoder_bytes);
    film.open = status == KILN_OK;
    return status;
}

KilnStatus kiln_film_start(const char *path, const KilnFilmSetup *setup, KilnMemory *memory) {
    return kiln_film_open(path, setup, MDEC_TEXELS, memory);
}

void kiln_film_stop(void) {
    if (!film.open)
        return;
    film.open = false;
    kiln_cd_stop();
    kiln_mdec_reset();
}

static bool is_decoding(void) {
    return DMA_CONTROL(DMA_MDEC_OUT) & DMA_BUSY;
}

static void start_decoding(void) {
    if (film.decoded.waiting || !film.unpacked.waiting)
        return;
    const MdecCodes codes = film.codes[0];
    film.codes[0] = film.codes[1];
    film.codes[1] = codes;
    film.decoded = film.unpacked;
    film.unpacked.waiting = false;
    film.decoding_since = kiln_microseconds();
    kiln_mdec_start(&film.picture, &codes);
}

KilnStatus kiln_film_advance(void) {
    if (!film.open)
        return KILN_OK;
    const KilnStatus status = kiln_film_stream_poll();
    if (is_decoding() && time_has_come(film.decoding_since + STALL_TIME)) {
        kiln_mdec_reset();
        film.decoded.waiting = false;
    }
    const FilmFrame *const frame = kiln_film_stream_frame();
    if (frame && !film.unpacked.waiting) {
        film.unpacked = (Stage){.number = frame->number, .due_at = due_time(frame)};
        film.unpacked.waiting =
            kiln_mdec_unpack(&film.picture, frame->bytes, &film.codes[0]) == KILN_OK;
        kiln_film_stream_release();
    }
    start_decoding();

    // The last frame is shown for as long as the others.
    const uint32_t over_at = film.decoded.due_at + pace.period;
    if (status == KILN_BUSY || frame || film.decoded.waiting ||
        (film.shown && !time_has_come(over_at)))
        return KILN_BUSY;
    kiln_film_stop();
    return status == KILN_OK && !film.shown ? KILN_DAMAGED : status;
}

const MdecPicture *kiln_film_picture(uint32_t *due_at) {
    const bool ready = film.open && film.decoded.waiting && !is_decoding();
    memory_barrier();
    *due_at = film.decoded.due_at;
    return ready ? &film.picture : NULL;
}

void kiln_film_take_picture(void) {
    if (film.shown && film.decoded.number > kiln_film_facts.frame)
        kiln_film_facts.dropped += film.decoded.number - kiln_film_facts.frame - 1;
    film.shown = true;
    kiln_film_facts.frame = film.decoded.number;
    film.decoded.waiting = false;
    start_decoding();
}

KilnStatus kiln_film_step(const KilnTexture *onto) {
    uint32_t due_at;
    const MdecPicture *const picture = kiln_film_picture(&due_at);
    // What the game draws with it shows two vblanks later.
    if (picture && time_has_come(due_at - OTHER_TIME)) {
        const KilnStatus status = kiln_mdec_upload_texture(picture, onto);
        if (status != KILN_OK) {
            kiln_film_stop();
            return status;
        }
        kiln_film_take_picture();
    }
    return kiln_film_advance();
}

KilnFilm kiln_film(void) {
    return kiln_film_facts;
}
