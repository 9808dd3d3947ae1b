/* The shaders of the rasterizer's tests. Vertex shaders read a Vertex, and pass on its colour. */
#pragma once
#include "shader/shader.h"

typedef enum Shader {
    NO_SHADER,
    VERTEX_PLAIN,
    VERTEX_ROUTED,     /* also writes the rate, the layer, the viewport and the point size */
    VERTEX_CLIPPED,    /* green and blue are clip distances */
    VERTEX_STACKED,    /* each instance is 2^-14 deeper than the one before */
    GEOMETRY_ROUTED,   /* writes the rate, the layer and the viewport that green, blue and alpha give */
    FRAGMENT_FLAT,     /* the provoking vertex's colour */
    FRAGMENT_SMOOTH,   /* to three attachments */
    FRAGMENT_MIXED,    /* flat, smooth and noperspective inputs and FragCoord, but no other built-in */
    FRAGMENT_RATE,     /* flat red, ShadingRateKHR, FragCoord.xy */
    FRAGMENT_SIZE,     /* flat red, 10 * width + height of FragSizeEXT, FragCoord.xy */
    FRAGMENT_MASK,     /* flat red, the two halves of SampleMask */
    FRAGMENT_VARYINGS, /* red with perspective and without, and the latter's derivatives */
    FRAGMENT_POINT,    /* flat red, PointCoord */
    FRAGMENT_DUAL,     /* the flat colour, and as the second source the same in reverse */
    FRAGMENT_DISCARDS,
    FRAGMENT_EXPORTS,
    FRAGMENT_CENTROID,
    FRAGMENT_PER_SAMPLE,
    RANDOM_SHADER_COUNT,                 /* random passes have none of the rest */
    FRAGMENT_ROOT = RANDOM_SHADER_COUNT, /* flat red, the square root of flat green, and flat blue; no alpha */
    VERTEX_ROOT,                         /* green is its square root */
    FRAGMENT_ATTACHMENT,                 /* what the input attachment at binding 0 holds */
    FRAGMENT_SUBGROUPS,                  /* shows who shares its subgroup, and discards some */
    FRAGMENT_FULLY_COVERED,              /* red is 2 if it is, and else 1 */
    SHADER_COUNT
} Shader;

/* Once, before the tests fork, since starting the GLSL compiler takes longer than most of them. */
void compile_shaders(void);

/* NULL for NO_SHADER. It lasts as long as the process. */
const VrsProgram *shader_program(Shader shader, VrsIsa isa);
/* Of a pipeline with those shaders, likewise. */
struct VrsShaderSources *shader_sources(Shader vertex, Shader geometry, Shader fragment, VrsIsa isa);
