// The CD drive, as a state machine that moves on whenever it is polled, and the job of reading.
#include "runtime/ps1/cd.h"

enum { HAS_RESULT = 1 << 5, HAS_DATA = 1 << 6, TAKING_COMMAND = 1 << 7 };
enum { WANT_SECTOR = 0x80, EVENT_KIND = 0x07, ALL_EVENTS = 0x1F, CLEAR_PARAMETERS = 0x40 };
enum { LID_WAS_OPEN = 0x10, NOT_READY = 0x80 }; // in an answer's first byte, and an error's second

enum {
    // A job is given up when this much has gone wrong with no progress in between.
    FAILURE_LIMIT = 32,
    ERROR_WEIGHT = 8,
    NOT_READY_WEIGHT = 2, // once the lid is shut, the drive takes seconds to find its disc
    SKIP_WEIGHT = 1,      // a sector missed by a late poll

    RUN_UP = 8,                       // the most sectors by which a seek aims short
    TIMEOUT = 3 * SCANLINES_A_SECOND, // long enough for the motor to start
    REST = SCANLINES_A_SECOND / 2,    // after an error
    LONGEST_SKIP = 300, // sectors; an address further on than this is taken for a damaged one
    HEADER_BYTES = KILN_CD_DATA_AT - KILN_CD_ADDRESS_AT,
    LBA_LIMIT = 100 * 60 * KILN_CD_SECTORS_PER_SECOND - KILN_CD_LEAD_SECTORS,
};

// The steps before a job's own commands. Each is skipped if the drive does not need it.
// LID_WAS_OPEN stays set until it has been asked for (psx-spx, "Status code"), so only the second
// answer tells how the lid is now.
enum { RESETTING = -5, LID_ASKED = -3, PAUSING = -1, STARTING = 0 };
static const uint8_t preamble[] = {CD_GET_STATUS, CD_GET_STATUS, CD_INIT, CD_UNMUTE, CD_PAUSE};

static struct {
    CdJob job;
    KilnStatus status;
    int step;           // the next command
    int first_step;     // where the next job has to start
    uint32_t command;   // the one that is not finished yet, or 0
    uint32_t failures;  // weighted
    uint32_t waited;    // scanlines since the last command or sector
    uint16_t polled_at; // scanline
    bool resting, lid_open;
} drive;

static void send(uint32_t command) {
    union {
        uint32_t word;
        uint8_t bytes[8];
    } packed = {command};
    uint8_t *const bytes = packed.bytes;
    if (command == CD_SET_LOCATION) {
        // Each retry starts a little earlier, or polls at a steady pace could miss the same sector
        // every time.
        bytes[1] = 3;
        kiln_cd_put_address(bytes + 2, drive.job.lba - drive.failures % RUN_UP);
    }
    CD_BANK = 0;
    for (size_t i = 0; i < bytes[1]; i++)
        CD_PARAMETER = bytes[2 + i];
    CD_COMMAND = bytes[0];
    drive.command = command;
    drive.waited = 0;
}

void kiln_cd_ask(uint32_t command, uint32_t scanlines) {
    if (!drive.command && drive.waited >= scanlines)
        send(command);
}

static void finish(KilnStatus status) {
    drive.job.wants_sectors = false;
    drive.job.commands[0] = 0;
    drive.status = status;
}

static void retry(uint32_t weight) {
    drive.step = drive.first_step;
    drive.failures += weight;
    if (drive.failures < FAILURE_LIMIT)
        return;
    drive.step = STARTING;
    if (drive.status == KILN_BUSY)
        finish(KILN_DEVICE_ERROR);
}

// While the MDEC's output is moving the bytes are taken by hand: PSn00bSDK's film player reports
// that a transfer from the drive clashes with it.
void kiln_cd_take(void *to, size_t size) {
    const size_t words = DMA_CONTROL(DMA_MDEC_OUT) & DMA_BUSY ? 0 : size / 4;
    if (words) // to the DMA controller, 0 means 65536
        kiln_dma_start(DMA_CD, to, words, DMA_AT_ONCE);
    kiln_dma_finish(DMA_CD);
    for (uint8_t *at = (uint8_t *)to + 4 * words; at != (uint8_t *)to + size; at++)
        *at = CD_DATA;
}

// When it is not served in time the drive skips sectors without a word, so each one's own address
// is checked.
static bool is_wanted_sector(uint8_t header[HEADER_BYTES]) {
    CD_BANK = 0;
    CD_REQUEST = 0;
    CD_REQUEST = WANT_SECTOR;
    for (int looks = 1000; looks && !(CD_STATUS & HAS_DATA); looks--)
        continue;
    kiln_cd_take(header, HEADER_BYTES);
    const uint32_t lba = kiln_cd_address_lba(header);
    if (drive.job.skips && lba - drive.job.lba < LONGEST_SKIP)
        drive.job.lba = lba;
    const uint32_t early = drive.job.lba - lba;
    if (early >= RUN_UP)
        retry(SKIP_WEIGHT);
    if (!early)
        drive.failures = drive.waited = 0;
    return !early;
}

// Tells a running job of an event, or of the lack of one.
static void tell_job(uint8_t event, uint8_t bytes[HEADER_BYTES]) {
    CdJob *const job = &drive.job;
    if (event == CD_SECTOR_READY && !(job->wants_sectors && is_wanted_sector(bytes)))
        return;
    const CdVerdict verdict = job->listen(job, event, bytes);
    if (verdict == CD_DONE)
        finish(KILN_OK);
    if (verdict != CD_GO_ON) {
        drive.step = drive.first_step;
        drive.failures = 0;
    }
}

