/** @file
 * Part of plog.h: the inline test that makes a switched-off call cost one load, and PLOG_SCOPE.
 * Each call keeps its exported function, for other languages and for taking its address.
 */
#ifndef PLOGPERF_PLOG_INLINE_H
#define PLOGPERF_PLOG_INLINE_H
#ifndef PLOGPERF_PLOG_H
#error "Include <plog/plog.h> instead."
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Not zero while recording. Programs ask PLogIsActive(). */
#ifdef __GNUC__
extern __attribute__((visibility("default"))) int PLogRecording;
/* Not static, so that a program's own C99 inline functions may use them. */
#define PLOG_INLINE extern inline __attribute__((gnu_inline, always_inline))
#define PLOG_WHEN_RECORDING(call) (__atomic_load_n(&PLogRecording, __ATOMIC_RELAXED) ? (call) : 0)
#else
extern int PLogRecording;
#define PLOG_INLINE static inline
#define PLOG_WHEN_RECORDING(call) (PLogRecording ? (call) : 0)
#endif

/* clang-format off */
PLOG_INLINE PLogErr PLogInlineStagePush(PLogStage plog_stage) { return PLOG_WHEN_RECORDING(PLogStagePush(plog_stage)); }
PLOG_INLINE PLogErr PLogInlineStagePop(void) { return PLOG_WHEN_RECORDING(PLogStagePop()); }
PLOG_INLINE PLogErr PLogInlineEventBegin(PLogEvent plog_id) { return PLOG_WHEN_RECORDING(PLogEventBegin(plog_id)); }
PLOG_INLINE PLogErr PLogInlineEventEnd(PLogEvent plog_id) { return PLOG_WHEN_RECORDING(PLogEventEnd(plog_id)); }
PLOG_INLINE PLogErr PLogInlineRegionBegin(const char *plog_id) { return PLOG_WHEN_RECORDING(PLogRegionBegin(plog_id)); }
PLOG_INLINE PLogErr PLogInlineRegionEnd(const char *plog_id) { return PLOG_WHEN_RECORDING(PLogRegionEnd(plog_id)); }
PLOG_INLINE PLogErr PLogInlineFlops(double plog_flops) { return PLOG_WHEN_RECORDING(PLogFlops(plog_flops)); }
/* clang-format on */

#define PLogStagePush(...) PLogInlineStagePush(__VA_ARGS__)
#define PLogStagePop() PLogInlineStagePop()
#define PLogEventBegin(...) PLogInlineEventBegin(__VA_ARGS__)
#define PLogEventEnd(...) PLogInlineEventEnd(__VA_ARGS__)
#define PLogRegionBegin(...) PLogInlineRegionBegin(__VA_ARGS__)
#define PLogRegionEnd(...) PLogInlineRegionEnd(__VA_ARGS__)
#define PLogFlops(...) PLogInlineFlops(__VA_ARGS__)

#ifdef __GNUC__

/* Returns the event that it began, or 0: a block entered before PLogInitialize() has nothing to end. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the atomic store writes to it. */
PLOG_INLINE PLogEvent PLogInlineScopeBegin(PLogEvent *plog_handle, const char *plog_name) {
    PLogEvent plog_event;
    if (!__atomic_load_n(&PLogRecording, __ATOMIC_RELAXED))
        return 0;
    plog_event = __atomic_load_n(plog_handle, __ATOMIC_ACQUIRE);
    if (!plog_event) {
        PLogEvent plog_registered = 0;
        if (PLogEventRegister(plog_name, PLOG_CLASS_NONE, &plog_registered))
            return 0;
        plog_event = plog_registered;
        __atomic_store_n(plog_handle, plog_event, __ATOMIC_RELEASE);
    }
    (void)(PLogEventBegin)(plog_event);
    return plog_event;
}

PLOG_INLINE void PLogInlineScopeEnd(const PLogEvent *plog_begun) {
    if (*plog_begun)
        (void)(PLogEventEnd)(*plog_begun);
}

#define PLOG_SCOPE_PASTED(name, n)                                                                                     \
    static PLogEvent plog_scope_handle_##n;                                                                            \
    const PLogEvent plog_scope_##n __attribute__((cleanup(PLogInlineScopeEnd), unused)) =                              \
        PLogInlineScopeBegin(&plog_scope_handle_##n, name)
#define PLOG_SCOPE_NUMBERED(name, n) PLOG_SCOPE_PASTED(name, n)

/** Times the rest of the enclosing block, however it is left, at the cost of a handle. GNU C and C++ only.
 * The name is read once, so it is a constant or __func__. */
#define PLOG_SCOPE(name) PLOG_SCOPE_NUMBERED(name, __COUNTER__)

#endif

#ifdef __cplusplus
}
#endif

#endif
