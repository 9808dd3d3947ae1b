#include "raster/bounds/inspect.h"

#include "raster/bounds/inputs.h"
#include "raster/inspection/inspector.h"

bool vrs_inspect_with_bounds(VrsBoundsThread *thread) {
    const VrsFragments *batch = thread->batch;
    const VrsInterface *plain = batch->job->plan->inspected;
    VrsVariable inputs[VRS_PARTS * VRS_SLOT_COUNT];
    VrsInterface interface = {plain->stage, plain->traits, inputs};
    for (uint32_t n = 0; n < plain->input_count; n++) {
        for (VrsPart part = VRS_PART_VALUE; part <= VRS_PART_ORIGIN; part++) {
            VrsVariable *input = &inputs[interface.input_count++];
            *input = plain->inputs[n];
            input->part = part;
            input->row = interface.row_count++;
        }
    }
    if (!vrs_reserve_rows(thread, interface.row_count))
        return false;
    const VrsBoundsProgram *own = thread->program;
    thread->program = &(VrsBoundsProgram){.interface = &interface};
    vrs_fill_input_ranges(thread);
    thread->program = own;
    thread->shader.rows = thread->rows;
    vrs_show_inspected(batch, (VrsShaderRun){batch->job->draw.bindings, &thread->shader, &interface},
                       vrs_inspection_of(batch->subpass)->bounded);
    return true;
}
