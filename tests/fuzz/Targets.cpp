#include "fuzz/Targets.h"

namespace countersign::test {

std::vector<FuzzTarget> fuzzTargets()
{
    std::vector<FuzzTarget> all;
    for (const auto& family :
         {messageTargets(), actionTargets(), cellTargets(), copyTargets(), leakTargets(), pdfTargets(),
          readerTargets(), sourceTargets(), valueTargets(), webTargets(), workbookTargets()})
        all.insert(all.end(), family.begin(), family.end());
    return all;
}

void insist(bool isSo, std::source_location where)
{
    if (!isSo)
        qFatal("%s:%u does not hold.", where.file_name(), where.line());
}

} // namespace countersign::test
