// Starts aggro on core 0, has every player join on one spot at once, and prints one JSON line.
// Usage: taskset -c 1 node joins.js PLAYERS [immediate] [compact]
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import WebSocket from 'ws';
import { startAggro } from './aggro.js';
import { LIFETIME_MS } from './field.js';

const P = Number(process.argv[2]);
const options = Object.fromEntries(process.argv.slice(3).map((flag) => [flag, true]));
const JIFFIES_PER_SECOND = 100;

setTimeout(() => { console.error('timed out'); process.exit(1); }, LIFETIME_MS);
const { server, url, stats } = await startAggro('crowd', P);
const cpuSeconds = () => {
  const stat = readFileSync(`/proc/${server.pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(stat[11]) + Number(stat[12])) / JIFFIES_PER_SECOND;
};

const sockets = [], count = { welcome: 0, appear: 0, error: 0, closed: 0, bytes: 0 };
for (let player = 0; player < P; player++) {
  const ws = new WebSocket(url).on('close', () => count.closed++).on('message', (text) => {
    const frame = JSON.parse(text);
    count.bytes += text.length;
    for (const { ev } of frame.events ?? frame.slice(1)) if (ev in count) count[ev]++;
  });
  await once(ws, 'open');
  sockets.push(ws);
}

const started = performance.now(), cpuBefore = cpuSeconds();
sockets.forEach((ws, player) => ws.send(JSON.stringify({ op: 'join', protocol: 1, name: `p${player}`, ...options })));
// Each sees all the others, and the boss.
while (count.appear < P * P && !count.error && !count.closed) await sleep(10);
const seconds = (performance.now() - started) / 1000, cpu = cpuSeconds() - cpuBefore;
const { late_ticks: lateTicks, tick_ms_max: tickMsMax } = await stats();
console.log(JSON.stringify({ P, options, seconds, cpuSeconds: cpu, lateTicks, tickMsMax, ...count },
  (_, v) => typeof v === 'number' ? Number(v.toFixed(2)) : v));
process.exit();
