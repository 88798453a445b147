#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using Aggro.Protocol;
using Newtonsoft.Json.Linq;

namespace Aggro
{
    /// <summary>A client's picture of its surroundings, built from events alone. It touches no socket.</summary>
    public sealed class WorldMirror
    {
        // A frame later than this means that the server's clock has slipped, and not just the network.
        const double SlipSeconds = 0.5;
        const double DriftShare = 0.05;
        const double SteerMetres = 1000;
        static readonly string[] HoldingStates = { "stun", "root", "feared" };

        readonly Func<double> clock;
        readonly FrameReader reader = new();
        readonly Kit kit;
        readonly Dictionary<long, Unit> units = new();
        readonly Dictionary<long, Field> fields = new();
        readonly Dictionary<string, bool> doors = new();
        readonly Dictionary<string, EncounterChangedEvent> encounters = new();
        double tickSeconds, frameTime, clockOffset;

        /// <param name="clock">Seconds, from any origin. The default is the system's steady clock.</param>
        public WorldMirror(Func<double>? clock = null)
        {
            this.clock = clock ?? SystemClock;
            kit = new Kit(() => Now);
        }

        /// <summary>The game time in seconds, which runs on smoothly between frames.</summary>
        public double Now => clock() + clockOffset;

        /// <summary>Everything in view, with your own unit and the dead.</summary>
        public IReadOnlyDictionary<long, Unit> Units => units;
        public Unit? Me { get; private set; }
        public string Zone { get; private set; } = "";
        public double View { get; private set; }
        public IReadOnlyList<string> Hostile { get; private set; } = Array.Empty<string>();
        public IReadOnlyDictionary<string, double> Stats => kit.Stats;
        public IReadOnlyDictionary<string, SkillDetails> Skills => kit.Skills;
        public long Mana => kit.Mana.Value;

        /// <summary>Such as rage. Mana is not among them.</summary>
        public IReadOnlyDictionary<string, Gauge> Resources => kit.Resources;
        public IReadOnlyDictionary<long, Field> Fields => fields;
        public TerrainEvent? Terrain { get; private set; }

        /// <summary>Whether each is open.</summary>
        public IReadOnlyDictionary<string, bool> Doors => doors;

        /// <summary>The latest event of each that has ever begun.</summary>
        public IReadOnlyDictionary<string, EncounterChangedEvent> Encounters => encounters;

        /// <summary>When you may rise, if you are dead and the zone has a rule for it.</summary>
        public double? ReviveTime { get; private set; }

        public bool IsHostile(Unit unit) => unit != Me && Hostile.Contains(unit.Faction);

        /// <summary>The living hostile units in view, nearest first.</summary>
        public List<Unit> Enemies() => Living(IsHostile);

        /// <summary>The living units of your faction in view, with your own, nearest first.</summary>
        public List<Unit> Allies() => Living(unit => unit.Faction == Me!.Faction);

        /// <summary>The areas of the casts in progress, as they lie now.</summary>
        public List<Telegraph> Telegraphs() =>
            units.Values.Select(unit => Telegraph.Of(unit, units)).OfType<Telegraph>().ToList();

        /// <summary>The cooldown that a skill is waiting for, be it its own or the global one.</summary>
        public Interval? Cooldown(string skill) => kit.Cooldown(skill);

        /// <summary>How many are left, or null for a skill that has no charges.</summary>
        public long? Charges(string skill) => kit.Charges(skill);

        /// <summary>Whether you are alive and not casting, and the skill has cooled and can be paid for.</summary>
        public bool Ready(string skill) => Me is { Alive: true, Cast: null } && kit.Ready(skill);

        /// <summary>Starts the walk that a command will cause, before the server answers. The answer must follow.</summary>
        public void Predict(Command command, long reference)
        {
            if (Me is not { Alive: true, Forced: false } || Me.States.Intersect(HoldingStates).Any()) return;
            var from = Me.At;
            Point? wanted = command switch
            {
                MoveCommand move => move.To,
                SteerCommand { Direction: { Length: > 0 } way } => from + way * (SteerMetres / way.Length),
                SteerCommand or StopCommand => from,
                _ => null,
            };
            if (wanted is not { } goal || !double.IsFinite(goal.Length)) return;
            if (Terrain != null) goal = Prediction.BeforeWalls(Terrain, doors, from, goal);
            Me.Predict(reference, goal, Stats["move_speed"]);
        }

