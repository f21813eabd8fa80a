#include "converters/read/song/midi_loop.h"

#include <ctype.h>

enum { MOST_EVENTS = MIDI_MOST_BYTES / 2, FOR_EVER = 0, LOOK_AHEAD = 64, NO_VALUE = -1 };

typedef enum { MARK_NONE, MARK_START, MARK_END } MarkKind;

// A pair of controllers.
typedef struct {
    uint8_t start, end;
    bool counted;   // the start's value is the number of passes
    bool only_zero; // they mean something else at other values
} Convention;

enum { CC_HMI_START = 110, CC_RPG_MAKER = 111, CC_EMIDI_FIRST = 112, CC_EMIDI_LAST = 119 };

// The first that a song uses is followed.
static const Convention conventions[] = {
    {.start = KILN_CC_MARK, .end = KILN_CC_MARK}, // the PlayStation
    {.start = 118, .end = 119, .counted = true},  // Apogee's EMIDI, for all tracks
    {.start = 116, .end = 117, .counted = true},  // Miles' XMI, and EMIDI
    {.start = CC_HMI_START, .end = CC_RPG_MAKER}, // HMI
    {.start = 102, .end = 103},                   // the Nintendo 64's compact sequences
    {.start = 2, .end = 4, .only_zero = true},    // Touhou
};

typedef struct {
    double start, end;
    unsigned passes;
} MarkedLoop;

typedef LIST(MarkedLoop) MarkedLoops;

static bool is_control(const MidiEvent *event, unsigned controller) {
    return (event->status & 0xF0) == KILN_SEQ_CONTROL && event->data[0] == controller;
}

// The value of the next such controller on the channel, before its next note or mark.
static int value_after(const MidiSong *song, size_t index, unsigned controller) {
    const uint8_t status = song->events.items[index].status;
    for (size_t i = index + 1; i < KILN_MIN(index + LOOK_AHEAD, song->events.count); i++) {
        const MidiEvent *event = &song->events.items[i];
        if (event->status == status && event->data[0] == controller)
            return event->data[1];
        if ((event->status == status && event->data[0] == KILN_CC_MARK) ||
            event->status == (KILN_SEQ_NOTE | (status & 0x0F)))
            break;
    }
    return NO_VALUE;
}

// XG sets a drum's filter, and GS its chorus, by the same numbers as the high half of an NRPN.
static MarkKind console_mark(const MidiSong *song, size_t index, unsigned *passes) {
    const uint8_t value = song->events.items[index].data[1];
    const int data = value_after(song, index, KILN_CC_DATA);
    const int low_half = value_after(song, index, KILN_CC_MARK_DATA);
    if (data != NO_VALUE && low_half != NO_VALUE)
        return MARK_NONE;
    *passes = (unsigned)KILN_MAX(KILN_MAX(data, low_half), FOR_EVER);
    if (value == KILN_MARK_LOOP_START)
        return MARK_START;
    return value == KILN_MARK_LOOP_END ? MARK_END : MARK_NONE;
}

static MarkKind mark_at(const MidiSong *song, size_t index, const Convention *convention,
                        unsigned *passes) {
    const MidiEvent *event = &song->events.items[index];
    const bool starts = is_control(event, convention->start);
    if (!starts && !is_control(event, convention->end))
        return MARK_NONE;
    if (convention->start == KILN_CC_MARK)
        return console_mark(song, index, passes);
    *passes = convention->counted ? event->data[1] : FOR_EVER;
    return starts ? MARK_START : MARK_END;
}

// How often the song sends controllers in this range, and how often with a value.
static size_t count_controls(const MidiSong *song, unsigned first, unsigned last, bool with_value) {
    size_t count = 0;
    for (size_t i = 0; i < song->events.count; i++) {
        const MidiEvent *event = &song->events.items[i];
        count += (event->status & 0xF0) == KILN_SEQ_CONTROL && event->data[0] >= first &&
                 event->data[0] <= last && (event->data[1] || !with_value);
    }
    return count;
}

// In EMIDI, 110 and 111 say which sound cards a track is for.
static bool is_emidi(const MidiSong *song) {
    return count_controls(song, CC_EMIDI_FIRST, CC_EMIDI_LAST, false);
}

static bool is_lone_zero(const MidiSong *song, unsigned controller) {
    return count_controls(song, controller, controller, false) == 1 &&
           !count_controls(song, controller, controller, true);
}

// Each track may have its own marks, at the same times.
static void follow_convention(Arena *arena, const MidiSong *song, const Convention *convention,
                              MarkedLoops *loops) {
    MarkedLoop open = {.start = -1};
    for (size_t i = 0; i < song->events.count; i++) {
        unsigned passes = FOR_EVER;
        const MarkKind kind = mark_at(song, i, convention, &passes);
        const double seconds = song->events.items[i].seconds;
        if (kind == MARK_START && open.start < 0) {
            open = (MarkedLoop){.start = seconds,
                                .passes = passes == KILN_LOOP_FOR_EVER ? FOR_EVER : passes};
        } else if (kind == MARK_END && open.start >= 0 && seconds > open.start) {
            open.end = seconds;
            LIST_PUSH(arena, loops, open);
            open.start = -1;
        }
    }
    if (loops->count && ((convention->start == CC_HMI_START && is_emidi(song)) ||
                         (convention->only_zero && !(is_lone_zero(song, convention->start) &&
                                                     is_lone_zero(song, convention->end)))))
        loops->count = 0;
}

