#include "converters/base/job.h"

#include <errno.h>
#include <string.h>

#include "converters/base/stored.h"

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

void job_absorb(Job *job, const Job *inner) {
    for (size_t i = 0; i < inner->messages.count; i++) {
        const Message *message = &inner->messages.items[i];
        job_say(job, message->severity, message->file, message->line, "%s", message->text);
    }
    for (size_t i = 0; i < inner->dependencies.count; i++)
        job_depend(job, inner->dependencies.items[i].path, inner->dependencies.items[i].info);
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
    const Message message = {severity, file ? text_copy(job->arena, file) : NULL, line,
                             text_vformat(job->arena, format, arguments)};
    va_end(arguments);
    LIST_PUSH(job->arena, &job->messages, message);
}

const char *severity_name(KilnSeverity severity) {
    static const char *const names[] = {
        [KILN_NOTE] = "note", [KILN_WARNING] = "warning", [KILN_ERROR] = "error"};
    return names[severity];
}

void job_depend(Job *job, const char *path, FileInfo info) {
    if (map_find(&job->dependency_index, text_bytes(path)))
        return;
    const Dependency dependency = {text_copy(job->arena, path), info};
    map_add(job->arena, &job->dependency_index, text_bytes(dependency.path),
            job->dependencies.count);
    LIST_PUSH(job->arena, &job->dependencies, dependency);
}

void job_parallel(const Job *job, size_t count, ParallelTask task, void *context) {
    if (job->host->parallel && job->threads > 1 && count > 1) {
        job->host->parallel(job->threads, count, task, context);
        return;
    }
    for (size_t i = 0; i < count; i++)
        task(context, i);
}

typedef struct {
    Job *job;
    const char *subject;
    IsolatedWork work;
    void *context;
    KilnWriter *reply;
} Isolation;

static bool call_isolated_work(Job *job, void *context) {
    const Isolation *isolation = context;
    return isolation->work(job, isolation->context, isolation->reply);
}

// The reply is the result, then what the job learnt, then the result's size.
static void run_in_child(void *context, KilnWriter *reply) {
    Isolation *isolation = context;
    Job *job = isolation->job;
    isolation->reply = reply;
    job->messages.count = 0;
    const bool succeeded = job_run(job, isolation->subject, call_isolated_work, isolation);
    const size_t result_size = reply->size;

    kiln_write_u8(reply, succeeded);
    kiln_write_le64(reply, job->messages.count);
    for (size_t i = 0; i < job->messages.count; i++) {
        const Message *message = &job->messages.items[i];
        kiln_write_u8(reply, message->severity);
        kiln_write_le32(reply, message->line);
        write_string(reply, message->file ? message->file : "");
        write_string(reply, message->text);
    }
    kiln_write_le64(reply, job->dependencies.count);
    for (size_t i = 0; i < job->dependencies.count; i++) {
        write_string(reply, job->dependencies.items[i].path);
        kiln_write_bytes(reply, &job->dependencies.items[i].info, sizeof(FileInfo));
    }
    kiln_write_le64(reply, result_size);
}

static bool read_reply(Job *job, KilnBytes reply, KilnBytes *result) {
    KilnReader reader = kiln_reader(reply);
    *result = kiln_read_bytes(&reader, kiln_le64(reply.data + reply.size - 8));
    const bool succeeded = kiln_read_u8(&reader);
    for (uint64_t left = kiln_read_le64(&reader); left && !reader.overrun; left--) {
        const KilnSeverity severity = (KilnSeverity)kiln_read_u8(&reader);
        const unsigned line = kiln_read_le32(&reader);
        const char *file = read_string(&reader);
        job_say(job, severity, *file ? file : NULL, line, "%s", read_string(&reader));
    }
    for (uint64_t left = kiln_read_le64(&reader); left && !reader.overrun; left--) {
        const char *path = read_string(&reader);
        FileInfo info;
        read_struct(&reader, &info, sizeof info);
        job_depend(job, path, info);
    }
    return succeeded;
}

bool job_isolate(Job *job, const char *subject, unsigned seconds, IsolatedWork work, void *context,
                 KilnBytes *result) {
    KilnWriter reply = arena_writer(job->arena);
    if (!job->host->isolate) {
        const bool succeeded = work(job, context, &reply);
        *result = kiln_written(&reply);
        return succeeded;
    }
    Isolation isolation = {job, subject, work, context, NULL};
    const int error = job->host->isolate(seconds, run_in_child, &isolation, &reply);
    if (error == ETIMEDOUT)
        return job_fail(job, subject,
                        "was still being read after %u seconds, so it is probably damaged; "
                        "export it again",
                        seconds);
    if (error == ECANCELED || (!error && reply.size < 8))
        return job_fail(job, subject,
                        "made its reader crash, so it is probably damaged; export it again");
    if (error)
        return job_fail(job, subject, "cannot start a process to read it: %s", strerror(error));
    return read_reply(job, kiln_written(&reply), result);
}
