#pragma once

#include <QString>

#include <cstdint>

namespace countersign::ui {

/// The screens, in the sidebar's order.
enum class Place : std::uint8_t {
    Home,
    Review,
    Quarantine,
    Sent,
    Tasks,
    Comparisons,
    Requests,
    Policies,
    People,
    Audit
};

/// Where a link leads.
struct Target {
    Place place = Place::Home;
    QString id; ///< What to open there, if anything. For Audit it is the file or task whose story is wanted.
    QString command; ///< The name of a command of that screen, to be started.
};

} // namespace countersign::ui
