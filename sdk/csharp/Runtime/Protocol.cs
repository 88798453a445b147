// Generated from the protocol's JSON Schema by `aggro schema --csharp`.
#nullable enable
using System;
using System.Collections.Generic;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Aggro.Protocol
{
    public static class ErrorCodes
    {
        public const string BadFrame = "bad_frame";
        public const string UnknownCommand = "unknown_command";
        public const string BadValue = "bad_value";
        public const string BadProtocol = "bad_protocol";
        public const string Unauthorized = "unauthorized";
        public const string NotJoined = "not_joined";
        public const string AlreadyJoined = "already_joined";
        public const string NameTaken = "name_taken";
        public const string UnknownUnit = "unknown_unit";
        public const string UnknownZone = "unknown_zone";
        public const string UnknownEntry = "unknown_entry";
        public const string UnknownSkill = "unknown_skill";
        public const string UnknownTarget = "unknown_target";
        public const string InvalidTarget = "invalid_target";
        public const string OutOfRange = "out_of_range";
        public const string NoLineOfSight = "no_line_of_sight";
        public const string NoPath = "no_path";
        public const string OnCooldown = "on_cooldown";
        public const string NotEnoughMana = "not_enough_mana";
        public const string NotEnoughResource = "not_enough_resource";
        public const string RequirementFailed = "requirement_failed";
        public const string Casting = "casting";
        public const string NotCharging = "not_charging";
        public const string Controlled = "controlled";
        public const string Dead = "dead";
        public const string NotDead = "not_dead";
        public const string CannotRevive = "cannot_revive";
        public const string Returning = "returning";
        public const string BadContent = "bad_content";
        public const string NoListener = "no_listener";
        public const string RateLimited = "rate_limited";
        public const string Busy = "busy";
        public const string Internal = "internal";
    }

    internal static class EventTypes
    {
        public static Type Of(string? ev) => ev switch
        {
            "welcome" => typeof(WelcomeEvent),
            "lobby" => typeof(LobbyEvent),
            "reload" => typeof(ReloadEvent),
            "catalog" => typeof(CatalogEvent),
            "message" => typeof(MessageEvent),
            "appear" => typeof(AppearEvent),
            "vanish" => typeof(VanishEvent),
            "zone" => typeof(ZoneEnteredEvent),
            "terrain" => typeof(TerrainEvent),
            "door" => typeof(DoorEvent),
            "move" => typeof(MoveEvent),
            "stop" => typeof(PlacedEvent),
            "teleport" => typeof(PlacedEvent),
            "swing" => typeof(SwingEvent),
            "cast" => typeof(CastEvent),
            "cast_end" => typeof(CastEndEvent),
            "projectile" => typeof(ProjectileEvent),
            "immune" => typeof(ImmuneEvent),
            "phase" => typeof(PhaseEvent),
            "cooldown" => typeof(CooldownEvent),
            "resource" => typeof(ResourceEvent),
            "field" => typeof(FieldEvent),
            "field_end" => typeof(FieldEndEvent),
            "avoid" => typeof(AvoidEvent),
            "faction" => typeof(FactionEvent),
            "damage" => typeof(DamageEvent),
            "heal" => typeof(HealEvent),
            "evade" => typeof(EvadeEvent),
            "buff" => typeof(BuffEvent),
            "buff_end" => typeof(BuffEndEvent),
            "stat" => typeof(StatEvent),
            "level" => typeof(LevelEvent),
            "equipment" => typeof(EquipmentEvent),
            "party" => typeof(PartyEvent),
            "label" => typeof(LabelEvent),
            "target" => typeof(TargetEvent),
            "state" => typeof(StateChangedEvent),
            "standing" => typeof(StandingEvent),
            "death" => typeof(DeathEvent),
            "revive" => typeof(ReviveEvent),
            "revival" => typeof(RevivalEvent),
            "encounter" => typeof(EncounterChangedEvent),
            "announce" => typeof(AnnounceEvent),
            "portal_refused" => typeof(PortalRefusedEvent),
            "ok" => typeof(OkEvent),
            "error" => typeof(ErrorEvent),
            _ => typeof(UnknownEvent),
        };
    }

    public sealed class JoinCommand : Command
    {
        public override string Op => "join";
        [JsonProperty("protocol")] public long Protocol { get; set; }
        [JsonProperty("name")] public string? Name { get; set; }
        [JsonProperty("unit")] public string? Unit { get; set; }
        [JsonProperty("zone")] public string? Zone { get; set; }
        [JsonProperty("instance")] public string? Instance { get; set; }
        [JsonProperty("entry")] public string? Entry { get; set; }
        [JsonProperty("token")] public string? Token { get; set; }
        [JsonProperty("resume")] public string? Resume { get; set; }
        [JsonProperty("party")] public string? Party { get; set; }
        [JsonProperty("immediate")] public bool? Immediate { get; set; }
        [JsonProperty("compact")] public bool? Compact { get; set; }
        [JsonProperty("max_frame_bytes")] public long? MaxFrameBytes { get; set; }
    }

    public sealed class LobbyCommand : Command
    {
        public override string Op => "lobby";
    }

    public sealed class MoveCommand : Command
    {
        public override string Op => "move";
        [JsonProperty("to")] public Point To { get; set; }
    }

    public sealed class SteerCommand : Command
    {
        public override string Op => "steer";
        [JsonProperty("direction")] public Point Direction { get; set; }
    }

    public sealed class StopCommand : Command
    {
        public override string Op => "stop";
    }

    public sealed class AttackCommand : Command
    {
        public override string Op => "attack";
        [JsonProperty("target")] public long Target { get; set; }
        [JsonProperty("chase")] public bool? Chase { get; set; }
    }

    public sealed class CastCommand : Command
    {
        public override string Op => "cast";
        [JsonProperty("skill")] public string Skill { get; set; } = "";
        [JsonProperty("target")] public long? Target { get; set; }
        [JsonProperty("at")] public Point? At { get; set; }
    }

    public sealed class ReleaseCommand : Command
    {
        public override string Op => "release";
    }

    public sealed class ReviveCommand : Command
    {
        public override string Op => "revive";
    }

    public sealed class TerrainCommand : Command
    {
        public override string Op => "terrain";
    }

    public sealed class PingCommand : Command
    {
        public override string Op => "ping";
    }

    public sealed class CatalogCommand : Command
    {
        public override string Op => "catalog";
        [JsonProperty("page")] public long? Page { get; set; }
        [JsonProperty("hash")] public string? Hash { get; set; }
    }

    public sealed class MessageCommand : Command
    {
        public override string Op => "message";
        [JsonProperty("type")] public string Type { get; set; } = "";
        [JsonProperty("data")] public JToken? Data { get; set; }
        [JsonProperty("target")] public long? Target { get; set; }
    }

    public sealed class WelcomeEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("name")] public string Name { get; set; } = "";
        [JsonProperty("unit")] public string Unit { get; set; } = "";
        [JsonProperty("kind")] public string Kind { get; set; } = "";
        [JsonProperty("faction")] public string Faction { get; set; } = "";
        [JsonProperty("level")] public long Level { get; set; }
        [JsonProperty("at")] public Point At { get; set; }
        [JsonProperty("facing")] public double Facing { get; set; }
        [JsonProperty("hp")] public long Hp { get; set; }
        [JsonProperty("max_hp")] public long MaxHp { get; set; }
        [JsonProperty("hp_regen")] public double HpRegen { get; set; }
        [JsonProperty("state")] public string State { get; set; } = "";
        [JsonProperty("target")] public long? Target { get; set; }
        [JsonProperty("walk")] public WalkInProgress? Walk { get; set; }
        [JsonProperty("cast")] public CastInProgress? Cast { get; set; }
        [JsonProperty("buffs")] public List<BuffInProgress> Buffs { get; set; } = new();
        [JsonProperty("owner")] public long? Owner { get; set; }
        [JsonProperty("phase")] public string? Phase { get; set; }
        [JsonProperty("label")] public string? Label { get; set; }
        [JsonProperty("meta")] public JToken? Meta { get; set; }
        [JsonProperty("party")] public string? Party { get; set; }
        [JsonProperty("equipment")] public List<string>? Equipment { get; set; }
        [JsonProperty("view")] public double View { get; set; }
        [JsonProperty("hostile")] public List<string> Hostile { get; set; } = new();
        [JsonProperty("stats")] public Dictionary<string, double> Stats { get; set; } = new();
        [JsonProperty("skills")] public List<SkillDetails> Skills { get; set; } = new();
        [JsonProperty("terrain")] public bool? Terrain { get; set; }
        [JsonProperty("resources")] public Dictionary<string, ResourceDetails>? Resources { get; set; }
        [JsonProperty("protocol")] public long Protocol { get; set; }
        [JsonProperty("you")] public long You { get; set; }
        [JsonProperty("tick_seconds")] public double TickSeconds { get; set; }
        [JsonProperty("zone")] public string Zone { get; set; } = "";
        [JsonProperty("mana")] public long Mana { get; set; }
        [JsonProperty("cooldowns")] public List<CooldownInProgress> Cooldowns { get; set; } = new();
        [JsonProperty("resume")] public string Resume { get; set; } = "";
        [JsonProperty("layouts")] public List<List<string>>? Layouts { get; set; }
    }

    public sealed class LobbyEvent : ServerEvent
    {
        [JsonProperty("guests")] public bool Guests { get; set; }
        [JsonProperty("units")] public List<UnitOnOffer> Units { get; set; } = new();
        [JsonProperty("zones")] public List<ZoneOnOffer> Zones { get; set; } = new();
    }

    public sealed class ReloadEvent : ServerEvent
    {
        [JsonProperty("view")] public double View { get; set; }
        [JsonProperty("hostile")] public List<string> Hostile { get; set; } = new();
        [JsonProperty("stats")] public Dictionary<string, double> Stats { get; set; } = new();
        [JsonProperty("skills")] public List<SkillDetails> Skills { get; set; } = new();
        [JsonProperty("terrain")] public bool? Terrain { get; set; }
        [JsonProperty("resources")] public Dictionary<string, ResourceDetails>? Resources { get; set; }
        [JsonProperty("level")] public long Level { get; set; }
    }

    public sealed class CatalogEvent : ServerEvent
    {
        [JsonProperty("hash")] public string Hash { get; set; } = "";
        [JsonProperty("page")] public long Page { get; set; }
        [JsonProperty("pages")] public long Pages { get; set; }
        [JsonProperty("units")] public List<CatalogUnit> Units { get; set; } = new();
        [JsonProperty("skills")] public List<CatalogSkill> Skills { get; set; } = new();
        [JsonProperty("buffs")] public List<CatalogBuff> Buffs { get; set; } = new();
        [JsonProperty("items")] public List<CatalogEntry> Items { get; set; } = new();
        [JsonProperty("fields")] public List<CatalogField> Fields { get; set; } = new();
    }

    public sealed class MessageEvent : ServerEvent
    {
        [JsonProperty("type")] public string Type { get; set; } = "";
        [JsonProperty("data")] public JToken? Data { get; set; }
    }

    public sealed class AppearEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("name")] public string Name { get; set; } = "";
        [JsonProperty("unit")] public string Unit { get; set; } = "";
        [JsonProperty("kind")] public string Kind { get; set; } = "";
        [JsonProperty("faction")] public string Faction { get; set; } = "";
        [JsonProperty("level")] public long Level { get; set; }
        [JsonProperty("at")] public Point At { get; set; }
        [JsonProperty("facing")] public double Facing { get; set; }
        [JsonProperty("hp")] public long Hp { get; set; }
        [JsonProperty("max_hp")] public long MaxHp { get; set; }
        [JsonProperty("hp_regen")] public double HpRegen { get; set; }
        [JsonProperty("state")] public string State { get; set; } = "";
        [JsonProperty("target")] public long? Target { get; set; }
        [JsonProperty("walk")] public WalkInProgress? Walk { get; set; }
        [JsonProperty("cast")] public CastInProgress? Cast { get; set; }
        [JsonProperty("buffs")] public List<BuffInProgress> Buffs { get; set; } = new();
        [JsonProperty("owner")] public long? Owner { get; set; }
        [JsonProperty("phase")] public string? Phase { get; set; }
        [JsonProperty("label")] public string? Label { get; set; }
        [JsonProperty("meta")] public JToken? Meta { get; set; }
        [JsonProperty("party")] public string? Party { get; set; }
        [JsonProperty("equipment")] public List<string>? Equipment { get; set; }
    }

    public sealed class VanishEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
    }

    public sealed class ZoneEnteredEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("zone")] public string Zone { get; set; } = "";
        [JsonProperty("view")] public double View { get; set; }
        [JsonProperty("at")] public Point At { get; set; }
        [JsonProperty("terrain")] public bool? Terrain { get; set; }
    }

    public sealed class TerrainEvent : ServerEvent
    {
        [JsonProperty("zone")] public string Zone { get; set; } = "";
        [JsonProperty("radius")] public double Radius { get; set; }
        [JsonProperty("bounds")] public List<double>? Bounds { get; set; }
        [JsonProperty("walls")] public List<WallShape> Walls { get; set; } = new();
        [JsonProperty("doors")] public List<DoorShape> Doors { get; set; } = new();
        [JsonProperty("portals")] public List<PortalShape> Portals { get; set; } = new();
    }

    public sealed class DoorEvent : ServerEvent
    {
        [JsonProperty("door")] public string Door { get; set; } = "";
        [JsonProperty("open")] public bool Open { get; set; }
    }

    public sealed class MoveEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("at")] public Point At { get; set; }
        [JsonProperty("to")] public Point To { get; set; }
        [JsonProperty("speed")] public double Speed { get; set; }
        [JsonProperty("via")] public List<Point>? Via { get; set; }
        [JsonProperty("forced")] public bool? Forced { get; set; }
    }

    public sealed class PlacedEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("at")] public Point At { get; set; }
    }

    public sealed class SwingEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("target")] public long Target { get; set; }
        [JsonProperty("facing")] public double Facing { get; set; }
    }

    public sealed class CastEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("skill")] public string Skill { get; set; } = "";
        [JsonProperty("target")] public long? Target { get; set; }
        [JsonProperty("seconds")] public double Seconds { get; set; }
        [JsonProperty("facing")] public double Facing { get; set; }
        [JsonProperty("at")] public Point? At { get; set; }
        [JsonProperty("stage")] public string? Stage { get; set; }
        [JsonProperty("area")] public CastArea? Area { get; set; }
    }

    public sealed class CastEndEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("skill")] public string Skill { get; set; } = "";
        [JsonProperty("outcome")] public string Outcome { get; set; } = "";
    }

    public sealed class ProjectileEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("skill")] public string Skill { get; set; } = "";
        [JsonProperty("target")] public long? Target { get; set; }
        [JsonProperty("to")] public Point To { get; set; }
        [JsonProperty("seconds")] public double Seconds { get; set; }
    }

    public sealed class ImmuneEvent : ServerEvent
    {
        [JsonProperty("source")] public long Source { get; set; }
        [JsonProperty("target")] public long Target { get; set; }
        [JsonProperty("what")] public string What { get; set; } = "";
    }

    public sealed class PhaseEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("phase")] public string? Phase { get; set; }
    }

    public sealed class CooldownEvent : ServerEvent
    {
        [JsonProperty("skill")] public string? Skill { get; set; }
        [JsonProperty("seconds")] public double Seconds { get; set; }
        [JsonProperty("charges")] public long? Charges { get; set; }
        [JsonProperty("recharges")] public List<double>? Recharges { get; set; }
        [JsonProperty("id")] public long Id { get; set; }
    }

    public sealed class ResourceEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("resource")] public string Resource { get; set; } = "";
        [JsonProperty("old")] public long Old { get; set; }
        [JsonProperty("new")] public long New { get; set; }
    }

    public sealed class FieldEvent : ServerEvent
    {
        [JsonProperty("field")] public long Field { get; set; }
        [JsonProperty("name")] public string Name { get; set; } = "";
        [JsonProperty("source")] public long Source { get; set; }
        [JsonProperty("at")] public Point At { get; set; }
        [JsonProperty("facing")] public double Facing { get; set; }
        [JsonProperty("area")] public AreaDetails Area { get; set; } = new();
        [JsonProperty("affects")] public string Affects { get; set; } = "";
        [JsonProperty("remaining")] public double Remaining { get; set; }
        [JsonProperty("to")] public Point? To { get; set; }
        [JsonProperty("speed")] public double? Speed { get; set; }
    }

    public sealed class FieldEndEvent : ServerEvent
    {
        [JsonProperty("field")] public long Field { get; set; }
        [JsonProperty("at")] public Point At { get; set; }
    }

    public sealed class AvoidEvent : ServerEvent
    {
        [JsonProperty("source")] public long Source { get; set; }
        [JsonProperty("target")] public long Target { get; set; }
        [JsonProperty("skill")] public string? Skill { get; set; }
        [JsonProperty("what")] public string What { get; set; } = "";
    }

    public sealed class FactionEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("faction")] public string Faction { get; set; } = "";
        [JsonProperty("hostile")] public List<string> Hostile { get; set; } = new();
    }

    public sealed class DamageEvent : ServerEvent
    {
        [JsonProperty("source")] public long Source { get; set; }
        [JsonProperty("target")] public long Target { get; set; }
        [JsonProperty("skill")] public string? Skill { get; set; }
        [JsonProperty("amount")] public long Amount { get; set; }
        [JsonProperty("old_hp")] public long OldHp { get; set; }
        [JsonProperty("hp")] public long Hp { get; set; }
        [JsonProperty("school")] public string? School { get; set; }
        [JsonProperty("critical")] public bool? Critical { get; set; }
        [JsonProperty("blocked")] public bool? Blocked { get; set; }
        [JsonProperty("absorbed")] public long? Absorbed { get; set; }
        [JsonProperty("buff")] public string? Buff { get; set; }
        [JsonProperty("field")] public string? Field { get; set; }
        [JsonProperty("cause")] public string? Cause { get; set; }
    }

    public sealed class HealEvent : ServerEvent
    {
        [JsonProperty("source")] public long Source { get; set; }
        [JsonProperty("target")] public long Target { get; set; }
        [JsonProperty("skill")] public string? Skill { get; set; }
        [JsonProperty("amount")] public long Amount { get; set; }
        [JsonProperty("overheal")] public long Overheal { get; set; }
        [JsonProperty("old_hp")] public long OldHp { get; set; }
        [JsonProperty("hp")] public long Hp { get; set; }
        [JsonProperty("buff")] public string? Buff { get; set; }
        [JsonProperty("field")] public string? Field { get; set; }
        [JsonProperty("cause")] public string? Cause { get; set; }
    }

    public sealed class EvadeEvent : ServerEvent
    {
        [JsonProperty("source")] public long Source { get; set; }
        [JsonProperty("target")] public long Target { get; set; }
        [JsonProperty("skill")] public string? Skill { get; set; }
    }

    public sealed class BuffEvent : ServerEvent
    {
        [JsonProperty("buff")] public string Buff { get; set; } = "";
        [JsonProperty("source")] public long Source { get; set; }
        [JsonProperty("stacks")] public long Stacks { get; set; }
        [JsonProperty("remaining")] public double? Remaining { get; set; }
        [JsonProperty("shield")] public long? Shield { get; set; }
        [JsonProperty("states")] public List<string>? States { get; set; }
        [JsonProperty("id")] public long Id { get; set; }
    }

    public sealed class BuffEndEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("buff")] public string Buff { get; set; } = "";
        [JsonProperty("source")] public long Source { get; set; }
    }

    public sealed class StatEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("stat")] public string Stat { get; set; } = "";
        [JsonProperty("old")] public double Old { get; set; }
        [JsonProperty("new")] public double New { get; set; }
    }

    public sealed class LevelEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("level")] public long Level { get; set; }
    }

    public sealed class EquipmentEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("equipment")] public List<string> Equipment { get; set; } = new();
    }

    public sealed class PartyEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("party")] public string? Party { get; set; }
    }

    public sealed class LabelEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("label")] public string? Label { get; set; }
        [JsonProperty("meta")] public JToken? Meta { get; set; }
    }

    public sealed class TargetEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("target")] public long? Target { get; set; }
    }

    public sealed class StateChangedEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("state")] public string State { get; set; } = "";
    }

    public sealed class StandingEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("hate")] public long Hate { get; set; }
        [JsonProperty("top")] public long Top { get; set; }
        [JsonProperty("rank")] public long Rank { get; set; }
        [JsonProperty("pull")] public long? Pull { get; set; }
    }

    public sealed class DeathEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("source")] public long? Source { get; set; }
    }

    public sealed class ReviveEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("at")] public Point At { get; set; }
        [JsonProperty("hp")] public long Hp { get; set; }
    }

    public sealed class RevivalEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("where")] public string Where { get; set; } = "";
        [JsonProperty("seconds")] public double Seconds { get; set; }
        [JsonProperty("during_fight")] public bool DuringFight { get; set; }
    }

    public sealed class EncounterChangedEvent : ServerEvent
    {
        [JsonProperty("encounter")] public string Encounter { get; set; } = "";
        [JsonProperty("state")] public string State { get; set; } = "";
        [JsonProperty("phase")] public string? Phase { get; set; }
    }

    public sealed class AnnounceEvent : ServerEvent
    {
        [JsonProperty("id")] public long? Id { get; set; }
        [JsonProperty("encounter")] public string? Encounter { get; set; }
        [JsonProperty("text")] public string Text { get; set; } = "";
    }

    public sealed class PortalRefusedEvent : ServerEvent
    {
        [JsonProperty("id")] public long Id { get; set; }
        [JsonProperty("portal")] public string Portal { get; set; } = "";
        [JsonProperty("message")] public string Message { get; set; } = "";
    }

    public sealed class OkEvent : ServerEvent
    {
        [JsonProperty("ref")] public long Ref { get; set; }
    }

    public sealed class ErrorEvent : ServerEvent
    {
        [JsonProperty("ref")] public long? Ref { get; set; }
        [JsonProperty("code")] public string Code { get; set; } = "";
        [JsonProperty("message")] public string Message { get; set; } = "";
    }

    public sealed class AreaDetails
    {
        [JsonProperty("shape")] public string Shape { get; set; } = "";
        [JsonProperty("size")] public double Size { get; set; }
        [JsonProperty("angle")] public double Angle { get; set; }
        [JsonProperty("width")] public double Width { get; set; }
        [JsonProperty("affects")] public string Affects { get; set; } = "";
        [JsonProperty("inner")] public double? Inner { get; set; }
        [JsonProperty("turn")] public double? Turn { get; set; }
    }

    public sealed class BuffInProgress
    {
        [JsonProperty("buff")] public string Buff { get; set; } = "";
        [JsonProperty("source")] public long Source { get; set; }
        [JsonProperty("stacks")] public long Stacks { get; set; }
        [JsonProperty("remaining")] public double? Remaining { get; set; }
        [JsonProperty("shield")] public long? Shield { get; set; }
        [JsonProperty("states")] public List<string>? States { get; set; }
    }

    public sealed class CastArea
    {
        [JsonProperty("shape")] public string Shape { get; set; } = "";
        [JsonProperty("size")] public double Size { get; set; }
        [JsonProperty("angle")] public double Angle { get; set; }
        [JsonProperty("width")] public double Width { get; set; }
        [JsonProperty("affects")] public string Affects { get; set; } = "";
        [JsonProperty("inner")] public double? Inner { get; set; }
        [JsonProperty("turn")] public double? Turn { get; set; }
        [JsonProperty("fixed")] public bool Fixed { get; set; }
    }

    public sealed class CastInProgress
    {
        [JsonProperty("skill")] public string Skill { get; set; } = "";
        [JsonProperty("target")] public long? Target { get; set; }
        [JsonProperty("at")] public Point At { get; set; }
        [JsonProperty("stage")] public string Stage { get; set; } = "";
        [JsonProperty("seconds")] public double Seconds { get; set; }
        [JsonProperty("remaining")] public double Remaining { get; set; }
        [JsonProperty("area")] public CastArea? Area { get; set; }
    }

    public sealed class CatalogBuff
    {
        [JsonProperty("id")] public string Id { get; set; } = "";
        [JsonProperty("label")] public string Label { get; set; } = "";
        [JsonProperty("description")] public string Description { get; set; } = "";
        [JsonProperty("icon")] public string? Icon { get; set; }
        [JsonProperty("meta")] public JToken? Meta { get; set; }
        [JsonProperty("control")] public string? Control { get; set; }
        [JsonProperty("states")] public List<string> States { get; set; } = new();
        [JsonProperty("tags")] public List<string> Tags { get; set; } = new();
    }

    public sealed class CatalogEntry
    {
        [JsonProperty("id")] public string Id { get; set; } = "";
        [JsonProperty("label")] public string Label { get; set; } = "";
        [JsonProperty("description")] public string Description { get; set; } = "";
        [JsonProperty("icon")] public string? Icon { get; set; }
        [JsonProperty("meta")] public JToken? Meta { get; set; }
    }

    public sealed class CatalogField
    {
        [JsonProperty("id")] public string Id { get; set; } = "";
        [JsonProperty("label")] public string Label { get; set; } = "";
        [JsonProperty("description")] public string Description { get; set; } = "";
        [JsonProperty("icon")] public string? Icon { get; set; }
        [JsonProperty("meta")] public JToken? Meta { get; set; }
        [JsonProperty("area")] public AreaDetails Area { get; set; } = new();
    }

    public sealed class CatalogSkill
    {
        [JsonProperty("id")] public string Id { get; set; } = "";
        [JsonProperty("label")] public string Label { get; set; } = "";
        [JsonProperty("description")] public string Description { get; set; } = "";
        [JsonProperty("icon")] public string? Icon { get; set; }
        [JsonProperty("meta")] public JToken? Meta { get; set; }
        [JsonProperty("targets")] public string Targets { get; set; } = "";
        [JsonProperty("area")] public AreaDetails? Area { get; set; }
    }

    public sealed class CatalogUnit
    {
        [JsonProperty("id")] public string Id { get; set; } = "";
        [JsonProperty("label")] public string Label { get; set; } = "";
        [JsonProperty("description")] public string Description { get; set; } = "";
        [JsonProperty("icon")] public string? Icon { get; set; }
        [JsonProperty("meta")] public JToken? Meta { get; set; }
        [JsonProperty("kind")] public string Kind { get; set; } = "";
    }

    public sealed class CooldownInProgress
    {
        [JsonProperty("skill")] public string? Skill { get; set; }
        [JsonProperty("seconds")] public double Seconds { get; set; }
        [JsonProperty("charges")] public long? Charges { get; set; }
        [JsonProperty("recharges")] public List<double>? Recharges { get; set; }
    }

    public sealed class DoorShape
    {
        [JsonProperty("door")] public string Door { get; set; } = "";
        [JsonProperty("blocks")] public string Blocks { get; set; } = "";
        [JsonProperty("outline")] public List<Point> Outline { get; set; } = new();
        [JsonProperty("open")] public bool Open { get; set; }
    }

    public sealed class PortalShape
    {
        [JsonProperty("portal")] public string Portal { get; set; } = "";
        [JsonProperty("outline")] public List<Point> Outline { get; set; } = new();
        [JsonProperty("zone")] public string Zone { get; set; } = "";
    }

    public sealed class ResourceDetails
    {
        [JsonProperty("value")] public long Value { get; set; }
        [JsonProperty("max")] public long Max { get; set; }
        [JsonProperty("regen")] public double Regen { get; set; }
    }

    public sealed class SkillDetails
    {
        [JsonProperty("id")] public string Id { get; set; } = "";
        [JsonProperty("level")] public long Level { get; set; }
        [JsonProperty("targets")] public string Targets { get; set; } = "";
        [JsonProperty("range")] public double Range { get; set; }
        [JsonProperty("cast_time")] public double CastTime { get; set; }
        [JsonProperty("cooldown")] public double Cooldown { get; set; }
        [JsonProperty("cost")] public double Cost { get; set; }
        [JsonProperty("charge")] public double Charge { get; set; }
        [JsonProperty("channel")] public double Channel { get; set; }
        [JsonProperty("global_cooldown")] public bool GlobalCooldown { get; set; }
        [JsonProperty("costs")] public Dictionary<string, double>? Costs { get; set; }
        [JsonProperty("charges")] public long? Charges { get; set; }
        [JsonProperty("area")] public AreaDetails? Area { get; set; }
        [JsonProperty("description")] public string? Description { get; set; }
    }

    public sealed class UnitOnOffer
    {
        [JsonProperty("id")] public string Id { get; set; } = "";
        [JsonProperty("level")] public long Level { get; set; }
        [JsonProperty("stats")] public Dictionary<string, double> Stats { get; set; } = new();
        [JsonProperty("skills")] public List<SkillDetails> Skills { get; set; } = new();
    }

    public sealed class WalkInProgress
    {
        [JsonProperty("to")] public Point To { get; set; }
        [JsonProperty("speed")] public double Speed { get; set; }
        [JsonProperty("via")] public List<Point>? Via { get; set; }
        [JsonProperty("forced")] public bool? Forced { get; set; }
    }

    public sealed class WallShape
    {
        [JsonProperty("blocks")] public string Blocks { get; set; } = "";
        [JsonProperty("outline")] public List<Point> Outline { get; set; } = new();
        [JsonProperty("holes")] public List<List<Point>> Holes { get; set; } = new();
    }

    public sealed class ZoneOnOffer
    {
        [JsonProperty("id")] public string Id { get; set; } = "";
        [JsonProperty("instanced")] public bool Instanced { get; set; }
        [JsonProperty("entries")] public List<string> Entries { get; set; } = new();
    }
}
