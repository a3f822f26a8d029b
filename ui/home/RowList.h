#pragma once

#include "theme/ButtonLook.h"
#include "theme/Theme.h"
#include "wording/OverviewWords.h"

#include <QWidget>

namespace countersign::ui {

/// The rows of a card, each with a chip, a button or both at its end.
class RowList : public QWidget {
public:
    struct Entry {
        QString id; ///< Of what its button acts on.
        TwoLines words;
        QString chip;
        Tone tone = Tone::Muted;
        QString button;
        ButtonLook look = ButtonLook::Small;
        std::function<void()> act;
    };

    /// Each button is called `name` with "Action" after it.
    explicit RowList(const QString& name);

    /// Rows that are the same as before stay, so that the keyboard keeps its place.
    void display(const std::vector<Entry>& entries);

private:
    QWidget* makeRow(const Entry& entry);

    std::vector<Entry> m_entries;
    QList<QWidget*> m_rows;
};

} // namespace countersign::ui
