#pragma once

#include <QList>
#include <QRandomGenerator>

#include <algorithm>

namespace countersign::test {

class Dice : public QRandomGenerator {
public:
    using QRandomGenerator::QRandomGenerator;

    bool chance(int inHowMany) { return bounded(inHowMany) == 0; }

    template <class List>
    typename List::value_type oneOf(const List& list)
    {
        return list.at(bounded(static_cast<int>(list.size())));
    }

    /// A number below `count`. As a rule, it is one of the last `few`.
    int recent(int count, int few) { return count - 1 - bounded(chance(4) ? count : std::min(count, few)); }
};

/// Deals every card before it deals any again, so that a short walk meets even the rare ones.
template <class Card>
class Deck {
public:
    /// Each with its number of copies.
    Deck(std::initializer_list<std::pair<int, Card>> cards)
    {
        for (const auto& [copies, card] : cards)
            m_cards.insert(0, copies, card);
    }

    Card deal(Dice& dice)
    {
        const int next = m_dealt++ % size();
        std::swap(m_cards[next], m_cards[dice.bounded(next, size())]);
        return m_cards[next];
    }

    int size() const { return static_cast<int>(m_cards.size()); }

private:
    QList<Card> m_cards;
    int m_dealt = 0;
};

} // namespace countersign::test