// Whether the letters of `text` spell `word`, so that "loopStart" and "LOOP_START" are alike.
static bool spells(KilnBytes text, const char *word) {
    for (size_t i = 0; i < text.size; i++)
        if (isalnum(text.data[i]) && tolower(text.data[i]) != *word++)
            return false;
    return !*word;
}

// Square brackets are the Game Boy Advance's marks.
static MarkKind text_mark(const MidiEvent *event) {
    const uint8_t type = event->data[0];
    const KilnBytes text = event->payload;
    if (event->status != MIDI_META ||
        (type != MIDI_META_MARKER && type != MIDI_META_CUE && type != MIDI_META_TEXT))
        return MARK_NONE;
    if (spells(text, "loopstart") || spells(text, "loopbegin") || spells(text, "startloop") ||
        (type != MIDI_META_TEXT && spells(text, "loop")) || (text.size == 1 && text.data[0] == '['))
        return MARK_START;
    return spells(text, "loopend") || spells(text, "endloop") ||
                   (text.size == 1 && text.data[0] == ']')
               ? MARK_END
               : MARK_NONE;
}

// Either end may be left unmarked. RPG Maker marks only the start, with a controller.
static MidiLoop find_open_loop(const MidiSong *song, bool with_rpg_maker) {
    MidiLoop loop = {.end = song->seconds};
    bool started = false;
    for (size_t i = 0; i < song->events.count; i++) {
        const MidiEvent *event = &song->events.items[i];
        const MarkKind kind =
            with_rpg_maker && is_control(event, CC_RPG_MAKER) ? MARK_START : text_mark(event);
        if (kind == MARK_START && !started)
            loop.start = event->seconds;
        if (kind == MARK_END)
            loop.end = event->seconds;
        started |= kind == MARK_START;
        loop.found |= kind != MARK_NONE;
    }
    return loop;
}

static bool ends_note(const MidiEvent *event) {
    const unsigned kind = event->status & 0xF0;
    return kind == KILN_SEQ_NOTE_OFF || (kind == KILN_SEQ_NOTE && !event->data[1]);
}

static void append_later(Arena *arena, MidiSong *song, MidiEvent event, double seconds) {
    event.seconds += seconds;
    LIST_PUSH(arena, &song->events, event);
}

// Appends the passes after the first. `end` is the first event at or after the loop's end.
static bool repeat(Job *job, const char *path, const MidiSong *source, size_t end,
                   const MarkedLoop *loop, MidiSong *song) {
    const MidiEvent *events = source->events.items;
    size_t first = end;
    while (first && events[first - 1].seconds >= loop->start)
        first--;
    for (unsigned pass = 1; pass < loop->passes; pass++) {
        for (size_t i = end; i < source->events.count && events[i].seconds == loop->end; i++)
            if (ends_note(&events[i]))
                append_later(job->arena, song, events[i], song->seconds - source->seconds);
        song->seconds += loop->end - loop->start;
        for (size_t i = first; i < end; i++)
            append_later(job->arena, song, events[i], song->seconds - source->seconds);
        if (song->seconds > MIDI_MOST_SECONDS || song->events.count > MOST_EVENTS)
            return job_fail(job, path,
                            "with its loops written out it passes the limit of %d minutes or %d "
                            "events; lower their counts",
                            MIDI_MOST_SECONDS / 60, MOST_EVENTS);
    }
    return true;
}

static bool write_out(Job *job, const char *path, const MarkedLoops *loops, MidiSong *song,
                      MidiLoop *endless) {
    const MidiSong source = *song;
    *song = (MidiSong){.seconds = source.seconds, .main_tempo = source.main_tempo};
    *endless = (MidiLoop){0};
    const MarkedLoop *loop = loops->items;
    for (size_t i = 0; i < source.events.count; i++) {
        if (!endless->found && loop < loops->items + loops->count &&
            source.events.items[i].seconds >= loop->end) {
            const double added = song->seconds - source.seconds;
            *endless = (MidiLoop){.found = loop->passes == FOR_EVER,
                                  .start = loop->start + added,
                                  .end = loop->end + added};
            if (!repeat(job, path, &source, i, loop++, song))
                return false;
        }
        append_later(job->arena, song, source.events.items[i], song->seconds - source.seconds);
    }
    return true;
}

bool midi_resolve_loops(Job *job, const char *path, MidiSong *song, MidiLoop *endless) {
    MarkedLoops loops = {0};
    *endless = find_open_loop(song, false);
    // Only the PlayStation's own marks outrank words.
    for (size_t i = 0; !loops.count && i < (endless->found ? 1 : KILN_COUNT(conventions)); i++)
        follow_convention(job->arena, song, &conventions[i], &loops);
    if (loops.count)
        return write_out(job, path, &loops, song, endless);
    if (!is_emidi(song))
        *endless = find_open_loop(song, true);
    return true;
}
