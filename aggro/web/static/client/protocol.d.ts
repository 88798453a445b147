// Generated from the protocol's JSON Schema by `aggro schema --typescript`.

/** What a client sends. */
export type Command =
  | JoinCommand
  | LobbyCommand
  | MoveCommand
  | SteerCommand
  | StopCommand
  | AttackCommand
  | CastCommand
  | ReleaseCommand
  | ReviveCommand
  | TerrainCommand
  | PingCommand
  | CatalogCommand
  | MessageCommand;

/** What the server sends: one tick's events, in order. */
export interface Frame {
  tick: number;
  events: Array<Event | UnknownEvent>;
}

/** The same, for a client that joined with `compact`: the tick, then events. */
export type CompactFrame =
  | [number, ...Array<CompactEvent | Event | UnknownEvent>];

export type Event =
  | WelcomeEvent
  | LobbyEvent
  | ReloadEvent
  | CatalogEvent
  | MessageEvent
  | AppearEvent
  | VanishEvent
  | ZoneEnteredEvent
  | TerrainEvent
  | DoorEvent
  | MoveEvent
  | PlacedEvent
  | SwingEvent
  | CastEvent
  | CastEndEvent
  | ProjectileEvent
  | ImmuneEvent
  | PhaseEvent
  | CooldownEvent
  | ResourceEvent
  | FieldEvent
  | FieldEndEvent
  | AvoidEvent
  | FactionEvent
  | DamageEvent
  | HealEvent
  | EvadeEvent
  | BuffEvent
  | BuffEndEvent
  | StatEvent
  | LevelEvent
  | EquipmentEvent
  | PartyEvent
  | LabelEvent
  | TargetEvent
  | StateChangedEvent
  | StandingEvent
  | DeathEvent
  | ReviveEvent
  | RevivalEvent
  | EncounterChangedEvent
  | AnnounceEvent
  | PortalRefusedEvent
  | OkEvent
  | ErrorEvent;

export type CompactEvent =
  | CompactMove
  | CompactStop
  | CompactSwing
  | CompactCast
  | CompactCastEnd
  | CompactProjectile
  | CompactCooldown
  | CompactDamage
  | CompactHeal
  | CompactBuff
  | CompactBuffEnd
  | CompactStat
  | CompactTarget
  | CompactStanding;

/** An event from a newer server, which a client must ignore. */
export interface UnknownEvent {
  ev: string;
}

export type ErrorCode =
  | "bad_frame"
  | "unknown_command"
  | "bad_value"
  | "bad_protocol"
  | "unauthorized"
  | "not_joined"
  | "already_joined"
  | "name_taken"
  | "unknown_unit"
  | "unknown_zone"
  | "unknown_entry"
  | "unknown_skill"
  | "unknown_target"
  | "invalid_target"
  | "out_of_range"
  | "no_line_of_sight"
  | "no_path"
  | "on_cooldown"
  | "not_enough_mana"
  | "not_enough_resource"
  | "requirement_failed"
  | "casting"
  | "not_charging"
  | "controlled"
  | "dead"
  | "not_dead"
  | "cannot_revive"
  | "returning"
  | "bad_content"
  | "no_listener"
  | "rate_limited"
  | "busy"
  | "internal";

export interface JoinCommand {
  op: "join";
  ref?: number | null;
  protocol: number;
  name?: string | null;
  unit?: string | null;
  zone?: string | null;
  instance?: string | null;
  entry?: string | null;
  token?: string | null;
  resume?: string | null;
  party?: string | null;
  immediate?: boolean;
  compact?: boolean;
  max_frame_bytes?: number | null;
}

export interface LobbyCommand {
  op: "lobby";
  ref?: number | null;
}

export interface MoveCommand {
  op: "move";
  ref?: number | null;
  to: [number, number];
}

export interface SteerCommand {
  op: "steer";
  ref?: number | null;
  direction: [number, number];
}

export interface StopCommand {
  op: "stop";
  ref?: number | null;
}

export interface AttackCommand {
  op: "attack";
  ref?: number | null;
  target: number;
  chase?: boolean;
}

export interface CastCommand {
  op: "cast";
  ref?: number | null;
  skill: string;
  target?: number | null;
  at?: [number, number] | null;
}

export interface ReleaseCommand {
  op: "release";
  ref?: number | null;
}

export interface ReviveCommand {
  op: "revive";
  ref?: number | null;
}

export interface TerrainCommand {
  op: "terrain";
  ref?: number | null;
}

export interface PingCommand {
  op: "ping";
  ref?: number | null;
}

export interface CatalogCommand {
  op: "catalog";
  ref?: number | null;
  page?: number;
  hash?: string | null;
}

