#include "stack/rule.h"

/* The instructions and operators of DWARF 5, sections 6.4.2 and 2.5.1, without their DW_CFA and DW_OP prefixes. */
enum instruction {
    NOP,
    SET_LOC,
    ADVANCE_LOC1,
    ADVANCE_LOC2,
    ADVANCE_LOC4,
    OFFSET_EXTENDED,
    RESTORE_EXTENDED,
    UNDEFINED,
    SAME_VALUE,
    REGISTER,
    REMEMBER_STATE,
    RESTORE_STATE,
    DEF_CFA,
    DEF_CFA_REGISTER,
    DEF_CFA_OFFSET,
    DEF_CFA_EXPRESSION,
    EXPRESSION,
    OFFSET_EXTENDED_SF,
    DEF_CFA_SF,
    DEF_CFA_OFFSET_SF,
    VAL_OFFSET,
    VAL_OFFSET_SF,
    VAL_EXPRESSION,
    NEGATE_RA_STATE = 0x2d,
    GNU_ARGS_SIZE,
    /* These have an operand in their low six bits. */
    ADVANCE_LOC = 0x40,
    OFFSET = 0x80,
    RESTORE = 0xc0
};
enum { DEREF = 0x06, AND = 0x1a, PLUS = 0x22, PLUS_UCONST, SHL, GE = 0x2a, LIT0 = 0x30, BREG0 = 0x70 };

enum { MAX_REMEMBERED = 4, MAX_OPERANDS = 4 };

static const struct plog_saved_value unknown = {.base = PLOG_BASE_UNKNOWN};

struct machine {
    const struct plog_frame_entry *entry;
    uintptr_t pc, location;
    struct plog_frame_rule rule, initial, remembered[MAX_REMEMBERED];
    int depth;
    uintptr_t row_start; /* The last location that is not past `pc`. */
    bool has_used_pc;
};

static struct plog_saved_value value_of(uint64_t base, uint64_t offset) {
    bool fits = (uint64_t)(int32_t)offset == offset;
    return fits ? (struct plog_saved_value){.offset = (int32_t)offset, .base = (uint8_t)base} : unknown;
}

static struct plog_saved_value in_register(uint64_t number, uint64_t offset) {
    return number < PLOG_REGISTERS ? value_of(number, offset) : unknown;
}

static struct plog_saved_value stored_at(struct plog_saved_value address) {
    return address.is_stored ? unknown : (struct plog_saved_value){address.offset, 0, address.base, true};
}

static struct plog_saved_value combine(uint64_t operation, struct plog_saved_value first, int32_t second) {
    int64_t one = first.offset;
    if (operation == PLUS && first.is_stored) {
        int64_t addend = (int64_t)first.addend + second;
        first.addend = (int16_t)addend;
        return first.addend == addend ? first : unknown;
    }
    if (operation == PLUS)
        return value_of(first.base, (uint64_t)(one + second));
    if (first.base != PLOG_BASE_ZERO || first.is_stored)
        return unknown;
    if (operation == SHL)
        return value_of(PLOG_BASE_ZERO, (uint64_t)one << (second & 63));
    return value_of(PLOG_BASE_ZERO, operation == AND ? (uint64_t)(one & second) : one >= second);
}

/* Compilers use expressions for realigned stacks, for signal frames and for the linker's stubs. A stub's depends on the
 * low bits of the instruction pointer, which are known here. */
static struct plog_saved_value evaluate(struct machine *machine, struct plog_frame_cursor *program) {
    struct plog_frame_cursor code = plog_take_block(program, plog_take_uleb(program));
    struct plog_saved_value stack[MAX_OPERANDS];
    int count = 0;
    while (plog_cursor_has_more(&code) && count < MAX_OPERANDS) {
        uint64_t operation = plog_take_unsigned(&code, 1);
        bool is_binary = operation == AND || operation == PLUS || operation == SHL || operation == GE;
        if (operation - LIT0 < 32) {
            stack[count++] = value_of(PLOG_BASE_ZERO, operation - LIT0);
        } else if (operation == BREG0 + PLOG_RETURN_COLUMN && PLOG_CALL_PUSHES) {
            machine->has_used_pc = true;
            stack[count++] = value_of(PLOG_BASE_ZERO, (machine->pc + plog_take_sleb(&code)) % PLOG_WINDOW_BYTES);
        } else if (operation - BREG0 < 32) {
            stack[count++] = in_register(operation - BREG0, plog_take_sleb(&code));
        } else if (operation == DEREF && count > 0) {
            stack[count - 1] = stored_at(stack[count - 1]);
        } else if (operation == PLUS_UCONST && count > 0) {
            stack[count - 1] = combine(PLUS, stack[count - 1], (int32_t)plog_take_uleb(&code));
        } else if (is_binary && count > 1 && stack[count - 1].base == PLOG_BASE_ZERO) {
            count--;
            stack[count - 1] = combine(operation, stack[count - 1], stack[count].offset);
        } else {
            return unknown;
        }
    }
    return count == 1 && !code.failed ? stack[0] : unknown;
}

static void set(struct machine *machine, uint64_t number, struct plog_saved_value value) {
    if (number == machine->entry->return_column)
        machine->rule.return_address = value;
    else if (number == PLOG_FRAME_POINTER)
        machine->rule.frame_pointer = value;
}

