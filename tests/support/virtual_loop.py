"""An event loop with real sockets and a virtual clock.

Whenever no socket is ready, the clock jumps to the next timer. On loopback, data is ready as soon
as it is sent, so a minute's fight takes only as long as its work. Work in threads, such
as the store's, takes no virtual time.
"""

import asyncio
import selectors

_GIVE_UP_SECONDS = 1000


class _JumpingSelector(selectors.DefaultSelector):
    now = 0.0
    busy_threads = 0

    def select(self, timeout=None):
        if self.busy_threads and timeout != 0:
            return super().select(0.05)
        # A moment of real waiting, for kernels that deliver loopback traffic on another thread.
        ready = super().select(0 if timeout == 0 else 0.0001 if timeout else 5)
        if not ready:
            assert timeout is not None and self.now < _GIVE_UP_SECONDS, "the test is stuck"
            self.now += timeout
        return ready


class VirtualLoop(asyncio.SelectorEventLoop):
    threads_take_time = False

    def __init__(self):
        self._jumping = _JumpingSelector()
        super().__init__(self._jumping)

    def run_in_executor(self, executor, func, *args):
        if self.threads_take_time:
            return super().run_in_executor(executor, func, *args)

        def finished(_):
            self._jumping.busy_threads -= 1

        self._jumping.busy_threads += 1
        future = super().run_in_executor(executor, func, *args)
        future.add_done_callback(finished)
        return future

    def time(self):
        return self._jumping.now

    def jump(self, seconds):
        """As if the process had been stopped for so long."""
        self._jumping.now += seconds

    async def shutdown_default_executor(self, timeout=None):
        # Python 3.12 and later give it a timeout, to which the clock would jump at once.
        await super().shutdown_default_executor()