export interface MessageCommand {
  op: "message";
  ref?: number | null;
  type: string;
  data?: unknown;
  target?: number | null;
}

export interface WelcomeEvent {
  id: number;
  name: string;
  unit: string;
  kind: "player" | "monster" | "npc";
  faction: string;
  level: number;
  at: [number, number];
  facing: number;
  hp: number;
  max_hp: number;
  hp_regen: number;
  state: "idle" | "combat" | "returning" | "dead";
  target: number | null;
  walk: WalkInProgress | null;
  cast: CastInProgress | null;
  buffs: Array<BuffInProgress>;
  owner: number | null;
  phase: string | null;
  label?: string;
  meta?: unknown;
  party?: string;
  equipment?: Array<string>;
  view: number;
  hostile: Array<string>;
  stats: Record<string, number>;
  skills: Array<SkillDetails>;
  terrain?: boolean;
  resources?: Record<string, ResourceDetails>;
  ev: "welcome";
  protocol: number;
  you: number;
  tick_seconds: number;
  zone: string;
  mana: number;
  cooldowns: Array<CooldownInProgress>;
  resume: string;
  layouts?: Array<Array<string>>;
}

export interface LobbyEvent {
  ev: "lobby";
  guests: boolean;
  units: Array<UnitOnOffer>;
  zones: Array<ZoneOnOffer>;
}

export interface ReloadEvent {
  view: number;
  hostile: Array<string>;
  stats: Record<string, number>;
  skills: Array<SkillDetails>;
  terrain?: boolean;
  resources?: Record<string, ResourceDetails>;
  ev: "reload";
  level: number;
}

export interface CatalogEvent {
  ev: "catalog";
  hash: string;
  page: number;
  pages: number;
  units: Array<CatalogUnit>;
  skills: Array<CatalogSkill>;
  buffs: Array<CatalogBuff>;
  items: Array<CatalogEntry>;
  fields: Array<CatalogField>;
}

export interface MessageEvent {
  ev: "message";
  type: string;
  data: unknown;
}

export interface AppearEvent {
  id: number;
  name: string;
  unit: string;
  kind: "player" | "monster" | "npc";
  faction: string;
  level: number;
  at: [number, number];
  facing: number;
  hp: number;
  max_hp: number;
  hp_regen: number;
  state: "idle" | "combat" | "returning" | "dead";
  target: number | null;
  walk: WalkInProgress | null;
  cast: CastInProgress | null;
  buffs: Array<BuffInProgress>;
  owner: number | null;
  phase: string | null;
  label?: string;
  meta?: unknown;
  party?: string;
  equipment?: Array<string>;
  ev: "appear";
}

export interface VanishEvent {
  ev: "vanish";
  id: number;
}

export interface ZoneEnteredEvent {
  ev: "zone";
  id: number;
  zone: string;
  view: number;
  at: [number, number];
  terrain?: boolean;
}

export interface TerrainEvent {
  zone: string;
  radius: number;
  bounds: [number, number, number, number] | null;
  walls: Array<WallShape>;
  doors: Array<DoorShape>;
  portals: Array<PortalShape>;
  ev: "terrain";
}

export interface DoorEvent {
  ev: "door";
  door: string;
  open: boolean;
}

export interface MoveEvent {
  ev: "move";
  id: number;
  at: [number, number];
  to: [number, number];
  speed: number;
  via?: Array<[number, number]>;
  forced?: boolean;
}

export interface PlacedEvent {
  ev: "stop" | "teleport";
  id: number;
  at: [number, number];
}

export interface SwingEvent {
  ev: "swing";
  id: number;
  target: number;
  facing: number;
}

export interface CastEvent {
  ev: "cast";
  id: number;
  skill: string;
  target: number | null;
  seconds: number;
  facing: number;
  at?: [number, number];
  stage?: "charge" | "channel";
  area?: CastArea;
}

export interface CastEndEvent {
  ev: "cast_end";
  id: number;
  skill: string;
  outcome: "done" | "interrupted" | "bad_frame" | "unknown_command" | "bad_value" | "bad_protocol" | "unauthorized" | "not_joined" | "already_joined" | "name_taken" | "unknown_unit" | "unknown_zone" | "unknown_entry" | "unknown_skill" | "unknown_target" | "invalid_target" | "out_of_range" | "no_line_of_sight" | "no_path" | "on_cooldown" | "not_enough_mana" | "not_enough_resource" | "requirement_failed" | "casting" | "not_charging" | "controlled" | "dead" | "not_dead" | "cannot_revive" | "returning" | "bad_content" | "no_listener" | "rate_limited" | "busy" | "internal";
}

export interface ProjectileEvent {
  ev: "projectile";
  id: number;
  skill: string;
  target: number | null;
  to: [number, number];
  seconds: number;
}

