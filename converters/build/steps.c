#include "converters/build/steps.h"

#include <stdio.h>
#include <string.h>

#include "cli/disk_host.h"
#include "cli/os.h"
#include "converters/base/input.h"
#include "converters/base/output.h"
#include "converters/build/fingerprint.h"
#include "converters/common/linking/kind.h"

// Gives NULL if the record still holds.
static const char *why_stale(Runner *runner, const Step *step, Record *record) {
    if (!record)
        return runner->cache->why_empty ? runner->cache->why_empty : "is new";
    for (size_t i = 0; i < record->inputs.count; i++) {
        StepInput *input = &record->inputs.items[i];
        const FileInfo info = examine_once(runner->job, input->path);
        if (input->stamp == file_stamp(info))
            continue;
        if (input->hash == NO_FINGERPRINT || input->hash != file_hash(input->path, info))
            return strcmp(input->path, step->subject) == 0
                       ? "has changed"
                       : text_format(runner->job->arena, "%s has changed", input->path);
        input->stamp = settled_stamp(info, runner->started_ns);
        runner->cache->changed = true;
    }
    if (step->forced)
        return step->forced;
    if (record->key != step->key)
        return step->key_reason ? step->key_reason : "its options have changed";
    return NULL;
}

typedef struct {
    const Runner *runner;
    Step *step;
    size_t order;
    Arena arena;      // holds `record` alone, once the step is done
    KilnBytes record; // in its stored form
} Task;

typedef struct {
    Task *tasks;  // from the first of those now being shared out
    size_t count; // of all
    unsigned threads_each;
    atomic_size_t done;
} Batch;

static bool work_and_store(Job *job, void *context) {
    Task *task = context;
    const Step *step = task->step;
    KilnWriter note = arena_writer(job->arena);
    Record *record = ARENA_NEW(job->arena, Record, 1);
    task->step->record = record;
    if (!step->work(job, step->context, &note))
        return false;
    record->note = kiln_written(&note);
    for (size_t i = 0; i < job->outputs.count; i++) {
        const Output *output = job->outputs.items[i];
        const KilnBytes bytes = kiln_written(&output->kept);
        Product product = {
            .name = output->path, .shape = output->shape, .quality = output->quality};
        asset_measure(job->arena, bytes, &product.shape);
        if (!cache_store(task->runner->cache, bytes, &product))
            return false;
        LIST_PUSH(job->arena, &record->products, product);
    }
    return true;
}

static bool write_down(Job *job, void *context) {
    Task *task = context;
    const Step *step = task->step;
    Record record = step->succeeded ? *step->record : (Record){0};
    record.name = step->name;
    record.key = step->key;
    for (size_t i = 0; i < job->dependencies.count; i++) {
        const Dependency *read = &job->dependencies.items[i];
        const StepInput input = {read->path, settled_stamp(read->info, task->runner->started_ns),
                                 file_hash(read->path, read->info)};
        LIST_PUSH(job->arena, &record.inputs, input);
    }
    record.messages.items = job->messages.items;
    record.messages.count = job->messages.count;
    task->arena.escape = job->arena->escape;
    KilnWriter bytes = arena_writer(&task->arena);
    record_write(&bytes, &record, task->runner->cache->art);
    task->record = kiln_written(&bytes);
    return true;
}

static void show_progress(size_t done, size_t count) {
    enum { BAR_COLUMNS = 30 };
    static const char full[BAR_COLUMNS + 1] = "==============================";
    char line[100] = "\r\033[K";
    if (done < count)
        snprintf(line, sizeof line, "\r[%-*.*s] %zu of %zu\033[K", BAR_COLUMNS,
                 (int)(BAR_COLUMNS * done / count), full, done, count);
    os_write(OS_STANDARD_ERROR, text_bytes(line));
}

