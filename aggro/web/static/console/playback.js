// A recording's controls: pause, step, speed and the time slider.

import { byId, setText } from "../shared/dom.js";

const CLOCK = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "long" });

/** `ask` sends a `playback` request, whose answer goes to the function that is returned. */
export function playback(ask) {
  const slider = byId("slider");
  let state = null;
  let dragging = false;

  const showPosition = (tick) => {
    const seconds = (ticks) => (ticks * state.tick_seconds).toFixed(2);
    const text = `${seconds(tick)} / ${seconds(state.last_tick)} s`;
    setText(byId("clock"), state.time ? CLOCK.format(new Date(state.time)) : "");
    setText(
      byId("position"),
      state.seeking && !dragging ? `seeking ${seconds(state.goal)} s…` : text,
    );
  };
  byId("pause").onclick = () => ask({ playing: !state.playing });
  byId("step").onclick = () => ask({ playing: false, step: 1 });
  byId("back").onclick = () => ask({ playing: false, step: -1 });
  byId("speed").onchange = () => ask({ speed: Number(byId("speed").value) });
  byId("moment").onkeydown = ({ key, target }) => {
    if (key === "Enter" && target.value.trim())
      ask({ playing: false, moment: target.value.trim() });
  };
  slider.oninput = () => {
    dragging = true;
    showPosition(slider.valueAsNumber);
  };
  slider.onchange = async () => {
    await ask({ tick: slider.valueAsNumber });
    dragging = false;
  };
  // Let go where it was picked up, the slider reports no change.
  slider.onblur = () => (dragging = false);

  return (latest) => {
    state = latest;
    byId("playback").hidden = !state;
    byId("tabs").lastElementChild.hidden = Boolean(state);
    if (!state) return;
    setText(byId("pause"), state.playing ? "Pause" : "Play");
    slider.min = state.first_tick ?? 0;
    slider.max = state.last_tick;
    if (document.activeElement !== byId("speed")) byId("speed").value = state.speed;
    if (dragging) return;
    slider.value = state.goal;
    showPosition(state.tick);
  };
}
