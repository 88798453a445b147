// What changes steadily between events, and so is worked out when it is read.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Aggro.Protocol;

namespace Aggro
{
    /// <summary>Straight legs at one speed, from a game time. With one point, it stands still.</summary>
    internal sealed class Walk
    {
        readonly Point[] points;
        readonly double[] times;

        public Walk(Point at, Point? to, IEnumerable<Point>? via, double speed, double start)
        {
            var corners = via ?? Array.Empty<Point>();
            points = to is { } first ? new[] { at, first }.Concat(corners).ToArray() : new[] { at };
            times = new double[points.Length];
            times[0] = start;
            for (var leg = 1; leg < points.Length; leg++)
                times[leg] = times[leg - 1] + (speed > 0 ? points[leg - 1].DistanceTo(points[leg]) / speed : 0);
        }

        public double Start => times[0];
        public double End => times[^1];
        public Point Goal => points[^1];

        public Point At(double time)
        {
            for (var leg = 1; leg < points.Length; leg++)
            {
                var (start, end) = (times[leg - 1], times[leg]);
                if (time >= end || start == end) continue;
                var share = Math.Max(0, time - start) / (end - start);
                return points[leg - 1] + (points[leg] - points[leg - 1]) * share;
            }
            return Goal;
        }

        /// <summary>The ends of the legs that are not over yet.</summary>
        public Point[] Ahead(double time) => points.Where((_, index) => index > 0 && time < times[index]).ToArray();
    }

    /// <summary>Health, mana or another resource, whose regeneration the server does not announce.</summary>
    public sealed class Gauge
    {
        readonly Func<double> now;
        double value, regen, since;

        internal Gauge(Func<double> now) => this.now = now;

        public long Value => (long)(Exact(now()) + 0.5);
        public double Max { get; private set; }

        internal Gauge Change(double time, double? value = null, double? max = null, double? regen = null)
        {
            (this.value, since) = (value ?? Exact(time), time);
            (Max, this.regen) = (max ?? Max, regen ?? this.regen);
            return this;
        }

        internal void Follow(string name, StatEvent change, double time)
        {
            if (change.Stat == name) Change(time, value: change.New);
            if (change.Stat == $"max_{name}") Change(time, max: change.New);
            if (change.Stat == $"{name}_regen") Change(time, regen: change.New);
        }

        double Exact(double time) => Math.Max(0, Math.Min(Max, value + regen * Math.Max(0, time - since)));
    }

    /// <summary>From one game time to another, in seconds. The end may be infinite.</summary>
    public readonly struct Interval
    {
        public Interval(double start, double? seconds) =>
            (Start, End) = (start, start + (seconds ?? double.PositiveInfinity));

        public double Start { get; }
        public double End { get; }
    }
}
