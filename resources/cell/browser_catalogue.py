"""Orders that only the executor gives: to read a catalogue for a comparison, and to show a page as evidence."""
import re
import time

import browser_reading
from browser_pipe import BrowserError
from browser_tab import POLL_SECONDS, Tab
from cell_stream import Json

ORDERS = ("visit", "gather", "turn", "mark")
MOST_PRESSES = 1000
GROWTH_SECONDS = 10
LOADING = re.compile(r"\W*(loading( \w+){0,3}|please wait|wird geladen|lädt|chargement|cargando)\W*", re.IGNORECASE)
ENDED = re.compile(r"\b(no (more|further)|nothing (more|else)|the end|end of|"
                   r"all\b.*\b(loaded|shown)|that.s (all|it))\b",
                   re.IGNORECASE)


def snapshot(tab: Tab) -> bytes:
    return b"<!doctype html>" + browser_reading.woven(tab, "snapshot").encode()


def lines_of(tab: Tab) -> list[str]:
    return browser_reading.woven(tab, "text").splitlines()


def is_loading(lines: list[str]) -> bool:
    return any(LOADING.fullmatch(line) for line in lines)


def has_grown(before: list[str], after: list[str]) -> bool:
    """A product has a number, and the words that come and go around a list seldom do."""
    def count(lines: list[str]) -> int:
        return sum(any(map(str.isdigit, line)) and not LOADING.fullmatch(line) for line in lines)
    return count(after) > count(before)


def has_ended(before: list[str], after: list[str]) -> bool:
    return any(ENDED.search(line) for line in set(after) - set(before))


def lines_once_loaded(tab: Tab, before: list[str], is_owed: bool, deadline: float) -> list[str]:
    """Waits while the page says that it is loading, or has yet to answer a press."""
    deadline = min(deadline, time.monotonic() + GROWTH_SECONDS)
    while True:
        after = lines_of(tab)
        is_awaited = (is_owed or is_loading(after)) and not has_grown(before, after) and not has_ended(before, after)
        if not is_awaited or time.monotonic() > deadline:
            return after
        time.sleep(POLL_SECONDS)


def expand(tab: Tab, deadline: float) -> str:
    """Presses "load more", or scrolls, until the list stops growing. Returns why it may not be whole."""
    before = lines_of(tab)
    for presses in range(MOST_PRESSES):
        started, url = time.monotonic(), tab.url.partition("?")[0]
        if started > deadline:
            return "was still growing when its time ran out." if presses or tab.ask("hasMore") else ""
        if not (done := tab.ask("showMore")) and not is_loading(before):
            return ""
        if done == "scrolled":
            tab.ask("drawn")
        tab.settle(started)
        after = lines_once_loaded(tab, before, done == "pressed", deadline)
        if tab.url.partition("?")[0] != url or 2 * len(set(before) - set(after)) > len(set(before)):
            return "shows only a part of its list at a time."
        if not has_grown(before, after):
            if done == "scrolled" and sum(any(map(str.isdigit, line)) for line in set(before) - set(after)) > 2:
                return "shows only a part of its list at a time."
            if is_loading(after):
                return "was still loading."
            return 'has a "load more" that gave no more.' if done == "pressed" and not has_ended(before, after) else ""
        before = after
    return "never stopped growing."


class Catalogue:
    def __init__(self) -> None:
        self._is_turned = False

    def carry_out(self, tab: Tab, order: Json) -> tuple[Json, bytes]:
        started = time.monotonic()
        is_turned, self._is_turned = self._is_turned, order["action"] == "turn"
        match order["action"]:
            case "visit":
                tab.open(order["url"])
                tab.settle(started)
                if tab.status // 100 != 2:
                    raise BrowserError(f"The page's status was {tab.status}.")
                return {"has_more": tab.ask("hasMore")}, snapshot(tab)
            case "gather":
                found = {"shortfall": expand(tab, started + order["seconds"]), "is_turned": is_turned}
                found |= {"next": tab.ask("next", order["page"])}
                return found | {"ways": tab.ask("otherWays", order["page"])}, snapshot(tab)
            case "turn":
                tab.ask("turn")
                tab.settle(started)
                return {}, b""
            case _:
                clip = tab.ask("mark", order["key"], order["value"], order["whole"])
                found = {"marked_at": clip.pop("markedAt")}
                scale = min(2, 2000 / max(clip["width"], clip["height"]))
                return found, tab.picture(clip=clip | {"scale": scale}, optimizeForSpeed=True,
                                          captureBeyondViewport=order["whole"])
