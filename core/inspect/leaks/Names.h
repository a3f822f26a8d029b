#pragma once

#include "inspect/leaks/KeySieve.h"
#include "inspect/leaks/Words.h"
#include "inspect/prepared/KeyTable.h"

#include <QStringList>

#include <array>

namespace countersign {

/// The values that could be names, known by their words in any order and without initials.
class Names {
public:
    static constexpr size_t kMostWords = 4;

    /// The last few pieces of text that were nothing but a part of some name.
    class Parts {
    public:
        /// For a piece that has no words.
        void pass() { ++m_pieces; }
        /// Until `endRow`, the pieces are the cells of one row, and a name's parts may be in any of them.
        void beginRow() { m_rowStart = m_pieces + 1; }
        void endRow() { m_rowStart = 0; }
        bool wasLastPieceAPart() const { return m_pieces > 0 && m_last.front().piece == m_pieces; }

    private:
        friend class Names;
        struct Part {
            quint64 sum = 0;
            size_t piece = 0;
        };

        std::array<Part, kMostWords> m_last{};
        size_t m_pieces = 0;
        size_t m_rowStart = 0;
    };

    /// `key` is what the value is known by in its own order.
    void add(std::string_view value, const Words& words, quint64 key);
    /// Once all have been added.
    void sift();

    /// The keys of those whose words stand together in this piece, or in it and the pieces just before.
    QVarLengthArray<quint64, 4> find(const Words& piece, Parts& before) const;

    bool isEmpty() const { return m_keys.empty(); }
    /// Once they have been sifted.
    void pack(Packer& packer) { packer(m_keys, m_words); }

private:
    KeyTable<quint64> m_keys; ///< By the sum of their words.
    std::vector<std::pair<quint64, quint64>> m_added;
    std::vector<quint64> m_addedWords;
    KeySieve m_words;
};

/// The columns of a table that hold a person's first name and last, by their headings.
std::optional<std::pair<size_t, size_t>> columnsOfOneName(const QStringList& headings);

} // namespace countersign
