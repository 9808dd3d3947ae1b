vrs_add_module(debug
  SOURCES check.c compare_profiles.c decision.c explain_pixel.c explain_rate.c findings.c fragment_json.c
          fragment_text.c measured.c path.c replay.c subject.c text.c values.c
          follow/attachments.c follow/memory.c follow/passes.c follow/shaders.c follow/steps.c follow/walk.c
          invocation/invocation.c invocation/leaf.c invocation/report.c invocation/results.c invocation/sources.c
          invocation/view.c
          step/channel.c step/console.c step/dap.c step/dap_sources.c step/dap_variables.c step/debugger.c
          step/variables.c
  USES vrs_diff vrs_measure vrs_player vrs_profile PkgConfig::SHADERC m)
