/* What unwinding needs to know of x86-64 and AArch64. Registers have their DWARF numbers. */
#ifndef PLOG_STACK_PROCESSOR_H
#define PLOG_STACK_PROCESSOR_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

#if defined(__aarch64__)
enum { PLOG_FRAME_POINTER = 29, PLOG_RETURN_COLUMN = 30, PLOG_STACK_POINTER = 31, PLOG_CALL_PUSHES = false };
#else
enum { PLOG_FRAME_POINTER = 6, PLOG_STACK_POINTER = 7, PLOG_RETURN_COLUMN = 16, PLOG_CALL_PUSHES = true };
#endif
enum { PLOG_REGISTERS = 32 };

struct plog_registers {
    uintptr_t pc;
    uint32_t known; /* A bit for each register that has a value. */
    uintptr_t values[PLOG_REGISTERS];
};

static inline void plog_register_set(struct plog_registers *registers, int number, uintptr_t value) {
    registers->values[number] = value;
    registers->known |= UINT32_C(1) << number;
}

static inline bool plog_register_is_known(const struct plog_registers *registers, int number) {
    return number < PLOG_REGISTERS && registers->known >> number & 1;
}

/* Returns why sampling could interrupt a system call on this kernel, or null. */
const char *plog_processor_kernel_problem(void);
bool plog_processor_is_supported(void);
void plog_processor_registers(const ucontext_t *interrupted, struct plog_registers *registers);
/* Gets the first two arguments if the thread was returning from a system call. AArch64 has lost the first by then. */
bool plog_processor_call_arguments(const ucontext_t *interrupted, uint64_t arguments[2]);
/* Returns false only if the signal is known not to have interrupted a system call. */
bool plog_processor_may_be_in_system_call(const ucontext_t *interrupted);
/* Removes the signature of pointer authentication. */
uintptr_t plog_processor_plain_address(uintptr_t return_address);

/* Returns true if a call instruction ends at the address. `callee` is set to its target, or to 0 if the call is
 * indirect or goes through a linker's stub. */
bool plog_processor_follows_call(uintptr_t address, uintptr_t *callee);
/* Returns the target of the first plain jump in a short function, or 0. */
uintptr_t plog_processor_tail_call(uintptr_t function);

#endif
