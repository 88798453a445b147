import { byId, recall, remember, setText, socketUrl, takeToken } from "../shared/dom.js";
import { Admin } from "./admin.js";
import { Dashboard } from "./dashboard.js";

const admin = new Admin(socketUrl("admin"), {
  ready() {
    remember("token", admin.token);
    byId("login").hidden = true;
    byId("console").hidden = false;
    dashboard.start();
  },
  lost() {
    setText(byId("login-problem"), "Waiting for the server…");
    byId("login").hidden = !byId("console").hidden;
  },
  refused(message) {
    remember("token", null);
    askForToken(message);
  },
  trace: (event) => dashboard.hear(event),
});
const dashboard = new Dashboard(admin);

function askForToken(problem) {
  byId("console").hidden = true;
  byId("login").hidden = false;
  byId("login").querySelector("button").disabled = false;
  setText(byId("login-problem"), problem);
  byId("login").elements.token.focus();
}

function logIn(token) {
  byId("login").querySelector("button").disabled = true;
  admin.logIn(token);
}

byId("login").onsubmit = (event) => {
  event.preventDefault();
  logIn(byId("login").elements.token.value.trim());
};
addEventListener("hashchange", () => location.reload());

const token = takeToken() ?? recall("token");
if (token) logIn(token);
else askForToken("");
