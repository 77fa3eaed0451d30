/* Finds source files, lines and inlined functions with libdw. */
#include "base/numbers.h"
#include "device/dwarf_backend.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool has_same_build_id(Dwfl_Module *module, int descriptor) {
    const unsigned char *wanted;
    const void *found;
    GElf_Addr unused;
    int size = dwfl_module_build_id(module, &wanted, &unused);
    Elf *file = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    bool is_same =
        file && (size <= 0 || (dwelf_elf_gnu_build_id(file, &found) == size && !memcmp(wanted, found, (size_t)size)));
    elf_end(file);
    return is_same;
}

/* libdw's standard search ends by asking a debuginfod server, and a report must not wait for a network. This one tries
 * the build id, and then the places that GDB documents for a debug link. */
static int find_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base, const char *path,
                           const char *link, GElf_Word checksum, char **found) {
    static const char *const places[][2] = {{"", ""}, {"", ".debug/"}, {"/usr/lib/debug", ""}};
    int descriptor = dwfl_build_id_find_debuginfo(module, data, name, base, path, link, checksum, found);
    const char *slash = path && link ? strrchr(path, '/') : NULL;
    for (size_t at = 0; descriptor < 0 && slash && at < sizeof places / sizeof *places; at++) {
        char *candidate;
        if (asprintf(&candidate, "%s%.*s/%s%s", places[at][0], (int)(slash - path), path, places[at][1], link) < 0)
            break;
        descriptor = strcmp(candidate, path) != 0 ? open(candidate, O_RDONLY | O_CLOEXEC) : -1;
        if (descriptor >= 0 && has_same_build_id(module, descriptor)) {
            *found = candidate;
            return descriptor;
        }
        if (descriptor >= 0)
            close(descriptor);
        descriptor = -1;
        free(candidate);
    }
    return descriptor;
}

static const char *text_of(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static struct plog_source_function function_of(Dwarf_Die *die) {
    const char *symbol = text_of(die, DW_AT_linkage_name);
    symbol = symbol ? symbol : text_of(die, DW_AT_MIPS_linkage_name);
    struct plog_source_function function = {symbol ? symbol : text_of(die, DW_AT_name), dwarf_decl_file(die), 0,
                                            dwarf_tag(die) == DW_TAG_inlined_subroutine};
    (void)dwarf_decl_line(die, &function.line);
    return function;
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
    return number;
}

static void tell_calling_line(const struct plog_dwarf_request *request, Dwarf_Die *inlined, int index) {
    Dwarf_Die unit;
    Dwarf_Files *files;
    if (dwarf_diecu(inlined, &unit, NULL, NULL) && dwarf_getsrcfiles(&unit, &files, NULL) == 0)
        request->found_line(request->context, index,
                            dwarf_filesrc(files, number_of(inlined, DW_AT_call_file), NULL, NULL),
                            (int)number_of(inlined, DW_AT_call_line));
}

static void tell_innermost_lines(const struct plog_dwarf_request *request, Dwarf_Die *unit) {
    for (int at = 0, number = 0; request->found_line && at < request->count; at++) {
        Dwarf_Addr address = request->addresses[at];
        Dwarf_Line *line = dwarf_haspc(unit, address) > 0 ? dwarf_getsrc_die(unit, address) : NULL;
        if (line && dwarf_lineno(line, &number) == 0)
            request->found_line(request->context, at, dwarf_linesrc(line, NULL, NULL), number);
    }
}

/* Returns true if the entry's code holds any of the addresses. A function is reported for each of them. */
static bool match(const struct plog_dwarf_request *request, Dwarf_Die *die, bool is_function) {
    bool holds_any = false;
    struct plog_source_function function;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
        /* The linker moves the entries of the functions that it drops to address 0. */
        int at = start > 1 ? plog_first_not_below(request->addresses, request->count, start) : request->count;
        for (; at < request->count && request->addresses[at] < end; at++) {
            if (!is_function)
                return true;
            if (!holds_any)
                function = function_of(die);
            holds_any = true;
            if (function.is_inlined && request->found_line)
                tell_calling_line(request, die, at);
            request->found_function(request->context, at, &function);
        }
    }
    return holds_any;
}

/* A function that holds no address is still searched, since a nested function or a lambda has its code elsewhere. */
static void search(const struct plog_dwarf_request *request, Dwarf_Die *parent, bool is_in_function, int depth) {
    enum { DEEPEST = 200 };
    Dwarf_Die die;
    for (int is_over = dwarf_child(parent, &die); !is_over && depth < DEEPEST; is_over = dwarf_siblingof(&die, &die)) {
        int tag = dwarf_tag(&die);
        bool is_class = tag == DW_TAG_structure_type || tag == DW_TAG_class_type;
        if (tag == DW_TAG_subprogram)
            match(request, &die, true);
        if (tag == DW_TAG_subprogram || tag == DW_TAG_namespace || tag == DW_TAG_module ||
            tag == DW_TAG_lexical_block || (is_class && is_in_function) ||
            (tag == DW_TAG_inlined_subroutine && match(request, &die, true)))
            search(request, &die, is_in_function || tag == DW_TAG_subprogram, depth + 1);
    }
}

static void describe(const struct plog_dwarf_request *request) {
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_debug_file};
    Dwfl *session = dwfl_begin(&callbacks);
    Dwfl_Module *module = session ? dwfl_report_elf(session, request->path, request->path, -1, 0, true) : NULL;
    if (module && dwfl_report_end(session, NULL, NULL) == 0) {
        const char *debug_file = NULL;
        Dwarf_Addr bias;
        Dwarf *information = request->found_function ? dwfl_module_getdwarf(module, &bias) : NULL;
        Dwarf_Die unit;
        for (Dwarf_CU *next = NULL; information && !dwarf_get_units(information, next, &next, NULL, NULL, &unit, NULL);)
            if (match(request, &unit, false)) {
                search(request, &unit, false, 0);
                tell_innermost_lines(request, &unit);
            }
        dwfl_module_getsymtab(module);
        dwfl_module_info(module, NULL, NULL, NULL, NULL, NULL, NULL, &debug_file);
        if (debug_file)
            request->found_file(request->context, debug_file);
    }
    dwfl_end(session);
}

PLOG_MODULE_EXPORT const struct plog_dwarf_backend PLogModule = {PLOG_MODULE_VERSION, describe};
