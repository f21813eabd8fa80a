// The frame header is that of ISO/IEC 11172-3 and 13818-3.
#include "converters/read/sound/mp3.h"

#include "converters/read/sound/id3.h"

enum {
    WINDOW_BYTES = 1 << 16,
    LOOK_AHEAD = 1 << 13, // holds SURE_FRAMES frames of any size
    SURE_FRAMES = 3,      // in a row, which a tag or a picture does not hold by chance
};

typedef struct {
    size_t bytes; // 0 if it is not a frame
    unsigned rate, channels, layer;
    bool is_summary;        // it holds no sound, but the length of the stream that it opens
    uint32_t stated_frames; // or 0
} Mp3Frame;

static void read_summary(KilnBytes bytes, size_t at, Mp3Frame *frame) {
    enum { AT_VBRI = 36, HAS_FRAMES = 1 };
    const bool xing = kiln_has_text(bytes, at, "Xing") || kiln_has_text(bytes, at, "Info");
    frame->is_summary = xing || kiln_has_text(bytes, AT_VBRI, "VBRI");
    if (xing && kiln_has(bytes, at, 12) && bytes.data[at + 7] & HAS_FRAMES)
        frame->stated_frames = kiln_be32(bytes.data + at + 8);
}

static Mp3Frame read_frame(KilnBytes bytes) {
    enum { MPEG_2_5, RESERVED, MPEG_2, MPEG_1 };
    static const uint16_t kilobits[3][16] = {
        {0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384}, // MPEG-1 layer 2
        {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},  // layer 3
        {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}};     // MPEG-2
    static const unsigned rates[4] = {44100, 48000, 32000};
    static const uint8_t side_bytes[2][2] = {{9, 17}, {17, 32}};
    const uint32_t header = bytes.size >= 4 ? kiln_be32(bytes.data) : 0;
    const unsigned version = header >> 19 & 3;
    Mp3Frame frame = {.layer = 4 - (header >> 17 & 3), .channels = (header >> 6 & 3) == 3 ? 1 : 2};
    frame.rate = rates[header >> 10 & 3] >> KILN_MIN(MPEG_1 - version, 2);
    if (header >> 21 != 0x7FF || version == RESERVED || !frame.rate || frame.layer < 2 ||
        frame.layer > 3)
        return (Mp3Frame){0};
    const unsigned bit_rate =
        1000U * kilobits[version == MPEG_1 ? frame.layer - 2 : 2][header >> 12 & 15];
    const unsigned samples = frame.layer == 3 && version != MPEG_1 ? 576 : 1152;
    frame.bytes = bit_rate ? samples / 8 * bit_rate / frame.rate + (header >> 9 & 1) : 0;
    read_summary(bytes, 4U + side_bytes[version == MPEG_1][frame.channels - 1], &frame);
    return frame;
}

static KilnBytes after(KilnBytes bytes, size_t skipped) {
    return kiln_slice(bytes, skipped, bytes.size - KILN_MIN(skipped, bytes.size));
}

static bool alike(Mp3Frame a, Mp3Frame b) {
    return a.bytes && a.rate == b.rate && a.channels == b.channels && a.layer == b.layer;
}

static bool opens_run(KilnBytes bytes, Mp3Frame first) {
    for (unsigned i = 0; i < SURE_FRAMES; i++) {
        const Mp3Frame frame = read_frame(bytes);
        if (!alike(frame, first))
            return false;
        bytes = after(bytes, frame.bytes);
    }
    return true;
}

bool mp3_find_streams(Job *job, const Source *source, Mp3Streams *streams) {
    uint8_t window[WINDOW_BYTES];
    KilnBytes ahead = {0};
    Mp3Frame first = {0}; // of the stream in hand
    uint32_t frames = 0;
    for (uint64_t at = 0; at < source->size;) {
        if (ahead.size < KILN_MIN(source->size - at, LOOK_AHEAD)) {
            ahead = (KilnBytes){window, KILN_MIN(source->size - at, sizeof window)};
            if (!source_read(job, source, at, window, ahead.size))
                return false;
        }
        const Mp3Frame frame = read_frame(ahead);
        const bool ended =
            frame.is_summary || (first.stated_frames && frames > first.stated_frames);
        const bool goes_on = alike(frame, first) && !ended;
        size_t size = frame.bytes;
        if (goes_on && streams->items[streams->count - 1].end == at) {
            streams->items[streams->count - 1].end += size;
            frames++;
        } else if (!opens_run(ahead, frame)) {
            size = KILN_MAX(id3_tag_bytes(ahead), 1);
        } else if (streams->count == MP3_MOST_STREAMS) {
            return job_fail(job, source->path,
                            "is damaged, or is over %d MP3 files joined; save it again as one",
                            MP3_MOST_STREAMS);
        } else if (goes_on) {
            // The decoder gets over a gap by itself.
            streams->items[streams->count - 1].end = at + size;
            frames++;
        } else {
            LIST_PUSH(
                job->arena, streams,
                (Mp3Stream){
                    .start = at, .end = at + size, .rate = frame.rate, .channels = frame.channels});
            first = frame;
            frames = 1;
        }
        at += size;
        ahead = after(ahead, size);
    }
    return true;
}
