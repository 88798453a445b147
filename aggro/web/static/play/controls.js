// Turns the pointer and the keys into commands.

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
// A skill that is pressed this soon before it is ready waits its turn, and is not refused.
const QUEUE_SECONDS = 0.8;
// How far inside a skill's range to walk, since the target may be moving too.
const RANGE_SHARE = 0.92;
const REPATH_SECONDS = 0.4;
const REFUSALS = {
  out_of_range: "Out of range",
  on_cooldown: "Not ready yet",
  not_enough_mana: "Not enough mana",
  casting: "Already casting",
  dead: "You are dead",
};

export class Controls {
  #selectedId = null;
  #pointer = null;
  #steering = new Set();
  /** The ground skill that is waiting for a click. */
  #aiming = null;
  /** The cast that is waiting for its cooldown, or for the walk into range. */
  #intent = null;
  #charging = null;

  constructor(game, scene, complain) {
    this.game = game;
    this.world = game.world;
    this.scene = scene;
    this.complain = complain;
  }

  get selected() {
    return this.world.units.get(this.#selectedId) ?? null;
  }

  /** What the scene marks. */
  get marks() {
    const hovered = this.#pointer && this.scene.unitAt(this.#pointer);
    const aim = this.#aiming && { skill: this.#aiming, at: this.#aimPoint() };
    return { selected: this.selected, hovered, aim };
  }

  /** The skill that is being aimed, or is waiting its turn. */
  get pending() {
    return this.#aiming ?? this.#intent?.skill ?? null;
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
    // The key's release would go to another window, and the walk would never end.
    on(window, "blur", () => this.#steering.size && (this.#steering.clear(), this.#steer()));
  }

  hear(event) {
    const { me } = this.world;
    if (event.ev === "welcome") this.#selectedId = this.#intent = this.#aiming = null;
    if (event.ev === "target" && event.target === me.id && !this.selected?.alive) {
      const attacker = this.world.units.get(event.id);
      if (attacker && this.world.isHostile(attacker)) this.select(attacker);
    }
    // A stun or a death has ended the walk, though the key is still down.
    const freed = event.id === me.id && ["buff_end", "revive", "welcome"].includes(event.ev);
    if (freed && this.#steering.size && !me.moving) this.#steer();
  }

  select(unit) {
    this.#selectedId = unit?.id ?? null;
  }

  send(command) {
    this.game.send(command).catch(({ code, message }) => {
      // A full charge goes off by itself, and a break has its own banner.
      if (code !== "not_charging" && code !== "disconnected")
        this.complain(REFUSALS[code] ?? message);
    });
  }

  press(id) {
    const skill = this.world.skills.get(id);
    if (!skill) return;
    const confirmed = this.#aiming === id;
    this.#aiming = null;
    if (skill.targets === "ground") {
      if (confirmed) this.#intend(skill, { at: this.#aimPoint() });
      else this.#aiming = id;
      return;
    }
    const target = this.#targetFor(skill);
    if (target) this.#intend(skill, { target: target.id });
    else this.complain(skill.targets === "enemy" ? "No enemy in sight" : "No fallen ally in sight");
  }

  release(id) {
    if (this.#charging !== id) return;
    this.#charging = null;
    this.send({ op: "release" });
  }

  /** Carries the waiting cast a step further. */
  advance() {
    const [intent, { world }] = [this.#intent, this];
    if (!intent) return;
    const { skill, aim } = intent;
    const details = world.skills.get(skill);
    const target = world.units.get(aim.target);
    const goal = aim.at ?? target?.at;
    if (!details || !goal || (target && !target.alive && details.targets !== "dead_ally")) {
      this.#intent = null;
      return;
    }
    const distance = world.me.distanceTo(goal);
    const walks = world.me.alive && !this.#steering.size;
    if (walks && distance > details.range * (intent.walked ? RANGE_SHARE : 1)) {
      if (world.now() - (intent.walked ?? -Infinity) < REPATH_SECONDS) return;
      intent.walked = world.now();
      return this.send({ op: "move", to: goal });
    }
    const wait = this.#secondsUntilReady(skill);
    if (intent.walked) this.send({ op: "steer", direction: [0, 0] });
    intent.walked = null;
    if (wait > 0 && wait < QUEUE_SECONDS) return;
    this.#intent = null;
    if (details.charge) this.#charging = skill;
    this.send({ op: "cast", skill, ...aim });
    if (details.targets === "enemy" && world.stats.attack > 0 && world.me.alive) {
      const close = distance <= world.stats.attack_range;
      this.send({ op: "attack", target: aim.target, chase: close && walks && !details.cast_time });
    }
  }

  #secondsUntilReady(skill) {
    const { world } = this;
    const cooling = (world.cooldown(skill)?.end ?? 0) - world.now();
    // A bar that is full has not ended until the server says so.
    return Math.max(cooling, world.me.cast ? Math.max(0.01, world.me.cast.end - world.now()) : 0);
  }

  #intend(skill, aim) {
    if (this.#secondsUntilReady(skill.id) >= QUEUE_SECONDS) {
      return this.complain(this.world.me.cast ? REFUSALS.casting : REFUSALS.on_cooldown);
    }
    this.#intent = { skill: skill.id, aim, walked: null };
    this.advance();
  }

  #targetFor({ targets }) {
    const { world, selected } = this;
    const allied = (unit) => unit?.faction === world.me.faction;
    if (targets === "self") return world.me;
    if (targets === "ally") return allied(selected) && selected.alive ? selected : world.me;
    if (targets === "enemy") return this.#enemy();
    return [selected, ...world.units.values()].find((unit) => allied(unit) && !unit.alive);
  }

  /** The selected enemy, or else the likeliest, which is then selected. */
  #enemy() {
    const enemies = this.#enemies();
    if (!enemies.includes(this.selected) && enemies.length) this.select(enemies[0]);
    return enemies.find((enemy) => enemy === this.selected);
  }

  /** Those that are fighting come first, so that a stray key does not start a second fight. */
  #enemies() {
    const calm = (unit) => Number(unit.state !== "combat");
    return this.world.enemies().sort((a, b) => calm(a) - calm(b));
  }

