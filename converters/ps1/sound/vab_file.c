#include "converters/ps1/sound/vab_file.h"

#include <ctype.h>

#include "converters/base/path.h"

Output *vab_output(Job *job, const char *path, const KilnBank *bank) {
    KilnWriter header = arena_writer(job->arena);
    kiln_vab_write_header(&header, bank);
    if (!path_has_extension(path, "vh vb")) {
        kiln_vab_write_body(&header, bank);
        return output_asset(job, path, KILN_ASSET_BANK, kiln_written(&header));
    }
    KilnWriter body = arena_writer(job->arena);
    kiln_vab_write_body(&body, bank);
    const bool capitals = isupper((unsigned char)*path_extension(path));
    const bool is_header = path_has_extension(path, "vh");
    static const char *const others[2][2] = {{"vh", "VH"}, {"vb", "VB"}};
    const char *other = path_with_extension(job->arena, path, others[is_header][capitals]);
    Output *first = output_bytes(job, path, kiln_written(is_header ? &header : &body));
    return first && output_bytes(job, other, kiln_written(is_header ? &body : &header)) ? first
                                                                                        : NULL;
}

bool vab_gather(Job *job, const Source *source, const char *with, KilnBytes *bank, bool *half) {
    if (!source_bytes(job, source, bank))
        return false;
    KilnVab vab;
    const bool is_body = path_has_extension(source->path, "vb");
    *half = is_body || (kiln_vab_view(*bank, &vab) == KILN_OK && vab.body.size < vab.body_bytes);
    if (!*half || path_has_extension(source->path, "vab"))
        return true;
    const char *name =
        path_with_extension(job->arena, path_name(source->path), is_body ? "vh" : "vb");
    const char *path =
        with ? with : input_find(job, path_directory(job->arena, source->path), name);
    KilnBytes other;
    if (!path || !input_bytes(job, path, &other))
        return !path;
    const KilnBytes halves[2] = {is_body ? other : *bank, is_body ? *bank : other};
    KilnWriter joined = arena_writer(job->arena);
    kiln_write_bytes(&joined, halves[0].data, halves[0].size);
    kiln_write_bytes(&joined, halves[1].data, halves[1].size);
    *bank = kiln_written(&joined);
    *half = !other.size;
    return true;
}
