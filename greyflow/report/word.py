"""The report as a Word document: real styles, three-line tables and editable equations."""

import datetime
import io
from collections.abc import Sequence
from typing import Any
from xml.sax.saxutils import escape

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Cm, Inches, Pt, RGBColor

from greyflow.model.errors import display_width
from greyflow.model.messages import msg, render
from greyflow.report.document import (
    Equation,
    Heading,
    Items,
    Listing,
    NumberedFigure,
    NumberedTable,
    Prose,
    Report,
)
from greyflow.report.omml import equation

_TEXT_WIDTH = 9070  # twentieths of a point: A4 less its margins
_CHARACTER, _PADDING = 88, 160
_WIDEST_COLUMN = 28
_NAMESPACES = nsdecls("w", "m")
# Style: size, bold, Chinese face, space before, space after.
_STYLES = {
    "Normal": (11, False, "宋体", 0, 6),
    "Title": (20, True, "黑体", 0, 16),
    "Heading 1": (15, True, "黑体", 18, 8),
    "Heading 2": (12, True, "黑体", 12, 6),
    "Caption": (10, True, "宋体", 8, 4),
    "Table Text": (9, False, "宋体", 1.5, 1.5),
    "Note": (9, False, "宋体", 3, 10),
    "Code": (8.5, False, "宋体", 0, 8),
}


def word_document(report: Report) -> tuple[bytes, dict[int, bytes]]:
    """The document, and its figures as PNG by number."""
    writer = _Writer(report)
    for part in report.parts:
        getattr(writer, part.kind)(part)
    stream = io.BytesIO()
    writer.document.save(stream)
    return stream.getvalue(), writer.pictures


def _text_run(text: str, bold: bool = False) -> str:
    return (
        f'<w:r>{"<w:rPr><w:b/></w:rPr>" * bold}<w:t xml:space="preserve">{escape(text)}</w:t></w:r>'
    )


def _field(instruction: str, shown: object) -> Any:
    run = _text_run(str(shown))
    return parse_xml(f'<w:fldSimple {_NAMESPACES} w:instr=" {instruction} ">{run}</w:fldSimple>')


def _rule(side: str, size: int) -> str:
    return f'<w:{side} w:val="single" w:sz="{size}" w:space="0" w:color="000000"/>'


def _cell(content: str, width: int, border: str = "") -> str:
    settings = f'<w:tcW w:w="{width}" w:type="dxa"/>{border}<w:vAlign w:val="center"/>'
    return f"<w:tc><w:tcPr>{settings}</w:tcPr><w:p>{content}</w:p></w:tc>"


def _text_cell(text: str, width: int, align: str, is_heading: bool, keep: bool) -> str:
    border = f"<w:tcBorders>{_rule('bottom', 6)}</w:tcBorders>" * is_heading
    style = f'<w:pStyle w:val="TableText"/>{"<w:keepNext/>" * keep}<w:jc w:val="{align}"/>'
    return _cell(f"<w:pPr>{style}</w:pPr>{_text_run(text, is_heading)}", width, border)