        /// <param name="text">A server's frame, plain or compact.</param>
        /// <param name="applied">Called after each event has taken effect.</param>
        /// <param name="age">The seconds for which the frame has waited since it arrived.</param>
        public void ApplyFrame(string text, Action<ServerEvent>? applied = null, double age = 0)
        {
            var (tick, events) = reader.Read(text);
            KeepTime(tick, age, answers: events.Any(heard => heard is OkEvent or ErrorEvent));
            foreach (var heard in events)
            {
                if (heard is WelcomeEvent welcome)
                {
                    tickSeconds = welcome.TickSeconds;
                    KeepTime(tick, age, afresh: true);
                }
                Apply(heard, frameTime);
                var unit = Subject(heard);
                unit?.Apply(heard, frameTime);
                if (unit == Me) kit.Apply(heard, frameTime);
                applied?.Invoke(heard);
            }
        }

        internal static double SystemClock() => (double)Stopwatch.GetTimestamp() / Stopwatch.Frequency;

        /// <summary>
        /// Follows the frames that came soonest, so that a late one does not jerk every walker back.
        /// One that answers a command may come up to a tick before its time.
        /// </summary>
        void KeepTime(long tick, double age, bool afresh = false, bool answers = false)
        {
            frameTime = tick * tickSeconds;
            var late = Now - age - frameTime;
            if (answers && late < 0) late = Math.Min(0, late + tickSeconds);
            clockOffset -= afresh || late < 0 || late > SlipSeconds ? late : late * DriftShare;
        }

        /// <summary>The unit that an event changes. One that names none is about your own.</summary>
        Unit? Subject(ServerEvent heard) =>
            heard.Json[heard is DamageEvent or HealEvent ? "target" : "id"] is { Type: JTokenType.Integer } id
                ? units.GetValueOrDefault((long)id)
                : Me;

        void Apply(ServerEvent heard, double time)
        {
            switch (heard)
            {
                case WelcomeEvent e:
                    units.Clear();
                    Me = units[e.You] = new Unit(e.As<AppearEvent>(), time, () => Now);
                    Hostile = e.Hostile;
                    Enter(e.Zone, e.View);
                    break;
                case ZoneEnteredEvent e: Enter(e.Zone, e.View); break;
                case ReloadEvent e:
                    (View, Hostile) = (e.View, e.Hostile);
                    if (e.Terrain != true) Terrain = null;
                    break;
                case FactionEvent e when e.Id == Me?.Id: Hostile = e.Hostile; break;
                case AppearEvent e: units[e.Id] = new Unit(e, time, () => Now); break;
                case VanishEvent e: units.Remove(e.Id); break;
                case FieldEvent e: fields[e.Field] = new Field(e, time, () => Now); break;
                case FieldEndEvent e: fields.Remove(e.Field); break;
                case TerrainEvent e:
                    Terrain = e;
                    doors.Clear();
                    foreach (var door in e.Doors) doors[door.Door] = door.Open;
                    break;
                case DoorEvent e: doors[e.Door] = e.Open; break;
                case EncounterChangedEvent e: encounters[e.Encounter] = e; break;
                case RevivalEvent e: ReviveTime = e.Where == "never" ? double.PositiveInfinity : time + e.Seconds; break;
                case ReviveEvent e when e.Id == Me?.Id: ReviveTime = null; break;
            }
        }

        void Enter(string zone, double view)
        {
            (Zone, View, Terrain, ReviveTime) = (zone, view, null, null);
            fields.Clear();
            doors.Clear();
            encounters.Clear();
        }

        List<Unit> Living(Func<Unit, bool> test) =>
            units.Values.Where(unit => unit.Alive && test(unit)).OrderBy(unit => Me!.DistanceTo(unit)).ToList();
    }
}
