"""What the charts share, and printing one for a paper. The colours suit any colour vision."""

import textwrap
from typing import Any, NamedTuple

import regex
import vl_convert

from harness.errors import HarnessError
from harness.reports.charts.lettering import with_outlined_names

BLUE, GREY, ORANGE = "#3b8fd0", "#888888", "#c8780a"
# What fits a phone's screen, or a column of a paper.
LINE_LENGTH = 48
# In a figure for a paper, in points: its text, a plot, and what a y axis takes beside a plot.
FONT_SIZE, PLOT_HEIGHT, AXIS_WIDTH = 8, 130, 30

# Altair has a class for each way of combining charts.
Chart = Any

# In points: 7.7 cm and 16 cm.
WIDTHS = {"column": 218, "page": 453}
_PAGE_HEIGHT = 680
_PNG_DOTS_PER_INCH = 300
_TEXT = {"labelFontSize": FONT_SIZE, "titleFontSize": FONT_SIZE, "titleFontWeight": "normal"}
_CONFIG = {
    "font": "Liberation Sans, Arial, Helvetica, sans-serif",
    # Bangla's vowel signs reach further up and down than Vega expects.
    "padding": {"left": 1, "right": 1, "top": 3, "bottom": 3},
    "axis": {**_TEXT, "gridColor": "#e3e3e3", "gridWidth": 0.5, "tickSize": 3, "titlePadding": 3},
    "legend": {**_TEXT, "offset": 4},
    "title": {"fontSize": FONT_SIZE, "fontWeight": "normal", "offset": 3},
    "text": {"fontSize": FONT_SIZE},
    "view": {"stroke": None},
}


def name_lines(name: str, length: int = LINE_LENGTH, most: int = 2) -> list[str]:
    """A name that is too long loses its middle, since the settings that tell runs apart end it."""
    printable = regex.sub(r"[\p{Cc}\p{Cs}\uFFFE\uFFFF]", " ", name)
    lines = textwrap.wrap(printable, length) or [""]
    if len(lines) <= most:
        return lines
    return [*lines[: most - 1], f"…{printable[1 - length :]}"]


class Figure(NamedTuple):
    chart: Chart
    # In points.
    width: int
    # What it is of, for its caption.
    subject: str


def printed(figure: Figure, suffix: str) -> bytes:
    """`suffix` is .pdf, .svg or .png."""
    drawn = vl_convert.vegalite_to_svg(
        {**figure.chart.to_dict(), "config": _CONFIG, "background": "white"}, allowed_base_urls=[]
    )
    # A table's mark for a warning is in the font that comes with vl-convert, and the app's is not.
    svg, height = with_outlined_names(drawn.replace("\N{WARNING SIGN}", "‡"), figure.width)
    if height > _PAGE_HEIGHT:
        raise HarnessError(
            "The figure would be taller than a page. Name fewer entries or measures, or give --top."
        )
    if suffix == ".pdf":
        return vl_convert.svg_to_pdf(svg)
    if suffix == ".png":
        return vl_convert.svg_to_png(svg, ppi=_PNG_DOTS_PER_INCH)
    return svg.encode()
