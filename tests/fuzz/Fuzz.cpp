// libFuzzer's entry points. tests/fuzz/run.sh says how they are used.

#include "base/Digest.h"
#include "base/Limits.h"
#include "fuzz/Targets.h"
#include "platform/File.h"
#include "support/Suite.h"

#include <QDir>
#include <QRandomGenerator>
#include <QScopeGuard>

#include <zip.h>

#include <cstdio>
#include <cstring>

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t maxSize);

namespace {

using namespace countersign;
using namespace countersign::test;

FuzzTarget& chosen()
{
    static FuzzTarget target;
    return target;
}

/// Puts each target's seeds, and its share of the files in `samples`, in a folder of its name.
void sow(const QDir& corpus, const QDir& samples)
{
    for (const FuzzTarget& target : fuzzTargets()) {
        QByteArrayList seeds = target.seeds();
        for (const QFileInfo& sample : samples.entryInfoList(QDir::Files)) {
            if (target.extensions.contains(sample.suffix().toLower()))
                seeds.append(must(readSmallFile(sample.filePath(), kGiB)));
        }
        corpus.mkpath(target.name);
        for (const QByteArray& seed : std::as_const(seeds))
            must(writePrivateFile(corpus.filePath(target.name + '/' + Digest::of(seed).hex()), seed));
    }
}

/// The zip with one part changed, or nothing. A change to its packed bytes would only spoil a checksum.
QByteArray withPartMutated(QByteArrayView bytes, QRandomGenerator& random)
{
    constexpr qint64 kMaxPartBytes = 256 * kKiB;
    QByteArray part; // libzip reads it as it closes.
    // libzip 1.7 can free a buffer that it has rewritten, even one that was only lent to it.
    void* given = std::memcpy(std::malloc(bytes.size()), bytes.data(), bytes.size());
    zip_source_t* file = zip_source_buffer_create(given, bytes.size(), 1, nullptr);
    const auto release = qScopeGuard([&] { zip_source_free(file); });
    zip_t* zip = zip_open_from_source(file, 0, nullptr);
    if (!zip)
        return {};
    zip_source_keep(file);
    auto discard = qScopeGuard([&] { zip_discard(zip); });

    const zip_uint64_t index = random.bounded(std::max<qint64>(zip_get_num_entries(zip, 0), 1));
    zip_file_t* entry = zip_fopen_index(zip, index, 0);
    if (!entry)
        return {};
    part.resize(kMaxPartBytes);
    const qint64 size = std::max<qint64>(zip_fread(entry, part.data(), part.size() - kKiB), 0);
    zip_fclose(entry);
    part.resize(
        static_cast<qsizetype>(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(part.data()), size, size + kKiB)));
    zip_source_t* content = zip_source_buffer(zip, part.constData(), part.size(), 0);
    if (zip_file_replace(zip, index, content, 0) != 0) {
        zip_source_free(content);
        return {};
    }
    zip_set_file_compression(zip, index, ZIP_CM_DEFLATE, 1);
    if (zip_close(zip) != 0)
        return {};
    discard.dismiss();

    QByteArray changed(bytes.size() + kMaxPartBytes, Qt::Uninitialized);
    zip_source_open(file);
    changed.resize(std::max<qint64>(zip_source_read(file, changed.data(), changed.size()), 0));
    zip_source_close(file);
    return changed;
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
            return 0;
        }
    }
    std::fputs("Usage: fuzz --TARGET [OPTION...] FOLDER|FILE, or fuzz --sow CORPUS SAMPLES\n", stderr);
    std::exit(EXIT_FAILURE);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size)
{
    chosen().run(QByteArrayView(data, static_cast<qsizetype>(size)).toByteArray());
    return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t maxSize, unsigned seed)
{
    QRandomGenerator random(seed);
    const QByteArrayView bytes(data, static_cast<qsizetype>(size));
    const QByteArray changed
        = bytes.startsWith("PK") && random.bounded(8) > 0 ? withPartMutated(bytes, random) : QByteArray();
    if (changed.isEmpty() || std::cmp_greater(changed.size(), maxSize))
        return LLVMFuzzerMutate(data, size, maxSize);
    std::ranges::copy(changed, data);
    return changed.size();
}
