#pragma once

#include <htslib/bgzf.h>
#include <htslib/sam.h>

#include <functional>
#include <string>

namespace magloom {

/// Visits the records of a BAM file whose header htslib has just read, in order.
///
/// htslib's own reader needs a second pool of threads and copies every record twice. This one inflates on the run's
/// threads and shows records where they lie, so their CIGAR is not aligned in memory.
void stream_bam(BGZF& file, const std::string& path, int reference_count,
                const std::function<void(const bam1_t&)>& visit);

}  // namespace magloom
