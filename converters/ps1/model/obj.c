#include <strings.h>

#include "converters/base/input.h"
#include "converters/base/path.h"
#include "converters/ps1/model/model.h"
#include "converters/ps1/model/wavefront.h"
#include "converters/read/model/referenced_file.h"

enum { POSITIONS, UVS, NORMALS, TABLE_COUNT };

static const char *const table_names[TABLE_COUNT] = {"vertex", "texture coordinate", "normal"};

typedef struct {
    size_t count;
    size_t highest_used; // from 1; a face may come before what it names
    unsigned highest_line;
} Table;

typedef struct {
    Job *job;
    const char *path;
    MaterialLibrary *library;
    Statements statements;
    KilnWriter plain;
    Table tables[TABLE_COUNT];
    size_t coloured; // vertices
    size_t faces, strokes;
    bool has_library, has_objects;
    Texts *object_names;
    Map object_numbers;
} Restater;

#define FAIL(restater, ...)                                                                        \
    job_fail_at((restater)->job, (restater)->path, (restater)->statements.line, __VA_ARGS__)

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

static bool ends_word(char letter) {
    return !letter || is_blank(letter) || letter == '#';
}

static const char *skip_blanks(const char *text) {
    while (is_blank(*text))
        text++;
    return text;
}

static char *copy_digits(char *to, const char **from) {
    const char *at = *from;
    while (is_digit(*at))
        *to++ = *at++;
    *from = at;
    return to;
}

// Assimp needs a digit before the point. Gives the new end of `to`, or NULL if it is no number.
static char *copy_number(char *to, const char **from) {
    const char *at = *from;
    if (*at == '-')
        *to++ = '-';
    at += *at == '-' || *at == '+';
    if ((*at == '.' || *at == ',') && is_digit(at[1]))
        *to++ = '0';
    else if (!is_digit(*at))
        return NULL;
    to = copy_digits(to, &at);
    if (*at == '.' || *at == ',') {
        if (is_digit(*++at))
            *to++ = '.';
        to = copy_digits(to, &at);
    }
    if ((*at == 'e' || *at == 'E') && is_digit(at[1 + (at[1] == '-' || at[1] == '+')])) {
        *to++ = *at++;
        *to++ = *at++;
        to = copy_digits(to, &at);
    }
    *from = at;
    return !*at || is_blank(*at) ? to : NULL; // not at a '#': Windows writes infinity as 1.#INF
}

// Room for a line made from `text`, to be closed with end_line().
static char *start_line(Restater *restater, const char *key, const char *text) {
    enum { SPARE = 16 };
    return stpcpy((char *)kiln_write_space(&restater->plain, 2 * strlen(text) + SPARE), key);
}

static void end_line(Restater *restater, char *end) {
    *end++ = '\n';
    restater->plain.size = (size_t)(end - (char *)restater->plain.data);
}

static bool restate_vector(Restater *restater, int table, const char *key, const char *text) {
    enum { COLOURED = 6 };
    char *to = start_line(restater, key, text);
    char *ends[COLOURED + 1] = {to};
    size_t count = 0;
    for (; !ends_word(*text); text = skip_blanks(text)) {
        const char *word = text;
        *to++ = ' ';
        to = copy_number(to, &text);
        // Exporters write NaN for a face that has no area. A zero normal stands for the face's own.
        if (!to && table == NORMALS && (strcasestr(word, "nan") || strstr(word, "#IND"))) {
            end_line(restater, stpcpy(ends[0], " 0 0 0"));
            restater->tables[table].count++;
            return true;
        }
        if (!to)
            return FAIL(restater, "\"%.*s\" is not a finite number",
                        (int)KILN_MIN(strcspn(word, " \t"), 40), word);
        if (++count <= COLOURED)
            ends[count] = to;
    }
    const size_t needed = table == UVS ? 1 : 3;
    if (count < needed)
        return FAIL(restater, "a %s needs %zu number%s, and this has %zu", table_names[table],
                    needed, text_plural(needed), count);
    const bool coloured = table == POSITIONS && count >= COLOURED;
    to = coloured       ? ends[COLOURED]
         : table != UVS ? ends[3]
         : count > 1    ? ends[2]
                        : stpcpy(to, " 0");
    end_line(restater, to);
    restater->coloured += coloured;
    restater->tables[table].count++;
    return true;
}

