/* Walks a stack without frame pointers, locks or allocation, so that a signal handler can do it. */
#ifndef PLOG_STACK_UNWIND_H
#define PLOG_STACK_UNWIND_H

#include "stack/objects.h"
#include "stack/processor.h"

enum { PLOG_MAX_FRAMES = 512, PLOG_MAX_WORDS = 96, PLOG_RECENT_OBJECTS = 32, PLOG_NO_OBJECT = PLOG_MAX_OBJECTS };

/* The addresses are those of the object's file, and so are the same on every rank. */
struct plog_frame {
    int object;
    uint32_t address;  /* Inside the instruction that was running, or the call. */
    uint32_t function; /* Where its function starts. */
};

/* A word of a stack that a walk went by. */
struct plog_stack_word {
    uintptr_t address;
    uint64_t value;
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
    /* Only plog_unwind_callers() keeps these, in the order in which they were needed. */
    struct plog_stack_word words[PLOG_MAX_WORDS], frame_pointer;
    int word_count;
    int sound_words; /* Those that led to code. Any later one may lie past the end of a coroutine's stack. */
    bool keeps_words;
};

/* Returns why stacks cannot be walked, or null. It may be called again, as may plog_unwind_stop(). */
const char *plog_unwind_start(void);
/* Opens the files of /proc again, if the program has closed them. */
void plog_unwind_keep_files(void);
void plog_unwind_stop(void);

void plog_unwind(struct plog_walk *walk);
/* Walks up to `most` frames of this thread's stack, from a function that is still running and keeps a frame pointer.
 * While that function has the same frame, the stack is the same if the walk's words are. They must be compared in
 * order, since a word is known to be on the stack only if those before it match. */
void plog_unwind_callers(struct plog_walk *walk, const void *inside, const void *frame, int most);

#endif
