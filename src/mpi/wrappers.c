/* Generates the wrappers from calls.def, and defines the short names and the rules that its rows use. */
#include "mpi/amounts.h"
#include "mpi/deferred.h"
#include "mpi/intents.h"

#define among plog_mpi_among
#define bytes plog_mpi_bytes
#define in_place plog_mpi_in_place
#define is_root plog_mpi_is_root
#define to_all plog_mpi_to_all
#define to_own_group plog_mpi_to_own_group
#define to_neighbours plog_mpi_to_neighbours
#define counter_of plog_mpi_counter_of

#define nothing ((struct plog_traffic){0})

PLOG_MPI_INLINE struct plog_traffic sent(MPI_Count count, MPI_Datatype type, int peer) {
    bool is_real = peer != MPI_PROC_NULL;
    return (struct plog_traffic){
        .sends = is_real, .sent_bytes = is_real ? bytes(count, type) : 0, .peer = is_real ? peer : 0};
}

PLOG_MPI_INLINE struct plog_traffic received(MPI_Count count, MPI_Datatype type, int peer) {
    bool is_real = peer != MPI_PROC_NULL;
    return (struct plog_traffic){
        .receives = is_real, .received_bytes = is_real ? bytes(count, type) : 0, .peer = is_real ? peer : 0};
}

static struct plog_traffic fetched(MPI_Count count, MPI_Datatype type, MPI_Count in_count, MPI_Datatype in_type,
                                   MPI_Op op, int peer) {
    struct plog_traffic traffic = op == MPI_NO_OP ? nothing : sent(count, type, peer);
    const struct plog_traffic answer = received(in_count, in_type, peer);
    plog_mpi_add_traffic(&traffic, &answer);
    return traffic;
}

PLOG_MPI_INLINE struct plog_traffic shared(double amount) {
    return (struct plog_traffic){.quantity = amount};
}

PLOG_MPI_INLINE struct plog_traffic reduced(double amount) {
    return (struct plog_traffic){.reductions = 1, .quantity = amount};
}

/* On an intercommunicator, the ranks in the root's own group contribute no data. */
static inline bool sends_to(int root) {
    return root != MPI_ROOT && root != MPI_PROC_NULL;
}

static double own_block(const void *out, MPI_Count count, MPI_Datatype type, struct plog_mpi_blocks in, MPI_Comm comm) {
    return in_place(out) ? plog_mpi_own_block(in, comm) : bytes(count, type);
}

PLOG_MPI_INLINE void follow_or_forget(const struct plog_mpi_call *call, MPI_Request request) {
    if (call->intent && call->intent->count)
        plog_mpi_request_keep(call, request, 0, NULL, MPI_COMM_NULL);
    else
        plog_mpi_request_forget(request);
}

/* A rule NAME is a pair of macros: BEFORE_NAME runs before the PMPI call, and AFTER_NAME after it. */

#define ON_SUCCESS(...)                                                                                                \
    if (result == MPI_SUCCESS) {                                                                                       \
        __VA_ARGS__;                                                                                                   \
    }
#define IF_TRACED(...)                                                                                                 \
    if (__builtin_expect(call.recorded.is_traced, 0)) {                                                                \
        __VA_ARGS__;                                                                                                   \
    }
#define INTEND_LATE(...)                                                                                               \
    if (PLOG_UNLIKELY(call.unknown_comm != MPI_COMM_NULL) && result == MPI_SUCCESS &&                                  \
        plog_mpi_comm_meet(call.unknown_comm)) {                                                                       \
        __VA_ARGS__;                                                                                                   \
    }
#define KEEP(flags, traffic, a_comm) plog_mpi_request_keep(&call, *request, flags, traffic, a_comm)
#define RECEIVES_IF(has_source) ((has_source) ? PLOG_MPI_RECEIVES : 0)
#define NEED_STATUS                                                                                                    \
    MPI_Status own_status;                                                                                             \
    if (status == MPI_STATUS_IGNORE)                                                                                   \
    status = &own_status

#define BEFORE_MOVES(moved)
#define AFTER_MOVES(moved) ON_SUCCESS(call.traffic = (moved))

