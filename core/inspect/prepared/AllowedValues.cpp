#include "inspect/prepared/AllowedValues.h"

#include "base/FormulaGuard.h"
#include "base/Text.h"
#include "inspect/Utf8.h"
#include "inspect/sources/SourceTables.h"
#include "inspect/table/Amount.h"
#include "inspect/table/Layout.h"

#include <sodium.h>

namespace countersign {

AllowedValues::Hash AllowedValues::hashOf(std::string_view text) const
{
    Hash hash{};
    static_assert(sizeof hash == crypto_shorthash_siphashx24_BYTES);
    static_assert(sizeof m_key == crypto_shorthash_siphashx24_KEYBYTES);
    crypto_shorthash_siphashx24(reinterpret_cast<unsigned char*>(hash.data()),
                                reinterpret_cast<const unsigned char*>(text.data()), text.size(),
                                m_key.data());
    return hash;
}

AllowedValues::Hash AllowedValues::hashOfValue(std::string_view value) const
{
    const auto amount = m_areNumbers ? WrittenAmount::read(value) : std::nullopt;
    if (!amount)
        return hashOf(value);
    std::string plain;
    (amount->withPoint ? amount->withPoint : amount->withComma)->trimmed().appendTo(plain);
    return hashOf(plain);
}

bool AllowedValues::has(std::string_view value) const
{
    const auto isKnown = [this](const Hash& hash) {
        const quint64* rest = m_hashes.find(hash[0]);
        return rest && *rest == hash[1];
    };
    return isKnown(hashOfValue(value))
           || (value.find('\'') != std::string_view::npos
               && isKnown(hashOf(withoutFormulaGuards(toQString(value)).toStdString())));
}

Result<> AllowedValues::read(const Recipe& recipe, const std::vector<Source>& inputs)
{
    constexpr size_t kHashesPerBatch = 256; // So that the waits for memory overlap.
    const auto input = std::ranges::find(inputs, recipe.column.fromInput(), &Source::name);
    if (input == inputs.end())
        return fail(ErrorCode::InputInvalid, "There is nothing to compare with.");
    const WantedColumn wanted{recipe.column.fromColumn(), {}};
    TableSpec spec{{wanted}};
    if (const auto whole = std::ranges::find(recipe.inputs, input->name, &InputGuard::input);
        whole != recipe.inputs.end() && whole->columns.empty())
        spec = {{wanted}, whole->sheet, whole->encoding};
    const Source table = TRY(tableOf(*input, spec));
    const Layout layout = TRY(detectLayout(table, {wanted}));
    const auto positions = layout.find(wanted);
    if (positions.size() != 1)
        return fail(ErrorCode::InputInvalid, "The input does not have that column exactly once.");

    if (sodium_init() < 0)
        return fail(ErrorCode::Internal, "libsodium could not start.");
    randombytes_buf(m_key.data(), m_key.size());
    m_areNumbers = recipe.column.type == ValueType::Number;
    std::vector<Hash> batch;
    const auto enterBatch = [&] {
        for (const Hash& hash : batch)
            m_hashes.add(hash[0], hash[1]);
        batch.clear();
    };
    RecordReader reader(table, layout.dialect, layout.firstRow);
    TRY(forEachRecord(reader, [&](const Record& record) -> Result<> {
        m_hashes.lookAhead(batch.emplace_back(hashOfValue(trimmed(record[positions.front()])))[0]);
        if (batch.size() == kHashesPerBatch)
            enterBatch();
        return {};
    }));
    enterBatch();
    return {};
}

} // namespace countersign
