/* Doubles as floats, for the bounds of a shader. */
#pragma once
#include "shader/ir/doubles.h"
#include "shader/spirv/translator.h"

Wide vrs_double_of_float(Ir *ir, Node *value);
/* A float whose range holds the double. */
Node *vrs_float_of_double(Ir *ir, Wide x);

/* The result has no words if the operation has no bounds. */
Wide vrs_bound_double(Ir *ir, DoubleOp op, const Wide operands[DOUBLE_OPERANDS]);