#define BEFORE_SYNCHRONIZES() plog_mpi_may_wait(&call, PLOG_WAITS_FOR_WINDOW)
#define AFTER_SYNCHRONIZES()

#define BEFORE_POSTS(moved)
#define AFTER_POSTS(moved) ON_SUCCESS(call.traffic = (moved); follow_or_forget(&call, *request))

#define BEFORE_RECEIVES(moved) NEED_STATUS
#define AFTER_RECEIVES(moved)                                                                                          \
    ON_SUCCESS(call.traffic = (moved); plog_mpi_add_arrival(&call.traffic, status);                                    \
               plog_mpi_count_arrival(&call, status))

#define BEFORE_READS(count) NEED_STATUS
#define AFTER_READS(count) ON_SUCCESS(call.traffic.quantity = (count) > 0 ? plog_mpi_bytes_in(status) : 0)

#define BEFORE_POSTS_RECEIVE(has_source)
#define AFTER_POSTS_RECEIVE(has_source) ON_SUCCESS(KEEP(RECEIVES_IF(has_source), NULL, MPI_COMM_NULL))

/* MPICH leaves the status of MPI_Isendrecv unset, so its receive is counted with the size that was posted. */
#define BEFORE_POSTS_EXCHANGE(moved, expected)
#define AFTER_POSTS_EXCHANGE(moved, expected)                                                                          \
    ON_SUCCESS(call.traffic = (moved); const struct plog_traffic posted = (expected);                                  \
               KEEP(RECEIVES_IF(source != MPI_PROC_NULL), &posted, MPI_COMM_NULL))

#define BEFORE_PREPARES(moved)
#define AFTER_PREPARES(moved)                                                                                          \
    ON_SUCCESS(const struct plog_traffic each = (moved); KEEP(PLOG_MPI_PERSISTS, &each, MPI_COMM_NULL))

#define BEFORE_PREPARES_RECEIVE(has_source)
#define AFTER_PREPARES_RECEIVE(has_source) ON_SUCCESS(KEEP(PLOG_MPI_PERSISTS | RECEIVES_IF(has_source), NULL, comm))

#define BEFORE_STARTS(count)
#define AFTER_STARTS(count) ON_SUCCESS(plog_mpi_requests_add_starts(&call, count, requests))

#define ONE_STATUS (&(const struct plog_mpi_statuses){.argument = &status, .ignore = MPI_STATUS_IGNORE})
#define STATUSES                                                                                                       \
    (&(const struct plog_mpi_statuses){.argument = &status, .ignore = MPI_STATUSES_IGNORE, .is_array = true})
#define BEFORE_COMPLETES(count, statuses, status_count, done, which)                                                   \
    struct plog_mpi_watch watch __attribute__((cleanup(plog_mpi_watch_end)));                                          \
    plog_mpi_may_wait(&call, PLOG_WAITS_FOR_REQUESTS);                                                                 \
    plog_mpi_watch(&watch, count, requests, statuses, status_count, &call)
#define AFTER_COMPLETES(count, statuses, status_count, done, which)                                                    \
    if (plog_mpi_watch_has_results(&watch, result)) {                                                                  \
        plog_mpi_watch_count(&watch, &call, result, done, which);                                                      \
        IF_TRACED(plog_mpi_note_completions(AT_ONCE(0), &watch, result, done, which));                                 \
    }

/* A call that may complete only a few of many requests looks up just those, afterwards. So does an untimed poll. */
#define BEFORE_COMPLETES_SOME(count, statuses, status_count, done, which)                                              \
    const bool is_deferred = is_made || (PLOG_UNLIKELY((count) > PLOG_MPI_FEW_REQUESTS) && !call.recorded.is_traced && \
                                         plog_mpi_defer(count, requests, statuses));                                   \
    BEFORE_COMPLETES(is_deferred ? 0 : (count), statuses, status_count, done, which);                                  \
    if (is_deferred)                                                                                                   \
    plog_mpi_requests_await_deferred(call.intent)
