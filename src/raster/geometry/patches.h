/* The tessellation stages: a control shader for each patch, then the tessellator and an evaluation shader for each
 * chunk of what the patches yield. */
#pragma once
#include "raster/geometry/vertices.h"

/* `input` has a patch for each seed. */
bool vrs_run_control_shader(VrsGeometry *geometry, const VrsAssembled *input, VrsSeed *seeds);
/* Also makes the evaluation shader what geometry->shade runs. */
bool vrs_tessellate_chunk(VrsGeometry *geometry, VrsAssembled *out);

/* The rest also serve bounds programs. */

/* For all invocations of `count` patches, whose records follow each other. Returns their lanes. */
VrsLaneMask vrs_fill_control_rows(const VrsChunk *chunk, const VrsInterface *stage, const VrsSeed *seeds,
                                  uint32_t count, VrsRow *rows);
/* The input records are those of the seeds from that of vertex `first` on. */
void vrs_fill_evaluation_rows(const VrsChunk *chunk, const VrsInterface *stage, const VrsAssembled *input,
                              uint32_t first, uint32_t lanes, VrsRow *rows);

/* From a control shader's output record to an evaluation shader's input record. Each value has `size` bytes. */
static inline void vrs_pass_patch(const VrsRecordLayout *outputs, const void *from, const VrsRecordLayout *inputs,
                                  void *to, size_t size) {
    for (const VrsRecordField *input = inputs->fields; input < inputs->fields + inputs->field_count; input++) {
        const VrsRecordField *output = vrs_record_field(outputs, input->slot, input->per_primitive);
        for (size_t n = 0; output && n < VRS_MIN(input->count, output->count); n++)
            __builtin_memcpy((char *)to + (input->first + n * input->stride) * size,
                             (const char *)from + (output->first + n * output->stride) * size, size);
    }
}
