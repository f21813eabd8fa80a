#include "converters/build/steps.h"

#include <string.h>

#include "converters/base/input.h"
#include "converters/base/output.h"
#include "converters/build/fingerprint.h"
#include "converters/common/linking/kind.h"

// --- Hashes of inputs. Many steps may read one large file, as songs do a SoundFont, so each is
// hashed once in a build, and not at all if some record has its stamp.

static FileHash *find_hash(Runner *runner, const char *path, FileInfo info) {
    Arena *arena = runner->job->arena;
    const uint64_t stamp = file_stamp(info);
    const size_t *known = map_find(&runner->hashes_by_stamp, BYTES_OF(stamp));
    if (known)
        return runner->hashes.items[*known];
    FileHash *hash = ARENA_NEW(arena, FileHash, 1);
    *hash = (FileHash){.path = path, .info = info, .stamp = stamp};
    map_add(arena, &runner->hashes_by_stamp, BYTES_OF(hash->stamp), runner->hashes.count);
    LIST_PUSH(arena, &runner->hashes, hash);
    return hash;
}

static void work_out_hash(const Runner *runner, FileHash *hash) {
    Arena arena = {0};
    Job job = job_child(runner->job, &arena, 1);
    if (!hash->is_known)
        hash->hash = file_hash(&job, hash->path, hash->info);
    hash->is_known = true;
    arena_free(&arena);
}

static bool is_unchanged(Runner *runner, StepInput *input) {
    enum { WORTH_REMEMBERING_BYTES = 256 << 10 };
    const FileInfo info = examine_once(runner->job, input->path);
    if (input->only_found)
        return info.kind == FILE_REGULAR;
    if (input->stamp == file_stamp(info)) {
        FileHash *hash =
            info.size >= WORTH_REMEMBERING_BYTES ? find_hash(runner, input->path, info) : NULL;
        if (hash) {
            hash->hash = input->hash;
            hash->is_known = true;
        }
        return true;
    }
    if (input->hash == NO_FINGERPRINT)
        return false;
    FileHash *hash = find_hash(runner, input->path, info);
    work_out_hash(runner, hash);
    if (input->hash != hash->hash)
        return false;
    input->stamp = settled_stamp(info, runner->started_ns);
    runner->cache->changed = true;
    return true;
}

// --- Steps

// Gives NULL if the record still holds.
static const char *why_stale(Runner *runner, const Step *step, Record *record) {
    if (!record)
        return runner->cache->why_empty ? runner->cache->why_empty : "is new";
    const char *changed = NULL;
    for (size_t i = 0; i < record->inputs.count; i++)
        if (!is_unchanged(runner, &record->inputs.items[i]) && !changed)
            changed = record->inputs.items[i].path;
    if (changed)
        return strcmp(changed, step->subject) == 0
                   ? "has changed"
                   : text_format(runner->job->arena, "%s has changed", changed);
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
    Arena arena;      // holds the next two alone, once the step is done
    KilnBytes record; // in its stored form, with no stamps or hashes for its inputs
    FileInfo *inputs; // as they were when it read them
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
    task->arena.escape = job->arena->escape;
    task->inputs = ARENA_NEW(&task->arena, FileInfo, job->dependencies.count);
    for (size_t i = 0; i < job->dependencies.count; i++) {
        const Dependency *read = &job->dependencies.items[i];
        task->inputs[i] = read->info;
        LIST_PUSH(job->arena, &record.inputs,
                  (StepInput){.path = read->path, .only_found = read->only_found});
    }
    record.messages.items = job->messages.items;
    record.messages.count = job->messages.count;
    KilnWriter bytes = arena_writer(&task->arena);
    record_write(&bytes, &record, task->runner->cache->art);
    task->record = kiln_written(&bytes);
    return true;
}

static void perform(void *context, size_t index) {
    Batch *batch = context;
    Task *task = &batch->tasks[index];
    Arena arena = {0};
    Job job = job_child(task->runner->job, &arena, batch->threads_each);
    task->step->succeeded = job_run(&job, task->step->subject, work_and_store, task);
    task->step->succeeded &= job_run(&job, task->step->subject, write_down, task);
    arena_free(&arena);
    if (task->runner->progress)
        task->runner->progress(++batch->done, batch->count + 1);
}

