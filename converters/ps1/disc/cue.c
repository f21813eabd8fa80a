#include "converters/ps1/disc/cue.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/cd.h"

static const char blanks[] = " \t";
static const char digits[] = "0123456789";

CueTime cue_time(uint32_t sectors) {
    const uint32_t seconds = sectors / KILN_CD_SECTORS_PER_SECOND;
    CueTime time;
    snprintf(time.text, sizeof time.text, "%02u:%02u:%02u", seconds / 60, seconds % 60,
             sectors % KILN_CD_SECTORS_PER_SECOND);
    return time;
}

// One to three digits and then `end`, which is passed too.
static bool take_number(const char **text, char end, uint32_t limit, uint32_t *number) {
    const size_t length = strspn(*text, digits);
    if (!length || length > 3 || (*text)[length] != end)
        return false;
    *number = (uint32_t)strtoul(*text, NULL, 10);
    *text += length + 1;
    return *number < limit;
}

bool cue_parse_time(const char *text, uint32_t *sectors) {
    uint32_t minutes, seconds, frames;
    if (!take_number(&text, ':', 100, &minutes) || !take_number(&text, ':', 60, &seconds) ||
        !take_number(&text, '\0', KILN_CD_SECTORS_PER_SECOND, &frames))
        return false;
    *sectors = (minutes * 60 + seconds) * KILN_CD_SECTORS_PER_SECOND + frames;
    return true;
}

const TrackFormat *cue_track_format(const char *name) {
    static const TrackFormat formats[] = {
        {"AUDIO", 0, KILN_CD_SECTOR_BYTES},      {"MODE1/2048", 1, KILN_CD_FORM1_BYTES},
        {"MODE1/2352", 1, KILN_CD_SECTOR_BYTES}, {"MODE2/2048", 2, KILN_CD_FORM1_BYTES},
        {"MODE2/2336", 2, KILN_CD_MODE2_BYTES},  {"MODE2/2352", 2, KILN_CD_SECTOR_BYTES},
    };
    for (size_t i = 0; i < KILN_COUNT(formats); i++)
        if (text_same_any_case(name, formats[i].name))
            return &formats[i];
    return NULL;
}

typedef struct {
    Arena *arena;
    Cue *cue;
    KilnChecker *checker;
    unsigned line;
    int last_index; // of the current track, or -1
    bool file_has_index;
    uint32_t last_sector;
} Parser;

#define refuse(parser, code, ...)                                                                  \
    (kiln_report((parser)->checker, KILN_ERROR, code, "line %u: %s", (parser)->line,               \
                 text_format((parser)->arena, __VA_ARGS__)),                                       \
     false)

// Cuts the next word off the line; "" at its end.
static const char *take_word(char **line) {
    char *word = *line + strspn(*line, blanks);
    *line = word + strcspn(word, blanks);
    if (**line)
        *(*line)++ = '\0';
    return word;
}

static CueTrack *current_track(const Parser *parser) {
    return parser->cue->tracks.count ? &parser->cue->tracks.items[parser->cue->tracks.count - 1]
                                     : NULL;
}

static bool finish_track(const Parser *parser) {
    return !current_track(parser) || parser->last_index >= 1 ||
           refuse(parser, "cue-index", "track %zu has no INDEX 01", parser->cue->tracks.count);
}

static bool finish_file(const Parser *parser) {
    return !parser->cue->files.count || parser->file_has_index ||
           refuse(parser, "cue-syntax", "the FILE before this holds no INDEX");
}

// The name may hold spaces, with quotation marks or without, so the type is taken off the end.
static bool read_file(Parser *parser, char *rest) {
    char *name = rest + strspn(rest, blanks);
    char *end = name + strlen(name);
    while (end > name && strchr(blanks, end[-1]))
        *--end = '\0';
    while (end > name && !strchr(" \t\"", end[-1]))
        end--;
    const char *type = text_copy(parser->arena, end);
    if (!text_in_list(type, "BINARY WAVE AIFF FLAC MP3"))
        return refuse(parser, "cue-syntax", "a FILE must end in BINARY, WAVE, AIFF, FLAC or MP3");
    while (end > name && strchr(blanks, end[-1]))
        end--;
    if (end - name >= 2 && *name == '"' && end[-1] == '"') {
        name++;
        end--;
    }
    *end = '\0';
    if (!*name || strchr(name, '"'))
        return refuse(parser, "cue-syntax", "a file is named like this: FILE \"game.bin\" BINARY");
    if (!finish_file(parser))
        return false;
    LIST_PUSH(parser->arena, &parser->cue->files,
              (CueFile){.name = name,
                        .type = type,
                        .is_sound = !text_in_list(type, "BINARY"),
                        .line = parser->line});
    parser->file_has_index = false;
    return true;
}

