/** @file
 * PLog: stage and event logging for simulation codes. This header is C99 and C++11, and needs no mpi.h.
 *
 * A call is local to its rank unless it says "collective". A misused call returns its error, prints one warning and
 * leaves the other figures right. Outside PLogInitialize() and PLogFinalize(), and under -log_disable, registration
 * works and recording calls succeed and do nothing. Strings are copied. Times are seconds.
 *
 * Define PLOG_COMPILE_OUT to turn every call into an inline success that zeroes its outputs and needs no library.
 */
#ifndef PLOGPERF_PLOG_H
#define PLOGPERF_PLOG_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define PLOG_VERSION_MAJOR 0
#define PLOG_VERSION_MINOR 1
#define PLOG_VERSION_PATCH 0

/* Calling through the global offset table saves a jump on every begin and end. */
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

typedef int PLogErr;    /**< PLOG_SUCCESS or a PLOG_ERR_ constant. */
typedef int PLogStage;  /**< A phase of the run. */
typedef int PLogEvent;  /**< A timed operation. 0 is never valid. */
typedef int PLogClass;  /**< A group of events and objects. */
typedef int PLogKind;   /**< A PLOG_KIND_ constant. */
typedef int PLogMetric; /**< A PLOG_METRIC_ constant. */
typedef struct PLogViewerData *PLogViewer;

enum {
    PLOG_SUCCESS = 0,
    PLOG_ERR_BAD_ARGUMENT = 1,
    PLOG_ERR_NOT_FOUND = 2,
    PLOG_ERR_END_WITHOUT_BEGIN = 3,
    PLOG_ERR_LEFT_OPEN = 4,
    PLOG_ERR_WRONG_THREAD = 5,
    PLOG_ERR_EMPTY_POP = 6,
    PLOG_ERR_LATE_FINALIZE = 7,
    PLOG_ERR_LIMIT = 8,
    PLOG_ERR_BAD_OPTION = 9,
    PLOG_ERR_WRITE_FAILED = 10,
    PLOG_ERR_DEVICE = 11
};

enum {
    PLOG_STAGE_MAIN = 0,      /**< "Main Stage", the bottom of the stack. */
    PLOG_STAGE_STARTUP = 1,   /**< "Start-up" */
    PLOG_STAGE_TIME_LOOP = 2, /**< "Time loop" */
    PLOG_STAGE_POST = 3,      /**< "Post-resolution" */
    PLOG_STAGE_WARMUP = 4,    /**< "Warm-up" */
    PLOG_STAGE_CURRENT = -2,  /**< For getters: the top of the stack. */
    PLOG_STAGE_ALL = -3       /**< For metrics: the sum over stages. */
};

enum { PLOG_CLASS_NONE = 0 };

enum {
    PLOG_METRIC_COUNT = 0,      /**< Calls of an event; pushes of a stage. */
    PLOG_METRIC_TIME = 1,       /**< Inclusive for an event, exclusive for a stage; so is all work but quantity. */
    PLOG_METRIC_SELF = 2,       /**< Time as the innermost; for a stage, its time under no event. */
    PLOG_METRIC_FLOPS = 3,      /**< From PLogFlops(). */
    PLOG_METRIC_MESSAGES = 4,   /**< Point-to-point sends. */
    PLOG_METRIC_BYTES = 5,      /**< Bytes in those sends. */
    PLOG_METRIC_REDUCTIONS = 6, /**< From PLogAddReduction(). */
    PLOG_METRIC_QUANTITY = 7,   /**< The event's own, without that of events inside it. */
    PLOG_METRIC_GPU_TIME = 8,   /**< Of the GPU timers that have completed; it never waits. */
    PLOG_METRIC_OPEN_TIME = 9,  /**< Since the innermost open call began; 0 if there is none. */
    PLOG_METRIC_RECEIVES = 10,  /**< Point-to-point receives. */
    PLOG_METRIC_RECEIVED_BYTES = 11
};

/** What an event does. Its quantity is iterations for SOLVER, and bytes for every kind that moves data. */
enum {
    PLOG_KIND_COMPUTE = 0,
    PLOG_KIND_SOLVER = 1,
    PLOG_KIND_MESSAGE = 2,
    PLOG_KIND_REDUCTION = 3,
    PLOG_KIND_HALO = 4,
    PLOG_KIND_WRITE = 5,
    PLOG_KIND_WRITE_PARALLEL = 6,
    PLOG_KIND_BACKUP = 7,
    PLOG_KIND_GPU_LIBRARY = 8,
    PLOG_KIND_GPU_KERNEL = 9,
    PLOG_KIND_GPU_TO_DEVICE = 10,
    PLOG_KIND_GPU_TO_HOST = 11,
    PLOG_KIND_GPU_ALLOC = 12,
    PLOG_KIND_READ = 13
};

#ifndef PLOG_COMPILE_OUT

/** @name Run
 * @{ */

/** Starts recording, reads the options and removes them from argv. Null arguments are fine, and the pair nests.
 * Collective if MPI is running; it never starts MPI. After PLOG_ERR_BAD_OPTION recording still runs.
 * @see PLogFinalize, PLogSetComm */
