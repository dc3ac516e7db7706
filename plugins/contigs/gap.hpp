#pragma once

#include "centres.hpp"

namespace magloom::contigs {

/// A group of contigs, as far as is needed to compare it with another.
struct Outline {
    Members witnesses;  ///< Its longest anchors, which show the least noise.
    Centre centre;      ///< Of the witnesses.
    float bases = 0;
    float n50 = 0;
};

Outline outline(const Features& features, Members anchors);

/// How far apart two groups lie: the squared distance of their centres over the variance of their contigs along it.
/// Unlike a test of significance, it does not grow with the number of contigs. Halves of one bell curve give about 7.
struct Gap {
    float composition = 0;
    float depth = 0;
};

Gap gap_between(const Features& features, const Outline& first, const Outline& second);

/// How unlikely it is that the guest has the host's depth by chance: the mean log odds of its contigs.
float depth_coincidence(const Features& features, const Outline& guest, const Outline& host);

}  // namespace magloom::contigs
