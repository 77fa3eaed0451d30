#include "collect/sample/store.h"

#include "base/hash.h"
#include "base/pages.h"

/* As the store fills, new stacks lose detail: first the places of calls within functions, and then their callers. */
enum {
    ROOM_FOR_ADDRESSES = PLOG_STORE_NODES / 2,
    ROOM_FOR_CALLERS = PLOG_STORE_NODES / 8 * 7,
    SLOTS = 2 * PLOG_STORE_NODES
};

/* A root's key is its recorder node's address, which is aligned, plus its kind. */
enum { OBJECT_SHIFT = 32, PARENT_SHIFT = 48, KIND_MASK = 7 };
_Static_assert(PLOG_STORE_NODES <= 1 << (64 - PARENT_SHIFT) && PLOG_OBJECT_THREAD < 1 << (PARENT_SHIFT - OBJECT_SHIFT),
               "a key holds a parent, an object and an address");

static struct {
    struct node {
        _Atomic uint64_t key;
        _Atomic int64_t nanoseconds;
        _Atomic uint32_t function;
    } nodes[PLOG_STORE_NODES];
    _Atomic uint16_t slots[SLOTS]; /* A hash table of the nodes, with open addressing. */
    _Atomic int last;
    _Atomic int64_t samples, complete;
} * store;

bool plog_store_start(void) {
    if (store && store->last > 0)
        memset(store, 0, sizeof *store);
    return PLOG_MAP_ONCE(store);
}

int plog_store_last_node(void) {
    return store->last;
}

void plog_store_reset(void) {
    for (int node = store->last; node > 0; node--)
        PLOG_STORE(store->nodes[node].nanoseconds, 0);
    store->samples = store->complete = 0;
}

static int add_node(uint64_t key, uint32_t function, int room) {
    int last = store->last;
    do {
        if (last + 1 >= room)
            return PLOG_NO_NODE;
    } while (!atomic_compare_exchange_weak(&store->last, &last, last + 1));
    PLOG_STORE(store->nodes[last + 1].key, key);
    PLOG_STORE(store->nodes[last + 1].function, function);
    return last + 1;
}

/* Adds the node if the store holds fewer than `room`. If two threads add it at once, one copy stays unused. */
static int find_or_add(uint64_t key, uint32_t function, int room) {
    int added = PLOG_NO_NODE;
    for (uint64_t at = plog_hash_pair(key, key >> OBJECT_SHIFT);; at++) {
        uint16_t node = store->slots[at % SLOTS];
        if (!node) {
            added = added ? added : add_node(key, function, room);
            if (!added || atomic_compare_exchange_strong(&store->slots[at % SLOTS], &node, (uint16_t)added))
                return added;
        }
        if (PLOG_LOAD(store->nodes[node].key) == key)
            return node;
    }
}

static int root_of(struct plog_sample_context context) {
    return find_or_add((uintptr_t)context.open | context.kind, 0, PLOG_STORE_NODES);
}

static int child_of(int parent, struct plog_frame frame, int room) {
    if (parent == PLOG_NO_NODE)
        return PLOG_NO_NODE;
    uint64_t key = (uint64_t)parent << PARENT_SHIFT | (uint64_t)frame.object << OBJECT_SHIFT | frame.address;
    return find_or_add(key, frame.function, room);
}

/* Falls back on the parent once the store is full. */
static int note_under(int parent, int object, int number) {
    int note = child_of(parent, (struct plog_frame){object, (uint32_t)number, 0}, PLOG_STORE_NODES);
    return note ? note : parent;
}

static int frame_under(int parent, struct plog_frame frame, int room) {
    int node = child_of(parent, frame, ROOM_FOR_ADDRESSES);
    frame.address = frame.function;
    return node ? node : child_of(parent, frame, room);
}

int plog_store_stack(struct plog_sample_context context, const struct plog_walk *walk, int file) {
    int root = root_of(context);
    int node = walk->is_complete ? root : note_under(root, PLOG_OBJECT_MARK, PLOG_MARK_INCOMPLETE);
    for (int at = walk->count - 1; at >= 0; at--)
        node = frame_under(node, walk->frames[at], ROOM_FOR_CALLERS);
    if (!node) {
        int others = note_under(root, PLOG_OBJECT_MARK, PLOG_MARK_OTHER_STACKS);
        node = frame_under(others, walk->frames[0], PLOG_STORE_NODES);
        node = node ? node : others;
    }
    store->samples++;
    store->complete += walk->is_complete;
    return file == PLOG_NO_FILE ? node : note_under(node, PLOG_OBJECT_FILE, file);
}

int plog_store_mark(struct plog_sample_context context, enum plog_sample_mark mark) {
    return note_under(root_of(context), PLOG_OBJECT_MARK, (int)mark);
}

int plog_store_thread(const struct plog_frame *body, int address) {
    int node = root_of((struct plog_sample_context){PLOG_SAMPLE_TEAM, NULL});
    if (body)
        node = child_of(node, (struct plog_frame){body->object, body->function, body->function}, PLOG_STORE_NODES);
    return child_of(node, (struct plog_frame){PLOG_OBJECT_THREAD, (uint32_t)address, 0}, PLOG_STORE_NODES);
}

void plog_store_charge(int node, int64_t nanoseconds) {
    store->nodes[node].nanoseconds += nanoseconds;
}

struct plog_stored_node plog_store_node(int node) {
    int64_t nanoseconds = store->nodes[node].nanoseconds;
    uint64_t key = PLOG_LOAD(store->nodes[node].key);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const struct plog_node *open = (const struct plog_node *)(key & ~(uint64_t)KIND_MASK);
    return (struct plog_stored_node){(int)(key >> PARENT_SHIFT),
                                     {(uint16_t)(key >> OBJECT_SHIFT), (uint32_t)key, store->nodes[node].function},
                                     {(enum plog_sample_kind)(key & KIND_MASK), open},
                                     nanoseconds};
}

struct plog_sample_counts plog_store_counts(void) {
    int64_t complete = store->complete;
    return (struct plog_sample_counts){store->samples, complete};
}
