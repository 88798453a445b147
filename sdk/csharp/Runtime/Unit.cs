#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Aggro.Protocol;
using Newtonsoft.Json.Linq;

namespace Aggro
{
    public sealed class Buff
    {
        internal Buff(BuffInProgress buff, double time)
        {
            (Id, Source, Stacks, Shield) = (buff.Buff, buff.Source, buff.Stacks, buff.Shield);
            (States, Time) = (buff.States ?? new(), new(time, buff.Remaining));
        }

        public string Id { get; }
        public long Source { get; }
        public long Stacks { get; }
        public long? Shield { get; }
        public IReadOnlyList<string> States { get; }
        public Interval Time { get; }
    }

    public sealed class Cast
    {
        internal Cast(CastEvent cast, double time)
        {
            (Skill, Target, At, Stage) = (cast.Skill, cast.Target, cast.At, cast.Stage ?? "cast");
            (Area, Facing, Time) = (cast.Area, cast.Facing, new(time, cast.Seconds));
        }

        internal Cast(CastInProgress cast, double facing, double time)
        {
            (Skill, Target, At, Stage) = (cast.Skill, cast.Target, cast.At, cast.Stage);
            (Area, Facing, Time) = (cast.Area, facing, new(time + cast.Remaining - cast.Seconds, cast.Seconds));
        }

        public string Skill { get; }
        public long? Target { get; }
        public Point? At { get; }
        public string Stage { get; }
        public CastArea? Area { get; }
        public double Facing { get; }
        public Interval Time { get; }
    }

    /// <summary>One unit in view. At and Hp are worked out for the moment at which they are read.</summary>
    public sealed class Unit
    {
        readonly Func<double> now;
        readonly Gauge health;
        readonly Dictionary<(string Buff, long Source), Buff> buffs = new();
        Walk walk = null!;
        bool forced;
        // Only your own unit has one, from its first command on.
        Prediction? prediction;

        internal Unit(AppearEvent looks, double time, Func<double> now)
        {
            this.now = now;
            (Id, Name, Type, Kind, Owner) = (looks.Id, looks.Name, looks.Unit, looks.Kind, looks.Owner);
            (Label, Meta, Party, Equipment) = (looks.Label, looks.Meta, looks.Party, looks.Equipment ?? new());
            (Faction, Level, State, Target) = (looks.Faction, looks.Level, looks.State, looks.Target);
            (Phase, Facing) = (looks.Phase, looks.Facing);
            health = new Gauge(now).Change(time, looks.Hp, looks.MaxHp, looks.HpRegen);
            foreach (var buff in looks.Buffs) Gain(buff, time);
            if (looks.Cast is { } cast) Cast = new Cast(cast, looks.Facing, time);
            Place(looks.At, time, looks.Walk);
        }

        public long Id { get; }
        public string Name { get; }

        /// <summary>Its id in the content, which the protocol calls unit.</summary>
        public string Type { get; }
        public string Kind { get; }
        public long? Owner { get; }
        public string? Label { get; private set; }
        public JToken? Meta { get; private set; }
        public string? Party { get; private set; }
        public IReadOnlyList<string> Equipment { get; private set; }
        public string Faction { get; private set; }
        public long Level { get; private set; }
        public string State { get; private set; }
        public long? Target { get; private set; }
        public string? Phase { get; private set; }
        public double Facing { get; private set; }
        public Cast? Cast { get; private set; }

        /// <summary>Your place in this monster's hate table.</summary>
        public StandingEvent? Standing { get; private set; }

        public bool Alive => State != "dead";
        public long Hp => Alive ? health.Value : 0;
        public long MaxHp => (long)health.Max;
        public IReadOnlyCollection<Buff> Buffs => buffs.Values;

        /// <summary>What its buffs make it, such as invulnerable or feared.</summary>
        public IEnumerable<string> States => Buffs.SelectMany(buff => buff.States).Distinct();

        /// <summary>Where to draw it. For your own unit, that is predicted.</summary>
        public Point At => prediction?.At(now()) ?? ServerAt;

        /// <summary>Where the server's events alone put it.</summary>
        public Point ServerAt => walk.At(now());

        /// <summary>The corners that it has still to reach, and last its goal.</summary>
        public IReadOnlyList<Point> Path
        {
            get
            {
                var (shown, time) = prediction?.Shown(now()) ?? (walk, now());
                return shown.Ahead(time);
            }
        }

        public bool Moving => Path.Count > 0;

        /// <summary>Whether it is being pushed or pulled, or runs in fear.</summary>
        public bool Forced => forced && now() < walk.End;

        public double DistanceTo(Unit other) => At.DistanceTo(other.At);

        internal void Predict(long reference, Point goal, double speed)
        {
            if (At.DistanceTo(goal) > 0.01) Facing = (goal - At).Angle;
            (prediction ??= new Prediction(walk)).Guess(reference, goal, speed, now());
        }

        internal void Apply(ServerEvent heard, double time)
        {
            switch (heard)
            {
                case MoveEvent e: Place(e.At, time, e.As<WalkInProgress>()); break;
                case PlacedEvent { Ev: "stop" } e: Place(e.At, time, null); break;
                case PlacedEvent e: Jump(e.At, time); break;
                case ZoneEnteredEvent e: Jump(e.At, time); break;
                case ReviveEvent e:
                    State = "idle";
                    health.Change(time, e.Hp);
                    Jump(e.At, time);
                    break;
                case OkEvent e: prediction?.Answer(e.Ref, true, time, now()); break;
                case ErrorEvent e: prediction?.Answer(e.Ref, false, time, now()); break;
                case DamageEvent e: health.Change(time, e.Hp); break;
                case HealEvent e: health.Change(time, e.Hp); break;
                case StatEvent e: health.Follow("hp", e, time); break;
                case BuffEvent e: Gain(e.As<BuffInProgress>(), time); break;
                case BuffEndEvent e: buffs.Remove((e.Buff, e.Source)); break;
                case DeathEvent: State = "dead"; break;
                case StateChangedEvent e: State = e.State; break;
                case TargetEvent e: Target = e.Target; break;
                case PhaseEvent e: Phase = e.Phase; break;
                case FactionEvent e: Faction = e.Faction; break;
                case LevelEvent e: Level = e.Level; break;
                case ReloadEvent e: Level = e.Level; break;
                case EquipmentEvent e: Equipment = e.Equipment; break;
                case PartyEvent e: Party = e.Party; break;
                case LabelEvent e: (Label, Meta) = (e.Label, e.Meta); break;
                case SwingEvent e: Facing = e.Facing; break;
                case CastEvent e:
                    Facing = e.Facing;
                    if (e.Seconds > 0) Cast = new Cast(e, time);
                    break;
                case CastEndEvent: Cast = null; break;
                case StandingEvent e: Standing = e.Rank > 0 ? e : null; break;
            }
        }

        void Place(Point at, double time, WalkInProgress? under)
        {
            walk = new Walk(at, under?.To, under?.Via, under?.Speed ?? 0, time);
            forced = under?.Forced ?? false;
            var pushed = forced && !States.Contains("feared");
            if (under != null && !pushed && walk.End > time) Facing = (under.To - at).Angle;
            prediction?.Confirm(walk, forced, now());
        }

        void Jump(Point at, double time)
        {
            prediction = null;
            Place(at, time, null);
        }

        void Gain(BuffInProgress buff, double time) =>
            buffs[(buff.Buff, buff.Source)] = new Buff(buff, time);
    }
}
