// Kiln's PlayStation runtime. kiln-ps1(3) is its manual.
//
// Nothing here allocates: what needs memory takes it from a KilnMemory. The loaders (the first
// half, up to "The machine") work without kiln_init() and claim no interrupt.
#ifndef KILN_PS1_H
#define KILN_PS1_H

#include "formats/archive.h"
#include "formats/checker.h"
#include "formats/font.h"
#include "formats/level.h"
#include "formats/map_data.h"
#include "formats/sprites.h"
#include "formats/vab.h"
#include "formats/vector.h"

KILN_BEGIN_C

// --- Memory ------------------------------------------------------------------------------------

// Free memory, taken from the front. To free, go back to a copy made earlier.
typedef struct {
    uint8_t *next, *end;
} KilnMemory;

// `size` word-aligned bytes, or NULL.
void *kiln_take(KilnMemory *memory, size_t size);

// Why the last call that gave KILN_NO_ROOM did so. KILN_MUST puts it on the screen.
typedef struct {
    uint32_t needed, free;
    const char *unit; // "bytes of RAM"
} KilnShortfall;

KilnShortfall kiln_shortfall(void);

// --- Video memory ------------------------------------------------------------------------------

typedef struct {
    int32_t x, y, width, height;
} KilnArea;

// An image in VRAM. It may run on into the pages to its right and below.
typedef struct {
    uint16_t page, clut; // as the GPU takes them
    uint16_t width, height;
    uint8_t u, v;
} KilnTexture;

// `area` counts halfwords. The pixels may have any alignment. It waits for the GPU first.
KilnStatus kiln_vram_write(KilnArea area, const void *pixels);

// Uploads a TIM, PXL or CLT to where it says it belongs. The file is not needed afterwards.
KilnStatus kiln_texture_load(KilnTexture *texture, KilnBytes file);

// --- Sound memory ------------------------------------------------------------------------------

enum { KILN_FULL_VOLUME = 127, KILN_PAN_MIDDLE = 64, KILN_FIRST_SOUND_ADDRESS = 0x1010 };

// A sample in sound RAM, and how to play it. Change the fields freely.
typedef struct {
    uint32_t address;
    uint16_t pitch;      // 0x1000 is 44100 Hz
    uint8_t volume, pan; // 0 to 127; loaded as full, and in the middle
    uint8_t priority;    // loaded as 127, which no note of a song outranks
    bool reverb;
} KilnSound;

typedef struct {
    KilnVab vab;
    uint32_t address;
} KilnSoundBank;

// `address` is a multiple of 8 and the size is even. Nothing past the last byte is touched.
KilnStatus kiln_sound_ram_write(uint32_t address, KilnBytes bytes);

// Uploads a VAG. The file is not needed afterwards.
KilnStatus kiln_sound_load(KilnSound *sound, KilnBytes file, uint32_t address);

// Uploads a VAB's samples. Only `bank->vab.header`, the start of the file, must stay in memory.
KilnStatus kiln_bank_load(KilnSoundBank *bank, KilnBytes file, uint32_t address);

// --- The disc ----------------------------------------------------------------------------------

// The drive does one job at a time, and a new one replaces the last.

// Starts reading `size` bytes, and no more, to word-aligned memory.
KilnStatus kiln_cd_read(uint32_t lba, void *to, size_t size);

// KILN_BUSY until the job ends, then its result. After kiln_init() the drive is served by
// interrupt; without it, poll at least every 6 ms or sectors have to be sought again.
KilnStatus kiln_cd_poll(void);
KilnStatus kiln_cd_wait(void);
void kiln_cd_stop(void);

// A job waits for as long as this is true.
bool kiln_cd_lid_is_open(void);

typedef struct {
    uint32_t lba, size; // of the file, once it has been found
    // The rest is private.
    const char *path;
    void *to;
    size_t capacity;
    KilnStatus status;
    uint8_t stage;
} KilnFile;

