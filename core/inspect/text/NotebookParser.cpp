#include "base/Units.h"
#include "findings/MediaTypes.h"
#include "inspect/text/Json.h"
#include "inspect/text/Notebook.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

namespace countersign {
namespace {

/// Takes from the file's objects what it knows, so that what is left of each can be kept as properties.
class NotebookParser {
public:
    Result<Notebook> parse(QJsonObject root)
    {
        constexpr int kKnownVersion = 4;
        if (root.take("nbformat").toInt() != kKnownVersion || !root["cells"].isArray())
            return damaged(
                "It is not a notebook in version 4 of the format. Open it in Jupyter and save it.");
        for (const QJsonValue cell : takeArray(root, "cells"))
            m_notebook.cells.push_back(cellOf(objectOf(cell, "cells")));
        keepRest(root);
        if (m_propertyChars > kMaxPropertyChars)
            return pastLimit(describeSize(kMaxPropertyChars) + " of properties");
        return std::move(m_notebook);
    }

private:
    static QJsonArray takeArray(QJsonObject& object, const QString& key)
    {
        return object.value(key).isArray() ? object.take(key).toArray() : QJsonArray();
    }

    static QJsonObject takeObject(QJsonObject& object, const QString& key)
    {
        return object.value(key).isObject() ? object.take(key).toObject() : QJsonObject();
    }

    static QJsonObject objectOf(const QJsonValue& value, const QString& name)
    {
        return value.isObject() ? value.toObject() : QJsonObject{{name, value}};
    }

    static QString writtenAsJson(const QJsonValue& value)
    {
        return QString::fromUtf8(QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact))
            .sliced(1)
            .chopped(1);
    }

    /// Text is one string, or a list of them.
    static QString textOf(const QJsonValue& value, const QString& joint = {})
    {
        if (!value.isArray() && !value.isString())
            return value.isUndefined() || value.isNull() ? QString() : writtenAsJson(value);
        QStringList pieces;
        for (const QJsonValue piece : value.isArray() ? value.toArray() : QJsonArray{value}) {
            if (!piece.isString())
                return writtenAsJson(value);
            pieces << piece.toString();
        }
        return pieces.join(joint);
    }

    static Notebook::Form printed(QString text)
    {
        static const QRegularExpression colour(R"(\x1B\[[0-9;]{0,24}[mK])");
        return {kPlainText, text.remove(colour).toUtf8()};
    }

    static std::vector<Notebook::Form> formsOf(const QJsonObject& bundle)
    {
        // As Jupyter prefers them.
        static const QStringList order{kHtml, kMarkdown, kSvg, kPng, kJpeg, kGif, kWebp, kPlainText};
        std::vector<Notebook::Form> forms;
        for (auto each = bundle.begin(); each != bundle.end(); ++each) {
            const QString text = textOf(*each);
            Notebook::Form form
                = each.key() == kPlainText ? printed(text) : Notebook::Form{each.key(), text.toUtf8()};
            if (form.isBinary())
                form.content = QByteArray::fromBase64(form.content);
            forms.push_back(form);
        }
        std::ranges::stable_sort(forms, {}, [](const Notebook::Form& form) {
            return static_cast<size_t>(order.indexOf(form.mediaType));
        });
        return forms;
    }

    Notebook::Cell cellOf(QJsonObject fields)
    {
        const QJsonValue metadata = fields.value("metadata");
        Notebook::Cell cell{.source = textOf(fields.take("source"))};
        if (const QString type = fields.value("cell_type").toString();
            QStringList{"code", "markdown", "raw"}.contains(type))
            cell.type = fields.take("cell_type").toString();
        if (fields.value("execution_count").isDouble())
            cell.count = QString::number(fields.take("execution_count").toInteger());
        for (const QJsonValue output : takeArray(fields, "outputs")) {
            if (auto forms = formsOfOutput(objectOf(output, "outputs")); !forms.empty())
                cell.outputs.push_back({{}, std::move(forms)});
        }
        const QJsonObject attachments = takeObject(fields, "attachments");
        for (auto each = attachments.begin(); each != attachments.end(); ++each) {
            if (auto forms = formsOf(objectOf(*each, kPlainText)); !forms.empty())
                cell.attachments.push_back({each.key(), std::move(forms)});
            else
                keep(each.key(), *each, false);
        }
        cell.isFolded = (metadata["jupyter"]["source_hidden"].toBool() && !cell.source.isEmpty())
                        || ((metadata["jupyter"]["outputs_hidden"].toBool() || metadata["collapsed"].toBool())
                            && !cell.outputs.empty());
        keepRest(fields);
        return cell;
    }

