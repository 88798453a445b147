import pytest

from combat.formula import Formula, FormulaError, Scope, StatSnapshot, Vocabulary
from combat.modifiers import Groups
from combat.stats import Sheet

SCOPE = Scope(
    caster=StatSnapshot(Sheet({"attack": 100, "力量": 4}, Groups()), hp=30, mana=7, level=3),
    target=StatSnapshot(Sheet({"attack": 0, "力量": 0}, Groups()), hp=50, mana=0, level=9),
)


def evaluate(text):
    return Formula(text, Vocabulary(["attack", "力量"])).evaluate(SCOPE)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("50 + 0.5 * caster.attack - -2 ** 2", 104),
        ("caster.hp + target.hp * caster.level + caster.mana", 187),
        ("10 * (caster.hp < target.hp <= 50) + (target.level != 9)", 10),
        ("min(3, 1, 2) + max(1, 20) + clamp(999, 0, 300)", 321),
        ("skill.level + cast.hits + cast.hit_index + cast.charged", 2),
        ("7 // 2 + 7 % 4 +\n caster.力量", 10),
    ],
)
def test_values(text, value):
    assert evaluate(text) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("caster.atack", "unknown name 'caster.atack' in a formula; did you mean 'caster.attack'"),
        ("caster.sheet", "unknown name"),
        ("caster.attack.real", "unknown name"),
        ("print(1)", "is not allowed"),
        ("min(1)", "is not allowed"),
        ("'text'", "is not allowed"),
        ("1 +", "cannot read"),
        ("", "cannot read"),
        ("(" * 240 + "1" + ")" * 240, "cannot read"),
        ("-" * 400 + "1", "operations deep"),
        ("1+" * 300 + "1", "at most 500 characters"),
        ("9" * 400, "too large"),
        ("1 / target.attack", "division by zero"),
        ("9 ** 9 ** 9", "no finite value"),
        ("(-1) ** 0.5", "no finite value"),
    ],
)
def test_errors_name_their_cause(text, cause):
    with pytest.raises(FormulaError, match=cause):
        evaluate(text)
