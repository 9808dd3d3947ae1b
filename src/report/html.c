#include "report/html.h"

#include "base/png.h"
#include "base/util.h"
#include "report.assets.h"

#include <limits.h>
#include <openssl/evp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <zlib.h>

void vrs_html_begin_title(FILE *out, const char *command) {
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width\"><title>vrsref %s: ",
            command);
}

void vrs_html_begin_heading(FILE *out, const char *command) {
    fprintf(out, "</title>\n<style>\n%s</style></head><body>\n<h1>vrsref %s: ", report_css, command);
}

void vrs_html_end(FILE *out) {
    fprintf(out, "<script>\n%s%s</script></body></html>\n", values_js, report_js);
}

static bool write_base64(FILE *out, const uint8_t *bytes, size_t size) {
    uint8_t *base64 = size < INT_MAX / 2 ? malloc(4 * vrs_divide_up(size, 3) + 1) : NULL;
    const bool ok = base64 && EVP_EncodeBlock(base64, bytes, (int)size) > 0;
    if (ok)
        fputs((const char *)base64, out);
    free(base64);
    return ok;
}

bool vrs_html_pane(FILE *out, const char *title, const uint8_t *rgba, uint32_t width, uint32_t height) {
    size_t size;
    uint8_t *png = vrs_png_encode(rgba, width, height, &size, NULL);
    fprintf(out,
            "<figure><figcaption>%s</figcaption><div class=\"pane\"><img alt=\"%s\" width=\"%u\" height=\"%u\" "
            "src=\"data:image/png;base64,",
            title, title, width, height);
    const bool ok = png && write_base64(out, png, size);
    fputs("\"></div></figure>\n", out);
    free(png);
    return ok;
}

bool vrs_html_deflated(FILE *out, const uint8_t *bytes, size_t size) {
    enum { QUICK_COMPRESSION = 4 };
    uLongf deflated_size = compressBound(size);
    uint8_t *deflated = malloc(deflated_size);
    const bool ok = deflated && compress2(deflated, &deflated_size, bytes, size, QUICK_COMPRESSION) == Z_OK &&
                    write_base64(out, deflated, deflated_size);
    free(deflated);
    return ok;
}

void vrs_html_swatch(FILE *out, uint32_t color, const char *format, ...) {
    fprintf(out, "<span class=\"key\"><i style=\"background:#%06x\"></i>", color);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(out, format, arguments);
    va_end(arguments);
    fputs("</span>", out);
}
