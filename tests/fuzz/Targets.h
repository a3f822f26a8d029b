#pragma once

#include <QByteArrayList>
#include <QStringList>

#include <functional>
#include <source_location>
#include <vector>

namespace countersign::test {

/// One parser, with what must hold of it whatever it is given.
struct FuzzTarget {
    QString name;
    std::function<void(const QByteArray&)> run;
    std::function<QByteArrayList()> seeds;
    QStringList extensions; ///< Of the tests' sample files that are its seeds too.
};

std::vector<FuzzTarget> messageTargets();
std::vector<FuzzTarget> actionTargets();
std::vector<FuzzTarget> cellTargets();
std::vector<FuzzTarget> copyTargets();
std::vector<FuzzTarget> leakTargets();
std::vector<FuzzTarget> workbookTargets();
std::vector<FuzzTarget> pdfTargets();
std::vector<FuzzTarget> readerTargets();
std::vector<FuzzTarget> sourceTargets();
std::vector<FuzzTarget> valueTargets();
std::vector<FuzzTarget> webTargets();
std::vector<FuzzTarget> fuzzTargets();

/// Ends the program unless it is so, which is how libFuzzer learns of a finding.
void insist(bool isSo, std::source_location where = std::source_location::current());

} // namespace countersign::test
