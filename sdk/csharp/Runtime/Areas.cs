#nullable enable
using System;
using System.Collections.Generic;
using Aggro.Protocol;

namespace Aggro
{
    /// <summary>Ground that a field lies on, or that a cast is about to hit.</summary>
    public abstract class PlacedArea
    {
        private protected PlacedArea(string name, long source, AreaDetails area, double facing, Interval time) =>
            (Name, Source, Area, Facing, Time) = (name, source, area, facing, time);

        /// <summary>The field's id in the content, or the skill's.</summary>
        public string Name { get; }
        public long Source { get; }
        public AreaDetails Area { get; }
        public abstract Point At { get; }

        /// <summary>In radians, before the area's own turn.</summary>
        public double Facing { get; }
        public Interval Time { get; }

        public bool Covers(Point point)
        {
            var offset = point - At;
            var (metres, angle) = (offset.Length, offset.Angle - Facing - (Area.Turn ?? 0) * Math.PI / 180);
            var (ahead, aside) = (metres * Math.Cos(angle), Math.Abs(metres * Math.Sin(angle)));
            if (metres < (Area.Inner ?? 0)) return false;
            if (Area.Shape == "line") return ahead >= 0 && ahead <= Area.Size && aside <= Area.Width / 2;
            var outsideCone = metres > 0 && Math.Atan2(aside, ahead) > Area.Angle * Math.PI / 360;
            return metres <= Area.Size && !(Area.Shape == "cone" && outsideCone);
        }
    }

    /// <summary>An area with a lifetime. It may fly, so At is worked out when it is read.</summary>
    public sealed class Field : PlacedArea
    {
        readonly Walk flight;
        readonly Func<double> now;

        internal Field(FieldEvent field, double time, Func<double> now)
            : base(field.Name, field.Source, field.Area, field.Facing, new(time, field.Remaining))
        {
            (Id, Affects, this.now) = (field.Field, field.Affects, now);
            flight = new Walk(field.At, field.To, null, field.Speed ?? 0, time);
        }

        public long Id { get; }
        public string Affects { get; }
        public override Point At => flight.At(now());
    }

    /// <summary>Where a cast in progress would land, as of the moment when it was asked for.</summary>
    public sealed class Telegraph : PlacedArea
    {
        Telegraph(Unit caster, Cast cast, Point at, double facing, Unit? target)
            : base(cast.Skill, caster.Id, Wire.Reshape<AreaDetails>(cast.Area!), facing, cast.Time) =>
            (At, Follows) = (at, target?.Id);

        public override Point At { get; }

        /// <summary>The unit that it stays aimed at, wherever that goes.</summary>
        public long? Follows { get; }

        /// <summary>Null if the cast has no area, or lies on a unit out of view.</summary>
        internal static Telegraph? Of(Unit caster, IReadOnlyDictionary<long, Unit> units)
        {
            if (caster.Cast is not { Area: { } area } cast) return null;
            var target = !area.Fixed && cast.Target is { } id ? units.GetValueOrDefault(id) : null;
            var fromCaster = area.Shape is "cone" or "line";
            if ((fromCaster ? caster.At : target?.At ?? cast.At) is not { } at) return null;
            var facing = target != null && at.DistanceTo(target.At) > 1e-3 ? (target.At - at).Angle : cast.Facing;
            return new Telegraph(caster, cast, at, facing, target);
        }
    }
}
