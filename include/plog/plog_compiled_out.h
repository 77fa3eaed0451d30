/** @file
 * This part of plog.h defines the empty inline functions that replace PLog's calls under PLOG_COMPILE_OUT.
 */
#ifndef PLOGPERF_PLOG_COMPILED_OUT_H
#define PLOGPERF_PLOG_COMPILED_OUT_H
#ifndef PLOGPERF_PLOG_H
#error "Include <plog/plog.h> instead."
#endif

#ifdef __cplusplus
#define PLOG_ZERO(out) ((out) ? (void)(*(out) = {}) : (void)0)
#else
#define PLOG_ZERO(out) ((out) ? (void)(*(out) = 0) : (void)0)
#endif
/* A name is set to the empty string instead of null, so that the program can still print it. */
#define PLOG_EMPTY(out) ((out) ? (void)(*(out) = "") : (void)0)
#ifdef __GNUC__
#define PLOG_INLINE static inline __attribute__((unused))
#else
#define PLOG_INLINE static inline
#endif
#define PLOG_STUB(call, parameters, ...)                                                                               \
    PLOG_INLINE PLogErr call parameters {                                                                              \
        __VA_ARGS__;                                                                                                   \
        return PLOG_SUCCESS;                                                                                           \
    }

/* The parameters' prefix keeps them from shadowing the program's globals. */
/* clang-format off */
PLOG_STUB(PLogInitialize, (int *plog_a, char ***plog_b), (void)plog_a, (void)plog_b)
PLOG_STUB(PLogFinalize, (void), (void)0)
PLOG_STUB(PLogSetOption, (const char *plog_a, const char *plog_b), (void)plog_a, (void)plog_b)
PLOG_STUB(PLogGetOption, (const char *plog_a, const char **plog_out), (void)plog_a, PLOG_EMPTY(plog_out))
PLOG_STUB(PLogAttach, (void), (void)0)
PLOG_STUB(PLogSetClock, (uint64_t (*plog_a)(void *), void *plog_b), (void)plog_a, (void)plog_b)
PLOG_STUB(PLogSetInfo, (const char *plog_a, const char *plog_b), (void)plog_a, (void)plog_b)
PLOG_STUB(PLogAddElements, (int64_t plog_a), (void)plog_a)
PLOG_STUB(PLogIsActive, (bool *plog_out), PLOG_ZERO(plog_out))
PLOG_STUB(PLogGetTime, (double *plog_out), PLOG_ZERO(plog_out))
PLOG_STUB(PLogPause, (void), (void)0)
PLOG_STUB(PLogResume, (void), (void)0)
PLOG_STUB(PLogReset, (void), (void)0)
PLOG_INLINE const char *PLogErrorString(PLogErr plog_a) { (void)plog_a; return ""; }
PLOG_INLINE const char *PLogVersion(void) { return ""; }

PLOG_STUB(PLogStageRegister, (const char *plog_a, PLogStage *plog_out), (void)plog_a, PLOG_ZERO(plog_out))
PLOG_STUB(PLogStagePush, (PLogStage plog_a), (void)plog_a)
PLOG_STUB(PLogStagePop, (void), (void)0)
PLOG_STUB(PLogStageGetCurrent, (PLogStage *plog_out), PLOG_ZERO(plog_out))
PLOG_STUB(PLogStageGetId, (const char *plog_a, PLogStage *plog_out), (void)plog_a, PLOG_ZERO(plog_out))
PLOG_STUB(PLogStageGetCount, (int *plog_out), PLOG_ZERO(plog_out))
PLOG_STUB(PLogStageSetEventActive, (PLogStage plog_a, PLogEvent plog_b, bool plog_c),
          (void)plog_a, (void)plog_b, (void)plog_c)
