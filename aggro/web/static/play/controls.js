// Turns the pointer and the keys into commands, and keeps the selection.

import { byId } from "../shared/dom.js";
import { Caster } from "./caster.js";
import { whyRefused } from "./refusals.js";

const DIRECTIONS = {
  KeyW: [0, 1],
  ArrowUp: [0, 1],
  KeyS: [0, -1],
  ArrowDown: [0, -1],
  KeyA: [-1, 0],
  ArrowLeft: [-1, 0],
  KeyD: [1, 0],
  ArrowRight: [1, 0],
};

export class Controls {
  #selectedId = null;
  #pointer = null;
  #keysDown = new Set();

  constructor(game, scene, complain) {
    this.game = game;
    this.world = game.world;
    this.scene = scene;
    this.complain = complain;
    this.caster = new Caster(this);
  }

  get selected() {
    return this.world.units.get(this.#selectedId) ?? null;
  }

  /** Whether the keys are walking the player. */
  get steering() {
    return this.#keysDown.size > 0;
  }

  /** Where a ground skill would go. To point at an enemy's body is to aim at its feet. */
  get aimPoint() {
    if (!this.#pointer) return (this.selected ?? this.world.me).at;
    const unit = this.scene.unitAt(this.#pointer);
    const atEnemy = unit?.alive && this.world.isHostile(unit);
    return atEnemy ? unit.at : this.scene.camera.toWorld(this.#pointer);
  }

  /** What the scene marks. */
  get marks() {
    const { aiming } = this.caster;
    const hovered = this.#pointer && this.scene.unitAt(this.#pointer);
    const aim = aiming && { skill: aiming, at: this.aimPoint };
    return { selected: this.selected, hovered, aim };
  }

  listen(signal) {
    const { canvas, camera } = this.scene;
    const on = (target, name, listener) =>
      target.addEventListener(name, listener, { signal, passive: false });
    on(canvas, "pointermove", (event) => (this.#pointer = [event.offsetX, event.offsetY]));
    on(canvas, "pointerleave", () => (this.#pointer = null));
    on(canvas, "pointerdown", (event) => this.#click(event));
    on(canvas, "contextmenu", (event) => event.preventDefault());
    on(canvas, "wheel", (event) => {
      event.preventDefault();
      camera.zoomBy(Math.exp(-Math.sign(event.deltaY) * 0.08));
    });
    on(window, "keydown", (event) => this.#keyDown(event));
    on(window, "keyup", (event) => this.#keyUp(event));
    // A key's release would go to another window, and the walk or the charge would never end.
    on(window, "blur", () => {
      this.caster.release();
      if (!this.steering) return;
      this.#keysDown.clear();
      this.#steer();
    });
  }

  hear(event) {
    const { me } = this.world;
    if (event.ev === "welcome") {
      this.#selectedId = this.caster.aiming = null;
      this.caster.drop();
    }
    // After a reload, the fight is already on when its monsters appear.
    const hunted = ["target", "appear"].includes(event.ev) && event.target === me.id;
    if (hunted && !this.selected?.alive) {
      const attacker = this.world.units.get(event.id);
      if (attacker && this.world.isHostile(attacker)) this.select(attacker);
    }
    // A fear, a death or a portal has ended the walk, though the key is still down.
    const freed =
      event.id === me.id && ["buff_end", "revive", "welcome", "zone"].includes(event.ev);
    if (freed && this.steering && !me.moving) this.#steer();
  }

  advance() {
    this.caster.advance();
  }

  select(unit) {
    this.#selectedId = unit?.id ?? null;
  }

  send(command, onRefusal = (refused) => this.complain(whyRefused(refused))) {
    this.game.send(command).catch((refused) => {
      // A full charge goes off by itself, and a break has its own banner.
      if (!["not_charging", "disconnected"].includes(refused.code)) onRefusal(refused);
    });
  }

  /** The selected enemy, or else the likeliest, which is then selected. */
  enemy() {
    const enemies = this.#enemies();
    if (!enemies.includes(this.selected) && enemies.length) this.select(enemies[0]);
    return enemies.find((enemy) => enemy === this.selected);
  }

  /** Those that are fighting come first, so that a stray key does not start a second fight. */
  #enemies() {
    const calm = (unit) => Number(unit.state !== "combat");
    const enemies = this.world.enemies().filter((unit) => !unit.states.has("untargetable"));
    return enemies.sort((a, b) => calm(a) - calm(b));
  }

  /** With a weapon, or else with the first skill that is for an enemy. */
  #attack(enemy) {
    const { world, caster } = this;
    caster.drop();
    if (!enemy) return this.complain("No enemy in sight");
    if (world.stats.attack > 0) return this.send({ op: "attack", target: enemy.id, chase: true });
    const skill = [...world.skills.values()].find(({ targets }) => targets === "enemy");
    if (!skill) return this.complain("You have no attack. Select an ally, and use your skills");
    caster.press(skill.id);
    caster.release();
  }

  #click(event) {
    const { caster, scene } = this;
    this.#pointer = [event.offsetX, event.offsetY];
    if (caster.aiming && event.button) return (caster.aiming = null);
    if (caster.aiming) {
      addEventListener("pointerup", () => caster.release(), { once: true });
      return caster.press(caster.aiming);
    }
    const unit = scene.unitAt(this.#pointer);
    if (unit && (unit.alive || unit.kind === "player")) {
      this.select(unit);
      if (this.world.isHostile(unit) && !event.shiftKey) this.#attack(unit);
      return;
    }
    const to = scene.camera.toWorld(this.#pointer);
    caster.drop();
    scene.effects.ripple(to, 0.9, "#ffe29a");
    this.send({ op: "move", to });
  }

  #skillOf({ code }) {
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(code);
    return digit ? [...this.world.skills.keys()][(Number(digit[1]) + 9) % 10] : undefined;
  }

  #keyDown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // Shift+Tab leads to the buttons, where these keys mean what they always do.
    const onButton = event.target.matches?.(":is(button, summary):focus-visible");
    if (["Tab", "Space", "Enter"].includes(event.code) && (onButton || event.shiftKey)) return;
    const action = this.#actionOf(event);
    if (!action) return;
    event.preventDefault();
    if (!event.repeat) action();
  }

  #actionOf(event) {
    const { caster } = this;
    const skill = this.#skillOf(event);
    if (skill) return () => caster.press(skill);
    if (event.code in DIRECTIONS) return () => (this.#keysDown.add(event.code), this.#steer());
    if (!this.world.me.alive) {
      const rise = byId("revive");
      return { Enter: () => rise.click(), Tab: () => rise.focus() }[event.code];
    }
    return {
      Space: () => this.#attack(this.enemy()),
      Tab: () => {
        const enemies = this.#enemies();
        this.select(enemies[(enemies.indexOf(this.selected) + 1) % enemies.length]);
      },
      Escape: () => {
        if (!caster.aiming) {
          this.select(null);
          this.send({ op: "stop" });
        }
        caster.aiming = null;
        caster.drop();
        event.target.blur?.();
      },
    }[event.code];
  }

  #keyUp(event) {
    if (this.#keysDown.delete(event.code)) this.#steer();
    const skill = this.#skillOf(event);
    if (skill) this.caster.release(skill);
  }

  #steer() {
    const sum = (axis) =>
      [...this.#keysDown].reduce((total, key) => total + DIRECTIONS[key][axis], 0);
    this.caster.drop();
    if (this.world.me.alive) this.send({ op: "steer", direction: [sum(0), sum(1)] });
  }
}
