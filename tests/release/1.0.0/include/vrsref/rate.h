/* The shading-rate and fragment-density decisions, as pure functions.
 *
 * The renderer, `explain` and the diff all decide through these. They allocate nothing, keep no state, accept any
 * input values and may be called from any thread. Members named `reserved` must be zero. */
#ifndef VRSREF_RATE_H
#define VRSREF_RATE_H

#include <vrsref/base.h>
#include <vulkan/vulkan_core.h>

/* ---- Rates ---- */

typedef struct VrsRate {
    uint8_t width, height; /* of a fragment, in pixels */
    uint8_t invocations;   /* per fragment; 0 when nothing is drawn */
} VrsRate;

/* A rate's code is log2(width) << 2 | log2(height), or its VkFragmentShadingRateNV value if invocations is not 1. */
enum { VRS_RATE_CODE_COUNT = 16 };

/* Bit n stands for the rate whose code is n. */
typedef uint32_t VrsRateSet;

/* For final rates, which are at most 4x4 and have several invocations only at 1x1. */
VRS_API uint32_t vrs_rate_code(VrsRate rate);

/* Reads the low four bits. With `enums`, 11 to 15 are VkFragmentShadingRateNV values; without, sizes up to 8x8. */
VRS_API VrsRate vrs_rate_decode(uint32_t code, bool enums);

/* "2x4"; "1x1x4" for four invocations per pixel; "none". */
typedef struct VrsRateName {
    char text[16];
} VrsRateName;
VRS_API VrsRateName vrs_rate_name(VrsRate rate);

/* Reads a name of at most 4x4 or 1x1x16. Returns false, leaving `rate` alone, for any other text. */
VRS_API bool vrs_rate_parse(const char *name, VrsRate *rate);

/* ---- Devices ---- */

typedef enum VrsInputClamp {
    VRS_INPUT_CLAMP_ALL,          /* each input of each combiner, as the specification recommends */
    VRS_INPUT_CLAMP_NONE,         /* only the final result */
    VRS_INPUT_CLAMP_FIRST_RESULT, /* the first combiner's result, to the rates listed for one sample */
} VrsInputClamp;

/* What a device does where the specification leaves it free. */
typedef struct VrsRateChoices {
    VrsInputClamp input_clamp;
    bool transposes;                /* may clamp to a rate that fits only with width and height swapped */
    bool prefers_tall;              /* between a wide and a tall rate that are equally good */
    bool supersamples_at_center;    /* without sample shading, each invocation gets the pixel's centre and mask */
    bool forces_dynamic_none;       /* what forces 1x1 also overrides "none", if the pipeline's rate is dynamic */
    uint32_t density_filter_radius; /* in texels: how far off a density may come from. Only the diff uses it. */
    uint32_t reserved[4];
} VrsRateChoices;

enum { VRS_MAX_DEVICE_RATES = 9 };

/* All that a decision needs to know of a device. Get one from a profile; a copy may be changed freely.
 * The sType and pNext members are zero. A device lacks an extension if all of its features are false. */
typedef struct VrsRateDevice {
    VkPhysicalDeviceFragmentShadingRateFeaturesKHR rate_features;
    VkPhysicalDeviceFragmentShadingRatePropertiesKHR rate_properties;
    VkBool32 clamps_combiner_inputs; /* fragmentShadingRateClampCombinerInputs of maintenance6 */
    uint32_t rate_count;
    VkPhysicalDeviceFragmentShadingRateKHR rates[VRS_MAX_DEVICE_RATES]; /* in the order that Vulkan lists them */

    VkPhysicalDeviceFragmentShadingRateEnumsFeaturesNV enum_features;
    VkPhysicalDeviceFragmentShadingRateEnumsPropertiesNV enum_properties;

    uint32_t density_version; /* of VK_EXT_fragment_density_map; 0 without it */
    VkPhysicalDeviceFragmentDensityMapFeaturesEXT density_features;
    VkPhysicalDeviceFragmentDensityMapPropertiesEXT density_properties;
    VkPhysicalDeviceFragmentDensityMap2FeaturesEXT density2_features;
    VkPhysicalDeviceFragmentDensityMap2PropertiesEXT density2_properties;
    VkPhysicalDeviceFragmentDensityMapOffsetFeaturesQCOM density_offset_features;
    VkPhysicalDeviceFragmentDensityMapOffsetPropertiesQCOM density_offset_properties;

    uint32_t subpixel_bits; /* subPixelPrecisionBits */
    VrsRateChoices choices;
    uint32_t reserved[16];
} VrsRateDevice;

/* ---- VK_KHR_fragment_shading_rate and VK_NV_fragment_shading_rate_enums ---- */

/* State of a draw that forces 1x1: the first three always, the others where the device lacks a property. */
typedef enum VrsRateCondition {
    VRS_CONDITION_SAMPLE_SHADING = 1 << 0,      /* sampleShadingEnable */
    VRS_CONDITION_SAMPLE_BUILT_IN = 1 << 1,     /* the fragment shader uses SampleId or SamplePosition */
    VRS_CONDITION_SAMPLE_INPUT = 1 << 2,        /* it uses an input decorated Sample */
    VRS_CONDITION_SAMPLE_MASK = 1 << 3,         /* pSampleMask has a zero in a used bit */
    VRS_CONDITION_SHADER_SAMPLE_MASK = 1 << 4,  /* SampleMask is in the shader's interface */
    VRS_CONDITION_DEPTH_STENCIL_WRITE = 1 << 5, /* it declares FragDepth or FragStencilRefEXT */
    VRS_CONDITION_CONSERVATIVE = 1 << 6,        /* conservative rasterization */
    VRS_CONDITION_INTERLOCK = 1 << 7,           /* fragment shader interlock */
    VRS_CONDITION_SAMPLE_LOCATIONS = 1 << 8,    /* sampleLocationsEnable */
} VrsRateCondition;

