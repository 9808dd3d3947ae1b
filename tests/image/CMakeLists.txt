vrs_add_test(image_formats SOURCES formats.c fixture.c USES vrs_image)
vrs_add_test(image_sampling SOURCES sampling.c fixture.c model.c USES vrs_image)
vrs_add_test(image_access SOURCES access.c fixture.c USES vrs_image)
vrs_add_test(image_paths SOURCES paths.c definition.c fixture.c USES vrs_image)
vrs_add_test(image_transfers SOURCES transfers.c fixture.c USES vrs_image)
vrs_add_test(image_blocks SOURCES blocks.c fixture.c lavapipe.c USES vrs_image Vulkan::Vulkan)
vrs_add_test(image_bounds SOURCES bounds.c fixture.c model.c trial.c USES vrs_image)
vrs_add_test(image_bounds_device SOURCES bounds_device.c device.c fixture.c model.c trial.c
             USES vrs_image vrs_test_glsl Vulkan::Vulkan)
