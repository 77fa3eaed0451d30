#include "collect/sample/folding.h"

#include "base/loaded.h"
#include "collect/sample/files.h"
#include "collect/sample/tick.h"
#include "profile/fields.h"
#include "runtime/run.h"

#include <stdlib.h>
#include <strings.h>

static const char *const mark_names[] = {[PLOG_MARK_INCOMPLETE] = "(incomplete stack)",
                                         [PLOG_MARK_OTHER_STACKS] = "(other stacks)",
                                         [PLOG_MARK_NOT_SAMPLED] = PLOG_NOT_SAMPLED,
                                         [PLOG_MARK_DESCHEDULED] = "(waiting for a CPU)"};

/* Function 0 stands in when memory runs out, and the result is then thrown away. */
static int function_named(struct plog_folder *folder, const char *name, const char *module) {
    struct plog_buffer joined = {0};
    plog_fields_join(&joined, (const char *[PLOG_MAX_FIELDS]){name, module});
    int function = plog_names_intern(&folder->naming.descriptions.functions, plog_buffer_text(&joined));
    folder->has_failed |= function < 0 || joined.failed;
    plog_buffer_free(&joined);
    return function < 0 ? 0 : function;
}

struct plog_function plog_folder_function(struct plog_folder *folder, int function) {
    folder->has_failed |= !PLOG_RESERVE(folder->functions, folder->capacity, function + 1);
    if (folder->has_failed)
        return (struct plog_function){0};
    if (!folder->functions[function].is_known) {
        struct plog_fields fields = plog_fields_split(plog_folder_name(folder, function));
        const char *name = fields.text[PLOG_FIELD_NAME], *module = fields.text[PLOG_FIELD_MODULE];
        folder->functions[function] =
            (struct plog_function){plog_role_of(name, module), true, plog_is_c_library(module), strstr(name, "+0x"),
                                   plog_is_library_routine(name, module)};
        if (plog_is_nameless_fortran_io(name, folder->fortran_io))
            folder->functions[function].role = PLOG_ROLE_FORTRAN_IO;
        plog_buffer_free(&fields.storage);
    }
    return folder->functions[function];
}

void plog_folder_start(struct plog_folder *folder, const bool *is_used, int last_node, bool is_alone) {
    memset(folder, 0, sizeof *folder);
    for (int node = 1; node <= last_node; node++)
        if (is_used[node] && plog_store_node(node).parent)
            plog_naming_add(&folder->naming, plog_store_node(node).frame);
    folder->has_failed = !plog_naming_make(&folder->naming, is_alone ? PLOG_NAMES_ONLY : PLOG_DEFINING_LINES);
    function_named(folder, mark_names[PLOG_MARK_NOT_SAMPLED], NULL);
    if (last_node == 0)
        return;
    struct plog_window window;
    const struct plog_object *mpi = plog_object_at((uintptr_t)plog_loaded_function("PMPI_Send", NULL), &window);
    if (mpi)
        plog_add_module_name(&folder->mpi_module, mpi->path);
    plog_find_parsers(folder->parsers);
    folder->fortran_io = plog_find_fortran_io();
}

void plog_folder_free(struct plog_folder *folder) {
    plog_naming_free(&folder->naming);
    plog_buffer_free(&folder->mpi_module);
    free(folder->functions);
}

/* Returns how many functions a frame stands for. `own` is the room for one that the naming does not have. */
static int functions_of(struct plog_folder *folder, struct plog_frame frame, int *own, const int **functions) {
    *functions = own;
    if (frame.object == PLOG_OBJECT_MARK || frame.object == PLOG_NO_OBJECT) {
        *own = function_named(folder, frame.object == PLOG_NO_OBJECT ? "(generated code)" : mark_names[frame.address],
                              NULL);
        return 1;
    }
    /* The vDSO has no file, and what it does is the C library's call. */
    if (*plog_object_numbered(frame.object)->path == '[')
        return 0;
    if (plog_tick_is_redirection(plog_object_numbered(frame.object)->bias + frame.function))
        return 0;
    return plog_naming_find(&folder->naming, frame, functions);
}

