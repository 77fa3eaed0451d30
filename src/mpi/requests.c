#include "mpi/requests.h"

#include "mpi/amounts.h"

#include <pthread.h>
#include <stdlib.h>

enum { MIN_PLACES = 64 };

/* An outgrown block is kept, since another thread may still be visiting it. */
static struct block {
    struct block *outgrown;
    size_t size;
    struct plog_mpi_request places[];
} * _Atomic latest_block;

struct plog_mpi_deferred *_Atomic plog_mpi_deferred;

/* A hash table with open addressing, kept at most half full. */
static struct {
    struct plog_mpi_request *places;
    size_t mask, count;
    uint64_t serial;
    bool one_at_a_time; /* The thread level is below MPI_THREAD_MULTIPLE, so no lock is needed. */
    pthread_mutex_t mutex;
} table = {.mutex = PTHREAD_MUTEX_INITIALIZER};

void plog_mpi_requests_set_threaded(bool threaded) {
    table.one_at_a_time = !threaded;
}

bool plog_mpi_requests_are_threaded(void) {
    return !table.one_at_a_time;
}

PLOG_MPI_INLINE void lock(void) {
    if (!table.one_at_a_time)
        pthread_mutex_lock(&table.mutex);
}

PLOG_MPI_INLINE void unlock(void) {
    if (!table.one_at_a_time)
        pthread_mutex_unlock(&table.mutex);
}

/* A handle is an int in one MPI and a pointer in another. */
static uint64_t bits_of(MPI_Request handle) {
    return (uintptr_t)handle;
}

static size_t hash_of(uint64_t handle) {
    return (size_t)((handle * UINT64_C(0x9e3779b97f4a7c15)) >> 32);
}

static size_t home_of(uint64_t handle) {
    return hash_of(handle) & table.mask;
}

/* Returns the handle's entry, or the empty entry where it would be inserted. */
PLOG_MPI_INLINE struct plog_mpi_request *place_of(uint64_t handle) {
    size_t at = home_of(handle);
    while (table.places[at].serial && table.places[at].handle != handle)
        at = (at + 1) & table.mask;
    return &table.places[at];
}

PLOG_MPI_INLINE struct plog_mpi_request *find(uint64_t handle) {
    struct plog_mpi_request *place = table.count ? place_of(handle) : NULL;
    return place && place->serial ? place : NULL;
}

static __attribute__((noinline)) bool grow(void) {
    struct plog_mpi_request *old = table.places;
    size_t old_size = old ? table.mask + 1 : 0;
    size_t size = old ? 2 * old_size : MIN_PLACES;
    struct block *block = calloc(1, sizeof *block + size * sizeof *block->places);
    if (!block)
        return false;
    block->outgrown = latest_block;
    block->size = size;
    table.places = block->places;
    table.mask = size - 1;
    for (size_t at = 0; at < old_size; at++)
        if (old[at].serial)
            *place_of(old[at].handle) = old[at];
    latest_block = block;
    return true;
}

/* Later entries move back into the gap, so that no search stops before it reaches them. */
PLOG_MPI_INLINE void erase(const struct plog_mpi_request *request) {
    size_t gap = (size_t)(request - table.places);
    for (size_t at = (gap + 1) & table.mask; table.places[at].serial; at = (at + 1) & table.mask)
        if (((at - home_of(table.places[at].handle)) & table.mask) >= ((at - gap) & table.mask)) {
            table.places[gap] = table.places[at];
            gap = at;
        }
    table.places[gap].serial = 0;
    table.count--;
}

void plog_mpi_request_keep(const struct plog_mpi_call *call, MPI_Request handle, int flags,
                           const struct plog_traffic *traffic, MPI_Comm comm) {
    struct plog_intent *intent = call->intent;
    struct plog_transfer *last = intent && intent->count ? &intent->transfers[intent->count - 1] : NULL;
    if (last && last->bytes < 0 && last->direction != PLOG_COLLECTING)
        last->bytes = plog_mpi_ask_bytes(last->elements, call->last_type);
    lock();
    struct plog_mpi_request *place =
        table.count < table.mask / 2 || grow() ? place_of(bits_of(handle)) : find(bits_of(handle));
    if (place) {
        table.count += !place->serial;
        place->handle = bits_of(handle);
        place->serial = ++table.serial;
        place->receives = flags & PLOG_MPI_RECEIVES;
        place->persistent = place->open.is_inactive = flags & PLOG_MPI_PERSISTS;
        place->traffic = traffic ? *traffic : (struct plog_traffic){0};
        place->comm = comm;
        place->open.transfer.comm = NULL;
        place->open.watch = 0;
    }
    if (place && last) {
        place->open.transfer = *last;
        place->open.origin = intent->origin;
    }
    unlock();
    if (!place)
        plog_mpi_link()->warn_no_memory();
}

