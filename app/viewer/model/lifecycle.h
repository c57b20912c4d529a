/* The document's start and end, and what its owner calls in each turn of the loop. */
#pragma once

#include "app/viewer/model/document/document.h"

/* The runtime stays the caller's, and must outlast the document. */
void vlp_document_init(vlp_document *document, const vlp_registry *registry, vlp_runtime *runtime,
                       vlp_document_options options);
/* Cancels the document's work, and waits for all tasks. Only clearing it may follow. */
void vlp_document_stop(vlp_document *document);
void vlp_document_clear(vlp_document *document);

/* Takes in finished tasks, rebuilt plugins and rewritten files, and says if there were any. */
bool vlp_document_collect(vlp_document *document);
/* Once the first files are open, it asks for the run that the options name. True only that once. */
bool vlp_document_finish_starting(vlp_document *document);
/* Whether it will change without any input. */
bool vlp_document_is_busy(const vlp_document *document);
