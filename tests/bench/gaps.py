"""Whether 100 hosts are really read side by side."""

from tests.bench.measuring import at_most, cost, folder, hosts
from tests.bench.scale import tracks

GAP = 1
PAGES = 10  # on each host; with robots.txt, as many gaps


def main() -> bool:
    with folder() as project, hosts(100) as sites:
        project.configure(*tracks(sites, 100 * PAGES), host_gap=f"{GAP}s")
        seconds = cost(project, "turbo", "once").seconds
        return at_most(
            f"100 hosts: {seconds:.1f} s over the {GAP * PAGES} s of one host's gaps", seconds / (GAP * PAGES), 1.2
        )
