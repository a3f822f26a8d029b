#pragma once

#include <QElapsedTimer>
#include <QStringList>

#include <vector>

namespace countersign::test {

struct Cost {
    double milliseconds = 0;
    double megabytes = 0;
};

double peakMegabytes(const QString& pid);
double millisecondsOf(const QElapsedTimer& timer);
double median(std::vector<double> values);

/// The time, and the peak memory of the process plus that of the inspector, which is not its child to wait
/// for.
Cost measure(const QString& program, const QStringList& arguments);

} // namespace countersign::test