PLOG_API PLogErr PLogInitialize(int *argc, char ***argv);

/** Stops recording and runs the viewers that the options chose. Collective. Call it before MPI_Finalize(). */
PLOG_API PLogErr PLogFinalize(void);

/** Sets an option for this run or the next, unless the command line or the environment sets it. A null value
 * stands for the bare option. While running, it takes view, per_rank, threshold, exclude, gpu_fence, gpu_verbose
 * and, before the first step, skip_steps. */
PLOG_API PLogErr PLogSetOption(const char *name, const char *value);

/** Replaces the clock with the caller's nanoseconds, from any origin. Call it before PLogInitialize(); a null
 * function restores the real clock. The context must live until the report is written. */
PLOG_API PLogErr PLogSetClock(uint64_t (*now)(void *), void *context);

/** Adds a line to the report's header, or replaces the key's value. Where ranks differ, the lowest is shown. */
PLOG_API PLogErr PLogSetInfo(const char *key, const char *value);

/** Adds this rank's share of the problem's size. */
PLOG_API PLogErr PLogAddElements(int64_t count);

/** Tells whether PLog is initialized and not disabled. */
PLOG_API PLogErr PLogIsActive(bool *active);

/** Gives monotonic seconds since PLogInitialize(), unmoved by pauses, resets and -log_disable. */
PLOG_API PLogErr PLogGetTime(double *seconds);

/** Stops recording on the calling thread, open events included. Pauses nest. @see PLogResume */
PLOG_API PLogErr PLogPause(void);

/** Ends one PLogPause(). */
PLOG_API PLogErr PLogResume(void);

/** Zeroes every figure of this rank. What is open stays open and restarts from here. */
PLOG_API PLogErr PLogReset(void);

/** Describes an error. Never null. */
PLOG_API const char *PLogErrorString(PLogErr error);

/** Gives the library's version, as "MAJOR.MINOR.PATCH". */
PLOG_API const char *PLogVersion(void);

/** @}
 * @name Stages
 * Only the thread that initialized may push, pop and set.
 * @{ */

/** Gives the stage of this name, new or not. Ranks may register different names in any order. */
PLOG_API PLogErr PLogStageRegister(const char *name, PLogStage *stage);

/** Makes a stage current, and pauses the one below. @see PLogStagePop */
PLOG_API PLogErr PLogStagePush(PLogStage stage);

/** Returns to the stage below. Events still open in the popped stage are detached. */
PLOG_API PLogErr PLogStagePop(void);

/** Gives the top of the stage stack, or Warm-up during a skipped step. */
PLOG_API PLogErr PLogStageGetCurrent(PLogStage *stage);

/** Tries the exact name, then ignores ASCII case, then gives -1 and PLOG_ERR_NOT_FOUND with no warning. */
PLOG_API PLogErr PLogStageGetId(const char *name, PLogStage *stage);

/** Gives a string that lives as long as the process. */
PLOG_API PLogErr PLogStageGetName(PLogStage stage, const char **name);

/** While an inactive stage is current nothing is recorded, and the time is reported as paused. */
PLOG_API PLogErr PLogStageSetActive(PLogStage stage, bool active);
PLOG_API PLogErr PLogStageGetActive(PLogStage stage, bool *active);

/** An invisible stage is left out of text reports, but counts in their totals. */
PLOG_API PLogErr PLogStageSetVisible(PLogStage stage, bool visible);
PLOG_API PLogErr PLogStageGetVisible(PLogStage stage, bool *visible);

/** Gives this rank's figure so far, with time still running. Takes PLOG_STAGE_CURRENT and PLOG_STAGE_ALL. */
PLOG_API PLogErr PLogStageGetMetric(PLogStage stage, PLogMetric metric, double *value);

/** @}
 * @name Events
 * Any thread may register and record.
 * @{ */

/** Gives the event of this name, new or not. It keeps the first class that it was given. */
PLOG_API PLogErr PLogEventRegister(const char *name, PLogClass event_class, PLogEvent *event);

/** Begins a call, charged to the current stage. Calls may nest, recurse and overlap. @see PLogEventEnd */
PLOG_API PLogErr PLogEventBegin(PLogEvent event);

/** Ends this event's innermost open call on this thread. */
PLOG_API PLogErr PLogEventEnd(PLogEvent event);

/** Ends a call that counts as `calls` (0 is allowed), and adds to the event's quantity. A bad amount is left out, and
 * the call still ends. */
PLOG_API PLogErr PLogEventEndWith(PLogEvent event, int64_t calls, double quantity);

/** Tries the exact name, then ignores ASCII case, then gives 0 and PLOG_ERR_NOT_FOUND with no warning. */
PLOG_API PLogErr PLogEventGetId(const char *name, PLogEvent *event);

/** Gives a string that lives as long as the process. */
PLOG_API PLogErr PLogEventGetName(PLogEvent event, const char **name);

/** Undoes a deactivation of the event or of its class, but not -log_exclude. */
PLOG_API PLogErr PLogEventActivate(PLogEvent event);

/** From its next begin, in all stages, the event's time and work go to its parent. */
PLOG_API PLogErr PLogEventDeactivate(PLogEvent event);

