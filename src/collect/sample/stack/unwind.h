/* Walks a stack without frame pointers, locks or allocation, so that a signal handler can do it. */
#ifndef PLOG_COLLECT_SAMPLE_STACK_UNWIND_H
#define PLOG_COLLECT_SAMPLE_STACK_UNWIND_H

#include "collect/sample/stack/objects.h"
#include "collect/sample/stack/processor.h"

enum { PLOG_MAX_FRAMES = 512, PLOG_RECENT_OBJECTS = 32, PLOG_NO_OBJECT = PLOG_MAX_OBJECTS };

/* The addresses are those of the object's file, and so are the same on every rank. */
struct plog_frame {
    int object;
    uint32_t address;  /* Inside the instruction that was running, or the call. */
    uint32_t function; /* Where its function starts. */
};

/* This is too large for the stack of an interrupted thread. */
struct plog_walk {
    struct plog_registers registers; /* The caller sets these. */
    bool is_complete;                /* It reached the start of the thread. */
    int count;
    int recent_count, steps;
    uint64_t now;
    uintptr_t mapped_start, mapped_end;
    const struct plog_object *recent[PLOG_RECENT_OBJECTS]; /* These were taken to be still loaded during this walk. */
    /* Innermost first. A function that calls itself directly has one frame. */
    struct plog_frame frames[PLOG_MAX_FRAMES];
    struct plog_window stack, tables;
};

/* Returns false if memory ran out. */
bool plog_unwind_start(void);
void plog_unwind(struct plog_walk *walk);

#endif
