#include "converters/read/song/midi.h"

#include "converters/base/text.h"

static void write_meta(KilnWriter *writer, uint8_t type, KilnBytes payload) {
    kiln_write_u8(writer, MIDI_META);
    kiln_write_u8(writer, type);
    kiln_seq_write_number(writer, (uint32_t)payload.size);
    kiln_write_bytes(writer, payload.data, payload.size);
}

static void write_tempo(KilnWriter *writer, uint32_t tempo) {
    uint8_t payload[3];
    kiln_put_be24(payload, tempo);
    write_meta(writer, MIDI_META_TEMPO, (KilnBytes){payload, sizeof payload});
}

static void write_event(KilnWriter *writer, const KilnSeqEvent *event) {
    kiln_seq_write_number(writer, event->delta);
    if (event->kind == KILN_SEQ_TEMPO) {
        write_tempo(writer, event->tempo);
    } else if (event->kind == KILN_SEQ_END) {
        write_meta(writer, MIDI_META_END, text_bytes(""));
    } else {
        kiln_write_u8(writer, event->kind | event->channel);
        kiln_write_bytes(writer, event->data, kiln_seq_data_size(event->kind));
    }
    const bool is_mark = event->kind == KILN_SEQ_CONTROL && event->data[0] == KILN_CC_MARK;
    const bool opens = event->data[1] == KILN_MARK_LOOP_START;
    if (is_mark && (opens || event->data[1] == KILN_MARK_LOOP_END)) {
        kiln_seq_write_number(writer, 0);
        write_meta(writer, MIDI_META_MARKER, text_bytes(opens ? "loopStart" : "loopEnd"));
    }
}

// What a synthesiser must be told, and libsnd need not.
typedef struct {
    uint8_t programs[KILN_SEQ_CHANNELS];           // plus 1; 0 until one has been written
    uint8_t holding[MIDI_KEYS][KILN_SEQ_CHANNELS]; // the program of a held note, plus 1
} Keyboard;

// In libsnd a channel starts on the program of its own number, and a note-off reaches every channel
// that plays that program.
static void write_note(KilnWriter *writer, Keyboard *keyboard, KilnSeqEvent event) {
    uint8_t *program = &keyboard->programs[event.channel];
    uint8_t *holders = keyboard->holding[event.data[0]];
    if (!*program) {
        write_event(writer, &(KilnSeqEvent){.delta = event.delta,
                                            .kind = KILN_SEQ_PROGRAM,
                                            .channel = event.channel,
                                            .data = {event.channel}});
        *program = (uint8_t)(event.channel + 1);
        event.delta = 0;
    }
    write_event(writer, &event);
    const bool starts = event.kind == KILN_SEQ_NOTE && event.data[1];
    holders[event.channel] = starts ? *program : 0;
    for (uint8_t other = 0; !starts && other != KILN_SEQ_CHANNELS; other++) {
        if (holders[other] == *program) {
            write_event(writer, &(KilnSeqEvent){.delta = 0,
                                                .kind = KILN_SEQ_NOTE,
                                                .channel = other,
                                                .data = {event.data[0]}});
            holders[other] = 0;
        }
    }
}

KilnStatus midi_write(KilnWriter *writer, const KilnSeq *seq) {
    if (seq->resolution & 0x8000) // in MIDI that bit would mean SMPTE time
        return KILN_DAMAGED;
    kiln_write_text(writer, "MThd");
    kiln_write_be32(writer, 6);
    kiln_write_be16(writer, 0); // the format
    kiln_write_be16(writer, 1); // tracks
    kiln_write_be16(writer, seq->resolution);
    kiln_write_text(writer, "MTrk");
    kiln_write_be32(writer, 0);
    const size_t track_start = writer->size;

    const uint8_t metre[] = {seq->beats, seq->beat_log2, 24, 8};
    kiln_seq_write_number(writer, 0);
    write_meta(writer, MIDI_META_METRE, (KilnBytes){metre, sizeof metre});
    kiln_seq_write_number(writer, 0);
    write_tempo(writer, seq->tempo);

    KilnSeqCursor cursor = {.events = seq->events};
    Keyboard keyboard = {0};
    KilnSeqEvent event;
    do {
        const KilnStatus status = kiln_seq_next(&cursor, &event);
        if (status != KILN_OK)
            return status;
        if (event.kind == KILN_SEQ_PROGRAM)
            keyboard.programs[event.channel] = (uint8_t)(event.data[0] + 1);
        if (event.kind == KILN_SEQ_NOTE || event.kind == KILN_SEQ_NOTE_OFF)
            write_note(writer, &keyboard, event);
        else
            write_event(writer, &event);
    } while (event.kind != KILN_SEQ_END);
    kiln_put_be32(writer->data + track_start - 4, (uint32_t)(writer->size - track_start));
    return KILN_OK;
}
