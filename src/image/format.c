#include "image/format.h"
#include "base/assert.h"
#include "base/util.h"
#include "image/blocks.h"

#include <string.h>

#define NUMERIC_UNORM VRS_NUMERIC_UNORM
#define NUMERIC_SRGB VRS_NUMERIC_UNORM
#define NUMERIC_SNORM VRS_NUMERIC_SNORM
#define NUMERIC_UINT VRS_NUMERIC_UINT
#define NUMERIC_SINT VRS_NUMERIC_SINT
#define NUMERIC_USCALED VRS_NUMERIC_FLOAT
#define NUMERIC_SSCALED VRS_NUMERIC_FLOAT
#define NUMERIC_FLOAT VRS_NUMERIC_FLOAT
#define NUMERIC_HALF VRS_NUMERIC_FLOAT
#define NUMERIC_UFLOAT VRS_NUMERIC_FLOAT
#define NUMERIC_SHARED_EXPONENT VRS_NUMERIC_FLOAT

// clang-format off

/* Arrangements of components: the bytes of a texel, then the first bit and the width of R, G, B and A. */
#define R(n)    (n) / 8,     0, n,       0, 0, 0, 0,       0, 0
#define RG(n)   (n) / 4,     0, n,       n, n, 0, 0,       0, 0
#define RGB(n)  3 * (n) / 8, 0, n,       n, n, 2 * (n), n, 0, 0
#define RGBA(n) (n) / 2,     0, n,       n, n, 2 * (n), n, 3 * (n), n
#define BGR(n)  3 * (n) / 8, 2 * (n), n, n, n, 0, n,       0, 0
#define BGRA(n) (n) / 2,     2 * (n), n, n, n, 0, n,       3 * (n), n
#define RGBX8   4,           0, 8,       8, 8, 16, 8,      0, 0
#define A2RGB10 4,           20, 10,     10, 10, 0, 10,    30, 2
#define A2BGR10 4,           0, 10,      10, 10, 20, 10,   30, 2
#define R11     2,           0, 11,      0, 0, 0, 0,       0, 0
#define RG11    4,           0, 11,      16, 11, 0, 0,     0, 0
#define NOTHING 0,           0, 0,       0, 0, 0, 0,       0, 0

