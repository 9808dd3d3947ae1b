/* Marks tie the IR to the module's instructions, for the debugger. Optimising moves, merges and drops nodes, but a mark
 * stays where its instruction was, so an invocation passes the marks of just those instructions that it executes.
 *
 * A NODE_MARK's `origin` is its instruction. Its first `immediate` operands are the scalars of the result, and any
 * others those of the operand that the instruction takes derivatives of. No other node depends on a mark. */
#pragma once

/* `detail`. A call has both. */
typedef enum MarkTime { MARK_AFTER, MARK_BEFORE } MarkTime;

/* In the IR of bounds, each scalar of the result is these operands. */
typedef enum MarkPart { MARK_LOW, MARK_HIGH, MARK_ORIGIN, MARK_IS_FLOAT, MARK_PARTS } MarkPart;

/* A larger result is left out. */
enum { MAX_MARKED_SCALARS = 4096 };
