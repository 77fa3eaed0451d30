#include "stack/processor.h"

#include "stack/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

enum { SHORT_FUNCTION_BYTES = 48 };

#if defined(__aarch64__)

enum { FIRST_SAFE_KERNEL = 516 };

void plog_processor_registers(const ucontext_t *interrupted, struct plog_registers *registers) {
    registers->pc = interrupted->uc_mcontext.pc;
    registers->known = 0;
    for (int number = 0; number < PLOG_STACK_POINTER; number++)
        plog_register_set(registers, number, interrupted->uc_mcontext.regs[number]);
    plog_register_set(registers, PLOG_STACK_POINTER, interrupted->uc_mcontext.sp);
}

bool plog_processor_call_arguments(const ucontext_t *interrupted, uint64_t arguments[2]) {
    (void)interrupted, (void)arguments;
    return false;
}

uintptr_t plog_processor_plain_address(uintptr_t return_address) {
    return return_address & ((UINT64_C(1) << 48) - 1);
}

static uintptr_t branch_target(uintptr_t address, uint32_t instruction) {
    return address + (uintptr_t)(intptr_t)((int32_t)(instruction << 6) / 16);
}

bool plog_processor_follows_call(uintptr_t address, uintptr_t *callee) {
    uint32_t call = 0, first = 0;
    bool is_read = address % 4 == 0 && plog_memory_read(address - 4, &call, sizeof call);
    bool is_bl = call >> 26 == 0x25;
    *callee = is_bl ? branch_target(address - 4, call) : 0;
    /* A stub starts with "adrp x16". */
    if (is_bl && plog_memory_read(*callee, &first, sizeof first) && (first & 0x9f00001f) == 0x90000010)
        *callee = 0;
    return is_read && (is_bl || (call & 0xfffffc1f) == 0xd63f0000);
}

uintptr_t plog_processor_tail_call(uintptr_t function) {
    uint32_t code[SHORT_FUNCTION_BYTES / 4] = {0};
    plog_memory_read(function, code, sizeof code);
    for (size_t at = 0; at < sizeof code / 4; at++)
        if (code[at] >> 26 == 0x05)
            return branch_target(function + 4 * at, code[at]);
    return 0;
}

#else

enum { FIRST_SAFE_KERNEL = 510, CALL = 0xe8, JUMP = 0xe9, INDIRECT = 0xff };

#if defined(__x86_64__)
void plog_processor_registers(const ucontext_t *interrupted, struct plog_registers *registers) {
    static const int order[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP,
                                REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    registers->pc = (uintptr_t)interrupted->uc_mcontext.gregs[REG_RIP];
    registers->known = 0;
    for (int number = 0; number < PLOG_COUNT_OF(order); number++)
        plog_register_set(registers, number, (uintptr_t)interrupted->uc_mcontext.gregs[order[number]]);
}

/* The syscall instruction leaves the address after it in rcx. */
bool plog_processor_call_arguments(const ucontext_t *interrupted, uint64_t arguments[2]) {
    const greg_t *saved = interrupted->uc_mcontext.gregs;
    arguments[0] = (uint64_t)saved[REG_RDI];
    arguments[1] = (uint64_t)saved[REG_RSI];
    return saved[REG_RCX] == saved[REG_RIP];
}
#else
void plog_processor_registers(const ucontext_t *interrupted, struct plog_registers *registers) {
    (void)interrupted, (void)registers;
}

bool plog_processor_call_arguments(const ucontext_t *interrupted, uint64_t arguments[2]) {
    (void)interrupted, (void)arguments;
    return false;
}
#endif

uintptr_t plog_processor_plain_address(uintptr_t return_address) {
    return return_address;
}

static uintptr_t relative_target(uintptr_t next_instruction, const unsigned char *operand) {
    int32_t distance;
    memcpy(&distance, operand, sizeof distance);
    return next_instruction + (uintptr_t)(intptr_t)distance;
}

/* A stub is an indirect jump, which may follow an endbr64 and a bnd prefix. */
static bool is_stub(uintptr_t address) {
    unsigned char code[7] = {0};
    return plog_memory_read(address, code, sizeof code) && memmem(code, sizeof code, "\xff\x25", 2);
}

bool plog_processor_follows_call(uintptr_t address, uintptr_t *callee) {
    enum { LONGEST = 7, DIRECT = 5 };
    unsigned char code[LONGEST];
    *callee = 0;
    if (!plog_memory_read(address - LONGEST, code, sizeof code))
        return false;
    if (code[LONGEST - DIRECT] == CALL) {
        uintptr_t target = relative_target(address, &code[LONGEST - DIRECT + 1]);
        *callee = is_stub(target) ? 0 : target;
        return true;
    }
    for (int at = 0; at < LONGEST - 1; at++)
        if (code[at] == INDIRECT && (code[at + 1] & 0x38) == 0x10)
            return true;
    return false;
}

uintptr_t plog_processor_tail_call(uintptr_t function) {
    unsigned char code[SHORT_FUNCTION_BYTES + 4] = {0};
    plog_memory_read(function, code, sizeof code);
    const unsigned char *jump = memchr(code, JUMP, SHORT_FUNCTION_BYTES);
    return jump ? relative_target(function + (uintptr_t)(jump + 5 - code), jump + 1) : 0;
}

#endif

/* A call that is to be restarted has been wound back by the two bytes of its instruction. */
bool plog_processor_may_be_in_system_call(const ucontext_t *interrupted) {
#if defined(__x86_64__)
    const greg_t *saved = interrupted->uc_mcontext.gregs;
    return saved[REG_RCX] == saved[REG_RIP] || saved[REG_RCX] == saved[REG_RIP] + 2;
#else
    return interrupted != NULL;
#endif
}

bool plog_processor_is_supported(void) {
#if defined(__x86_64__) || defined(__aarch64__)
    return true;
#else
    return false;
#endif
}

/* Newer kernels raise a CPU timer's signal on the way back to the program. Older ones raise it at the tick, which may
 * fall inside a system call that is about to sleep. */
const char *plog_processor_kernel_problem(void) {
    struct utsname system = {0};
    char *rest = NULL;
    uname(&system);
    long version = 100 * strtol(system.release, &rest, 10);
    version += *rest ? strtol(rest + 1, NULL, 10) : 0;
    return version >= FIRST_SAFE_KERNEL ? NULL : "on a kernel this old a sample can end a sleep or a poll with EINTR";
}
