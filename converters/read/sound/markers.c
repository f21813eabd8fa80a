// The layouts are those of Microsoft's "Multimedia Data Standards Update" and Apple's AIFF 1.3.
#include "converters/read/sound/markers.h"

#include "converters/read/sound/loop_tags.h"

enum { KEYS = 128 };

// The two earliest cue points.
typedef struct {
    size_t first, second; // SIZE_MAX until there is one
    uint32_t first_id;
} CuePoints;

static void add_cue_point(CuePoints *points, uint32_t id, size_t frame) {
    if (frame < points->first)
        *points = (CuePoints){.first = frame, .second = points->first, .first_id = id};
    else if (frame > points->first)
        points->second = KILN_MIN(points->second, frame);
}

static SoundLoop loop_between(const CuePoints *points, size_t frames) {
    return points->first < frames ? (SoundLoop){points->first, KILN_MIN(points->second, frames)}
                                  : (SoundLoop){0};
}

static void set_root(SoundMarkers *markers, uint32_t key, double cents) {
    if (key && key < KEYS) {
        markers->root_key = (int)key;
        markers->cents = cents;
    }
}

// An endless loop goes before a counted one, since the sound never gets past it.
static void read_sampler(const SoundChunks *chunks, KilnBytes smpl, SoundMarkers *markers) {
    enum { AT_KEY = 12, AT_FRACTION = 16, AT_COUNT = 28, AT_LOOPS = 36, LOOP_BYTES = 24 };
    set_root(markers, sound_chunk_field(chunks, smpl, AT_KEY, 4),
             sound_chunk_field(chunks, smpl, AT_FRACTION, 4) * (-100 / 4294967296.0));
    size_t at = AT_LOOPS;
    for (uint32_t left = sound_chunk_field(chunks, smpl, AT_COUNT, 4);
         left && kiln_has(smpl, at, LOOP_BYTES); left--, at += LOOP_BYTES) {
        const uint32_t type = sound_chunk_field(chunks, smpl, at + 4, 4);
        const uint32_t first = sound_chunk_field(chunks, smpl, at + 8, 4);
        const uint32_t last = sound_chunk_field(chunks, smpl, at + 12, 4);
        const uint32_t passes = sound_chunk_field(chunks, smpl, at + 20, 4);
        // Some programs write a loop from 0 to 0 when they mean none.
        if ((!first && !last) || (markers->loop.end && (passes || !markers->passes)))
            continue;
        markers->loop = (SoundLoop){first, (size_t)last + 1};
        markers->direction = type <= LOOP_BACKWARD ? (LoopDirection)type : LOOP_FORWARD;
        markers->passes = passes;
    }
}

// A cue point becomes a region through an "ltxt" chunk in the "adtl" list.
static uint32_t region_frames(const SoundChunks *chunks, KilnBytes list, uint32_t id) {
    for (size_t at = 4; kiln_has(list, at, 8);) {
        const size_t size = KILN_MIN(sound_chunk_field(chunks, list, at + 4, 4), list.size);
        if (kiln_has_text(list, at, "ltxt") && sound_chunk_field(chunks, list, at + 8, 4) == id)
            return sound_chunk_field(chunks, list, at + 12, 4);
        at += 8 + size + size % 2;
    }
    return 0;
}

static bool read_wav(Job *job, const SoundChunks *chunks, size_t frames, SoundMarkers *markers) {
    enum { POINT_BYTES = 24, AT_POSITION = 4, AT_OFFSET = 20 };
    KilnBytes inst, smpl, cue, labels;
    if (!sound_chunk_bytes(job, chunks, "inst", &inst) ||
        !sound_chunk_bytes(job, chunks, "smpl", &smpl) ||
        !sound_chunk_bytes(job, chunks, "cue ", &cue) ||
        !sound_chunk_bytes(job, chunks, "adtl", &labels))
        return false;
    set_root(markers, sound_chunk_field(chunks, inst, 0, 1),
             (int8_t)sound_chunk_field(chunks, inst, 1, 1));
    read_sampler(chunks, smpl, markers);
    CuePoints points = {.first = SIZE_MAX, .second = SIZE_MAX};
    for (size_t at = 4; kiln_has(cue, at, POINT_BYTES); at += POINT_BYTES) {
        const uint32_t offset = sound_chunk_field(chunks, cue, at + AT_OFFSET, 4);
        add_cue_point(&points, sound_chunk_field(chunks, cue, at, 4),
                      offset ? offset : sound_chunk_field(chunks, cue, at + AT_POSITION, 4));
    }
    const uint32_t region = region_frames(chunks, labels, points.first_id);
    if (region)
        points.second = points.first + region;
    markers->cue = loop_between(&points, frames);
    return true;
}

static bool read_aiff(Job *job, const SoundChunks *chunks, size_t frames, SoundMarkers *markers) {
    enum { AT_SUSTAIN_LOOP = 8, AT_RELEASE_LOOP = 14, MARKER_BYTES = 7, ALTERNATING = 2 };
    KilnBytes inst, mark;
    if (!sound_chunk_bytes(job, chunks, "INST", &inst) ||
        !sound_chunk_bytes(job, chunks, "MARK", &mark))
        return false;
    set_root(markers, sound_chunk_field(chunks, inst, 0, 1),
             (int8_t)sound_chunk_field(chunks, inst, 1, 1));
    const size_t loop =
        sound_chunk_field(chunks, inst, AT_SUSTAIN_LOOP, 2) ? AT_SUSTAIN_LOOP : AT_RELEASE_LOOP;
    const uint32_t mode = sound_chunk_field(chunks, inst, loop, 2);
    CuePoints points = {.first = SIZE_MAX, .second = SIZE_MAX};
    // A marker's name is counted, and padded to an even size.
    for (size_t at = 2; kiln_has(mark, at, MARKER_BYTES);
         at += MARKER_BYTES + (mark.data[at + 6] | 1U)) {
        const uint32_t id = kiln_be16(mark.data + at);
        const uint32_t frame = kiln_be32(mark.data + at + 2);
        add_cue_point(&points, id, frame);
        if (mode && id == sound_chunk_field(chunks, inst, loop + 2, 2))
            markers->loop.start = frame;
        if (mode && id == sound_chunk_field(chunks, inst, loop + 4, 2))
            markers->loop.end = frame;
    }
    if (markers->loop.start >= markers->loop.end) // AIFF says that such a loop is no loop
        markers->loop = (SoundLoop){0};
    else if (mode == ALTERNATING)
        markers->direction = LOOP_BOTH_WAYS;
    markers->cue = loop_between(&points, frames);
    return true;
}

bool sound_markers_read(Job *job, const Source *source, unsigned rate, size_t frames,
                        SoundMarkers *markers) {
    *markers = (SoundMarkers){.root_key = -1};
    SoundChunks chunks;
    if (!sound_chunks_read(job, source, &chunks) ||
        !(chunks.aiff ? read_aiff : read_wav)(job, &chunks, frames, markers) ||
        (!markers->loop.end && !loop_tags_read(job, &chunks, rate, frames, &markers->loop)))
        return false;
    // Programs disagree over whether a loop's end is its last frame or the one after.
    if (markers->loop.end == frames + 1)
        markers->loop.end--;
    return true;
}
