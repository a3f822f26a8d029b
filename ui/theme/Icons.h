#pragma once

#include <QIcon>

namespace countersign::ui {

enum class Icon : std::uint8_t {
    Review,
    Quarantine,
    Deliveries,
    Tasks,
    Comparisons,
    Requests,
    Policies,
    People,
    Audit,
    Reject,
    Return,
    Pause,
    Add,
    Edit,
    Key,
    Search,
    Filter,
    Export,
    Story,
    Home,
    File,
    Folder,
    Help,
    More,
    Agent,
};

/// Line drawings on one grid, in the colour of the text beside them, and sharp at any scale.
QIcon iconOf(Icon icon);

} // namespace countersign::ui
