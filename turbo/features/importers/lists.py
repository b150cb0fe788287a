"""Files that only list addresses: OPML, and plain text with one to a line."""

from turbo.features.importers.jobs import Job
from turbo.syntax import urls, xmltree


def read_opml(data: bytes) -> list[Job]:
    root, jobs = xmltree.parse(data), list[Job]()
    for outline in root.iter("{*}outline") if xmltree.local_name(root).lower() == "opml" else ():
        fields = {str(name).lower(): str(value) for name, value in outline.attrib.items()}
        feed = fields.get("xmlurl", "")
        if address := feed or fields.get("url") or fields.get("htmlurl"):
            title = fields.get("title") or fields.get("text", "")
            jobs.append(Job(f"outline {len(jobs) + 1}", title, kind="feed" if feed else "url"))
            jobs[-1].read_from(address.replace("feed://", "http://", 1) if address.startswith("feed://") else address)
    return jobs


def read_lines(text: str) -> list[Job]:
    """Nothing, unless at least half the lines start with an address. Words after it are tags or remarks."""
    lines = {number: line.split()[0] for number, line in enumerate(text.splitlines(), 1) if line.strip()}
    addresses = {number: word for number, word in lines.items() if not word.startswith("#")}
    if sum(map(urls.is_web, addresses.values())) * 2 < len(addresses):
        return []
    jobs = [Job(f"line {number}") for number in addresses]
    for job, address in zip(jobs, addresses.values(), strict=True):
        job.read_from(address)
    return jobs
