#include "converters/base/findings.h"

#include <string.h>

static FindingTally *tally_for(Findings *findings, KilnSeverity severity, const char *code) {
    for (size_t i = 0; i < findings->tallies.count; i++) {
        FindingTally *tally = &findings->tallies.items[i];
        if (tally->severity == severity && strcmp(tally->code, code) == 0)
            return tally;
    }
    LIST_PUSH(findings->arena, &findings->tallies, (FindingTally){code, severity, 0});
    return &findings->tallies.items[findings->tallies.count - 1];
}

KILN_FORMAT(4, 0)
static void collect(KilnChecker *checker, KilnSeverity severity, const char *code,
                    const char *format, va_list arguments) {
    Findings *findings = (Findings *)checker;
    Arena *arena = findings->arena;
    findings->totals[severity]++;
    if (++tally_for(findings, severity, code)->count > FINDINGS_KEPT_PER_CODE)
        return;
    const Finding finding = {.severity = severity,
                             .code = code,
                             .text = text_vformat(arena, format, arguments),
                             .owner = findings->owner ? text_copy(arena, findings->owner) : NULL,
                             .lba = findings->lba};
    LIST_PUSH(arena, &findings->kept, finding);
}

Findings findings_new(Arena *arena) {
    return (Findings){.checker = {collect}, .arena = arena, .lba = NO_LBA};
}

static bool is_among(const char *code, const Texts *codes) {
    for (size_t i = 0; i < codes->count; i++)
        if (text_same_any_case(code, codes->items[i]))
            return true;
    return false;
}

void findings_waive(Findings *findings, const Texts *codes) {
    size_t kept = 0, tallies = 0;
    for (size_t i = 0; i < findings->kept.count; i++)
        if (!is_among(findings->kept.items[i].code, codes))
            findings->kept.items[kept++] = findings->kept.items[i];
    for (size_t i = 0; i < findings->tallies.count; i++) {
        const FindingTally tally = findings->tallies.items[i];
        if (is_among(tally.code, codes))
            findings->totals[tally.severity] -= tally.count;
        else
            findings->tallies.items[tallies++] = tally;
    }
    findings->kept.count = kept;
    findings->tallies.count = tallies;
}

void findings_adopt_messages(Findings *findings, Job *job, size_t first, const char *path) {
    const char *const owner = findings->owner;
    for (size_t i = first; i < job->messages.count; i++) {
        const Message *message = &job->messages.items[i];
        findings->owner = message->file && strcmp(message->file, path) != 0 ? message->file : owner;
        const char *line = message->line ? text_format(job->arena, "line %u: ", message->line) : "";
        kiln_report(&findings->checker, message->severity,
                    message->severity == KILN_ERROR ? "file-unreadable" : "file-remark", "%s%s",
                    line, message->text);
    }
    job->messages.count = first;
    findings->owner = owner;
}