// Starts looking for a path such as "LEVELS/ONE.DAT", in any letter case, and then reading it
// unless `to` is NULL. Call kiln_file_poll() until it stops answering KILN_BUSY.
void kiln_file_read(KilnFile *file, const char *path, void *to, size_t capacity);
KilnStatus kiln_file_poll(KilnFile *file);
KilnStatus kiln_file_wait(KilnFile *file);

// --- Scenes ------------------------------------------------------------------------------------

typedef struct {
    KilnArchive archive;
    KilnMemory memory; // what the scene has left of the memory that it was given
} KilnScene;

// Reads an archive from the disc, checks it, uploads its textures and sounds, and drops their
// pixels and samples. `memory` is passed by value: load the next scene into the same memory, and
// this one is gone.
KilnStatus kiln_scene_load(KilnScene *scene, const char *path, KilnMemory memory);

// The same for an archive of `size` bytes that is already at `memory.next`, word-aligned.
KilnStatus kiln_scene_unpack(KilnScene *scene, size_t size, KilnMemory memory);

// Assets by their names in assets.h. An asset of another kind gives KILN_WRONG_FORMAT. A texture
// or a sound with "turns" in the manifest is uploaded to its place each time it is asked for.
KilnStatus kiln_scene_file(const KilnScene *scene, const char *name, KilnBytes *file);
KilnStatus kiln_scene_texture(const KilnScene *scene, const char *name, KilnTexture *texture);
KilnStatus kiln_scene_sound(const KilnScene *scene, const char *name, KilnSound *sound);
KilnStatus kiln_scene_bank(const KilnScene *scene, const char *name, KilnSoundBank *bank);

// --- The machine -------------------------------------------------------------------------------

typedef enum { KILN_CONSOLE_VIDEO, KILN_NTSC, KILN_PAL } KilnVideo;

// A field left at zero takes the default in brackets. Built with kiln.mk, the default size is the
// manifest's "screen".
typedef struct {
    uint32_t width;        // 256, 320, 368, 512 or 640 [320]
    uint32_t height;       // a multiple of 4; over 256 is interlaced, with one buffer [240]
    KilnVideo video;       // [the console's own]
    uint32_t interval;     // vblanks that a frame is shown for [1]
    uint32_t packet_bytes; // for each of two frames [96 KB]
    uint32_t depth_slots;  // in the ordering table, up to 16384 [2048]
    uint32_t depth_range;  // the distance that the slots must cover [16384]
} KilnSetup;

// All the RAM between the program and its stack. It needs Kiln's linker script.
KilnMemory kiln_free_memory(void);

// Takes over the exception vector, the interrupts and timer 1, and sets the display up. Built with
// kiln.mk, a screen that is larger than the manifest's gives KILN_NO_ROOM: textures lie there.
KilnStatus kiln_init(const KilnSetup *setup, KilnMemory *memory);

unsigned kiln_refresh_rate(void); // 60 or 50
uint32_t kiln_vblanks(void);
uint32_t kiln_microseconds(void); // in steps of 64; wraps round after 71 minutes

// Stops the game with a message on the screen. So does a crash, with its address.
KILN_NORETURN void kiln_fail(const char *format, ...) KILN_PRINTF(1);

// For calls whose failure the game cannot survive.
#define KILN_MUST(call) kiln_must(call, #call)
void kiln_must(KilnStatus status, const char *what);

// Knows %d, %u, %x, %X, %c, %s and %%, and a number's width: %5d, %03u. Always ends the text.
void kiln_format(char *text, size_t size, const char *format, ...) KILN_PRINTF(3);

// --- Pads --------------------------------------------------------------------------------------

enum {
    KILN_SELECT = 1 << 0,
    KILN_L3 = 1 << 1,
    KILN_R3 = 1 << 2,
    KILN_START = 1 << 3,
    KILN_UP = 1 << 4,
    KILN_RIGHT = 1 << 5,
    KILN_DOWN = 1 << 6,
    KILN_LEFT = 1 << 7,
    KILN_L2 = 1 << 8,
    KILN_R2 = 1 << 9,
    KILN_L1 = 1 << 10,
    KILN_R1 = 1 << 11,
    KILN_TRIANGLE = 1 << 12,
    KILN_CIRCLE = 1 << 13,
    KILN_CROSS = 1 << 14,
    KILN_SQUARE = 1 << 15,
};

