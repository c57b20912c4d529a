/* Linked into the sanitized program only. LeakSanitizer can tell a driver's leaks from ours only
 * while the driver is still loaded. */
#include <dlfcn.h>

int dlclose(void *handle) {
    (void)handle;
    return 0;
}
