// libFuzzer's entry points. tests/fuzz/run.sh says how they are used.

#include "base/Digest.h"
#include "base/Limits.h"
#include "fuzz/Targets.h"
#include "fuzz/Unpacked.h"
#include "platform/File.h"
#include "support/Suite.h"

#include <QDir>
#include <QRandomGenerator>

#include <sanitizer/lsan_interface.h>
#include <sys/time.h>

#include <csignal>
#include <cstdio>

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t maxSize);

namespace {

using namespace countersign;
using namespace countersign::test;

FuzzTarget& chosen()
{
    static FuzzTarget target;
    return target;
}

/// Prints each target's name. One that has no folder yet is given one, with its seeds and its share of
/// `samples`.
void sow(const QDir& corpus, const QDir& samples)
{
    for (const FuzzTarget& target : fuzzTargets()) {
        std::puts(qPrintable(target.name));
        if (corpus.exists(target.name))
            continue;
        QByteArrayList seeds = target.seeds();
        for (const QFileInfo& sample : samples.entryInfoList(QDir::Files)) {
            if (target.extensions.contains(sample.suffix().toLower()))
                seeds += seedsOfSample(must(readSmallFile(sample.filePath(), kGiB)), sample.suffix());
        }
        corpus.mkpath(target.name);
        for (const QByteArray& seed : std::as_const(seeds))
            must(writePrivateFile(corpus.filePath(target.name + '/' + Digest::of(seed).hex()), seed));
    }
}

/// Where the element that opens next after `from` begins and ends. Both are 0 if there is none.
std::pair<qsizetype, qsizetype> elementAfter(const QByteArray& xml, qsizetype from)
{
    const qsizetype begin = xml.indexOf('<', from);
    int depth = 0;
    for (qsizetype at = begin, end = 0; at >= 0 && (end = xml.indexOf('>', at)) > 0;
         at = xml.indexOf('<', end)) {
        depth += xml[at + 1] == '/' ? -1 : xml[end - 1] == '/' ? 0 : 1;
        if (depth <= 0)
            return depth == 0 ? std::pair(begin, end + 1) : std::pair<qsizetype, qsizetype>();
    }
    return {};
}

/// With one element dropped or repeated elsewhere, or one value changed. Nearly any other change would end
/// the reading of XML.
QByteArray withMarkupMutated(QByteArray xml, QRandomGenerator& random)
{
    constexpr qsizetype kRoomToGrow = 32;
    const qsizetype place = random.bounded(xml.size());
    if (random.bounded(2) == 0) {
        const auto [begin, end] = elementAfter(xml, place);
        const QByteArray element = xml.sliced(begin, end - begin);
        return random.bounded(3) == 0 ? xml.remove(begin, element.size())
                                      : xml.insert(xml.indexOf('>', random.bounded(xml.size())) + 1, element);
    }
    const bool isOfAttribute = random.bounded(2) == 0;
    const qsizetype begin = isOfAttribute ? xml.indexOf("=\"", place) + 2 : xml.indexOf('>', place) + 1;
    const qsizetype size = std::max<qsizetype>(xml.indexOf(isOfAttribute ? '"' : '<', begin) - begin, 0);
    QByteArray value = xml.mid(begin, size) + QByteArray(kRoomToGrow, ' ');
    value.resize(static_cast<qsizetype>(
        LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(value.data()), size, value.size())));
    return xml.replace(begin, size, value);
}

volatile std::sig_atomic_t isOutOfTime = 0;

/// Limits count the processor's time and not the clock's, so that a busy machine changes no outcome.
void heedProcessorTime()
{
    std::signal(SIGXCPU, [](int) { isOutOfTime = 1; }); // At run.sh's limit.
    std::signal(SIGPROF, [](int) { std::abort(); });
}

} // namespace

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv)
{
    // libFuzzer passes over arguments that begin with two hyphens.
    const QString first = *argc > 1 ? (*argv)[1] : "";
    if (first == "--sow" && *argc == 4) {
        sow(QDir((*argv)[2]), QDir((*argv)[3]));
        std::exit(EXIT_SUCCESS);
    }
    static int count = 1;
    static const QCoreApplication application(count, *argv);
    for (const FuzzTarget& target : fuzzTargets()) {
        if (first == "--" + target.name) {
            chosen() = target;
            heedProcessorTime();
            return 0;
        }
    }
    std::fputs("Usage: fuzz --TARGET [OPTION...] FOLDER|FILE, or fuzz --sow CORPUS SAMPLES\n", stderr);
    std::exit(EXIT_FAILURE);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size)
{
    constexpr itimerval kMostForOneInput{.it_value = {.tv_sec = 25}};
    ::setitimer(ITIMER_PROF, &kMostForOneInput, nullptr);
    if (isOutOfTime) {
        // Only now. PDFium's leaks, though excused, would have libFuzzer search all memory after every run.
        __lsan_do_leak_check();
        std::raise(SIGUSR1); // libFuzzer takes this for a request to finish.
    }
    chosen().run(QByteArrayView(data, static_cast<qsizetype>(size)).toByteArray());
    return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t maxSize, unsigned seed)
{
    QRandomGenerator random(seed);
    const QByteArrayView bytes(data, static_cast<qsizetype>(size));
    const QByteArray changed = bytes.contains("</") && random.bounded(3) > 0
                                   ? withMarkupMutated(bytes.toByteArray(), random)
                                   : QByteArray();
    if (changed.isEmpty() || std::cmp_greater(changed.size(), maxSize))
        return LLVMFuzzerMutate(data, size, maxSize);
    std::ranges::copy(changed, data);
    return changed.size();
}