typedef struct {
    uint16_t held, pressed, released;        // the last two since the frame before
    int8_t left_x, left_y, right_x, right_y; // 0 in the middle, and on a digital pad
    bool connected;
} KilnPad;

// Port 0 or 1, as kiln_show_frame() last read it.
KilnPad kiln_pad(unsigned port);

// Locks a DualShock in analogue or digital mode, now and whenever one is plugged in.
void kiln_pad_set_analogue(unsigned port, bool analogue);

// Runs its motors until the next call. The large one's speed is from 0 to 255.
void kiln_pad_rumble(unsigned port, bool small_motor, unsigned large_motor);

// What any device last answered, such as a mouse or a wheel: its kind, 5Ah, then its data. Empty if
// there is none. The bytes last until the next frame.
KilnBytes kiln_pad_bytes(unsigned port);

// --- The frame ---------------------------------------------------------------------------------

// Bit 24 tells black from a colour that was left out.
typedef uint32_t KilnColour;
#define KILN_RGB(red, green, blue) ((KilnColour)(1 << 24 | (blue) << 16 | (green) << 8 | (red)))

// A depth is a slot of the ordering table, from 0, the nearest, or one of these layers. In a
// layer things are drawn in the order of the calls; in a slot, in the opposite order.
enum {
    KILN_OVERLAYS = 4,
    KILN_BACKDROP = -1, // behind everything
    KILN_OVERLAY = -2,  // in front of every slot; KILN_OVERLAY - 1 is in front of that
    KILN_TOP_OVERLAY = KILN_BACKDROP - KILN_OVERLAYS,
};

// Hands the frame to the GPU at the next vblank that is due, reads the pads and starts a new one.
void kiln_show_frame(void);

void kiln_set_background(KilnColour colour);
void kiln_set_interval(unsigned vblanks); // as in KilnSetup

typedef struct {
    uint32_t packet_bytes;
    uint32_t dropped;      // primitives for which the packet area had no room
    uint32_t microseconds; // that the game spent on it
    uint32_t vblanks;      // since the frame before; more than the interval if it was late
} KilnFrameCost;

// Of the frame last handed over.
KilnFrameCost kiln_frame_cost(void);
KilnArea kiln_drawn_area(void); // where in VRAM it is drawn

// The reverse of kiln_vram_write(). It needs no kiln_init() either.
KilnStatus kiln_vram_read(KilnArea area, void *pixels);

// Room for up to 16 words of your own GPU commands, or NULL if the packet area is full.
uint32_t *kiln_packet(int depth, size_t words);

// --- Fixed point -------------------------------------------------------------------------------

// formats/vector.h has KILN_ONE, KILN_TURN, KilnVector, KilnMatrix and their arithmetic.

int32_t kiln_sin(int32_t angle); // from -KILN_ONE to KILN_ONE
int32_t kiln_cos(int32_t angle);

// The rotation about y, from 0 up to KILN_TURN, that points +Z along `direction`; and the reverse.
int32_t kiln_heading(KilnVector direction);
KilnVector kiln_ahead(int32_t heading, int32_t length);

// `angle` brought at most `step` nearer to `wanted`, by the shorter way round.
int32_t kiln_turn_towards(int32_t angle, int32_t wanted, int32_t step);

// --- 2D ----------------------------------------------------------------------------------------

// Of a texture, only the texels that were converted as semi-transparent blend.
typedef enum { KILN_SOLID, KILN_MIX, KILN_ADD, KILN_SUBTRACT, KILN_ADD_QUARTER } KilnBlend;

