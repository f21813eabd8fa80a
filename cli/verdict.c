#include "cli/verdict.h"

#include <inttypes.h>

#include "cli/console.h"
#include "converters/base/json.h"

typedef LIST(Finding) FindingList;

// The kept findings, then one for each code that had more than were kept.
static FindingList summarise(Arena *arena, const Findings *findings) {
    FindingList list = {0};
    for (size_t i = 0; i < findings->kept.count; i++)
        LIST_PUSH(arena, &list, findings->kept.items[i]);
    for (size_t i = 0; i < findings->tallies.count; i++) {
        const FindingTally *tally = &findings->tallies.items[i];
        if (tally->count <= FINDINGS_KEPT_PER_CODE)
            continue;
        const char *text =
            text_format(arena, "and %zu more like this", tally->count - FINDINGS_KEPT_PER_CODE);
        LIST_PUSH(arena, &list, (Finding){tally->severity, tally->code, text, NULL, NO_LBA});
    }
    return list;
}

// "LBA 24 (MAIN.EXE): the EDC is wrong [sector-edc]"
static const char *finding_text(Arena *arena, const Finding *finding) {
    KilnWriter text = arena_writer(arena);
    if (finding->lba != NO_LBA)
        write_format(&text, "LBA %" PRId64, finding->lba);
    if (finding->owner)
        write_format(&text, text.size ? " (%s)" : "%s", finding->owner);
    write_format(&text, "%s%s [%s]", text.size ? ": " : "", finding->text, finding->code);
    return written_text(&text);
}

void verdict_print_findings(Arena *arena, const Verdict *verdict, bool with_notes) {
    const FindingList list = summarise(arena, &verdict->findings);
    for (size_t i = 0; i < list.count; i++) {
        const Finding *finding = &list.items[i];
        const Message message = {.severity = finding->severity,
                                 .file = verdict->path,
                                 .line = 0,
                                 .text = finding_text(arena, finding)};
        if (with_notes || finding->severity != KILN_NOTE)
            console_message(arena, "check", &message);
    }
}

static const char *summary_of(Arena *arena, const Verdict *verdict) {
    KilnWriter text = arena_writer(arena);
    kiln_write_text(&text, verdict->format ? verdict->format : "not recognised");
    for (int severity = KILN_ERROR; severity >= KILN_NOTE; severity--) {
        const size_t total = verdict->findings.totals[severity];
        if (total)
            write_format(&text, ", %zu %s%s", total, severity_name((KilnSeverity)severity),
                         text_plural(total));
    }
    return written_text(&text);
}

const char *verdict_line(Arena *arena, const Verdict *verdict) {
    return text_format(arena, "%s: %s (%s)\n", text_printable(arena, verdict->path),
                       verdict->passed ? "ok" : "FAILED", summary_of(arena, verdict));
}

static void add_findings(cJSON *file, const Findings *findings) {
    cJSON *list = cJSON_AddArrayToObject(file, "findings");
    for (size_t i = 0; i < findings->kept.count; i++) {
        const Finding *finding = &findings->kept.items[i];
        cJSON *entry = json_append_object(list);
        cJSON_AddStringToObject(entry, "severity", severity_name(finding->severity));
        cJSON_AddStringToObject(entry, "code", finding->code);
        if (finding->lba != NO_LBA)
            cJSON_AddNumberToObject(entry, "lba", (double)finding->lba);
        if (finding->owner)
            cJSON_AddStringToObject(entry, "owner", finding->owner);
        cJSON_AddStringToObject(entry, "text", finding->text);
    }
    cJSON *counts = cJSON_AddArrayToObject(file, "counts");
    for (size_t i = 0; i < findings->tallies.count; i++) {
        const FindingTally *tally = &findings->tallies.items[i];
        cJSON *entry = json_append_object(counts);
        cJSON_AddStringToObject(entry, "severity", severity_name(tally->severity));
        cJSON_AddStringToObject(entry, "code", tally->code);
        cJSON_AddNumberToObject(entry, "count", (double)tally->count);
    }
}

cJSON *verdicts_json(Arena *arena, const Verdict *verdicts, size_t count) {
    cJSON *files = cJSON_AddArrayToObject(json_new_object(arena), "files");
    for (const Verdict *verdict = verdicts; verdict < verdicts + count; verdict++) {
        cJSON *file = json_append_object(files);
        cJSON_AddStringToObject(file, "file", verdict->path);
        if (verdict->format)
            cJSON_AddStringToObject(file, "format", verdict->format);
        cJSON_AddBoolToObject(file, "passed", verdict->passed);
        cJSON_AddNumberToObject(file, "errors", (double)verdict->findings.totals[KILN_ERROR]);
        cJSON_AddNumberToObject(file, "warnings", (double)verdict->findings.totals[KILN_WARNING]);
        cJSON_AddNumberToObject(file, "notes", (double)verdict->findings.totals[KILN_NOTE]);
        add_findings(file, &verdict->findings);
    }
    return files;
}

static void write_test_case(KilnWriter *xml, const Verdict *verdict) {
    Arena *arena = xml->owner;
    kiln_write_text(xml, "    <testcase classname=\"kiln.check\" name=\"");
    write_xml_text(xml, verdict->path);
    kiln_write_text(xml, "\">\n");
    if (verdict->passed)
        kiln_write_text(xml, "      <system-out>");
    else
        write_format(xml, "      <failure message=\"%s\">", summary_of(arena, verdict));
    const FindingList list = summarise(arena, &verdict->findings);
    for (size_t i = 0; i < list.count; i++) {
        write_format(xml, "%s: ", severity_name(list.items[i].severity));
        write_xml_text(xml, finding_text(arena, &list.items[i]));
        kiln_write_u8(xml, '\n');
    }
    write_format(xml, "</%s>\n    </testcase>\n", verdict->passed ? "system-out" : "failure");
}

const char *verdicts_junit(Arena *arena, const Verdict *verdicts, size_t count) {
    size_t failures = 0;
    for (size_t i = 0; i < count; i++)
        failures += !verdicts[i].passed;
    KilnWriter xml = arena_writer(arena);
    write_format(&xml,
                 "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                 "  <testsuite name=\"kiln check\" tests=\"%zu\" failures=\"%zu\">\n",
                 count, failures);
    for (size_t i = 0; i < count; i++)
        write_test_case(&xml, &verdicts[i]);
    kiln_write_text(&xml, "  </testsuite>\n</testsuites>\n");
    return written_text(&xml);
}