export interface ImmuneEvent {
  ev: "immune";
  source: number;
  target: number;
  what: string;
}

export interface PhaseEvent {
  ev: "phase";
  id: number;
  phase: string | null;
}

export interface CooldownEvent {
  skill: string | null;
  seconds: number;
  charges?: number;
  recharges?: Array<number>;
  ev: "cooldown";
  id: number;
}

export interface ResourceEvent {
  ev: "resource";
  id: number;
  resource: string;
  old: number;
  new: number;
}

export interface FieldEvent {
  ev: "field";
  field: number;
  name: string;
  source: number;
  at: [number, number];
  facing: number;
  area: AreaDetails;
  affects: string;
  remaining: number;
  to?: [number, number];
  speed?: number;
}

export interface FieldEndEvent {
  ev: "field_end";
  field: number;
  at: [number, number];
}

export interface AvoidEvent {
  ev: "avoid";
  source: number;
  target: number;
  skill: string | null;
  what: string;
}

export interface FactionEvent {
  ev: "faction";
  id: number;
  faction: string;
  hostile: Array<string>;
}

export interface DamageEvent {
  ev: "damage";
  source: number;
  target: number;
  skill: string | null;
  amount: number;
  old_hp: number;
  hp: number;
  school?: string;
  critical?: boolean;
  blocked?: boolean;
  absorbed?: number;
  buff?: string;
  field?: string;
  cause?: "reflect" | "extra";
}

export interface HealEvent {
  ev: "heal";
  source: number;
  target: number;
  skill: string | null;
  amount: number;
  overheal: number;
  old_hp: number;
  hp: number;
  buff?: string;
  field?: string;
  cause?: "lifesteal";
}

export interface EvadeEvent {
  ev: "evade";
  source: number;
  target: number;
  skill: string | null;
}

export interface BuffEvent {
  buff: string;
  source: number;
  stacks: number;
  remaining: number | null;
  shield?: number;
  states?: Array<string>;
  ev: "buff";
  id: number;
}

export interface BuffEndEvent {
  ev: "buff_end";
  id: number;
  buff: string;
  source: number;
}

export interface StatEvent {
  ev: "stat";
  id: number;
  stat: string;
  old: number;
  new: number;
}

export interface LevelEvent {
  ev: "level";
  id: number;
  level: number;
}

export interface EquipmentEvent {
  ev: "equipment";
  id: number;
  equipment: Array<string>;
}

export interface PartyEvent {
  ev: "party";
  id: number;
  party: string | null;
}

export interface LabelEvent {
  ev: "label";
  id: number;
  label: string | null;
  meta: unknown;
}

export interface TargetEvent {
  ev: "target";
  id: number;
  target: number | null;
}

export interface StateChangedEvent {
  ev: "state";
  id: number;
  state: "idle" | "combat" | "returning" | "dead";
}

export interface StandingEvent {
  ev: "standing";
  id: number;
  hate: number;
  top: number;
  rank: number;
  pull?: number;
}

export interface DeathEvent {
  ev: "death";
  id: number;
  source: number | null;
}

export interface ReviveEvent {
  ev: "revive";
  id: number;
  at: [number, number];
  hp: number;
}

export interface RevivalEvent {
  ev: "revival";
  id: number;
  where: "in_place" | "entry" | "never";
  seconds: number;
  during_fight: boolean;
}

export interface EncounterChangedEvent {
  ev: "encounter";
  encounter: string;
  state: "ready" | "on" | "won" | "wiped";
  phase: string | null;
}

export interface AnnounceEvent {
  ev: "announce";
  id: number | null;
  encounter: string | null;
  text: string;
}

export interface PortalRefusedEvent {
  ev: "portal_refused";
  id: number;
  portal: string;
  message: string;
}

export interface OkEvent {
  ev: "ok";
  ref: number;
}

export interface ErrorEvent {
  ev: "error";
  ref?: number;
  code: ErrorCode;
  message: string;
}

/** [code, id, speed, at:point, to:offset] */
export type CompactMove =
  | [0, number, number, number, number, number, number, object?];

/** [code, id, at:point] */
export type CompactStop =
  | [1, number, number, number, object?];

/** [code, id, target, facing] */
export type CompactSwing =
  | [2, number, number, number, object?];

/** [code, id, skill, target, seconds, facing] */
export type CompactCast =
  | [3, number, string, number | null, number, number, object?];

