#include "collect/timeline/buffers.h"

#include "base/guard.h"
#include "base/lock.h"
#include "collect/counters/counters.h"
#include "collect/timeline/file.h"
#include "collect/timeline/pending.h"
#include "event/listeners.h"
#include "runtime/run.h"
#include "schema/standard_names.h"

#include <math.h>

/* Once a trace buffer is within SLACK bytes of full, it is spilled to the file after the next end. A spill thus seldom
 * falls inside a short call. */
enum { BUFFER_BYTES = 1 << 20, SLACK = 1 << 15, LONGEST_RECORD = PLOG_RECORD_SIZED_HEAD + PLOG_LONGEST_PAYLOAD };

struct buffer {
    struct plog_attachment attachment;
    struct plog_thread *thread;
    bool is_paused;
    int instruction_metric;
    int64_t next_spill; /* A reading of the run's clock. */
    /* The timeline's lock guards these. */
    unsigned run;
    size_t written;
    struct buffer *next;
    char bytes[BUFFER_BYTES];
};

/* Guarded by the timeline's lock. */
static struct {
    struct buffer *first;
    unsigned run; /* Incremented at each start and stop. A buffer whose `run` differs is not in the list. */
    bool running;
    double period;
    int instruction_metric;
} buffers;

/* The caller holds the timeline's lock. */
static int write_out(struct buffer *buffer) {
    size_t first = buffer->written;
    buffer->written = (size_t)(PLOG_ACQUIRE(buffer->thread->trace.next) - buffer->bytes);
    if (buffer->run != buffers.run || buffer->written == first)
        return 0;
    return plog_timeline_file_add(buffer->thread->is_main ? 0 : buffer->thread->number + 1, buffer->bytes + first,
                                  buffer->written - first);
}

static void append(struct buffer *buffer, struct plog_record record) {
    struct plog_trace_buffer *trace = &buffer->thread->trace;
    record.ticks = record.ticks ? record.ticks : PLOG_LOAD(buffer->thread->latest_reading);
    PLOG_RELEASE(trace->next, plog_record_put(PLOG_LOAD(trace->next), &record));
}

/* The caller holds the timeline's lock. */
static void rewind_buffer(struct buffer *buffer) {
    buffer->written = 0;
    buffer->next_spill = PLOG_LOAD(buffer->thread->latest_reading) + (int64_t)(buffers.period * plog_clock_rate());
    PLOG_STORE(buffer->thread->trace.next, buffer->bytes);
}

static void spill(struct buffer *buffer) {
    struct plog_guard guard;
    uint64_t start = plog_clock_monotonic();
    plog_guard_enter(&guard);
    plog_lock(&plog_timeline_lock);
    int error = write_out(buffer);
    rewind_buffer(buffer);
    plog_unlock(&plog_timeline_lock);
    plog_timeline_file_complain(error);
    plog_guard_leave(&guard);
    PLOG_OWNER_ADD(buffer->thread->listening_nanoseconds, plog_clock_monotonic() - start);
    int64_t end = plog_clock_ticks();
    append(buffer, (struct plog_record){PLOG_RECORD_SPILL, 0, 0, &end, sizeof end});
}

/* Appends a record, and spills the buffer if needed, so that there is always room for one more record. */
static void put(struct buffer *buffer, struct plog_record record, bool is_good_moment) {
    const struct plog_thread *thread = buffer->thread;
    append(buffer, record);
    bool is_due =
        !plog_trace_buffer_has_room(&thread->trace) || PLOG_LOAD(thread->latest_reading) >= buffer->next_spill;
    if ((is_due && is_good_moment) || PLOG_LOAD(thread->trace.next) > buffer->bytes + BUFFER_BYTES - LONGEST_RECORD)
        spill(buffer);
}

static void stop_on_thread(void *attachment) {
    struct buffer *buffer = attachment;
    struct plog_guard guard;
    if (!buffer->thread->is_main)
        append(buffer, (struct plog_record){.type = PLOG_RECORD_THREAD_END});
    plog_guard_enter(&guard);
    plog_lock(&plog_timeline_lock);
    int error = write_out(buffer);
    for (struct buffer **link = &buffers.first; *link; link = &(*link)->next)
        if (*link == buffer) {
            *link = buffer->next;
            break;
        }
    PLOG_STORE(buffer->thread->trace.next, NULL);
    buffer->thread->trace.limit = NULL;
    plog_unlock(&plog_timeline_lock);
    plog_timeline_file_complain(error);
    plog_guard_leave(&guard);
}

