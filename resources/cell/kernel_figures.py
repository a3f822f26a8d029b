"""The matplotlib back end of a session. As in a notebook, a figure is drawn once, when it is shown or its call ends."""
import io
from operator import attrgetter
from typing import Any

from matplotlib._pylab_helpers import Gcf  # type: ignore
from matplotlib.backends.backend_agg import FigureCanvasAgg as FigureCanvas  # type: ignore
from matplotlib.figure import Figure  # type: ignore

__all__ = ["FigureCanvas", "show", "take_all"]

_drawn: dict[Any, bytes] = {}


def _draw(figure: Any) -> None:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", bbox_inches="tight", dpi=100)
    _drawn[figure] = picture.getvalue()


def show(*_: object, **__: object) -> None:
    figures = [manager.canvas.figure for manager in sorted(Gcf.get_all_fig_managers(), key=attrgetter("num"))]
    Gcf.destroy_all()
    for figure in figures:
        if figure.axes or figure.images or figure.texts or figure.artists:
            _draw(figure)


def take_all(last_value: object) -> list[bytes]:
    """The pictures of this call, as PNG."""
    try:
        show()
        if isinstance(last_value, Figure) and last_value not in _drawn:
            _draw(last_value)
        return list(_drawn.values())
    finally:
        _drawn.clear()
