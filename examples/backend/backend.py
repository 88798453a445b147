"""A small game's backend: login, chat, experience and loot, potions, and an NPC that answers.

    aggro serve examples/backend/world.yaml
    python examples/backend/backend.py ann:fighter bob:priest

It prints a token for each player named, all in one party. It keeps its state in memory, where a
real game would use its database.
"""

import asyncio
import logging
import sys
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import aggro

XP_FOR = {"wolf": 100}
XP_PER_LEVEL = 100
TALK_METRES = 5
MAX_CHAT_CHARS = 200


@dataclass
class Account:
    party: str
    xp: int = 0
    potions: int = 0

    @property
    def level(self) -> int:
        return 1 + self.xp // XP_PER_LEVEL


class Game:
    def __init__(self, admin: aggro.Admin, data: Path) -> None:
        self.admin = admin
        self.data = data
        self.accounts: dict[str, Account] = {}
        # A real game stores this in the same transaction as the rewards, so that none is repeated.
        self.cursor = 0

    def login(self, name: str, unit: str, party: str) -> str:
        """What a login service answers, once it has checked the password."""
        account = self.accounts.setdefault(name, Account(party))
        account.party = party
        claims = {"unit": unit, "level": account.level, "party": party, "label": name.title()}
        return aggro.sign_token(name, data=self.data, **claims)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.follow_messages())
            tasks.create_task(self.follow_kills())

    # Kills

    async def follow_kills(self) -> None:
        async for kill in self.admin.kills(after=self.cursor):
            if xp := XP_FOR.get(kill["victim"]["unit"]):
                # Healers are participants too. Anybody can take a guest's name, so guests get none.
                parties = {
                    each["party"] for each in kill["participants"] if each["kind"] == "player"
                }
                for name, account in list(self.accounts.items()):
                    if account.party in parties:
                        await self.reward(name, account, xp)
            self.cursor = kill["cursor"]

    async def reward(self, name: str, account: Account, xp: int) -> None:
        level = account.level
        account.xp += xp
        account.potions += 1
        try:
            if account.level > level:
                await self.admin.set_character(name, level=account.level)
            await self.admin.send("loot", {"xp": xp, "potions": account.potions}, to=name)
        except (aggro.Refused, aggro.Disconnected) as error:
            # The account has the reward, and the player's next token has the level.
            logging.warning("could not tell %s of a reward: %s", name, error)

    # Messages

    async def follow_messages(self) -> None:
        handlers = {"chat": self.chat, "talk": self.talk, "drink": self.drink}
        async for message in self.admin.messages():
            known = message["kind"] == "player" and message["name"] in self.accounts
            if known and (handler := handlers.get(message["type"])):
                try:
                    await handler(message)
                except (aggro.Refused, aggro.Disconnected) as error:
                    logging.warning("could not answer %s: %s", message["name"], error)

    async def chat(self, message: dict[str, Any]) -> None:
        # `data` is whatever the client sent. The other fields are the server's word.
        if isinstance(text := message["data"], str):
            line = {"from": message["name"], "text": text[:MAX_CHAT_CHARS]}
            await self.admin.send("chat", line, zone=message["zone"])

    async def talk(self, message: dict[str, Any]) -> None:
        if message["target_unit"] == "herbalist":
            near = message["distance"] <= TALK_METRES
            text = "The wolves carry potions. Bring a friend." if near else "Come closer, dear."
            await self.admin.send(
                "say", {"npc": message["target"], "text": text}, to=message["name"]
            )

    async def drink(self, message: dict[str, Any]) -> None:
        name, account = message["name"], self.accounts[message["name"]]
        refusal = await self.cast_once(name, "potion") if account.potions else "no_potions"
        if refusal is None:
            account.potions -= 1
        await self.admin.send("drank", {"potions": account.potions, "refusal": refusal}, to=name)

    async def cast_once(self, name: str, skill: str) -> str | None:
        """The reason if it is refused. With one key, a retry cannot cast it twice."""
        key = uuid.uuid4().hex
        while True:
            try:
                await self.admin.cast(name, skill, key=key)
            except aggro.Disconnected:
                await asyncio.sleep(1)
            except aggro.Refused as refused:
                return refused.code
            else:
                return None


async def main(players: list[str]) -> None:
    data = Path(".aggro")
    async with aggro.Admin(socket=data / "admin.sock") as admin:
        game = Game(admin, data)
        for name, _, unit in (player.partition(":") for player in players):
            print(name, game.login(name, unit or "fighter", party="friends"), flush=True)
        await game.run()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:]))
