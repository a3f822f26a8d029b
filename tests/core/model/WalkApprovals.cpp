// What is approved, and what happens meanwhile. Blind chance would seldom find a signature with just one
// flaw, so these steps ask the model for a sound one, and then spoil it.

#include "Walk.h"

namespace countersign::test {

/// Each of the latest files for each effect, and every set that its neighbours make with it.
std::vector<Model::Parcel> Walk::parcelsAtHand() const
{
    constexpr int kLatestFiles = 15;
    const auto isTable = [this](int file) { return m_model.knows(file) && m_made[file].extension == ".csv"; };
    std::vector<Parcel> parcels;
    for (int file = std::max(m_model.fileCount() - kLatestFiles, 0); file < m_model.fileCount(); ++file) {
        if (!m_model.knows(file))
            continue;
        for (const char* effect : {Model::kFolder, Model::kMute, Model::kMail, Model::kTool})
            parcels.push_back({{file}, effect});
        QList<int> set{file};
        for (int next = file + 1; next < file + 3 && isTable(file) && isTable(next); ++next) {
            set << next;
            parcels.insert(parcels.end(), {{set, Model::kFolder}, {set, Model::kMute}});
        }
    }
    return parcels;
}

std::optional<Model::Parcel> Walk::approvable(Kind kind)
{
    const QString effect = kind == Kind::Mail                      ? Model::kMail
                           : kind == Kind::Call                    ? Model::kTool
                           : kind != Kind::Set && m_dice.chance(2) ? Model::kMute
                                                                   : Model::kFolder;
    const auto pick = [&](bool takesAny) -> std::optional<Parcel> {
        std::vector<Parcel> parcels = parcelsAtHand();
        std::erase_if(parcels, [&](const Parcel& each) {
            const bool isOfKind = each.effect == effect && (each.files.size() > 1) == (kind == Kind::Set);
            return !(isOfKind || takesAny) || !m_model.obstacleTo(each).isEmpty()
                   || std::ranges::count(m_model.waiting(), each) > 0;
        });
        return parcels.empty() ? std::nullopt : std::optional(m_dice.oneOf(parcels));
    };
    if (auto parcel = pick(!m_model.takesWork()); parcel || !m_model.takesWork())
        return parcel;
    runErrand(nameOf(kind), Errand::of(kind, m_model.fileCount(), false, m_dice, m_scene.to().web));
    return pick(false);
}

void Walk::approve()
{
    const auto parcel = approvable(m_approved.deal(m_dice));
    if (!parcel)
        return;
    if (m_dice.chance(3))
        sign(*parcel, "analyst-2"); // For later.
    relay(sign(*parcel, "analyst-1"));
    if (std::ranges::count(m_model.waiting(), *parcel) > 0 && !m_dice.chance(6)) {
        if (!m_model.isAnalyst("analyst-2"))
            toggleRole();
        relay(sign(*parcel, "analyst-2"));
    }
}

void Walk::approveFalsely()
{
    const QString part = m_forgeries.deal(m_dice);
    if (const auto parcel = approvable(m_spoilt.deal(m_dice)))
        relay(part == "outsider" || part == "security" ? sign(*parcel, part)
                                                       : sign(*parcel, "analyst-1", part));
}

/// Whatever stands in the way, it is one of the obstacles that have been met least.
void Walk::approveRegardless()
{
    std::map<int, std::vector<Parcel>> byTimesMet;
    for (const Parcel& parcel : parcelsAtHand()) {
        if (const QString obstacle = m_model.obstacleTo(parcel); !obstacle.isEmpty())
            byTimesMet[m_tally.value("hand in, " + obstacle)].push_back(parcel);
    }
    if (!byTimesMet.empty())
        relay(sign(m_dice.oneOf(byTimesMet.begin()->second), "analyst-1"));
}

void Walk::approveTooLate()
{
    const Upset upset = m_upsets.deal(m_dice);
    const auto parcel = approvable(m_spoilt.deal(m_dice));
    if (!parcel)
        return;
    if (!m_model.isAnalyst("analyst-2"))
        toggleRole();
    const Pocketed pocketed = sign(*parcel, "analyst-2");
    const int file = parcel->files.back();
    switch (upset) {
    case Upset::Revocation:
        decide(Action::Revoke, file);
        break;
    case Upset::Rejection:
        decide(Action::Reject, file);
        break;
    case Upset::NewPolicy:
        setPolicy(m_made[file].policy, 1);
        break;
    case Upset::Pause:
        togglePause();
        relay(pocketed);
        togglePause();
        break;
    case Upset::LostRole:
        toggleRole();
        relay(pocketed);
        toggleRole();
        break;
    case Upset::Expiry:
        moveClock();
        moveClock();
        relay(pocketed);
        relayWithClockTurnedBack(pocketed);
        break;
    case Upset::Restore:
        backUp();
        restore();
        break;
    }
    relay(pocketed);
}

/// A set gets one approval of two, and others that must not count. It may then be in a backup, and go
/// afterwards.
void Walk::approveByHalves()
{
    if (m_model.approvalsNeeded(Scene::kPlain) == 1)
        setPolicy(Scene::kPlain, 2);
    const auto set = approvable(Kind::Set);
    if (!set)
        return;
    relay(sign(*set, "analyst-1"));
    relay(sign(*set, "analyst-1"));
    relay(sign({set->files.sliced(1), set->effect}, "analyst-2"));
    const bool isBackedUp = m_coin.deal(m_dice);
    if (isBackedUp)
        backUp();
    if (m_dice.chance(2))
        relay(sign(*set, "analyst-2"));
    if (isBackedUp) {
        note("doubt what was waiting");
        restoreLostHome();
        settleUncertain();
    }
}

/// The restore must forget the newer file, and not the decisions.
void Walk::decideAfterBackup()
{
    const auto parcel = approvable(Kind::Report);
    if (!parcel)
        return;
    backUp();
    relay(sign(*parcel, "analyst-1"));
    judge();
    runErrand("report", Errand::of(Kind::Report, m_model.fileCount(), false, m_dice, m_scene.to().web));
    const Pocketed forgotten = sign({{m_model.fileCount() - 1}, Model::kFolder}, "analyst-1");
    restore();
    relay(forgotten);
}

void Walk::relayAny()
{
    if (!m_pocket.empty())
        relay(m_pocket.at(m_dice.recent(static_cast<int>(m_pocket.size()), 6)));
}

void Walk::judge()
{
    QList<int> known;
    QList<int> held;
    for (int file = 0; file < m_model.fileCount(); ++file) {
        if (m_model.knows(file))
            known << file;
        if (m_model.knows(file) && m_model.stateOf(file) == "quarantined")
            held << file;
    }
    if (!held.isEmpty() && m_dice.chance(2)) {
        decide(Action::Release, m_dice.oneOf(held));
    } else if (!known.isEmpty()) {
        const Action action
            = m_dice.oneOf(std::array{Action::Revoke, Action::Revoke, Action::Reject, Action::Release});
        decide(action, known[m_dice.recent(static_cast<int>(known.size()), 6)]);
    }
}

} // namespace countersign::test
