// PlayStation executables in kiln info and check.
#include "converters/base/format.h"
#include "formats/psexe.h"

static bool recognise_exe(KilnBytes head, uint64_t size) {
    (void)size;
    return kiln_has_text(head, 0, KILN_PSEXE_MAGIC);
}

static bool read_exe_head(Job *job, const Source *source, uint8_t *buffer, KilnBytes *head) {
    *head = (KilnBytes){buffer, KILN_MIN(source->size, KILN_PSEXE_HEADER_BYTES)};
    return source_read(job, source, 0, buffer, head->size);
}

static bool check_exe(Job *job, const Source *source, Findings *findings) {
    uint8_t buffer[KILN_PSEXE_HEADER_BYTES];
    KilnBytes head;
    if (!read_exe_head(job, source, buffer, &head))
        return false;
    // Games keep raw overlays and programs for other machines under this extension.
    if (findings->depth && !recognise_exe(head, source->size))
        kiln_report(&findings->checker, KILN_NOTE, "exe-header", "is not a PS-EXE");
    else
        kiln_psexe_check(head, source->size, &findings->checker);
    return true;
}

static void add_address(Arena *arena, cJSON *facts, const char *key, uint32_t address) {
    cJSON_AddStringToObject(facts, key, text_format(arena, "0x%08X", address));
}

static bool describe_exe(Job *job, const Source *source, cJSON *facts) {
    uint8_t buffer[KILN_PSEXE_HEADER_BYTES];
    KilnBytes head;
    KilnPsexe exe;
    if (!read_exe_head(job, source, buffer, &head))
        return false;
    const KilnStatus status = kiln_psexe_view(head, &exe);
    if (status != KILN_OK)
        return job_fail(job, source->path, "%s", kiln_status_text(status));
    add_address(job->arena, facts, "entry", exe.entry);
    add_address(job->arena, facts, "load_address", exe.load_address);
    cJSON_AddNumberToObject(facts, "load_bytes", exe.load_bytes);
    add_address(job->arena, facts, "clear_address", exe.clear_address);
    cJSON_AddNumberToObject(facts, "clear_bytes", exe.clear_bytes);
    add_address(job->arena, facts, "global_pointer", exe.global_pointer);
    add_address(job->arena, facts, "stack", exe.stack_base + exe.stack_offset);
    return true;
}

const Format psexe_format = {
    .name = "PS-EXE",
    .extensions = "exe psexe ps-exe",
    .recognise = recognise_exe,
    .check_source = check_exe,
    .describe = describe_exe,
};
