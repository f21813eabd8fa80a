#include "converters/base/job.h"

// Set aside so that there is memory left to say that there is none.
enum { RESERVE_BYTES = 16 * 1024 };

bool job_run(Job *job, const char *subject, bool (*work)(Job *job, void *context), void *context) {
    jmp_buf *const outer = job->arena->escape;
    const void *const reserve = arena_resize(job->arena, NULL, RESERVE_BYTES, 1);
    jmp_buf escape;
    if (setjmp(escape)) {
        job->arena->escape = outer;
        arena_release(job->arena, reserve);
        return job_fail(job, subject, "there is not enough memory for this");
    }
    job->arena->escape = &escape;
    const bool succeeded = work(job, context);
    job->arena->escape = outer;
    arena_release(job->arena, reserve);
    return succeeded;
}

static void add_dependency(Job *job, Dependency dependency) {
    const size_t *known = map_find(&job->dependency_index, text_bytes(dependency.path));
    if (known) {
        job->dependencies.items[*known].only_found &= dependency.only_found;
        return;
    }
    dependency.path = text_copy(job->arena, dependency.path);
    map_add(job->arena, &job->dependency_index, text_bytes(dependency.path),
            job->dependencies.count);
    LIST_PUSH(job->arena, &job->dependencies, dependency);
}

void job_absorb(Job *job, const Job *inner) {
    for (size_t i = 0; i < inner->messages.count; i++) {
        const Message *message = &inner->messages.items[i];
        job_say(job, message->severity, message->file, message->line, "%s", message->text);
    }
    for (size_t i = 0; i < inner->dependencies.count; i++)
        add_dependency(job, inner->dependencies.items[i]);
}

Job job_child(const Job *parent, Arena *arena, unsigned threads) {
    return (Job){.arena = arena,
                 .host = parent->host,
                 .host_state = parent->host_state,
                 .threads = threads,
                 .holds_outputs = true};
}

bool job_run_apart(Job *job, const char *subject, bool (*work)(Job *job, void *context),
                   void *context) {
    Arena arena = {0};
    Job apart = job_child(job, &arena, job->threads);
    const bool succeeded = job_run(&apart, subject, work, context);
    job_absorb(job, &apart);
    arena_free(&arena);
    return succeeded;
}

void job_say(Job *job, KilnSeverity severity, const char *file, unsigned line, const char *format,
             ...) {
    va_list arguments;
    va_start(arguments, format);
    const Message message = {.severity = severity,
                             .file = file ? text_copy(job->arena, file) : NULL,
                             .line = line,
                             .text = text_vformat(job->arena, format, arguments)};
    va_end(arguments);
    LIST_PUSH(job->arena, &job->messages, message);
}

const char *severity_name(KilnSeverity severity) {
    static const char *const names[] = {
        [KILN_NOTE] = "note", [KILN_WARNING] = "warning", [KILN_ERROR] = "error"};
    return names[severity];
}

void job_depend(Job *job, const char *path, FileInfo info) {
    add_dependency(job, (Dependency){.path = path, .info = info});
}

void job_depend_on_presence(Job *job, const char *path, FileInfo info) {
    add_dependency(
        job, (Dependency){.path = path, .info = info, .only_found = info.kind == FILE_REGULAR});
}

void job_parallel(const Job *job, size_t count, ParallelTask task, void *context) {
    if (job->host->parallel && job->threads > 1 && count > 1) {
        job->host->parallel(job->threads, count, task, context);
        return;
    }
    for (size_t i = 0; i < count; i++)
        task(context, i);
}
