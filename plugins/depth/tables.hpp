#pragma once

#include <string>
#include <vector>

#include "magloom/artifacts/graph.hpp"
#include "magloom/artifacts/items.hpp"
#include "magloom/artifacts/matrix.hpp"
#include "magloom/context.hpp"

namespace magloom::depth {

/// The mean depths in tables of MetaBAT, CoverM, CONCOCT, VAMB, strobealign and the like, side by side.
/// A contig that any of them lacks has no row.
Matrix read_depth_tables(const Items& contigs, const std::vector<std::string>& paths, Context& context);

/// Spells a number as printf's %g does, with MetaBAT's six digits, and returns its end. It may use 16 bytes.
char* spell_depth(float value, char* text);

/// In the layout of MetaBAT's jgi_summarize_bam_contig_depths, without the contigs that have no row.
void write_depth_table(const std::string& path, const Items& contigs, const Matrix& means, const Matrix& variances);
void write_link_table(const std::string& path, const Items& contigs, const Graph& links);

}  // namespace magloom::depth