static bool read_track(Parser *parser, char *rest) {
    const char *number_text = take_word(&rest), *format_name = take_word(&rest);
    const TrackFormat *format = cue_track_format(format_name);
    uint32_t number;
    if (!parser->cue->files.count)
        return refuse(parser, "cue-syntax", "a TRACK comes before any FILE");
    if (!format)
        return refuse(parser, "cue-syntax",
                      "\"%s\" is not a track type such as MODE2/2352 or AUDIO", format_name);
    if (!take_number(&number_text, '\0', KILN_CD_TRACK_LIMIT + 1, &number) ||
        number != parser->cue->tracks.count + 1)
        return refuse(parser, "cue-track-number",
                      "tracks count from 1 to at most 99, and the next is %zu",
                      parser->cue->tracks.count + 1);
    if (!finish_track(parser))
        return false;
    LIST_PUSH(parser->arena, &parser->cue->tracks, (CueTrack){format, parser->line});
    parser->last_index = -1;
    return true;
}

static bool read_time(const Parser *parser, char **rest, uint32_t *sectors) {
    const char *word = take_word(rest);
    return cue_parse_time(word, sectors) ||
           refuse(parser, "cue-syntax", "\"%s\" is not mm:ss:ff, with 75 frames a second", word);
}

static bool read_index(Parser *parser, CueTrack *track, char *rest) {
    const char *number_text = take_word(&rest);
    CuePlace place = {.file = parser->cue->files.count - 1};
    uint32_t number;
    if (!take_number(&number_text, '\0', 100, &number) ||
        ((int)number != parser->last_index + 1 && (number != 1 || parser->last_index != -1)))
        return refuse(parser, "cue-index", "a track's indexes count up by one, from 0 or 1");
    if (!read_time(parser, &rest, &place.sector))
        return false;
    // Only a gap may be empty.
    if (parser->file_has_index && place.sector < parser->last_sector + (parser->last_index != 0))
        return refuse(parser, "cue-index", "%s does not come after %s, the index before it",
                      cue_time(place.sector).text, cue_time(parser->last_sector).text);
    if (parser->last_index == -1)
        track->start = place;
    if (track->format->mode && parser->cue->files.items[place.file].is_sound)
        return refuse(parser, "cue-syntax", "a data track's FILE must be BINARY");
    if (number == 1)
        track->index1 = place;
    track->last = place;
    parser->last_index = (int)number;
    parser->last_sector = place.sector;
    parser->file_has_index = true;
    return true;
}

static bool read_line(Parser *parser, char *rest) {
    const char *command = take_word(&rest);
    if (!*command ||
        text_in_list(command, "REM CATALOG CDTEXTFILE FLAGS ISRC PERFORMER SONGWRITER TITLE"))
        return true;
    if (text_in_list(command, "FILE"))
        return read_file(parser, rest);
    if (text_in_list(command, "TRACK"))
        return read_track(parser, rest);
    if (!text_in_list(command, "INDEX PREGAP POSTGAP"))
        return refuse(parser, "cue-syntax", "\"%.40s\" is not a cue sheet's command", command);
    CueTrack *track = current_track(parser);
    if (!track)
        return refuse(parser, "cue-syntax", "%s comes before any TRACK", command);
    if (text_in_list(command, "INDEX"))
        return read_index(parser, track, rest);
    return read_time(parser, &rest,
                     text_in_list(command, "PREGAP") ? &track->pregap : &track->postgap);
}

char *cue_take_line(char **text) {
    char *line = *text, *end = line + strcspn(line, "\r\n");
    *text = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
    *end = '\0';
    return line;
}

bool cue_parse(Arena *arena, char *text, Cue *cue, KilnChecker *checker) {
    *cue = (Cue){.text = text_bytes(text_copy(arena, text))};
    Parser parser = {.arena = arena, .cue = cue, .checker = checker};
    while (*text) {
        char *line = cue_take_line(&text);
        parser.line++;
        if (!read_line(&parser, line))
            return false;
    }
    if (!cue->tracks.count)
        return refuse(&parser, "cue-syntax", "the sheet ends without a TRACK");
    return finish_track(&parser) && finish_file(&parser);
}
