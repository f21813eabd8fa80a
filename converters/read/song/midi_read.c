#include "converters/read/song/midi.h"

#include "converters/base/input.h"

enum { DEFAULT_TEMPO = 500000, CHUNK_HEADER_SIZE = 8, FORMAT_OF_PATTERNS = 2 };

typedef struct {
    Job *job;
    const char *path;
    const uint8_t *file_start;
    uint16_t division;
    unsigned track; // from 1
    uint8_t port;
    uint8_t channel_ports[KILN_SEQ_CHANNELS]; // where each has played notes, from 1
    bool ports_clash;
} Parser;

static KilnBytes unwrap_rmid(KilnBytes file) {
    if (!kiln_has_text(file, 0, "RIFF") || !kiln_has_text(file, 8, "RMID"))
        return file;
    for (size_t at = 12; kiln_has(file, at, CHUNK_HEADER_SIZE);) {
        const size_t size = kiln_le32(file.data + at + 4);
        const size_t body = at + CHUNK_HEADER_SIZE;
        if (kiln_has_text(file, at, "data"))
            return kiln_slice(file, body, KILN_MIN(size, file.size - body));
        at = body + size + size % 2;
    }
    return file;
}

static const char cut_short[] = "it ends in the middle of an event";

// These give NULL, or what is wrong.
static const char *read_number(KilnReader *reader, uint32_t *number) {
    const KilnStatus status = kiln_seq_read_number(reader->bytes, &reader->offset, number);
    if (status == KILN_OK)
        return NULL;
    return status == KILN_TRUNCATED ? cut_short : "a time or length runs to more than four bytes";
}

static const char *read_payload(KilnReader *reader, MidiEvent *event) {
    uint32_t size;
    if (event->status == MIDI_META)
        event->data[0] = kiln_read_u8(reader);
    const char *problem = read_number(reader, &size);
    if (problem)
        return problem;
    event->payload = kiln_read_bytes(reader, size);
    if (reader->overrun)
        return cut_short;
    if (event->data[0] == MIDI_META_TEMPO && (size < 3 || !kiln_be24(event->payload.data)))
        return "a tempo is empty or 0";
    return NULL;
}

// The standard has meta events and system messages cancel running status, but files rely on it
// going on, and nothing else could be meant.
static const char *read_event(KilnReader *reader, uint8_t *running_status, MidiEvent *event) {
    if (!kiln_reader_left(reader))
        return cut_short;
    event->status =
        reader->bytes.data[reader->offset] & 0x80 ? kiln_read_u8(reader) : *running_status;
    if (event->status == MIDI_META || event->status == MIDI_SYSEX || event->status == 0xF7)
        return read_payload(reader, event);
    if (!event->status)
        return "an event does not start with a valid status byte";
    if (event->status > MIDI_SYSEX) {
        // Recorders leave in messages that belong on the wire, such as the clock.
        static const uint8_t data_sizes[16] = {[1] = 1, [2] = 2, [3] = 1};
        kiln_read_bytes(reader, data_sizes[event->status & 0x0F]);
        return reader->overrun ? cut_short : NULL;
    }
    *running_status = event->status;
    // Editors that scale a velocity or a volume may take it past 127, which players take for 127.
    for (unsigned i = 0; i < kiln_seq_data_size((KilnSeqKind)(event->status & 0xF0)); i++) {
        const uint8_t value = kiln_read_u8(reader);
        event->data[i] = KILN_MIN(value, 127);
    }
    return reader->overrun ? cut_short : NULL;
}

static bool is_meta(const MidiEvent *event, uint8_t type) {
    return event->status == MIDI_META && event->data[0] == type;
}

static void watch_ports(Parser *parser, const MidiEvent *event) {
    if (is_meta(event, MIDI_META_PORT) && event->payload.size)
        parser->port = event->payload.data[0] & 0x7F;
    if ((event->status & 0xF0) != KILN_SEQ_NOTE)
        return;
    uint8_t *port = &parser->channel_ports[event->status & 0x0F];
    parser->ports_clash |= *port && *port != parser->port + 1;
    *port = (uint8_t)(parser->port + 1);
}

static bool read_track(Parser *parser, KilnBytes track, uint64_t tick, MidiSong *song) {
    KilnReader reader = kiln_reader(track);
    uint8_t running_status = 0;
    parser->port = 0;
    while (kiln_reader_left(&reader)) {
        const size_t byte = (size_t)(track.data - parser->file_start) + reader.offset;
        MidiEvent event = {.order = (uint32_t)song->events.count};
        uint32_t delta;
        const char *problem = read_number(&reader, &delta);
        if (!problem)
            problem = read_event(&reader, &running_status, &event);
        if (problem)
            return job_fail(parser->job, parser->path, "track %u is damaged at byte %zu: %s",
                            parser->track, byte, problem);
        tick += delta;
        event.tick = tick;
        watch_ports(parser, &event);
        LIST_PUSH(parser->job->arena, &song->events, event);
        if (is_meta(&event, MIDI_META_END))
            break;
    }
    return true;
}

// Within a tick, whichever tracks hold them: system messages, settings, then notes. A pedal keeps
// its place among the notes, since it catches only those that are still down.
static int rank(const MidiEvent *event) {
    const unsigned kind = event->status & 0xF0;
    if (kind == MIDI_SYSEX)
        return 0;
    const bool is_pedal = kind == KILN_SEQ_CONTROL &&
                          (event->data[0] == KILN_CC_PEDAL || event->data[0] == MIDI_CC_SOSTENUTO);
    return kind == KILN_SEQ_NOTE || kind == KILN_SEQ_NOTE_OFF || is_pedal ? 2 : 1;
}

