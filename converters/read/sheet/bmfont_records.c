#include "converters/read/sheet/bmfont_records.h"

#include <inttypes.h>
#include <string.h>

#include "converters/base/json.h"

#define BLANKS " \t\r"

static void add_line(Arena *arena, BmfontRecords *records, const char *tag, const char *pairs) {
    LIST_PUSH(arena, records, (BmfontRecord){.tag = tag, .pairs = pairs});
}

// --- Text

static void collect_lines(Arena *arena, char *text, BmfontRecords *records) {
    const char *line_end = strchr(text, '\n') ? "\n" : "\r";
    for (unsigned number = 1; text; number++) {
        char *line = text_cut(&text, line_end);
        line += strspn(line, " \t");
        const char *tag = text_cut(&line, " \t");
        if (line)
            LIST_PUSH(arena, records, (BmfontRecord){.tag = tag, .line = number, .pairs = line});
    }
}

// Whether `text` is blanks and then another key, or the line's end.
static bool ends_value(const char *text) {
    const char *key = text + strspn(text, BLANKS);
    if (!*key || key == text)
        return !*key;
    const size_t length = strspn(key, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_");
    return length && key[length + strspn(key + length, " ")] == '=';
}

// Writers leave out quotes round spaces, and do not escape a quote within them (letter="""), so a
// value runs up to the next key.
static KilnBytes take_value(const char **text) {
    const bool quoted = **text == '"';
    const char *start = *text + quoted, *end = start;
    while (*end && !(quoted ? *end == '"' && ends_value(end + 1) : ends_value(end)))
        end += KILN_MAX(strspn(end, BLANKS), 1);
    *text = end + (*end == '"');
    return (KilnBytes){(const uint8_t *)start, (size_t)(end - start)};
}

static const char *value_in_line(Arena *arena, const char *at, const char *key) {
    while (*at) {
        at += strspn(at, BLANKS);
        const size_t length = strcspn(at, "=" BLANKS);
        const bool found = length == strlen(key) && text_order_any_case(at, key, length) == 0;
        at += length + strspn(at + length, " ");
        if (*at != '=')
            continue;
        at++;
        if (!ends_value(at))
            at += strspn(at, " ");
        const KilnBytes value = take_value(&at);
        if (found)
            return text_from_bytes(arena, value);
    }
    return NULL;
}

// --- XML and JSON

static void collect_elements(Arena *arena, const xmlNode *parent, BmfontRecords *records) {
    for (const xmlNode *at = xml_first(parent); at; at = xml_next(at)) {
        LIST_PUSH(arena, records,
                  (BmfontRecord){.tag = xml_name(at), .line = xml_line(at), .element = at});
        collect_elements(arena, at, records);
    }
}

static void collect_objects(Arena *arena, const cJSON *root, BmfontRecords *records) {
    const cJSON *item;
    cJSON_ArrayForEach(item, root) {
        if (cJSON_IsObject(item))
            LIST_PUSH(arena, records, (BmfontRecord){.tag = item->string, .object = item});
    }
    unsigned id = 0;
    cJSON_ArrayForEach(item, cJSON_GetObjectItem(root, "pages")) {
        if (cJSON_IsString(item))
            add_line(arena, records, "page",
                     text_format(arena, "id=%u file=\"%s\"", id++, item->valuestring));
        else
            LIST_PUSH(arena, records, (BmfontRecord){.tag = "page", .object = item});
    }
    cJSON_ArrayForEach(item, cJSON_GetObjectItem(root, "chars")) {
        LIST_PUSH(arena, records, (BmfontRecord){.tag = "char", .object = item});
    }
    cJSON_ArrayForEach(item, cJSON_GetObjectItem(root, "kernings")) {
        LIST_PUSH(arena, records, (BmfontRecord){.tag = "kerning", .object = item});
    }
}

const char *bmfont_value(Arena *arena, const BmfontRecord *record, const char *key) {
    if (record->element)
        return xml_attribute(record->element, key);
    if (record->pairs)
        return value_in_line(arena, record->pairs, key);
    const cJSON *item = cJSON_GetObjectItem(record->object, key);
    return cJSON_IsNumber(item) ? text_format(arena, "%.15g", item->valuedouble)
                                : cJSON_GetStringValue(item);
}

// --- Binary

// A record's fields: each is a key, and a letter for its type. 'b', 'h' and 'w' are 1, 2 and 4
// bytes, 's' is 2 with a sign, and the words have one too, for the id -1.
static void add_packed(Arena *arena, BmfontRecords *records, const char *tag, KilnReader *reader,
                       const Texts *fields) {
    KilnWriter line = arena_writer(arena);
    for (size_t i = 0; i < fields->count; i++) {
        const char type = fields->items[i][0];
        int32_t value;
        if (type == 'w')
            value = (int32_t)kiln_read_le32(reader);
        else if (type == 's')
            value = (int16_t)kiln_read_le16(reader);
        else
            value = type == 'h' ? kiln_read_le16(reader) : kiln_read_u8(reader);
        write_format(&line, "%s=%" PRId32 " ", fields->items[i] + 2, value);
    }
    add_line(arena, records, tag, written_text(&line));
}

static void add_all_packed(Arena *arena, BmfontRecords *records, const char *tag,
                           KilnReader *reader, const char *fields) {
    const Texts words = text_words(arena, fields);
    while (kiln_reader_left(reader))
        add_packed(arena, records, tag, reader, &words);
}

// The specification numbers a byte's bits from the highest, and other writers from the lowest.
static bool has_bit(uint8_t bits, unsigned number) {
    return bits & (0x80 >> number | 1 << number);
}

static void collect_block(Arena *arena, unsigned type, KilnReader *block, BmfontRecords *records) {
    enum { INFO = 1, COMMON, PAGES, CHARS, KERNINGS, UNICODE_BIT = 1, PACKED_BIT = 7 };
    if (type == INFO) {
        const uint8_t *at = kiln_read_field(block, 4);
        add_line(arena, records, "info",
                 text_format(arena, "unicode=%d charset=%d", has_bit(at[2], UNICODE_BIT), at[3]));
    } else if (type == COMMON) {
        const uint8_t *at = kiln_read_field(block, 8);
        add_line(arena, records, "common",
                 text_format(arena, "lineHeight=%d base=%d packed=%d", kiln_le16(at),
                             (int16_t)kiln_le16(at + 2),
                             has_bit(kiln_read_field(block, 3)[2], PACKED_BIT)));
    } else if (type == PAGES) {
        const char *names = text_from_bytes(arena, block->bytes);
        unsigned id = 0;
        for (size_t at = 0; at < block->bytes.size; at += strlen(names + at) + 1)
            if (names[at])
                add_line(arena, records, "page",
                         text_format(arena, "id=%u file=\"%s\"", id++, names + at));
    } else if (type == CHARS) {
        add_all_packed(
            arena, records, "char", block,
            "w:id h:x h:y h:width h:height s:xoffset s:yoffset s:xadvance b:page b:chnl");
    } else if (type == KERNINGS) {
        add_all_packed(arena, records, "kerning", block, "w:first w:second s:amount");
    }
}

static bool collect_blocks(const Atlas *atlas, KilnBytes file, BmfontRecords *records) {
    enum { VERSION = 3 };
    KilnReader reader = kiln_reader(file);
    const unsigned version = kiln_read_field(&reader, 4)[3];
    if (version != VERSION && !reader.overrun)
        return job_fail(atlas->job, atlas->path,
                        "is a binary BMFont file of version %u, and only %d is read; export it "
                        "again, or as text",
                        version, VERSION);
    bool whole = !reader.overrun;
    while (whole && kiln_reader_left(&reader)) {
        const unsigned type = kiln_read_u8(&reader);
        KilnReader block = kiln_reader(kiln_read_bytes(&reader, kiln_read_le32(&reader)));
        collect_block(atlas->job->arena, type, &block, records);
        whole = !reader.overrun && !block.overrun;
    }
    return whole || job_fail(atlas->job, atlas->path, "is cut short or damaged; export it again");
}

bool bmfont_read_records(const Atlas *atlas, const cJSON *json, BmfontRecords *records) {
    Job *job = atlas->job;
    if (json) {
        collect_objects(job->arena, json, records);
        return true;
    }
    KilnBytes file;
    char *text;
    const xmlNode *root;
    if (!input_bytes(job, atlas->path, &file))
        return false;
    if (kiln_has_text(file, 0, "BMF"))
        return collect_blocks(atlas, file, records);
    const Source source = source_in_memory(atlas->path, file);
    if (!source_text(job, &source, &text))
        return false;
    const char first = text[strspn(text, BLANKS "\n")];
    if (first == '{')
        return json_read(job, atlas->path, &json) && bmfont_read_records(atlas, json, records);
    if (first != '<')
        collect_lines(job->arena, text, records);
    else if (xml_read(job, atlas->path, &root))
        collect_elements(job->arena, root, records);
    else
        return false;
    return true;
}
