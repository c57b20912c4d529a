#include "app/host/findings/page/markup.h"

void vlp_markup(const vlp_page_draft *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *escaped = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(escaped, -1);
    g_string_append(page->html, valid);
}

void vlp_markup_picture(const vlp_page_draft *page, const char *url, const char *description) {
    vlp_markup(page, "<img alt=\"%s\" src=\"", description);
    g_string_append(page->html, url);
    g_string_append(page->html, "\">");
}
