#include "cli/facts_text.h"

#include <string.h>

#include "converters/base/json.h"
#include "converters/base/text.h"

enum { INDENT = 2, MOST_COLUMNS = 32 };

static const char *label_of(Arena *arena, const char *key) {
    char *label = text_printable(arena, key);
    for (char *at = label; (at = strchr(at, '_'));)
        *at = ' ';
    return label;
}

// Whether a value needs lines of its own: it is an object, or an array of them.
static bool is_block(const cJSON *value) {
    return cJSON_IsObject(value) || (cJSON_IsArray(value) && cJSON_IsObject(value->child));
}

static const char *value_text(Arena *arena, const cJSON *value) {
    if (cJSON_IsString(value))
        return text_printable(arena, value->valuestring);
    if (cJSON_IsNumber(value))
        return text_format(arena, "%.12g", value->valuedouble);
    if (cJSON_IsBool(value))
        return cJSON_IsTrue(value) ? "yes" : "no";
    if (!value || !value->child)
        return value ? "none" : "";
    KilnWriter items = arena_writer(arena);
    for (const cJSON *item = value->child; item; item = item->next)
        write_format(&items, "%s%s", items.size ? ", " : "", value_text(arena, item));
    return written_text(&items);
}

// In characters, not bytes.
static int text_width(const char *text) {
    int width = 0;
    for (; *text; text++)
        width += (*text & 0xC0) != 0x80;
    return width;
}

typedef struct {
    const char *key;
    int width;
    bool numeric;
} Column;

typedef struct {
    Column columns[MOST_COLUMNS];
    size_t count;
} Table;

// Gives false if the rows are not flat enough for a table.
static bool measure_table(Arena *arena, const cJSON *rows, Table *table) {
    for (const cJSON *row = rows->child; row; row = row->next) {
        for (const cJSON *cell = row->child; cell; cell = cell->next) {
            size_t i = 0;
            while (i < table->count && strcmp(table->columns[i].key, cell->string) != 0)
                i++;
            if (is_block(cell) || i == MOST_COLUMNS)
                return false;
            Column *column = &table->columns[i];
            if (i == table->count) {
                *column = (Column){.key = cell->string,
                                   .width = text_width(cell->string),
                                   .numeric = cJSON_IsNumber(cell)};
                table->count++;
            }
            const int width = text_width(value_text(arena, cell));
            column->width = KILN_MAX(column->width, width);
        }
    }
    return true;
}

// With no `row`, the headings.
static void write_row(KilnWriter *out, const Table *table, const cJSON *row, int indent) {
    write_format(out, "%*s", indent, "");
    for (size_t i = 0; i < table->count; i++) {
        const Column *column = &table->columns[i];
        const char *text = row ? value_text(out->owner, json_member(row, column->key))
                               : label_of(out->owner, column->key);
        const int padding = column->width - text_width(text);
        write_format(out, "%*s%s%*s  ", column->numeric ? padding : 0, "", text,
                     column->numeric ? 0 : padding, "");
    }
    while (out->data[out->size - 1] == ' ')
        out->size--;
    kiln_write_u8(out, '\n');
}

static void write_members(KilnWriter *out, const cJSON *first, int indent);

static void write_block(KilnWriter *out, const cJSON *block, int indent) {
    Table table = {0};
    if (cJSON_IsObject(block)) {
        write_members(out, block->child, indent);
    } else if (measure_table(out->owner, block, &table)) {
        write_row(out, &table, NULL, indent);
        for (const cJSON *row = block->child; row; row = row->next)
            write_row(out, &table, row, indent);
    } else {
        for (const cJSON *item = block->child; item; item = item->next) {
            write_members(out, item->child, indent);
            kiln_write_text(out, item->next ? "\n" : "");
        }
    }
}

static void write_members(KilnWriter *out, const cJSON *first, int indent) {
    int width = 0;
    for (const cJSON *member = first; member; member = member->next)
        if (!is_block(member))
            width = KILN_MAX(width, text_width(member->string));
    for (const cJSON *member = first; member; member = member->next) {
        const char *label = label_of(out->owner, member->string);
        if (is_block(member)) {
            write_format(out, "%*s%s:\n", indent, "", label);
            write_block(out, member, indent + INDENT);
        } else {
            write_format(out, "%*s%-*s  %s\n", indent, "", width, label,
                         value_text(out->owner, member));
        }
    }
}

const char *facts_text(Arena *arena, const cJSON *files) {
    KilnWriter out = arena_writer(arena);
    for (const cJSON *file = files->child; file; file = file->next) {
        const cJSON *name = file->child;
        const cJSON *format = name->next;
        const cJSON *bytes = format->next;
        write_format(&out, "%s%s: %s, %s\n", out.size ? "\n" : "", value_text(arena, name),
                     format->valuestring, text_size(arena, (uint64_t)bytes->valuedouble));
        write_members(&out, bytes->next, INDENT);
    }
    return written_text(&out);
}
