from aggro import EffectContext, Extensions, Hit, NodeContext


def register(game: Extensions) -> None:
    @game.effect
    def execute(context: EffectContext, below: float) -> None:
        if context.target.hp_percent < below:
            context.damage(context.target.hp, "pure")

    @game.node
    def volley(context: NodeContext, shots: int):
        for _ in range(shots):
            context.cast("spit", "random")
            yield 0.5

    @game.hit_modifier
    def outclass(hit: Hit) -> None:
        hit.amount *= 1 + (hit.attacker.level - hit.defender.level) / 10
