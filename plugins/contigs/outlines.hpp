#pragma once

#include "features.hpp"

namespace magloom::contigs {

/// A group of contigs, as far as is needed to compare it with another.
struct Outline {
    Members witnesses;  ///< Its longest anchors, which show the least noise.
    float bases = 0;
    float n50 = 0;
};

/// How far apart two groups lie: the squared distance of their centres over the variance of their contigs along it.
/// Unlike a test of significance, it does not grow with the number of contigs. Halves of one bell curve give about 7.
struct Gap {
    float composition = 0;
    float depth = 0;
};

class Outlines {
public:
    /// `groups` are their anchors. `features` must outlive the object.
    Outlines(const Features& features, std::span<const Members> groups);

    const Outline& operator[](std::size_t group) const { return outlines_[group]; }
    /// Of each group's witnesses.
    const Views& centres() const { return centres_; }
    /// Threads may redraw different groups at once.
    void redraw(std::size_t group, Members anchors);

    Gap gap(std::size_t first, std::size_t second) const;
    /// How unlikely it is that the guest has the host's depth by chance: the mean log odds of its contigs.
    float depth_coincidence(std::size_t guest, std::size_t host) const;

private:
    float gap_in(ViewKind kind, std::size_t first, std::size_t second) const;
    float variance_toward(ViewKind kind, std::size_t group, std::size_t other) const;

    const Features& features_;
    std::vector<Outline> outlines_;
    Views centres_;
};

}  // namespace magloom::contigs
