// A thread that works the 64DD's drive while the game keeps drawing, under any SDK or none.
#ifndef KILN_N64DD_DISK_THREAD_H
#define KILN_N64DD_DISK_THREAD_H

#include "formats/archive.h"
#include "formats/bitmap.h"
#include "formats/dd_directory.h"
#include "formats/dd_system.h"
#include "formats/pcm.h"

KILN_BEGIN_C

// --- Errors and status -----------------------------------------------------------------------

// Numbers below 100 are those of Nintendo's library, which players may know from other games.
typedef enum {
    KILN_DD_OK = 0,
    KILN_DD_NOT_READY = 1,
    KILN_DD_SELF_TEST_FAILED = 2,
    KILN_DD_COMMAND_PHASE = 3,
    KILN_DD_DATA_PHASE = 4,
    KILN_DD_CLOCK_FAILED = 5,
    KILN_DD_DRIVE_BUSY = 8,
    KILN_DD_UNKNOWN_FORMAT = 11,
    KILN_DD_SEEK_FAILED = 21,
    KILN_DD_WRITE_FAULT = 22,
    KILN_DD_UNREADABLE = 23,
    KILN_DD_NO_REFERENCE = 24,
    KILN_DD_TRACKING_LOST = 25,
    KILN_DD_BAD_COMMAND = 31,
    KILN_DD_BAD_LBA = 32,
    KILN_DD_WRITE_PROTECTED = 33, // a write to the ROM area
    KILN_DD_CANCELLED = 34,
    KILN_DD_QUEUE_FULL = 35,
    KILN_DD_BAD_TIME = 36,
    KILN_DD_CONSOLE_RESET = 37,
    KILN_DD_NO_DRIVE = 41,
    KILN_DD_NO_DISK = 42,
    KILN_DD_DRIVE_RESET = 43,
    KILN_DD_NO_EXPANSION_PAK = 44,
    KILN_DD_DISK_CHANGED = 47,
    KILN_DD_EJECTED = 49,

    KILN_DD_BAD_CHECKSUM = 100,
    KILN_DD_WRONG_DISK = 101,
    KILN_DD_NEWER_DISK = 102, // its directory was written by a later Kiln

    // These refuse one command before it starts, and the thread carries on.
    KILN_DD_NOT_FOUND = 110,
    KILN_DD_TOO_LARGE = 111,    // for the buffer, the slot or the file
    KILN_DD_UNVERIFIABLE = 112, // part of a RAM-area transfer, whose checksum covers the whole
} KilnDdError;

typedef enum {
    KILN_DD_GOOD,    // nothing to do
    KILN_DD_BUSY,    // at work
    KILN_DD_WAITING, // for the player to put the disk in; it then goes on by itself
    KILN_DD_HALTED,  // until kiln_dd_resume()
    KILN_DD_DEAD,    // for good: every command ends with the same error
} KilnDdState;

typedef enum {
    KILN_DD_SAY_NOTHING,
    KILN_DD_SAY_INSERT_DISK,
    KILN_DD_SAY_REINSERT_DISK,
    KILN_DD_SAY_DO_NOT_EJECT,
    KILN_DD_SAY_CHECKING_DISK,
    KILN_DD_SAY_WRONG_DISK,
    KILN_DD_SAY_SAVE_DAMAGED,
    KILN_DD_SAY_SAVE_FAILED,
    KILN_DD_SAY_SET_CLOCK,
    KILN_DD_SAY_NO_DRIVE,
    KILN_DD_SAY_NO_EXPANSION_PAK,
    KILN_DD_SAY_FATAL, // show the error number with it
} KilnDdMessage;

typedef struct {
    KilnDdState state;
    KilnDdError error;
    KilnDdMessage message;
    int lba;              // the block in hand
    uint32_t done, total; // bytes of the transfer in hand
} KilnDdStatus;

// English, in ASCII, in lines of at most 36 characters with '\n' between them.
const char *kiln_dd_message_text(KilnDdMessage message);

// --- Commands --------------------------------------------------------------------------------

