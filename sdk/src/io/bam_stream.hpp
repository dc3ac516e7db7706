#pragma once

#include <htslib/bgzf.h>
#include <htslib/sam.h>

#include <functional>
#include <string>

#include "phases.hpp"

namespace magloom {

/// Visits the records of a BAM file whose header htslib has just read: in order, or on many threads at once.
///
/// htslib's own reader needs a second pool of threads and copies every record twice. This one inflates on the run's
/// threads and shows records where they lie, so their CIGAR is not aligned in memory.
void stream_bam(BGZF& file, const std::string& path, int reference_count, Phase::Order order,
                const std::function<void(const bam1_t&)>& visit);

}  // namespace magloom
