vrs_add_test(scene_structs SOURCES structs.c USES vrs_schema)
vrs_add_test(scene_reading SOURCES reading.c ../support/scene.c USES vrs_scene)
vrs_add_test(scene_files SOURCES files.c ../support/scene.c USES vrs_scene)
