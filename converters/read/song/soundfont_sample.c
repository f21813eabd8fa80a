// A zone's sample. In an SF3 it is an Ogg Vorbis file: its start and end count bytes, and its
// loop counts frames from its own start.
#include "converters/read/song/soundfont.h"

#include "converters/read/sound/file.h"

// A sample's record.
enum {
    AT_START = 20,
    AT_END = 24,
    AT_LOOP_START = 28,
    AT_LOOP_END = 32,
    AT_RATE = 36,
    AT_KEY = 40,
    AT_CORRECTION = 41,
    AT_TYPE = 44
};

enum {
    MOST_RATE = 400000,
    MOST_PACKED_FRAMES = 1 << 27,
    IS_COMPRESSED = 0x10,
    IS_IN_ROM = 0x8000,
    LOOPS = 1,
    LOOPS_UNTIL_RELEASE = 3,
    OGG_GRANULE_AT = 6,
    OGG_HEADER_BYTES = 27,
    OGG_LONGEST_PAGE = 65307,
};

static bool refuse(Job *job, const SoundFont *font, const FontZone *zone) {
    return job_fail(job, font->source.path,
                    "its shdr chunk is damaged: \"%s\", which is played, lies outside smpl, or its "
                    "rate or length is impossible",
                    zone->name);
}

// The last page of an Ogg file states how many frames it holds; 0 if there is none.
static bool count_packed_frames(Job *job, const SoundFont *font, const Recording *recording,
                                int64_t *frames) {
    uint8_t last[OGG_LONGEST_PAGE];
    const KilnBytes bytes = {last, KILN_MIN(recording->packed_bytes, sizeof last)};
    if (!source_read(job, &font->source,
                     font->frames_offset + recording->packed_start + recording->packed_bytes -
                         bytes.size,
                     last, bytes.size))
        return false;
    *frames = 0;
    for (size_t end = bytes.size; end >= OGG_HEADER_BYTES && !*frames; end--)
        if (kiln_has_text(bytes, end - OGG_HEADER_BYTES, "OggS"))
            *frames = (int64_t)kiln_le64(last + end - OGG_HEADER_BYTES + OGG_GRANULE_AT);
    return true;
}

static int64_t moved(int64_t frame, const FontZone *zone, Generator fine, Generator coarse) {
    return frame + zone->generators[fine] + zone->generators[coarse] * INT64_C(32768);
}

static void place_recording(const uint8_t *sample, int64_t first, int64_t last, FontZone *zone) {
    const int64_t start = KILN_CLAMP(moved(first, zone, SF_START, SF_START_COARSE), first, last);
    const int64_t end = KILN_CLAMP(moved(last, zone, SF_END, SF_END_COARSE), start, last);
    const int64_t loop_start = KILN_CLAMP(
        moved(kiln_le32(sample + AT_LOOP_START), zone, SF_LOOP_START, SF_LOOP_START_COARSE), start,
        end);
    const int64_t loop_end = KILN_CLAMP(
        moved(kiln_le32(sample + AT_LOOP_END), zone, SF_LOOP_END, SF_LOOP_END_COARSE), start, end);
    Recording *recording = &zone->recording;
    zone->skipped_frames = (uint32_t)(start - first);
    recording->start = (uint32_t)start;
    recording->frames = (uint32_t)(end - start);
    if (!(zone->generators[SF_SAMPLE_MODE] & LOOPS) || loop_end - loop_start < 2)
        return;
    recording->loop_start = (uint32_t)(loop_start - start);
    recording->frames = recording->loop_end = (uint32_t)(loop_end - start);
    zone->leaves_loop = (zone->generators[SF_SAMPLE_MODE] & 3) == LOOPS_UNTIL_RELEASE;
    zone->tail_frames = (uint32_t)(end - loop_end);
}

