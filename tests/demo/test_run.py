import sys

from tests.support.project import ROOT


def test_the_demo_tells_the_edits_and_none_of_the_noise(project):
    project.env["PYTHONPATH"] = str(ROOT)
    second_run = project.run(sys.executable, "-m", "tests.demo.run", "demo").stdout.split("$ turbo once\n")[2]
    told = dict(line.split(": ", 1) for line in second_run.split("\n\n")[0].splitlines())
    assert sorted(told) == ["handbook.md", "prices.md", "site/docs/limits.md", "site/docs/webhooks.md", "terms.md"]
    assert told["terms.md"].endswith('1 block changed. Termination: "30 days" → "7 days"')
