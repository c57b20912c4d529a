#include "scene/io/text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { MAX_TEXT_BYTES = 1 << 20 };

GMappedFile *vlp_file_map(const char *path, GError **error) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    GMappedFile *file = NULL;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        VLP_REFUSE(error, "cannot be opened: %s", g_strerror(errno));
    else if (!S_ISREG(status.st_mode))
        VLP_REFUSE(error, "is a %s, not a file", S_ISDIR(status.st_mode) ? "folder" : "stream");
    else if (status.st_size == 0)
        VLP_REFUSE(error, "the file is empty");
    else
        file = g_mapped_file_new_from_fd(descriptor, FALSE, error);
    if (descriptor >= 0)
        close(descriptor);
    return file;
}

static int compare_names(const void *a, const void *b) {
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

GPtrArray *vlp_folder_list(const char *path, GError **error) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    if (!folder)
        return NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(folder));)
        if (name[0] != '.')
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_names);
    return names;
}

static const char *extension_dot(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot : path + strlen(path);
}

char *vlp_file_identity(const char *path) {
    GStatBuf status;
    if (g_stat(path, &status) != 0)
        return g_canonicalize_filename(path, NULL);
    return g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

char *vlp_path_stem(const char *path) {
    return g_strndup(path, (size_t)(extension_dot(path) - path));
}

bool vlp_path_has_extension(const char *path, const char *extension) {
    return g_ascii_strcasecmp(extension_dot(path), extension) == 0;
}

bool vlp_number_parse(const char *text, double *number) {
    char *end;
    *number = g_ascii_strtod(text, &end);
    return end != text && end[strspn(end, " \t\r\n")] == '\0' && isfinite(*number);
}

bool vlp_decimal_mark_settle(char *word, char *mark) {
    char *found = strpbrk(word, ".,");
    if (!found)
        return true;
    if (*found == ',' && !g_ascii_isdigit(found[1]))
        return false;
    if (!*mark)
        *mark = *found;
    const bool agrees = *found == *mark;
    *found = '.';
    return agrees;
}

bool vlp_written_number_parse(const char *text, char *mark, double *number) {
    g_autofree char *word = g_strdup(text);
    return vlp_decimal_mark_settle(word, mark) && vlp_number_parse(word, number);
}

char *vlp_number_format(double number) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.15g", number);
    if (g_ascii_strtod(text, NULL) != number)
        g_ascii_dtostr(text, sizeof text, number);
    return g_strdup(text);
}

double vlp_float_as_decimal(float number) {
    static const char *const formats[] = {"%.6g", "%.7g", "%.8g", "%.9g"};
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (size_t index = 0; index < G_N_ELEMENTS(formats); index++) {
        const double decimal =
            g_ascii_strtod(g_ascii_formatd(text, sizeof text, formats[index], number), NULL);
        if ((float)decimal == number)
            return decimal;
    }
    return number;
}

size_t vlp_byte_order_mark_length(const char *bytes, size_t size) {
    return size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

char *vlp_text_read(const char *path, GError **error) {
    g_autoptr(GMappedFile) file = vlp_file_map(path, error);
    if (!file)
        return NULL;
    const char *bytes = g_mapped_file_get_contents(file);
    const size_t size = g_mapped_file_get_length(file);
    if (size > MAX_TEXT_BYTES || !g_utf8_validate_len(bytes, size, NULL))
        return VLP_REFUSE_NULL(error, "is not UTF-8 text of at most 1 MiB; save it as plain UTF-8");
    const size_t mark = vlp_byte_order_mark_length(bytes, size);
    return g_strndup(bytes + mark, size - mark);
}

uint32_t vlp_file_checksum(const char *path) {
    g_autoptr(GMappedFile) file = path ? vlp_file_map(path, NULL) : NULL;
    return file ? (uint32_t)crc32_z(0, (const Bytef *)g_mapped_file_get_contents(file),
                                    g_mapped_file_get_length(file))
                : 0;
}
