#include "trace/scan.h"

#include "base/files.h"
#include "base/text.h"
#include "schema/timeline_block.h"
#include "schema/trace_buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static const int64_t latest_ticks = INT64_C(1) << 62;

size_t plog_record_take(const char *bytes, size_t size, struct plog_record *record) {
    uint32_t tag;
    if (size < PLOG_RECORD_HEAD)
        return 0;
    memcpy(&tag, bytes, sizeof tag);
    *record = (struct plog_record){.type = (enum plog_record_type)(tag >> PLOG_RECORD_ID_BITS),
                                   .id = (int)(tag & ((1U << PLOG_RECORD_ID_BITS) - 1))};
    memcpy(&record->ticks, bytes + sizeof tag, sizeof record->ticks);
    if ((int)record->type >= PLOG_FIRST_SIZED_RECORD) {
        if (size < PLOG_RECORD_SIZED_HEAD)
            return 0;
        memcpy(&record->size, bytes + PLOG_RECORD_HEAD, sizeof record->size);
        record->payload = bytes + PLOG_RECORD_SIZED_HEAD;
    }
    return plog_record_size(record) <= size ? plog_record_size(record) : 0;
}

static bool is_amount(int64_t amount) {
    return amount >= 0 && amount < latest_ticks;
}

static bool holds_amounts(const struct plog_record *record, size_t first, size_t count) {
    bool good = true;
    for (size_t at = first; at < first + count; at++) {
        int64_t amount;
        memcpy(&amount, (const char *)record->payload + at * sizeof amount, sizeof amount);
        good &= is_amount(amount);
    }
    return good;
}

bool plog_record_is_sound(const struct plog_timeline_rank *rank, const struct plog_record *record) {
    if (!is_amount(record->ticks) || record->size > PLOG_LONGEST_PAYLOAD)
        return false;
    switch (record->type) {
    case PLOG_RECORD_BEGIN:
    case PLOG_RECORD_END:
    case PLOG_RECORD_MARK:
        return record->id < rank->events.count;
    case PLOG_RECORD_PUSH:
    case PLOG_RECORD_POP:
        return record->id < rank->stages.count;
    case PLOG_RECORD_STEP_BEGIN:
        return record->size == sizeof(int64_t);
    case PLOG_RECORD_CALLS:
        return record->id < rank->events.count && record->size == sizeof(int64_t);
    case PLOG_RECORD_LATE_END:
        return record->id < rank->events.count && record->size == sizeof(int64_t) && holds_amounts(record, 0, 1);
    case PLOG_RECORD_SPILL:
    case PLOG_RECORD_INSTRUCTIONS:
        return record->size == sizeof(int64_t) && holds_amounts(record, 0, 1);
    case PLOG_RECORD_PARTS:
        return record->size % sizeof(struct plog_part) == 0 && holds_amounts(record, 0, record->size / sizeof(int64_t));
    case PLOG_RECORD_SEND:
    case PLOG_RECORD_RECEIVE:
    case PLOG_RECORD_COLLECTIVE:
    case PLOG_RECORD_START:
    case PLOG_RECORD_DONE:
    case PLOG_RECORD_MATCH:
        return record->size == sizeof(struct plog_note) && record->id >> PLOG_NOTE_OPERATION_SHIFT < PLOG_OPERATIONS &&
               holds_amounts(record, offsetof(struct plog_note, sent) / sizeof(int64_t), 2);
    default:
        /* A record type that a later version adds is skipped. The file format keeps the numbers below RUN for threads.
         */
        return record->type < PLOG_RECORD_RUN;
    }
}

/* The functions below return false for a damaged record, or after a failure. */

static int intern(struct plog_timeline *timeline, struct plog_names *names, const char *start, const char *text) {
    struct plog_buffer repaired = {0};
    plog_buffer_add_text(&repaired, start);
    plog_text_add_repaired(&repaired, text);
    int id = repaired.failed ? -1 : plog_names_intern(names, repaired.bytes);
    plog_buffer_free(&repaired);
    plog_timeline_needs(timeline, id >= 0);
    return id;
}

static const char *take_label(struct plog_timeline *timeline, struct plog_reader *reader) {
    int id = intern(timeline, &timeline->labels, "", plog_reader_word(reader));
    return id < 0 ? "" : plog_names_text(&timeline->labels, id);
}

