#include "magloom/large_array.hpp"

#include <sys/mman.h>

#include <new>

#include "magloom/parallel.hpp"

namespace magloom {
namespace {
constexpr std::size_t kPage = std::size_t{1} << 12;
constexpr std::size_t kHugePage = std::size_t{1} << 21;
}  // namespace

std::shared_ptr<void> detail::map_zeroed_pages(std::size_t bytes) {
    if (bytes == 0) return nullptr;
    const std::size_t mapped = bytes + kHugePage;  // Room to start on a huge page.
    void* const start = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)
    void* aligned = start;
    std::size_t space = mapped;
    std::align(kHugePage, bytes, aligned, space);
    madvise(aligned, bytes, MADV_HUGEPAGE);  // Only a hint: small pages work too.
    return {aligned, [start, mapped](void*) { munmap(start, mapped); }};
}

void detail::claim_pages(void* storage, std::size_t bytes) {
    if (!std::align(kHugePage, kHugePage, storage, bytes)) return;
    madvise(storage, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
    parallel_chunks(bytes, kHugePage, [&](std::size_t begin, std::size_t end) {
        for (std::size_t at = begin; at < end; at += kPage) static_cast<volatile char*>(storage)[at] = 0;
    });
}

}  // namespace magloom
