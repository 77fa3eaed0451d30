/** @file
 * C++11 guards, which end what they began however their block is left. None throws.
 *
 *     plogperf::StageScope loop(PLOG_STAGE_TIME_LOOP);
 *     plogperf::StepScope step;
 *     plogperf::EventScope assembly("Assembly");
 *
 * A guard ends only what was really begun, so one that is made before PLogInitialize(), or with a bad handle, spoils
 * nothing around it. The namespace is not `plog`, which an unrelated library owns.
 */
#ifndef PLOGPERF_PLOG_SCOPE_HPP
#define PLOGPERF_PLOG_SCOPE_HPP

#include "plog.h"

#include <string>

/* A guard with no name would end at its semicolon; from C++20 compilers warn of that. */
#if __cplusplus >= 202002L
#define PLOG_NEEDS_A_NAME [[nodiscard]]
#else
#define PLOG_NEEDS_A_NAME
#endif

namespace plogperf {
namespace detail {

inline bool recording() noexcept {
#ifdef PLOG_COMPILE_OUT
    return false;
#else
    return PLOG_WHEN_RECORDING(1) != 0;
#endif
}

/* Past a limit, and in a step that follows an unended one, the call has still begun. */
inline bool owes_end(PLogErr error) noexcept {
    return error == PLOG_SUCCESS || error == PLOG_ERR_LIMIT || error == PLOG_ERR_LEFT_OPEN;
}

class Scope {
  public:
    Scope(const Scope &) = delete;
    Scope &operator=(const Scope &) = delete;
    Scope &operator=(Scope &&) = delete;

  protected:
    explicit Scope(bool is_open) noexcept : open_(is_open) {}
    Scope(Scope &&other) noexcept : open_(other.close()) {}
    ~Scope() = default;

    /* True once. */
    bool close() noexcept {
        const bool was_open = open_;
        open_ = false;
        return was_open;
    }

  private:
    bool open_;
};

} // namespace detail

/** Times an event. A handle is the cheapest; a name is looked up each time, and registered if it is new. */
class EventScope : detail::Scope {
  public:
    PLOG_NEEDS_A_NAME explicit EventScope(PLogEvent event) noexcept
        : Scope(detail::recording() && detail::owes_end(PLogEventBegin(event))), event_(event) {}
    PLOG_NEEDS_A_NAME explicit EventScope(const char *name) noexcept : EventScope(named(name)) {}
    PLOG_NEEDS_A_NAME explicit EventScope(const std::string &name) noexcept : EventScope(name.c_str()) {}
    EventScope(EventScope &&) = default;
    ~EventScope() {
        end();
    }

    /** Ends the call early. */
    void end() noexcept {
        if (close())
            PLogEventEnd(event_);
    }

    /** Ends it as PLogEventEndWith() does. */
    void end(int64_t calls, double quantity) noexcept {
        if (close())
            PLogEventEndWith(event_, calls, quantity);
    }

  private:
    struct Named {
        PLogEvent event;
    };

    /* A bad name has had its warning. */
    explicit EventScope(Named name) noexcept
        : Scope(name.event != 0 && detail::owes_end(PLogEventBegin(name.event))), event_(name.event) {}

    static Named named(const char *name) noexcept {
        Named found = {0};
        if (detail::recording())
            PLogEventRegister(name, PLOG_CLASS_NONE, &found.event);
        return found;
    }

    PLogEvent event_;
};

/** Pushes a stage, and pops it. */
class StageScope : detail::Scope {
  public:
    PLOG_NEEDS_A_NAME explicit StageScope(PLogStage stage) noexcept
        : Scope(detail::recording() && detail::owes_end(PLogStagePush(stage))) {}
    PLOG_NEEDS_A_NAME explicit StageScope(const char *name) noexcept : Scope(detail::recording() && push(name)) {}
    PLOG_NEEDS_A_NAME explicit StageScope(const std::string &name) noexcept : StageScope(name.c_str()) {}
    StageScope(StageScope &&) = default;
    ~StageScope() {
        end();
    }

    /** Pops it early. */
    void end() noexcept {
        if (close())
            PLogStagePop();
    }

  private:
    static bool push(const char *name) noexcept {
        PLogStage stage = PLOG_STAGE_MAIN;
        return PLogStageRegister(name, &stage) == PLOG_SUCCESS && detail::owes_end(PLogStagePush(stage));
    }
};

/** Makes its block one time step. */
class StepScope : detail::Scope {
  public:
    PLOG_NEEDS_A_NAME StepScope() noexcept : Scope(detail::recording() && detail::owes_end(PLogStepBegin())) {}
    StepScope(StepScope &&) = default;
    ~StepScope() {
        end();
    }

    /** Ends the step early. */
    void end() noexcept {
        if (close())
            PLogStepEnd();
    }
};

} // namespace plogperf

#undef PLOG_NEEDS_A_NAME

#endif
