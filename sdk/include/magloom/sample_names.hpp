#pragma once

#include <string>
#include <string_view>
#include <vector>

/// What the names of files and reads say about samples and pairs.
namespace magloom {

/// The ending of a saved sketch, which may stand wherever a sample's reads may.
inline constexpr std::string_view kSketchSuffix = ".sketch";

/// Throws InputError if two of the paths lead to one file, whose reads would count twice.
void require_distinct_files(const std::vector<std::string>& paths);

/// Each path's file name. Those that would be equal are led by as many folders as it takes: "gut_aligned.bam".
std::vector<std::string> distinct_file_names(const std::vector<std::string>& paths);

/// The name without the endings that tell its format: "gut" for "gut.fastq.gz" and for "gut.sorted.bam".
std::string_view without_format_suffixes(std::string_view file_name);

/// True if two read names are equal, or differ only as "r/1" and "r/2", or as SRA's "SRR5.7.1" and "SRR5.7.2".
bool are_mates(std::string_view first, std::string_view second);

}  // namespace magloom
