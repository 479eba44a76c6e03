"""A result file arrives. Results that are stored already are left out, so sending it again is harmless."""

import secrets
from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy.orm import Session

from tracker import units
from tracker.errors import InputError
from tracker.formats import grouping
from tracker.formats.grouping import Lot
from tracker.schema.config import Config
from tracker.schema.findings import Claims
from tracker.schema.imports import Receipt
from tracker.schema.readings import Figure, Reading, Stamp
from tracker.store import importing, projects, runs, series
from tracker.store.database import Database
from tracker.store.models import CommitRow, ProjectRow, RunRow
from tracker.workflows import findings, placing, renaming

MAX_LISTED = 1000
"""Rows that a receipt lists as left out."""
Owned = list[tuple[int, Figure]]


def receive(database: Database, project_id: int, reading: Reading) -> Receipt:
    """Each batch is a transaction of its own, so that a large file holds up no agent for long."""
    grouping.require_complete(reading)
    receipt = Receipt(skipped=[str(each) for each in reading.skipped[:MAX_LISTED]], notes=reading.notes)
    if reading.aliases:
        with database.write() as session:
            for alias in reading.aliases:
                renaming.rename(session, project_id, alias, must_exist=False)
    for batch in grouping.batches(grouping.lots(reading)):
        with database.write() as session:
            receipt += _store(session, projects.locked(session, project_id), batch)
    return receipt


def _store(session: Session, project: ProjectRow, batch: list[Lot]) -> Receipt:
    stamps: dict[str, Stamp] = {}
    for stamp, _ in batch:
        if (sha := str(stamp.commit)) not in stamps or stamps[sha].branch != project.branch == stamp.branch:
            stamps[sha] = stamp
    commits = placing.place_all(session, project, stamps)
    testbeds, located, old = _series(session, project.id, batch)
    stored = importing.stored_samples(session, {commit_id for commit_id, _ in commits.values()}, old)
    taken = importing.taken_names(session, project.id, [stamp.id for stamp, _ in batch if stamp.id])
    headers: list[tuple[str, int, int, Stamp]] = []
    contents, known, label = [], 0, f"import-{secrets.token_hex(6)}"
    for (stamp, _), owned in zip(batch, located, strict=True):
        commit_id = commits[str(stamp.commit)][0]
        new: dict[int, Figure] = {}
        for series_id, figure in owned:
            if stored and stored[key := (commit_id, series_id, tuple(figure.samples))]:
                stored[key] -= 1
                known += 1
            elif new.setdefault(series_id, figure) is not figure:
                raise InputError(f"a run has {figure.metric} of {figure.case} under that name and a former")
        if new:
            name = stamp.id if stamp.id and stamp.id not in taken else f"{label}-{len(headers)}"
            taken.add(name)
            headers.append((name, commit_id, testbeds[str(stamp.testbed)], stamp))
            contents.append(list(new.items()))
    run_ids = importing.add_runs(session, project.id, headers)
    runs.add_results(session, dict(zip(run_ids, contents, strict=True)))
    _record_findings(session, project, run_ids, [stamp for *_, stamp in headers], contents)
    off_branch = sum(not placed for _, placed in commits.values())
    return Receipt(stored=sum(map(len, contents)), known=known, off_branch=off_branch)


def _series(
    session: Session, project_id: int, batch: list[Lot]
) -> tuple[dict[str, int], list[Owned], set[int]]:
    """The testbeds' ids, each run's figures with their series and in their units, and the older series."""
    wanted: defaultdict[str, list[tuple[Figure, str]]] = defaultdict(list)
    for stamp, figures in batch:
        wanted[str(stamp.testbed)] += [(figure, figure.version or stamp.version) for figure in figures]
    testbeds = {name: projects.ensure_testbed(session, project_id, name).id for name in wanted}
    found = {name: series.locate(session, testbeds[name], own) for name, own in wanted.items()}
    old = {known.id for own in found.values() for known in own if not known.fresh}
    queues = {name: iter(own) for name, own in found.items()}
    located = [
        [_converted(figure, next(queues[str(stamp.testbed)])) for figure in own] for stamp, own in batch
    ]
    return testbeds, located, old


def _converted(figure: Figure, known: series.Known) -> tuple[int, Figure]:
    if figure.unit != known.unit or figure.lower_is_better != known.lower_is_better:
        factor = units.conversion(figure.unit, known.unit)
        if factor is None or figure.lower_is_better != known.lower_is_better:
            flag = f"--{'lower' if known.lower_is_better else 'higher'}-is-better GLOB, or " if factor else ""
            raise InputError(
                f"{figure.metric} of {figure.case} is stored in {series.describe(known)}, not "
                f"{series.describe(figure)}; give {flag}--workload-version to start a new series"
            )
        figure.samples, figure.unit = [sample * factor for sample in figure.samples], known.unit
    return known.id, figure


def _record_findings(
    session: Session, project: ProjectRow, run_ids: list[int], stamps: list[Stamp], contents: Sequence[Owned]
) -> None:
    """Only a run with findings costs queries, and the last, which may change what is new after it."""
    config, nothing = Config.model_validate(project.config or {}), Claims()
    for run_id, stamp, owned in zip(run_ids, stamps, contents, strict=True):
        figures, claims = [figure for _, figure in owned], stamp.claims or nothing
        if run_id == run_ids[-1] or findings.search(figures, claims, config):
            row = session.get_one(RunRow, run_id)
            findings.record(session, project, session.get_one(CommitRow, row.commit_id), row, figures, claims)
