import pytest

from aggro import ContentError, Extensions, simulate
from aggro.cli.main import main
from tests.support.arena import CASES


@pytest.fixture
def game():
    return Extensions()


def test_a_custom_effect_goes_through_the_usual_rules(arena, game):
    @game.effect
    def drain(context, share):
        if "cursed" in context.target_buffs:
            context.heal(context.damage(context.target.hp * share + context.caster.level) / 2)
            context.buff("poison")

    a = arena(extensions=game).heroes("a").dummies("m", stats={"max_hp": 1990, "armor": 100})
    a.cast("a", "m", {"buff": "cursed"}, {"custom": "drain", "with": {"share": 0.1}}, hate=5)
    assert (a["m"]["hp"], a.hate("m"), "poison" in a["m"]["buffs"]) == (1940, {"a": 105}, True)


def test_a_custom_node_can_wait_cast_and_fail(arena, game):
    @game.node
    def volley(context, shots):
        for _ in range(shots):
            yield 0.5
            context.cast("bless", "self")
        context.set("top", next(iter(context.hate.values())) + context.me.level)
        return False

    ai = [{"selector": [{"custom": "volley", "with": {"shots": 2}}, {"set": {"failed": 1}}]}]
    a = arena(extensions=game).heroes("a").dummies("m", ai=ai).hits("m", a=6).until(2)
    assert [e["t"] for e in a.events("cast", who="m")] == [0.5, 1]
    assert a.unit("m").ai.board == {"top": 7, "failed": 1}


def test_a_hit_modifier_reads_and_changes_the_record(arena, game):
    @game.hit_modifier
    def heavy_swings(hit):
        if "swing" in hit.flags:
            hit.amount += hit.attacker.level
            hit.school, hit.crit_chance = "magic", 100
            hit.flags.add("unblockable")

    a = arena(extensions=game).heroes("a", stats={"attack": 9})
    a.dummies("m", stats={"armor": 100, "block_chance": 100, "block_amount": 2}).attack("a", "m")
    a.hit("a", "m", 10)
    assert [e["amount"] for e in a.events("damage")] == [20, 4]


def test_an_extension_that_fails_in_play_fails_alone(arena, game, caplog):
    @game.hit_modifier
    def bad_modifier(hit):
        hit.amount, hit.school = 999, "fire"

    @game.effect
    def bad_effect(context):
        context.damage(float("nan"))

    @game.node
    def bad_node(context):
        yield "soon"

    a = arena(extensions=game).heroes("a").dummies("m", ai=[{"custom": "bad_node"}])
    a.cast("a", "m", {"custom": "bad_effect"}, {"damage": 7})
    assert a.hate("m") == {"a": 7}
    assert all(
        f"{name} failed" in caplog.text for name in ("bad_modifier", "bad_effect", "bad_node")
    )


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "s.yaml").write_text(
        f"content: {CASES / 'arena.yaml'}\n"
        "scene: {a: {unit: hero, at: [0, 0]}}\n"
        "steps: [{t: 0, who: a, cast: {targets: self, effects: [{custom: ouch, with: {n: 4}}]}},\n"
        "        {t: 0, expect: {a: {hp: 996}}}]\n"
    )
    return tmp_path / "game.py"


def test_an_extension_is_loaded_only_by_the_flag(files, capsys):
    files.write_text("def register(game):\n @game.effect\n def ouch(c, n): c.damage(n)")
    assert main(["sim", "s.yaml"]) == 2
    assert (
        "unknown custom effect 'ouch'; load the game's extension with --extend"
        in capsys.readouterr().err
    )
    assert main(["sim", "s.yaml", "--extend", "game.py"]) == 0


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("x = 1", "game.py: an extension needs a `def register"),
        ("\nimport nothing_here", "game.py:2: ModuleNotFoundError"),
        ("def register(game):\n game.efect", "game.py:2: AttributeError"),
        ("def register(game):\n game.node(len); game.node(len)", "len is registered twice"),
        ("def register(game):\n @game.effect\n def ouch(c): ...", "s.yaml:3: .* argument 'n'"),
    ],
)
def test_a_broken_extension_names_the_place_and_the_cause(files, code, error):
    files.write_text(code)
    with pytest.raises(ContentError, match=error):
        simulate("s.yaml", extend=["game.py"])
