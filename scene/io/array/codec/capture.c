#include "scene/io/array/codec/capture.h"

#include <glib.h>
#include <libexif/exif-data.h>
#include <math.h>

/* Older versions of the library have no name for it. */
enum { TAG_POSITIONING_ERROR = 0x1F };

static const ExifEntry *entry_at(const ExifData *exif, ExifIfd directory, int tag) {
    return exif_content_get_entry(exif->ifd[directory], (ExifTag)tag);
}

static double double_at(const unsigned char *bytes, ExifByteOrder order) {
    uint64_t bits;
    double number;
    memcpy(&bits, bytes, sizeof bits);
    bits = order == EXIF_BYTE_ORDER_MOTOROLA ? GUINT64_FROM_BE(bits) : GUINT64_FROM_LE(bits);
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* NaN if it is absent. Writers do not keep to the types that the standard gives. */
static double number_at(ExifData *exif, ExifIfd directory, int tag, size_t index) {
    const ExifEntry *entry = entry_at(exif, directory, tag);
    const size_t size = entry ? exif_format_get_size(entry->format) : 0;
    if (!size || (index + 1) * size > entry->size)
        return NAN;
    const unsigned char *bytes = entry->data + index * size;
    const ExifByteOrder order = exif_data_get_byte_order(exif);
    switch (entry->format) {
    case EXIF_FORMAT_SHORT:
        return exif_get_short(bytes, order);
    case EXIF_FORMAT_LONG:
        return exif_get_long(bytes, order);
    case EXIF_FORMAT_RATIONAL:
        return (double)exif_get_long(bytes, order) / exif_get_long(bytes + 4, order);
    case EXIF_FORMAT_SRATIONAL:
        return (double)exif_get_slong(bytes, order) / exif_get_slong(bytes + 4, order);
    case EXIF_FORMAT_DOUBLE:
        return double_at(bytes, order);
    default:
        return size == 1 ? (double)*bytes : NAN;
    }
}

static double positive_or_zero(double number) {
    return isfinite(number) && number > 0 ? number : 0;
}

static double setting_at(ExifData *exif, int tag) {
    return positive_or_zero(number_at(exif, EXIF_IFD_EXIF, tag, 0));
}

static void append_name(vlp_capture *capture, const ExifEntry *entry) {
    g_autofree char *text = entry ? g_strndup((const char *)entry->data, entry->size) : NULL;
    if (!text || !*g_strstrip(text))
        return;
    g_strlcat(capture->body, *capture->body ? " " : "", sizeof capture->body);
    g_strlcat(capture->body, text, sizeof capture->body);
}

/* A camera whose clock was never set writes zeros or blanks. */
static void read_day(vlp_capture *capture, const ExifEntry *entry) {
    const size_t length = sizeof capture->day - 1;
    g_autofree char *text =
        entry ? g_strndup((const char *)entry->data, MIN(entry->size, length)) : NULL;
    if (text && g_regex_match_simple("^[12]\\d{3}[:-]\\d\\d[:-]\\d\\d$", text, G_REGEX_RAW, 0))
        g_strlcpy(capture->day, g_strdelimit(text, ":", '-'), sizeof capture->day);
}

static void read_optics(vlp_capture *capture, ExifData *exif) {
    static const double millimetres[] = {25.4, 25.4, 25.4, 10, 1, 0.001};
    capture->focal = setting_at(exif, EXIF_TAG_FOCAL_LENGTH);
    capture->focal_35 = setting_at(exif, EXIF_TAG_FOCAL_LENGTH_IN_35MM_FILM);
    capture->zoom = setting_at(exif, EXIF_TAG_DIGITAL_ZOOM_RATIO);
    const double unit = fmin(setting_at(exif, EXIF_TAG_FOCAL_PLANE_RESOLUTION_UNIT), 5);
    const double side = fmax(setting_at(exif, EXIF_TAG_PIXEL_X_DIMENSION),
                             setting_at(exif, EXIF_TAG_PIXEL_Y_DIMENSION));
    capture->sensor = positive_or_zero(side * millimetres[(int)unit] /
                                       setting_at(exif, EXIF_TAG_FOCAL_PLANE_X_RESOLUTION));
}

/* Degrees, minutes and seconds, after a tag for the hemisphere. Unused ones may be 0/0. */
static double angle_at(ExifData *exif, int tag, char negative) {
    const double angle = number_at(exif, EXIF_IFD_GPS, tag, 0) +
                         positive_or_zero(number_at(exif, EXIF_IFD_GPS, tag, 1)) / 60 +
                         positive_or_zero(number_at(exif, EXIF_IFD_GPS, tag, 2)) / 3600;
    return number_at(exif, EXIF_IFD_GPS, tag - 1, 0) == negative ? -angle : angle;
}

/* A receiver with no fix says so, or writes zeros. */
static void read_place(vlp_capture *capture, ExifData *exif) {
    const double height = number_at(exif, EXIF_IFD_GPS, EXIF_TAG_GPS_ALTITUDE, 0);
    const bool is_below = number_at(exif, EXIF_IFD_GPS, EXIF_TAG_GPS_ALTITUDE_REF, 0) == 1;
    capture->has_height = isfinite(height);
    capture->place = (vlp_geodetic){angle_at(exif, EXIF_TAG_GPS_LATITUDE, 'S'),
                                    angle_at(exif, EXIF_TAG_GPS_LONGITUDE, 'W'),
                                    capture->has_height ? (is_below ? -height : height) : 0};
    capture->has_place = vlp_geodetic_is_sound(capture->place) &&
                         (capture->place.latitude != 0 || capture->place.longitude != 0) &&
                         number_at(exif, EXIF_IFD_GPS, EXIF_TAG_GPS_STATUS, 0) != 'V';
    if (capture->accuracy[0] == 0)
        capture->accuracy[0] =
            positive_or_zero(number_at(exif, EXIF_IFD_GPS, TAG_POSITIONING_ERROR, 0));
}

void vlp_capture_read_exif(vlp_capture *capture, const uint8_t *bytes, size_t size) {
    static const char opening[] = "Exif\0";
    enum { MAX_BYTES = 0xFFF0 }; /* as in a JPEG; the library reads no further */
    if (capture->orientation)
        return;
    g_autoptr(GByteArray) block = g_byte_array_new();
    if (size < sizeof opening || memcmp(bytes, opening, sizeof opening) != 0)
        g_byte_array_append(block, (const guint8 *)opening, sizeof opening);
    g_byte_array_append(block, bytes, (guint)MIN(size, MAX_BYTES));
    ExifData *exif = exif_data_new_from_data(block->data, block->len);
    if (!exif)
        return;
    const double orientation = number_at(exif, EXIF_IFD_0, EXIF_TAG_ORIENTATION, 0);
    capture->orientation = orientation >= 1 && orientation <= 8 ? (int)orientation : 1;
    append_name(capture, entry_at(exif, EXIF_IFD_0, EXIF_TAG_MAKE));
    append_name(capture, entry_at(exif, EXIF_IFD_0, EXIF_TAG_MODEL));
    append_name(capture, entry_at(exif, EXIF_IFD_EXIF, EXIF_TAG_BODY_SERIAL_NUMBER));
    read_day(capture, entry_at(exif, EXIF_IFD_EXIF, EXIF_TAG_DATE_TIME_ORIGINAL));
    read_optics(capture, exif);
    read_place(capture, exif);
    exif_data_unref(exif);
}

/* A property may be an attribute or an element, and a number a decimal or a fraction. */
static double property(const char *text, size_t size, const char *name) {
    const char *found = memmem(text, size, name, strlen(name));
    if (!found)
        return 0;
    const size_t end = (size_t)(found - text) + strlen(name);
    g_autofree char *rest = g_strndup(text + end, MIN(size - end, 64));
    char *after;
    const double number = g_ascii_strtod(rest + strspn(rest, "=\"'> \t\r\n"), &after);
    return positive_or_zero(*after == '/' ? number / g_ascii_strtod(after + 1, NULL) : number);
}

/* DJI's names, and those of Pix4D's schema that other drones use. */
void vlp_capture_read_xmp(vlp_capture *capture, const char *text, size_t size) {
    const double stated[2] = {
        fmax(fmax(property(text, size, ":RtkStdLon"), property(text, size, ":RtkStdLat")),
             property(text, size, ":GPSXYAccuracy")),
        fmax(property(text, size, ":RtkStdHgt"), property(text, size, ":GPSZAccuracy"))};
    for (int index = 0; index < 2; index++)
        if (stated[index] > 0)
            capture->accuracy[index] = stated[index];
}

/* An editor that reduces a picture may rewrite its size and leave the sensor's resolution. The
 * sensor then comes out smaller than any camera's. */
double vlp_capture_focal(const vlp_capture *capture, int width, int height) {
    const double side = MAX(width, height);
    double focal = capture->focal_35 * hypot(width, height) / hypot(36, 24);
    if (focal == 0 && capture->sensor >= 3 && capture->sensor <= 70)
        focal = capture->focal * side / capture->sensor * fmax(capture->zoom, 1);
    return focal >= 0.1 * side && focal <= 100 * side ? focal : 0;
}
