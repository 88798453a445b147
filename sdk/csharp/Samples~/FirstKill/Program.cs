using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Aggro;
using Aggro.Protocol;

using var game = new Connection(args.FirstOrDefault() ?? "ws://127.0.0.1:8765/play");
var world = game.World;
game.Retrying += (cause, _) => Console.WriteLine($"trying again: {cause.Message}");
game.On<DamageEvent>(hit =>
{
    if (hit.Source == world.Me!.Id) Console.WriteLine($"hit for {hit.Amount}, leaving {hit.Hp}");
});

var playing = Play();
while (!playing.IsCompleted)
{
    game.Poll(); // In Unity this goes in Update, and in Godot in _Process.
    Thread.Sleep(16);
}
playing.GetAwaiter().GetResult();

async Task Play()
{
    await game.Join(new JoinCommand { Name = "first-blood", Unit = "fighter" });
    var prey = world.Enemies().First();
    Console.WriteLine($"{prey.Name} has {prey.Hp} health, {world.Me!.DistanceTo(prey):0.0} m away");
    await game.Send(new AttackCommand { Target = prey.Id, Chase = true });
    await game.Next<DeathEvent>(death => death.Id == prey.Id);
    Console.WriteLine($"{prey.Name} is dead");
}