PLOG_STUB(PLogStageGetName, (PLogStage plog_a, const char **plog_out), (void)plog_a, PLOG_EMPTY(plog_out))
PLOG_STUB(PLogStageSetActive, (PLogStage plog_a, bool plog_b), (void)plog_a, (void)plog_b)
PLOG_STUB(PLogStageGetActive, (PLogStage plog_a, bool *plog_out), (void)plog_a, PLOG_ZERO(plog_out))
PLOG_STUB(PLogStageSetVisible, (PLogStage plog_a, bool plog_b), (void)plog_a, (void)plog_b)
PLOG_STUB(PLogStageGetVisible, (PLogStage plog_a, bool *plog_out), (void)plog_a, PLOG_ZERO(plog_out))
PLOG_STUB(PLogStageGetMetric, (PLogStage plog_a, PLogMetric plog_b, double *plog_out),
          (void)plog_a, (void)plog_b, PLOG_ZERO(plog_out))

PLOG_STUB(PLogEventRegister, (const char *plog_a, PLogClass plog_b, PLogEvent *plog_out),
          (void)plog_a, (void)plog_b, PLOG_ZERO(plog_out))
PLOG_STUB(PLogEventBegin, (PLogEvent plog_a), (void)plog_a)
PLOG_STUB(PLogEventEnd, (PLogEvent plog_a), (void)plog_a)
PLOG_STUB(PLogEventEndWith, (PLogEvent plog_a, int64_t plog_b, double plog_c), (void)plog_a, (void)plog_b, (void)plog_c)
PLOG_STUB(PLogEventGetId, (const char *plog_a, PLogEvent *plog_out), (void)plog_a, PLOG_ZERO(plog_out))
PLOG_STUB(PLogEventGetName, (PLogEvent plog_a, const char **plog_out), (void)plog_a, PLOG_EMPTY(plog_out))
PLOG_STUB(PLogEventActivate, (PLogEvent plog_a), (void)plog_a)
PLOG_STUB(PLogEventDeactivate, (PLogEvent plog_a), (void)plog_a)
PLOG_STUB(PLogEventSetKind, (PLogEvent plog_a, PLogKind plog_b), (void)plog_a, (void)plog_b)
PLOG_STUB(PLogEventIsOpen, (PLogEvent plog_a, bool *plog_out), (void)plog_a, PLOG_ZERO(plog_out))
PLOG_STUB(PLogEventGetMetric, (PLogStage plog_a, PLogEvent plog_b, PLogMetric plog_c, double *plog_out),
          (void)plog_a, (void)plog_b, (void)plog_c, PLOG_ZERO(plog_out))
PLOG_STUB(PLogEventGetCount, (int *plog_out), PLOG_ZERO(plog_out))
PLOG_STUB(PLogEventGetClass, (PLogEvent plog_a, PLogClass *plog_out), (void)plog_a, PLOG_ZERO(plog_out))
PLOG_STUB(PLogEventGetKind, (PLogEvent plog_a, PLogKind *plog_out), (void)plog_a, PLOG_ZERO(plog_out))
PLOG_STUB(PLogEventDeactivatePush, (PLogEvent plog_a), (void)plog_a)
PLOG_STUB(PLogEventDeactivatePop, (PLogEvent plog_a), (void)plog_a)
PLOG_STUB(PLogEventsPause, (void), (void)0)
PLOG_STUB(PLogEventsResume, (void), (void)0)
PLOG_STUB(PLogEventSetDof, (PLogEvent plog_a, int plog_b, double plog_c), (void)plog_a, (void)plog_b, (void)plog_c)
PLOG_STUB(PLogEventSetError, (PLogEvent plog_a, int plog_b, double plog_c), (void)plog_a, (void)plog_b, (void)plog_c)
PLOG_STUB(PLogEventReduce, (PLogStage plog_a, PLogEvent plog_b, PLogMetric plog_c, PLogStatistic *plog_out),
          const PLogStatistic plog_zeros = {0, 0, 0, 0, 0};
          (void)plog_a, (void)plog_b, (void)plog_c, plog_out ? (void)(*plog_out = plog_zeros) : (void)0)
