#pragma once

#include "base/Codec.h"
#include "platform/Home.h"

#include <optional>

namespace countersign {

constexpr const char* kImagesFolder = "images";

/// Debian packages, read-only, that a cell has in place of the host's. resources/image/build.sh makes its
/// files.
struct CellImage {
    Digest digest; ///< Of its OCI manifest.
    QString folder;

    /// Whether or not it is still there.
    static CellImage withDigest(const Home& home, const Digest& digest);
    /// The one that has this name now.
    static Result<CellImage> named(const Home& home, const QString& name);

    QString root() const { return folder + "/root"; }
    /// Those that were asked for.
    QStringList packages() const;
    bool operator==(const CellImage&) const = default;
};

struct ImageFacts {
    QString name;
    Digest digest;
    QStringList packages;
    Time built;
    QString folder; ///< It is an OCI layout too.
};
DESCRIBE(ImageFacts, name, digest, packages, built, folder)

std::vector<ImageFacts> imagesIn(const Home& home);

/// Fetches the packages, and gives the image the name once it is whole. Progress goes to standard error.
/// Slow.
Result<ImageFacts> buildImage(const Home& home, const QString& name, const QStringList& packages,
                              const QString& mirror);

/// Takes the name away, and deletes every image that no name leads to.
Result<> removeImage(const Home& home, const QString& name);

} // namespace countersign
