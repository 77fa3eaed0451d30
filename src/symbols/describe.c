#include "symbols/describe.h"

#include "base/files.h"
#include "base/text.h"
#include "device/dwarf_backend.h"
#include "profile/fields.h"
#include "symbols/demangle.h"
#include "symbols/elf_file.h"
#include "symbols/roles.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_INLINED = 7 };

/* The functions that the debug information gives for one address. The texts are ids, or -1. */
struct sources {
    int count;
    struct source {
        int symbol, file, line;
    } functions[1 + MAX_INLINED];
};

struct work {
    const char *module;
    struct plog_names texts;
    struct plog_symbol_search search;
    struct sources *sources;
    bool wants_running_lines;
};

void plog_add_module_name(struct plog_buffer *name, const char *path) {
    static const char deleted[] = " (deleted)";
    const char *file = path + plog_folder_length(path);
    plog_buffer_add(name, file, strlen(file) - (plog_text_ends_caseless(file, deleted) ? strlen(deleted) : 0));
}

static void found_file(void *work, const char *path) {
    plog_elf_find_symbols(path, &((struct work *)work)->search);
}

/* The time in a container's accessor or in an intrinsic is better given to the code that uses it. */
static bool is_from_compilers_headers(const char *file) {
    return file && (strncmp(file, "/usr/include/", strlen("/usr/include/")) == 0 || strstr(file, "/include/c++/") ||
                    strstr(file, "/lib/gcc/") || strstr(file, "/lib/clang/"));
}

static void found_function(void *context, int index, const struct plog_source_function *function) {
    struct work *work = context;
    struct sources *sources = &work->sources[index];
    if (!function->is_inlined)
        sources->count = 0;
    else if (sources->count == 0 || !function->symbol || is_from_compilers_headers(function->file))
        return;
    sources->count -= sources->count == PLOG_COUNT_OF(sources->functions);
    const char *file = work->wants_running_lines ? NULL : function->file;
    sources->functions[sources->count++] =
        (struct source){function->symbol ? plog_names_intern(&work->texts, function->symbol) : -1,
                        file ? plog_names_intern(&work->texts, file) : -1, function->line};
}

/* The first line after a function is its own. Later ones are in inlined functions that were left out. */
static void found_line(void *context, int index, const char *file, int line) {
    struct work *work = context;
    struct sources *sources = &work->sources[index];
    struct source *last = sources->count > 0 ? &sources->functions[sources->count - 1] : NULL;
    if (last && last->file < 0 && file)
        *last = (struct source){last->symbol, plog_names_intern(&work->texts, file), line};
}

/* The C library's debug information is large and compressed, and its lines are of no use to a solver's author. */
static void read_sources(struct work *work, const char *path) {
    struct plog_problem problem;
    const struct plog_dwarf_backend *backend = plog_module_load("dwarf", "PLOGPERF_LIBDW", &problem);
    if (backend)
        backend->describe(&(struct plog_dwarf_request){
            path, work->search.addresses, work->search.count, work, found_file,
            plog_is_c_library(work->module) ? NULL : found_function, work->wants_running_lines ? found_line : NULL});
}

/* Returns "" for the id -1. */
static const char *text_of(const struct work *work, int id) {
    return id >= 0 && work->texts.by_id ? plog_names_text(&work->texts, id) : "";
}

static void add_function(const struct work *work, struct source source, uint32_t start,
                         struct plog_descriptions *descriptions) {
    struct plog_buffer name = {0}, joined = {0};
    char line[16] = "";
    plog_demangle(text_of(work, source.symbol), &name);
    if (name.size == 0)
        plog_buffer_format(&name, "%s+0x%x", work->module, start);
    if (source.file >= 0 && source.line > 0)
        (void)snprintf(line, sizeof line, "%d", source.line);
    plog_fields_join(&joined,
                     (const char *[]){plog_buffer_text(&name), work->module, text_of(work, source.file), line});
    int function = plog_names_intern(&descriptions->functions, plog_buffer_text(&joined));
    PLOG_PACK(&descriptions->chains, function);
    descriptions->chains.failed |= function < 0 || name.failed || joined.failed;
    plog_buffer_free(&name);
    plog_buffer_free(&joined);
}

static void add_chain(const struct work *work, int index, uint32_t start, struct plog_descriptions *descriptions) {
    struct sources sources = work->sources[index];
    if (sources.count == 0)
        sources = (struct sources){1, {{-1, -1, 0}}};
    if (work->search.symbols[index] >= 0)
        sources.functions[0].symbol = work->search.symbols[index];
    PLOG_PACK(&descriptions->chains, sources.count);
    for (int at = 0; at < sources.count; at++)
        add_function(work, sources.functions[at], start, descriptions);
}

/* A program's own file can still be read after a rebuild has replaced it. */
static const char *readable_path(const struct plog_object_file *object) {
    if (plog_elf_has_fingerprint(object->path, object->fingerprint))
        return object->path;
    return plog_elf_has_fingerprint("/proc/self/exe", object->fingerprint) ? "/proc/self/exe" : NULL;
}

void plog_describe_places(const struct plog_object_file *object, const struct plog_code_place *places, int count,
                          enum plog_source_detail detail, struct plog_descriptions *descriptions) {
    struct plog_buffer module = {0};
    plog_add_module_name(&module, object->path);
    uint32_t *addresses = calloc((size_t)count, sizeof *addresses);
    struct work work = {
        plog_buffer_text(&module), .search = {addresses, count, calloc((size_t)count, sizeof(int)), &work.texts},
        .sources = calloc((size_t)count, sizeof *work.sources), .wants_running_lines = detail == PLOG_RUNNING_LINES};
    bool has_memory = addresses && work.search.symbols && work.sources && !module.failed;
    const char *path = has_memory ? readable_path(object) : NULL;
    for (int at = 0; has_memory && at < count; at++) {
        addresses[at] = places[at].address;
        work.search.symbols[at] = -1;
    }
    if (path)
        plog_elf_find_symbols(path, &work.search);
    if (path && detail != PLOG_NAMES_ONLY)
        read_sources(&work, path);
    for (int at = 0; has_memory && at < count; at++)
        add_chain(&work, at, places[at].function, descriptions);
    descriptions->chains.failed |= !has_memory;
    free(addresses);
    free(work.search.symbols);
    free(work.sources);
    plog_names_free(&work.texts);
    plog_buffer_free(&module);
}
