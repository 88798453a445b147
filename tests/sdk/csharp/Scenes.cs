// What the connection does against a real server. test_csharp.py says what each scene must give.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Aggro;
using Aggro.Protocol;
using Newtonsoft.Json.Linq;

sealed class Scenes
{
    readonly string url;
    readonly List<Connection> games = new();
    readonly List<Cable> cables = new();
    readonly List<string> statuses = new();

    public Scenes(string url) => this.url = url;

    public object Play(string name) => GetType().GetMethod(name)!.Invoke(this, null)!;

    public object Resumes()
    {
        var game = Connect();
        var id = Wait(game.Join(new() { Name = "eve", Unit = "adept", Zone = "den" })).Id;
        var lump = game.World.Enemies()[0];
        _ = game.Send(new CastCommand { Skill = "zap", Target = lump.Id });
        Wait(game.Next<DamageEvent>());
        cables[0].Cut = true;
        var inFlight = CodeOf(game.Send(new StopCommand()));
        var meanwhile = CodeOf(game.Send(new StopCommand()));
        Until(() => game.World.Units.GetValueOrDefault(lump.Id) is { Standing: { } } again && again != lump);
        return new object[] { statuses, inFlight, meanwhile, game.World.Me!.Id == id, game.World.Ready("zap") };
    }

    public object GivesUpASilentLink()
    {
        var game = Connect(new() { PingSeconds = 0.05, TimeoutSeconds = 2 });
        var causes = new List<string>();
        Wait(game.Join(new() { Name = "fay", Zone = "den" }));
        Until(() => game.Latency != null);
        game.Retrying += (cause, _) => causes.Add(cause.Message);
        cables[^1].Mute = true;
        Wait(game.Next<WelcomeEvent>());
        return causes[0];
    }

    public object StaysAwayWhenReplacedOrRefused()
    {
        var (first, second, third) = (Connect(), Connect(), Connect());
        Wait(first.Join(new() { Name = "gil", Zone = "den" }));
        var waiting = first.Next<DeathEvent>();
        Wait(second.Join(new() { Name = "gil", Resume = first.Resume }));
        var refusal = CodeOf(third.Join(new() { Name = "hal", Unit = "mite" }));
        CodeOf(waiting);
        var cause = waiting.Exception!.InnerException!.Message;
        return new object[] { $"{first.Status}", cause, refusal, $"{third.Status}", cables.Count };
    }

    public object ActsOnlyWhenPolled()
    {
        var game = Connect();
        Wait(game.Join(new() { Name = "伊娃", Zone = "den" }));
        var threads = new HashSet<int>();
        game.On<MoveEvent>(_ => throw new InvalidOperationException("a listener's bug"));
        game.Heard += _ => threads.Add(Environment.CurrentManagedThreadId);
        var sent = game.Send(new MoveCommand { To = new(0, -5) });
        Thread.Sleep(400);
        var me = game.World.Me!;
        var unpolled = new object[] { sent.IsCompleted, threads.Count, me.At, me.ServerAt };
        var thrown = "";
        try
        {
            Wait(sent);
        }
        catch (AggregateException errors)
        {
            thrown = errors.InnerExceptions.Single().Message;
        }
        Until(() => sent.IsCompleted && me.ServerAt.Y == -5);
        return new object[] { me.Name, unpolled, thrown, threads.Single() == Environment.CurrentManagedThreadId };
    }

    public object AsksWhatTheServerOffers()
    {
        var classes = Connection.Lobby(url).Result.Units.Select(unit => unit.Id);
        var game = Connect();
        Wait(game.Join(new() { Name = "jo", Zone = "maze", MaxFrameBytes = 1024 }));
        Until(() => game.World.Terrain != null);
        var skills = Wait(game.Catalog()).Skills.Select(skill => skill.Id).OrderBy(id => id).Take(2);
        var message = CodeOf(game.Send(new MessageCommand { Type = "chat", Data = new JObject { ["a"] = null } }));
        return new object[] { classes, game.World.Doors, skills, message };
    }

    public object Joins() => Wait(Connect().Join(new() { Name = "old" })).Name;

    public object SaysWhyItCannotJoin()
    {
        var game = Connect();
        var pauses = new List<double>();
        game.Retrying += (_, seconds) =>
        {
            pauses.Add(seconds);
            if (pauses.Count == 4) game.Close();
        };
        return new object[] { CodeOf(game.Join(new() { Name = "ivy" })), pauses };
    }

    Connection Connect(ConnectionOptions? options = null)
    {
        options ??= new();
        var real = options.Transport;
        (options.RetrySeconds, options.MaxRetrySeconds) = (0.02, 0.08);
        options.Transport = address =>
        {
            cables.Add(new Cable(real(address)));
            return cables[^1];
        };
        games.Add(new Connection(url, options));
        games[^1].StatusChanged += (status, _) => statuses.Add($"{status}");
        return games[^1];
    }

    void Until(Func<bool> done)
    {
        var deadline = DateTime.UtcNow.AddSeconds(30);
        for (; !done(); Thread.Sleep(5))
        {
            if (DateTime.UtcNow > deadline) throw new TimeoutException();
            games.ForEach(game => game.Poll());
        }
    }

    void Wait(Task task)
    {
        Until(() => task.IsCompleted);
        task.GetAwaiter().GetResult();
    }

    T Wait<T>(Task<T> task)
    {
        Wait((Task)task);
        return task.Result;
    }

    string CodeOf(Task task)
    {
        Until(() => task.IsCompleted);
        return (task.Exception?.InnerException as RefusedException)?.Code ?? "ok";
    }

    /// <summary>A real socket that a scene can break, as a network would.</summary>
    sealed class Cable : ITransport
    {
        readonly ITransport real;

        public Cable(ITransport real) => this.real = real;

        public bool Cut, Mute;
        public (int Code, string Reason)? Ended => Cut ? (1006, "") : real.Ended;

        public void Send(string text)
        {
            if (!Cut && !Mute) real.Send(text);
        }

        public bool TryReceive(out string text, out double age) => real.TryReceive(out text, out age);
        public void Dispose() => real.Dispose();
    }
}