static bool is_parser(const struct plog_folder *folder, struct plog_frame frame) {
    for (int at = 0; at < PLOG_PARSERS; at++)
        if (frame.object < PLOG_NO_OBJECT && frame.object == folder->parsers[at].object &&
            frame.function == folder->parsers[at].function)
            return true;
    return false;
}

/* Fills the path from its end, and returns where it starts. */
static int expand(struct plog_folder *folder, int number, struct plog_path *path) {
    int start = PLOG_LONGEST_PATH;
    struct plog_stored_node node = plog_store_node(number);
    for (; node.parent; node = plog_store_node(node.parent)) {
        int own;
        const int *functions;
        if (node.frame.object == PLOG_OBJECT_FILE) {
            path->file = (int)node.frame.address;
            continue;
        }
        for (int left = functions_of(folder, node.frame, &own, &functions); left > 0 && start > 0; left--)
            path->functions[--start] = functions[left - 1];
        path->is_incomplete |= node.frame.object == PLOG_OBJECT_MARK;
        if (is_parser(folder, node.frame))
            path->part = PLOG_PART_TEXT;
    }
    path->kind = node.context.kind;
    path->open = node.context.open;
    return start;
}

/* The outermost frame of a whole stack is the entry point, which may have no symbol. */
static int after_start_up(struct plog_folder *folder, const struct plog_path *path, int start) {
    int at = start;
    for (; at + 1 < PLOG_LONGEST_PATH; at++) {
        struct plog_function function = plog_folder_function(folder, path->functions[at]);
        if (function.role != PLOG_ROLE_START && !function.is_in_c_library && !(at == start && function.has_no_symbol))
            break;
    }
    return at;
}

/* Returns the function under another name, in the same library unless one is given. */
static int renamed(struct plog_folder *folder, int function, const char *name, const char *module) {
    struct plog_fields fields = plog_fields_split(plog_folder_name(folder, function));
    const char *own = fields.text[PLOG_FIELD_NAME];
    own += strncmp(own, "PMPI_", strlen("PMPI_")) == 0 || strncmp(own, "pmpi_", strlen("pmpi_")) == 0;
    function = function_named(folder, name ? name : own, *module ? module : fields.text[PLOG_FIELD_MODULE]);
    plog_buffer_free(&fields.storage);
    return function;
}

/* Returns true if no function from `at` on is outside the C library and the given role. */
static bool stays_in(struct plog_folder *folder, const struct plog_path *path, int at, enum plog_role role) {
    for (; at < PLOG_LONGEST_PATH; at++) {
        struct plog_function function = plog_folder_function(folder, path->functions[at]);
        if (function.role != role && !function.is_in_c_library)
            return false;
    }
    return true;
}

/* Returns true if the path ends with this function, which it may replace. */
static bool ends_path(struct plog_folder *folder, struct plog_path *path, int at, const char *wrapped_call) {
    int *function = &path->functions[at];
    struct plog_function described = plog_folder_function(folder, *function);
    switch (described.role) {
    case PLOG_ROLE_WRAPPER:
    case PLOG_ROLE_MPI:
        *function = renamed(folder, *function, wrapped_call || !described.has_no_symbol ? wrapped_call : "(MPI)",
                            plog_buffer_text(&folder->mpi_module));
        path->part = PLOG_PART_MPI_TRANSFER;
        /* The wait in MPI_Finalize is no event, but it is timed like one. */
        path->is_in_wrapped_call |=
            plog_run.implicit && plog_run.is_in_mpi_finalize &&
            strncasecmp(plog_folder_name(folder, *function), "MPI_Finalize", strlen("MPI_Finalize")) == 0;
        return true;
    case PLOG_ROLE_MPI_CLOCK:
        *function = renamed(folder, *function, NULL, "");
        return true;
    case PLOG_ROLE_PLOG:
        *function = renamed(folder, *function, described.has_no_symbol ? "(PLog)" : NULL, "");
        return true;
    case PLOG_ROLE_OPENMP:
        *function = renamed(folder, *function, described.has_no_symbol ? "(OpenMP runtime)" : NULL, "");
        if (stays_in(folder, path, at + 1, PLOG_ROLE_OPENMP))
            path->part = PLOG_PART_THREADS_WAIT;
        return path->part == PLOG_PART_THREADS_WAIT;
    case PLOG_ROLE_UNMASK:
        *function = function_named(folder, mark_names[PLOG_MARK_NOT_SAMPLED], NULL);
        return true;
    case PLOG_ROLE_GPU_WAIT:
        path->part = PLOG_PART_GPU_WAIT;
        return true;
    default:
        return false;
    }
}

