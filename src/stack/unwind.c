#include "stack/unwind.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/pages.h"
#include "stack/rule.h"

enum { CACHED_RULES = 16384, BLOCK_BYTES = 256, MAX_STEPS = 4096, SEARCHED_BYTES = 1 << 16, MAX_CANDIDATES = 64 };

/* What is known of one instruction. */
union site {
    struct {
        struct plog_frame_rule rule;
        uint32_t function;
        bool is_signal_frame;
        uint8_t first, last; /* The bytes of its block that have the same. */
    };
    uint64_t words[4];
};

/* Threads share the cache without a lock. `check` hashes the key and the words, so a torn entry reads as a miss. */
static struct cached_site { _Atomic uint64_t words[4], check; } (*cache)[CACHED_RULES];

void plog_unwind_keep_files(void) {
    plog_kept_open(&plog_memory_file, PLOG_MEMORY_PATH);
    plog_kept_open(&plog_maps_file, PLOG_MAPS_PATH);
}

const char *plog_unwind_start(void) {
    char byte;
    if (!plog_processor_is_supported())
        return "it is written for x86-64 and AArch64 only";
    plog_unwind_keep_files();
    if (!plog_kept_is_open(&plog_maps_file) || !plog_memory_read((uintptr_t)&cache, &byte, sizeof byte))
        return "this process cannot read " PLOG_MEMORY_PATH " and " PLOG_MAPS_PATH;
    return PLOG_MAP_ONCE(cache) && plog_objects_start() ? NULL : "memory ran out";
}

void plog_unwind_stop(void) {
    plog_kept_close(&plog_memory_file);
    plog_kept_close(&plog_maps_file);
}

static const struct plog_object *object_at(struct plog_walk *walk, uintptr_t pc) {
    for (int at = 0; at < walk->recent_count; at++)
        if (pc >= walk->recent[at]->code_start && pc < walk->recent[at]->code_end)
            return walk->recent[at];
    const struct plog_object *object = plog_object_lately_at(pc, &walk->tables, walk->now);
    if (object && walk->recent_count < PLOG_RECENT_OBJECTS)
        walk->recent[walk->recent_count++] = object;
    return object;
}

static uint64_t check_of(uint64_t key, const union site *site) {
    return plog_hash_pair(key, plog_hash_bytes(site->words, sizeof site->words));
}

static bool recall(uint64_t key, union site *site) {
    const struct cached_site *cached = &(*cache)[key % CACHED_RULES];
    for (int at = 0; at < PLOG_COUNT_OF(site->words); at++)
        site->words[at] = PLOG_LOAD(cached->words[at]);
    return PLOG_LOAD(cached->check) == check_of(key, site);
}

static void remember(uint64_t key, const union site *site) {
    struct cached_site *cached = &(*cache)[key % CACHED_RULES];
    for (int at = 0; at < PLOG_COUNT_OF(site->words); at++)
        PLOG_STORE(cached->words[at], site->words[at]);
    PLOG_STORE(cached->check, check_of(key, site));
}

/* A site is kept under its block of code, which spares a loop a search for each of its instructions. It is also kept
 * under its own address, because a block may hold several. */
static union site site_at(struct plog_walk *walk, const struct plog_object *object, uintptr_t pc) {
    uintptr_t block = pc - pc % BLOCK_BYTES, valid[2] = {pc, pc};
    uint64_t block_key = plog_hash_pair(~object->fingerprint, block - object->bias);
    uint64_t own_key = plog_hash_pair(object->fingerprint, pc - object->bias);
    union site site;
    if ((recall(block_key, &site) && pc >= block + site.first && pc <= block + site.last) || recall(own_key, &site))
        return site;

    struct plog_frame_entry entry;
    bool is_found = plog_entries_find(&walk->tables, &object->index, pc, &entry);
    site.rule =
        is_found ? plog_frame_rule_at(&entry, pc, valid) : (struct plog_frame_rule){.cfa.base = PLOG_BASE_UNKNOWN};
    site.function = (uint32_t)((entry.start > object->code_start ? entry.start : object->code_start) - object->bias);
    site.is_signal_frame = is_found && entry.is_signal_frame;
    site.first = (uint8_t)(valid[0] > block ? valid[0] - block : 0);
    site.last = (uint8_t)(valid[1] - block < BLOCK_BYTES ? valid[1] - block : BLOCK_BYTES - 1);
    remember(block_key, &site);
    remember(own_key, &site);
    return site;
}

