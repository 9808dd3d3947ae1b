vrs_add_module(scene
  SOURCES built_in_groups.c commands.c contents.c descriptors.c files.c find_pass.c links.c mipmaps.c model.c non_semantic.c objects.c
          outline.c passes.c pipelines.c render_passes.c scene.c shader_cache.c shaders.c steps.c stores.c subsampled.c targets.c
          transfers.c views.c
  USES vrs_schema vrs_profile vrs_png PkgConfig::ZIP PkgConfig::SHADERC PkgConfig::XXHASH
       Threads::Threads)
set_source_files_properties(shader_cache.c PROPERTIES COMPILE_DEFINITIONS VRS_VERSION="${PROJECT_VERSION}")