/* "sample-shading", "KEEP" and so on, as reports have them; NULL for a value that is none. */
VRS_API const char *vrs_condition_name(VrsRateCondition condition);
VRS_API const char *vrs_combiner_name(VkFragmentShadingRateCombinerOpKHR op);

/* The whole input of one decision. All zero is a draw at one sample that sets no rate. */
typedef struct VrsRateQuery {
    /* enum_state.shadingRateType selects which of the two counts. sType and pNext are ignored. */
    VkPipelineFragmentShadingRateStateCreateInfoKHR size_state;
    VkPipelineFragmentShadingRateEnumStateCreateInfoNV enum_state;
    bool dynamic; /* that state was set by a command */
    bool has_primitive, has_attachment;
    bool supersample_rates;   /* the feature supersampleFragmentShadingRates is enabled */
    bool no_invocation_rates; /* and noInvocationFragmentShadingRates */
    uint32_t primitive;       /* the value written to PrimitiveShadingRateKHR */
    uint32_t attachment;      /* the texel's first component */
    uint32_t samples;         /* rasterizationSamples */
    uint32_t conditions;      /* VrsRateCondition bits */
    float min_sample_shading; /* counts with VRS_CONDITION_SAMPLE_SHADING */
    uint32_t reserved[4];
} VrsRateQuery;

typedef enum VrsRateStepKind {
    VRS_STEP_PIPELINE,       /* a source; `value` is its raw value or code */
    VRS_STEP_PRIMITIVE,      /* likewise */
    VRS_STEP_ATTACHMENT,     /* likewise */
    VRS_STEP_COMBINE,        /* `value` is the VkFragmentShadingRateCombinerOpKHR */
    VRS_STEP_CANCEL,         /* pixels cancel against invocations after MUL */
    VRS_STEP_CLAMP_INPUT,    /* of a combiner; `value` is the sample count whose rates were used */
    VRS_STEP_CLAMP,          /* of the final size; `value` likewise */
    VRS_STEP_CAP,            /* of the invocation count; `value` is the limit */
    VRS_STEP_FORCE,          /* to 1x1; `value` holds the VrsRateCondition bits that did it */
    VRS_STEP_SAMPLE_SHADING, /* raises the invocation count; `value` likewise */
} VrsRateStepKind;

typedef struct VrsRateStep {
    VrsRateStepKind kind;
    uint32_t value;
    VrsRate input; /* a combiner's left side */
    VrsRate right; /* only for VRS_STEP_COMBINE */
    VrsRate result;
    bool absent;  /* a source that the draw does not have, and that counts as 1x1 */
    bool illegal; /* a source whose value the specification forbids */
} VrsRateStep;

enum { VRS_MAX_RATE_STEPS = 20 };

typedef struct VrsRateDecision {
    VrsRate rate;      /* its invocations include those of sample shading */
    bool clamped;      /* the device's limits made the rate differ from what the combiners ask for */
    bool forced;       /* a condition made the rate 1x1 */
    bool illegal;      /* a source that counts holds a forbidden value, so any rate is legal */
    uint32_t built_in; /* what ShadingRateKHR reports */
    uint32_t step_count;
    VrsRateStep steps[VRS_MAX_RATE_STEPS]; /* sources and combiners always; the others if they changed the rate */
    uint32_t reserved[4];
} VrsRateDecision;

VRS_API void vrs_rate_decide(const VrsRateDevice *device, const VrsRateQuery *query, VrsRateDecision *decision);

/* Every final rate that a correct driver with this device's limits could reach. It holds the decision's rate. */
VRS_API VrsRateSet vrs_rate_legal(const VrsRateDevice *device, const VrsRateQuery *query);

/* ---- VK_EXT_fragment_density_map ---- */

/* The pixels that one texel governs. With dynamic rendering, `framebuffer` is the render area's offset plus extent. */
VRS_API VkExtent2D vrs_density_region_size(const VrsRateDevice *device, VkExtent2D framebuffer, VkExtent2D map);

/* The texel under the centre of the region that holds `pixel`, less the map's `offset` and clamped to the map. */
VRS_API VkOffset2D vrs_density_texel(VkExtent2D region_size, VkExtent2D map, VkOffset2D offset, VkOffset2D pixel);

/* 1 / density on each axis, rounded down to 1, 2 or 4. A density that is not above zero gives 4. */
VRS_API VrsRate vrs_density_area(float density_x, float density_y);

/* Whether the specification defines an area for this density. */
VRS_API bool vrs_density_is_defined(float density_x, float density_y);

/* Every area up to 4x4 that a correct driver could give this density, before any filtering between texels. */
VRS_API VrsRateSet vrs_density_legal(float density_x, float density_y);

#endif
