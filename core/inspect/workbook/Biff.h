#pragma once

#include "base/Result.h"

#include <array>

namespace countersign {

namespace biff {
constexpr int kFormula = 0x006;
constexpr int kEnd = 0x00A;
constexpr int kDateMode = 0x022;
constexpr int kFilePass = 0x02F;
constexpr int kContinue = 0x03C;
constexpr int kColumnInfo = 0x07D;
constexpr int kBoundSheet = 0x085;
constexpr int kRunOfRk = 0x0BD;
constexpr int kRichLabel = 0x0D6;
constexpr int kXf = 0x0E0;
constexpr int kSharedStrings = 0x0FC;
constexpr int kSharedLabel = 0x0FD;
constexpr int kNumber = 0x203;
constexpr int kLabel = 0x204;
constexpr int kBooleanOrError = 0x205;
constexpr int kFormulaText = 0x207;
constexpr int kRow = 0x208;
constexpr int kRk = 0x27E;
constexpr int kFormat = 0x41E;
constexpr int kBegin = 0x809;

inline constexpr std::array kCells{kFormula, kRunOfRk, kRichLabel,      kSharedLabel,
                                   kNumber,  kLabel,   kBooleanOrError, kRk};
} // namespace biff

/// The records of one substream of an xls file. A record's fields run on through those that continue it.
/// Reading past its end gives zeros, and makes the next call of `next` fail.
class BiffReader {
public:
    BiffReader(QByteArrayView stream, qsizetype offset);

    /// False at the substream's end. Substreams within it, which are charts, are passed over.
    Result<bool> next();
    int type() const { return m_type; }
    /// Before the record ends or is continued.
    qsizetype left() const { return m_end - m_at; }
    bool isAtEndOfRecord() const { return m_hasOverrun || (left() == 0 && typeAt(m_end) != biff::kContinue); }

    template <class T>
    T take()
    {
        quint64 value = 0;
        for (size_t byte = 0; byte < sizeof(T); ++byte)
            value |= quint64{takeByte()} << (8 * byte);
        return static_cast<T>(value);
    }
    void skip(qint64 bytes);
    /// From its flags on, with any formatting after it.
    QString takeString(qsizetype length);

private:
    int typeAt(qsizetype offset) const;
    bool enterRecord();
    quint8 takeByte();

    QByteArrayView m_stream;
    qsizetype m_at;
    qsizetype m_end;
    int m_type = 0;
    int m_depth = 0;
    bool m_hasOverrun = false;
};

} // namespace countersign
