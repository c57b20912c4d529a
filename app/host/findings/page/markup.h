/* Writing HTML in which no text can become markup. */
#pragma once

#include "app/host/findings/album.h"

typedef struct vlp_page_draft {
    GString *html;
    const vlp_findings *findings;
    const vlp_table *table;
    vlp_album album;
} vlp_page_draft;

/* As printf, but what is put into the format is escaped, and mended if it is not UTF-8. */
void vlp_markup(const vlp_page_draft *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* `url` is one of the album's. */
void vlp_markup_picture(const vlp_page_draft *page, const char *url, const char *description);

/* changes.c */
void vlp_page_summary(const vlp_page_draft *page);
void vlp_page_overview(const vlp_page_draft *page);
void vlp_page_changes(const vlp_page_draft *page);

/* basis.c: what the findings rest on. */
void vlp_page_visits(const vlp_page_draft *page);
void vlp_page_unseen(const vlp_page_draft *page);
void vlp_page_registration(const vlp_page_draft *page);
