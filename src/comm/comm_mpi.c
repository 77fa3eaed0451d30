/* Every call goes to PMPI, so that no profiler, PLog's own wrappers included, counts this traffic. */
#include "comm/comm_mpi.h"

#include "base/warnings.h"
#include "comm/foreign.h"
#include "comm/waiting.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { TAG = 1, NO_BYTES = -1 };

static struct {
    bool chosen;
    bool choice_freed;
    bool refused; /* PLogSetComm was refused here, so other ranks may be using a communicator without this rank. */
    MPI_Comm choice;
    int choice_key;
    bool choice_watched;

    bool joined;
    bool spans_world;
    MPI_Comm comm;
    int rank, size;
    bool finalize_watched;
    void (*hook)(void);

    bool has_world; /* Valid from the implicit join until MPI_Finalize. */
    MPI_Comm world;
} own;

bool plog_comm_mpi_fits(void) {
    plog_mpi_look_for_foreign();
    return !plog_mpi_is_foreign();
}

enum plog_mpi_state plog_comm_mpi_state(void) {
    int started = 0;
    int finished = 0;
    if (plog_mpi_is_foreign())
        return PLOG_MPI_UNUSED;
    PMPI_Initialized(&started);
    PMPI_Finalized(&finished);
    if (finished)
        return PLOG_MPI_FINISHED;
    return started ? PLOG_MPI_RUNNING : PLOG_MPI_UNUSED;
}

bool plog_comm_mpi_has_started(void) {
    int started = 0;
    PMPI_Initialized(&started);
    return started;
}

const char *plog_comm_mpi_library(void) {
    static char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    if (PMPI_Get_library_version(version, &length) != MPI_SUCCESS)
        return NULL;
    /* Keep only the start: MPICH's version string has many lines, and Open MPI's has many comma-separated parts. */
    version[strcspn(version, "\n,")] = '\0';
    char *kept = version;
    for (const char *next = version; *next; next++)
        if (!strchr(" \t", *next) || (next[1] && !strchr(" \t", next[1])))
            *kept++ = (char)(*next == '\t' ? ' ' : *next);
    *kept = '\0';
    return version;
}

/* Makes MPI call `on_free` when the communicator is freed. For MPI_COMM_SELF, that is at the start of MPI_Finalize. */
static bool watch(MPI_Comm comm, MPI_Comm_delete_attr_function *on_free, int *key) {
    return PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_free, key, NULL) == MPI_SUCCESS &&
           PMPI_Comm_set_attr(comm, *key, NULL) == MPI_SUCCESS;
}

static int on_choice_freed(MPI_Comm comm, int key, void *value, void *state) {
    (void)comm, (void)key, (void)value, (void)state;
    own.choice_freed = true;
    return MPI_SUCCESS;
}

static void forget_choice(void) {
    if (own.choice_watched && plog_comm_mpi_state() == PLOG_MPI_RUNNING) {
        if (!own.choice_freed)
            PMPI_Comm_delete_attr(own.choice, own.choice_key);
        PMPI_Comm_free_keyval(&own.choice_key);
    }
    own.chosen = own.refused = own.choice_watched = own.choice_freed = false;
}

static const char *check_intracommunicator(MPI_Comm comm) {
    int is_inter = 0;
    if (comm == MPI_COMM_NULL)
        return "was given MPI_COMM_NULL";
    if (plog_comm_mpi_state() == PLOG_MPI_RUNNING)
        PMPI_Comm_test_inter(comm, &is_inter);
    return is_inter ? "was given an intercommunicator" : NULL;
}

const char *plog_comm_choose(MPI_Comm comm) {
    if (own.joined)
        return "came after PLogInitialize";
    const char *problem = check_intracommunicator(comm);
    own.refused = problem && !own.chosen;
    if (problem)
        return problem;
    forget_choice();
    own.chosen = true;
    own.choice = comm;
    if (comm != MPI_COMM_WORLD && comm != MPI_COMM_SELF && plog_comm_mpi_state() == PLOG_MPI_RUNNING)
        own.choice_watched = watch(comm, on_choice_freed, &own.choice_key);
    return NULL;
}

static int on_mpi_finalize(MPI_Comm comm, int key, void *value, void *state) {
    (void)comm, (void)key, (void)value, (void)state;
    void (*hook)(void) = own.hook;
    own.hook = NULL;
    if (hook)
        hook();
    return MPI_SUCCESS;
}

static void set_if_any(void *flags, int size, MPI_Comm comm) {
    PMPI_Allreduce(MPI_IN_PLACE, flags, size, MPI_UNSIGNED_CHAR, MPI_MAX, comm); /* NOLINT(performance-no-int-to-ptr) */
}

/* If some ranks join through the wrappers and others through PLogInitialize, only the latter keep the run. Returns
 * false on the ranks that drop out. */