#define FIELD(coding, at, bits) {(bits) ? (coding) : VRS_CODING_ABSENT, (at) / 32, (at) % 32, bits}
#define ALPHA_CODING(coding) ((coding) + ((coding) == VRS_CODING_SRGB ? VRS_CODING_UNORM - VRS_CODING_SRGB : 0))
#define BITS(at, bits) {[(at) / 32] = (uint32_t)(((1ull << (bits)) - 1) << (at) % 32)}
#define LAYOUT(coding, size, r, r_bits, g, g_bits, b, b_bits, a, a_bits)                                               \
    .numeric = NUMERIC_##coding, .srgb = VRS_CODING_##coding == VRS_CODING_SRGB,                                       \
    .component_bits = {BITS(r, r_bits), BITS(g, g_bits), BITS(b, b_bits), BITS(a, a_bits)},                            \
    .layout = {{FIELD(VRS_CODING_##coding, r, r_bits), FIELD(VRS_CODING_##coding, g, g_bits),                          \
                FIELD(VRS_CODING_##coding, b, b_bits),                                                                 \
                FIELD(ALPHA_CODING(VRS_CODING_##coding), a, a_bits)},                                                  \
               size, NUMERIC_##coding >= VRS_NUMERIC_UINT ? 1 : 0x3f800000}
#define DESCRIBE(name, aspect_mask, coding, size, ...)                                                                 \
    {.format = VK_FORMAT_##name, .bytes = (size), .aspects = (aspect_mask), LAYOUT(coding, size, __VA_ARGS__)}

#define ENTRY(name, aspects, coding, ...) [VK_FORMAT_##name] = DESCRIBE(name, aspects, coding, __VA_ARGS__)
#define COLOR(name, coding, ...) ENTRY(name, VK_IMAGE_ASPECT_COLOR_BIT, coding, __VA_ARGS__)
#define BLOCKS(name, width, height, size, decoder, coding, ...)                                                        \
    [VK_FORMAT_##name##_BLOCK] = {.format = VK_FORMAT_##name##_BLOCK, .bytes = (size), .decode_block = (decoder),      \
                                  .block = {width, height}, .aspects = VK_IMAGE_ASPECT_COLOR_BIT,                      \
                                  LAYOUT(coding, __VA_ARGS__)}
#define COMPRESSED(name, ...) BLOCKS(name, VRS_BLOCK_SIZE, VRS_BLOCK_SIZE, __VA_ARGS__)
#define ASTC_FORMAT(...) BLOCKS(__VA_ARGS__),
#define ASTC(w, h)                                                                                                     \
    ASTC_FORMAT(ASTC_##w##x##h##_UNORM, w, h, 16, vrs_decode_astc_##w##x##h, HALF, RGBA(16))                           \
    ASTC_FORMAT(ASTC_##w##x##h##_SRGB, w, h, 16, vrs_decode_astc_##w##x##h##_srgb, SRGB, RGBA(8))

#define WIDE_FORMAT(name, type, components)                                                                            \
    [VK_FORMAT_##name] = {.format = VK_FORMAT_##name, .bytes = 8 * (components), .is_wide = true,                      \
                          .aspects = VK_IMAGE_ASPECT_COLOR_BIT, LAYOUT(type, 4, 0, 32, 0, 0, 0, 0, 0, 0)}
#define WIDE(name, components)                                                                                         \
    WIDE_FORMAT(name##_UINT, UINT, components), WIDE_FORMAT(name##_SINT, SINT, components),                            \
    WIDE_FORMAT(name##_SFLOAT, FLOAT, components)

#define INTEGERS(name, suffix, ...)                                                                                    \
    COLOR(name##_UINT##suffix, UINT, __VA_ARGS__), COLOR(name##_SINT##suffix, SINT, __VA_ARGS__)
#define FIXED_POINT(name, suffix, ...)                                                                                 \
    COLOR(name##_UNORM##suffix, UNORM, __VA_ARGS__), COLOR(name##_SNORM##suffix, SNORM, __VA_ARGS__),                  \
    COLOR(name##_USCALED##suffix, USCALED, __VA_ARGS__), COLOR(name##_SSCALED##suffix, SSCALED, __VA_ARGS__),          \
    INTEGERS(name, suffix, __VA_ARGS__)
#define FAMILY_8(name, suffix, ...) FIXED_POINT(name, suffix, __VA_ARGS__), COLOR(name##_SRGB##suffix, SRGB, __VA_ARGS__)
#define FAMILY_16(name, ...) FIXED_POINT(name, , __VA_ARGS__), COLOR(name##_SFLOAT, HALF, __VA_ARGS__)
#define FAMILY_32(name, ...) INTEGERS(name, , __VA_ARGS__), COLOR(name##_SFLOAT, FLOAT, __VA_ARGS__)

static const VrsFormat core_formats[] = {
    COLOR(R4G4_UNORM_PACK8,       UNORM, 1, 4, 4,  0, 4, 0, 0,  0, 0),
    COLOR(R4G4B4A4_UNORM_PACK16,  UNORM, 2, 12, 4, 8, 4, 4, 4,  0, 4),
    COLOR(B4G4R4A4_UNORM_PACK16,  UNORM, 2, 4, 4,  8, 4, 12, 4, 0, 4),
    COLOR(R5G6B5_UNORM_PACK16,    UNORM, 2, 11, 5, 5, 6, 0, 5,  0, 0),
    COLOR(B5G6R5_UNORM_PACK16,    UNORM, 2, 0, 5,  5, 6, 11, 5, 0, 0),
    COLOR(R5G5B5A1_UNORM_PACK16,  UNORM, 2, 11, 5, 6, 5, 1, 5,  0, 1),
    COLOR(B5G5R5A1_UNORM_PACK16,  UNORM, 2, 1, 5,  6, 5, 11, 5, 0, 1),
    COLOR(A1R5G5B5_UNORM_PACK16,  UNORM, 2, 10, 5, 5, 5, 0, 5,  15, 1),
    COLOR(B10G11R11_UFLOAT_PACK32, UFLOAT, 4, 0, 11, 11, 11, 22, 10, 0, 0),
    COLOR(E5B9G9R9_UFLOAT_PACK32, SHARED_EXPONENT, 4, 0, 9, 9, 9, 18, 9, 0, 0),

    FAMILY_8(R8, , R(8)),
    FAMILY_8(R8G8, , RG(8)),
    FAMILY_8(R8G8B8, , RGB(8)),
    FAMILY_8(B8G8R8, , BGR(8)),
    FAMILY_8(R8G8B8A8, , RGBA(8)),
    FAMILY_8(B8G8R8A8, , BGRA(8)),
    FAMILY_8(A8B8G8R8, _PACK32, RGBA(8)),
    FIXED_POINT(A2R10G10B10, _PACK32, A2RGB10),
    FIXED_POINT(A2B10G10R10, _PACK32, A2BGR10),
    FAMILY_16(R16, R(16)),
    FAMILY_16(R16G16, RG(16)),
    FAMILY_16(R16G16B16, RGB(16)),
    FAMILY_16(R16G16B16A16, RGBA(16)),
    FAMILY_32(R32, R(32)),
    FAMILY_32(R32G32, RG(32)),
    FAMILY_32(R32G32B32, RGB(32)),
    FAMILY_32(R32G32B32A32, RGBA(32)),
    WIDE(R64, 1),
    WIDE(R64G64, 2),
    WIDE(R64G64B64, 3),
    WIDE(R64G64B64A64, 4),

    ENTRY(D16_UNORM,           VK_IMAGE_ASPECT_DEPTH_BIT,   UNORM, R(16)),
    ENTRY(X8_D24_UNORM_PACK32, VK_IMAGE_ASPECT_DEPTH_BIT,   UNORM, 4, 0, 24, 0, 0, 0, 0, 0, 0),
    ENTRY(D32_SFLOAT,          VK_IMAGE_ASPECT_DEPTH_BIT,   FLOAT, R(32)),
    ENTRY(S8_UINT,             VK_IMAGE_ASPECT_STENCIL_BIT, UINT,  R(8)),
    ENTRY(D16_UNORM_S8_UINT,   VRS_DEPTH_AND_STENCIL,       UNORM, NOTHING),
    ENTRY(D24_UNORM_S8_UINT,   VRS_DEPTH_AND_STENCIL,       UNORM, NOTHING),
    ENTRY(D32_SFLOAT_S8_UINT,  VRS_DEPTH_AND_STENCIL,       FLOAT, NOTHING),

    COMPRESSED(BC1_RGB_UNORM,  8,  vrs_decode_bc1,         UNORM, RGBX8),
    COMPRESSED(BC1_RGB_SRGB,   8,  vrs_decode_bc1,         SRGB,  RGBX8),
    COMPRESSED(BC1_RGBA_UNORM, 8,  vrs_decode_bc1,         UNORM, RGBA(8)),
    COMPRESSED(BC1_RGBA_SRGB,  8,  vrs_decode_bc1,         SRGB,  RGBA(8)),
    COMPRESSED(BC2_UNORM,      16, vrs_decode_bc2,         UNORM, RGBA(8)),
    COMPRESSED(BC2_SRGB,       16, vrs_decode_bc2,         SRGB,  RGBA(8)),
    COMPRESSED(BC3_UNORM,      16, vrs_decode_bc3,         UNORM, RGBA(8)),
    COMPRESSED(BC3_SRGB,       16, vrs_decode_bc3,         SRGB,  RGBA(8)),
    COMPRESSED(BC4_UNORM,      8,  vrs_decode_bc4,         UNORM, R(16)),
    COMPRESSED(BC4_SNORM,      8,  vrs_decode_bc4_signed,  SNORM, R(16)),
    COMPRESSED(BC5_UNORM,      16, vrs_decode_bc5,         UNORM, RG(16)),
    COMPRESSED(BC5_SNORM,      16, vrs_decode_bc5_signed,  SNORM, RG(16)),
    COMPRESSED(BC6H_UFLOAT,    16, vrs_decode_bc6h,        HALF,  RGB(16)),
    COMPRESSED(BC6H_SFLOAT,    16, vrs_decode_bc6h_signed, HALF,  RGB(16)),
    COMPRESSED(BC7_UNORM,      16, vrs_decode_bc7,         UNORM, RGBA(8)),
    COMPRESSED(BC7_SRGB,       16, vrs_decode_bc7,         SRGB,  RGBA(8)),

    COMPRESSED(ETC2_R8G8B8_UNORM,   8,  vrs_decode_etc2,               UNORM, RGBX8),
    COMPRESSED(ETC2_R8G8B8_SRGB,    8,  vrs_decode_etc2,               SRGB,  RGBX8),
    COMPRESSED(ETC2_R8G8B8A1_UNORM, 8,  vrs_decode_etc2_punch_through, UNORM, RGBA(8)),
    COMPRESSED(ETC2_R8G8B8A1_SRGB,  8,  vrs_decode_etc2_punch_through, SRGB,  RGBA(8)),
    COMPRESSED(ETC2_R8G8B8A8_UNORM, 16, vrs_decode_etc2_alpha,         UNORM, RGBA(8)),
    COMPRESSED(ETC2_R8G8B8A8_SRGB,  16, vrs_decode_etc2_alpha,         SRGB,  RGBA(8)),
    COMPRESSED(EAC_R11_UNORM,       8,  vrs_decode_eac_r11,            UNORM, R11),
    COMPRESSED(EAC_R11_SNORM,       8,  vrs_decode_eac_r11_signed,     SNORM, R11),
    COMPRESSED(EAC_R11G11_UNORM,    16, vrs_decode_eac_rg11,           UNORM, RG11),
    COMPRESSED(EAC_R11G11_SNORM,    16, vrs_decode_eac_rg11_signed,    SNORM, RG11),

    VRS_ASTC_FOOTPRINTS(ASTC)
};

static const VrsFormat extension_formats[] = {
    DESCRIBE(A4R4G4B4_UNORM_PACK16, VK_IMAGE_ASPECT_COLOR_BIT, UNORM, 2, 8, 4, 4, 4, 0, 4, 12, 4),
    DESCRIBE(A4B4G4R4_UNORM_PACK16, VK_IMAGE_ASPECT_COLOR_BIT, UNORM, 2, 0, 4, 4, 4, 8, 4, 12, 4),
    DESCRIBE(A1B5G5R5_UNORM_PACK16_KHR, VK_IMAGE_ASPECT_COLOR_BIT, UNORM, 2, 0, 5, 5, 5, 10, 5, 15, 1),
    DESCRIBE(A8_UNORM_KHR, VK_IMAGE_ASPECT_COLOR_BIT, UNORM, 1, 0, 0, 0, 0, 0, 0, 0, 8),
};

// clang-format on

const VrsFormat *vrs_format(VkFormat format) {
    if ((uint32_t)format < VRS_COUNT(core_formats))
        return core_formats[format].aspects ? &core_formats[format] : NULL;
    for (size_t n = 0; n < VRS_COUNT(extension_formats); n++)
        if (extension_formats[n].format == format)
            return &extension_formats[n];
    return NULL;
}

VkFormat vrs_plane_format(VkFormat format, VkImageAspectFlags aspect) {
    if (aspect == VK_IMAGE_ASPECT_STENCIL_BIT)
        return VK_FORMAT_S8_UINT;
    switch (format) {
    case VK_FORMAT_D16_UNORM_S8_UINT: return VK_FORMAT_D16_UNORM;
    case VK_FORMAT_D24_UNORM_S8_UINT: return VK_FORMAT_X8_D24_UNORM_PACK32;
    case VK_FORMAT_D32_SFLOAT_S8_UINT: return VK_FORMAT_D32_SFLOAT;
    default: return format;
    }
}

void vrs_format_decode(VrsIsa isa, const VrsFormat *format, const VrsRow *words, VrsRow *const rgba[4],
                       uint32_t lanes) {
    vrs_texel_kernels(isa)->decode(&format->layout, words, rgba, lanes);
}

void vrs_format_encode(VrsIsa isa, const VrsFormat *format, const VrsRow *const rgba[4], VrsRow *words,
                       uint32_t lanes) {
    vrs_texel_kernels(isa)->encode(&format->layout, rgba, words, lanes);
}

void vrs_format_decode_one(const VrsFormat *format, const void *texel, VkClearColorValue *value) {
    uint32_t packed[VRS_TEXEL_WORDS] = {0};
    VrsRow words[VRS_TEXEL_WORDS], rgba[4];
    VRS_ASSERT(format->layout.bytes <= sizeof packed);
    memcpy(packed, texel, format->layout.bytes);
    for (int word = 0; word < VRS_TEXEL_WORDS; word++)
        words[word].u[0] = packed[word];
    vrs_format_decode(VRS_ISA_SCALAR, format, words, (VrsRow *const[])VRS_FOUR_ROWS(rgba), 1);
    for (int c = 0; c < 4; c++)
        value->uint32[c] = rgba[c].u[0];
}

void vrs_format_encode_one(const VrsFormat *format, const VkClearColorValue *value, void *texel) {
    uint32_t packed[VRS_TEXEL_WORDS];
    VrsRow words[VRS_TEXEL_WORDS], rgba[4];
    for (int c = 0; c < 4; c++)
        rgba[c].u[0] = value->uint32[c];
    vrs_format_encode(VRS_ISA_SCALAR, format, (const VrsRow *const[])VRS_FOUR_ROWS(rgba), words, 1);
    for (uint32_t word = 0; 4 * word < format->layout.bytes; word++)
        packed[word] = words[word].u[0];
    memcpy(texel, packed, format->layout.bytes);
}
