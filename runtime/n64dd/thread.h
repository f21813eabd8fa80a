// What the parts of the disk thread share.
#ifndef KILN_N64DD_THREAD_H
#define KILN_N64DD_THREAD_H

#include "runtime/n64dd/disk_thread.h"

static inline void kiln_dd_lock(const KilnDd *dd) {
    dd->config.threads.lock(dd->config.threads.context);
}

static inline void kiln_dd_unlock(const KilnDd *dd) {
    dd->config.threads.unlock(dd->config.threads.context);
}

static inline void kiln_dd_sleep(const KilnDd *dd, bool for_drive) {
    dd->config.threads.sleep(dd->config.threads.context, for_drive);
}

static inline void kiln_dd_sleep_a_frame(const KilnDd *dd) {
    for (const uint32_t frame = dd->frames; dd->frames == frame;)
        kiln_dd_sleep(dd, false);
}

// One try at a command, from its start. All but the clock and the motor need the disk mounted.
KilnDdError kiln_dd_execute(KilnDd *dd, KilnDdCommand *command);

#endif
