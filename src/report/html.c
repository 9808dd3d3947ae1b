#include "report/html.h"

#include "base/png.h"
#include "base/util.h"
#include "report.assets.h"

#include <limits.h>
#include <openssl/evp.h>
#include <stdlib.h>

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
    fprintf(out, "<script>\n%s</script></body></html>\n", report_js);
}

bool vrs_html_pane(FILE *out, const char *title, const uint8_t *rgba, uint32_t width, uint32_t height) {
    size_t size;
    uint8_t *png = vrs_png_encode(rgba, width, height, &size, NULL);
    uint8_t *base64 = png && size < INT_MAX / 2 ? malloc(4 * vrs_divide_up(size, 3) + 1) : NULL;
    const bool ok = base64 && EVP_EncodeBlock(base64, png, (int)size) > 0;
    if (ok)
        fprintf(out,
                "<figure><figcaption>%s</figcaption><div class=\"pane\"><img alt=\"%s\" width=\"%u\" height=\"%u\" "
                "src=\"data:image/png;base64,%s\"></div></figure>\n",
                title, title, width, height, (const char *)base64);
    free(base64);
    free(png);
    return ok;
}

void vrs_html_swatch(FILE *out, uint32_t color, const char *name) {
    fprintf(out, "<span class=\"key\"><i style=\"background:#%06x\"></i>%s", color, name);
}
