/** @file
 * Declares PLog's calls. This header is valid C99 and C++11, and does not need mpi.h.
 */
/** @mainpage
 * PLog provides stage and event logging for simulation codes. Include `<plog/plog.h>` and link `plogperf`. The calls
 * are grouped by topic: @ref plogperf_run, @ref plogperf_stages, @ref plogperf_events, @ref plogperf_work,
 * @ref plogperf_classes, @ref plogperf_steps, @ref plogperf_gpus, @ref plogperf_timelines, @ref plogperf_viewers,
 * @ref plogperf_mpi and @ref plogperf_cxx. They share @ref plogperf_types.
 *
 * - A collective call must be made by every rank of the run's communicator. Other calls are local to their rank.
 * - A misused call returns its error and prints one warning. The other measurements stay correct.
 * - Before PLogInitialize(), after PLogFinalize() and under `-log_disable`, registration works, and recording calls
 *   succeed and do nothing.
 * - PLog copies the strings that it is given, and shortens a name of over 1,024 bytes. Times are in seconds.
 * - If `PLOG_COMPILE_OUT` is defined, every call becomes an inline function that sets its outputs to zero and
 *   succeeds, and the program needs no library.
 */
#ifndef PLOGPERF_PLOG_H
#define PLOGPERF_PLOG_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/** @addtogroup plogperf_types
 * @{ */
#define PLOG_VERSION_MAJOR 0 /**< The major version of this header. */
#define PLOG_VERSION_MINOR 2 /**< The minor version of this header. */
#define PLOG_VERSION_PATCH 0 /**< The patch level of this header. */
/** @} */

/* Calling through the global offset table, not the PLT, saves a jump on every begin and end. */
#if defined(__has_attribute)
#if __has_attribute(noplt)
#define PLOG_API __attribute__((visibility("default"), noplt))
#elif __has_attribute(visibility)
#define PLOG_API __attribute__((visibility("default")))
#endif
#endif
#ifndef PLOG_API
#define PLOG_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** @defgroup plogperf_types Types and constants
 * The handles of stages, events and classes are integers, which stay valid from one run to the next.
 * @{ */

typedef int PLogErr;                       /**< PLOG_SUCCESS or a PLOG_ERR_ constant. */
typedef int PLogStage;                     /**< A phase of the run. */
typedef int PLogEvent;                     /**< A timed operation. 0 is never a valid event. */
typedef int PLogClass;                     /**< A group of events and objects. */
typedef int PLogKind;                      /**< A PLOG_KIND_ constant. */
typedef int PLogMetric;                    /**< A PLOG_METRIC_ constant. */
typedef int64_t PLogSpan;                  /**< A call that may end on any thread. 0 is one that is not recorded. */
typedef struct PLogViewerData *PLogViewer; /**< A list of report formats and their destinations. */

/** A metric over the ranks. Of ranks with the same value, the lowest is given. */
typedef struct PLogStatistic {
    double min;   /**< The smallest value of any rank. */
    double mean;  /**< The mean over the ranks. */
    double max;   /**< The largest value of any rank. */
    int min_rank; /**< The rank that has the smallest value. */
    int max_rank; /**< The rank that has the largest value. */
} PLogStatistic;

/** The error codes that calls return. */
enum {
    PLOG_SUCCESS = 0,               /**< The call succeeded. */
    PLOG_ERR_BAD_ARGUMENT = 1,      /**< A handle, pointer, name or amount is invalid. */
    PLOG_ERR_NOT_FOUND = 2,         /**< A lookup by name found nothing. */
    PLOG_ERR_END_WITHOUT_BEGIN = 3, /**< An end, a resume or a finalize has no matching begin. */
    PLOG_ERR_LEFT_OPEN = 4,         /**< An event, stage or step was never ended. */
    PLOG_ERR_WRONG_THREAD = 5,      /**< Only the thread that initialized PLog may make this call. */
    PLOG_ERR_EMPTY_POP = 6,         /**< Only Main Stage is on the stack. */
    PLOG_ERR_LATE_FINALIZE = 7,     /**< PLogFinalize() was forgotten, or called after MPI_Finalize(). */
    PLOG_ERR_LIMIT = 8,             /**< Memory ran out, or one of PLog's limits was reached. */
    PLOG_ERR_BAD_OPTION = 9,        /**< An option is invalid, or a path cannot be written. */
    PLOG_ERR_WRITE_FAILED = 10,     /**< An output could not be written. */
    PLOG_ERR_DEVICE = 11            /**< There is no GPU, or a GPU timer or a counter failed. */
};

/** The predefined stages, which need no registration. */
enum {
    PLOG_STAGE_MAIN = 0,      /**< The bottom of the stack, named "Main Stage". */
    PLOG_STAGE_STARTUP = 1,   /**< The stage before the time loop, named "Start-up". */
    PLOG_STAGE_TIME_LOOP = 2, /**< The stage of the time steps, named "Time loop". */
    PLOG_STAGE_POST = 3,      /**< The stage after the time loop, named "Post-resolution". */
    PLOG_STAGE_WARMUP = 4,    /**< The stage of the skipped steps, named "Warm-up". */
    PLOG_STAGE_CURRENT = -2,  /**< In a getter, the stage on top of the stack. */
    PLOG_STAGE_ALL = -3       /**< In a getter of a metric, the sum over all stages. */
};

/** The class to give for an event that belongs to none. */
enum { PLOG_CLASS_NONE = 0 };

/** The metrics that getters can read. An event's time and work include those of the events inside it, except for its
 * quantity. A stage's time and work exclude those of the stages pushed above it. */
enum {
    PLOG_METRIC_COUNT = 0,           /**< The calls of an event, or the pushes of a stage. */
    PLOG_METRIC_TIME = 1,            /**< The elapsed time. */
    PLOG_METRIC_SELF = 2,            /**< An event's time as the innermost one, or a stage's time under no event. */
    PLOG_METRIC_FLOPS = 3,           /**< The floating-point operations declared with PLogFlops(). */
    PLOG_METRIC_MESSAGES = 4,        /**< The number of point-to-point sends. */
    PLOG_METRIC_BYTES = 5,           /**< The bytes in those sends. */
    PLOG_METRIC_REDUCTIONS = 6,      /**< The number of reductions, scans and barriers. */
    PLOG_METRIC_QUANTITY = 7,        /**< The event's own quantity, without that of the events inside it. */
    PLOG_METRIC_GPU_TIME = 8,        /**< The time of the GPU timers that have completed. Reading it never waits. */
    PLOG_METRIC_OPEN_TIME = 9,       /**< The time since the innermost open call began, or 0 if none is open. */
    PLOG_METRIC_RECEIVES = 10,       /**< The number of point-to-point receives. */
    PLOG_METRIC_RECEIVED_BYTES = 11, /**< The bytes in those receives. */
    PLOG_METRIC_LAST_STEP = 12       /**< The time in the latest step that has ended and was not skipped. */
};

/** The kinds of event. An event's quantity is its iterations for a solver, and bytes for any kind that moves data. */
enum {
    PLOG_KIND_COMPUTE = 0,        /**< Computation on the host, which is the default. */
    PLOG_KIND_SOLVER = 1,         /**< A linear solve. */
    PLOG_KIND_MESSAGE = 2,        /**< Communication other than a reduction. */
    PLOG_KIND_REDUCTION = 3,      /**< A reduction, scan or barrier. */
    PLOG_KIND_HALO = 4,           /**< A halo exchange. */
    PLOG_KIND_WRITE = 5,          /**< Output to a file. */
    PLOG_KIND_WRITE_PARALLEL = 6, /**< Collective output to a file. */
    PLOG_KIND_BACKUP = 7,         /**< The writing of a checkpoint. */
    PLOG_KIND_GPU_LIBRARY = 8,    /**< A call to a GPU library. */
    PLOG_KIND_GPU_KERNEL = 9,     /**< A GPU kernel. */
    PLOG_KIND_GPU_TO_DEVICE = 10, /**< A copy from the host to a GPU. */
    PLOG_KIND_GPU_TO_HOST = 11,   /**< A copy from a GPU to the host. */
    PLOG_KIND_GPU_ALLOC = 12,     /**< An allocation of GPU memory. */
    PLOG_KIND_READ = 13           /**< Input from a file. */
};

/** @} */

#ifndef PLOG_COMPILE_OUT

/** @defgroup plogperf_run The run
 * These calls start, configure, pause and end a run.
 * @{ */

/** Starts recording, reads PLog's options and removes them from `argv`. Collective if MPI is running; it never
 * starts MPI itself.
 * Both arguments may be null. Calls nest, and each needs its own PLogFinalize(). Recording starts even if the call
 * returns PLOG_ERR_BAD_OPTION.
 * @see PLogFinalize, PLogSetComm */
PLOG_API PLogErr PLogInitialize(int *argc, char ***argv);

/** Stops recording and runs the viewers that the options selected. Collective.
 * Call it before MPI_Finalize(). */
PLOG_API PLogErr PLogFinalize(void);

/** Starts a run unless one is in progress, for a library or a tool that does not own the program's start and end. Not
 * collective.
 * The options come from the environment. The run is reported at MPI_Finalize(), or else at exit, and needs no
 * PLogFinalize(). If it has a viewer, every rank must have called this by then. A run that begins before MPI_Init()
 * learns of MPI from the wrappers, or from a later call of this function, which costs a few nanoseconds. */
PLOG_API PLogErr PLogAttach(void);

/** Sets an option for the current run, or for the next one if none is in progress. Not collective.
 * The name has no `-log_` prefix, and a null value stands for the option given without a value. The command line
 * and the environment take precedence. During a run, only `view`, `per_rank`, `threshold`, `exclude`, `gpu_fence`,
 * `gpu_verbose`, `strict` and `help` can be set, and `skip_steps` until the first step. */
PLOG_API PLogErr PLogSetOption(const char *name, const char *value);

/** Gets the value of an option as text, which stays valid until the process ends. Not collective.
 * A switch gives "1" or "0", and a list has commas between its items. An option that is off gives "". If there is no
 * such option, it returns PLOG_ERR_NOT_FOUND without a warning. */
PLOG_API PLogErr PLogGetOption(const char *name, const char **value);

/** Replaces PLog's clock with a function that returns nanoseconds from any origin. Not collective.
 * Call it before PLogInitialize(). A null function restores the real clock. `context` is passed to `now`, and must
 * stay valid until the report is written. */
PLOG_API PLogErr PLogSetClock(uint64_t (*now)(void *), void *context);

/** Adds a line to the report's header, or replaces the value of an existing key. Not collective.
 * If ranks give different values, the report shows that of the lowest rank. */
PLOG_API PLogErr PLogSetInfo(const char *key, const char *value);

/** Adds to this rank's share of the problem size, such as its number of mesh elements. Not collective. */
PLOG_API PLogErr PLogAddElements(int64_t count);

/** Tells whether PLog is initialized and not disabled. Not collective. */
PLOG_API PLogErr PLogIsActive(bool *active);

/** Gets the monotonic time since PLogInitialize(), in seconds. Not collective.
 * Pauses, resets and `-log_disable` do not affect it. */
PLOG_API PLogErr PLogGetTime(double *seconds);

/** Stops recording on the calling thread, including the events that are open. Not collective.
 * Pauses nest.
 * @see PLogResume */
PLOG_API PLogErr PLogPause(void);

/** Ends one PLogPause(). Not collective. */
PLOG_API PLogErr PLogResume(void);

/** Sets every metric of this rank to zero. Not collective.
 * Stages and events that are open stay open, and are timed from this point. */
PLOG_API PLogErr PLogReset(void);

/** Returns a description of an error code, which is never null. Not collective. */
PLOG_API const char *PLogErrorString(PLogErr error);

/** Returns the version of the library, as "MAJOR.MINOR.PATCH". Not collective. */
PLOG_API const char *PLogVersion(void);

/** @} */

/** @defgroup plogperf_stages Stages
 * A stage is a phase of the run, and stages form a stack. Only the thread that initialized PLog may push, pop, activate
 * or hide them.
 * @{ */

/** Gets the stage with this name, and creates it if it is new. Not collective.
 * Ranks may register different names, in any order. */
PLOG_API PLogErr PLogStageRegister(const char *name, PLogStage *stage);

/** Makes a stage current, and stops charging time to the stage below it. Not collective.
 * @see PLogStagePop */
PLOG_API PLogErr PLogStagePush(PLogStage stage);

/** Leaves the current stage and returns to the one below it. Not collective.
 * Events that are still open in the popped stage are detached: they leave the call tree, but may still be ended. */
PLOG_API PLogErr PLogStagePop(void);

/** Gets the stage on top of the stack, or Warm-up during a skipped step. Not collective. */
PLOG_API PLogErr PLogStageGetCurrent(PLogStage *stage);

/** Looks up a stage by name. Not collective.
 * It tries the exact name first, and then ignores ASCII case. If there is no such stage, it sets `*stage` to -1 and
 * returns PLOG_ERR_NOT_FOUND without a warning. */
PLOG_API PLogErr PLogStageGetId(const char *name, PLogStage *stage);

/** Gets the number of stages, including the predefined ones. Their handles are 0 to `*count - 1`. Not collective. */
PLOG_API PLogErr PLogStageGetCount(int *count);

/** Gets a stage's name, which stays valid until the process ends. Not collective. */
PLOG_API PLogErr PLogStageGetName(PLogStage stage, const char **name);

/** Activates or deactivates a stage. Not collective.
 * While an inactive stage is current, nothing is recorded and the time is reported as paused. */
PLOG_API PLogErr PLogStageSetActive(PLogStage stage, bool active);

/** Tells whether a stage is active. Not collective. */
PLOG_API PLogErr PLogStageGetActive(PLogStage stage, bool *active);

/** Activates or deactivates an event in one stage, from its next begin. Not collective.
 * An event is recorded only if it is active both in the stage and as a whole. */
PLOG_API PLogErr PLogStageSetEventActive(PLogStage stage, PLogEvent event, bool active);

/** Shows or hides a stage in the text reports. Not collective.
 * A hidden stage still counts in their totals. */
PLOG_API PLogErr PLogStageSetVisible(PLogStage stage, bool visible);

/** Tells whether a stage is shown in the text reports. Not collective. */
PLOG_API PLogErr PLogStageGetVisible(PLogStage stage, bool *visible);

/** Gets a metric of a stage on this rank, including time that is still running. Not collective.
 * The stage may be PLOG_STAGE_CURRENT or PLOG_STAGE_ALL. */
PLOG_API PLogErr PLogStageGetMetric(PLogStage stage, PLogMetric metric, double *value);

/** @} */

/** @defgroup plogperf_events Events
 * An event is a timed operation. Any thread may register and record events.
 * @{ */

/** Gets the event with this name, and creates it if it is new. Not collective.
 * An event keeps the first class that it is given. */
PLOG_API PLogErr PLogEventRegister(const char *name, PLogClass event_class, PLogEvent *event);

/** Begins a call of an event, which is charged to the current stage. Not collective.
 * Calls may nest, recurse and overlap.
 * @see PLogEventEnd */
PLOG_API PLogErr PLogEventBegin(PLogEvent event);

/** Ends the event's innermost open call on this thread. Not collective. */
PLOG_API PLogErr PLogEventEnd(PLogEvent event);

/** Ends a call as PLogEventEnd() does, and gives its count and its quantity. Not collective.
 * The call counts as `calls` instead of one, and `calls` may be 0. `quantity` is added to the event's own.
 * An invalid amount is ignored, and the call still ends. */
PLOG_API PLogErr PLogEventEndWith(PLogEvent event, int64_t calls, double quantity);

/** Looks up an event by name. Not collective.
 * It tries the exact name first, and then ignores ASCII case. If there is no such event, it sets `*event` to 0 and
 * returns PLOG_ERR_NOT_FOUND without a warning. */
PLOG_API PLogErr PLogEventGetId(const char *name, PLogEvent *event);

/** Gets the number of events. Their handles are 1 to `*count`. Not collective. */
PLOG_API PLogErr PLogEventGetCount(int *count);

/** Gets an event's class, which may be PLOG_CLASS_NONE. Not collective. */
PLOG_API PLogErr PLogEventGetClass(PLogEvent event, PLogClass *event_class);

/** Gets an event's kind. Not collective. */
PLOG_API PLogErr PLogEventGetKind(PLogEvent event, PLogKind *kind);

/** Gets an event's name, which stays valid until the process ends. Not collective. */
PLOG_API PLogErr PLogEventGetName(PLogEvent event, const char **name);

/** Records an event again after it, or its class, was deactivated. Not collective.
 * It does not undo `-log_exclude`. */
PLOG_API PLogErr PLogEventActivate(PLogEvent event);

/** Stops recording an event in all stages, from its next begin. Not collective.
 * Its time and work are then charged to its parent. */
PLOG_API PLogErr PLogEventDeactivate(PLogEvent event);

/** Deactivates an event until the matching PLogEventDeactivatePop(). Not collective.
 * These calls nest, and PLogEventActivate() does not undo them. */
PLOG_API PLogErr PLogEventDeactivatePush(PLogEvent event);

/** Undoes one PLogEventDeactivatePush(). Not collective. */
PLOG_API PLogErr PLogEventDeactivatePop(PLogEvent event);

/** Suspends the open events and stages, and charges what follows to Main Stage. Not collective.
 * It keeps one-off work, such as a library's lazy start-up, out of the event that happened to cause it. Pauses nest,
 * and only the thread that initialized PLog may make them. What was open cannot be ended before PLogEventsResume(). */
PLOG_API PLogErr PLogEventsPause(void);

/** Ends one PLogEventsPause(). After the last, the suspended events and stages go on. Not collective. */
PLOG_API PLogErr PLogEventsResume(void);

/** Records the degrees of freedom of a field, numbered from 0 to 7, with an event in the current stage. Not collective.
 * A later value replaces an earlier one. */
PLOG_API PLogErr PLogEventSetDof(PLogEvent event, int field, double dof);

/** Records the error of a field, as PLogEventSetDof() does its degrees of freedom. Not collective. */
PLOG_API PLogErr PLogEventSetError(PLogEvent event, int field, double error);

/** Declares what kind of operation an event is. Not collective.
 * The default is PLOG_KIND_COMPUTE, unless the event has the name of one of TRUST's standard counters, in which
 * case it has that counter's kind. */
PLOG_API PLogErr PLogEventSetKind(PLogEvent event, PLogKind kind);

/** Tells whether this thread has begun the event and not yet ended it. Not collective. */
PLOG_API PLogErr PLogEventIsOpen(PLogEvent event, bool *open);

/** Gets a metric of an event in a stage on this rank, including time that is still running. Not collective.
 * The stage may be PLOG_STAGE_CURRENT or PLOG_STAGE_ALL. */
PLOG_API PLogErr PLogEventGetMetric(PLogStage stage, PLogEvent event, PLogMetric metric, double *value);

/** Gets the minimum, mean and maximum of PLogEventGetMetric() over the ranks, on every rank. Collective.
 * A rank that has no such event passes 0, and counts as zero. The wait for the other ranks is reported as the event
 * "PLogEventReduce (sync)". */
PLOG_API PLogErr PLogEventReduce(PLogStage stage, PLogEvent event, PLogMetric metric, PLogStatistic *statistic);

/** Begins a call of an event that may end on any thread, such as a task or a request. Not collective.
 * It adds to the event's count and time in the current stage, but has no self time, work or place in the call tree.
 * The times of spans that overlap are summed.
 * @see PLogSpanEnd */
PLOG_API PLogErr PLogSpanBegin(PLogEvent event, PLogSpan *span);

/** Ends a span. Not collective. */
PLOG_API PLogErr PLogSpanEnd(PLogSpan span);

/** Begins the event with this name, and registers it if it is new. Not collective.
 * @see PLogRegionEnd, PLOG_SCOPE */
PLOG_API PLogErr PLogRegionBegin(const char *name);

/** Ends the event with this name. Not collective. */
PLOG_API PLogErr PLogRegionEnd(const char *name);

/** @} */

/** @defgroup plogperf_work Work
 * These calls declare the work that the program does. Work is charged to the innermost open event, or to the current
 * stage if there is none. A worker thread with no open event charges it to the initializing thread's innermost event.
 * Amounts must be finite and not negative.
 * @{ */

/** Adds floating-point operations. Not collective. */
PLOG_API PLogErr PLogFlops(double flops);

/** Adds to the innermost event's own quantity. Not collective.
 * The event's kind says what the quantity is, such as iterations or bytes. */
PLOG_API PLogErr PLogQuantity(double quantity);

/** Counts one point-to-point send. Not collective.
 * It is ignored under the MPI wrappers, which count sends themselves. */
PLOG_API PLogErr PLogAddSend(double bytes);

/** Counts one point-to-point receive. Not collective.
 * It is ignored under the MPI wrappers, which count receives themselves. */
PLOG_API PLogErr PLogAddReceive(double bytes);

/** Counts one reduction, scan or barrier. Not collective.
 * It is ignored under the MPI wrappers, which count these themselves. */
PLOG_API PLogErr PLogAddReduction(void);

/** @} */

/** @defgroup plogperf_classes Classes
 * A class is a group of events that are switched on and off together, and of objects that are counted together.
 * @{ */

/** Gets the class with this name, and creates it if it is new. Not collective. */
PLOG_API PLogErr PLogClassRegister(const char *name, PLogClass *event_class);

/** Looks up a class by name. Not collective.
 * It tries the exact name first, and then ignores ASCII case. If there is no such class, it sets `*event_class` to
 * -1 and returns PLOG_ERR_NOT_FOUND without a warning. */
PLOG_API PLogErr PLogClassGetId(const char *name, PLogClass *event_class);

/** Gets the number of classes. Their handles are 1 to `*count`. Not collective. */
PLOG_API PLogErr PLogClassGetCount(int *count);

/** Gets a class's name, which stays valid until the process ends. PLOG_CLASS_NONE gives "". Not collective. */
PLOG_API PLogErr PLogClassGetName(PLogClass event_class, const char **name);

/** Gets how many objects of the class this rank has created and destroyed in a stage. Not collective.
 * The stage may be PLOG_STAGE_CURRENT or PLOG_STAGE_ALL. */
PLOG_API PLogErr PLogClassGetObjects(PLogStage stage, PLogClass object_class, int64_t *created, int64_t *destroyed);

/** Activates every event of the class. Not collective. */
PLOG_API PLogErr PLogClassActivate(PLogClass event_class);

/** Deactivates every event of the class, including those that join it later. Not collective. */
PLOG_API PLogErr PLogClassDeactivate(PLogClass event_class);

/** Counts an object of the class as created in the current stage. Not collective. */
PLOG_API PLogErr PLogObjectCreate(PLogClass object_class, double bytes);

/** Counts an object of the class as destroyed in the current stage. Not collective. */
PLOG_API PLogErr PLogObjectDestroy(PLogClass object_class, double bytes);

/** @} */

/** @defgroup plogperf_steps Time steps
 * Steps give statistics of the time that each iteration of the time loop takes. They are numbered from 1 and do not
 * nest. Only the thread that initialized PLog may make these calls.
 * @{ */

/** Begins a time step. Not collective.
 * With `-log_skip_steps N`, the first N steps are charged to the stage Warm-up.
 * @see PLogStepEnd */
PLOG_API PLogErr PLogStepBegin(void);

/** Ends the time step, and adds each event's time in it to the step statistics. Not collective.
 * The time of an event that is still open is split at this point. */
PLOG_API PLogErr PLogStepEnd(void);

/** Sets the number of the next step, as a restarted simulation needs to. Not collective.
 * Later steps count on from it. */
PLOG_API PLogErr PLogStepSetNumber(int64_t number);

/** Keeps a value, such as dt or a residual, with the history of the open step, or else of the latest. Not collective.
 * The value must be finite, and replaces an earlier one of that step. A process can have 64 names. */
PLOG_API PLogErr PLogStepValue(const char *name, double value);

/** @} */

/** @defgroup plogperf_gpus GPUs
 * These calls time and count the work done on a GPU. A stream is a `cudaStream_t` or a `hipStream_t`. Any thread may
 * make these calls.
 * @{ */

/** Starts a timer on a stream, without waiting for the device. Not collective.
 * Its device time is charged later to the event, stage and step that are open now. Timers nest. Nothing is timed
 * while the stream is being captured into a graph.
 * @see PLogGpuTimeEnd */
PLOG_API PLogErr PLogGpuTimeBegin(void *stream);

/** Stops this thread's innermost timer on the stream. Not collective.
 * It waits for the device only under `-log_gpu_fence`. */
PLOG_API PLogErr PLogGpuTimeEnd(void *stream);

/** Adds device time that the program has measured itself to the open event, stage and step. Not collective. */
PLOG_API PLogErr PLogGpuTimeAdd(double seconds);

/** Adds floating-point operations done on a GPU, which also count as ordinary flops. Not collective. */
PLOG_API PLogErr PLogGpuFlops(double flops);

/** Counts one copy from the host to a GPU. Not collective. */
PLOG_API PLogErr PLogCpuToGpu(double bytes);

/** Counts one copy from a GPU to the host. Not collective. */
PLOG_API PLogErr PLogGpuToCpu(double bytes);

/** @} */

/** @defgroup plogperf_timelines Timelines
 * A timeline records every call with its time.
 * @{ */

/** Marks an instant in the timeline that `-log_timeline` records. Not collective.
 * Marks appear in no report. `text` may be null, and is truncated to 1,024 bytes. */
PLOG_API PLogErr PLogEventMark(PLogEvent event, const char *text);

/** @} */

/** @defgroup plogperf_viewers Viewers
 * A viewer writes a report in one or more formats.
 * @{ */

/** Creates a viewer from a list of specs, such as "summary", "csv:out.csv" or "profile.json". Not collective.
 * @see PLogView */
PLOG_API PLogErr PLogViewerCreate(const char *spec, PLogViewer *viewer);

/** Sends the viewer's output to a stream, which the caller remains responsible for closing. Not collective. */
PLOG_API PLogErr PLogViewerSetStream(PLogViewer viewer, FILE *stream);

/** Reports the run so far, without changing any measurement. Collective.
 * The report is written by rank 0's viewer. */
PLOG_API PLogErr PLogView(PLogViewer viewer);

/** Frees a viewer and sets its handle to null. Not collective.
 * The handle may already be null. */
PLOG_API PLogErr PLogViewerDestroy(PLogViewer *viewer);

/** @} */

#endif

#ifdef __cplusplus
}
#endif

#ifdef PLOG_COMPILE_OUT
#include "plog_compiled_out.h"
#else
#include "plog_inline.h"
#endif

#endif
