/* Defines communicators in the timeline. */
#include "mpi/communicators.h"

#include <stdlib.h>

static bool extend(struct plog_rank_span *span, int member) {
    if (span->count == 1)
        span->step = member - span->first;
    bool fits = member == span->first + (int64_t)span->step * span->count;
    span->count += fits;
    return fits;
}

/* Writes the group's world ranks as spans, adds their hash to `members`, and frees the group. Returns the number of
 * spans. */
static int describe_group(MPI_Group group, struct plog_rank_span *spans, uint64_t *members) {
    enum { AT_ONCE = 256 };
    MPI_Group everyone;
    int size = 0;
    int count = 0;
    uint64_t hash = 0;
    PMPI_Comm_group(MPI_COMM_WORLD, &everyone);
    PMPI_Group_size(group, &size);
    for (int first = 0; first < size; first += AT_ONCE) {
        int places[AT_ONCE], ranks[AT_ONCE];
        int part = size - first < AT_ONCE ? size - first : AT_ONCE;
        for (int at = 0; at < part; at++)
            places[at] = first + at;
        PMPI_Group_translate_ranks(group, part, places, everyone, ranks);
        for (int at = 0; at < part; at++) {
            int member = ranks[at] == MPI_UNDEFINED ? PLOG_NO_PEER : ranks[at];
            hash = plog_hash_pair(hash, (uint32_t)member);
            if (count == 0 || !extend(&spans[count - 1], member))
                spans[count++] = (struct plog_rank_span){member, 1, 1};
        }
    }
    PMPI_Group_free(&everyone);
    PMPI_Group_free(&group);
    *members += hash;
    return count;
}

static uint64_t define(MPI_Comm comm, uint64_t id) {
    int is_inter = 0;
    int size = 0;
    int remote_size = 0;
    PMPI_Comm_test_inter(comm, &is_inter);
    PMPI_Comm_size(comm, &size);
    if (is_inter)
        PMPI_Comm_remote_size(comm, &remote_size);
    struct {
        struct plog_comm_head head;
        struct plog_rank_span spans[];
    } *definition = calloc(1, sizeof *definition + (size_t)(size + remote_size) * sizeof *definition->spans);
    if (!definition) {
        plog_mpi_link()->warn_no_memory();
        return id;
    }
    MPI_Group group;
    uint64_t members = 0;
    int32_t *counts = definition->head.span_counts;
    PMPI_Comm_group(comm, &group);
    counts[0] = describe_group(group, definition->spans, &members);
    if (is_inter && PMPI_Comm_remote_group(comm, &group) == MPI_SUCCESS)
        counts[1] = describe_group(group, definition->spans + counts[0], &members);
    uint64_t key = definition->head.key = plog_hash_pair(id, members);
    size_t bytes = sizeof *definition + (size_t)(counts[0] + counts[1]) * sizeof *definition->spans;
    plog_mpi_link()->define(&(struct plog_record){PLOG_RECORD_COMM, 0, 0, definition, (uint32_t)bytes});
    free(definition);
    return key;
}

uint64_t plog_mpi_comm_key(const struct plog_mpi_call *call, MPI_Comm comm) {
    if (comm == MPI_COMM_WORLD)
        return PLOG_WORLD_KEY;
    struct plog_mpi_comm *known = plog_mpi_comm_of(comm);
    if (!known)
        return define(comm, PLOG_MPI_UNKNOWN_LINEAGE);
    if (known->run != call->recorded.run) {
        known->key = define(comm, known->lineage);
        known->run = call->recorded.run;
    }
    return known->key;
}