/** [code, id, skill, outcome] */
export type CompactCastEnd =
  | [4, number, string, "done" | "interrupted" | "bad_frame" | "unknown_command" | "bad_value" | "bad_protocol" | "unauthorized" | "not_joined" | "already_joined" | "name_taken" | "unknown_unit" | "unknown_zone" | "unknown_entry" | "unknown_skill" | "unknown_target" | "invalid_target" | "out_of_range" | "no_line_of_sight" | "no_path" | "on_cooldown" | "not_enough_mana" | "not_enough_resource" | "requirement_failed" | "casting" | "not_charging" | "controlled" | "dead" | "not_dead" | "cannot_revive" | "returning" | "bad_content" | "no_listener" | "rate_limited" | "busy" | "internal", object?];

/** [code, id, skill, target, seconds, to:point] */
export type CompactProjectile =
  | [5, number, string, number | null, number, number, number, object?];

/** [code, id, skill, seconds] */
export type CompactCooldown =
  | [6, number, string | null, number, object?];

/** [code, source, target, skill, amount, old_hp, hp] */
export type CompactDamage =
  | [7, number, number, string | null, number, number, number, object?];

/** [code, source, target, skill, amount, overheal, old_hp, hp] */
export type CompactHeal =
  | [8, number, number, string | null, number, number, number, number, object?];

/** [code, id, buff, source, stacks, remaining] */
export type CompactBuff =
  | [9, number, string, number, number, number | null, object?];

/** [code, id, buff, source] */
export type CompactBuffEnd =
  | [10, number, string, number, object?];

/** [code, id, stat, old, new] */
export type CompactStat =
  | [11, number, string, number, number, object?];

/** [code, id, target] */
export type CompactTarget =
  | [12, number, number | null, object?];

/** [code, id, hate, top, rank] */
export type CompactStanding =
  | [13, number, number, number, number, object?];

export interface AreaDetails {
  shape: "circle" | "cone" | "line" | "chain";
  size: number;
  angle: number;
  width: number;
  affects: string;
  inner?: number;
  turn?: number;
}

export interface BuffInProgress {
  buff: string;
  source: number;
  stacks: number;
  remaining: number | null;
  shield?: number;
  states?: Array<string>;
}

export interface CastArea {
  shape: "circle" | "cone" | "line" | "chain";
  size: number;
  angle: number;
  width: number;
  affects: string;
  inner?: number;
  turn?: number;
  fixed: boolean;
}

export interface CastInProgress {
  skill: string;
  target: number | null;
  at: [number, number];
  stage: "cast" | "charge" | "channel";
  seconds: number;
  remaining: number;
  area?: CastArea;
}

export interface CatalogBuff {
  id: string;
  label: string;
  description: string;
  icon: string | null;
  meta: unknown;
  control: "stun" | "root" | "slow" | "silence" | null;
  states: Array<string>;
  tags: Array<string>;
}

export interface CatalogEntry {
  id: string;
  label: string;
  description: string;
  icon: string | null;
  meta: unknown;
}

export interface CatalogField {
  id: string;
  label: string;
  description: string;
  icon: string | null;
  meta: unknown;
  area: AreaDetails;
}

export interface CatalogSkill {
  id: string;
  label: string;
  description: string;
  icon: string | null;
  meta: unknown;
  targets: "enemy" | "ally" | "self" | "ground" | "dead_ally";
  area: AreaDetails | null;
}

export interface CatalogUnit {
  id: string;
  label: string;
  description: string;
  icon: string | null;
  meta: unknown;
  kind: "player" | "monster" | "npc";
}

export interface CooldownInProgress {
  skill: string | null;
  seconds: number;
  charges?: number;
  recharges?: Array<number>;
}

export interface DoorShape {
  door: string;
  blocks: "walk" | "sight" | "both";
  outline: Array<[number, number]>;
  open: boolean;
}

export interface PortalShape {
  portal: string;
  outline: Array<[number, number]>;
  zone: string;
}

export interface ResourceDetails {
  value: number;
  max: number;
  regen: number;
}

export interface SkillDetails {
  id: string;
  level: number;
  targets: "enemy" | "ally" | "self" | "ground" | "dead_ally";
  range: number;
  cast_time: number;
  cooldown: number;
  cost: number;
  charge: number;
  channel: number;
  global_cooldown: boolean;
  costs?: Record<string, number>;
  charges?: number;
  area: AreaDetails | null;
  description?: string;
}

export interface UnitOnOffer {
  id: string;
  level: number;
  stats: Record<string, number>;
  skills: Array<SkillDetails>;
}

export interface WalkInProgress {
  to: [number, number];
  speed: number;
  via?: Array<[number, number]>;
  forced?: boolean;
}

export interface WallShape {
  blocks: "walk" | "sight" | "both";
  outline: Array<[number, number]>;
  holes: Array<Array<[number, number]>>;
}

export interface ZoneOnOffer {
  id: string;
  instanced: boolean;
  entries: Array<string>;
}
