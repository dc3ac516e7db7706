#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace magloom {

/// Moves values to or from a checkpoint. One member serves both directions:
///
///     void serialize(magloom::Archive& archive) { archive(rows, values); }
///
/// It takes plain data, strings, vectors, and types that have such a member.
class Archive {
public:
    template <class... Values>
    void operator()(Values&... values) {
        (transfer(values), ...);
    }

    /// Reads into `data` when loading, and writes it out when saving. Both must ask for the same sizes in the same
    /// order. Let its exceptions pass: they tell the host that the checkpoint is damaged.
    virtual void bytes(void* data, std::size_t size) = 0;
    virtual ~Archive() = default;

private:
    template <class Value>
    void transfer(Value& value) {
        if constexpr (requires { value.serialize(*this); }) {
            value.serialize(*this);
        } else if constexpr (std::is_trivially_copyable_v<Value>) {
            bytes(&value, sizeof value);
        } else {
            std::uint64_t size = value.size();
            transfer(size);
            if (size != value.size()) value.resize(size);
            if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
                bytes(value.data(), size * sizeof(typename Value::value_type));
            } else {
                for (auto& element : value) transfer(element);
            }
        }
    }
};

}  // namespace magloom