bool soundfont_locate(Job *job, const SoundFont *font, FontZone *zone) {
    if (zone->name)
        return true;
    const uint8_t *sample =
        font->tables[SF_SAMPLES].data + zone->generators[SF_SAMPLE] * SF_SAMPLE_RECORD_BYTES;
    const bool packed = kiln_le16(sample + AT_TYPE) & IS_COMPRESSED;
    int64_t first = kiln_le32(sample + AT_START);
    int64_t last = kiln_le32(sample + AT_END);
    zone->name = soundfont_name(job->arena, sample);
    zone->recording.rate = kiln_le32(sample + AT_RATE);
    if (kiln_le16(sample + AT_TYPE) & IS_IN_ROM)
        return job_fail(job, font->source.path,
                        "sample \"%s\", which is played, lies in a sound card's ROM; use a "
                        "SoundFont that holds its samples",
                        zone->name);
    if (first > last || last > font->frames_bytes / (packed ? 1 : 2) || !zone->recording.rate ||
        zone->recording.rate > MOST_RATE)
        return refuse(job, font, zone);
    if (packed) {
        // Some writers give the last byte as the end.
        zone->recording.packed_start = (uint32_t)first;
        zone->recording.packed_bytes = (uint32_t)(KILN_MIN(last + 1, font->frames_bytes) - first);
        first = 0;
        if (!count_packed_frames(job, font, &zone->recording, &last))
            return false;
        if (last <= 0 || last > MOST_PACKED_FRAMES)
            return refuse(job, font, zone);
    }
    place_recording(sample, first, last, zone);
    zone->root_key = sample[AT_KEY] < MIDI_KEYS ? sample[AT_KEY] : MIDDLE_C;
    if (zone->generators[SF_ROOT_KEY] >= 0)
        zone->root_key = zone->generators[SF_ROOT_KEY] & 0x7F;
    zone->correction_cents = (sample[AT_CORRECTION] ^ 0x80) - 0x80;
    return true;
}

// Without a byte that follows the last page.
static size_t whole_pages(KilnBytes ogg) {
    size_t end = 0;
    while (kiln_has_text(ogg, end, "OggS") && kiln_has(ogg, end, OGG_HEADER_BYTES)) {
        const KilnBytes segments =
            kiln_slice(ogg, end + OGG_HEADER_BYTES, ogg.data[end + OGG_HEADER_BYTES - 1]);
        end += OGG_HEADER_BYTES + segments.size;
        for (size_t i = 0; i < segments.size; i++)
            end += segments.data[i];
    }
    return KILN_MIN(end, ogg.size);
}

static bool read_packed(Job *job, const SoundFont *font, const Recording *recording, size_t count,
                        int16_t *frames) {
    Arena *arena = job->arena;
    uint8_t *bytes = arena_resize(arena, NULL, recording->packed_bytes, 1);
    float *levels = arena_resize(arena, NULL, count, sizeof *levels);
    SoundFile *file = ARENA_NEW(arena, SoundFile, 1);
    const char *name = text_format(arena, "%s, the sample at byte %u of smpl", font->source.path,
                                   recording->packed_start);
    if (!source_read(job, &font->source, font->frames_offset + recording->packed_start, bytes,
                     recording->packed_bytes) ||
        !sound_file_open(
            job,
            source_in_memory(
                name, (KilnBytes){bytes, whole_pages((KilnBytes){bytes, recording->packed_bytes})}),
            file))
        return false;
    if (file->info.channels != 1 || recording->start + count > (uint64_t)file->info.frames)
        return job_fail(job, name, "is not mono, or is shorter than it says");
    if (!sound_file_restart(file, recording->start) || !sound_file_read_floats(file, levels, count))
        return false;
    for (size_t i = 0; i < count; i++)
        frames[i] =
            (int16_t)((int32_t)(KILN_CLAMP(levels[i], -1, 1) * INT16_MAX + 32768.5F) - 32768);
    sound_file_close(file);
    arena_release(arena, levels);
    arena_release(arena, bytes);
    return true;
}

bool soundfont_read(Job *job, const SoundFont *font, const Recording *recording, size_t count,
                    int16_t *frames) {
    if (recording->packed_bytes)
        return read_packed(job, font, recording, count, frames);
    if (!source_read(job, &font->source, font->frames_offset + recording->start * UINT64_C(2),
                     frames, count * 2))
        return false;
    for (size_t i = 0; i < count; i++)
        frames[i] = (int16_t)kiln_le16((const uint8_t *)&frames[i]);
    return true;
}
