vrs_add_module(measure
  SOURCES attachments.c capture.c commands.c copy.c editor.c local_read.c measure.c measurement.c pipelines.c repeat.c runs.c
          shaders.c
  USES vrs_player)