  #attack(enemy) {
    this.#intent = null;
    if (enemy && this.world.stats.attack > 0)
      this.send({ op: "attack", target: enemy.id, chase: true });
  }

  #aimPoint() {
    if (this.#pointer) return this.scene.camera.toWorld(this.#pointer);
    return (this.selected ?? this.world.me).at;
  }

  #click(event) {
    this.#pointer = [event.offsetX, event.offsetY];
    if (this.#aiming) return event.button ? (this.#aiming = null) : this.press(this.#aiming);
    const unit = this.scene.unitAt(this.#pointer);
    if (unit && (unit.alive || unit.kind === "player")) {
      this.select(unit);
      if (this.world.isHostile(unit) && !event.shiftKey) this.#attack(unit);
      return;
    }
    const to = this.scene.camera.toWorld(this.#pointer);
    this.#intent = null;
    this.scene.effects.ripple(to, 0.9, "#ffe29a");
    this.send({ op: "move", to });
  }

  #skillOf({ code }) {
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(code);
    return digit ? [...this.world.skills.keys()][(Number(digit[1]) + 9) % 10] : undefined;
  }

  #keyDown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // Shift+Tab leads to the buttons, where Tab and Space mean what they always do.
    const onButton = event.target.matches?.("button:focus-visible");
    if (["Tab", "Space"].includes(event.code) && (onButton || event.shiftKey)) return;
    const action = this.#actionOf(event);
    if (!action) return;
    event.preventDefault();
    if (!event.repeat) action();
  }

  #actionOf(event) {
    const skill = this.#skillOf(event);
    if (skill) return () => this.press(skill);
    if (event.code in DIRECTIONS) return () => (this.#steering.add(event.code), this.#steer());
    return {
      Space: () => this.#attack(this.#enemy()),
      Tab: () => {
        const enemies = this.#enemies();
        this.select(enemies[(enemies.indexOf(this.selected) + 1) % enemies.length]);
      },
      Escape: () => {
        if (!this.#aiming) {
          this.select(null);
          if (this.world.me.alive) this.send({ op: "stop" });
        }
        this.#aiming = this.#intent = null;
        event.target.blur?.();
      },
    }[event.code];
  }

  #keyUp(event) {
    if (this.#steering.delete(event.code)) this.#steer();
    this.release(this.#skillOf(event));
  }

  #steer() {
    const sum = (axis) =>
      [...this.#steering].reduce((total, key) => total + DIRECTIONS[key][axis], 0);
    this.#intent = null;
    if (this.world.me.alive) this.send({ op: "steer", direction: [sum(0), sum(1)] });
  }
}
