"""A run that was measured elsewhere arrives."""

from tracker.schema.readings import Stamp
from tracker.schema.results import Run
from tracker.store import arrivals, projects, runs, thinning
from tracker.store.database import Database
from tracker.workflows import findings, histories, placing, testbeds
from tracker.workflows.errors import Conflict


def receive(database: Database, project_id: int, name: str, run: Run) -> bool:
    """Store a run; return False if it was there already."""
    histories.wait_for_turn()
    with database.write() as session:
        project = projects.locked(session, project_id)
        known = arrivals.known(session, project_id, name, run)
        if stored := known.run:
            # An imported run has no digest, so what is left of it stands for it.
            run = thinning.thinned(run) if stored.thinned_at and not stored.digest else run
            if runs.content_digest(run) != (stored.digest or runs.content_digest(runs.load(session, stored))):
                raise Conflict(f"the run {name!r} is stored with other content; pick another id")
            return False
        testbed = known.testbed or projects.ensure_testbed(session, project_id, run.testbed)
        testbeds.hold(testbed, run.hardware)
        stamp = Stamp(run.commit, run.branch, parents=run.parents, title=run.title, date=run.date)
        commit = placing.place(session, project, run.commit, stamp, known.commit)
        found = findings.of_run(session, commit, testbed.id, run.results, run.claims)
        runs.add(session, name, commit, testbed.id, run, found)
        if not known.at_tip:
            findings.revise_next(session, commit, testbed.id)
        return True