PLOG_STUB(PLogSpanBegin, (PLogEvent plog_a, PLogSpan *plog_out), (void)plog_a, PLOG_ZERO(plog_out))
PLOG_STUB(PLogSpanEnd, (PLogSpan plog_a), (void)plog_a)
PLOG_STUB(PLogRegionBegin, (const char *plog_a), (void)plog_a)
PLOG_STUB(PLogRegionEnd, (const char *plog_a), (void)plog_a)

PLOG_STUB(PLogFlops, (double plog_a), (void)plog_a)
PLOG_STUB(PLogQuantity, (double plog_a), (void)plog_a)
PLOG_STUB(PLogAddSend, (double plog_a), (void)plog_a)
PLOG_STUB(PLogAddReceive, (double plog_a), (void)plog_a)
PLOG_STUB(PLogAddReduction, (void), (void)0)

PLOG_STUB(PLogClassRegister, (const char *plog_a, PLogClass *plog_out), (void)plog_a, PLOG_ZERO(plog_out))
PLOG_STUB(PLogClassGetId, (const char *plog_a, PLogClass *plog_out), (void)plog_a, PLOG_ZERO(plog_out))
PLOG_STUB(PLogClassGetCount, (int *plog_out), PLOG_ZERO(plog_out))
PLOG_STUB(PLogClassGetName, (PLogClass plog_a, const char **plog_out), (void)plog_a, PLOG_EMPTY(plog_out))
PLOG_STUB(PLogClassGetObjects, (PLogStage plog_a, PLogClass plog_b, int64_t *plog_c, int64_t *plog_d),
          (void)plog_a, (void)plog_b, PLOG_ZERO(plog_c), PLOG_ZERO(plog_d))
PLOG_STUB(PLogClassActivate, (PLogClass plog_a), (void)plog_a)
PLOG_STUB(PLogClassDeactivate, (PLogClass plog_a), (void)plog_a)
PLOG_STUB(PLogObjectCreate, (PLogClass plog_a, double plog_b), (void)plog_a, (void)plog_b)
PLOG_STUB(PLogObjectDestroy, (PLogClass plog_a, double plog_b), (void)plog_a, (void)plog_b)

PLOG_STUB(PLogStepBegin, (void), (void)0)
PLOG_STUB(PLogStepEnd, (void), (void)0)
PLOG_STUB(PLogStepSetNumber, (int64_t plog_a), (void)plog_a)
PLOG_STUB(PLogStepValue, (const char *plog_a, double plog_b), (void)plog_a, (void)plog_b)

PLOG_STUB(PLogGpuTimeAdd, (double plog_a), (void)plog_a)
PLOG_STUB(PLogGpuTimeBegin, (void *plog_a), (void)plog_a)
PLOG_STUB(PLogGpuTimeEnd, (void *plog_a), (void)plog_a)
PLOG_STUB(PLogGpuFlops, (double plog_a), (void)plog_a)
PLOG_STUB(PLogCpuToGpu, (double plog_a), (void)plog_a)
PLOG_STUB(PLogGpuToCpu, (double plog_a), (void)plog_a)
PLOG_STUB(PLogEventMark, (PLogEvent plog_a, const char *plog_b), (void)plog_a, (void)plog_b)
PLOG_STUB(PLogViewerCreate, (const char *plog_a, PLogViewer *plog_out), (void)plog_a, PLOG_ZERO(plog_out))
PLOG_STUB(PLogViewerSetStream, (PLogViewer plog_a, FILE *plog_b), (void)plog_a, (void)plog_b)
PLOG_STUB(PLogView, (PLogViewer plog_a), (void)plog_a)
PLOG_STUB(PLogViewerDestroy, (PLogViewer *plog_out), PLOG_ZERO(plog_out))
/* clang-format on */

/* Like the real PLOG_SCOPE, this expands to a declaration, so that both are valid in the same places. */
#define PLOG_SCOPE_PASTED(name, n) enum { plog_scope_##n = sizeof(name) }
#define PLOG_SCOPE_NUMBERED(name, n) PLOG_SCOPE_PASTED(name, n)
#define PLOG_SCOPE(name) PLOG_SCOPE_NUMBERED(name, __COUNTER__)

#endif
