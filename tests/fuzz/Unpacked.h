#pragma once

#include <QByteArrayList>

namespace countersign::test {

/// A change to a zip spoils a checksum, and one to a PDF its offsets, so that no parser behind those is
/// reached. The fuzzer is therefore given their pieces as plain text, and the file is made of them afresh.

/// Each has its name on its first line.
QByteArray unpackedZip(const QByteArrayList& members);

/// They are numbered from 1. A stream's data follows its dictionary after a line that says "stream".
QByteArray unpackedPdf(const QByteArrayList& objects, const QByteArray& trailer = "/Root 1 0 R");

/// The file that one of those stands for. Any other bytes are a file as they are.
QByteArray packed(const QByteArray& bytes);

/// What to give the fuzzer of a file that a test made.
QByteArrayList seedsOfSample(const QByteArray& bytes, const QString& extension);

} // namespace countersign::test