// Each action, and the fields of a command that it uses.
typedef enum {
    KILN_DD_READ_ID = 1,    // sets id
    KILN_DD_READ_DIRECTORY, // for kiln_dd_directory(); commands with a name do this themselves
    KILN_DD_READ_FILE,      // name, into buffer; verifies its CRC
    KILN_DD_READ_BYTES,     // size bytes at offset from the start of name or else lba, into buffer
    KILN_DD_READ_BLOCKS,    // lba and blocks, into buffer; in the RAM area, with checksum
    KILN_DD_WRITE_BLOCKS,   // lba, blocks and checksum, from data
    KILN_DD_LOAD,           // the slot called name, into buffer; data is for a rewrite
    KILN_DD_SAVE,           // the slot called name, from data
    KILN_DD_SEEK,           // to name or else lba
    KILN_DD_MOTOR,          // motor
    KILN_DD_GET_CLOCK,      // sets time
    KILN_DD_SET_CLOCK,      // time
} KilnDdAction;

typedef enum { KILN_DD_MOTOR_ON, KILN_DD_MOTOR_STANDBY, KILN_DD_MOTOR_OFF } KilnDdMotor;

// The game owns a command, and leaves it and what it points to alone until it has finished.
// Fields that are not given must be zero.
typedef struct KilnDdCommand {
    KilnDdAction action;
    const char *name;
    int lba, blocks;
    uint32_t offset, size;
    KilnDdChecksum checksum;
    void *buffer; // of any alignment
    uint32_t capacity;
    KilnBytes data; // padded with zeros when written
    KilnDdMotor motor;
    KilnDdTime time;
    KilnDdId id;

    // The completion message: called with `user` on the disk thread, or from kiln_dd_cancel().
    void (*on_finish)(void *user, struct KilnDdCommand *command);
    void *user;

    KilnDdError error;
    uint32_t received;       // bytes put in the buffer
    unsigned damaged_copies; // that a load passed over
    bool rewritten;          // the save was beyond repair, and now holds `data`

    // Private.
    volatile bool pending, cancelled;
    struct KilnDdCommand *next;
} KilnDdCommand;

// --- What the thread stands on ---------------------------------------------------------------

typedef struct {
    void *context;
    // Runs `body`, which never returns, on a new thread of a priority above the game's.
    void (*start)(void *context, void (*body)(void *argument), void *argument);
    // Blocks the disk thread until `wake`, or if `for_drive`, until the drive interrupts. A wake
    // that came since the last sleep ends this one at once. It may also end early.
    void (*sleep)(void *context, bool for_drive);
    void (*wake)(void *context);
    // Guard a few instructions or one short PI transfer, and never nest.
    void (*lock)(void *context);
    void (*unlock)(void *context);
} KilnDdThreads;

// Called on the disk thread, where each call blocks until it is done and makes its own retries.
// `block` is the thread's own buffer, aligned for DMA.
typedef struct {
    void *context;
    KilnDdError (*reset)(void *context); // takes the drive out of its reset state
    // Accepts whatever disk is in, and reads its ID to the start of `block`. After a change of
    // disk and until this call, a read, write or seek must fail.
    KilnDdError (*identify)(void *context, uint8_t *block, unsigned *type);
    KilnDdError (*read)(void *context, int lba, uint8_t *block);
    KilnDdError (*write)(void *context, int lba, const uint8_t *block);
    KilnDdError (*seek)(void *context, int lba);
    KilnDdError (*motor)(void *context, KilnDdMotor motor);
    KilnDdError (*get_clock)(void *context, KilnDdTime *time);
    KilnDdError (*set_clock)(void *context, const KilnDdTime *time);
} KilnDdDrive;

// --- The disk thread -------------------------------------------------------------------------

typedef struct {
    KilnDdThreads threads;
    KilnDdDrive drive;
    uint32_t memory_bytes; // the console's; the boot code leaves it at 0x80000318
    const char *game;      // DD_GAME_CODE; NULL takes the first disk that is put in
    void *directory;       // room for DD_DIRECTORY_BYTES; NULL if no command has a name
    uint32_t directory_capacity;
} KilnDdConfig;

enum { KILN_DD_CACHE_LINE = 16 };

