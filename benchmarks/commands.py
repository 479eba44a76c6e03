"""How often verdicts on `command =` and `server =` are right, on real commits, and how long they take.

Usage: python benchmarks/commands.py [--quick]. It takes 8 to 20 minutes; run nothing else meanwhile.
"""

import argparse
import json
import shlex
import shutil
import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path

from verdicts import Repository, timing

TOOL = Path(__file__).with_name("light") / "tool.py"
RUN = f"{shlex.quote(sys.executable)} -I -S tool.py"
KINDS = {
    "command": f'command = "{RUN} bench"',
    "server": f'server = "{RUN} serve {{port}}"\ncommand = "{RUN} ask {{port}}"',
}
COMPARE = [sys.executable, "-P", "-m", "laptime", "compare", "--json", "--sensitivity=10"]


def trials(repo: Repository, label: str, extra: int, count: int) -> None:
    """Each trial is a commit of its own. Two extra units are 10% more work."""
    runs = []
    for trial in range(count):
        (repo.root / "extra").write_text(f"{extra} for {label}, trial {trial}")
        repo.git("commit", "-qam", label)
        runs.append(repo.timed([*COMPARE, repo.base, "HEAD"]))
    results = [json.loads(done.stdout)["results"][0] for done, _ in runs]
    verdicts = ", ".join(
        f"{n} {name}" for name, n in Counter(each["verdict"] for each in results).most_common()
    )
    pairs = statistics.median(len(each["head_samples"]) for each in results)
    ratios = sorted(each["ratio"] for each in results)
    cells = [
        label,
        verdicts,
        f"{ratios[0]:.3f} to {ratios[-1]:.3f}",
        f"{pairs:g}",
        timing([s for _, s in runs]),
    ]
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one comparison of each kind, not ten")
    count = 1 if parser.parse_args().quick else 10
    print("| Comparison | Verdicts | Ratios | Median pairs | Time |\n|---|---|---|---|---|")
    for kind, keys in KINDS.items():
        with tempfile.TemporaryDirectory() as folder:
            repo = Repository(Path(folder))
            shutil.copy(TOOL, repo.root)
            (repo.root / "laptime.toml").write_text(f'[[benchmark]]\nname = "decode"\n{keys}\n')
            (repo.root / "extra").write_text("0")
            repo.git("add", ".")
            repo.base = repo.commit("# The base")
            trials(repo, f"`{kind}`, identical code", 0, count)
            trials(repo, f"`{kind}`, 10% more work", 2, count)


if __name__ == "__main__":
    main()
