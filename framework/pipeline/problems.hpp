#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "magloom/error.hpp"
#include "pipeline/names.hpp"

namespace magloom::host {

/// Gathers mistakes, so that a user hears of all of them at once.
class Problems {
public:
    /// Runs one check. If it throws, the mistake is noted under `where` and the result is false.
    template <class Check>
    bool attempt(const std::string& where, Check check) {
        try {
            check();
            return true;
        } catch (const UsageError& error) {
            has_usage_error_ = true;
            note(where, error.what());
        } catch (const InputError& error) {
            note(where, error.what());
        }
        return false;
    }

    void throw_if_any() const {
        if (messages_.empty()) return;
        const std::string text = messages_.size() == 1
                                     ? messages_[0]
                                     : fmt::format("{} problems:\n  {}", messages_.size(), join(messages_, "\n  "));
        if (has_usage_error_) throw UsageError("{}", text);
        throw InputError("{}", text);
    }

private:
    void note(const std::string& where, const std::string& cause) {
        constexpr std::size_t kMostKept = 100;
        std::string message = where.empty() ? cause : where + ": " + cause;
        if (messages_.size() < kMostKept && !std::ranges::contains(messages_, message)) {
            messages_.push_back(std::move(message));
        }
    }

    std::vector<std::string> messages_;
    bool has_usage_error_ = false;
};

}  // namespace magloom::host