static int heaviest_first(const void *left, const void *right) {
    const Task *a = left, *b = right;
    return a->step->weight != b->step->weight ? ORDER(b->step->weight, a->step->weight)
                                              : ORDER(a->order, b->order);
}

static void take_record(Runner *runner, const Task *task) {
    Job *job = runner->job;
    KilnReader reader = kiln_reader((KilnBytes){
        arena_copy(job->arena, task->record.data, task->record.size), task->record.size});
    const Record record = record_read(job->arena, &reader, runner->cache->art);
    task->step->record = arena_copy(job->arena, &record, sizeof record);
    if (reader.overrun)
        job_say(job, KILN_ERROR, task->step->subject, 0, "there is not enough memory for this");
    for (size_t i = 0; i < record.inputs.count; i++)
        if (!record.inputs.items[i].only_found)
            find_hash(runner, record.inputs.items[i].path, task->inputs[i]);
}

static void hash_input(void *context, size_t index) {
    const Runner *runner = context;
    work_out_hash(runner, runner->hashes.items[runner->hashed + index]);
}

static void take_records(Runner *runner, Task *tasks, size_t count) {
    for (size_t i = 0; i < count; i++)
        take_record(runner, &tasks[i]);
    job_parallel(runner->job, runner->hashes.count - runner->hashed, hash_input, runner);
    runner->hashed = runner->hashes.count;
    for (Task *task = tasks; task < tasks + count; task++) {
        for (size_t i = 0; i < task->step->record->inputs.count; i++) {
            StepInput *input = &task->step->record->inputs.items[i];
            if (input->only_found)
                continue;
            input->stamp = settled_stamp(task->inputs[i], runner->started_ns);
            input->hash = find_hash(runner, input->path, task->inputs[i])->hash;
        }
        arena_free(&task->arena);
    }
    runner->cache->changed = true;
}

static void perform_all(Runner *runner, Task *tasks, size_t count) {
    Job *job = runner->job;
    sort_items(tasks, count, sizeof *tasks, heaviest_first);
    Batch batch = {.tasks = tasks, .count = count, .threads_each = count == 1 ? job->threads : 1};
    job_parallel(job, count, perform, &batch);
    if (runner->progress)
        runner->progress(count, count);
    take_records(runner, tasks, count);
}

static void pass_on_messages(const Runner *runner, const Step *step, bool with_notes) {
    const Record *record = step->record;
    for (size_t i = 0; i < record->messages.count; i++) {
        Message message = record->messages.items[i];
        message.file = message.file ? message.file : step->subject;
        if (message.severity != KILN_NOTE || with_notes)
            LIST_PUSH(runner->job->arena, &runner->job->messages, message);
    }
}

void step_pass_on_warnings(const Runner *runner, const Step *step) {
    pass_on_messages(runner, step, false);
}

static void pass_on(Runner *runner, const Step *step) {
    Job *job = runner->job;
    for (size_t i = 0; i < step->record->inputs.count; i++)
        examine_once(job, step->record->inputs.items[i].path);
    if (step->kind != STEP_TRIAL)
        pass_on_messages(runner, step, runner->keep_notes || step->kind == STEP_LINK);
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
        step->succeeded = step->was_cached = !reason;
        if (!reason)
            continue;
        step->record = NULL;
        if (step->kind != STEP_LINK &&
            map_add(arena, &runner->causes_by_subject, text_bytes(step->subject), 0))
            LIST_PUSH(arena, &runner->causes, (Cause){step->subject, reason});
        if (step->kind == STEP_SCAN || step->kind == STEP_LINK || !runner->cache->folder->dry_run)
            LIST_PUSH(arena, &tasks, (Task){.runner = runner, .step = step, .order = i});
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
    return steps_run(runner, &(Steps){.items = &step, .count = 1});
}