    std::vector<Notebook::Form> formsOfOutput(QJsonObject fields)
    {
        std::vector<Notebook::Form> forms = formsOf(takeObject(fields, "data"));
        if (fields.contains("text"))
            forms.push_back(printed(textOf(fields.take("text"))));
        if (fields.contains("ename")) {
            const QString error = textOf(fields.take("ename")) + ": " + textOf(fields.take("evalue"));
            Notebook::Form trace = printed(textOf(fields.take("traceback"), "\n"));
            if (!trace.content.contains(error.toUtf8()))
                trace.content += '\n' + printed(error).content;
            forms.push_back(trace);
        }
        // Each output has these, which are of no interest while they say what they should.
        static const QStringList usual{"stream", "display_data", "execute_result",
                                       "error",  "stdout",       "stderr"};
        for (const char* key : {"output_type", "name"}) {
            if (usual.contains(fields.value(key).toString()))
                fields.remove(key);
        }
        keepRest(fields);
        return forms;
    }

    void keepRest(QJsonObject fields)
    {
        const QJsonObject metadata = takeObject(fields, "metadata");
        for (const QJsonObject& object : {metadata, fields}) {
            for (auto each = object.begin(); each != object.end(); ++each)
                keep(each.key(), *each, isOfProgram(each.key()));
        }
    }

    static bool isOfProgram(const QString& key)
    {
        static const QStringList keys
            = QString(
                  "kernelspec language_info nbformat_minor orig_nbformat interpreter vscode pycharm jupytext "
                  "toc celltoolbar id execution_count execution ExecuteTime tags slideshow jupyter collapsed "
                  "scrolled editable deletable trusted needs_background outputId image/png image/jpeg")
                  .split(' ');
        return keys.contains(key);
    }

    void keep(const QString& name, const QJsonValue& value, bool isRoutine)
    {
        m_propertyChars += name.size();
        if (m_propertyChars > kMaxPropertyChars)
            return;
        if (const QJsonObject object = value.toObject(); !object.isEmpty()) {
            for (auto each = object.begin(); each != object.end(); ++each)
                keep(name + '.' + each.key(), *each, isRoutine);
        } else if (const QJsonArray array = value.toArray(); !array.isEmpty()) {
            for (const QJsonValue item : array)
                keep(name, item, isRoutine);
        } else {
            const QString text
                = value.isString() || value.isDouble() || value.isBool() ? textOf(value) : QString();
            const bool isSetting = value.isBool() || text.isEmpty() || name.contains("version");
            // Such as `"tags": []` and `"nbformat_minor": 4`, which every notebook has.
            if (isOfProgram(name) && (isSetting || (value.isDouble() && text.size() <= 3)))
                return;
            m_notebook.properties.push_back({name, text, isRoutine || isSetting});
        }
    }

    /// A long key is repeated in the name of all that it holds.
    static constexpr qint64 kMaxPropertyChars = 128 * kMiB;

    qint64 m_propertyChars = 0;
    Notebook m_notebook;
};

} // namespace

bool Notebook::Form::isBinary() const
{
    return mediaType != kSvg
           && (mediaType.startsWith("image/") || mediaType.startsWith("audio/")
               || mediaType.startsWith("video/") || mediaType == kPdf || mediaType == kOctetStream);
}

Result<Notebook> Notebook::parse(const Source& file)
{
    if (TRY(detectEncoding(file)) != Encoding::Utf8)
        return damaged("It is not in UTF-8, as a notebook must be.");
    return NotebookParser().parse(TRY(jsonObjectOf(TRY(SourceText::read(file, Encoding::Utf8)))));
}

} // namespace countersign
