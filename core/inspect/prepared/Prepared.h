#pragma once

#include "base/Codec.h"
#include "inspect/Source.h"
#include "inspect/prepared/Packer.h"

namespace countersign {

/// What is worked out from a task's inputs alone is the same for each of its files. So another inspector,
/// which meets none of those, can work it out once for them all. Such a class has a `Recipe`, a name for
/// itself in `kKind`, `Result<> read(recipe, inputs)` and `pack`.

/// Gives the file that `writePrepared` wrote for a recipe, or none.
using PreparedFunction = std::function<File(const QJsonObject& recipe)>;

/// While this lives, `prepare` asks that function before it reads any input.
class PreparedScope {
public:
    explicit PreparedScope(PreparedFunction function);
    ~PreparedScope();
    Q_DISABLE_COPY_MOVE(PreparedScope)

    static std::optional<Packer> find(const QJsonObject& recipe);

private:
    PreparedFunction m_outer;
};

/// `value` must be new.
template <class T>
Result<> prepare(T& value, const typename T::Recipe& recipe, const std::vector<Source>& inputs)
{
    std::optional<Packer> packer = PreparedScope::find({{"kind", T::kKind}, {"of", encode(recipe)}});
    if (!packer)
        return value.read(recipe, inputs);
    (*packer)(value);
    return packer->finish();
}

Result<> writePrepared(const QJsonObject& recipe, const std::vector<Source>& inputs, const ChunkSink& sink);

} // namespace countersign
