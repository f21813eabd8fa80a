// The disk thread: its queue, its status, and how it answers each error.
#include "runtime/n64dd/thread.h"

enum { RESET_TRIES = 30 };

static void wake(const KilnDd *dd) {
    dd->config.threads.wake(dd->config.threads.context);
}

static void announce(KilnDd *dd, KilnDdState state, KilnDdError error, KilnDdMessage message) {
    kiln_dd_lock(dd);
    dd->status.state = state;
    dd->status.error = error;
    dd->status.message = message;
    kiln_dd_unlock(dd);
}

static void announce_busy(KilnDd *dd) {
    announce(dd, KILN_DD_BUSY, KILN_DD_OK, KILN_DD_SAY_NOTHING);
}

// Gives false if the command in hand was cancelled instead.
static bool halt(KilnDd *dd, KilnDdError error, KilnDdMessage message) {
    announce(dd, KILN_DD_HALTED, error, message);
    while (kiln_dd_status(dd).state == KILN_DD_HALTED) {
        if (dd->current && dd->current->cancelled)
            return false;
        kiln_dd_sleep(dd, false);
    }
    return true;
}

// What to tell the player, if putting in the right disk cures the error.
static KilnDdMessage disk_message(KilnDdError error) {
    switch (error) {
    case KILN_DD_NO_DISK:
        return KILN_DD_SAY_INSERT_DISK;
    case KILN_DD_EJECTED:
        return KILN_DD_SAY_DO_NOT_EJECT;
    case KILN_DD_DISK_CHANGED:
        return KILN_DD_SAY_CHECKING_DISK;
    case KILN_DD_SELF_TEST_FAILED:
        return KILN_DD_SAY_REINSERT_DISK;
    case KILN_DD_WRONG_DISK:
        return KILN_DD_SAY_WRONG_DISK;
    default:
        return KILN_DD_SAY_NOTHING;
    }
}

// If the error is one that passes, waits a frame before the next try and gives true.
static bool wait_out(KilnDd *dd, KilnDdError error) {
    const KilnDdMessage message = disk_message(error);
    if (message) {
        dd->mounted = false;
        // The empty drive that follows an ejection is no news.
        if (error != KILN_DD_NO_DISK || dd->status.error != KILN_DD_EJECTED)
            announce(dd, KILN_DD_WAITING, error, message);
    } else if (error != KILN_DD_DRIVE_BUSY && error != KILN_DD_QUEUE_FULL) {
        return false;
    }
    kiln_dd_sleep_a_frame(dd);
    return true;
}

static bool drops_the_command(KilnDdError error) {
    return error == KILN_DD_CANCELLED || error == KILN_DD_CONSOLE_RESET;
}

static KilnDdError start_up(KilnDd *dd) {
    const KilnDdDrive *drive = &dd->config.drive;
    if (dd->config.memory_bytes < KILN_DD_MEMORY_BYTES)
        return KILN_DD_NO_EXPANSION_PAK;
    bool has_new_time = false;
    for (unsigned resets = 0;;) {
        KilnDdTime time;
        KilnDdError error = drive->reset(drive->context);
        if (!error && has_new_time)
            error = drive->set_clock(drive->context, &dd->new_time);
        if (!error)
            error = drive->get_clock(drive->context, &time);

        if (error == KILN_DD_CLOCK_FAILED)
            has_new_time = halt(dd, error, KILN_DD_SAY_SET_CLOCK);
        else if (drops_the_command(error) ||
                 (error == KILN_DD_DRIVE_RESET && ++resets < RESET_TRIES))
            kiln_dd_sleep_a_frame(dd);
        else if (!wait_out(dd, error))
            return error;
    }
}

// The first disk that is taken is remembered, and from then on no other is.
static KilnDdError mount(KilnDd *dd) {
    const KilnDdDrive *drive = &dd->config.drive;
    const char *game = dd->config.game;
    unsigned type = 0;
    const KilnDdError error = drive->identify(drive->context, dd->block, &type);
    if (error)
        return error;
    if (dd->has_id ? __builtin_memcmp(dd->block, &dd->id, sizeof dd->id) != 0 || type != dd->type
                   : game && !kiln_has_text((KilnBytes){dd->block, sizeof dd->id.game}, 0, game))
        return KILN_DD_WRONG_DISK;
    if (type >= KILN_DD_TYPES)
        return KILN_DD_UNKNOWN_FORMAT;
    __builtin_memcpy(&dd->id, dd->block, sizeof dd->id);
    dd->type = type;
    dd->has_id = dd->mounted = true;
    announce_busy(dd);
    return KILN_DD_OK;
}

static KilnDdError attempt(KilnDd *dd, KilnDdCommand *command) {
    if (command->cancelled)
        return KILN_DD_CANCELLED;
    dd->status.lba = 0;
    const bool needs_disk = command->action >= KILN_DD_READ_ID && command->action <= KILN_DD_SEEK;
    // The ID that a game asks for must be that of the disk that is in now.
    dd->mounted &= command->action != KILN_DD_READ_ID;
    const KilnDdError error = needs_disk && !dd->mounted ? mount(dd) : KILN_DD_OK;
    return error ? error : kiln_dd_execute(dd, command);
}