static void start_on_thread(void *attachment, struct plog_thread *thread) {
    struct buffer *buffer = attachment;
    struct plog_guard guard;
    buffer->thread = thread;
    thread->trace.limit = buffer->bytes + BUFFER_BYTES - SLACK;
    plog_guard_enter(&guard);
    plog_lock(&plog_timeline_lock);
    buffer->instruction_metric = buffers.instruction_metric;
    buffer->run = buffers.run - !buffers.running;
    rewind_buffer(buffer);
    if (buffers.running) {
        buffer->next = buffers.first;
        buffers.first = buffer;
    }
    plog_unlock(&plog_timeline_lock);
    plog_guard_leave(&guard);
    if (thread->is_main)
        append(buffer, (struct plog_record){.type = PLOG_RECORD_PUSH, .id = PLOG_STAGE_MAIN, .ticks = 1});
}

static struct buffer *buffer_of(struct plog_thread *thread) {
    static const struct plog_attachment_type type = {sizeof(struct buffer), start_on_thread, stop_on_thread};
    return plog_thread_attachment(thread, &type);
}

static void put_instructions(struct buffer *buffer) {
    if (buffer->instruction_metric < 0)
        return;
    int64_t count = (int64_t)buffer->thread->declared[buffer->instruction_metric];
    put(buffer, (struct plog_record){PLOG_RECORD_INSTRUCTIONS, 0, 0, &count, sizeof count}, false);
}

static void put_edge(struct plog_thread *thread, const struct plog_node *node, bool opens) {
    struct buffer *buffer = buffer_of(thread);
    if (!buffer)
        return;
    enum plog_record_type type = opens ? PLOG_RECORD_BEGIN : PLOG_RECORD_END;
    if (plog_node_type(node) == PLOG_NODE_STAGE)
        type = opens ? PLOG_RECORD_PUSH : PLOG_RECORD_POP;
    if (node->is_mpi_call || (buffer->instruction_metric >= 0 && plog_is_sync_name(node->name)))
        put_instructions(buffer);
    put(buffer, (struct plog_record){.type = type, .id = plog_node_id(node)}, !opens);
}

static void opened(struct plog_thread *thread, struct plog_node *node, int64_t now) {
    (void)now;
    put_edge(thread, node, true);
}

static void closed(struct plog_thread *thread, struct plog_node *node, int64_t now) {
    (void)now;
    put_edge(thread, node, false);
}

static void catch_up(struct plog_thread *thread) {
    struct buffer *buffer = buffer_of(thread);
    if (!buffer)
        return;
    put_instructions(buffer);
    if (buffer->is_paused == plog_thread_is_frozen(thread))
        return;
    buffer->is_paused = !buffer->is_paused;
    put(buffer, (struct plog_record){.type = buffer->is_paused ? PLOG_RECORD_PAUSE : PLOG_RECORD_RESUME},
        buffer->is_paused);
}

static void noted(struct plog_thread *thread, const struct plog_record *record) {
    struct buffer *buffer = buffer_of(thread);
    if (buffer)
        put(buffer, *record, record->type == PLOG_RECORD_STEP_END || record->type == PLOG_RECORD_MARK);
}

static void defined(const struct plog_record *record) {
    struct plog_guard guard;
    plog_guard_enter(&guard);
    plog_lock(&plog_timeline_lock);
    int error = plog_timeline_file_define(record);
    plog_unlock(&plog_timeline_lock);
    plog_timeline_file_complain(error);
    plog_guard_leave(&guard);
}

void plog_trace_buffers_start(void) {
    static const struct plog_listener listener = {opened, closed, catch_up, .noted = noted, .defined = defined};
    /* In seconds. A longer period might overflow when converted to ticks. */
    const double longest_period = 1e6;
    plog_lock(&plog_timeline_lock);
    buffers.run++;
    buffers.running = true;
    buffers.period = fmin(plog_run_period(), longest_period);
    buffers.instruction_metric = plog_counting_instructions();
    plog_unlock(&plog_timeline_lock);
    plog_listeners_add(&listener);
}

static int flush(int64_t reading, bool stops) {
    int error = 0;
    plog_lock(&plog_timeline_lock);
    for (struct buffer *buffer = buffers.first; buffer; buffer = buffer->next)
        error = plog_first_error(error, write_out(buffer));
    if (buffers.running) {
        error = plog_first_error(error, plog_timeline_file_define(&(struct plog_record){
                                            .type = stops ? PLOG_RECORD_FINISH : PLOG_RECORD_FLUSH, .ticks = reading}));
        error = plog_first_error(error, plog_timeline_file_add(0, NULL, 0));
    }
    if (stops) {
        buffers.first = NULL;
        buffers.running = false;
        buffers.run++;
    }
    plog_unlock(&plog_timeline_lock);
    return error;
}

void plog_trace_buffers_flush(int64_t reading) {
    plog_timeline_define_pending(reading);
    plog_timeline_file_complain(flush(reading, false));
}

void plog_trace_buffers_rescue(int64_t reading) {
    (void)flush(reading, false);
}

void plog_trace_buffers_stop(int64_t reading, bool is_discarded) {
    if (!is_discarded && plog_run.ending == PLOG_BY_SIGNAL)
        plog_timeline_define_pending(reading);
    plog_timeline_file_complain(flush(reading, true));
}
