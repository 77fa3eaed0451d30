#include "view/append.h"

#include "base/streams.h"
#include "base/text.h"
#include "base/warnings.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct earlier_text {
    bool has_heading, has_same_heading, has_open_line;
};

static bool is_heading(const char *line) {
    const struct plog_format *format;
    for (int number = 0; (format = plog_format_at(number)); number++)
        if (format->heading_start && strncmp(line, format->heading_start, strlen(format->heading_start)) == 0)
            return true;
    return false;
}

/* A spreadsheet may have saved the file since, with a byte-order mark and its own line ends. */
static struct earlier_text read_earlier(const char *path, const char *heading) {
    struct earlier_text earlier = {0};
    FILE *file = fopen(path, "re");
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; file && (length = getline(&line, &capacity, file)) > 0;) {
        earlier.has_open_line = line[length - 1] != '\n';
        const char *text = plog_text_trim(line + plog_text_mark_size(line));
        if (is_heading(text)) {
            earlier.has_heading = true;
            earlier.has_same_heading = strcmp(text, heading) == 0;
        }
    }
    free(line);
    if (file)
        (void)fclose(file);
    return earlier;
}

int plog_append_prepare(const struct plog_safe_file *file, const struct plog_format *format, struct plog_view *view) {
    if (file->kept_size == 0 || !format->heading)
        return 0;
    char *heading = plog_text_written_by(format->heading, view->profile);
    if (!heading)
        return ENOMEM;
    struct earlier_text earlier = read_earlier(file->path.bytes, plog_text_trim(heading));
    free(heading);
    view->continues = earlier.has_same_heading;
    if (earlier.has_heading && !earlier.has_same_heading)
        plog_print_line("PLog warning: the rows appended to %s do not fit its last heading, so they get a new one.",
                        file->path.bytes);
    return earlier.has_open_line ? plog_stream_write(file->stream, "\n", 1) : 0;
}