static KilnDdError perform(KilnDd *dd, KilnDdCommand *command) {
    const bool writes = command->action == KILN_DD_SAVE || command->action == KILN_DD_WRITE_BLOCKS;
    dd->consent = false;
    for (;;) {
        const KilnDdError error = attempt(dd, command);
        if ((error == KILN_DD_UNREADABLE || error == KILN_DD_BAD_CHECKSUM) &&
            dd->status.lba >= kiln_dd_ram_lba(dd->type)) {
            dd->consent =
                halt(dd, error, writes ? KILN_DD_SAY_SAVE_FAILED : KILN_DD_SAY_SAVE_DAMAGED);
        } else if (!wait_out(dd, error)) {
            return error;
        }
    }
}

static void finish(KilnDd *dd, KilnDdCommand *command, KilnDdError error) {
    // The game may reuse the command from the moment that it is no longer pending.
    void (*const on_finish)(void *, KilnDdCommand *) = command->on_finish;
    void *const user = command->user;
    kiln_dd_lock(dd);
    command->error = error;
    command->pending = false;
    kiln_dd_unlock(dd);
    if (on_finish)
        on_finish(user, command);
}

static void set_idle_or_busy(KilnDd *dd) {
    if (dd->status.state != KILN_DD_DEAD)
        dd->status =
            (KilnDdStatus){.state = dd->first || dd->current ? KILN_DD_BUSY : KILN_DD_GOOD};
}

static KilnDdCommand *take_next(KilnDd *dd) {
    kiln_dd_lock(dd);
    dd->current = dd->first;
    if (dd->first)
        dd->first = dd->first->next;
    set_idle_or_busy(dd);
    kiln_dd_unlock(dd);
    return dd->current;
}

static KilnDdMessage start_up_message(KilnDdError error) {
    if (error == KILN_DD_NO_DRIVE)
        return KILN_DD_SAY_NO_DRIVE;
    return error == KILN_DD_NO_EXPANSION_PAK ? KILN_DD_SAY_NO_EXPANSION_PAK : KILN_DD_SAY_FATAL;
}

static void run(void *argument) {
    KilnDd *dd = argument;
    KilnDdError fatal = start_up(dd);
    if (fatal)
        announce(dd, KILN_DD_DEAD, fatal, start_up_message(fatal));
    for (;;) {
        KilnDdCommand *command = take_next(dd);
        if (!command) {
            kiln_dd_sleep(dd, false);
            continue;
        }
        const KilnDdError error = fatal ? fatal : perform(dd, command);
        if (!fatal && error && error < KILN_DD_NOT_FOUND && !drops_the_command(error)) {
            fatal = error;
            announce(dd, KILN_DD_DEAD, error, KILN_DD_SAY_FATAL);
        }
        kiln_dd_lock(dd);
        dd->current = NULL;
        set_idle_or_busy(dd);
        kiln_dd_unlock(dd);
        finish(dd, command, error);
    }
}

void kiln_dd_start(KilnDd *dd, const KilnDdConfig *config) {
    __builtin_memset(dd, 0, sizeof *dd);
    dd->config = *config;
    dd->status.state = KILN_DD_BUSY;
    config->threads.start(config->threads.context, run, dd);
}

void kiln_dd_tick(KilnDd *dd) {
    dd->frames++;
    wake(dd);
}

bool kiln_dd_post(KilnDd *dd, KilnDdCommand *command) {
    if (command->pending)
        return false;
    command->error = KILN_DD_OK;
    command->received = command->damaged_copies = 0;
    command->rewritten = command->cancelled = false;
    command->pending = true;
    command->next = NULL;
    kiln_dd_lock(dd);
    if (dd->first)
        dd->last->next = command;
    else
        dd->first = command;
    dd->last = command;
    if (dd->status.state == KILN_DD_GOOD)
        dd->status.state = KILN_DD_BUSY;
    kiln_dd_unlock(dd);
    wake(dd);
    return true;
}

bool kiln_dd_finished(const KilnDdCommand *command) {
    const bool finished = !command->pending;
    __asm__ volatile("" ::: "memory"); // so that no result is read before the flag
    return finished;
}

void kiln_dd_cancel(KilnDd *dd, KilnDdCommand *command) {
    kiln_dd_lock(dd);
    command->cancelled = true;
    KilnDdCommand *before = NULL;
    KilnDdCommand *at = dd->first;
    for (; at && at != command; at = at->next)
        before = at;
    if (at) {
        if (before)
            before->next = at->next;
        else
            dd->first = at->next;
        dd->last = dd->last == at ? before : dd->last;
    }
    kiln_dd_unlock(dd);
    if (at)
        finish(dd, command, KILN_DD_CANCELLED);
    wake(dd);
}

KilnDdStatus kiln_dd_status(KilnDd *dd) {
    kiln_dd_lock(dd);
    const KilnDdStatus status = dd->status;
    kiln_dd_unlock(dd);
    return status;
}

bool kiln_dd_resume(KilnDd *dd, const KilnDdTime *time) {
    const KilnDdStatus status = kiln_dd_status(dd);
    const bool needs_time = status.message == KILN_DD_SAY_SET_CLOCK;
    if (status.state != KILN_DD_HALTED || (needs_time && (!time || !kiln_dd_time_is_valid(time))))
        return false;
    kiln_dd_lock(dd);
    if (needs_time)
        dd->new_time = *time;
    // A cancellation may have ended the halt meanwhile.
    if (dd->status.state == KILN_DD_HALTED)
        dd->status = (KilnDdStatus){.state = KILN_DD_BUSY};
    kiln_dd_unlock(dd);
    wake(dd);
    return true;
}

const KilnDdDirectory *kiln_dd_directory(const KilnDd *dd) {
    return dd->directory.bytes.data ? &dd->directory : NULL;
}
