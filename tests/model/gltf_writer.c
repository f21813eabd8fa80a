#include "tests/model/gltf_writer.h"

#include <string.h>

#include "converters/base/base64.h"

GltfWriter gltf_writer(Arena *arena) {
    return (GltfWriter){.arena = arena,
                        .data = arena_writer(arena),
                        .views = arena_writer(arena),
                        .accessors = arena_writer(arena)};
}

unsigned gltf_add_view(GltfWriter *writer, const void *data, size_t size, const char *more) {
    write_format(&writer->views, "%s{'buffer':0,'byteOffset':%zu,'byteLength':%zu%s}",
                 writer->view_count ? "," : "", writer->data.size, size, more);
    kiln_write_bytes(&writer->data, data, size);
    kiln_write_align(&writer->data, 4);
    return writer->view_count++;
}

unsigned gltf_add_accessor(GltfWriter *writer, const char *members) {
    write_format(&writer->accessors, "%s{%s}", writer->accessor_count ? "," : "", members);
    return writer->accessor_count++;
}

static unsigned add_array(GltfWriter *writer, unsigned width, unsigned type, const void *values,
                          size_t count, size_t size) {
    static const char *const names[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    const unsigned view = gltf_add_view(writer, values, count * size, "");
    return gltf_add_accessor(
        writer,
        text_format(writer->arena, "'bufferView':%u,'componentType':%u,'type':'%s','count':%zu",
                    view, type, names[width], count / width));
}

unsigned gltf_add_floats(GltfWriter *writer, unsigned width, const float *values, size_t count) {
    return add_array(writer, width, 5126, values, count, sizeof *values);
}

unsigned gltf_add_shorts(GltfWriter *writer, unsigned width, const uint16_t *values, size_t count) {
    return add_array(writer, width, 5123, values, count, sizeof *values);
}

KilnBytes gltf_finish(GltfWriter *writer, const char *members) {
    KilnWriter file = arena_writer(writer->arena);
    write_format(&file, "{'asset':{'version':'2.0'},%s,'bufferViews':[%s],'accessors':[%s],",
                 members, written_text(&writer->views), written_text(&writer->accessors));
    write_format(&file, "'buffers':[{'byteLength':%zu,'uri':'data:application/octet-stream;base64,",
                 writer->data.size);
    write_base64(&file, kiln_written(&writer->data));
    kiln_write_text(&file, "'}]}");
    for (char *quote = written_text(&file); (quote = strchr(quote, '\''));)
        *quote = '"';
    return kiln_written(&file);
}