/* The innermost function with a role decides, so the write under an fprintf is I/O. */
static void note_role(struct plog_path *path, enum plog_role role, bool is_parsing) {
    if (role == PLOG_ROLE_TEXT || role == PLOG_ROLE_IO || role == PLOG_ROLE_FORTRAN_IO)
        path->part = role == PLOG_ROLE_TEXT || is_parsing ? PLOG_PART_TEXT : PLOG_PART_IO;
    if (role == PLOG_ROLE_FORTRAN_IO && !path->fortran_caller && path->length > 0)
        path->fortran_caller = 1 + path->functions[path->length - 1];
    if (role == PLOG_ROLE_IO)
        path->fortran_caller = 0;
}

static void settle_part(struct plog_path *path) {
    bool is_blocked = path->kind == PLOG_SAMPLE_BLOCKED || path->kind == PLOG_SAMPLE_BLOCKED_ON_THREAD;
    if (path->part == PLOG_PART_IO && path->file == PLOG_NOT_A_FILE)
        path->part = PLOG_PART_COMPUTE;
    if (path->is_in_wrapped_call)
        path->part = PLOG_PART_MPI_TRANSFER;
    else if (path->kind == PLOG_SAMPLE_DESCHEDULED)
        path->part = PLOG_PART_DESCHEDULED;
    else if (is_blocked && (path->part == PLOG_PART_COMPUTE || path->part == PLOG_PART_TEXT))
        path->part = path->kind == PLOG_SAMPLE_BLOCKED ? PLOG_PART_BLOCKED : PLOG_PART_THREADS_WAIT;
    if (path->part != PLOG_PART_IO)
        path->file = PLOG_NO_FILE;
}

void plog_fold(struct plog_folder *folder, int node, struct plog_path *path) {
    path->length = path->fortran_caller = 0;
    path->is_incomplete = false;
    path->file = PLOG_NO_FILE;
    path->part = PLOG_PART_COMPUTE;
    int at = after_start_up(folder, path, expand(folder, node, path));
    bool is_parsing = path->part == PLOG_PART_TEXT;
    /* A worker's stack hangs under what the initializing thread has open, but is not in its MPI call. */
    const char *wrapped_call = NULL;
    for (; path->open->is_mpi_call; path->open = path->open->parent)
        wrapped_call = path->open->name;
    path->is_in_wrapped_call = wrapped_call && path->kind != PLOG_SAMPLE_WORKER;

    enum plog_role callers_role = PLOG_ROLE_NONE;
    for (bool is_over = false; at < PLOG_LONGEST_PATH && !is_over; at++) {
        enum plog_role role = plog_folder_function(folder, path->functions[at]).role;
        if (role == PLOG_ROLE_OPENMP && callers_role == role)
            continue;
        note_role(path, role, is_parsing);
        callers_role = role;
        is_over = ends_path(folder, path, at, path->is_in_wrapped_call ? wrapped_call : NULL);
        path->functions[path->length++] = path->functions[at];
    }
    if (path->length == 0)
        path->functions[path->length++] = function_named(folder, mark_names[PLOG_MARK_OTHER_STACKS], NULL);
    settle_part(path);
}
