"""The smallest .xlsx and .ods files that a reader accepts."""

import io
import zipfile
from xml.sax.saxutils import escape

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def xlsx(**sheets):
    """Each sheet is {"A1": value}."""
    members, listed, related = {}, "", ""
    for number, (name, cells) in enumerate(sheets.items(), 1):
        rows = "".join(
            f'<row><c r="{at}" t="inlineStr"><is><t>{escape(value)}</t></is></c></row>'
            if isinstance(value, str)
            else f'<row><c r="{at}"><v>{value}</v></c></row>'
            for at, value in cells.items()
        )
        part = f"worksheets/sheet{number}.xml"
        members[f"xl/{part}"] = f'<worksheet xmlns="{MAIN}"><sheetData>{rows}</sheetData></worksheet>'
        listed += f'<sheet name="{name}" sheetId="{number}" r:id="r{number}"/>'
        related += f'<Relationship Id="r{number}" Type="{RELATIONS}/worksheet" Target="{part}"/>'
    book = f'<Relationship Id="r0" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/>'
    return zipped(
        {
            "_rels/.rels": f'<Relationships xmlns="{PACKAGE}">{book}</Relationships>',
            "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}">'
            f"<sheets>{listed}</sheets></workbook>",
            "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{PACKAGE}">{related}</Relationships>',
            **members,
        }
    )


def ods(rows, repeat=1):
    cell = f'<table:table-cell table:number-columns-repeated="{repeat}" office:value-type="string">'
    body = "".join(
        f'<table:table-row table:number-rows-repeated="{repeat}">'
        + "".join(f"{cell}<text:p>{escape(text)}</text:p></table:table-cell>" for text in row)
        + "</table:table-row>"
        for row in rows
    )
    table = f'<office:spreadsheet><table:table table:name="List">{body}</table:table></office:spreadsheet>'
    content = f"<office:body>{table}</office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:document-content>{content}</office:document-content>",
        }
    )
