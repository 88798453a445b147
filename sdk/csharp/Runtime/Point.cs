#nullable enable
using System;
using Newtonsoft.Json;

namespace Aggro
{
    /// <summary>A position or a direction on the ground, in metres.</summary>
    [JsonConverter(typeof(PointConverter))]
    public readonly struct Point
    {
        public Point(double x, double y) => (X, Y) = (x, y);

        public double X { get; }
        public double Y { get; }
        public double Length => Math.Sqrt(X * X + Y * Y);

        /// <summary>In radians, anticlockwise from the x axis.</summary>
        public double Angle => Math.Atan2(Y, X);

        public double DistanceTo(Point other) => (other - this).Length;

        public static Point operator +(Point a, Point b) => new(a.X + b.X, a.Y + b.Y);
        public static Point operator -(Point a, Point b) => new(a.X - b.X, a.Y - b.Y);
        public static Point operator *(Point a, double scale) => new(a.X * scale, a.Y * scale);

        public override string ToString() => FormattableString.Invariant($"({X:0.##}, {Y:0.##})");
    }

    /// <summary>On the wire, a point is [x, y].</summary>
    internal sealed class PointConverter : JsonConverter
    {
        public override bool CanConvert(Type type) => type == typeof(Point) || type == typeof(Point?);

        public override object? ReadJson(JsonReader reader, Type type, object? old, JsonSerializer json) =>
            json.Deserialize<double[]>(reader) is { } pair ? new Point(pair[0], pair[1]) : null;

        public override void WriteJson(JsonWriter writer, object? value, JsonSerializer json) =>
            json.Serialize(writer, value is Point point ? new[] { point.X, point.Y } : null);
    }
}
