#pragma once

#include "findings/Proof.h"

#include <QTableWidget>

namespace countersign::ui {

/// A record of some evidence, with its key and its value marked.
class ExcerptView : public QTableWidget {
public:
    enum class Form : std::uint8_t {
        AmongNeighbours,
        Alone, ///< With a line for each field.
    };

    ExcerptView(const QString& objectName, const QString& spokenName, Form form);

    void display(const Excerpt& excerpt);

private:
    void showAlone(const Excerpt& excerpt);
    void showAmongNeighbours(const Excerpt& excerpt);

    Form m_form;
};

} // namespace countersign::ui