#define AFTER_COMPLETES_SOME(count, statuses, status_count, done, which)                                               \
    if (is_deferred && (result == MPI_SUCCESS || ((statuses)->is_array && plog_mpi_is_error_in_status(result))))       \
        plog_mpi_count_deferred(&call, requests, statuses, result, done, which);                                       \
    else if (is_deferred)                                                                                              \
        plog_mpi_forget_deferred(requests);                                                                            \
    AFTER_COMPLETES(count, statuses, status_count, done, which)

/* These say whether a poll can go untimed, and prepare for that. */
#define CAN_TESTS(count, statuses) plog_mpi_can_defer(count, requests)
#define UNTIMED_TESTS(count, statuses) plog_mpi_defer_now(count, requests, statuses)
#define CAN_LOOKS() true
#define UNTIMED_LOOKS()

#define BEFORE_POLLS(found, rule)                                                                                      \
    BEFORE_##rule;                                                                                                     \
    plog_mpi_may_wait(&call, PLOG_POLLS)
#define AFTER_POLLS(found, rule)                                                                                       \
    AFTER_##rule;                                                                                                      \
    plog_mpi_end_poll(&call, result != MPI_SUCCESS || (found))

#define BEFORE_FREES()                                                                                                 \
    BEFORE_COMPLETES(1, NULL, 0, 0, NULL);                                                                             \
    plog_mpi_may_wait(&call, PLOG_NEVER_WAITS)
#define AFTER_FREES() ON_SUCCESS(IF_TRACED(plog_mpi_note_free(&call, &watch)))

#define BEFORE_WAITS_FOR_ALL(count)                                                                                    \
    BEFORE_COMPLETES(count, STATUSES, count, count, NULL);                                                             \
    if (PLOG_MPI_HIDES_ERRORS)                                                                                         \
    plog_mpi_watch_peek(&watch, &status)
#define AFTER_WAITS_FOR_ALL(count)                                                                                     \
    if (PLOG_MPI_HIDES_ERRORS && result == MPI_SUCCESS)                                                                \
        result = plog_mpi_watch_raise_hidden(&watch);                                                                  \
    AFTER_COMPLETES(count, STATUSES, count, count, NULL)

#define BEFORE_MEETS() INTEND_A_COLLECTIVE(AT_ONCE(0), EMPTY(BARRIER))
#define AFTER_MEETS() INTEND_LATE(BEFORE_MEETS())

#define BEFORE_DUPLICATES() BEFORE_MEETS()
#define AFTER_DUPLICATES()                                                                                             \
    AFTER_MEETS();                                                                                                     \
    ON_SUCCESS(plog_mpi_comm_meet(*made))

#define BEFORE_DERIVES() BEFORE_MEETS()
#define AFTER_DERIVES()                                                                                                \
    AFTER_MEETS();                                                                                                     \
    ON_SUCCESS(plog_mpi_comm_derive(comm, *made))

#define BEFORE_FOUNDS()
#define AFTER_FOUNDS() ON_SUCCESS(plog_mpi_comm_found(tag, *made))

/* The following rules also write notes to the timeline. MPI clears the handle of a matched message, so the handle is
 * copied before the call. */

#define BEFORE_NOTED(rule, note)                                                                                       \
    INTEND_##note;                                                                                                     \
    BEFORE_##rule