static bool take_run(struct plog_timeline *timeline, struct plog_timeline_rank *rank,
                     const struct plog_record *record) {
    const double latest_date = 9e9;
    struct plog_reader reader = {record->payload, record->size, false};
    struct plog_run_head head;
    PLOG_UNPACK(&reader, head);
    const char *run = take_label(timeline, &reader);
    const char *program = take_label(timeline, &reader);
    const char *host = take_label(timeline, &reader);
    if (reader.failed || head.rank < 0 || head.rank >= head.world_size || head.world_size > PLOG_MAX_TRACED_RANKS ||
        head.ranks < 1 || head.ranks > head.world_size || !(head.date >= 0 && head.date < latest_date))
        return false;
    rank->has_head = true;
    rank->head = head;
    rank->run = run;
    rank->program = program;
    rank->host = host;
    return true;
}

static bool take_name(struct plog_timeline *timeline, struct plog_ids *ids, enum plog_name_kind kind,
                      const struct plog_record *record) {
    char text[4096];
    int id = record->id & ~PLOG_NAME_IS_MPI;
    if (id > ids->count || record->size >= sizeof text ||
        !plog_timeline_needs(timeline, PLOG_RESERVE(ids->items, ids->capacity, id + 1)))
        return false;
    memcpy(text, record->payload, record->size);
    text[record->size] = '\0';
    int name = intern(timeline, &timeline->names, (const char[]){(char)kind, '\0'}, text);
    if (name < 0)
        return false;
    ids->items[id] = name;
    ids->count += id == ids->count;
    timeline->has_mpi_calls |= kind == PLOG_NAME_MPI;
    return true;
}

static bool take_rate(struct plog_timeline_rank *rank, const struct plog_record *record) {
    double rate = 0;
    if (record->size == sizeof rate)
        memcpy(&rate, record->payload, sizeof rate);
    bool good = rate >= 1e3 && rate <= 1e12;
    rank->rate = good ? rate : rank->rate;
    return good;
}

static bool take_alignment(struct plog_timeline_rank *rank, const struct plog_record *record) {
    if (record->size != sizeof rank->last_alignment)
        return false;
    memcpy(&rank->last_alignment, record->payload, record->size);
    rank->first_alignment = rank->has_alignment ? rank->first_alignment : rank->last_alignment;
    rank->has_alignment = true;
    return true;
}

static bool take_definition(struct plog_timeline *timeline, struct plog_timeline_rank *rank,
                            const struct plog_record *record) {
    switch (record->type) {
    case PLOG_RECORD_RUN:
        return take_run(timeline, rank, record);
    case PLOG_RECORD_EVENT_NAME:
        return take_name(timeline, &rank->events, record->id & PLOG_NAME_IS_MPI ? PLOG_NAME_MPI : PLOG_NAME_EVENT,
                         record);
    case PLOG_RECORD_STAGE_NAME:
        return take_name(timeline, &rank->stages, PLOG_NAME_STAGE, record);
    case PLOG_RECORD_RATE:
        return take_rate(rank, record);
    case PLOG_RECORD_ALIGNMENT:
        return take_alignment(rank, record);
    case PLOG_RECORD_COMM:
        return plog_comm_is_sound(record) && plog_timeline_needs(timeline, plog_comms_define(&timeline->comms, record));
    case PLOG_RECORD_FINISH:
    case PLOG_RECORD_FLUSH:
        rank->is_finished |= record->type == PLOG_RECORD_FINISH;
        rank->whole_until = record->ticks;
        return true;
    case PLOG_RECORD_PENDING:
        rank->pending.size = 0;
        rank->pending_ticks = record->ticks;
        rank->was_stuck = record->id & 1;
        plog_buffer_add(&rank->pending, record->payload, record->size);
        return plog_timeline_needs(timeline, !rank->pending.failed);
    default:
        /* A definition that a later version adds is skipped. */
        return record->type > PLOG_RECORD_PENDING;
    }
}

static bool take_block(struct plog_timeline *timeline, struct plog_timeline_rank *rank, int thread,
                       const struct plog_buffer *block) {
    int64_t last_ticks = rank->last_ticks;
    for (size_t at = 0, size; at < block->size; at += size) {
        struct plog_record record;
        size = plog_record_take(block->bytes + at, block->size - at, &record);
        if (!size || !is_amount(record.ticks) ||
            !(thread == PLOG_DEFINITIONS ? take_definition(timeline, rank, &record)
                                         : plog_record_is_sound(rank, &record)))
            return false;
        last_ticks = record.ticks > last_ticks ? record.ticks : last_ticks;
    }
    rank->last_ticks = last_ticks;
    const struct plog_block_place place = {thread, rank->good_size};
    if (thread > 0)
        PLOG_PACK(&rank->worker_blocks, place);
    return plog_timeline_needs(timeline, !rank->worker_blocks.failed);
}

