// STR films in info, check and export. Their sound is left to XA's own code.
#include <math.h>
#include <string.h>

#include "converters/base/format.h"
#include "converters/base/path.h"
#include "converters/ps1/video/decoder.h"
#include "converters/ps1/video/film_reader.h"
#include "converters/read/video/y4m.h"
#include "formats/xa.h"

extern const Format xa_format;

// A film may open with a sector of sound.
static bool recognise(KilnBytes head, uint64_t size) {
    (void)size;
    const XaFraming framing = xa_framing(head);
    const size_t step = framing.sector_bytes;
    const size_t data =
        step == KILN_CD_FORM1_BYTES ? 0 : step - (KILN_CD_SECTOR_BYTES - KILN_CD_DATA_AT);
    return kiln_has_text(head, framing.start + data, KILN_STR_MAGIC) ||
           kiln_has_text(head, framing.start + step + data, KILN_STR_MAGIC);
}

static KilnStatus unpack(const FilmReader *reader, BsDecoder *decoder, const FilmFrame *frame) {
    return bs_decoder_unpack(reader->file.job->arena, decoder, frame->bytes,
                             kiln_mdec_macroblocks(frame->piece.width, frame->piece.height));
}

// --- check ---------------------------------------------------------------------------------------

static bool check_frame(FilmReader *reader, const FilmFrame *frame) {
    Arena *arena = reader->file.job->arena;
    if (frame->bytes.size) {
        const char *what = text_format(arena, "frame %u", (unsigned)frame->piece.frame);
        bs_decoder_check(reader->context, unpack(reader, reader->context, frame), what,
                         reader->checker);
        arena_release(arena, what);
    }
    return true;
}

static bool check(Job *job, const Source *source, Findings *findings) {
    KilnChecker *checker = &findings->checker;
    FilmReader reader = {
        .checker = checker, .visit = check_frame, .context = bs_decoder_new(job->arena)};
    if (!xa_file_open(job, source, &reader.file) || !film_read(&reader))
        return false;
    if (reader.sound_sectors && !xa_format.check_source(job, source, findings))
        return false;
    // On a disc, games give this extension to other streams too.
    if (!reader.frames)
        kiln_report(checker, source->container ? KILN_NOTE : KILN_ERROR, "str-no-video",
                    "has no sectors of video");
    else if (reader.file.leftover_bytes && !reader.sound_sectors)
        kiln_report(checker, KILN_ERROR, "str-size",
                    "is cut short: it ends %zu bytes into a sector of %zu",
                    reader.file.leftover_bytes, reader.file.framing.sector_bytes);
    return true;
}

// --- info ----------------------------------------------------------------------------------------

static bool survey(Job *job, const Source *source, FilmReader *reader) {
    *reader = (FilmReader){0};
    if (!xa_file_open(job, source, &reader->file) || !film_read(reader))
        return false;
    if (!reader->frames)
        return job_fail(job, source->path, "has no sectors of video");
    return !reader->file.leftover_bytes ||
           job_fail(job, source->path, "is cut short: it ends %zu bytes into a sector",
                    reader->file.leftover_bytes);
}

static bool describe(Job *job, const Source *source, cJSON *facts) {
    FilmReader film;
    if (!survey(job, source, &film))
        return false;
    const FrameRate rate = film_rate(&film);
    const double fps = 1.0 * rate.frames / rate.seconds;
    cJSON_AddNumberToObject(facts, "width", film.first.piece.width);
    cJSON_AddNumberToObject(facts, "height", film.first.piece.height);
    cJSON_AddNumberToObject(facts, "version", film.header.version);
    cJSON_AddNumberToObject(facts, "frames", (double)film.frames);
    cJSON_AddNumberToObject(facts, "fps", fps);
    cJSON_AddNumberToObject(facts, "seconds", round(100 * (double)film.frames / fps) / 100);
    cJSON_AddNumberToObject(facts, "speed", film_speed(&film));
    cJSON_AddNumberToObject(facts, "sector_bytes", (double)film.file.framing.sector_bytes);
    cJSON_AddNumberToObject(facts, "sectors", (double)film.file.sectors);
    cJSON_AddNumberToObject(facts, "most_frame_sectors", film.most_pieces);
    cJSON_AddNumberToObject(facts, "most_frame_bytes", film.most_bytes);
    if (film.sound_sectors) {
        const KilnXaCoding coding = kiln_xa_coding(film.sound.coding);
        cJSON *sound = cJSON_AddObjectToObject(facts, "sound");
        cJSON_AddNumberToObject(sound, "rate", coding.rate);
        cJSON_AddBoolToObject(sound, "stereo", coding.sides == 2);
        cJSON_AddNumberToObject(sound, "bits", coding.bits);
        cJSON_AddNumberToObject(sound, "sectors", (double)film.sound_sectors);
    }
    return true;
}

