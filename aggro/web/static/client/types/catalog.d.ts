/**
 * @param {(page: number) => Promise<wire.CatalogEvent>} fetchPage
 * @returns {Promise<Catalog>}
 */
export function readCatalog(fetchPage: (page: number) => Promise<wire.CatalogEvent>): Promise<Catalog>;
export type Section = "units" | "skills" | "buffs" | "items" | "fields";
export type Catalog = { [S in Section]: Map<string, wire.CatalogEvent[S][number]>; };
import type * as wire from "../protocol.js";