/** Says what the event does. The default is PLOG_KIND_COMPUTE, or that of TRUST's counter of this name. */
PLOG_API PLogErr PLogEventSetKind(PLogEvent event, PLogKind kind);

/** Tells whether a begin on this thread still awaits its end. */
PLOG_API PLogErr PLogEventIsOpen(PLogEvent event, bool *open);

/** Gives this rank's figure so far, with time still running. Takes PLOG_STAGE_CURRENT and PLOG_STAGE_ALL. */
PLOG_API PLogErr PLogEventGetMetric(PLogStage stage, PLogEvent event, PLogMetric metric, double *value);

/** Begins the event of this name, and registers it if it is new. @see PLOG_SCOPE */
PLOG_API PLogErr PLogRegionBegin(const char *name);

/** Ends the event of this name. */
PLOG_API PLogErr PLogRegionEnd(const char *name);

/** @}
 * @name Work
 * Work goes to the innermost open event, else to the current stage. A worker thread with no event open gives it to
 * the initializing thread's. Amounts are finite and not negative.
 * @{ */

/** Adds floating-point operations. */
PLOG_API PLogErr PLogFlops(double flops);

/** Adds to the innermost event's own quantity: iterations, bytes or whatever its kind calls for. */
PLOG_API PLogErr PLogQuantity(double quantity);

/** Counts one point-to-point send. This call and the next two are ignored under the MPI wrappers. */
PLOG_API PLogErr PLogAddSend(double bytes);

/** Counts one point-to-point receive. */
PLOG_API PLogErr PLogAddReceive(double bytes);

/** Counts one reduction, scan or barrier. */
PLOG_API PLogErr PLogAddReduction(void);

/** @}
 * @name Classes
 * @{ */

/** Gives the class of this name, new or not. */
PLOG_API PLogErr PLogClassRegister(const char *name, PLogClass *event_class);

/** Tries the exact name, then ignores ASCII case, then gives -1 and PLOG_ERR_NOT_FOUND with no warning. */
PLOG_API PLogErr PLogClassGetId(const char *name, PLogClass *event_class);

/** Activates every event of the class. */
PLOG_API PLogErr PLogClassActivate(PLogClass event_class);

/** Deactivates every event of the class, and those that join it later. */
PLOG_API PLogErr PLogClassDeactivate(PLogClass event_class);

/** Counts an object of the class as created in the current stage. */
PLOG_API PLogErr PLogObjectCreate(PLogClass object_class, double bytes);

/** Counts an object of the class as destroyed in the current stage. */
PLOG_API PLogErr PLogObjectDestroy(PLogClass object_class, double bytes);

/** @}
 * @name Time steps
 * They are numbered from 1, do not nest, and belong to the thread that initialized.
 * @{ */

/** Begins a step. The first -log_skip_steps steps are charged to Warm-up. @see PLogStepEnd */
PLOG_API PLogErr PLogStepBegin(void);

/** Ends the step, and adds each event's time in it to the statistics. An open event is split here. */
PLOG_API PLogErr PLogStepEnd(void);

/** Sets the number of the next step, as a restarted run would. Later steps count on from it. */
PLOG_API PLogErr PLogStepSetNumber(int64_t number);

/** @}
 * @name GPUs
 * A stream is a cudaStream_t or a hipStream_t. Any thread may make these calls.
 * @{ */

/** Starts a timer on the stream, and does not wait. Its device time is charged later to the event, stage and step that
 * are open now. Timers nest; none runs while the stream is being captured. @see PLogGpuTimeEnd */
PLOG_API PLogErr PLogGpuTimeBegin(void *stream);

/** Stops this thread's innermost timer on the stream. It waits for the device only under -log_gpu_fence. */
PLOG_API PLogErr PLogGpuTimeEnd(void *stream);

/** Adds floating-point operations done on a GPU. They count as flops too. */
PLOG_API PLogErr PLogGpuFlops(double flops);

/** Counts one copy from the host to a GPU. */
PLOG_API PLogErr PLogCpuToGpu(double bytes);

/** Counts one copy from a GPU to the host. */
PLOG_API PLogErr PLogGpuToCpu(double bytes);

/** @}
 * @name Timelines
 * @{ */

/** Marks an instant in the timeline of -log_timeline; it is in no report. `text` may be null, and is cut at 1,024
 * bytes. */
PLOG_API PLogErr PLogEventMark(PLogEvent event, const char *text);

/** @}
 * @name Viewers
 * @{ */

/** Makes a viewer from specs such as "summary", "csv:out.csv" or "profile.json". @see PLogView */
PLOG_API PLogErr PLogViewerCreate(const char *spec, PLogViewer *viewer);

/** Sends the viewer's output to a stream, which stays the caller's to close. */
PLOG_API PLogErr PLogViewerSetStream(PLogViewer viewer, FILE *stream);

/** Reports the run so far, and changes nothing. Collective; rank 0's viewer does the writing. */
PLOG_API PLogErr PLogView(PLogViewer viewer);

/** Frees the viewer and nulls the handle. A null handle is fine. */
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