#define AFTER_NOTED(rule, note)                                                                                        \
    INTEND_LATE(INTEND_##note);                                                                                        \
    AFTER_##rule;                                                                                                      \
    ON_SUCCESS(IF_TRACED(NOTE_##note))

#define BEFORE_MATCHED(rule, how, arrival)                                                                             \
    MPI_Message matched = message ? *message : MPI_MESSAGE_NULL;                                                       \
    BEFORE_##rule
#define AFTER_MATCHED(rule, how, arrival)                                                                              \
    AFTER_##rule;                                                                                                      \
    ON_SUCCESS(IF_TRACED(plog_mpi_note_matched_receive(how, matched, arrival)))

#define BEFORE_PROBES(found, message)                                                                                  \
    plog_mpi_intend(AT_ONCE(0), NULL, &ENVELOPE(0, MPI_BYTE, peer, tag));                                              \
    NEED_STATUS
#define AFTER_PROBES(found, message) ON_SUCCESS(IF_TRACED(if (found) plog_mpi_note_probe(&call, comm, message, status)))

#define BEFORE_PEEKS()                                                                                                 \
    const MPI_Request *requests = &handle;                                                                             \
    BEFORE_COMPLETES(call.recorded.is_traced || call.intent, ONE_STATUS, 1, 0, NULL)
#define AFTER_PEEKS()                                                                                                  \
    ON_SUCCESS(if (watch.count && call.recorded.is_traced)                                                             \
                   plog_mpi_note_completions(AT_ONCE(PLOG_NOTE_SEEN), &watch, result, *flag != 0, NULL))

#define AT_ONCE(flags) ((struct plog_mpi_how){&call, flags, NULL})
#define POSTED(flags) ((struct plog_mpi_how){&call, PLOG_NOTE_POSTED | (flags), request})
#define PREPARED(flags) ((struct plog_mpi_how){&call, PLOG_NOTE_PREPARED | (flags), request})
#define BUFFERED PLOG_NOTE_BUFFERED
#define SYNCHRONOUS PLOG_NOTE_SYNCHRONOUS

/* The second argument of NOTED is a pair of macros too. INTEND_NAME tells the MPI listener before the call, and
 * NOTE_NAME writes to the timeline after it. */

#define ENVELOPE(count, type, peer, tag) ((struct plog_mpi_envelope){count, type, peer, tag, comm})
#define INTEND_A_SEND(how) plog_mpi_intend(how, &ENVELOPE(count, type, peer, tag), NULL)
#define NOTE_A_SEND(how) plog_mpi_note_send(how, ENVELOPE(count, type, peer, tag))

#define INTEND_A_POST(how) plog_mpi_intend(how, NULL, &ENVELOPE(count, type, peer, tag))
#define NOTE_A_POST(how) plog_mpi_note_posted_receive(how, ENVELOPE(count, type, peer, tag))

#define INTEND_AN_ARRIVAL INTEND_A_POST(AT_ONCE(0))
#define NOTE_AN_ARRIVAL plog_mpi_note_arrival(&call, comm, status)

#define INTEND_BOTH(how, in_count, in_type)                                                                            \
    plog_mpi_intend(how, &ENVELOPE(count, type, peer, tag), &ENVELOPE(in_count, in_type, source, in_tag))
#define INTEND_AN_EXCHANGE(in_count, in_type) INTEND_BOTH(AT_ONCE(0), in_count, in_type)
#define NOTE_AN_EXCHANGE(in_count, in_type)                                                                            \
    (NOTE_A_SEND(AT_ONCE(source == MPI_PROC_NULL ? 0 : PLOG_NOTE_EXCHANGE)), NOTE_AN_ARRIVAL)

/* The call's single request stands for the receive, or for the send if the source is MPI_PROC_NULL. */
#define INTEND_A_POSTED_EXCHANGE(in_count, in_type) INTEND_BOTH(POSTED(0), in_count, in_type)
#define NOTE_A_POSTED_EXCHANGE(in_count, in_type)                                                                      \
    (NOTE_A_SEND(source == MPI_PROC_NULL ? POSTED(0) : AT_ONCE(BUFFERED)),                                             \
     plog_mpi_note_posted_receive(POSTED(PLOG_NOTE_EXCHANGE), ENVELOPE(in_count, in_type, source, in_tag)))

#define INTEND_SENT_PARTS plog_mpi_intend(PREPARED(0), &ENVELOPE(parts *count, type, peer, tag), NULL)
#define NOTE_SENT_PARTS
#define INTEND_RECEIVED_PARTS plog_mpi_intend(PREPARED(0), NULL, &ENVELOPE(parts *count, type, peer, tag))
#define NOTE_RECEIVED_PARTS

#define INTEND_STARTS(count)
#define NOTE_STARTS(count) plog_mpi_note_starts(&call, count, requests)

#define INTEND_A_COLLECTIVE(how, shape) plog_mpi_intend_collective(how, comm, OUTLINE_##shape)
#define NOTE_A_COLLECTIVE(how, shape)                                                                                  \
    plog_mpi_note_collective(how, &(struct plog_mpi_collective){.comm = comm, SHAPE_##shape})

/* An outline has only the arguments that are significant on every rank. */
#define OUTLINE_EMPTY(name) PLOG_##name, -1, MPI_BYTE
#define OUTLINE_SAME(name, blocks, a_root) PLOG_##name, (blocks).counts ? -1 : (blocks).count, type
#define OUTLINE_SIDES(name, ...) OUTLINE_EMPTY(name)
#define OUTLINE_NEIGHBOURS(traffic) OUTLINE_EMPTY(NEIGHBOURHOOD)

#define SHAPE_EMPTY(name) .operation = PLOG_##name
#define SHAPE_SAME(name, blocks, a_root) SHAPE_EMPTY(name), .out = (blocks), .in = (blocks), .root = (a_root)
#define SHAPE_SIDES(name, out_blocks, in_blocks, a_root)                                                               \
    SHAPE_EMPTY(name), .out = (out_blocks), .in = (in_blocks), .out_buffer = out, .in_buffer = in, .root = (a_root)
#define SHAPE_NEIGHBOURS(traffic) SHAPE_EMPTY(NEIGHBOURHOOD), .sent = (traffic).quantity

/* A wrapper gets its MPI_ name from an assembler label, because MPIs differ in where their prototypes say const. */
#define OWN_CALL(name, parameters)
#define WRAPPER(name, parameters, last, counter, first_try, before, after)                                             \
    PLOG_MPI_EXPORT int wrap_##name(LIST(parameters(AS_PARAMETER) last(AS_PARAMETER))) __asm__("MPI_" #name);          \
    int wrap_##name(LIST(parameters(AS_PARAMETER) last(AS_PARAMETER))) {                                               \
        if (plog_mpi_busy)                                                                                             \
            return PMPI_##name(LIST(parameters(AS_ARGUMENT) last(AS_ARGUMENT)));                                       \
        int result = MPI_SUCCESS;                                                                                      \
        bool is_made = false;                                                                                          \
        first_try;                                                                                                     \
        PLOG_MPI_TIME(call, name, counter);                                                                            \
        before;                                                                                                        \
        if (!is_made)                                                                                                  \
            result = PMPI_##name(LIST(parameters(AS_ARGUMENT) last(AS_ARGUMENT)));                                     \
        after;                                                                                                         \
        return result;                                                                                                 \
    }
#define CALL(name, parameters, last, kind, counter, rule)                                                              \
    WRAPPER(name, parameters, last, counter, , BEFORE_##rule, AFTER_##rule)

/* An untimed poll that finds something is recorded afterwards, as a call that has been made already. */
#define TRY_UNTIMED(name, parameters, last, is_idle, can, prepare)                                                     \
    struct plog_mpi_untimed untimed;                                                                                   \
    if (PLOG_LIKELY((can) && plog_mpi_enter_untimed(&untimed.recorded, PLOG_MPI_ID_##name))) {                         \
        struct plog_mpi_untimed *const open __attribute__((cleanup(plog_mpi_leave_untimed))) = &untimed;               \
        plog_mpi_busy = true;                                                                                          \
        open->has_found = false;                                                                                       \
        prepare;                                                                                                       \
        result = PMPI_##name(LIST(parameters(AS_ARGUMENT) last(AS_ARGUMENT)));                                         \
        if (PLOG_LIKELY(result == MPI_SUCCESS && (is_idle)))                                                           \
            return result;                                                                                             \
        is_made = open->has_found = true;                                                                              \
    }
#define POLL_CALL(name, parameters, last, counter, is_idle, untimed_rule, rule)                                        \
    WRAPPER(name, parameters, last, counter,                                                                           \
            TRY_UNTIMED(name, parameters, last, is_idle, CAN_##untimed_rule, UNTIMED_##untimed_rule), BEFORE_##rule,   \
            AFTER_##rule)
#include "mpi/each_call.h"
