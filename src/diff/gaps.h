/* What a capture lacks, and what a pass leaves undefined: the reasons for which it cannot pass. Each function fails
 * with the reason, and says in the verdict whether the layer declined what is missing. */
#pragma once
#include "diff/verdict.h"
#include "scene/model.h"

/* Before a pass is played: whether the capture has the pass, and the rate image or density map that it read. */
bool vrs_check_captured(const VrsScenePass *pass, VrsVerdict *verdict, VrsError *error);

/* Whether a capture whose own results are judged has that of each attachment that the pass stores. */
bool vrs_check_results(const VrsComparison *comparison, VrsVerdict *verdict);

/* Before a pass is called wrong: a captured buffer without contents plays as zeros, which the device need not have had.
 */
bool vrs_check_buffers(const VrsScenePass *pass, VrsError *error);

/* Once the comparison is started: whether some pixel may be undefined although it has the reference's bytes. */
bool vrs_has_undefined_inputs(const VrsScene *scene, const VrsComparison *comparison);

/* Once the pixels are classed: whether they depend on something that was not captured, or are all undefined. */
bool vrs_check_classes(const VrsScenePass *pass, VrsComparison *comparison, VrsFullVerdict *verdict);
