#include "magloom/large_array.hpp"

#include <sys/mman.h>

#include <new>

namespace magloom {

std::shared_ptr<void> detail::map_zeroed_pages(std::size_t bytes) {
    if (bytes == 0) return nullptr;
    constexpr std::size_t kHugePage = std::size_t{2} << 20;
    const std::size_t mapped = bytes + kHugePage;  // Room to start on a huge page.
    void* const start = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)
    void* aligned = start;
    std::size_t space = mapped;
    std::align(kHugePage, bytes, aligned, space);
    madvise(aligned, bytes, MADV_HUGEPAGE);  // Only a hint: small pages work too.
    return {aligned, [start, mapped](void*) { munmap(start, mapped); }};
}

}  // namespace magloom