/* What lies above the stack pointer in the first stack needs no system call. */
static bool read_stack(struct plog_walk *walk, uintptr_t address, uint64_t *word) {
    if (address < walk->mapped_start || address >= walk->mapped_end || address % sizeof *word != 0)
        return plog_window_read(&walk->stack, address, sizeof *word, word);
    *word = plog_memory_word(address);
    return true;
}

static void keep_word(struct plog_walk *walk, struct plog_stack_word word) {
    if (walk->keeps_words && word.address && walk->word_count < PLOG_MAX_WORDS)
        walk->words[walk->word_count++] = word;
}

/* `word` is set if the value was read from the stack. */
static bool fetch(struct plog_walk *walk, struct plog_saved_value saved, uint64_t cfa, uint64_t *value,
                  struct plog_stack_word *word) {
    if (saved.base != PLOG_BASE_CFA && !plog_register_is_known(&walk->registers, saved.base))
        return false;
    *value = (saved.base == PLOG_BASE_CFA ? cfa : walk->registers.values[saved.base]) + (uint64_t)saved.offset;
    uintptr_t address = *value;
    if (saved.is_stored && !read_stack(walk, address, value))
        return false;
    if (saved.is_stored)
        *word = (struct plog_stack_word){address, *value};
    *value += (uint64_t)saved.addend;
    return true;
}

/* After a search on AArch64 only the frame pointer is known. It points at the caller's saved one. */
static bool find_cfa(struct plog_walk *walk, const struct plog_frame_rule *rule, uint64_t *cfa) {
    const struct plog_registers *registers = &walk->registers;
    struct plog_stack_word word = {0};
    bool lacks_base = rule->cfa.base == PLOG_STACK_POINTER && !plog_register_is_known(registers, PLOG_STACK_POINTER);
    /* Elsewhere that register may hold anything, so it says nothing of the stack. */
    if (lacks_base || rule->cfa.base == PLOG_FRAME_POINTER)
        keep_word(walk, walk->frame_pointer);
    if (!lacks_base) {
        bool is_found = fetch(walk, rule->cfa, 0, cfa, &word);
        keep_word(walk, word);
        return is_found;
    }
    *cfa = registers->values[PLOG_FRAME_POINTER] - (uint64_t)rule->frame_pointer.offset;
    return plog_register_is_known(registers, PLOG_FRAME_POINTER) && rule->frame_pointer.base == PLOG_BASE_CFA;
}

/* Moves the registers to the caller's frame. If it cannot, it leaves them as they are. */
static bool step(struct plog_walk *walk, const union site *site) {
    struct plog_registers *registers = &walk->registers;
    uint64_t cfa, return_address, frame_pointer;
    struct plog_stack_word word = {0};
    if (!find_cfa(walk, &site->rule, &cfa) || !fetch(walk, site->rule.return_address, cfa, &return_address, &word) ||
        (cfa < registers->values[PLOG_STACK_POINTER] && !site->is_signal_frame))
        return false;
    keep_word(walk, word);
    bool has_frame_pointer = fetch(walk, site->rule.frame_pointer, cfa, &frame_pointer, &walk->frame_pointer);
    /* A call may be its function's last instruction, so the address after it may belong to the next function. */
    registers->pc = plog_processor_plain_address(return_address) - !site->is_signal_frame;
    registers->known = 0;
    plog_register_set(registers, PLOG_STACK_POINTER, cfa);
    if (has_frame_pointer)
        plog_register_set(registers, PLOG_FRAME_POINTER, frame_pointer);
    return true;
}

static void add_frame(struct plog_walk *walk, struct plog_frame frame) {
    const struct plog_frame *callee = walk->count > 0 ? &walk->frames[walk->count - 1] : NULL;
    if (!callee || callee->object != frame.object || callee->function != frame.function)
        walk->frames[walk->count++] = frame;
}

