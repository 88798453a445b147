// Plays the fixtures' steps, and gives what the mirror shows after each.
using System;
using System.Collections.Generic;
using System.Linq;
using Aggro;
using Aggro.Protocol;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

static class Fixtures
{
    const double Forever = 1e6;

    public static object PlayAll(string text) =>
        JArray.Load(new JsonTextReader(new System.IO.StringReader(text)) { DateParseHandling = DateParseHandling.None })
            .Select(steps => Play(steps).ToList());

    static IEnumerable<JObject> Play(JToken steps)
    {
        var clock = 0.0;
        var world = new WorldMirror(() => clock);
        foreach (var step in steps)
        {
            clock = (double)step["time"]!;
            if (step["frame"] is { } frame) world.ApplyFrame(frame.ToString());
            if (step["send"] is { } send) world.Predict(ReadCommand(send), (long)send["ref"]!);
            yield return JObject.FromObject(Snapshot(world, step["probe"]?.ToObject<Point[]>() ?? new Point[0]));
        }
    }

    static Command ReadCommand(JToken json) =>
        (Command)json.ToObject(typeof(Command).Assembly.GetType($"Aggro.Protocol.{json["op"]}Command", true, true)!)!;

    static object Snapshot(WorldMirror world, Point[] probes)
    {
        double Left(double end) => Math.Clamp(end - world.Now, 0, Forever);
        object Area(PlacedArea area) => new
        {
            name = area.Name, source = area.Source, at = area.At, facing = area.Facing,
            seconds = Left(area.Time.End), covers = probes.Where(area.Covers),
        };
        return new
        {
            you = world.Me!.Id, zone = world.Zone, view = world.View, hostile = world.Hostile,
            mana = world.Mana, stats = world.Stats,
            resources = world.Resources.ToDictionary(each => each.Key, each => new[] { each.Value.Value, each.Value.Max }),
            skills = world.Skills.Keys.ToDictionary(id => id, id => new
            {
                ready = world.Ready(id), cooldown = Left(world.Cooldown(id)?.End ?? 0), charges = world.Charges(id),
            }),
            in_view = world.Units.Keys.OrderBy(id => id),
            units = world.Units.Values.ToDictionary(unit => unit.Id, Snapshot),
            fields = world.Fields.Values.ToDictionary(field => field.Id, Area),
            telegraphs = world.Telegraphs().ToDictionary(each => each.Source, Area),
            walls = world.Terrain?.Walls.Count, doors = world.Doors,
            encounters = world.Encounters.ToDictionary(each => each.Key, each => each.Value.State),
            revive_in = world.ReviveTime is { } time ? Left(time) : (double?)null,
        };
    }

    static object Snapshot(Unit unit) => new
    {
        name = unit.Name, label = unit.Label, meta = unit.Meta, party = unit.Party, equipment = unit.Equipment,
        unit = unit.Type, kind = unit.Kind, faction = unit.Faction, level = unit.Level, state = unit.State,
        target = unit.Target, owner = unit.Owner, phase = unit.Phase, facing = unit.Facing,
        hp = unit.Hp, max_hp = unit.MaxHp, at = unit.At, server_at = unit.ServerAt,
        moving = unit.Moving, path = unit.Path, forced = unit.Forced, casting = unit.Cast?.Skill,
        buffs = unit.Buffs.GroupBy(buff => buff.Id).ToDictionary(same => same.Key, same => same.Sum(buff => buff.Stacks)),
        states = unit.States.OrderBy(state => state),
        standing = new[] { unit.Standing?.Hate ?? 0, unit.Standing?.Top ?? 0, unit.Standing?.Rank ?? 0 },
    };
}
