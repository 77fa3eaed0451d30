#include "view/formats.h"

#include "base/text.h"

static const struct plog_format formats[] = {
    {"summary", ".txt", PLOG_RANKS_UNUSED, plog_write_summary, "stages and their events, over all ranks"},
    {"tree", NULL, PLOG_RANKS_UNUSED, plog_write_tree, "the call tree, with total and self time"},
    {"detail", NULL, PLOG_RANKS_NEEDED, plog_write_detail, "each rank's own tables, host and CPU binding"},
    {"csv", ".csv", PLOG_RANKS_UNUSED, plog_write_csv, "a row for each stage and event"},
    {"json", ".json", PLOG_RANKS_ON_REQUEST, plog_write_json, "the whole profile"},
};

const struct plog_format *plog_format_at(int number) {
    return number >= 0 && number < PLOG_COUNT_OF(formats) ? &formats[number] : NULL;
}

int plog_format_named(const char *name) {
    for (int number = 0; number < PLOG_COUNT_OF(formats); number++)
        if (plog_text_same_caseless(name, formats[number].name))
            return number;
    return -1;
}

int plog_format_of_file(const char *file) {
    size_t length = strlen(file);
    for (int number = 0; number < PLOG_COUNT_OF(formats); number++) {
        const char *extension = formats[number].extension;
        if (extension && length > strlen(extension) &&
            plog_text_same_caseless(file + length - strlen(extension), extension))
            return number;
    }
    return -1;
}
