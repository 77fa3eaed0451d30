#include "cli/saved/source_lines.h"

#include "base/files.h"
#include "base/loaded.h"
#include "cli/program.h"
#include "device/module.h"
#include "profile/fields.h"
#include "schema/sampled.h"
#include "symbols/describe.h"
#include "symbols/elf_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static void add_with_lines(struct plog_position *position, struct plog_place place) {
    struct plog_descriptions found = {.chains = {0}};
    struct plog_object_file object = {.fingerprint = place.fingerprint};
    struct stat status;
    (void)snprintf(object.path, sizeof object.path, "%s", place.object);
    if (stat(object.path, &status) == 0 && S_ISREG(status.st_mode) &&
        plog_elf_has_fingerprint(object.path, place.fingerprint))
        plog_describe_places(&object, &(struct plog_code_place){0, place.address, place.start}, 1, PLOG_RUNNING_LINES,
                             &found);
    const int *chain = found.chains.failed ? NULL : (const void *)found.chains.bytes;
    if (!chain)
        PLOG_PACK(&position->places, place);
    for (int left = chain ? *chain : 0; left > 0; left--) {
        struct plog_fields fields = plog_fields_split(plog_names_text(&found.functions, chain[left]));
        place.function = plog_position_text(position, fields.text[PLOG_FIELD_NAME]);
        place.file = plog_position_text(position, fields.text[PLOG_FIELD_FILE]);
        place.line = (int)strtol(fields.text[PLOG_FIELD_LINE], NULL, 10);
        PLOG_PACK(&position->places, place);
        plog_buffer_free(&fields.storage);
    }
    plog_names_free(&found.functions);
    plog_buffer_free(&found.chains);
}

void plog_find_source_lines(struct plog_position *position, int *first, int *count) {
    char module[PATH_MAX];
    int start = (int)(position->places.size / sizeof(struct plog_place));
    if (plog_find_installed(PLOG_LIBRARY_PREFIX "_dwarf.so", module)) {
        module[plog_folder_length(module)] = '\0';
        plog_module_look_in(module);
    }
    for (int at = *first; at < *first + *count && at < *first + PLOG_SHOWN_PLACES; at++)
        add_with_lines(position, plog_position_places(position)[at]);
    *first = start;
    *count = (int)(position->places.size / sizeof(struct plog_place)) - start;
}
