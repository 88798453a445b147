// The protocol's errors are written for programmers. These are the same things, said to a player.

const IN_PLAY = {
  out_of_range: "Out of range",
  on_cooldown: "Not ready yet",
  not_enough_mana: "Not enough mana",
  not_enough_resource: "You can't pay for that yet",
  requirement_failed: "You can't use that now",
  no_path: "There is no way there",
  no_line_of_sight: "Something is in the way",
  cannot_revive: "You can't rise yet",
  casting: "Already casting",
  dead: "You are dead",
  not_dead: "You are alive",
  controlled: "You can't do that right now",
  returning: "It is going home, and can't be fought",
  invalid_target: "You can't use that on this target",
  unknown_target: "Your target is gone",
  unknown_skill: "You no longer have that skill",
  bad_value: "You can't go there",
  rate_limited: "Slow down",
  busy: "The server is busy",
};

const FAREWELLS = {
  closed: "",
  kicked: "An operator removed you from the game.",
  replaced: "This character is now being played from somewhere else.",
};

/** Why a command failed. */
export const whyRefused = ({ code }) => IN_PLAY[code] ?? "That didn't work";

/** Why the player is in the lobby, given the `options` with which they tried to join. */
export function whyOutside({ code, message }, options) {
  switch (code) {
    case "disconnected":
      return FAREWELLS[message] ?? `The server at ${location.host} does not answer.`;
    case "name_taken":
      return `Somebody is already playing as ${options.name ?? "this character"}. Choose another name, or wait if that was you.`;
    case "unauthorized":
      if (!options.token) return "This server takes no guests. Sign in with a token.";
      return /expired/.test(message)
        ? "That token has expired. Ask for a new one."
        : "That token was not accepted. Check that it is whole, and made for this server.";
    case "bad_value":
      return "That name or party can't be used. Keep to letters, digits and spaces.";
    case "unknown_unit":
    case "unknown_zone":
    case "unknown_entry":
      return "This world no longer has that class or place. Reload the page, and choose again.";
    case "bad_protocol":
      return "This page does not match the server. Reload it.";
    case "busy":
    case "rate_limited":
      return "The server is busy.";
    default:
      return "The server could not let you in. Try again.";
  }
}
