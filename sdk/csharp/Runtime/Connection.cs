#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Aggro.Protocol;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Aggro
{
    public enum ConnectionStatus { New, Connecting, Playing, Reconnecting, Closed }

    /// <summary>A command that failed.</summary>
    public sealed class RefusedException : Exception
    {
        /// <summary>The code when no answer came, so that the command may have taken effect.</summary>
        public const string Disconnected = "disconnected";

        public RefusedException(string code, string message) : base(message) => Code = code;

        /// <summary>One of ErrorCodes, or Disconnected.</summary>
        public string Code { get; }
    }

    public sealed class ConnectionOptions
    {
        /// <summary>The first pause after a break. It doubles after each failure.</summary>
        public double RetrySeconds { get; set; } = 0.25;
        public double MaxRetrySeconds { get; set; } = 10;
        public double PingSeconds { get; set; } = 2;

        /// <summary>How long a join or a ping may go unanswered before that counts as a break.</summary>
        public double TimeoutSeconds { get; set; } = 10;
        public bool Predict { get; set; } = true;
        public Func<Uri, ITransport> Transport { get; set; } = url => new WebSocketTransport(url);
    }

    /// <summary>
    /// A game client's connection: it joins, mirrors the world, and comes back by itself after a break.
    /// Use it from one thread. The world changes, listeners run and tasks complete only inside Poll or Close.
    /// </summary>
    public sealed class Connection : IDisposable
    {
        const int ProtocolVersion = 1;
        // Kicked, replaced, over a limit or not understood: coming back would only repeat it.
        static readonly int[] FinalCloseCodes = { 1002, 1003, 1007, 1008, 1009 };
        static readonly string[] PassingErrors = { ErrorCodes.Busy, ErrorCodes.RateLimited, RefusedException.Disconnected };
        // Faster answers in fewer bytes. A server that is too old for them is asked again without.
        static readonly string[] JoinDefaults = { "immediate", "compact" };

        readonly Uri url;
        readonly ConnectionOptions options;
        readonly Random random = new();
        readonly List<Exception> listenersErrors = new();
        // By ref. Listeners do not hear the answers to what the connection asks on its own.
        readonly Dictionary<long, (Action<RefusedException?> Done, bool Own)> unanswered = new();
        ITransport? socket;
        JoinCommand join = new();
        TaskCompletionSource<Unit>? joining;
        // The next retry, ping or giving up.
        (double Time, Action Action)? timer;
        long lastRef;
        int failures;
        bool joinUnanswered, polling;

        /// <param name="url">Such as ws://127.0.0.1:8765/play</param>
        /// <param name="options">Null for the defaults.</param>
        public Connection(string url, ConnectionOptions? options = null) =>
            (this.url, this.options) = (ParseUrl(url), options ?? new());

        /// <summary>Every event. The world has already changed.</summary>
        public event Action<ServerEvent>? Heard;

        /// <summary>With the cause, unless all is well.</summary>
        public event Action<ConnectionStatus, RefusedException?>? StatusChanged;

        /// <summary>Why an attempt failed, and the seconds until the next.</summary>
        public event Action<RefusedException, double>? Retrying;

        public WorldMirror World { get; } = new();
        public ConnectionStatus Status { get; private set; }

        /// <summary>The seconds that the latest ping took, with its wait for Poll.</summary>
        public double? Latency { get; private set; }

        /// <summary>The key with which a later join takes over the same unit. Keep it secret.</summary>
        public string? Resume { get; private set; }

        /// <summary>Asks what a server offers: whether it takes guests, its player units and its zones. It needs no Poll.</summary>
        public static async Task<LobbyEvent> Lobby(string url, ConnectionOptions? options = null)
        {
            options ??= new();
            using var socket = options.Transport(ParseUrl(url));
            socket.Send(Wire.Write(new LobbyCommand()).ToString(Formatting.None));
            var deadline = WorldMirror.SystemClock() + options.TimeoutSeconds;
            while (true)
            {
                var ended = socket.Ended;
                if (socket.TryReceive(out var text, out _))
                {
                    var answer = new FrameReader().Read(text).Events.First();
                    return answer is ErrorEvent error ? throw new RefusedException(error.Code, error.Message) : (LobbyEvent)answer;
                }
                if (ended != null || WorldMirror.SystemClock() > deadline) throw Lost($"no answer from {url}");
                await Task.Delay(10);
            }
        }

        /// <summary>
        /// Enters the world. It waits for a server that is busy or not there yet, until Close. The command
        /// is read again at every reconnection, so a fresh token may be put in it at any time.
        /// </summary>
        /// <returns>Your unit, until the next welcome.</returns>
        public Task<Unit> Join(JoinCommand command)
        {
            if (Status is not (ConnectionStatus.New or ConnectionStatus.Closed))
                return Task.FromException<Unit>(new RefusedException(ErrorCodes.AlreadyJoined, "close this connection before joining again"));
            (join, Resume, failures, joinUnanswered) = (command, command.Resume, 0, false);
            var result = joining = new();
            Open();
            SetStatus(ConnectionStatus.Connecting, null);
            return result.Task;
        }

        /// <summary>
        /// Completes once the server has accepted the command, and fails with RefusedException if it has
        /// not. Nothing is queued during a break, since an old order is worse than none.
        /// </summary>
        public Task Send(Command command)
        {
            if (Status != ConnectionStatus.Playing) return Task.FromException(Lost("not connected"));
            var result = new TaskCompletionSource<bool>();
            Ask(Wire.Write(command), own: false, refused =>
            {
                if (refused is null) result.SetResult(true);
                else result.SetException(refused);
            });
            if (options.Predict) World.Predict(command, lastRef);
            return result.Task;
        }

        /// <summary>The labels and descriptions of the world's content, with all pages joined. Ask again after a reload.</summary>
        public async Task<CatalogEvent> Catalog()
        {
            var pages = new List<CatalogEvent>();
            var stop = On<CatalogEvent>(page =>
            {
                // The content may have been reloaded between two pages.
                if (pages.Count > 0 && page.Hash != pages[0].Hash) pages.Clear();
                if (page.Page == pages.Count) pages.Add(page);
            });
            try
            {
                while (pages.Count == 0 || pages.Count < pages[0].Pages) await Send(new CatalogCommand { Page = pages.Count });
            }
            finally
            {
                stop();
            }
            var whole = new JObject();
            foreach (var page in pages) whole.Merge(page.Json);
            var catalog = whole.ToObject<CatalogEvent>(Wire.Json)!;
            catalog.Json = whole;
            return catalog;
        }

        /// <summary>Listens to one kind of event. The world has already changed.</summary>
        /// <returns>Stops listening.</returns>
        public Action On<T>(Action<T> listener) where T : ServerEvent
        {
            void Filter(ServerEvent heard)
            {
                if (heard is T wanted) listener(wanted);
            }
            Heard += Filter;
            return () => Heard -= Filter;
        }

        /// <summary>The next event of this kind that passes the test. It fails if the connection closes first.</summary>
        public Task<T> Next<T>(Func<T, bool>? test = null) where T : ServerEvent
        {
            if (Status == ConnectionStatus.Closed) return Task.FromException<T>(Lost("not connected"));
            var result = new TaskCompletionSource<T>();
            void Hear(ServerEvent heard)
            {
                if (heard is not T wanted || !(test?.Invoke(wanted) ?? true)) return;
                Stop();
                result.TrySetResult(wanted);
            }
            void Watch(ConnectionStatus status, RefusedException? cause)
            {
                if (status != ConnectionStatus.Closed) return;
                Stop();
                result.TrySetException(cause!);
            }
            void Stop()
            {
                Heard -= Hear;
                StatusChanged -= Watch;
            }
            Heard += Hear;
            StatusChanged += Watch;
            return result.Task;
        }

        /// <summary>
        /// Applies all that has arrived, and keeps the connection going. Call it on every frame of the game.
        /// If listeners have thrown, it throws their exceptions together once all its work is done.
        /// </summary>
        public void Poll()
        {
            if (polling) return;
            polling = true;
            try
            {
                if (socket != null) Drain(socket);
                if (timer is var (time, action) && time <= WorldMirror.SystemClock())
                {
                    timer = null;
                    action();
                }
            }
            finally
            {
                polling = false;
            }
            if (listenersErrors.Count == 0) return;
            var errors = new AggregateException(listenersErrors);
            listenersErrors.Clear();
            throw errors;
        }

        /// <summary>Leaves, and fails every task that is still waiting.</summary>
        public void Close() => End(Lost("closed"), final: true);

        public void Dispose() => Close();

        static Uri ParseUrl(string url) =>
            Uri.TryCreate(url, UriKind.Absolute, out var parsed) && parsed.Scheme is "ws" or "wss"
                ? parsed
                : throw new ArgumentException($"{url} is not a ws:// or wss:// address", nameof(url));

        static RefusedException Lost(string why) => new(RefusedException.Disconnected, why);

        void Open()
        {
            socket = options.Transport(url);
            ExpectAnswer();
            SendJoin(withDefaults: true);
        }

        void SendJoin(bool withDefaults)
        {
            var (asked, fields) = (socket, Wire.Write(join));
            fields["protocol"] = ProtocolVersion;
            if (Resume != null) fields["resume"] = Resume;
            foreach (var name in JoinDefaults)
            {
                if (withDefaults && (bool?)fields[name] != false) fields[name] = true;
                else fields.Remove(name);
            }
            Ask(fields, own: true, refused =>
            {
                if (refused is null) TakeJoining()?.SetResult(World.Me!);
                else if (withDefaults && refused.Code == ErrorCodes.BadValue && JoinDefaults.Any(refused.Message.Contains))
                    SendJoin(withDefaults: false);
                else
                {
                    joinUnanswered |= refused.Code == RefusedException.Disconnected;
                    // A join whose welcome was lost may hold the name, until its unit has lingered out.
                    var byOwnGhost = refused.Code == ErrorCodes.NameTaken && joinUnanswered;
                    if (asked == socket) End(refused, final: !byOwnGhost && !PassingErrors.Contains(refused.Code));
                }
            });
        }

        TaskCompletionSource<Unit>? TakeJoining()
        {
            var taken = joining;
            joining = null;
            return taken;
        }

        void Ask(JObject command, bool own, Action<RefusedException?> done)
        {
            command["ref"] = ++lastRef;
            unanswered[lastRef] = (done, own);
            socket!.Send(command.ToString(Formatting.None));
        }

        void Drain(ITransport polled)
        {
            // Read first, so that no frame can slip in between the last one and the end.
            var ended = polled.Ended;
            try
            {
                while (polled == socket && polled.TryReceive(out var text, out var age))
                    World.ApplyFrame(text, heard => Hear(polled, heard), age);
            }
            catch (Exception error)
            {
                End(Lost($"{url} does not speak aggro's protocol: {error.Message}"), final: true);
            }
            if (polled == socket && ended is var (code, reason))
                End(Lost(reason == "" ? "the connection was lost" : reason), FinalCloseCodes.Contains(code));
        }

        void Hear(ITransport polled, ServerEvent heard)
        {
            if (polled != socket) return;
            if (heard is WelcomeEvent { Terrain: true } or ZoneEnteredEvent { Terrain: true } or ReloadEvent { Terrain: true })
                Ask(Wire.Write(new TerrainCommand()), own: true, _ => { });
            if (heard is WelcomeEvent welcome)
            {
                (Resume, failures, joinUnanswered) = (welcome.Resume, 0, false);
                PingLater();
                SetStatus(ConnectionStatus.Playing, null);
            }
            else if (heard is OkEvent or ErrorEvent && unanswered.Remove((long?)heard.Json["ref"] ?? 0, out var asker))
            {
                asker.Done(heard is ErrorEvent error ? new RefusedException(error.Code, error.Message) : null);
                if (asker.Own) return;
            }
            Tell(Heard, listener => listener(heard));
        }

        /// <summary>A dead link can look open for minutes, and a quiet world sends nothing: only asking tells.</summary>
        void PingLater() => After(options.PingSeconds, () =>
        {
            var (asked, sent) = (socket, WorldMirror.SystemClock());
            ExpectAnswer();
            // Even a refusal shows that the server is there.
            Ask(Wire.Write(new PingCommand()), own: true, _ =>
            {
                if (asked != socket) return;
                Latency = WorldMirror.SystemClock() - sent;
                PingLater();
            });
        });

        void ExpectAnswer() => After(options.TimeoutSeconds, () => End(Lost("the server does not answer"), final: false));

        void After(double seconds, Action action) => timer = (WorldMirror.SystemClock() + seconds, action);

        /// <summary>Gives up the present socket, and unless that is final, tries another later.</summary>
        void End(RefusedException cause, bool final)
        {
            socket?.Dispose();
            (socket, timer) = (null, null);
            // The game's code runs last, since it may send, close or join again.
            var (waiting, first) = (unanswered.Values.ToArray(), final ? TakeJoining() : null);
            unanswered.Clear();
            if (final) SetStatus(ConnectionStatus.Closed, cause);
            else
            {
                var longest = Math.Min(options.MaxRetrySeconds, options.RetrySeconds * Math.Pow(2, failures++));
                // At random, so that a restarted server is not met by all of its clients at once.
                var seconds = longest * (0.5 + random.NextDouble() / 2);
                After(seconds, Open);
                if (Status == ConnectionStatus.Playing) SetStatus(ConnectionStatus.Reconnecting, cause);
                Tell(Retrying, listener => listener(cause, seconds));
            }
            foreach (var asker in waiting) asker.Done(Lost(cause.Message));
            first?.SetException(cause);
        }

        void SetStatus(ConnectionStatus status, RefusedException? cause)
        {
            if (status == Status) return;
            Status = status;
            Tell(StatusChanged, listener => listener(status, cause));
        }

        /// <summary>A listener's bug must not cost the mirror the rest of the frame.</summary>
        void Tell<T>(T? listeners, Action<T> call) where T : Delegate
        {
            foreach (T listener in listeners?.GetInvocationList() ?? Array.Empty<Delegate>())
            {
                try
                {
                    call(listener);
                }
                catch (Exception error)
                {
                    listenersErrors.Add(error);
                }
            }
        }
    }
}
