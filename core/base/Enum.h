#pragma once

#include <QStringList>

#include <optional>

namespace countersign {

/// An enum that is stored or sent declares `constexpr auto namesOf(TheEnum)`, listing its names in order.
template <class E>
concept NamedEnum = requires(E value) { namesOf(value); };

template <NamedEnum E>
QString nameOf(E value)
{
    return namesOf(value).at(static_cast<size_t>(value));
}

template <NamedEnum E>
QStringList allNames()
{
    constexpr auto names = namesOf(E{});
    return {names.begin(), names.end()};
}

template <NamedEnum E>
std::optional<E> fromName(const QString& name)
{
    const qsizetype index = allNames<E>().indexOf(name);
    return index < 0 ? std::nullopt : std::optional(static_cast<E>(index));
}

} // namespace countersign
