#include "raster/observers/observers.h"

#include "base/environment.h"
#include "raster/observers/records.h"
#include "raster/observers/statistics.h"
#include "raster/observers/tracer.h"

void vrs_read_observer_settings(VrsObserverSettings *settings) {
    settings->warnings.enabled = vrs_switched_on("VRSREF_CHECK");
    settings->stop = vrs_read_break_variables();
}

static bool attach(VrsSubpass *subpass, VrsObserver *observer) {
    if (!observer)
        return false;
    observer->next = subpass->observers;
    subpass->observers = observer;
    return true;
}

bool vrs_attach_observers(VrsSubpass *subpass, VrsObserverSettings *settings, uint32_t thread_count) {
    const VrsPassInfo *pass = &subpass->info;
    const VrsPassControls *controls = &pass->controls;
    const VrsTrace *trace = controls->trace;
    const VrsBreak stop = vrs_break_in_pass(&settings->stop, pass);
    const VkRect2D stopped = vrs_intersect_rects(stop.pixels, pass->area);
    const VkRect2D traced = trace && trace->fragment ? vrs_intersect_rects(trace->area, pass->area) : (VkRect2D){0};
    const bool warns = settings->warnings.enabled || (trace && trace->warning);
    return (!controls->statistics || attach(subpass, vrs_statistics_observer(subpass, thread_count))) &&
           (!pass->draw_counts.count || attach(subpass, vrs_draw_counts_observer(subpass))) &&
           (!controls->pixels || attach(subpass, vrs_records_observer(subpass))) &&
           (!warns || attach(subpass, vrs_warning_observer(subpass, &settings->warnings))) &&
           ((!traced.extent.width && !stopped.extent.width) ||
            attach(subpass, vrs_trace_observer(subpass, traced, stopped, stop.coarse)));
}
