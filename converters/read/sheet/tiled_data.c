#include "converters/read/sheet/tiled_data.h"

#include <stdlib.h>
#include <string.h>

#include "converters/base/base64.h"
#include "converters/read/image/inflate.h"
#include "converters/read/sheet/tiled_file.h"

#define BLANKS " \t\r\n"

static bool read_csv(const char *text, uint32_t *ids, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char *end;
        const unsigned long long id = strtoull(text, &end, 10);
        if (end == text || id > UINT32_MAX)
            return false;
        ids[i] = (uint32_t)id;
        text = end + strspn(end, BLANKS);
        text += *text == ',';
    }
    return !text[strspn(text, BLANKS)];
}

static bool unpack(Arena *arena, KilnBytes packed, const char *compression, void *to, size_t size) {
    if (!*compression)
        return packed.size == size && memcpy(to, packed.data, size);
    const bool gzip = text_in_list(compression, "gzip");
    return inflate_exactly(arena, gzip ? WRAPPED_IN_GZIP : WRAPPED_IN_ZLIB, packed, to, size);
}

static bool read_base64(Arena *arena, char *text, const char *compression, uint32_t *ids,
                        size_t count) {
    const KilnBytes packed = base64_decode(text);
    if (!packed.data || !unpack(arena, packed, compression, ids, count * sizeof *ids))
        return false;
    for (size_t i = 0; i < count; i++)
        ids[i] = kiln_le32((const uint8_t *)&ids[i]);
    return true;
}

bool tiled_read_ids(Job *job, const char *path, const xmlNode *data, const xmlNode *holder,
                    uint32_t *ids, size_t count) {
    const char *encoding = xml_attribute(data, "encoding");
    const char *compression = xml_attribute(data, "compression");
    compression = compression ? compression : "";
    if ((encoding && !text_in_list(encoding, "csv base64")) ||
        (*compression && !text_in_list(compression, "zlib gzip")))
        return job_fail_at(job, path, xml_line(data),
                           "has a layer in %s; in the map's properties, choose CSV, or Base64 with "
                           "zlib or gzip",
                           *compression ? compression : encoding);
    bool whole;
    if (encoding) {
        char *text = tiled_text(job->arena, holder);
        whole = text_in_list(encoding, "csv")
                    ? read_csv(text, ids, count)
                    : read_base64(job->arena, text, compression, ids, count);
        arena_release(job->arena, text);
    } else {
        size_t found = 0;
        const xmlNode *at = xml_first(holder);
        for (; at && found < count; at = xml_next(at)) {
            int64_t id = 0;
            if (!xml_integer(job, path, at, "gid", 0, UINT32_MAX, &id))
                return false;
            ids[found++] = (uint32_t)id;
        }
        whole = !at && found == count;
    }
    return whole ||
           job_fail_at(job, path, xml_line(holder),
                       "has a layer that is damaged, or does not hold its %zu cells", count);
}