static bool note_index(Restater *restater, int number, bool backward, size_t index) {
    Table *table = &restater->tables[number];
    if (!index || (backward && index > table->count))
        return FAIL(restater, "%s index %s%zu is out of range", table_names[number],
                    backward ? "-" : "", index);
    if (!backward && index > table->highest_used) {
        table->highest_used = index;
        table->highest_line = restater->statements.line;
    }
    return true;
}

static bool restate_face(Restater *restater, const char *text) {
    enum { MOST_DIGITS = 9 };
    const size_t line_start = restater->plain.size;
    char *to = start_line(restater, "f", text);
    size_t corners = 0;
    for (; !ends_word(*text); text = skip_blanks(text), corners++) {
        *to++ = ' ';
        for (int table = POSITIONS; table < TABLE_COUNT; table++) {
            const bool backward = text[0] == '-' && is_digit(text[1]);
            if (backward)
                *to++ = *text++;
            while (text[0] == '0' && is_digit(text[1]))
                text++;
            size_t index = 0, digits = 0;
            for (; is_digit(*text) && digits < MOST_DIGITS; digits++) {
                index = 10 * index + (size_t)(*text - '0');
                *to++ = *text++;
            }
            if (!digits && table == POSITIONS)
                break;
            if (digits && !note_index(restater, table, backward, index))
                return false;
            if (*text != '/' || table == NORMALS)
                break;
            *to++ = *text++;
        }
        if (!ends_word(*text))
            return FAIL(restater, "a face's corners must be indices, as in \"f 1/4 2/5 3/6\"");
    }
    // Old Blenders write a loose edge so. On the last line it means that the file is cut short.
    if (corners == 2 && *restater->statements.rest) {
        restater->plain.size = line_start;
        restater->strokes++;
        return true;
    }
    if (corners < 3)
        return FAIL(restater, "a face needs 3 corners, and this has %zu", corners);
    if (++restater->faces > MODEL_POLYGON_LIMIT)
        return FAIL(restater, "has more than %d faces; simplify it", MODEL_POLYGON_LIMIT);
    end_line(restater, to);
    return true;
}

// The line names one file, whose name may hold spaces, or several.
static bool read_libraries(Restater *restater, const char *text) {
    Job *job = restater->job;
    restater->has_library = true;
    const Texts words = text_words(job->arena, text);
    const char *whole = find_referenced_file(job, restater->path, text);
    if (whole)
        return mtl_read(job, whole, restater->library);
    for (size_t i = 0; i < words.count; i++) {
        const char *found = find_referenced_file(job, restater->path, words.items[i]);
        if (!found)
            return FAIL(
                restater,
                "cannot find the material file %s; put it beside the model, or mend this line%s",
                i ? words.items[i] : text, input_accent_hint(text));
        if (!mtl_read(job, found, restater->library))
            return false;
    }
    return true;
}

// A file that uses materials and names no library may have one of its own name, as Blender allows.
static bool read_unnamed_library(Restater *restater) {
    Job *job = restater->job;
    if (restater->has_library || !restater->library->surfaces.count)
        return true;
    const char *found =
        input_find(job, path_directory(job->arena, restater->path),
                   path_with_extension(job->arena, path_name(restater->path), "mtl"));
    restater->has_library = found != NULL;
    return !found || mtl_read(job, found, restater->library);
}

