// Holds Url against the web-platform-tests' urltestdata.json: each address must be read as it says, or be
// refused. Run it with: build/release/bin/check-urls FILE

#include "address/Url.h"
#include "base/Limits.h"
#include "platform/File.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

#include <cstdio>

using namespace countersign;

namespace {

Result<Url> readCase(const QJsonValue& test)
{
    const auto base = Url::parse(test["base"].toString());
    return base ? base->resolved(test["input"].toString()) : Url::parse(test["input"].toString());
}

QString expectedOf(const QJsonValue& test)
{
    static const QRegularExpression trailingDot(R"(\A(\w+://[^/:]+)\.(?=[/:]))");
    return test["href"].toString("a failure").section('#', 0, 0).replace(trailingDot, "\\1");
}

} // namespace

int main(int argc, char** argv)
{
    const QByteArray json = readSmallFile(argc == 2 ? argv[1] : "", kGiB).value_or(QByteArray());
    int agreed = 0;
    int refused = 0;
    int differed = 0;
    for (const QJsonValue test : QJsonDocument::fromJson(json).array()) {
        const auto url = readCase(test);
        if (!url) {
            refused += test.isObject() ? 1 : 0;
        } else if (url->text() == expectedOf(test)) {
            ++agreed;
        } else {
            ++differed;
            std::printf("%s: %s, not %s\n", qPrintable(test["input"].toString()), qPrintable(url->text()),
                        qPrintable(expectedOf(test)));
        }
    }
    std::printf("%d agreed, %d refused, %d differed\n", agreed, refused, differed);
    return agreed > 0 && differed == 0 ? 0 : 1;
}