static void perform(void *context, size_t index) {
    Batch *batch = context;
    Task *task = &batch->tasks[index];
    Arena arena = {0};
    Job job = {&arena, &reading_host, .threads = batch->threads_each};
    task->step->succeeded = job_run(&job, task->step->subject, work_and_store, task);
    task->step->succeeded &= job_run(&job, task->step->subject, write_down, task);
    arena_free(&arena);
    if (task->runner->show_progress)
        show_progress(++batch->done, batch->count + 1);
}

static int isolating_then_heaviest_first(const void *left, const void *right) {
    const Task *a = left, *b = right;
    if (a->step->isolates != b->step->isolates)
        return ORDER(b->step->isolates, a->step->isolates);
    return a->step->weight != b->step->weight ? ORDER(b->step->weight, a->step->weight)
                                              : ORDER(a->order, b->order);
}

static void perform_all(Runner *runner, Task *tasks, size_t count) {
    Job *job = runner->job;
    sort_items(tasks, count, sizeof *tasks, isolating_then_heaviest_first);
    Batch batch = {tasks, count, count == 1 ? job->threads : 1};
    size_t isolating = 0;
    while (isolating < count && tasks[isolating].step->isolates)
        isolating++;
    os_parallel_in_turns(job->threads, isolating, perform, &batch);
    batch.tasks += isolating;
    job_parallel(job, count - isolating, perform, &batch);
    if (runner->show_progress)
        show_progress(count, count);
    for (Task *task = tasks; task < tasks + count; task++) {
        KilnReader reader = kiln_reader((KilnBytes){
            arena_copy(job->arena, task->record.data, task->record.size), task->record.size});
        const Record record = record_read(job->arena, &reader, runner->cache->art);
        task->step->record = arena_copy(job->arena, &record, sizeof record);
        if (reader.overrun)
            job_say(job, KILN_ERROR, task->step->subject, 0, "there is not enough memory for this");
        arena_free(&task->arena);
    }
    runner->cache->changed = true;
}

static void pass_on(Runner *runner, const Step *step) {
    Job *job = runner->job;
    const Record *record = step->record;
    for (size_t i = 0; i < record->inputs.count; i++)
        examine_once(job, record->inputs.items[i].path);
    for (size_t i = 0; i < record->messages.count && step->kind != STEP_TRIAL; i++) {
        Message message = record->messages.items[i];
        message.file = message.file ? message.file : step->subject;
        if (message.severity != KILN_NOTE || runner->keep_notes || step->kind == STEP_LINK)
            LIST_PUSH(job->arena, &job->messages, message);
    }
    if (step->succeeded)
        LIST_PUSH(job->arena, &runner->cache->kept, step->record);
    runner->failures += !step->succeeded && step->kind != STEP_TRIAL;
}

bool steps_run(Runner *runner, const Steps *steps) {
    Arena *arena = runner->job->arena;
    LIST(Task) tasks = {0};
    for (size_t i = 0; i < steps->count; i++) {
        Step *step = steps->items[i];
        step->record = cache_find(runner->cache, step->name);
        const char *reason = why_stale(runner, step, step->record);
        step->succeeded = !reason;
        if (!reason)
            continue;
        step->record = NULL;
        if (step->kind != STEP_LINK)
            LIST_PUSH(arena, &runner->causes, (Cause){step->subject, reason});
        if (step->kind == STEP_SCAN || step->kind == STEP_LINK || !runner->cache->folder->dry_run)
            LIST_PUSH(arena, &tasks, (Task){runner, step, i});
    }
    if (tasks.count)
        perform_all(runner, tasks.items, tasks.count);
    bool all_succeeded = true;
    for (size_t i = 0; i < steps->count; i++) {
        all_succeeded &= steps->items[i]->succeeded;
        if (steps->items[i]->record)
            pass_on(runner, steps->items[i]);
    }
    return all_succeeded;
}

bool step_run(Runner *runner, Step *step) {
    return steps_run(runner, &(Steps){&step, 1});
}
