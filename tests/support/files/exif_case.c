#include "tests/support/files/exif_case.h"

#include <math.h>

enum { BYTE = 1, TEXT = 2, SHORT = 3, LONG = 4, RATIONAL = 5 };
/* From the TIFF header. Each directory has room for 16 entries. */
enum { MAIN = 8, OPTICS = 208, GPS = 408, HEAP = 608 };

/* The highest byte comes first. */
static void set(GString *bytes, size_t at, int size, guint32 number) {
    while (bytes->len < at + (size_t)size)
        g_string_append_c(bytes, '\0');
    for (int index = 0; index < size; index++)
        bytes->str[at + (size_t)index] = (char)(number >> 8 * (size - 1 - index));
}

/* Gives the place for its `size` bytes. */
static size_t add_entry(GString *block, size_t directory, int tag, int type, int count, int size) {
    const guint32 entries = (guint8)block->str[directory + 1];
    const size_t at = directory + 2 + 12 * (size_t)entries;
    set(block, directory, 2, entries + 1);
    set(block, at, 2, (guint32)tag);
    set(block, at + 2, 2, (guint32)type);
    set(block, at + 4, 4, (guint32)count);
    if (size > 4)
        set(block, at + 8, 4, (guint32)block->len);
    return size > 4 ? block->len : at + 8;
}

static void add_whole(GString *block, size_t directory, int tag, int type, int number) {
    const int size = type == BYTE ? 1 : type == SHORT ? 2 : 4;
    if (number)
        set(block, add_entry(block, directory, tag, type, 1, size), size, (guint32)number);
}

static void add_text(GString *block, size_t directory, int tag, const char *text) {
    const int size = text ? (int)strlen(text) + 1 : 0;
    const size_t at = size ? add_entry(block, directory, tag, TEXT, size, size) : 0;
    for (int index = 0; index < size; index++)
        set(block, at + (size_t)index, 1, (guint8)text[index]);
}

static void add_reals(GString *block, size_t directory, int tag, const double *numbers, int count) {
    size_t at = add_entry(block, directory, tag, RATIONAL, count, 8 * count);
    for (int index = 0; index < count; index++, at += 8) {
        set(block, at, 4, (guint32)lround(numbers[index] * 1e5));
        set(block, at + 4, 4, 100000);
    }
}

static void add_angle(GString *block, int tag, double angle, const char *signs[2]) {
    const double size = fabs(angle);
    add_text(block, GPS, tag - 1, signs[angle < 0]);
    add_reals(block, GPS, tag, (double[]){floor(size), 0, 3600 * (size - floor(size))}, 3);
}

static void add_segment(GString *start, const char *name, size_t name_size, const GString *body) {
    set(start, start->len, 2, 0xFFE1);
    set(start, start->len, 2, (guint32)(2 + name_size + body->len));
    g_string_append_len(start, name, (gssize)name_size);
    g_string_append_len(start, body->str, (gssize)body->len);
}

GString *exif_case_start(const exif_case *shot) {
    static const char xmp_name[] = "http://ns.adobe.com/xap/1.0/";
    g_autoptr(GString) block = g_string_new("MM");
    set(block, 2, 2, 42);
    set(block, 4, 4, MAIN);
    set(block, HEAP - 1, 1, 0);
    add_text(block, MAIN, 0x110, shot->model);
    add_whole(block, MAIN, 0x112, SHORT, shot->orientation);
    add_whole(block, MAIN, 0x8769, LONG, OPTICS);
    add_whole(block, MAIN, 0x8825, LONG, GPS);
    add_text(block, OPTICS, 0x9003, shot->taken);
    add_reals(block, OPTICS, 0x920A, &shot->focal, 1);
    add_whole(block, OPTICS, 0xA002, LONG, shot->whole_width);
    add_reals(block, OPTICS, 0xA20E, &shot->pixels_an_inch, 1);
    add_whole(block, OPTICS, 0xA405, SHORT, shot->focal_35);
    add_angle(block, 2, shot->latitude, (const char *[]){"N", "S"});
    add_angle(block, 4, shot->longitude, (const char *[]){"E", "W"});
    add_whole(block, GPS, 5, BYTE, shot->height < 0);
    if (shot->height != 0)
        add_reals(block, GPS, 6, (double[]){fabs(shot->height)}, 1);
    add_text(block, GPS, 9, shot->lacks_fix ? "V" : "A");
    GString *start = g_string_new("\xFF\xD8");
    add_segment(start, "Exif\0", 6, block);
    g_autoptr(GString) xmp = g_string_new(shot->xmp);
    if (shot->xmp)
        add_segment(start, xmp_name, sizeof xmp_name, xmp);
    return start;
}
