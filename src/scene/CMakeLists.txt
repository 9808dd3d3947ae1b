vrs_add_module(scene
  SOURCES commands.c contents.c descriptors.c files.c mipmaps.c model.c non_semantic.c objects.c outline.c passes.c
          pipelines.c render_passes.c scene.c shaders.c stores.c subsampled.c targets.c views.c
  USES vrs_schema vrs_profile vrs_png PkgConfig::ZIP PkgConfig::SHADERC
       Threads::Threads)
