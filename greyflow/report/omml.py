"""MathML as Word's own equations, which stay editable."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, fromstring
from xml.sax.saxutils import escape, quoteattr

from greyflow.report.templating import mathml

_SCRIPTS = {
    "msub": ("sSub", "e", "sub"),
    "msup": ("sSup", "e", "sup"),
    "msubsup": ("sSubSup", "e", "sub", "sup"),
    "munderover": ("sSubSup", "e", "sub", "sup"),
    "munder": ("limLow", "e", "lim"),
    "mfrac": ("f", "num", "den"),
}
_ACCENTS = {"^": "\u0302", "¯": "\u0305", "―": "\u0305", "~": "\u0303"}
_BIG_OPERATORS = ("∑", "∏")
_ENDS_A_TERM = ("+", "−", "=", ",", "∝")


def equation(latex: str) -> str:
    """An `m:oMath` element, in a document that declares the prefixes `m` and `w`."""
    return _tag("oMath", _row(list(fromstring(mathml(latex)))))


def _tag(name: str, content: str = "") -> str:
    return f"<m:{name}>{content}</m:{name}>"


def _setting(name: str, value: str) -> str:
    return f"<m:{name} m:val={quoteattr(value)}/>"


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _run(text: str, upright: bool) -> str:
    style = _tag("rPr", _setting("sty", "p")) if upright else ""
    font = '<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr>'
    # A lone bar is the divides sign to some readers of the format, and needs no partner as text.
    style = _tag("rPr", "<m:nor/>") if text == "|" else style
    return _tag("r", f'{style}{font}<m:t xml:space="preserve">{escape(text)}</m:t>')


def _row(elements: Sequence[Element]) -> str:
    for k, element in enumerate(elements):
        if (
            element[0] if len(element) and _name(element) in _SCRIPTS else element
        ).text in _BIG_OPERATORS:
            end = _term_end(elements, k + 1)
            return (
                "".join(map(_node, elements[:k]))
                + _big_operator(element, elements[k + 1 : end])
                + _row(elements[end:])
            )
    return "".join(map(_node, elements))


def _term_end(elements: Sequence[Element], start: int) -> int:
    depth, in_bars = 0, False
    for k in range(start, len(elements)):
        text = (elements[k][0] if _name(elements[k]) == "msup" else elements[k]).text
        depth += (text == "(") - (text == ")")
        in_bars ^= text == "|"
        if not depth and not in_bars and text in _ENDS_A_TERM:
            return k
    return len(elements)


def _big_operator(element: Element, term: Sequence[Element]) -> str:
    sign, *limits = list(element) or [element]
    lower, upper = [*map(_node, limits), "", ""][:2]
    hidden = "".join(
        _setting(name, "1") for name, limit in (("subHide", lower), ("supHide", upper)) if not limit
    )
    settings = _setting("chr", sign.text or "") + _setting("limLoc", "undOvr") + hidden
    return _tag(
        "nary",
        _tag("naryPr", settings) + _tag("sub", lower) + _tag("sup", upper) + _tag("e", _row(term)),
    )


def _node(element: Element) -> str:
    name, children, text = _name(element), list(element), element.text or ""
    if name in _SCRIPTS:
        outer, *slots = _SCRIPTS[name]
        return _tag(
            outer,
            "".join(_tag(slot, _node(child)) for slot, child in zip(slots, children, strict=True)),
        )
    if name == "mover":
        mark = children[1].text or ""
        return _tag(
            "acc",
            _tag("accPr", _setting("chr", _ACCENTS.get(mark, mark)))
            + _tag("e", _node(children[0])),
        )
    if name == "msqrt":
        return _tag(
            "rad", _tag("radPr", _setting("degHide", "1")) + _tag("deg") + _tag("e", _row(children))
        )
    if name == "mspace":
        return _run("\u2003" if element.get("width") == "1em" else "\u2009", True)
    if len(children) > 1 and children[0].get("fence") == children[-1].get("fence") == "true":
        ends = _setting("begChr", children[0].text or "") + _setting(
            "endChr", children[-1].text or ""
        )
        return _tag("d", _tag("dPr", ends) + _tag("e", _row(children[1:-1])))
    if children or name == "mrow":
        return _row(children)
    return _run(text, name != "mi" or len(text) > 1 or element.get("mathvariant") == "normal")
