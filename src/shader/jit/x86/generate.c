/* A program's control flow and calls, around its blocks. Between blocks the machine is as the interpreter has it. */
#include "shader/jit/x86/generate.h"

#include <stdlib.h>

/* What is known of one instruction. */
typedef struct Site {
    Jump jump;      /* to where the instruction jumps, if it has a mnemonic */
    bool is_target; /* of a jump, so no block reaches over it */
    bool is_idle;   /* a restore whose `if` changes no lanes */
} Site;

typedef struct Generator {
    Assembler *a;
    const VrsProgram *program;
    Block *block;
    Site *sites;
    uint32_t exit;
    bool wide_registers_used; /* since the last call */
} Generator;

#define FIELD(name) in_memory(MACHINE, offsetof(VrsMachine, name), sizeof(uint64_t))

static const ZydisRegister preserved[] = {MACHINE, ROWS, SCALARS, POOL, SAVED};

/* The frame pointer is for debuggers and profilers. The last push aligns the stack. */
static void put_entry_and_exit(Generator *g) {
    Assembler *a = g->a;
    PUT(a, PUSH, REGISTER(RBP));
    PUT(a, MOV, REGISTER(RBP), REGISTER(RSP));
    for (uint32_t n = 0; n < VRS_COUNT(preserved); n++)
        PUT(a, PUSH, in_register(preserved[n]));
    PUT(a, PUSH, REGISTER(RAX));
    PUT(a, MOV, in_register(MACHINE), REGISTER(RDI));
    PUT(a, MOV, in_register(POOL), REGISTER(RDX));
    PUT(a, MOV, in_register(ROWS), FIELD(rows));
    PUT(a, MOV, in_register(SCALARS), FIELD(scalars));
    PUT(a, MOV, in_register(SAVED), FIELD(saved));
    PUT(a, JMP, REGISTER(RSI));
    g->exit = a->size;
    vrs_x86_put(a, ZYDIS_MNEMONIC_VZEROUPPER, NULL, 0);
    PUT(a, POP, REGISTER(RAX));
    for (uint32_t n = VRS_COUNT(preserved); n--;)
        PUT(a, POP, in_register(preserved[n]));
    PUT(a, POP, REGISTER(RBP));
    vrs_x86_put(a, ZYDIS_MNEMONIC_RET, NULL, 0);
}

static void put_exit(Generator *g, ZydisMnemonic jump) {
    vrs_x86_aim(g->a, vrs_x86_jump(g->a, jump), g->exit);
}

static void end_block(Generator *g, bool next_is_of_scalars) {
    g->wide_registers_used |= g->block->step_count && !g->block->of_scalars;
    vrs_block_assemble(g->block, g->a);
    vrs_block_begin(g->block, next_is_of_scalars);
}

/* ---- Calls ---- */

static Argument address(const void *pointer) {
    return immediate((int64_t)(uintptr_t)pointer);
}

/* The machine, which is also the run, is the first argument. Code without AVX is slow unless the upper halves of the
 * registers are clear. */
static void put_call(Generator *g, Argument function, const void *argument) {
    if (g->wide_registers_used)
        vrs_x86_put(g->a, ZYDIS_MNEMONIC_VZEROUPPER, NULL, 0);
    g->wide_registers_used = false;
    PUT(g->a, MOV, REGISTER(RDI), in_register(MACHINE));
    PUT(g->a, MOV, REGISTER(RSI), address(argument));
    PUT(g->a, MOV, REGISTER(RAX), function);
    PUT(g->a, CALL, REGISTER(RAX));
}

static void put_scalar_steps(Generator *g, const Call *call) {
    const ScalarStep *step = g->program->steps + call->immediate, *end = step + call->detail;
    end_block(g, true);
    while (step < end) {
        if (vrs_block_add_scalar_step(g->block, step)) {
            step++;
            continue;
        }
        end_block(g, true);
        const ScalarStep *first = step++;
        while (step < end && !step->evaluate)
            step++;
        PUT(g->a, MOV, REGISTER(RDX), immediate(step - first));
        put_call(g, address((void *)vrs_run_steps), first);
    }
    end_block(g, false);
}

static void put_any_call(Generator *g, const VrsInstruction *at) {
    const Call *call = &g->program->calls[at->call];
    if (call->kind == CALL_SCALARS) {
        put_scalar_steps(g, call);
    } else if (call->kind == CALL_BARRIER || call->kind == CALL_KILL) {
        put_call(g, FIELD(call), at);
        PUT(g->a, TEST, REGISTER(RAX), REGISTER(RAX));
        put_exit(g, ZYDIS_MNEMONIC_JZ);
    } else {
        put_call(g, address((void *)vrs_call_function(call)), call);
    }
}

/* ---- Control ---- */

static Site *site_of(const Generator *g, const VrsInstruction *at) {
    return &g->sites[at - g->program->instructions];
}

static void put_jump(Generator *g, const VrsInstruction *at, ZydisMnemonic mnemonic) {
    site_of(g, at)->jump = vrs_x86_jump(g->a, mnemonic);
}

static Argument saved_lanes(const VrsInstruction *at) {
    return in_memory(SAVED, at->level * sizeof(VrsLaneMask), sizeof(VrsLaneMask));
}

