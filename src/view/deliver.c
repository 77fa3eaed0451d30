#include "view/deliver.h"

#include "base/safe_file.h"
#include "base/warnings.h"
#include "view/append.h"

#include <errno.h>

struct plog_needs plog_outputs_needs(const struct plog_outputs *outputs, bool per_rank) {
    struct plog_needs needs = {0};
    for (int at = 0; at < outputs->count; at++) {
        const struct plog_format *format = plog_format_at(outputs->items[at].format);
        needs.ranks |= format->rank_use == PLOG_RANKS_NEEDED || (format->rank_use == PLOG_RANKS_ON_REQUEST && per_rank);
        needs.sections |= format->needs_sections;
        needs.tree |= format->needs_tree;
        needs.bands |= format->needs_bands;
    }
    return needs;
}

PLogErr plog_outputs_probe(struct plog_outputs *outputs, const struct plog_path_codes *codes) {
    PLogErr result = PLOG_SUCCESS;
    for (int at = 0; at < outputs->count; at++) {
        struct plog_output *output = &outputs->items[at];
        struct plog_buffer path = {0};
        plog_path_expand(output->path, codes, &path);
        int error =
            path.size > 0 && !path.failed && !output->unwritable ? plog_safe_file_probe(path.bytes, output->append) : 0;
        if (error) {
            output->unwritable = true;
            result = plog_warn(PLOG_ERR_BAD_OPTION, path.bytes, "cannot be written: %s", strerror(error));
        }
        plog_buffer_free(&path);
    }
    return result;
}

static int write_to_stream(const struct plog_output *output, FILE *stream, const struct plog_view *view) {
    struct plog_out out;
    out.stream = stream;
    out.error = 0;
    out.markup = NULL;
    out.used = 0;
    plog_format_at(output->format)->write(&out, view);
    return plog_out_flush(&out);
}

static int write_to_file(const struct plog_output *output, const char *path, bool append, struct plog_view view) {
    struct plog_safe_file file;
    int error = plog_safe_file_open(&file, path, append);
    if (error)
        return error;
    if (output->append)
        error = plog_append_prepare(&file, plog_format_at(output->format), &view);
    return plog_safe_file_close(&file, error ? error : write_to_stream(output, file.stream, &view));
}

int plog_write_file(int format, const char *path, const struct plog_view *view) {
    return write_to_file(&(struct plog_output){.format = format}, path, false, *view);
}

static bool has_file(const struct plog_buffer *words, const char *wanted) {
    for (const char *word = NULL; (word = plog_buffer_next_word(words, word));)
        if (plog_safe_file_is_same(word, wanted))
            return true;
    return false;
}

struct delivery {
    const struct plog_view *view;
    const struct plog_path_codes *codes;
    FILE *stream;
    /* The files written so far. A second format for the same file is appended to the first. */
    struct plog_buffer written_paths;
    bool any_written;
    PLogErr result;
};

static void deliver(struct delivery *delivery, const struct plog_output *output) {
    struct plog_buffer path = {0};
    int error;
    if (delivery->stream || !*output->path) {
        plog_buffer_add_text(&path, delivery->stream ? "the viewer's stream" : "standard output");
        FILE *standard = delivery->codes->standard_output ? delivery->codes->standard_output : stdout;
        error = write_to_stream(output, delivery->stream ? delivery->stream : standard, delivery->view);
    } else {
        plog_path_expand(output->path, delivery->codes, &path);
        if (delivery->codes->claim && !output->append)
            delivery->codes->claim(&path);
        bool append = output->append || has_file(&delivery->written_paths, plog_buffer_text(&path));
        error = path.failed ? ENOMEM : write_to_file(output, path.bytes, append, *delivery->view);
        if (!error)
            plog_buffer_add_word(&delivery->written_paths, path.bytes);
    }
    /* A path already known to be unwritable has had its warning. Its report goes to standard error only if no other
     * report was written. */
    if (error && (!output->unwritable || !delivery->any_written)) {
        write_to_stream(output, stderr, delivery->view);
        if (!output->unwritable)
            delivery->result =
                plog_warn(PLOG_ERR_WRITE_FAILED, plog_buffer_text(&path),
                          "could not be written: %s; the report went to standard error", strerror(error));
    }
    delivery->any_written |= !error;
    plog_buffer_free(&path);
}

PLogErr plog_outputs_write(const struct plog_outputs *outputs, FILE *stream, const struct plog_view *view,
                           const struct plog_path_codes *codes) {
    struct delivery delivery = {.view = view, .codes = codes, .stream = stream};
    for (int unwritable = 0; unwritable <= 1; unwritable++)
        for (int at = 0; at < outputs->count; at++)
            if (outputs->items[at].unwritable == unwritable)
                deliver(&delivery, &outputs->items[at]);
    plog_buffer_free(&delivery.written_paths);
    return delivery.result;
}
