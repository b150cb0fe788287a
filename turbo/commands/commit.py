"""Carry new revisions into the configured Subversion and git repositories."""

import signal
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager

from turbo.commands._arguments import Parser
from turbo.config import Config, values
from turbo.model.settings import RepositorySettings
from turbo.pipeline import track_choice
from turbo.publish.repositories import access, carrier, programs
from turbo.publish.repositories.carrier import Job
from turbo.store import Store, marks
from turbo.store.paths import RepositoryFiles
from turbo.system.errors import Failure, Fatal
from turbo.system.messages import cause_of, complain, printable


def main() -> int:
    parser = Parser(__doc__)
    parser.add_argument("repository", nargs="*", help="only these repositories")
    parser.flag("--quiet", "print nothing on success")
    parser.flag("--news", "tell a failure only when it starts, changes or ends")
    parser.flag("--overwrite", "commit over files that someone else changed; their version stays in the log")
    parser.flag("--skip-damaged", "leave out revisions whose object is missing or damaged")
    options = parser.parse()
    configuration = track_choice.load(options.config)
    jobs = [Job(one, options.overwrite, options.skip_damaged) for one in _named(configuration, options.repository)]
    store = Store(configuration.places)
    store.prepare()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    pool, status = ThreadPoolExecutor(len(jobs)), 0  # side by side, so that a slow one holds no other back
    try:
        with _progress(jobs):
            running = {pool.submit(_run, job, configuration, store, news=options.news): job for job in jobs}
            for future in as_completed(running):
                status |= _tell(running[future], *future.result(), quiet=options.quiet, news=options.news)
    finally:
        programs.end_all()
    return status


def _named(configuration: Config, names: Sequence[str]) -> list[RepositorySettings]:
    known = {repository["name"]: repository for repository in configuration.top.get("repositories", ())}
    if not known:
        raise Fatal(f"{configuration.path} has no `repositories`; `turbo help commit` shows how to add one")
    for name in names:
        if name not in known:
            raise Fatal(f'{configuration.path} has no repository "{name}"; {values.suggestion(name, list(known))}')
    return [known[name] for name in dict.fromkeys(names or known)]


def _run(job: Job, configuration: Config, store: Store, *, news: bool) -> tuple[list[str], list[str]]:
    """Bring one repository up to date. Returns its troubles now, and those of the run before."""
    kept = RepositoryFiles(store.folder, job.repository["name"])
    troubles: list[str] = []
    before: list[str] = []
    try:
        with marks.repository_locked(kept, may_leave=news) as lock:
            before = marks.read_troubles(kept)
            try:
                carrier.carry(job, store, configuration.folder, configuration.privacy, lock)
            except (Failure, OSError) as error:
                troubles.append(f"{cause_of(error)}; the next run catches up")
            troubles = [printable(access.masked(one, job.repository)) for one in (*job.held.values(), *troubles)]
            if troubles != before:
                marks.write_troubles(kept, troubles)
    except BlockingIOError:
        pass  # a run that is still waiting for its turn will find our revisions
    except OSError as error:
        troubles.append(cause_of(error))
    return troubles, before


def _tell(job: Job, troubles: list[str], before: list[str], *, quiet: bool, news: bool) -> bool:
    name, done = job.repository["name"], job.committed
    for line in job.skipped + [trouble for trouble in troubles if not (news and trouble in before)]:
        complain(name, line)
    if news and before and not troubles:
        complain(name, "recovered; it is up to date again")
    if done and not quiet:
        span = f"revision {done[0]}" if len(done) == 1 else f"{len(done)} revisions, {min(done)} to {max(done)}"
        print(f"{name}: committed {span}", flush=True)
    elif not (quiet or news or troubles):
        print(f"{name}: up to date", flush=True)
    return bool(troubles)


@contextmanager
def _progress(jobs: list[Job]) -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from turbo.system.bars import tqdm

    with tqdm(unit=" commits", delay=1, leave=False) as bar:
        for job in jobs:
            job.on_commit = bar.update
        yield
