/* The readers and writers of the formats that need only one source file each. */
#pragma once

#include "scene/io/array/codec/codec.h"

bool vlp_png_decode(vlp_decoding *decoding, GError **error);
bool vlp_jpeg_decode(vlp_decoding *decoding, GError **error);
bool vlp_webp_decode(vlp_decoding *decoding, GError **error);
bool vlp_heic_decode(vlp_decoding *decoding, GError **error);
bool vlp_pnm_decode(vlp_decoding *decoding, GError **error);
bool vlp_pfm_decode(vlp_decoding *decoding, GError **error);
bool vlp_npy_decode(vlp_decoding *decoding, GError **error);

/* Each is a vlp_file_writer of a vlp_encoding whose array the format can hold. */
bool vlp_png_encode(FILE *file, const void *content, GError **error);
bool vlp_jpeg_encode(FILE *file, const void *content, GError **error);
bool vlp_pnm_encode(FILE *file, const void *content, GError **error);
bool vlp_pfm_encode(FILE *file, const void *content, GError **error);
bool vlp_pfm_encode_probability(FILE *file, const void *content, GError **error);
bool vlp_npy_encode(FILE *file, const void *content, GError **error);

/* NULL on failure. */
GBytes *vlp_jpeg_bytes(const vlp_array *image, GError **error);

/* The next word of a PNM or PFM header, past comments. Advances `offset` to just after it. */
bool vlp_pnm_word(const vlp_decoding *decoding, size_t *offset, char word[32]);
bool vlp_pnm_integer(const vlp_decoding *decoding, size_t *offset, int64_t *number);
/* Where binary samples begin, given where the header's last word ends. */
size_t vlp_pnm_body(const vlp_decoding *decoding, size_t offset, double body_bytes);