static bool settle_whose_run(bool implicit) {
    struct {
        bool implicit, explicit;
    } some = {implicit, !implicit};
    MPI_Comm everyone = own.comm;
    set_if_any(&some, sizeof some, everyone);
    if (!some.implicit || !some.explicit) {
        own.has_world = own.has_world || (implicit && PMPI_Comm_dup(everyone, &own.world) == MPI_SUCCESS);
        return true;
    }
    bool is_split = PMPI_Comm_split(everyone, implicit ? MPI_UNDEFINED : 0, 0, &own.comm) == MPI_SUCCESS;
    PMPI_Comm_free(&everyone);
    return is_split && !implicit;
}

void plog_comm_watch_finalize(void (*hook)(void)) {
    if (!plog_comm_mpi_fits() || plog_comm_mpi_state() != PLOG_MPI_RUNNING)
        return;
    /* The attribute is never deleted; its hook is cleared instead. PLogFinalize may be called while MPI_Finalize is
     * iterating over the attributes of MPI_COMM_SELF. */
    int key;
    if (!own.finalize_watched && (own.finalize_watched = watch(MPI_COMM_SELF, on_mpi_finalize, &key)))
        PMPI_Comm_free_keyval(&key);
    own.hook = hook;
}

bool plog_comm_join(void (*hook)(void), struct plog_meeting meeting) {
    if (own.joined || !plog_comm_mpi_fits() || plog_comm_mpi_state() != PLOG_MPI_RUNNING)
        return own.joined;
    if (own.choice_freed) {
        plog_warn(PLOG_ERR_BAD_ARGUMENT, "PLogSetComm",
                  "was given a communicator that has since been freed; each rank reports alone");
        return false;
    }
    int world_size;
    PMPI_Comm_size(MPI_COMM_WORLD, &world_size);
    if (own.refused && world_size > 1)
        return false;
    MPI_Comm parent = own.chosen ? own.choice : MPI_COMM_WORLD;
    plog_comm_await(parent, &meeting, false);
    if (PMPI_Comm_dup(parent, &own.comm) != MPI_SUCCESS || !settle_whose_run(meeting.is_implicit))
        return false;
    forget_choice();
    PMPI_Comm_set_errhandler(own.comm, MPI_ERRORS_RETURN);
    PMPI_Comm_rank(own.comm, &own.rank);
    PMPI_Comm_size(own.comm, &own.size);
    own.spans_world = own.size == world_size;
    plog_comm_watch_finalize(hook);
    own.joined = true;
    return true;
}

void plog_comm_leave(bool silently) {
    own.hook = NULL;
    if (!silently && own.joined)
        PMPI_Comm_free(&own.comm);
    own.choice_watched &= !silently;
    forget_choice();
    own.joined = false;
}

bool plog_comm_joined(void) {
    return own.joined;
}

int plog_comm_rank(void) {
    return own.joined ? own.rank : 0;
}

int plog_comm_size(void) {
    return own.joined ? own.size : 1;
}

bool plog_comm_is_part_of_world(void) {
    return own.joined && !own.spans_world;
}

void plog_comm_any(void *flags, int size) {
    if (!own.joined)
        return;
    plog_comm_await(own.comm, NULL, false);
    set_if_any(flags, size, own.comm);
}

struct plog_launch plog_comm_world(void) {
    struct plog_launch world = plog_launcher();
    if (own.joined) {
        PMPI_Comm_rank(MPI_COMM_WORLD, &world.rank);
        PMPI_Comm_size(MPI_COMM_WORLD, &world.ranks);
    }
    return world;
}

static void combine(double *values, int count, MPI_Op operation) {
    if (own.joined)
        PMPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, operation,
                       own.comm); /* NOLINT(performance-no-int-to-ptr) */
}

void plog_comm_maximum(double *values, int count) {
    combine(values, count, MPI_MAX);
}

void plog_comm_sum(double *values, int count) {
    combine(values, count, MPI_SUM);
}

void plog_comm_reduce(PLogStatistic *statistic) {
    double value = statistic->mean, sum = 0;
    struct {
        double value;
        int rank;
    } own_value[2] = {{-value, own.rank}, {value, own.rank}}, largest[2] = {{0}};
    PMPI_Allreduce(own_value, largest, 2, MPI_DOUBLE_INT, MPI_MAXLOC, own.comm);
    PMPI_Allreduce(&value, &sum, 1, MPI_DOUBLE, MPI_SUM, own.comm);
    double min = -largest[0].value, max = largest[1].value;
    *statistic = (PLogStatistic){min, fmax(fmin(sum / own.size, max), min), max, largest[0].rank, largest[1].rank};
}

static bool split_by_host(MPI_Comm *host) {
    return own.joined && PMPI_Comm_split_type(own.comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, host) == MPI_SUCCESS;
}

