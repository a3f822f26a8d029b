#pragma once

#include "inspect/prepared/Packer.h"

#include <map>
#include <optional>
#include <vector>

namespace countersign {

/// The numbers of confidential columns, by which a series is known for a rounded copy of one. No single
/// rounded number tells of anything, so a series must agree with the column far beyond chance.
class NumberColumns {
public:
    /// In the order of the rows.
    void add(quint16 origin, double number) { m_columns[origin].add(number); }
    /// A number that the task may use as it likes.
    void addFree(double number);

    bool isEmpty() const { return m_columns.empty(); }
    /// The column that these numbers were rounded from: up, down or to the nearest, perhaps in thousands.
    std::optional<quint16> originOf(const std::vector<double>& series);
    void pack(Packer& packer);

private:
    struct Column {
        FlatArray<double> rows;
        FlatArray<double> sorted; ///< Made when it is first needed.
        double least = 0;
        double most = 0;

        void add(double number);
        void sort();
        void pack(Packer& packer);
    };

    bool isRoundedFrom(const std::vector<double>& series, Column& column);

    std::map<quint16, Column> m_columns;
    FlatArray<double> m_packedFree; ///< In order.
    std::vector<double> m_free;
    bool m_isFreeSorted = false;
};

} // namespace countersign
