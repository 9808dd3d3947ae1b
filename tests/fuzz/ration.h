/* A scene may legally ask for hours of shading. So a fuzzer's input gets a ration of it, after which each shader
 * fails as if its loop were endless. The linker puts ration.c between the driver and its shaders. */
#pragma once

void renew_ration(void);
