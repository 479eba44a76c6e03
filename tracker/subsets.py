"""Describes some of a benchmark's cases by their params, in words that fit none of its other cases."""

from tracker import wording
from tracker.schema.basics import Value
from tracker.schema.results import written

# Past these, a count is easier to read than a description.
_MOST_RULES = 3
_MOST_VALUES = 4

Settings = dict[str, Value]
# For each param that it names, the written values that it allows. None stands for a case without the param.
Rule = dict[str, set[str | None]]
Written = dict[str, str]


def described(benchmark: str, inside: list[Settings], outside: list[Settings]) -> str:
    """As in `moe with int8 weights and 2 or more shards`, or with no short rule, `5 of the 18 moe cases`."""
    phrases = [[_phrase(param, rule, inside + outside) for param in rule] for rule in _rules(inside, outside)]
    if not phrases or not all(map(all, phrases)):
        return f"{len(inside):,} of the {len(inside) + len(outside):,} {benchmark} cases"
    return f"{benchmark} with " + " or with ".join(" and ".join(own) for own in phrases)


def _written(settings: Settings) -> Written:
    return {param: written(value) for param, value in settings.items()}


def _matching(cases: list[Written], rule: Rule, ignored: str | None = None) -> list[Written]:
    for param, values in rule.items():
        if param != ignored:
            cases = [each for each in cases if each.get(param) in values]
    return cases


def _rules(inside: list[Settings], outside: list[Settings]) -> list[Rule]:
    """A few rules that together match all of `inside` and none of `outside`; none if it takes too many."""
    examples = {param: value for each in inside + outside for param, value in each.items()}
    params = sorted(examples, key=lambda param: (not isinstance(examples[param], str), param))
    rules: list[Rule] = []
    hit, spared = list(map(_written, inside)), list(map(_written, outside))
    left = hit
    while left and len(rules) < _MOST_RULES:
        rule: Rule = {param: {each.get(param) for each in left} for param in params}
        if _matching(spared, rule):
            rule = {param: {left[0].get(param)} for param in params}
        for param in reversed(params):
            if not _matching(spared, rule, param):
                del rule[param]
        for param in rule:
            ours, theirs = ({each.get(param) for each in _matching(at, rule, param)} for at in (hit, spared))
            rule[param] = ours - theirs
        covered = set(map(id, _matching(left, rule)))
        rules, left = [*rules, rule], [each for each in left if id(each) not in covered]
    return [] if left else rules


def _phrase(param: str, rule: Rule, cases: list[Settings]) -> str:
    """As in `int8 weights`, `2 or more shards` or `batch 2 to 8`; empty if it would be too long."""
    texts = zip(cases, map(_written, cases), strict=True)
    measured = {text.get(param): each.get(param) for each, text in texts if _matching([text], rule, param)}
    values = rule[param] & measured.keys()
    if all(type(value) in (int, float) for value in measured.values()):
        return _numbers(param, sorted(map(str, values), key=float), sorted(map(str, measured), key=float))
    if len(values) > _MOST_VALUES:
        return ""
    words = wording.listed(sorted("unset" if value is None else value for value in values), "or")
    named = all(isinstance(value, str) for value in measured.values())
    return f"{words} {param}" if named else f"{param} {words}"


def _numbers(param: str, values: list[str], measured: list[str]) -> str:
    start = measured.index(values[0])
    unbroken = len(values) > 1 and values == measured[start : start + len(values)]
    if unbroken and values[-1] == measured[-1]:
        amount = f"{values[0]} or more"
    elif unbroken and start == 0:
        amount = f"up to {values[-1]}"
    elif unbroken and len(values) > 2:
        amount = f"{values[0]} to {values[-1]}"
    elif len(values) > _MOST_VALUES:
        return ""
    else:
        amount = wording.listed(values, "or")
    if not param.endswith("s"):
        return f"{param} {amount}"
    return f"{amount} {param.removesuffix('s') if amount == '1' else param}"