static Argument scalar_condition(const VrsInstruction *at) {
    return in_memory(SCALARS, at->condition * sizeof(uint32_t), sizeof(uint32_t));
}

static void put_move(Generator *g, Argument to, Argument from) {
    PUT(g->a, MOV, REGISTER(RAX), from);
    PUT(g->a, MOV, to, REGISTER(RAX));
}

/* Sets the flags by the lanes that are left. */
static void put_drop(Generator *g, Argument lanes) {
    PUT(g->a, MOV, REGISTER(RAX), lanes);
    PUT(g->a, ANDN, REGISTER(RAX), REGISTER(RAX), FIELD(active));
    PUT(g->a, MOV, FIELD(active), REGISTER(RAX));
}

/* The active lanes that meet the condition go to `to`. */
static void put_test(Generator *g, const VrsInstruction *at, Argument to) {
    const Argument tested = in_register(TESTED);
    if (at->form) {
        PUT(g->a, MOVSXD, tested, scalar_condition(at));
        PUT(g->a, SAR, tested, immediate(VRS_LANES - 1));
    }
    if (at->invert)
        PUT(g->a, ANDN, tested, tested, FIELD(active));
    else
        PUT(g->a, AND, tested, FIELD(active));
    PUT(g->a, MOV, to, tested);
    put_jump(g, at, ZYDIS_MNEMONIC_JZ);
}

static void put_if(Generator *g, const VrsInstruction *at) {
    if (at->form) {
        PUT(g->a, CMP, scalar_condition(at), immediate(0));
        put_jump(g, at, at->invert ? ZYDIS_MNEMONIC_JS : ZYDIS_MNEMONIC_JNS);
        site_of(g, at + at->jump)->is_idle = true;
    } else {
        put_move(g, saved_lanes(at), FIELD(active));
        put_test(g, at, FIELD(active));
    }
}

/* One that is in no block. */
static void put_instruction(Generator *g, const VrsInstruction *at) {
    switch ((VrsControl)at->control) {
    case VRS_CONTROL_IF: put_if(g, at); break;
    case VRS_CONTROL_LOOP:
        put_move(g, saved_lanes(at), FIELD(active));
        put_drop(g, FIELD(killed));
        break;
    case VRS_CONTROL_RESTORE:
        if (!site_of(g, at)->is_idle)
            put_move(g, FIELD(active), saved_lanes(at));
        break;
    case VRS_CONTROL_BREAK: put_test(g, at, FIELD(leaving)); break;
    case VRS_CONTROL_LEAVE:
        put_drop(g, FIELD(leaving));
        put_jump(g, at, ZYDIS_MNEMONIC_JZ);
        break;
    case VRS_CONTROL_REPEAT:
        PUT(g->a, MOV, REGISTER(RAX), immediate(at->cost));
        PUT(g->a, SUB, FIELD(budget), REGISTER(RAX));
        put_exit(g, ZYDIS_MNEMONIC_JS);
        put_drop(g, FIELD(killed));
        put_jump(g, at, ZYDIS_MNEMONIC_JNZ);
        break;
    case VRS_CONTROL_CALL: put_any_call(g, at); break;
    case VRS_CONTROL_STOP: put_exit(g, ZYDIS_MNEMONIC_JMP); break;
    default: put_call(g, address((void *)at->handler), at); break;
    }
}

static bool is_test(const VrsInstruction *at) {
    return at->control == VRS_CONTROL_IF || at->control == VRS_CONTROL_BREAK;
}

static void put_program(Generator *g, uint32_t *offsets) {
    const VrsInstruction *first = g->program->instructions, *end = first + g->program->instruction_count;
    for (const VrsInstruction *at = first; at < end; at++)
        if (is_test(at) || at->control == VRS_CONTROL_LEAVE || at->control == VRS_CONTROL_REPEAT)
            site_of(g, at + at->jump)->is_target = true;
    put_entry_and_exit(g);
    vrs_block_begin(g->block, false);
    for (const VrsInstruction *at = first; at < end; at++) {
        if (site_of(g, at)->is_target) {
            end_block(g, false);
            g->wide_registers_used = true;
        }
        offsets[at - first] = g->a->size;
        if (vrs_block_add_instruction(g->block, at))
            continue;
        if (is_test(at) && !at->form)
            vrs_block_add_test(g->block, at);
        end_block(g, false);
        put_instruction(g, at);
    }
    for (const VrsInstruction *at = first; at < end; at++)
        if (site_of(g, at)->jump.mnemonic)
            vrs_x86_aim(g->a, site_of(g, at)->jump, offsets[at - first + at->jump]);
}

bool vrs_x86_generate(Assembler *a, const VrsProgram *program, uint32_t *offsets) {
    Generator g = {a, program, malloc(sizeof(Block)), calloc(program->instruction_count, sizeof(Site))};
    Binding *bindings = calloc(program->saved_row + program->run_scalars, sizeof *bindings);
    const bool has_memory = g.block && g.sites && bindings;
    if (has_memory) {
        g.block->program = program;
        g.block->number = 0;
        g.block->rows = bindings;
        g.block->scalars = bindings + program->saved_row;
        put_program(&g, offsets);
    }
    free(g.block);
    free(g.sites);
    free(bindings);
    return has_memory && !a->failed;
}
