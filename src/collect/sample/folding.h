/* Turns a stored stack into the path that a report shows, and judges what it spent its time on. What runs inside MPI,
 * the OpenMP runtime, a wait for the GPU or PLog is folded into the call that entered it. */
#ifndef PLOG_COLLECT_SAMPLE_FOLDING_H
#define PLOG_COLLECT_SAMPLE_FOLDING_H

#include "collect/sample/landmarks.h"
#include "collect/sample/store.h"
#include "schema/sampled.h"
#include "stack/naming.h"
#include "symbols/roles.h"

struct plog_function {
    enum plog_role role;
    bool is_known, is_in_c_library, has_no_symbol, is_library_routine;
};

/* The functions are those of the naming, to which folding adds its own, such as "(not sampled)". */
struct plog_folder {
    struct plog_naming naming;
    struct plog_function *functions;
    int capacity;
    struct plog_frame parsers[PLOG_PARSERS];
    struct plog_code_range fortran_io;
    struct plog_buffer mpi_module;
    bool has_failed; /* Memory ran out. */
};

enum { PLOG_LONGEST_PATH = 2 * PLOG_MAX_FRAMES };

struct plog_path {
    enum plog_sample_kind kind;
    const struct plog_node *open;     /* Never a wrapped MPI call, which is the path's last function instead. */
    int functions[PLOG_LONGEST_PATH]; /* The outermost first. There is at least one. */
    int length;
    int file;                 /* The file that the time went to, or PLOG_NO_FILE. */
    enum plog_time_part part; /* All time in MPI is transfer. */
    bool is_in_wrapped_call;
    bool is_incomplete; /* A mark stands in for some or all of its frames. */
    /* For the Fortran runtime's own work on a statement, the function that holds it, plus one. Otherwise 0. */
    int fortran_caller;
};

/* Names the frames of the nodes up to `last_node` for which `is_used` is set. It is collective unless `is_alone`. */
void plog_folder_start(struct plog_folder *folder, const bool *is_used, int last_node, bool is_alone);
void plog_fold(struct plog_folder *folder, int node, struct plog_path *path);
struct plog_function plog_folder_function(struct plog_folder *folder, int function);
void plog_folder_free(struct plog_folder *folder);

static inline const char *plog_folder_name(const struct plog_folder *folder, int function) {
    return plog_names_text(&folder->naming.descriptions.functions, function);
}

#endif