static enum plog_file_state scan_block(struct plog_timeline *timeline, struct plog_timeline_rank *rank, int descriptor,
                                       struct plog_buffer *block) {
    struct plog_block_head head;
    int64_t start = rank->good_size + (int64_t)sizeof head;
    if (start > rank->file_size)
        return PLOG_FILE_CUT;
    if (!plog_read_at(descriptor, &head, sizeof head, rank->good_size) || head.size > PLOG_LARGEST_BLOCK ||
        head.thread < PLOG_DEFINITIONS)
        return PLOG_FILE_DAMAGED;
    if (start + head.size > rank->file_size)
        return PLOG_FILE_CUT;
    block->size = 0;
    if (!plog_timeline_needs(timeline, plog_buffer_extend(block, head.size)) ||
        !plog_read_at(descriptor, block->bytes, head.size, start) ||
        plog_block_head(rank->good_size, head.thread, block->bytes, head.size).sum != head.sum ||
        !take_block(timeline, rank, head.thread, block))
        return PLOG_FILE_DAMAGED;
    rank->good_size = start + head.size;
    return PLOG_FILE_WHOLE;
}

static void scan_blocks(struct plog_timeline *timeline, struct plog_timeline_rank *rank, int descriptor) {
    struct plog_timeline_head head;
    struct plog_buffer block = {0};
    if (!plog_read_at(descriptor, &head, sizeof head, 0))
        rank->state = PLOG_FILE_CUT;
    else if (memcmp(head.magic, (const char[])PLOG_TIMELINE_MAGIC, sizeof head.magic) != 0 || head.version < 1)
        rank->state = PLOG_FILE_DAMAGED;
    else if (head.version > PLOG_TIMELINE_VERSION)
        plog_timeline_fail(
            timeline, "%s is of version %llu, and this plogperf reads up to %d: it is damaged, or needs a newer PLog",
            rank->path, (unsigned long long)head.version, PLOG_TIMELINE_VERSION);
    else
        rank->good_size = sizeof head;
    while (rank->good_size > 0 && rank->good_size < rank->file_size && rank->state == PLOG_FILE_WHOLE)
        rank->state = scan_block(timeline, rank, descriptor, &block);
    plog_buffer_free(&block);
}

static int compare_places(const void *first, const void *second) {
    const struct plog_block_place *one = first, *other = second;
    if (one->thread != other->thread)
        return one->thread > other->thread ? 1 : -1;
    return (one->offset > other->offset) - (one->offset < other->offset);
}

static void add_thread(struct plog_timeline *timeline, struct plog_ids *threads, int thread) {
    if (threads->count > 0 && threads->items[threads->count - 1] == thread)
        return;
    if (plog_timeline_needs(timeline, PLOG_RESERVE(threads->items, threads->capacity, threads->count + 1)))
        threads->items[threads->count++] = thread;
}

static void list_threads(struct plog_timeline *timeline, struct plog_timeline_rank *rank) {
    plog_buffer_sort_unique(&rank->worker_blocks, sizeof(struct plog_block_place), compare_places);
    const struct plog_block_place *places = (const void *)rank->worker_blocks.bytes;
    add_thread(timeline, &rank->threads, 0);
    for (size_t at = 0; at < rank->worker_blocks.size / sizeof *places; at++)
        add_thread(timeline, &rank->threads, places[at].thread);
}

/* Later records outdate what was pending, unless they only poll for it. */
static void settle_pending(struct plog_timeline *timeline, struct plog_timeline_rank *rank) {
    if (rank->pending_ticks != rank->whole_until || (rank->last_ticks > rank->whole_until && !rank->was_stuck))
        rank->pending.size = 0;
    if (rank->pending.size > 0)
        rank->pending_name = intern(timeline, &timeline->names, (const char[]){PLOG_NAME_EVENT, '\0'}, "Pending");
}

int64_t plog_worker_block_from(const struct plog_timeline_rank *rank, struct plog_block_place from) {
    const struct plog_block_place *places = (const void *)rank->worker_blocks.bytes;
    size_t count = rank->worker_blocks.size / sizeof from, low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (compare_places(&places[middle], &from) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && places[low].thread == from.thread ? places[low].offset : rank->good_size;
}

bool plog_timeline_scan(struct plog_timeline *timeline, struct plog_timeline_rank *rank) {
    struct stat status;
    int descriptor = open(rank->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return plog_timeline_fail(timeline, "cannot read %s: %s", rank->path, strerror(errno));
    rank->rate = 1e9;
    rank->last_ticks = 1;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        plog_timeline_fail(timeline, "%s is not a file", rank->path);
    } else {
        rank->file_size = status.st_size;
        scan_blocks(timeline, rank, descriptor);
        list_threads(timeline, rank);
        settle_pending(timeline, rank);
    }
    close(descriptor);
    return !plog_timeline_has_failed(timeline);
}