def _needs(table: NumberedTable) -> list[int]:
    """What each column needs. A heading may wrap between its words."""
    needs = []
    for j, heading in enumerate(table.headings):
        word = max((min(12, display_width(word)) for word in heading.split()), default=0)
        cells = [display_width(row[j]) for row in table.rows]
        needs.append(max(word + 1, display_width(heading) // 2, *cells))
    return needs


def _width(need: int) -> int:
    return min(need, _WIDEST_COLUMN) * _CHARACTER + _PADDING


def _pieces(needs: list[int], keys: int) -> list[list[int]]:
    """The columns in as few groups of like size as fit the page, each after the key columns."""
    first, rest = [*range(len(needs))][:keys], [*range(len(needs))][keys:]
    for count in range(1, len(rest) + 1):
        size = -(-len(rest) // count)
        pieces = [first + rest[start : start + size] for start in range(0, len(rest), size)]
        if size == 1 or all(
            sum(_width(needs[j]) for j in own) <= 1.06 * _TEXT_WIDTH for own in pieces
        ):
            return pieces
    return [first]


def _fitted(needs: list[int]) -> list[int]:
    """Widths that fill the page. Room to spare goes to the columns of long text, if any."""
    widths = list(map(_width, needs))
    spare, shares = _TEXT_WIDTH - sum(widths), [max(0, need - _WIDEST_COLUMN) for need in needs]
    shares = shares if any(shares) and spare > 0 else widths
    return [
        width + spare * share // sum(shares) for width, share in zip(widths, shares, strict=True)
    ]


class _Writer:
    def __init__(self, report: Report) -> None:
        self.language, self.document = report.language, docx.Document()
        self.pictures: dict[int, bytes] = {}
        page, about = self.document.sections[0], self.document.core_properties
        page.page_width, page.page_height = Cm(21), Cm(29.7)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2.5)
        page.footer.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.CENTER
        page.footer.paragraphs[0]._p.append(_field("PAGE", 1))
        about.title, about.author, about.comments = report.title[:255], "", ""
        about.created = about.modified = datetime.datetime(2000, 1, 1)
        self._define_styles()
        self.document.add_paragraph(report.title, "Title").alignment = WD_ALIGN_PARAGRAPH.CENTER

    def _define_styles(self) -> None:
        styles: Any = self.document.styles
        for name, (size, bold, chinese, before, after) in _STYLES.items():
            style = (
                styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            )
            for inherited in style.element.xpath("w:rPr/w:rFonts | w:pPr/w:pBdr"):
                inherited.getparent().remove(inherited)
            style.font.name = "Consolas" if name == "Code" else "Times New Roman"
            style.element.rPr.rFonts.set(qn("w:eastAsia"), chinese)
            style.font.size, style.font.bold = Pt(size), bold
            style.font.color.rgb = RGBColor(0, 0, 0)
            spacing = style.paragraph_format
            spacing.space_before, spacing.space_after = Pt(before), Pt(after)
            spacing.line_spacing = 1.2 if name == "Normal" else 1
        for language in styles.element.xpath("//w:lang"):
            language.set(qn("w:eastAsia"), "zh-CN")
        styles["Caption"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER

    def _add(self, xml: str) -> None:
        self.document.element.body[-1].addprevious(parse_xml(xml))

    def _caption(self, part: NumberedTable | NumberedFigure) -> Any:
        """Numbered by a field, so that Word can renumber it after a paste, and refer to it."""
        word = part.label.removesuffix(str(part.number))
        paragraph = self.document.add_paragraph(word, "Caption")
        paragraph._p.append(_field(f"SEQ {word.strip()} \\* ARABIC", part.number))
        paragraph.add_run(f"  {part.caption}")
        return paragraph

    def heading(self, part: Heading) -> None:
        self.document.add_heading(f"{part.number}  {part.text}".strip(), part.level)

    def paragraph(self, part: Prose) -> None:
        paragraph = self.document.add_paragraph(part.text)
        paragraph.paragraph_format.keep_with_next = part.text.endswith((":", "："))
        if self.language == "zh":
            paragraph.paragraph_format.first_line_indent = Pt(22)

    def items(self, part: Items) -> None:
        if part.title:
            self.document.add_paragraph().add_run(part.title).bold = True
        for number, text in enumerate(part.entries, 1):
            if part.style == "references":
                self.document.add_paragraph(f"[{number}] {text}")
            else:
                self.document.add_paragraph(text, "List Bullet")
        if part.title:
            self.document.add_paragraph(style="Table Text")

    def formula(self, part: Equation) -> None:
        """In a table without lines: beside text, Word would shrink the equation to fit a line."""
        widths = _TEXT_WIDTH - 600, 600
        formula = f"<m:oMathPara>{equation(part.latex)}</m:oMathPara>"
        number = f'<w:pPr><w:jc w:val="right"/></w:pPr>{_text_run(f"({part.number})")}'
        cells = "".join(map(_cell, (formula, number), widths))
        self._table(widths, "", f"<w:tr>{cells}</w:tr>")

    def code(self, part: Listing) -> None:
        self.document.add_paragraph(part.title, "Caption").paragraph_format.keep_with_next = True
        self.document.add_paragraph(part.text, "Code")

    def figure(self, part: NumberedFigure) -> None:
        from greyflow.report.images import as_png

        self.pictures[part.number] = picture = as_png(part._chart, part.svg)
        shape = self.document.add_picture(io.BytesIO(picture), width=Cm(16))
        if shape.height > Inches(8.6):
            shape.width, shape.height = int(shape.width * Inches(8.6) / shape.height), Inches(8.6)
        self.document.paragraphs[-1].paragraph_format.keep_with_next = True
        self._caption(part)
        if part.note:
            self.document.add_paragraph(part.note, "Note").alignment = WD_ALIGN_PARAGRAPH.CENTER

    def table(self, part: NumberedTable) -> None:
        """One too wide for the page goes on below itself, with its key columns again."""
        needs = _needs(part)
        for number, piece in enumerate(_pieces(needs, part.keys)):
            continued = render(msg("report.continued", label=part.label), self.language)
            caption = (
                self.document.add_paragraph(continued, "Caption") if number else self._caption(part)
            )
            caption.paragraph_format.keep_with_next = True
            self._three_lines(part, piece, _fitted([needs[j] for j in piece]))
        self.document.add_paragraph(part.note, "Note" if part.note else "Table Text")

    def _three_lines(self, part: NumberedTable, columns: list[int], widths: list[int]) -> None:
        rows = []
        for i, row in enumerate([part.headings, *part.rows]):
            keep = i < len(part.rows) and (len(part.rows) <= 15 or i < 3)
            cells = "".join(
                _text_cell(row[j], width, "right" if part.numeric[j] else "left", not i, keep)
                for j, width in zip(columns, widths, strict=True)
            )
            rows.append(
                f"<w:tr><w:trPr><w:cantSplit/>{'<w:tblHeader/>' * (not i)}</w:trPr>{cells}</w:tr>"
            )
        self._table(
            widths,
            f"<w:tblBorders>{_rule('top', 12)}{_rule('bottom', 12)}</w:tblBorders>",
            "".join(rows),
        )

    def _table(self, widths: Sequence[int], borders: str, rows: str) -> None:
        grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
        margins = '<w:left w:w="70" w:type="dxa"/><w:right w:w="70" w:type="dxa"/>'
        settings = (
            f'<w:tblW w:w="{sum(widths)}" w:type="dxa"/><w:jc w:val="center"/>{borders}'
            f'<w:tblLayout w:type="fixed"/><w:tblCellMar>{margins}</w:tblCellMar>'
        )
        head = f"<w:tblPr>{settings}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>"
        self._add(f"<w:tbl {_NAMESPACES}>{head}{rows}</w:tbl>")