bool plog_comm_each_on_host(void (*visit)(void *context, int world_rank), void *context) {
    MPI_Comm host;
    MPI_Group neighbours, everyone;
    int size = 0;
    if (!split_by_host(&host))
        return false;
    PMPI_Comm_group(host, &neighbours);
    PMPI_Comm_group(MPI_COMM_WORLD, &everyone);
    PMPI_Group_size(neighbours, &size);
    for (int rank = 0, world_rank; rank < size; rank++)
        if (PMPI_Group_translate_ranks(neighbours, 1, &rank, everyone, &world_rank) == MPI_SUCCESS &&
            world_rank != MPI_UNDEFINED)
            visit(context, world_rank);
    PMPI_Group_free(&everyone);
    PMPI_Group_free(&neighbours);
    PMPI_Comm_free(&host);
    return true;
}

void plog_comm_sum_on_host(float *values, int count, void (*add_once)(void)) {
    MPI_Comm host;
    int rank = 0;
    bool is_split = split_by_host(&host);
    if (is_split)
        PMPI_Comm_rank(host, &rank);
    if (rank == 0)
        add_once();
    if (!is_split)
        return;
    PMPI_Allreduce(MPI_IN_PLACE, values, count, MPI_FLOAT, MPI_SUM, host); /* NOLINT(performance-no-int-to-ptr) */
    PMPI_Comm_free(&host);
}

void plog_comm_broadcast(void *bytes, int size) {
    if (own.joined)
        PMPI_Bcast(bytes, size, MPI_BYTE, 0, own.comm);
}

bool plog_comm_any_in_world(bool vote) {
    if (!own.has_world)
        return vote;
    plog_comm_await(own.world, NULL, true);
    set_if_any(&vote, sizeof vote, own.world);
    PMPI_Comm_free(&own.world);
    own.has_world = false;
    return vote;
}

/* Returns NO_BYTES for a buffer that ran out of memory or is too large to send. */
static int size_to_send(const struct plog_buffer *bytes) {
    return bytes->failed || bytes->size > INT_MAX ? NO_BYTES : (int)bytes->size;
}

static bool make_room(struct plog_buffer *bytes, int size) {
    bytes->size = 0;
    bytes->failed = false;
    return size != NO_BYTES && plog_buffer_extend(bytes, (size_t)size);
}

bool plog_comm_share(struct plog_buffer *bytes) {
    int size = size_to_send(bytes);
    plog_comm_broadcast(&size, sizeof size);
    double failed = size == NO_BYTES || (plog_comm_rank() != 0 && !make_room(bytes, size));
    plog_comm_maximum(&failed, 1);
    return failed == 0 && (!own.joined || PMPI_Bcast(bytes->bytes, size, MPI_BYTE, 0, own.comm) == MPI_SUCCESS);
}

bool plog_comm_send_sized(const void *bytes, size_t size, int to) {
    return PMPI_Send(bytes, (int)size, MPI_BYTE, to, TAG, own.comm) == MPI_SUCCESS;
}

bool plog_comm_receive_sized(void *bytes, size_t size, int from) {
    return PMPI_Recv(bytes, (int)size, MPI_BYTE, from, TAG, own.comm, MPI_STATUS_IGNORE) == MPI_SUCCESS;
}

static bool send_number(int number, int to) {
    return plog_comm_send_sized(&number, sizeof number, to);
}

static bool receive_number(int *number, int from) {
    return plog_comm_receive_sized(number, sizeof *number, from);
}

void plog_comm_send(const struct plog_buffer *bytes, int to) {
    int size = size_to_send(bytes);
    int wanted;
    if (receive_number(&wanted, to) && send_number(size, to) && receive_number(&wanted, to) && wanted)
        plog_comm_send_sized(bytes->bytes, (size_t)size, to);
}

bool plog_comm_receive(struct plog_buffer *bytes, int from) {
    int size;
    if (!send_number(true, from) || !receive_number(&size, from))
        return false;
    bool has_room = make_room(bytes, size);
    return send_number(has_room, from) && has_room && plog_comm_receive_sized(bytes->bytes, (size_t)size, from);
}

/* Ranks outside PLog's communicator have options of their own, and might not come to the barrier. */
static bool has_outsiders(MPI_Comm comm) {
    MPI_Group members, ours, outsiders;
    int count = 0;
    PMPI_Comm_group(comm, &members);
    PMPI_Comm_group(own.comm, &ours);
    PMPI_Group_difference(members, ours, &outsiders);
    PMPI_Group_size(outsiders, &count);
    if (outsiders != MPI_GROUP_EMPTY)
        PMPI_Group_free(&outsiders);
    PMPI_Group_free(&ours);
    PMPI_Group_free(&members);
    return count > 0;
}

const char *plog_comm_check_barrier(MPI_Comm comm) {
    const char *problem = check_intracommunicator(comm);
    if (!problem && !own.spans_world && has_outsiders(comm))
        problem = "was given ranks outside the communicator of PLogSetComm";
    return problem;
}

void plog_comm_barrier(MPI_Comm comm) {
    PMPI_Barrier(comm);
}