// --- export --------------------------------------------------------------------------------------

typedef struct {
    const char *path; // of the y4m, the one PNG or the folder
    size_t wanted;    // the one frame, from 1, or 0 for all
    Output *y4m;
    BsDecoder *decoder;
    VideoFrame frame;
    Image image;
    size_t decoded, failed;
} FilmExport;

static bool write_png(Job *job, const FilmExport *export, size_t number) {
    const char *name = text_format(job->arena, "frame%05zu.png", number);
    return image_output_png(
        job, export->wanted ? export->path : path_join(job->arena, export->path, name),
        &export->image);
}

// A frame that cannot be decoded repeats the one before, so that the sound stays in step.
static bool export_frame(FilmReader *reader, const FilmFrame *frame) {
    Job *job = reader->file.job;
    FilmExport *export = reader->context;
    if (export->wanted && reader->frames != export->wanted)
        return true;
    const bool same_size =
        frame->piece.width == export->image.width && frame->piece.height == export->image.height;
    if (same_size && unpack(reader, export->decoder, frame) == KILN_OK) {
        bs_decoder_draw(export->decoder, &export->frame, export->y4m ? NULL : &export->image);
        export->decoded++;
    } else {
        export->failed++;
    }
    return export->y4m ? y4m_output_frame(job, export->y4m, &export->frame)
                       : write_png(job, export, reader->frames);
}

static bool export_frames(const FilmReader *film, const ExportSettings *settings) {
    Job *job = film->file.job;
    const char *source = film->file.source->path;
    const unsigned width = film->first.piece.width, height = film->first.piece.height;
    FilmExport export = {
        .path = settings->output,
        .decoder = bs_decoder_new(job->arena),
        .frame = frame_new(job->arena, width, height),
        .image = image_new(job->arena, width, height),
    };
    frame_from_image(&export.frame, &export.image);
    if (path_has_extension(export.path, "png")) {
        export.wanted = (size_t)settings->index + 1;
        if (export.wanted > film->frames)
            return job_fail(job, source, "has only %zu frame%s; --index counts from 0",
                            film->frames, text_plural(film->frames));
        if (!settings->index_given && film->frames > 1)
            job_note(job, source,
                     "this is the first of %zu frames; give --index, or a folder for all",
                     film->frames);
    } else if (*path_extension(export.path) || strcmp(export.path, "-") == 0) {
        export.y4m = y4m_output_open(job, export.path, width, height, film_rate(film));
        if (!export.y4m)
            return false;
    }
    if (!film_read(&(FilmReader){.file = film->file, .visit = export_frame, .context = &export}))
        return false;
    if (!export.decoded)
        return job_fail(job, source, "%s cannot be decoded; `kiln check` says why",
                        export.wanted ? "that frame" : "its frames");
    if (export.failed)
        job_warn(job, source,
                 "%zu frame%s cannot be decoded, and repeat the one before; `kiln check` says why",
                 export.failed, text_plural(export.failed));
    return true;
}

static bool export(Job *job, const Source *source, const ExportSettings *settings) {
    FilmReader film;
    if (!survey(job, source, &film))
        return false;
    ExportSettings sound = *settings;
    if (!settings->index_given) {
        sound.index = film.sound.channel;
        sound.index_given = true;
    }
    if (path_has_extension(settings->output, "wav"))
        return xa_format.export(job, source, &sound);
    const bool to_folder = !*path_extension(settings->output) && strcmp(settings->output, "-") != 0;
    sound.output = path_join(job->arena, settings->output, "sound.wav");
    return export_frames(&film, settings) &&
           (!to_folder || !film.sound_sectors || xa_format.export(job, source, &sound));
}

const Format str_format = {
    .name = "STR",
    .extensions = "str",
    .recognise = recognise,
    .check_source = check,
    .describe = describe,
    .export_extensions = "y4m png wav",
    .export = export,
};
