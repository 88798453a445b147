import { byId, remember, setText, socketUrl, takeToken } from "../shared/dom.js";
import { Admin } from "./admin.js";
import { Dashboard, showStatus } from "./dashboard.js";

let admin;
const dashboard = new Dashboard((op, fields) => admin.ask(op, fields));

function askForToken(problem) {
  byId("console").hidden = true;
  byId("login").hidden = false;
  byId("login").querySelector("button").disabled = false;
  setText(byId("login-problem"), problem);
  byId("login").elements.token.focus();
}

function logIn(token) {
  byId("login").querySelector("button").disabled = true;
  admin = new Admin(socketUrl("admin"), token, {
    ready() {
      remember("token", token);
      byId("login").hidden = true;
      byId("console").hidden = false;
      dashboard.start();
    },
    lost() {
      showStatus("Reconnecting");
      setText(byId("login-problem"), "Waiting for the server…");
      byId("login").hidden = !byId("console").hidden;
    },
    refused(message) {
      remember("token", null);
      askForToken(message);
    },
    trace: (event) => dashboard.mail.hear(event),
  });
}

byId("login").onsubmit = (event) => {
  event.preventDefault();
  logIn(byId("login").elements.token.value.trim());
};
addEventListener("hashchange", () => location.reload());

const token = takeToken();
if (token) logIn(token);
else askForToken("");
