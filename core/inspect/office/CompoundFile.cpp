#include "inspect/office/CompoundFile.h"

#include <gsf/gsf.h>

namespace countersign {
namespace {

Failure compoundFileDamaged()
{
    return damaged("Its container is damaged or cut short.");
}

std::shared_ptr<void> ownedObject(void* object)
{
    return object ? std::shared_ptr<void>(object, g_object_unref) : nullptr;
}

} // namespace

Result<CompoundFile> CompoundFile::open(const Source& source)
{
    CompoundFile file;
    file.m_bytes = TRY(source.readAll(kMaxHeldBytes));
    const auto input = ownedObject(gsf_input_memory_new(
        reinterpret_cast<const guint8*>(file.m_bytes.constData()), file.m_bytes.size(), FALSE));
    file.m_root = ownedObject(gsf_infile_msole_new(static_cast<GsfInput*>(input.get()), nullptr));
    if (!file.m_root)
        return compoundFileDamaged();
    return file;
}

std::shared_ptr<void> CompoundFile::child(const char* name) const
{
    auto* root = static_cast<GsfInfile*>(m_root.get());
    for (int index = 0; index < gsf_infile_num_children(root); ++index) {
        if (qstricmp(gsf_infile_name_by_index(root, index), name) == 0)
            return ownedObject(gsf_infile_child_by_index(root, index));
    }
    return nullptr;
}

bool CompoundFile::has(const char* name) const
{
    return child(name) != nullptr;
}

bool CompoundFile::hasMacros() const
{
    // PowerPoint keeps them among its slides' records. This header of a VBAInfoAtom is followed by an id, and
    // the flag fHasMacros.
    const QByteArray header = QByteArray::fromHex("020000040C000000");
    const QByteArray slides = read("PowerPoint Document").value_or(QByteArray());
    for (qsizetype at = 0; (at = slides.indexOf(header, at)) >= 0; ++at) {
        if (slides.mid(at + header.size() + 4, 1) == "\1")
            return true;
    }
    return has("_VBA_PROJECT_CUR") || has("Macros") || has("VBA");
}

bool CompoundFile::isEncrypted() const
{
    // The flag fEncrypted of Word's header, and the token in PowerPoint's CurrentUserAtom.
    const QByteArray flags = read("WordDocument").value_or(QByteArray()).mid(11, 1);
    return (!flags.isEmpty() && (flags[0] & 1) != 0)
           || read("Current User").value_or(QByteArray()).mid(12, 4) == "\xDF\xC4\xD1\xF3";
}

Result<QByteArray> CompoundFile::read(const char* name) const
{
    const auto stream = child(name);
    auto* input = static_cast<GsfInput*>(stream.get());
    if (!input || gsf_input_size(input) > m_bytes.size())
        return compoundFileDamaged();
    QByteArray bytes(gsf_input_size(input), Qt::Uninitialized);
    if (!gsf_input_read(input, bytes.size(), reinterpret_cast<guint8*>(bytes.data())))
        return compoundFileDamaged();
    return bytes;
}

} // namespace countersign
