/* Plugins that must be skipped. */
#include <voxloupe/plugin.h>

#include <stdlib.h>

#ifdef LATER_ABI
VLP_EXPORT const vlp_plugin vlp_plugin_entry = {.abi_version = VLP_ABI_VERSION + 1};
#endif

#ifdef DIES_LOADING
__attribute__((constructor)) static void die(void) {
    abort();
}
#endif
