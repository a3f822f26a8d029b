#pragma once

#include "inspect/prepared/Packer.h"

#include <cstdint>
#include <vector>

namespace countersign {

/// The numbers that a group of rows has in one column. Blanks are left out.
struct GroupValues {
    explicit GroupValues(std::vector<double> values = {});
    void pack(Packer& packer) { packer(sorted, sum, nonZero); }

    FlatArray<double> sorted;
    double sum = 0;
    std::int64_t nonZero = 0;
};

struct Statistic {
    enum class Kind : std::uint8_t { Count, Sum, Mean, Median, Minimum, Maximum, Quantile };

    Kind kind = Kind::Count;
    int percent = 0; ///< Of a quantile.

    /// Those that a figure is held to, with the likeliest first. Quantiles are the customary ones alone,
    /// since every value of a group is some quantile of it.
    static const std::vector<Statistic>& all();

    /// 0 for no values, as pivot tables have it. Quantiles are interpolated as spreadsheets and pandas do.
    double of(const GroupValues& values) const;

    /// With the count, which is no secret, either of these gives the group's sum.
    bool isAdditive() const { return kind == Kind::Sum || kind == Kind::Mean; }
    bool isExtreme() const { return kind == Kind::Minimum || kind == Kind::Maximum; }
};

} // namespace countersign
