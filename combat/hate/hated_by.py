"""H2 and H4: the monsters that hate one unit."""


class HatedBy:
    __slots__ = ("links", "size")

    def __init__(self, size: int) -> None:
        self.size = size
        # monster id -> link number
        self.links: dict[int, int] = {}

    def admit(self, monster: int, link: int) -> bool:
        if len(self.links) >= self.size and monster not in self.links:
            return False
        self.links[monster] = link
        return True

    def release(self, monster: int, link: int) -> None:
        if self.links.get(monster) == link:
            del self.links[monster]
