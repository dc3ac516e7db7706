#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace magloom {

namespace detail {
std::shared_ptr<void> map_zeroed_pages(std::size_t bytes);
void claim_pages(void* storage, std::size_t bytes);
}  // namespace detail

/// std::vector(size, fill), whose memory all threads help to get from the system. That is most of the time it takes.
template <class T>
std::vector<T> large_vector(std::size_t size, const T& fill = {}) {
    std::vector<T> values;
    values.reserve(size);
    detail::claim_pages(values.data(), size * sizeof(T));
    values.assign(size, fill);
    return values;
}

/// A zeroed array for big tables with random access. It asks for huge pages, costs memory only where it is written,
/// and goes straight back to the system when freed.
template <class T>
class LargeArray {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    LargeArray() = default;
    explicit LargeArray(std::size_t size) : memory_(detail::map_zeroed_pages(size * sizeof(T))), size_(size) {}
    LargeArray(LargeArray&&) noexcept = default;
    LargeArray& operator=(LargeArray&&) noexcept = default;

    /// Gets all the memory now, on all threads. Call it before anything is stored, if places are read before they are
    /// written, as counters are. Otherwise Linux 5.8 to 6.12 falls back on small pages.
    void claim() { detail::claim_pages(data(), size() * sizeof(T)); }

    std::size_t size() const { return memory_ ? size_ : 0; }
    T* data() { return static_cast<T*>(memory_.get()); }
    const T* data() const { return static_cast<const T*>(memory_.get()); }
    T& operator[](std::size_t index) { return data()[index]; }
    const T& operator[](std::size_t index) const { return data()[index]; }
    std::span<T> span() { return {data(), size()}; }
    std::span<const T> span() const { return {data(), size()}; }

private:
    std::shared_ptr<void> memory_;
    std::size_t size_ = 0;
};

}  // namespace magloom