// Private, and about 20 KiB: make it static.
typedef struct {
    KILN_ALIGNED(KILN_DD_CACHE_LINE)
    uint8_t block[KILN_ROUND_UP(KILN_DD_LARGEST_BLOCK, KILN_DD_CACHE_LINE)];
    KilnDdConfig config;
    KilnDdStatus status;
    KilnDdCommand *first, *last, *current;
    volatile uint32_t frames;
    KilnDdTime new_time;
    bool consent; // the player has agreed to a rewrite
    bool has_id, mounted;
    KilnDdId id;
    unsigned type;
    KilnDdDirectory directory;
} KilnDd;

void kiln_dd_start(KilnDd *dd, const KilnDdConfig *config);

// Once a frame, from the game or from its video interrupt. The thread's waits count these.
void kiln_dd_tick(KilnDd *dd);

// Queues a command; they run in order. Gives false if this one has not finished yet.
bool kiln_dd_post(KilnDd *dd, KilnDdCommand *command);

bool kiln_dd_finished(const KilnDdCommand *command);

// Ends a command with KILN_DD_CANCELLED as soon as that is safe; a write that is under way runs
// to its end. This is also how the player declines a rewrite.
void kiln_dd_cancel(KilnDd *dd, KilnDdCommand *command);

KilnDdStatus kiln_dd_status(KilnDd *dd);

// Ends a halt: with the time for KILN_DD_SAY_SET_CLOCK, and otherwise, with NULL, as the player's
// consent. Gives false if the thread is not halted, or the time that it needs is not valid.
bool kiln_dd_resume(KilnDd *dd, const KilnDdTime *time);

// For kiln_dd_directory_entry() and kiln_dd_directory_find(). NULL until a command that reads it
// has finished.
const KilnDdDirectory *kiln_dd_directory(const KilnDd *dd);

// --- Scenes ----------------------------------------------------------------------------------

// The game owns it, and leaves it and the buffer alone while it is busy.
typedef struct {
    KilnArchive archive; // once it has loaded
    KilnDdCommand read;  // to cancel it by

    // Private.
    KilnDd *dd;
    volatile KilnStatus status;
} KilnDdScene;

// Reads a scene's archive and unpacks it, both on the disk thread, so the game keeps its frames.
// The buffer is aligned to 16 bytes.
void kiln_dd_load_scene(KilnDd *dd, KilnDdScene *scene, const char *name, void *buffer,
                        size_t capacity);

// KILN_BUSY, and then the result. For KILN_DEVICE_ERROR see `read.error`.
KilnStatus kiln_dd_scene_status(const KilnDdScene *scene);

// --- The register-level driver ---------------------------------------------------------------

enum { KILN_DD_SEQUENCER_WORDS = 16 };

// Set the first part, zero the rest, and keep it for as long as the thread runs.
typedef struct {
    // A real drive reads and writes nothing without these programs. They are Nintendo's, so Kiln
    // cannot ship them. Emulators need none.
    const uint32_t *read_program, *write_program;

    // Called around each register access and each DMA, of 928 bytes at most, so that the game can
    // keep its own PI transfers apart from them. NULL for the thread port's lock.
    void (*lock_bus)(void *context);
    void (*unlock_bus)(void *context);
    void *context;

    // Private.
    KilnDd *dd;
    bool mapped;
    KilnDdSystem system;
    KilnDdId id;
    KILN_ALIGNED(KILN_DD_CACHE_LINE) uint8_t scratch[4 * KILN_DD_LARGEST_SECTOR];
} KilnDdAsic;

// The `drive` for the configuration of `dd`.
KilnDdDrive kiln_dd_asic_drive(KilnDdAsic *asic, KilnDd *dd);

// --- The bare-metal thread port --------------------------------------------------------------

// The `threads` for an o32 game with no operating system. It takes the exception vector and the
// timer, and kiln_dd_start() turns interrupts on. Unless it is NULL, `on_interrupt` is called for
// the RCP's interrupt, which it must acknowledge; it must not use the FPU.
KilnDdThreads kiln_dd_bare_metal_threads(void (*on_interrupt)(void));

KILN_END_C

#endif
