#pragma once

#ifdef MAGLOOM_ANNOTATE_THREADS
#include <sanitizer/tsan_interface.h>

#include <array>

#include "magloom/parallel.hpp"
#endif

/// ThreadSanitizer cannot see how oneTBB orders work, unless that library is built with it. These tell it, and do
/// nothing in other builds. What a thread did before hand_over(x) comes before what another does after take_over(x).
namespace magloom {

#ifdef MAGLOOM_ANNOTATE_THREADS
inline void hand_over(const void* thing) { __tsan_release(const_cast<void*>(thing)); }
inline void take_over(const void* thing) { __tsan_acquire(const_cast<void*>(thing)); }
/// Stands for the buffers that go with worker_index(), which may pass to another thread between two bodies of a loop.
inline const void* worker_number() {
    static std::array<void*, 1024> numbers;
    return &numbers.at(worker_index());
}
#else
inline const void* worker_number() { return nullptr; }
inline void hand_over(const void* /*thing*/) {}
inline void take_over(const void* /*thing*/) {}
#endif

/// Spans the use of something that passes from thread to thread.
class Turn {
public:
    explicit Turn(const void* thing) : thing_(thing) { take_over(thing_); }
    ~Turn() { hand_over(thing_); }

private:
    const void* thing_;
};

/// Spans a loop. Its bodies come after its start and before its end, in no order among themselves.
struct ForkAndJoin {
    ForkAndJoin() { hand_over(&fork); }
    ~ForkAndJoin() { take_over(&join); }

    void* fork = nullptr;
    void* join = nullptr;
};

}  // namespace magloom
