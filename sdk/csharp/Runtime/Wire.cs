#nullable enable
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Aggro.Protocol
{
    /// <summary>What a client sends. The connection gives it its ref.</summary>
    public abstract class Command
    {
        [JsonProperty("op")] public abstract string Op { get; }
    }

    /// <summary>What a client hears.</summary>
    public abstract class ServerEvent
    {
        [JsonProperty("ev")] public string Ev { get; set; } = "";

        /// <summary>The whole event, with any field that this version does not know.</summary>
        [JsonIgnore] public JObject Json { get; internal set; } = null!;

        /// <summary>The fields that it shares with another shape, as a welcome does with an appear.</summary>
        internal T As<T>() => Json.ToObject<T>(Wire.Json)!;
    }

    /// <summary>An event from a newer server.</summary>
    public sealed class UnknownEvent : ServerEvent { }

    internal static class Wire
    {
        /// <summary>Its own, so that a game's default settings cannot change the protocol.</summary>
        public static readonly JsonSerializer Json = new() { NullValueHandling = NullValueHandling.Ignore };

        public static JObject Write(Command command) => JObject.FromObject(command, Json);

        /// <summary>The fields that two shapes share.</summary>
        public static T Reshape<T>(object value) => JObject.FromObject(value, Json).ToObject<T>(Json)!;

        /// <summary>A name that looks like a date stays text.</summary>
        public static JToken Parse(string text) =>
            JToken.Load(new JsonTextReader(new StringReader(text))
            {
                DateParseHandling = DateParseHandling.None,
                MaxDepth = null,
            });
    }

    /// <summary>
    /// Reads a server's frames, plain or compact, as a tick and ordinary events. A compact event is
    /// an array, and the latest welcome has said how each kind is laid out.
    /// </summary>
    internal sealed class FrameReader
    {
        // By code: the event's ev, and then its fields.
        string[][] layouts = { };

        public (long Tick, List<ServerEvent> Events) Read(string text)
        {
            var frame = Wire.Parse(text);
            var tick = frame is JArray ? frame[0] : frame["tick"];
            var packed = frame is JArray ? frame.Skip(1) : frame["events"]!;
            return ((long)tick!, packed.Select(ReadEvent).ToList());
        }

        ServerEvent ReadEvent(JToken packed)
        {
            var json = packed is JArray values ? Expand(values) : (JObject)packed;
            var heard = (ServerEvent)json.ToObject(EventTypes.Of((string?)json["ev"]), Wire.Json)!;
            heard.Json = json;
            if (heard is WelcomeEvent) layouts = json["layouts"]?.ToObject<string[][]>(Wire.Json) ?? layouts;
            return heard;
        }

        JObject Expand(JArray values)
        {
            var layout = layouts[(int)values[0]];
            var json = new JObject { ["ev"] = layout[0] };
            var (index, x, y) = (1, 0L, 0L);
            foreach (var field in layout.Skip(1).Select(field => field.Split(':')))
            {
                if (field.Length == 1)
                {
                    json[field[0]] = values[index++];
                    continue;
                }
                if (field[1] == "point") x = y = 0;
                x += (long)values[index++];
                y += (long)values[index++];
                json[field[0]] = new JArray(x / 100.0, y / 100.0);
            }
            if (index < values.Count) json.Add(((JObject)values[index]).Properties());
            return json;
        }
    }
}