static int compare_events(const void *a, const void *b) {
    const MidiEvent *first = a;
    const MidiEvent *second = b;
    if (first->tick != second->tick)
        return ORDER(first->tick, second->tick);
    const int order = rank(first) - rank(second);
    return order ? order : ORDER(first->order, second->order);
}

static double seconds_per_tick(uint16_t division, uint32_t tempo) {
    if (!(division & 0x8000))
        return tempo / (1e6 * division);
    const int frames = 256 - (division >> 8); // SMPTE: "29" is drop-frame
    return 1 / ((frames == 29 ? 30000 / 1001.0 : frames) * (division & 0xFF));
}

static bool put_in_time(const Parser *parser, MidiSong *song) {
    LIST_SORT(&song->events, compare_events);
    uint32_t tempo = song->main_tempo = DEFAULT_TEMPO;
    MidiEvent last_change = {0};
    double longest_held = 0;
    for (size_t i = 0; i < song->events.count; i++) {
        MidiEvent *event = &song->events.items[i];
        const double held =
            (double)(event->tick - last_change.tick) * seconds_per_tick(parser->division, tempo);
        song->seconds = event->seconds = last_change.seconds + held;
        if (held > longest_held) {
            longest_held = held;
            song->main_tempo = tempo;
        }
        if (is_meta(event, MIDI_META_TEMPO)) {
            tempo = kiln_be24(event->payload.data);
            last_change = *event;
        }
    }
    return song->seconds <= MIDI_MOST_SECONDS ||
           job_fail(parser->job, parser->path, "lasts %.0f minutes, and the limit is %d",
                    song->seconds / 60, MIDI_MOST_SECONDS / 60);
}

// Passes over chunks of other kinds, as the standard asks.
static bool next_track(Parser *parser, KilnReader *reader, unsigned count, KilnBytes *track) {
    parser->track++;
    for (;;) {
        const bool is_track = kiln_has_text(kiln_read_bytes(reader, 4), 0, "MTrk");
        const size_t size = kiln_read_be32(reader);
        const size_t left = kiln_reader_left(reader);
        *track = kiln_read_bytes(reader, size);
        if (reader->overrun && is_track && size > left)
            return job_fail(parser->job, parser->path, "track %u is cut short by %zu byte%s",
                            parser->track, size - left, text_plural(size - left));
        if (reader->overrun)
            return job_fail(parser->job, parser->path,
                            "track %u of %u is missing: the file is cut short or damaged",
                            parser->track, count);
        if (is_track)
            return true;
    }
}

static bool read_songs(Parser *parser, KilnBytes file, bool apart, MidiSongs *songs) {
    KilnReader reader = kiln_reader(file);
    kiln_read_bytes(&reader, 4);
    KilnReader header = kiln_reader(kiln_read_bytes(&reader, kiln_read_be32(&reader)));
    const unsigned format = kiln_read_be16(&header);
    const unsigned count = kiln_read_be16(&header);
    parser->division = kiln_read_be16(&header);
    if (header.overrun)
        return job_fail(parser->job, parser->path, "its MThd chunk is cut short");
    if (format > FORMAT_OF_PATTERNS || !count ||
        !(parser->division & (parser->division & 0x8000 ? 0xFF : 0x7FFF)))
        return job_fail(parser->job, parser->path,
                        "its MThd chunk is damaged: format %u, %u tracks, time division %u", format,
                        count, parser->division);

    const bool patterns = format == FORMAT_OF_PATTERNS;
    MidiSong song = {0};
    while (parser->track < count) {
        const uint64_t first_tick =
            patterns && song.events.count ? song.events.items[song.events.count - 1].tick : 0;
        KilnBytes track;
        if (!next_track(parser, &reader, count, &track) ||
            !read_track(parser, track, first_tick, &song))
            return false;
        if (parser->track == count || (patterns && apart)) {
            if (!put_in_time(parser, &song))
                return false;
            LIST_PUSH(parser->job->arena, songs, song);
            song = (MidiSong){0};
        }
    }
    return true;
}

bool midi_read(Job *job, const char *path, bool apart, MidiSongs *songs) {
    Source source;
    KilnBytes file;
    if (!source_open(job, path, &source))
        return false;
    if (source.size > MIDI_MOST_BYTES)
        return job_fail(job, path, "is %s, and the limit for a MIDI file is %s",
                        text_size(job->arena, source.size), text_size(job->arena, MIDI_MOST_BYTES));
    if (!source_bytes(job, &source, &file))
        return false;
    source_close(&source);
    if (!file.size)
        return job_fail(job, path, "is empty");
    Parser parser = {.job = job, .path = path, .file_start = file.data};
    file = unwrap_rmid(file);
    if (!kiln_has_text(file, 0, "MThd"))
        return job_fail(job, path, "is not a MIDI file: it has no MThd chunk at its start");
    if (!read_songs(&parser, file, apart, songs))
        return false;
    if (parser.ports_clash)
        job_warn(job, path,
                 "uses one channel on several MIDI ports, and those parts were merged; give each "
                 "part one of 16 channels");
    return true;
}
