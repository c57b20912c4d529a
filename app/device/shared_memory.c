#include "app/device/shared_memory.h"

#include <linux/mman.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20 };

/* A huge page can be mapped only at an address that is a multiple of its size. */
void *vlp_shared_memory_map(int descriptor, size_t bytes, bool writes_through) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), size = (bytes + page - 1) / page * page;
    char *room = mmap(NULL, size + HUGE_PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return NULL;
    const size_t before = -(uintptr_t)room % HUGE_PAGE;
    void *data = mmap(room + before, size, PROT_READ | PROT_WRITE,
                      MAP_FIXED | (writes_through ? MAP_SHARED : MAP_PRIVATE), descriptor, 0);
    if (data == MAP_FAILED) {
        munmap(room, size + HUGE_PAGE);
        return NULL;
    }
    if (before)
        munmap(room, before);
    munmap(room + before + size, HUGE_PAGE - before);
    return data;
}

/* Mapping 64 MiB takes 0.2 ms in huge pages, and 20 ms in small ones. Most systems ignore
 * MADV_HUGEPAGE on shared memory, but collapse each stretch of it that holds a page. */
static void use_huge_pages(char *data, size_t bytes) {
#ifdef MADV_COLLAPSE
    const size_t whole = bytes / HUGE_PAGE * HUGE_PAGE;
    for (size_t offset = 0; offset < whole; offset += HUGE_PAGE)
        data[offset] = 0;
    madvise(data, whole, MADV_COLLAPSE);
#else
    madvise(data, bytes, MADV_HUGEPAGE);
#endif
}

static rlim_t limit_of(int resource) {
    struct rlimit limit = {0};
    getrlimit(resource, &limit);
    return limit.rlim_cur;
}

/* It counts as a file, so growing it past `ulimit -f` would raise a signal. Half of the descriptors
 * are left for real files. */
bool vlp_shared_memory_create(vlp_shared_memory *memory, size_t bytes) {
    const int descriptor =
        bytes <= limit_of(RLIMIT_FSIZE) ? memfd_create("voxloupe", MFD_CLOEXEC) : -1;
    if (descriptor < 0)
        return false;
    const bool is_sized = (rlim_t)descriptor < limit_of(RLIMIT_NOFILE) / 2 &&
                          ftruncate(descriptor, (off_t)bytes) == 0;
    void *data = is_sized ? vlp_shared_memory_map(descriptor, bytes, true) : NULL;
    if (!data) {
        close(descriptor);
        return false;
    }
    use_huge_pages(data, bytes);
    *memory = (vlp_shared_memory){data, bytes, descriptor};
    return true;
}

void vlp_shared_memory_free(const vlp_shared_memory *memory) {
    munmap(memory->data, memory->bytes);
    close(memory->descriptor);
}

bool vlp_shared_memory_withdraw(const vlp_shared_memory *memory) {
    return mmap(memory->data, memory->bytes, PROT_READ | PROT_WRITE, MAP_FIXED | MAP_PRIVATE,
                memory->descriptor, 0) != MAP_FAILED;
}
