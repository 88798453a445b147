#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Aggro.Protocol;

namespace Aggro
{
    /// <summary>What a client knows only of its own unit: its stats, skills, resources and cooldowns.</summary>
    internal sealed class Kit
    {
        // No skill has this id.
        const string GlobalCooldown = "";

        readonly Func<double> now;
        readonly Dictionary<string, Interval> cooldowns = new();
        // By skill: when each spent charge is back.
        readonly Dictionary<string, double[]> recharges = new();

        public Kit(Func<double> now) => (this.now, Mana) = (now, new Gauge(now));

        public Gauge Mana { get; }
        public Dictionary<string, double> Stats { get; private set; } = new();
        public Dictionary<string, SkillDetails> Skills { get; private set; } = new();
        public Dictionary<string, Gauge> Resources { get; } = new();

        public Interval? Cooldown(string skill)
        {
            var own = cooldowns.GetValueOrDefault(skill);
            var waits = Skills.GetValueOrDefault(skill)?.GlobalCooldown ?? false;
            var shared = waits ? cooldowns.GetValueOrDefault(GlobalCooldown) : default;
            var last = shared.End > own.End ? shared : own;
            return last.End > now() ? last : null;
        }

        public long? Charges(string skill)
        {
            var most = Skills.GetValueOrDefault(skill)?.Charges ?? 1;
            var spent = recharges.GetValueOrDefault(skill)?.Count(back => back > now()) ?? 0;
            return most > 1 ? Math.Max(0, most - spent) : null;
        }

        public bool Ready(string skill) =>
            Skills.TryGetValue(skill, out var details)
            && Cooldown(skill) is null
            && Mana.Value >= details.Cost
            && (details.Costs ?? new()).All(due =>
                (due.Key == "mana" ? Mana : Resources.GetValueOrDefault(due.Key))?.Value >= due.Value);

        public void Apply(ServerEvent heard, double time)
        {
            switch (heard)
            {
                case WelcomeEvent e:
                    Replace(e.As<ReloadEvent>(), time);
                    Mana.Change(time, e.Mana);
                    cooldowns.Clear();
                    recharges.Clear();
                    foreach (var cooldown in e.Cooldowns) Cool(cooldown, time);
                    break;
                case ReloadEvent e: Replace(e, time); break;
                case CooldownEvent e: Cool(e.As<CooldownInProgress>(), time); break;
                case ResourceEvent e: Resources.GetValueOrDefault(e.Resource)?.Change(time, e.New); break;
                case StatEvent e:
                    Mana.Follow("mana", e, time);
                    if (Stats.ContainsKey(e.Stat)) Stats[e.Stat] = e.New;
                    break;
            }
        }

        void Replace(ReloadEvent kit, double time)
        {
            Stats = new(kit.Stats);
            Skills = kit.Skills.ToDictionary(skill => skill.Id);
            Mana.Change(time, max: Stats["max_mana"], regen: Stats["mana_regen"]);
            Resources.Clear();
            foreach (var (name, each) in kit.Resources ?? new())
                Resources[name] = new Gauge(now).Change(time, each.Value, each.Max, each.Regen);
        }

        void Cool(CooldownInProgress cooldown, double time)
        {
            var skill = cooldown.Skill ?? GlobalCooldown;
            cooldowns[skill] = cooldown.Seconds > 0 ? new Interval(time, cooldown.Seconds) : default;
            recharges[skill] = (cooldown.Recharges ?? new()).Select(left => time + left).ToArray();
        }
    }
}
