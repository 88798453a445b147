// The labels and descriptions of a world's content, which a server sends in pages.

/** @import * as wire from "./protocol.js" */
/** @typedef {"units" | "skills" | "buffs" | "items" | "fields"} Section */
/** @typedef {{ [S in Section]: Map<string, wire.CatalogEvent[S][number]> }} Catalog */

/** @type {Section[]} */
const SECTIONS = ["units", "skills", "buffs", "items", "fields"];

/**
 * @param {(page: number) => Promise<wire.CatalogEvent>} fetchPage
 * @returns {Promise<Catalog>}
 */
export async function readCatalog(fetchPage) {
  /** @type {wire.CatalogEvent[]} */
  let pages = [];
  while (!pages.length || pages.length < pages[0].pages) {
    const page = await fetchPage(pages.length);
    // The content may have been reloaded between two pages.
    pages = !pages.length || page.hash === pages[0].hash ? [...pages, page] : [];
  }
  const byId = (/** @type {Section} */ section) =>
    new Map(pages.flatMap((page) => page[section]).map((entry) => [entry.id, entry]));
  return /** @type {Catalog} */ (Object.fromEntries(SECTIONS.map((name) => [name, byId(name)])));
}