void plog_mpi_request_forget(MPI_Request handle) {
    lock();
    const struct plog_mpi_request *stale = find(bits_of(handle));
    if (stale)
        erase(stale);
    unlock();
}

MPI_Comm plog_mpi_request_comm(MPI_Request handle) {
    lock();
    const struct plog_mpi_request *request = find(bits_of(handle));
    MPI_Comm comm = request && request->persistent && request->receives ? request->comm : MPI_COMM_NULL;
    unlock();
    return comm;
}

PLOG_MPI_INLINE bool sends(const struct plog_mpi_request *request) {
    return request->open.transfer.comm && request->open.transfer.direction == PLOG_SENDING;
}

void plog_mpi_requests_add_starts(struct plog_mpi_call *call, int count, const MPI_Request *handles) {
    lock();
    for (int at = 0; at < count; at++) {
        struct plog_mpi_request *request = find(bits_of(handles[at]));
        if (!request || !request->persistent)
            continue;
        request->open.is_inactive = false;
        plog_mpi_add_traffic(&call->traffic, &request->traffic);
        if (call->intent && sends(request))
            plog_mpi_link()->moved(&call->recorded, &request->open.transfer);
    }
    unlock();
}

struct plog_transfer plog_mpi_request_complete(uint64_t handle) {
    lock();
    struct plog_mpi_request *request = find(handle);
    struct plog_transfer transfer = request ? request->open.transfer : (struct plog_transfer){0};
    if (request)
        request->open.is_inactive = request->persistent;
    unlock();
    return transfer;
}

void plog_mpi_requests_await_deferred(struct plog_intent *intent) {
    if (!intent)
        return;
    intent->watch = PLOG_LOAD(plog_mpi_deferred)->watch = ++table.serial;
    intent->watched = 0;
}

/* The visitor does what the deferred call left undone. If that call is not stuck, a mark may land on a request that is
 * being moved, but no mark matters then. */
static void mark_deferred(struct block *block, const struct plog_mpi_deferred *deferred) {
    for (int item = 0; item < deferred->count; item++) {
        uint64_t handle = bits_of(deferred->handles[item]);
        for (size_t at = hash_of(handle), end = at + block->size; at != end; at++) {
            struct plog_mpi_request *request = &block->places[at % block->size];
            if (request->handle == handle && request->open.watch < deferred->watch)
                request->open.watch = deferred->watch;
            if (!request->serial || request->handle == handle)
                break;
        }
    }
}

void plog_mpi_requests_visit(void (*visit)(void *context, const struct plog_open_request *request), void *context) {
    struct block *block = latest_block;
    if (block && plog_mpi_deferred)
        mark_deferred(block, plog_mpi_deferred);
    for (size_t at = 0; block && at < block->size; at++) {
        const struct plog_mpi_request request = block->places[at];
        if (request.serial && request.open.transfer.comm)
            visit(context, &request.open);
    }
}

enum plog_mpi_found plog_mpi_requests_look_up(struct plog_mpi_watched *watched, int count, const MPI_Request *handles,
                                              struct plog_intent *intent) {
    bool any = false, any_receives = false;
    int64_t sent = 0;
    int active = 0;
    lock();
    uint64_t watch = ++table.serial;
    for (int at = 0; table.count && at < count; at++) {
        struct plog_mpi_request *request = find(bits_of(handles[at]));
        watched[at] = (struct plog_mpi_watched){0};
        if (!request)
            continue;
        watched[at] =
            (struct plog_mpi_watched){request->handle, request->serial, request->receives, request->persistent,
                                      request->traffic.receives > 0 ? request->traffic.received_bytes : -1};
        request->open.watch = watch;
        sent += sends(request) ? request->open.transfer.bytes : 0;
        active += !request->open.is_inactive;
        any = true;
        any_receives |= request->receives;
    }
    unlock();
    if (intent) {
        intent->watch = watch;
        intent->watched = active;
        intent->watched_bytes = sent;
    }
    return any_receives ? PLOG_MPI_FOUND_RECEIVE : any ? PLOG_MPI_FOUND_NO_RECEIVE : PLOG_MPI_FOUND_NONE;
}

void plog_mpi_requests_erase_freed(const struct plog_mpi_watched *watched, int count, const MPI_Request *handles) {
    lock();
    for (int at = 0; at < count; at++) {
        bool freed = watched[at].serial && handles[at] == MPI_REQUEST_NULL;
        const struct plog_mpi_request *request = freed ? find(watched[at].handle) : NULL;
        if (request && request->serial == watched[at].serial)
            erase(request);
    }
    unlock();
}
