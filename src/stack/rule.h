/* Runs a function's call frame program, to learn where its caller's registers are at one instruction. Only the three
 * that the next step needs are followed. It may be called in a signal handler. */
#ifndef PLOG_STACK_RULE_H
#define PLOG_STACK_RULE_H

#include "stack/entries.h"
#include "stack/processor.h"

/* A base is one of these, or a register's number. The CFA is the caller's stack pointer. */
enum { PLOG_BASE_CFA = PLOG_REGISTERS, PLOG_BASE_ZERO, PLOG_BASE_UNDEFINED, PLOG_BASE_UNKNOWN };

/* The value is base + offset or, if `is_stored`, the word at that address plus `addend`. */
struct plog_saved_value {
    int32_t offset;
    int16_t addend;
    uint8_t base;
    uint8_t is_stored;
};

struct plog_frame_rule {
    struct plog_saved_value cfa, return_address, frame_pointer;
};

/* If the program cannot be followed, the base of the CFA is unknown. `valid` gets the first and the last address
 * that have the same rule. */
struct plog_frame_rule plog_frame_rule_at(const struct plog_frame_entry *entry, uintptr_t pc, uintptr_t valid[2]);

#endif
