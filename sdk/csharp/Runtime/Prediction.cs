#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Aggro.Protocol;

namespace Aggro
{
    /// <summary>
    /// Shows the player's own walk at once. A command starts a guess. Once the server accepts it, the
    /// server's walk is shown in its place, but ahead by the time that the answer took, so the two
    /// meet. What gap remains is blended away.
    /// </summary>
    internal sealed class Prediction
    {
        // A guess runs no longer than this, so a server that has gone silent leaves the unit near by.
        const double GuessSeconds = 1;
        const double BlendSeconds = 0.2;

        Walk confirmed;
        // For the latest command, until it is answered.
        Walk? guess;
        long guessRef;
        double lead, gapTime;
        Point gap;

        public Prediction(Walk confirmed) => this.confirmed = confirmed;

        /// <summary>The walk to show, and the time at which to read it.</summary>
        public (Walk Walk, double Time) Shown(double now) => guess is null ? (confirmed, now + lead) : (guess, now);

        public Point At(double now)
        {
            var (walk, time) = Shown(now);
            return walk.At(time) + gap * Math.Clamp(1 - (now - gapTime) / BlendSeconds, 0, 1);
        }

        public void Guess(long reference, Point goal, double speed, double now)
        {
            var from = At(now);
            var (metres, most) = (from.DistanceTo(goal), speed * GuessSeconds);
            var to = metres > most ? from + (goal - from) * (most / metres) : goal;
            (guess, guessRef, gap) = (new Walk(from, to, null, speed, now), reference, default);
        }

        public void Confirm(Walk walk, bool forced, double now)
        {
            var before = At(now);
            if (forced) guess = null;
            // A walk to somewhere else, such as a chase, is the server's own and has no lead.
            if (guess is null && walk.Goal.DistanceTo(confirmed.Goal) > 0) lead = 0;
            confirmed = walk;
            BlendFrom(before, now);
        }

        public void Answer(long? reference, bool accepted, double time, double now)
        {
            if (guess is null || reference != guessRef) return;
            var before = At(now);
            if (accepted) lead = Math.Min(GuessSeconds, time - guess.Start);
            guess = null;
            BlendFrom(before, now);
        }

        void BlendFrom(Point before, double now)
        {
            var (walk, time) = Shown(now);
            (gap, gapTime) = (before - walk.At(time), now);
        }

        /// <summary>As far as a straight walk gets before a wall or a shut door. The server knows the way round.</summary>
        public static Point BeforeWalls(TerrainEvent terrain, IReadOnlyDictionary<string, bool> doors, Point from, Point to)
        {
            var (step, share) = (to - from, 1.0);
            foreach (var ring in Barriers(terrain, doors))
            {
                for (var index = 0; index < ring.Count; index++)
                {
                    var (edge, start) = (ring[(index + 1) % ring.Count] - ring[index], ring[index] - from);
                    var cross = Cross(step, edge);
                    var (alongWalk, alongEdge) = (Cross(start, edge) / cross, Cross(start, step) / cross);
                    if (!(alongWalk >= 0 && alongEdge >= 0 && alongEdge <= 1)) continue;
                    var clearance = terrain.Radius * edge.Length / Math.Abs(cross);
                    share = Math.Min(share, Math.Max(0, alongWalk - clearance));
                }
            }
            return from + step * share;
        }

        static IEnumerable<List<Point>> Barriers(TerrainEvent terrain, IReadOnlyDictionary<string, bool> doors)
        {
            foreach (var wall in terrain.Walls.Where(wall => wall.Blocks != "sight"))
                foreach (var ring in wall.Holes.Append(wall.Outline))
                    yield return ring;
            foreach (var door in terrain.Doors.Where(door => door.Blocks != "sight" && !doors[door.Door]))
                yield return door.Outline;
            if (terrain.Bounds is not { } box) yield break;
            var (left, bottom, right, top) = (box[0], box[1], box[0] + box[2], box[1] + box[3]);
            yield return new() { new(left, bottom), new(right, bottom), new(right, top), new(left, top) };
        }

        static double Cross(Point a, Point b) => a.X * b.Y - a.Y * b.X;
    }
}