static void start_object(Restater *restater, const char *name) {
    Arena *arena = restater->job->arena;
    name = text_copy(arena, name);
    if (map_add(arena, &restater->object_numbers, text_bytes(name), restater->object_names->count))
        LIST_PUSH(arena, restater->object_names, name);
    write_format(&restater->plain, "g %zu\n",
                 *map_find(&restater->object_numbers, text_bytes(name)));
}

static bool restate(Restater *restater, const char *key, char *text) {
    if (key[0] == 'f' && !key[1])
        return restate_face(restater, text);
    if (key[0] == 'v' && (!key[1] || ((key[1] == 't' || key[1] == 'n') && !key[2])))
        return restate_vector(restater,
                              !key[1]         ? POSITIONS
                              : key[1] == 't' ? UVS
                                              : NORMALS,
                              key, text);
    if (!strcasecmp(key, "mtllib"))
        return !*text || read_libraries(restater, rest_as_name(text));
    if (!strcasecmp(key, "usemtl"))
        write_format(&restater->plain, "usemtl %zu\n",
                     library_number(restater->job->arena, restater->library, rest_as_name(text)));
    // Where there are objects, groups are only their parts.
    restater->has_objects |= !strcmp(key, "o");
    if (!strcmp(key, restater->has_objects ? "o" : "g"))
        start_object(restater, *text ? rest_as_name(text) : "default");
    restater->strokes += !strcmp(key, "l") || !strcmp(key, "p");
    return true;
}

// Assimp gives colours to the first vertices, whichever ones had them, so all must have one.
static KilnBytes with_every_vertex_coloured(Arena *arena, char *text) {
    KilnWriter writer = arena_writer(arena);
    for (const char *line; (line = strsep(&text, "\n"));) {
        size_t spaces = 0;
        for (const char *at = line; *at; at++)
            spaces += *at == ' ';
        kiln_write_text(&writer, line);
        kiln_write_text(&writer,
                        line[0] == 'v' && line[1] == ' ' && spaces == 3 ? " 1 1 1\n" : "\n");
    }
    return kiln_written(&writer);
}

// What can be told only once every line is read.
static bool check_whole(const Restater *restater) {
    Job *job = restater->job;
    const char *path = restater->path;
    const MaterialLibrary *library = restater->library;
    for (int i = 0; i < TABLE_COUNT; i++) {
        const Table *table = &restater->tables[i];
        if (table->highest_used > table->count)
            return job_fail_at(job, path, table->highest_line,
                               "%s index %zu is out of range: the file has %zu", table_names[i],
                               table->highest_used, table->count);
    }
    if (!restater->faces)
        return job_fail(job, path, "holds no faces; is it an OBJ model?");
    if (restater->strokes)
        job_warn(job, path, "its lines and points (%zu) are left out; only faces are converted",
                 restater->strokes);
    for (size_t i = 0; i < library->surfaces.count && restater->has_library; i++)
        if (!library->surfaces.items[i].defined)
            job_warn(job, path,
                     "uses the material \"%s\", which its material file does not define; it will "
                     "be grey",
                     library->surfaces.items[i].name);
    return true;
}

bool obj_restate(Job *job, const char *path, char *text, MaterialLibrary *library,
                 Texts *object_names, KilnBytes *plain) {
    Restater restater = {
        job, path, library, {text}, arena_writer(job->arena), .object_names = object_names};
    kiln_write_space(&restater.plain, strlen(text));
    restater.plain.size = 0;
    start_object(&restater, path_stem(job->arena, path));
    while ((text = next_statement(&restater.statements))) {
        const char *key = next_word(&text);
        if (!restate(&restater, key, text))
            return false;
    }
    if (!read_unnamed_library(&restater) || !check_whole(&restater))
        return false;

    const bool mixed = restater.coloured && restater.coloured < restater.tables[POSITIONS].count;
    *plain = mixed ? with_every_vertex_coloured(job->arena, written_text(&restater.plain))
                   : kiln_written(&restater.plain);
    return true;
}
