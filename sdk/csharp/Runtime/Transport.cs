#nullable enable
using System;
using System.Collections.Concurrent;
using System.IO;
using System.Net.WebSockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Aggro
{
    /// <summary>
    /// One WebSocket, which starts to connect when it is made. Write another where ClientWebSocket
    /// does not exist, as in a WebGL build.
    /// </summary>
    public interface ITransport : IDisposable
    {
        /// <summary>Set once the socket has ended, after its last frame can be taken. 1006 is a break.</summary>
        (int Code, string Reason)? Ended { get; }

        /// <summary>Never blocks. What is sent before the socket is open waits for it, in order.</summary>
        void Send(string text);

        /// <summary>Takes the oldest frame, with the seconds since it arrived.</summary>
        bool TryReceive(out string text, out double age);
    }

    /// <summary>Reads and writes on the thread pool, and runs none of the game's code there.</summary>
    internal sealed class WebSocketTransport : ITransport
    {
        const int Broken = 1006;
        // A game that has stopped polling gets a fresh welcome later, and not all that it missed.
        const long MaxUnreadChars = 32 << 20;

        readonly ClientWebSocket socket = new();
        readonly CancellationTokenSource stopping = new();
        readonly ConcurrentQueue<(string Text, double Time)> arrived = new();
        Task sending;
        long unreadChars;
        volatile Tuple<int, string>? ended;

        public WebSocketTransport(Uri url)
        {
            sending = Task.Run(() => socket.ConnectAsync(url, stopping.Token));
            var opening = sending;
            Task.Run(() => Read(opening));
        }

        public (int Code, string Reason)? Ended => ended?.ToValueTuple();

        public void Send(string text) =>
            Then(() => socket.SendAsync(Encoding.UTF8.GetBytes(text), WebSocketMessageType.Text, true, stopping.Token));

        public bool TryReceive(out string text, out double age)
        {
            var found = arrived.TryDequeue(out var frame);
            (text, age) = (frame.Text, WorldMirror.SystemClock() - frame.Time);
            if (found) Interlocked.Add(ref unreadChars, -text.Length);
            return found;
        }

        /// <summary>Says goodbye, but does not wait more than a second for the server to.</summary>
        public void Dispose()
        {
            Then(() => socket.CloseOutputAsync(WebSocketCloseStatus.NormalClosure, "", stopping.Token));
            stopping.CancelAfter(TimeSpan.FromSeconds(socket.State == WebSocketState.Open ? 1 : 0));
        }

        /// <summary>A socket takes one write at a time. If one fails, so does the reader, which reports it.</summary>
        void Then(Func<Task> write) =>
            sending = sending.ContinueWith(
                earlier => earlier.Exception is null ? write() : earlier, TaskScheduler.Default).Unwrap();

        async Task Read(Task opening)
        {
            var (buffer, frame) = (new byte[16 * 1024], new MemoryStream());
            try
            {
                await opening;
                while (Interlocked.Read(ref unreadChars) < MaxUnreadChars)
                {
                    var part = await socket.ReceiveAsync(new ArraySegment<byte>(buffer), stopping.Token);
                    if (part.MessageType == WebSocketMessageType.Close)
                    {
                        ended = Tuple.Create((int?)part.CloseStatus ?? Broken, part.CloseStatusDescription ?? "");
                        return;
                    }
                    frame.Write(buffer, 0, part.Count);
                    if (!part.EndOfMessage) continue;
                    var text = Encoding.UTF8.GetString(frame.GetBuffer(), 0, (int)frame.Length);
                    frame.SetLength(0);
                    Interlocked.Add(ref unreadChars, text.Length);
                    arrived.Enqueue((text, WorldMirror.SystemClock()));
                }
                ended = Tuple.Create(Broken, "the game has not polled for too long");
            }
            catch (Exception error)
            {
                ended = Tuple.Create(Broken, error.GetBaseException().Message);
            }
            finally
            {
                socket.Dispose();
            }
        }
    }
}
