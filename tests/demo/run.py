"""`make demo`: the real pipeline, twice, on a small site that is edited in between."""

import mimetypes
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import docx

from tests.support.site import Site

CONFIG = """\
host_gap: 0s   # the site is our own
tracks:
  - name: terms
    url: {site}/terms.html
  - name: site
    sitemap: {site}/sitemap.xml
  - name: prices
    data: {site}/prices.json
  - name: handbook
    doc: ./handbook.docx
"""


def publish(site, edition):
    """The later edition holds only the files that differ."""
    root = Path(__file__).with_name(edition)
    for file in root.rglob("*.*"):
        body = file.read_text("utf-8").replace("https://example.com", site.url)
        site.serve(f"/{file.relative_to(root)}", body, content_type=mimetypes.guess_type(file)[0])


def write_handbook(folder, days):
    document = docx.Document()
    document.core_properties.title = "Staff handbook"
    document.add_heading("Working from home")
    document.add_paragraph(f"Staff may work from home on {days} days each week.")
    document.add_heading("Leave")
    document.add_paragraph("Ask for leave two weeks ahead.")
    document.save(folder / "handbook.docx")


def main(folder):
    turbo = Path(sys.executable).with_name("turbo")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    site = Site()
    (folder / "turbo.yaml").write_text(CONFIG.format(site=site.url))
    for edition, days, story in (
        ("before", "three", "The first run stores each page:"),
        ("after", "two", "\nThe site is edited, with some noise besides. The second run:"),
    ):
        publish(site, edition)
        write_handbook(folder, days)
        print(story, "\n\n$ turbo once", sep="", flush=True)
        subprocess.run([turbo, "once"], cwd=folder, check=True)
    site.close()
    command = shlex.quote(str(turbo.relative_to(Path.cwd()) if turbo.is_relative_to(Path.cwd()) else turbo))
    print(f"\nThe pages are in {folder}/out, and their history in {folder}/.turbo. To look at it:\n")
    print(f"  {command} diff -config {folder}/turbo.yaml terms")
    print(f"  {command} serve -config {folder}/turbo.yaml    # then open http://127.0.0.1:8080/ in a browser")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
