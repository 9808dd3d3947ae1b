/* The passes, each a file of the same name, in the order in which shader.c runs them. */
#pragma once
#include "shader/ir/unit.h"

/* ---- On the lists of nodes ---- */

void vrs_pass_clear_variables(Unit *unit);
void vrs_pass_absorb_negations(Unit *unit);
/* From here on, only vrs_ir_node() may make nodes: an equal one that vrs_ir_pure() finds may be in no list. */
void vrs_pass_remove_dead(Unit *unit);
void vrs_pass_lower_halves(Unit *unit);
/* Leaves conditions dead. */
void vrs_pass_flatten(Unit *unit);
/* Makes Unit.order, and finds each node's users. */
void vrs_pass_order(Unit *unit);

/* ---- On Unit.order ---- */

void vrs_pass_find_rates(Unit *unit);
void vrs_pass_schedule(Unit *unit);
void vrs_pass_interleave(Unit *unit);
/* Gives each value its row or its scalar. */
void vrs_pass_allocate(Unit *unit);