/* Returns the new place of a register, for an instruction whose first operand is that register. */
static struct plog_saved_value place_of(struct machine *machine, uint64_t instruction, uint64_t number,
                                        struct plog_frame_cursor *program) {
    uint64_t factor = machine->entry->data_factor;
    switch (instruction) {
    case OFFSET:
    case OFFSET_EXTENDED:
        return stored_at(value_of(PLOG_BASE_CFA, plog_take_uleb(program) * factor));
    case OFFSET_EXTENDED_SF:
        return stored_at(value_of(PLOG_BASE_CFA, plog_take_sleb(program) * factor));
    case VAL_OFFSET:
        return value_of(PLOG_BASE_CFA, plog_take_uleb(program) * factor);
    case VAL_OFFSET_SF:
        return value_of(PLOG_BASE_CFA, plog_take_sleb(program) * factor);
    case RESTORE:
    case RESTORE_EXTENDED:
        return number == PLOG_FRAME_POINTER ? machine->initial.frame_pointer : machine->initial.return_address;
    case UNDEFINED:
        return value_of(PLOG_BASE_UNDEFINED, 0);
    case SAME_VALUE:
        return in_register(number, 0);
    case REGISTER:
        return in_register(plog_take_uleb(program), 0);
    case EXPRESSION:
        return stored_at(evaluate(machine, program));
    case VAL_EXPRESSION:
        return evaluate(machine, program);
    default:
        program->failed = true;
        return unknown;
    }
}

static void define_cfa(struct machine *machine, uint64_t instruction, struct plog_frame_cursor *program) {
    struct plog_saved_value *cfa = &machine->rule.cfa;
    bool keeps_base = instruction == DEF_CFA_OFFSET || instruction == DEF_CFA_OFFSET_SF;
    uint64_t base = keeps_base ? cfa->base : plog_take_uleb(program);
    if (instruction == DEF_CFA_REGISTER)
        *cfa = in_register(base, (uint64_t)cfa->offset);
    else if (instruction == DEF_CFA || instruction == DEF_CFA_OFFSET)
        *cfa = in_register(base, plog_take_uleb(program));
    else
        *cfa = in_register(base, plog_take_sleb(program) * machine->entry->data_factor);
}

static void execute(struct machine *machine, struct plog_frame_cursor *program) {
    uint64_t byte = plog_take_unsigned(program, 1);
    uint64_t instruction = byte >= ADVANCE_LOC ? byte & RESTORE : byte;
    uint64_t operand = byte - instruction;
    switch (instruction) {
    case NOP:
    case NEGATE_RA_STATE:
        break;
    case GNU_ARGS_SIZE:
        plog_take_uleb(program);
        break;
    case SET_LOC:
        machine->location = plog_take_pointer(program, machine->entry->pointer_encoding);
        break;
    case ADVANCE_LOC1:
    case ADVANCE_LOC2:
    case ADVANCE_LOC4:
        operand = plog_take_unsigned(program, (size_t)1 << (instruction - ADVANCE_LOC1));
        __attribute__((fallthrough));
    case ADVANCE_LOC:
        machine->location += operand * machine->entry->code_factor;
        break;
    case REMEMBER_STATE:
        program->failed |= machine->depth == MAX_REMEMBERED;
        if (!program->failed)
            machine->remembered[machine->depth++] = machine->rule;
        break;
    case RESTORE_STATE:
        program->failed |= machine->depth == 0;
        if (!program->failed)
            machine->rule = machine->remembered[--machine->depth];
        break;
    case DEF_CFA:
    case DEF_CFA_SF:
    case DEF_CFA_REGISTER:
    case DEF_CFA_OFFSET:
    case DEF_CFA_OFFSET_SF:
        define_cfa(machine, instruction, program);
        break;
    case DEF_CFA_EXPRESSION:
        machine->rule.cfa = evaluate(machine, program);
        break;
    default:
        operand = byte >= ADVANCE_LOC ? operand : plog_take_uleb(program);
        set(machine, operand, place_of(machine, instruction, operand, program));
    }
}

static bool run(struct machine *machine, struct plog_frame_cursor program) {
    while (plog_cursor_has_more(&program) && machine->location <= machine->pc) {
        execute(machine, &program);
        machine->row_start = machine->location <= machine->pc ? machine->location : machine->row_start;
    }
    return !program.failed;
}

struct plog_frame_rule plog_frame_rule_at(const struct plog_frame_entry *entry, uintptr_t pc, uintptr_t valid[2]) {
    struct machine machine = {
        entry, pc, entry->start,
        .rule = {unknown, in_register(entry->return_column, 0), in_register(PLOG_FRAME_POINTER, 0)}};
    machine.row_start = entry->start;
    machine.initial = machine.rule;
    bool is_followed = run(&machine, entry->common_program);
    machine.initial = machine.rule;
    if (!is_followed || !run(&machine, entry->program))
        machine.rule.cfa = unknown;
    valid[0] = machine.has_used_pc ? pc : machine.row_start;
    valid[1] = machine.has_used_pc ? pc : (machine.location > pc ? machine.location : entry->start + entry->size) - 1;
    return machine.rule;
}
