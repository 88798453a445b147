"""What a client knows only of its own unit: its stats, skills, resources and cooldowns."""

from aggro.client.motion import Gauge
from aggro.client.unit import Event


class Kit:
    def __init__(self) -> None:
        self.stats: dict[str, float] = {}
        self.skills: dict[str, Event] = {}
        self.mana = Gauge(0, 0, 0, 0)
        self.resources: dict[str, Gauge] = {}
        # By skill, and under None for the global cooldown.
        self._ready_times: dict[str | None, float] = {}
        # By skill: when each spent charge is back.
        self._recharges: dict[str | None, list[float]] = {}

    def cooldown(self, skill: str, time: float) -> float:
        """The seconds that a skill has still to wait, for its own cooldown or the global one."""
        shared = self._ready_times.get(None, 0) if self.skills[skill]["global_cooldown"] else 0
        return max(time, shared, self._ready_times.get(skill, 0)) - time

    def charges(self, skill: str, time: float) -> int | None:
        most: int = self.skills[skill].get("charges", 1)
        spent = sum(back > time for back in self._recharges.get(skill, ()))
        return max(0, most - spent) if most > 1 else None

    def ready(self, skill: str, time: float) -> bool:
        """Whether the skill has cooled and can be paid for."""
        details, pools = self.skills[skill], {**self.resources, "mana": self.mana}
        costs = {"mana": details["cost"], **details.get("costs", {})}
        paid = all(name in pools and pools[name].read(time) >= due for name, due in costs.items())
        return paid and not self.cooldown(skill, time)

    def apply(self, event: Event, time: float) -> None:
        match event["ev"]:
            case "welcome":
                self._replace(event, time)
                self.mana.set(event["mana"], time)
                self._ready_times.clear()
                self._recharges.clear()
                for cooldown in event.get("cooldowns", ()):
                    self._cool(cooldown, time)
            case "reload":
                self._replace(event, time)
            case "cooldown":
                self._cool(event, time)
            case "resource" if event["resource"] in self.resources:
                self.resources[event["resource"]].set(event["new"], time)
            case "stat":
                self.mana.follow("mana", event, time)
                if event["stat"] in self.stats:
                    self.stats[event["stat"]] = event["new"]

    def _replace(self, kit: Event, time: float) -> None:
        self.stats = dict(kit["stats"])
        self.skills = {skill["id"]: skill for skill in kit["skills"]}
        self.mana.reshape(self.stats["max_mana"], self.stats["mana_regen"], time)
        self.resources = {
            name: Gauge(each["value"], each["max"], each["regen"], time)
            for name, each in kit.get("resources", {}).items()
        }

    def _cool(self, cooldown: Event, time: float) -> None:
        self._ready_times[cooldown["skill"]] = cooldown["seconds"] and time + cooldown["seconds"]
        self._recharges[cooldown["skill"]] = [time + left for left in cooldown.get("recharges", ())]
