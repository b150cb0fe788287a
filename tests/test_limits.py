"""turbo-limits(7) says what the code does."""

import http.client
import re
from pkgutil import resolve_name

import pytest

from tests.support.project import ROOT
from turbo.config import website
from turbo.features.wayback import client
from turbo.fetch import http_client
from turbo.model.settings import DEFAULTS
from turbo.syntax import xmltree
from turbo.system.errors import Failure

UNITS = {"KB": 1 << 10, "MB": 1 << 20, "GB": 1 << 30, "h": 3600, "d": 86400}
CONSTANTS = {
    "Stream in a PDF, unpacked": "convert.documents.pdf_objects:MAX_STREAM",
    "Web page or plain text, as sent": "fetch.sizes:PAGE",
    "The same, unpacked": "fetch.sizes:UNPACKED_PAGE",
    "Feed, data, document, manifest": "fetch.sizes:FILE",
    "Sitemap file": "fetch.sizes:SITEMAP",
    "Tags and lines in it": "fetch.sitemap_file:MAX_PARTS",
    "Files in a sitemap index": "fetch.sitemap:MAX_FILES",
    "Parts of a page": "model.settings:MAX_PARTS",
    "All its parts together": "fetch.sizes:FILE",
    "Wait for a page to settle": "fetch.tab:MAX_SETTLING",
    "Pages in the browser": "fetch.browser:MAX_TABS",
    "New logins in vain": "fetch.login:MAX_VAIN_RENEWALS",
    "New logins refused in a row": "fetch.login:MAX_REFUSALS",
    "Redirects": "fetch.web:MAX_REDIRECTS",
    "Parts of a gzip body": "fetch.sizes:MAX_MEMBERS",
    "robots.txt": "fetch.robots:MAX_SIZE",
    "Crawl-delay": "fetch.robots:LONGEST_DELAY",
    "Retry-After": "fetch.hosts:LONGEST_REST",
    "Layers of escapes on a secret": "syntax.escapes:MAX_LAYERS",
    "Hosts at once": "fetch.lanes:MAX_HOSTS",
    "CPU time for a source": "system.workers:SECONDS",
    "Memory for a source": "system.workers:MEMORY",
    "Depth of HTML": "convert.html.parser:MAX_DEPTH",
    "Depth of data": "convert.data.tree:MAX_DEPTH",
    "Schema pairs per OpenAPI value": "compare.openapi.report:PAIRS_A_PLACE",
    "Indented lists and quotes": "convert.html.flow:MAX_INDENT",
    "Span of a table cell": "convert.html.tables:MAX_SPAN",
    "Values from YAML aliases": "convert.data.yaml:MAX_ALIASED",
    "Growth of data as a page": "convert.data.page:MAX_GROWTH",
    "DOCX, ODT, XLSX unpacked": "convert.zip_guard:MAX_UNPACKED",
    "Parts in one of these": "convert.zip_guard:MAX_PARTS",
    "Cells of a workbook": "convert.data.xlsx_cells:MAX_CELLS",
    "Repeated elements in ODT": "convert.documents.odt:MAX_REPEATED",
    "Depth of a Go constraint": "fetch.gobuild:MAX_DEPTH",
    "Characters of a Go value": "convert.go.literals:MAX_LENGTH",
    "Track name": "model.tracks:MAX_NAME",
    "Duration": "config.values:MAX_DURATION",
    "Steps in a field path": "syntax.fieldpaths:MAX_STEPS",
    "Name of a page or folder": "compare.names:MAX_SEGMENT",
    "Depth of a page's path": "compare.names:MAX_DEPTH",
    "Name in a repository": "model.repository_paths:MAX_SEGMENT",
    "Folders above it, in all": "model.repository_paths:MAX_FOLDERS",
    "Imported watches, unpacked": "features.importers.changedetection:MAX_UNPACKED",
    "Characters of a note": "compare.summary:NOTE_LENGTH",
    "Characters of a message": "publish.notify.sender:MAX_BODY",
    "Bytes of a message for ntfy": "publish.notify.sender:NTFY_BYTES",
    "Sending a message": "publish.notify.sender:TIMEOUT",
    "Backlog of a new address": "publish.notify.places:REACH",
    "Run of svn or git": "publish.repositories.access:TIMEOUT",
    "Run of patchwork": "features.wayback.patchwork:TIMEOUT",
    "Entries in a feed": "publish.feeds.entries:ENTRIES",
    "Entries in a feed of items": "publish.feeds.entries:ITEMS",
    "Version in a feed, packed": "publish.versions:LARGEST_COMPARED",
    "Body of a request": "publish.web.app:MAX_REQUEST",
    "Characters of an added URL": "publish.web.normal_form:MAX_URL",
    "Filters in an address": "publish.web.site:MOST_FILTERS",
    "Items of an added feed": "features.add.look:MAX_ITEMS",
    "Words in a search": "store.search:MOST_WORDS",
    "Version searched, packed": "store.search:LARGEST_SEARCHED",
    "Revisions on a page, in all": "publish.web.paging:MOST_LINES",
    "Blocks on a page of a diff": "publish.web.folds:PAGE_ROWS",
    "Previews at once": "features.add.web_preview:AT_ONCE",
    "Time for a preview": "features.add.web_preview:PATIENCE",
}


def documented():
    page = (ROOT / "man/man7/turbo-limits.7").read_text("utf-8")
    rows = re.findall(r"(?m)^(.+)\t([\d,]+) ?(\w*)\t.+$", page)
    return {what: int(number.replace(",", "")) * UNITS.get(unit, 1) for what, number, unit in rows}


def deepest_xml():
    for depth in range(1, 5000):
        try:
            xmltree.parse(b"<a>" * (depth + 1) + b"</a>" * (depth + 1))
        except Failure:
            return depth
    return pytest.fail("XML has no limit")


def test_the_table_holds_the_figures_of_the_code():
    serve = website.serving({})
    assert documented() == {what: resolve_name(f"turbo.{name}") for what, name in CONSTANTS.items()} | {
        "Pages of a sitemap, index": DEFAULTS["max_pages"],
        "Answer, via or browser": DEFAULTS["timeout"],
        "Headers in an answer": http_client.MAX_HEADERS,
        "One header": http.client._MAXLINE,
        "Captures of an address": client.PART_ROWS * client.MAX_PARTS,
        "Depth of XML": deepest_xml(),
        "URLs of a user": serve["max_urls"],
        "Users": serve["max_users"],
        "URLs added in a minute": serve["adds_per_minute"],
        "New users in a minute": serve["users_per_minute"],
    }
