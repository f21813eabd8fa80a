#include "converters/build/record.h"

#include <string.h>

#include "converters/base/path.h"

enum { PATH_NONE, PATH_IN_ART, PATH_ELSEWHERE };

static void write_path(KilnWriter *writer, const char *path, const char *art) {
    if (!path) {
        kiln_write_u8(writer, PATH_NONE);
        return;
    }
    const bool in_art = text_starts_with(path, art);
    kiln_write_u8(writer, in_art ? PATH_IN_ART : PATH_ELSEWHERE);
    write_string(writer, in_art ? path + strlen(art) : path);
}

static const char *read_path(Arena *arena, KilnReader *reader, const char *art) {
    const uint8_t kind = kiln_read_u8(reader);
    if (kind == PATH_NONE)
        return NULL;
    const char *path = read_string(reader);
    return kind == PATH_IN_ART ? path_join(arena, art, path) : path;
}

void record_write(KilnWriter *writer, const Record *record, const char *art) {
    write_string(writer, record->name);
    kiln_write_le64(writer, record->key);
    kiln_write_le64(writer, record->inputs.count);
    for (size_t i = 0; i < record->inputs.count; i++) {
        write_path(writer, record->inputs.items[i].path, art);
        kiln_write_le64(writer, record->inputs.items[i].stamp);
        kiln_write_le64(writer, record->inputs.items[i].hash);
        kiln_write_u8(writer, record->inputs.items[i].only_found);
    }
    kiln_write_le64(writer, record->messages.count);
    for (size_t i = 0; i < record->messages.count; i++) {
        const Message *message = &record->messages.items[i];
        kiln_write_u8(writer, message->severity);
        write_path(writer, message->file, art);
        kiln_write_le32(writer, message->line);
        write_string(writer, message->text);
    }
    kiln_write_le64(writer, record->products.count);
    for (size_t i = 0; i < record->products.count; i++) {
        const Product *product = &record->products.items[i];
        write_string(writer, product->name);
        kiln_write_le64(writer, product->hash);
        kiln_write_le64(writer, product->offset);
        kiln_write_bytes(writer, &product->shape, sizeof product->shape);
        kiln_write_bytes(writer, &product->quality, sizeof product->quality);
    }
    kiln_write_le64(writer, record->note.size);
    kiln_write_bytes(writer, record->note.data, record->note.size);
}

// Reads a count, and gives an array of that many items.
static void *read_array(Arena *arena, KilnReader *reader, size_t *count, size_t item_size) {
    const uint64_t stated = kiln_read_le64(reader);
    *count = KILN_MIN(stated, kiln_reader_left(reader));
    return *count ? arena_resize(arena, NULL, *count, item_size) : NULL;
}

Record record_read(Arena *arena, KilnReader *reader, const char *art) {
    Record record = {.name = read_string(reader)};
    record.key = kiln_read_le64(reader);
    record.inputs.items = read_array(arena, reader, &record.inputs.count, sizeof(StepInput));
    for (size_t i = 0; i < record.inputs.count; i++) {
        StepInput *input = &record.inputs.items[i];
        input->path = read_path(arena, reader, art);
        input->stamp = kiln_read_le64(reader);
        input->hash = kiln_read_le64(reader);
        input->only_found = kiln_read_u8(reader);
    }
    record.messages.items = read_array(arena, reader, &record.messages.count, sizeof(Message));
    for (size_t i = 0; i < record.messages.count; i++) {
        Message *message = &record.messages.items[i];
        message->severity = (KilnSeverity)kiln_read_u8(reader);
        message->file = read_path(arena, reader, art);
        message->line = kiln_read_le32(reader);
        message->text = read_string(reader);
    }
    record.products.items = read_array(arena, reader, &record.products.count, sizeof(Product));
    for (size_t i = 0; i < record.products.count; i++) {
        Product *product = &record.products.items[i];
        product->name = read_string(reader);
        product->hash = kiln_read_le64(reader);
        product->offset = kiln_read_le64(reader);
        read_struct(reader, &product->shape, sizeof product->shape);
        read_struct(reader, &product->quality, sizeof product->quality);
    }
    record.note = kiln_read_bytes(reader, kiln_read_le64(reader));
    return record;
}
