export { Mirror } from "./mirror.js";
export { Unit } from "./unit.js";
export { Field, covers } from "./areas.js";
export { Connection, Refused, catalog, lobby } from "./connection.js";