/* Adds frames for as long as the tables lead on. Returns true at the start of the thread, which has no caller. */
static bool follow_tables(struct plog_walk *walk, bool may_refresh, int most) {
    while (walk->count < most && walk->word_count < PLOG_MAX_WORDS && walk->steps++ < MAX_STEPS) {
        uintptr_t pc = walk->registers.pc;
        const struct plog_object *object = object_at(walk, pc);
        if (!object && may_refresh && plog_objects_refresh())
            object = object_at(walk, pc);
        if (!object) {
            add_frame(walk, (struct plog_frame){.object = PLOG_NO_OBJECT});
            return false;
        }
        walk->sound_words = walk->word_count;
        union site site = site_at(walk, object, pc);
        add_frame(walk, (struct plog_frame){object->number, (uint32_t)(pc - object->bias), site.function});
        if (site.rule.return_address.base == PLOG_BASE_UNDEFINED)
            return true;
        if (!step(walk, &site))
            return false;
    }
    return false;
}

/* Where the tables gave out: in assembly or generated code, or for want of a register of a blocked thread. */
struct dead_end {
    uintptr_t function, pc, stack_pointer;
    int count;
};

/* A stack also holds the return addresses of calls that are long over. With `is_strict`, those that are known not to
 * lead to the dead end are passed over. */
static bool may_return_to(const struct dead_end *end, uintptr_t address, bool is_strict) {
    uintptr_t callee;
    if (!plog_processor_follows_call(address, &callee))
        return false;
    return !is_strict || !callee || (callee >= end->function && callee <= end->pc);
}

/* A function that keeps a frame pointer saves its caller's just below the return address. */
static bool completes_from(struct plog_walk *walk, uintptr_t slot, uintptr_t address) {
    uint64_t below = 0;
    read_stack(walk, slot - sizeof below, &below);
    walk->registers.pc = address - 1;
    walk->registers.known = 0;
    plog_register_set(&walk->registers, PLOG_FRAME_POINTER, below);
    walk->registers.values[PLOG_STACK_POINTER] = slot;
    if (PLOG_CALL_PUSHES)
        plog_register_set(&walk->registers, PLOG_STACK_POINTER, slot + sizeof below);
    return follow_tables(walk, false, PLOG_MAX_FRAMES);
}

/* Searches the stack for a return address from which the tables lead all the way to the start of the thread. */
static bool search(struct plog_walk *walk, const struct dead_end *end, bool is_strict) {
    int candidates = 0;
    for (uintptr_t offset = 0; offset < SEARCHED_BYTES && candidates < MAX_CANDIDATES; offset += sizeof offset) {
        uint64_t word;
        if (!read_stack(walk, end->stack_pointer + offset, &word))
            break;
        uintptr_t address = plog_processor_plain_address(word);
        if (address < PLOG_WINDOW_BYTES || address >> 48 || !object_at(walk, address))
            continue;
        candidates++;
        if (may_return_to(end, address, is_strict) && completes_from(walk, end->stack_pointer + offset, address))
            return true;
        walk->count = end->count;
    }
    return false;
}

static void begin_walk(struct plog_walk *walk, bool keeps_words) {
    walk->count = walk->recent_count = walk->steps = walk->word_count = walk->sound_words = 0;
    walk->keeps_words = keeps_words;
    walk->frame_pointer.address = 0;
    walk->stack.start = walk->tables.start = 0;
    walk->now = plog_clock_monotonic();
    walk->mapped_start = walk->registers.values[PLOG_STACK_POINTER];
    walk->mapped_end = plog_first_stack_end(walk->mapped_start);
}

void plog_unwind_callers(struct plog_walk *walk, const void *inside, const void *frame, int most) {
    walk->registers = (struct plog_registers){.pc = (uintptr_t)inside - 1};
    walk->registers.values[PLOG_STACK_POINTER] = (uintptr_t)frame;
    plog_register_set(&walk->registers, PLOG_FRAME_POINTER, (uintptr_t)frame);
    begin_walk(walk, true);
    walk->is_complete = follow_tables(walk, true, most);
    walk->word_count = walk->sound_words;
}

void plog_unwind(struct plog_walk *walk) {
    begin_walk(walk, false);
    walk->is_complete = follow_tables(walk, true, PLOG_MAX_FRAMES);
    if (walk->is_complete || walk->count == PLOG_MAX_FRAMES)
        return;
    const struct plog_frame *last = &walk->frames[walk->count - 1];
    uintptr_t pc = walk->registers.pc;
    struct dead_end end = {pc - (last->address - last->function), pc, walk->registers.values[PLOG_STACK_POINTER],
                           walk->count};
    walk->is_complete = search(walk, &end, true) || search(walk, &end, false);
}