// How an image is drawn. Zeros draw it as it is. Unless it is turned, scaled or flipped it is
// drawn as a sprite, which the GPU does twice as fast as a polygon.
typedef struct {
    int32_t x, y;               // where its origin goes on the screen
    int32_t origin_x, origin_y; // in texels, from its top left corner
    bool centred;               // the origin counts from its middle instead
    bool flip_x, flip_y;        // about its origin
    int32_t angle;              // clockwise
    int32_t scale;              // KILN_ONE is its own size; up to 64 times that
    KilnColour tint;            // 128 leaves a channel as it is
    KilnBlend blend;
} KilnLook;

void kiln_rectangle(int depth, KilnArea area, KilnColour colour, KilnBlend blend);
void kiln_gradient(int depth, KilnArea area, KilnColour top, KilnColour bottom);
void kiln_sprite(int depth, const KilnTexture *texture, const KilnLook *look);
KilnTexture kiln_texture_part(const KilnTexture *texture, KilnArea texels);

// A table and its pages. Without a scene, fill one in from the table's view and loaded textures.
typedef struct {
    KilnSprites table;
    const KilnTexture *pages;
} KilnSpriteSheet;

typedef struct {
    KilnFont table;
    const KilnTexture *pages;
} KilnTypeface;

typedef struct {
    KilnTileMap table;
    const KilnTexture *pages;
} KilnMap;

// By the name of the table. The list of pages is taken from the scene's memory.
KilnStatus kiln_scene_sheet(KilnScene *scene, const char *name, KilnSpriteSheet *sheet);
KilnStatus kiln_scene_typeface(KilnScene *scene, const char *name, KilnTypeface *typeface);
KilnStatus kiln_scene_map(KilnScene *scene, const char *name, KilnMap *map);

// A frame or tag that the sheet lacks draws nothing.
void kiln_sheet_frame(int depth, const KilnSpriteSheet *sheet, unsigned frame,
                      const KilnLook *look);
void kiln_animation(int depth, const KilnSpriteSheet *sheet, const char *tag, uint32_t milliseconds,
                    const KilnLook *look);

// One layer, with the screen's corner at `x`, `y` of the map. The time moves animated tiles on.
void kiln_map_layer(int depth, const KilnMap *map, unsigned layer, int32_t x, int32_t y,
                    uint32_t milliseconds);

// The same for an image layer, or the tile objects of an object layer.
void kiln_map_pictures(int depth, const KilnMap *map, const KilnMapData *data,
                       const KilnMapLayer *layer, int32_t x, int32_t y);

// UTF-8, formatted as by kiln_format(), up to 255 bytes. `centred` centres each line, across only.
void kiln_text(int depth, const KilnTypeface *typeface, const KilnLook *look, const char *format,
               ...) KILN_PRINTF(4);
int32_t kiln_text_width(const KilnTypeface *typeface, const char *line);

// In the built-in font, which needs no VRAM, on the top overlay. Long lines wrap.
void kiln_debug_text(int32_t x, int32_t y, const char *format, ...) KILN_PRINTF(3);

// --- 3D ----------------------------------------------------------------------------------------

typedef struct {
    const void *batches, *end;
    uint32_t radius;         // round its origin
    int16_t low[3], high[3]; // the box round it
    uint16_t longest_edge;
    bool cut_out; // set it if its textures have clear texels, which fog must not fill
} KilnModel;

typedef struct {
    KilnVector position;
    KilnVector rotation; // about z, then x, then y; a positive y turns +Z towards +X
    KilnVector scale; // KILN_ONE is its own size, as is all zeros; up to 3 times; negative mirrors
    int32_t depth_bias; // slots; positive sorts it further back
} KilnPose;

typedef struct {
    KilnColour ambient;
    struct {
        KilnVector direction; // in which the light travels; of any length
        KilnColour colour;
    } lights[3];
} KilnLights;

typedef struct {
    KilnColour colour;
    int32_t start, end; // depths: clear up to the first, and all fog from the second
} KilnFog;

enum { KILN_ALL_OBJECTS = -1 };

