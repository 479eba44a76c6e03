"""What is stored already of all that an uploaded run names, in one query.

An upload holds its project's lock meanwhile, and each round trip costs more than the look-up that it brings.
"""

from typing import NamedTuple

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session, aliased

from tracker.schema.results import Run
from tracker.store.models import CommitRow, ProjectRow, RunRow, TestbedRow

_PROJECT, _OTHER = bindparam("project"), aliased(CommitRow)
_KNOWN = (
    select(
        select(RunRow.id).filter_by(project_id=_PROJECT, name=bindparam("name")).scalar_subquery(),
        TestbedRow,
        CommitRow,
        select(func.max(_OTHER.position)).where(_OTHER.project_id == _PROJECT).scalar_subquery(),
    )
    .select_from(ProjectRow)
    .outerjoin(TestbedRow, (TestbedRow.project_id == _PROJECT) & (TestbedRow.name == bindparam("testbed")))
    .outerjoin(CommitRow, (CommitRow.project_id == _PROJECT) & (CommitRow.sha == bindparam("sha")))
    .where(ProjectRow.id == _PROJECT)
)


class Known(NamedTuple):
    """The testbed and the commit are None unless they are stored under these very names."""

    run: RunRow | None
    testbed: TestbedRow | None
    commit: CommitRow | None
    at_tip: bool  # The commit is the branch's newest.


def known(session: Session, project_id: int, name: str, run: Run) -> Known:
    given = {"project": project_id, "name": name, "testbed": run.testbed, "sha": run.commit}
    run_id, testbed, commit, last = session.execute(_KNOWN, given).one()
    at_tip = commit is not None and commit.position == last
    return Known(None if run_id is None else session.get(RunRow, run_id), testbed, commit, at_tip)
