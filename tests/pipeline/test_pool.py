"""The setting `jobs` holds however the stages are composed."""

import pytest

from tests.support.site import html

JOBS = 5  # more than the default, on any machine
# Every worker that a turbo-convert forks leaves a line, and stays busy until all have started.
COUNTING = f"""
import os, sys, time

def wait_for_the_others():
    with open(os.environ["FORKS"], "a") as forks:
        print("fork", file=forks)
    deadline = time.monotonic() + 20
    while open(os.environ["FORKS"]).read().count("fork") < {JOBS} and time.monotonic() < deadline:
        time.sleep(0.02)

if any(word.endswith("turbo-convert") for word in sys.orig_argv):
    os.register_at_fork(after_in_child=wait_for_the_others)
"""
WAYS = {
    "the driver": ["turbo", "once"],
    "make": ["make", "once"],
    "--on": ["turbo", "once", "--on", ":"],
    "a pipeline": ["bash", "-c", "turbo-fetch | turbo-convert >/dev/null"],
}


@pytest.mark.needs("make", "parallel")
@pytest.mark.parametrize("command", WAYS.values(), ids=WAYS)
def test_as_many_workers_start_as_the_configuration_says(project, site, tmp_path, command):
    pages = [site.serve(f"/{number}", html(f"Clause {number}.")) for number in range(JOBS + 2)]
    project.configure({"sitemap": site.serve("/sitemap.txt", "\n".join(pages), content_type="text/plain")}, jobs=JOBS)
    project.turbo("init", "--makefile")
    (tmp_path / "sitecustomize.py").write_text(COUNTING)
    project.env |= {"PYTHONPATH": str(tmp_path), "FORKS": str(tmp_path / "forks")}
    project.run(*command)
    assert (tmp_path / "forks").read_text().count("fork") == JOBS