// A job outlasts an open lid, for however long.
static void recover(uint8_t event, const uint8_t *answer) {
    uint32_t weight = ERROR_WEIGHT;
    if (event)
        drive.lid_open = answer[0] & LID_WAS_OPEN;
    if (drive.lid_open)
        weight = drive.failures = 0;
    else if (event && answer[1] == NOT_READY)
        weight = NOT_READY_WEIGHT;
    else if (drive.job.skips) // further each time, to get past a scratch
        drive.job.lba += RUN_UP * (1 + drive.failures);
    drive.command = drive.waited = 0;
    drive.resting = true;
    drive.first_step = RESETTING;
    retry(weight);
}

static void advance(void) {
    const uint16_t now = scanline_count();
    drive.waited += (uint16_t)(now - drive.polled_at);
    drive.polled_at = now;

    CD_BANK = 1;
    uint8_t event = CD_EVENT & EVENT_KIND;
    _Alignas(4) uint8_t bytes[HEADER_BYTES];
    if (event) {
        event = CD_EVENT & EVENT_KIND; // its bits do not all change at once
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = CD_STATUS & HAS_RESULT ? CD_RESULT : 0;
    }

    const bool stops = drive.command == CD_INIT || drive.command == CD_PAUSE; // these answer twice
    const bool overdue = drive.waited > TIMEOUT && (drive.command || drive.job.wants_sectors);
    const bool tells_of_lid = event == CD_ACKNOWLEDGED && drive.step == LID_ASKED;
    if (tells_of_lid || (overdue && !event))
        drive.lid_open = event && bytes[0] & LID_WAS_OPEN;
    if (event == CD_ERROR || (overdue && !event) || (tells_of_lid && drive.lid_open)) {
        recover(event, bytes);
    } else if (event == (stops ? CD_COMPLETED : CD_ACKNOWLEDGED)) {
        if (drive.command == CD_PAUSE)
            drive.first_step = STARTING;
        drive.command = 0;
    }
    const bool running = drive.step > STARTING && !drive.job.commands[drive.step];
    if (running && (!drive.command || event == CD_TRACK_ENDED))
        tell_job(event, bytes);
    if (event) {
        CD_BANK = 1;
        CD_EVENT = ALL_EVENTS | CLEAR_PARAMETERS;
        spin(100); // the drive needs a moment before it can take parameters again
    }

    const uint32_t next =
        drive.step < STARTING ? preamble[drive.step - RESETTING] : drive.job.commands[drive.step];
    drive.resting &= drive.waited < REST;
    if (next && !drive.command && !drive.resting && !(CD_STATUS & TAKING_COMMAND)) {
        if (++drive.step > STARTING)
            drive.first_step = PAUSING;
        send(next);
    }
}

KilnStatus kiln_cd_poll(void) {
    const uint32_t cpu_status = hold_interrupts();
    if (kiln_on_cd)
        advance();
    const KilnStatus status = drive.status;
    set_cpu_status(cpu_status);
    return status;
}

bool kiln_cd_lid_is_open(void) {
    memory_barrier();
    return drive.lid_open;
}

KilnStatus kiln_cd_wait(void) {
    KilnStatus status;
    while ((status = kiln_cd_poll()) == KILN_BUSY)
        continue;
    return status;
}

static void open_drive(void) {
    start_counting_scanlines();
    CD_BUS_TIMING = 0x00020943; // the values that the BIOS reads with
    COMMON_BUS_TIMING = 0x132C;
    CD_BANK = 1;
    CD_EVENT_MASK = ALL_EVENTS;
    CD_EVENT = ALL_EVENTS | CLEAR_PARAMETERS;
    drive.first_step = RESETTING;
    kiln_on_cd = advance;
}

KilnStatus kiln_cd_begin(const CdJob *job) {
    if (job->lba >= LBA_LIMIT)
        return KILN_BAD_ARGUMENT;
    const uint32_t cpu_status = hold_interrupts();
    if (!kiln_on_cd)
        open_drive();
    drive.job = *job;
    drive.status = KILN_BUSY;
    if (!job->size)
        finish(KILN_OK);
    drive.step = drive.first_step;
    drive.failures = drive.waited = 0;
    drive.resting = false;
    drive.polled_at = scanline_count();
    advance();
    set_cpu_status(cpu_status);
    return KILN_OK;
}

static CdVerdict take_sector(CdJob *job, uint8_t event, const uint8_t *header) {
    (void)header;
    if (event != CD_SECTOR_READY)
        return CD_GO_ON;
    const uint32_t size = KILN_MIN(job->size, KILN_CD_FORM1_BYTES);
    kiln_cd_take(job->to, size);
    job->to += size;
    job->lba++;
    job->size -= size;
    return job->size ? CD_GO_ON : CD_DONE;
}

KilnStatus kiln_cd_read(uint32_t lba, void *to, size_t size) {
    if (!is_word_aligned(to))
        return KILN_BAD_ARGUMENT;
    return kiln_cd_begin(
        &(CdJob){.listen = take_sector,
                 .lba = lba,
                 .size = size,
                 .to = to,
                 .commands = {CD_WITH_ONE(CD_SET_MODE, CD_MODE_DATA), CD_SET_LOCATION, CD_READ},
                 .wants_sectors = true});
}

void kiln_cd_stop(void) {
    kiln_cd_read(0, NULL, 0);
}
