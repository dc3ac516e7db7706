#include <algorithm>

#include "cut.hpp"
#include "magloom/plugin.hpp"
#include "pool.hpp"
#include "spread.hpp"

namespace magloom::groups {
namespace {

void require_depth(const Matrix& depth, const Items& reads) {
    require_rows("depth", depth.rows, reads.size());
    if (depth.columns != 1 || !std::ranges::all_of(depth.values, [](float value) { return value >= 0; })) {
        throw UsageError("depth must be one column, with a number of at least 0 for every read");
    }
}

struct Cut final : Stage {
    Input<Items> items{this, "items", "The reads."};
    Input<Graph> overlaps{this, "overlaps", "Joins reads of one place in one genome."};
    Input<Matrix> depth{this, "depth", "One column: the other reads over each read."};
    OptionalInput<Labels> usable{this, "usable", "Reads in no group here stay in none."};
    Param<float> size{this,
                      "size",
                      "Groups grow until they cover so many bases of genome. Larger ones are less pure.",
                      {.value = 8000, .min = 0}};
    Param<std::uint32_t> min_lone_length{this,
                                         "min_lone_length",
                                         "A read without overlaps is a group of its own from this length on. By "
                                         "default 1 kb, or more if such reads are very many.",
                                         {}};
    Output<Labels> groups{this, "groups", "Small groups of overlapping reads."};

    void run(Context& context) override {
        require_rows("overlaps", overlaps->size(), items->size());
        require_depth(*depth, *items);
        if (usable) require_rows("usable", usable->size(), items->size());
        const std::vector<bool> worth = worth_binning(*items, *overlaps, min_lone_length.get());
        Labels labels;
        labels.groups = cut_graph(*overlaps, genome_shares(*items, *depth), *size);
        const std::uint8_t too_short = labels.reason_code("short and overlaps nothing");
        for (std::size_t read = 0; read < items->size(); ++read) {
            const bool unusable = usable && usable->groups[read] == Labels::kNone;
            if (!unusable && worth[read]) continue;
            labels.groups[read] = Labels::kNone;
            labels.reasons[read] = unusable ? labels.reason_code(usable->reason(read)) : too_short;
        }
        labels.drop_empty_groups();
        context.info("{} groups; {} reads are left out as short and overlapping nothing", labels.group_count(),
                     std::ranges::count(labels.reasons, too_short));
        groups.set(std::move(labels));
    }
};

struct Pool final : Stage {
    Input<Items> reads{this, "items", "The reads, and their samples."};
    Input<Labels> groups{this, "groups", "Small groups of overlapping reads."};
    Input<Matrix> read_depth{this, "depth", "One column: the other reads over each read."};
    Input<Graph> overlaps{this, "overlaps", "Joins reads of one place in one genome."};
    OptionalInput<Graph> homologs{this, "homologs", "Joins reads of one place in two related genomes."};
    Output<Items> items{this, "items", "An item for each group, as long as the stretch of genome that it covers."};
    Output<Matrix> depth{this, "depth", "Each group's depth in each sample."};
    Output<Graph> links{this, "links", "The log odds that two groups are of one genome."};
    Output<Labels> delegates{this, "delegates", "Enough reads of each group to give its composition."};

    void run(Context&) override {
        require_rows("groups", groups->size(), reads->size());
        require_rows("overlaps", overlaps->size(), reads->size());
        if (homologs) require_rows("homologs", homologs->size(), reads->size());
        require_depth(*read_depth, *reads);
        Pooled pooled = pool_groups(*reads, *read_depth, *groups);
        items.set(std::move(pooled.items));
        depth.set(std::move(pooled.depth));
        delegates.set(std::move(pooled.delegates));
        links.set(link_groups(*overlaps, homologs.get(), *groups));
    }
};

struct Spread final : Stage {
    Input<Items> items{this, "items", "The reads."};
    Input<Labels> groups{this, "groups", "Small groups of overlapping reads."};
    Input<Graph> overlaps{this, "overlaps", "Joins reads of one place in one genome."};
    Input<Labels> group_bins{this, "bins", "The bin of each group."};
    Input<Matrix> group_depth{this, "depth", "Each group's depth in each sample."};
    Param<float> min_confidence{this,
                                "min_confidence",
                                "A read whose bin is less probable stays unbinned.",
                                {.value = 0.5, .min = 0, .max = 1}};
    Output<Labels> bins{this, "bins", "The bin of each read, with its probability."};
    Output<Matrix> depth{this, "depth", "The depth of each read's group in each sample."};

    void run(Context& context) override {
        require_rows("groups", groups->size(), items->size());
        require_rows("overlaps", overlaps->size(), items->size());
        require_rows("bins", group_bins->size(), groups->group_count());
        require_rows("depth", group_depth->rows, groups->group_count());
        if (const double share = overlapping_share(*items, *overlaps); share < kShallowShare) {
            context.warn(
                "only {:.0f}% of the bases are in reads that overlap another, so the bins rest mostly on composition, "
                "which cannot tell relatives apart; sequence deeper, or bin the runs of a sample together",
                100 * share);
        }
        bins.set(spread_bins(*items, *overlaps, *groups, *group_bins, *min_confidence));

        Matrix depths(items->size(), group_depth->columns, Matrix::kMissing);
        depths.column_names = group_depth->column_names;
        for (std::size_t read = 0; read < items->size(); ++read) {
            const std::int32_t group = groups->groups[read];
            if (group != Labels::kNone) std::ranges::copy(group_depth->row(group), depths.row(read).begin());
        }
        depth.set(std::move(depths));
    }
};

}  // namespace
}  // namespace magloom::groups

MAGLOOM_PLUGIN("groups", MAGLOOM_VERSION, plugin) {
    using namespace magloom::groups;
    plugin.stage<Cut>("cut", "Cuts the graph of overlaps into small groups of reads, each from one genome.");
    plugin.stage<Pool>("pool", "Describes groups of reads as if they were contigs: by length, depth and links.");
    plugin.stage<Spread>("spread", "Hands the bins of groups down to their reads.");
}
