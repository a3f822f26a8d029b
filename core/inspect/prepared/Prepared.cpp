#include "inspect/prepared/Prepared.h"

#include "inspect/leaks/GroupedInput.h"
#include "inspect/leaks/SensitiveValues.h"
#include "inspect/prepared/AllowedValues.h"
#include "inspect/proof/InputTable.h"

namespace countersign {
namespace {

PreparedFunction& preparedFunction()
{
    static PreparedFunction function;
    return function;
}

template <class T>
Result<> readAndPack(const QJsonValue& recipe, const std::vector<Source>& inputs, const ChunkSink& sink)
{
    T value;
    TRY(value.read(TRY(decode<typename T::Recipe>(recipe)), inputs));
    Packer packer(sink);
    packer(value);
    return packer.finish();
}

} // namespace

PreparedScope::PreparedScope(PreparedFunction function)
    : m_outer(std::exchange(preparedFunction(), std::move(function)))
{
}

PreparedScope::~PreparedScope()
{
    preparedFunction() = std::move(m_outer);
}

std::optional<Packer> PreparedScope::find(const QJsonObject& recipe)
{
    const File packed = preparedFunction() ? preparedFunction()(recipe) : File();
    auto packer = packed.isOpen() ? Packer::reading(packed) : fail(ErrorCode::NotFound, {});
    return packer ? std::optional(std::move(*packer)) : std::nullopt;
}

Result<> writePrepared(const QJsonObject& recipe, const std::vector<Source>& inputs, const ChunkSink& sink)
{
    static const QMap<QString, decltype(&readAndPack<GroupedInput>)> kinds{
        {AllowedValues::kKind, readAndPack<AllowedValues>},
        {GroupedInput::kKind, readAndPack<GroupedInput>},
        {InputTable::kKind, readAndPack<InputTable>},
        {SensitiveValues::kKind, readAndPack<SensitiveValues>}};
    const auto write = kinds.value(recipe["kind"].toString());
    return write ? write(recipe["of"], inputs, sink)
                 : fail(ErrorCode::Usage, "Nothing is prepared that way.");
}

} // namespace countersign