// Lays one object of a TMD, or all, out for drawing. The file is not needed afterwards. Lines and
// sprites are passed over.
KilnStatus kiln_model_prepare(KilnModel *model, KilnBytes file, int object, KilnMemory *memory);
KilnStatus kiln_scene_model(KilnScene *scene, const char *name, KilnModel *model);

// Call one of these before drawing. At a `focal_length` of 256 the view is 64 degrees wide. A
// camera's matrix has no scale; it looks along its +Z, with its +Y down the screen.
void kiln_look_at(KilnVector eye, KilnVector target, int32_t focal_length);
void kiln_set_camera(const KilnMatrix *camera, int32_t focal_length);

void kiln_set_lights(const KilnLights *lights);

// Nothing wholly beyond this depth is drawn. 0 is the most, 65535.
void kiln_set_far_distance(int32_t depth);

// Also makes its end the far distance. NULL lifts both.
void kiln_set_fog(const KilnFog *fog);

// A model can be drawn any number of times in a frame. These overwrite the scratchpad.
void kiln_model_draw(const KilnModel *model, const KilnPose *pose);
void kiln_model_draw_matrix(const KilnModel *model, const KilnMatrix *matrix, int32_t depth_bias);

KilnMatrix kiln_pose_matrix(const KilnPose *pose);

// A level takes none of the scene's memory. formats/level.h has its markers, doors and collision.
KilnStatus kiln_scene_level(const KilnScene *scene, const char *name, KilnLevel *level);
void kiln_level_draw(const KilnLevel *level);

typedef struct {
    int32_t x, y; // on the screen
    int depth;
    int32_t scale; // KILN_ONE where a unit is a line high
} KilnProjection;

// For placing a sprite in the world. False if the point cannot be drawn.
bool kiln_project(KilnVector point, KilnProjection *projection);

// --- Sound. Changes reach the SPU at the next vblank. --------------------------------------------

// The voices that one call started. It is safe to use after they have ended or been taken.
typedef struct {
    uint32_t first, count; // `count` is 0 if every voice had a higher priority
} KilnPlaying;

KilnPlaying kiln_sound_play(const KilnSound *sound);
KilnPlaying kiln_bank_play(const KilnSoundBank *bank, unsigned program, unsigned key,
                           unsigned volume, unsigned pan);
void kiln_sound_change(KilnPlaying playing, const KilnSound *sound); // its pitch, volume and pan
void kiln_sound_stop(KilnPlaying playing);
bool kiln_sound_is_playing(KilnPlaying playing);

// Plays song `index` of a SEP, or 0 of a SEQ, from the vblank interrupt. The file and the bank
// must stay where they are until kiln_music_stop().
KilnStatus kiln_music_play(KilnBytes file, unsigned index, const KilnSoundBank *bank, bool repeat);
void kiln_music_stop(void);
bool kiln_music_is_playing(void);

// Stops the music and every effect. Call it before loading a scene over the one that is playing.
void kiln_silence(void);

// From 0 to 127.
void kiln_set_master_volume(unsigned volume);
void kiln_set_music_volume(unsigned volume);
void kiln_set_cd_volume(unsigned volume);

typedef enum {
    KILN_NO_REVERB,
    KILN_ROOM,
    KILN_STUDIO,
    KILN_HALL,
    KILN_SPACE,
    KILN_ECHO,
} KilnReverb;

// Overwrites the top of sound RAM. KILN_NO_ROOM if that takes more than `reserved_bytes`, which
// is ASSETS_REVERB_BYTES in assets.h.
KilnStatus kiln_set_reverb(KilnReverb reverb, unsigned volume, uint32_t reserved_bytes);

// Jobs for the drive: kiln_cd_poll() says KILN_BUSY while they play, and kiln_cd_stop() ends them.
KilnStatus kiln_xa_play(const KilnFile *file, unsigned channel, bool repeat);
KilnStatus kiln_track_play(unsigned track, bool repeat); // the first audio track is 2

KILN_END_C

#include "runtime/ps1/kiln_actor.h"
#include "runtime/ps1/kiln_card.h"
#include "runtime/ps1/kiln_film.h"

#endif
