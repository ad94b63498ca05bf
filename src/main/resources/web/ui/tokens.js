import {get} from "./api.js";

/** The relay reads a new token within seconds, so one that it lacks is asked for again. */
const UNKNOWN_FOR_MS = 2000;
const IDS_AT_ONCE = 100;
const REMEMBERED = 10000;

export const BASE_UNITS = {decimals: 0, symbol: "base units"};

const units = new Map();
const tokenOfStream = new Map();

/** How a token's amounts are shown. Anyone can name a token anything, so only a Stellar asset goes unmarked. */
export function unitOf(token) {
  if (!units.has(token)) {
    units.set(token, get(`/tokens/${token}`).then(({decimals, label, verified}) => ({decimals, symbol: label, unverified: !verified}), () => {
      setTimeout(() => units.delete(token), UNKNOWN_FOR_MS);
      return BASE_UNITS;
    }));
  }
  return units.get(token);
}

/** By stream id. Most of a stream's events do not name its token. */
export async function unitsOfStreams(ids) {
  if (tokenOfStream.size > REMEMBERED) tokenOfStream.clear();
  const unknown = [...new Set(ids)].filter(id => !tokenOfStream.has(id));
  while (unknown.length) {
    const {streams} = await get("/streams", {ids: unknown.splice(0, IDS_AT_ONCE).join(), limit: IDS_AT_ONCE}).catch(() => ({streams: []}));
    streams.forEach(({id, token}) => tokenOfStream.set(id, token));
  }
  return new Map(await Promise.all(ids.map(async id => [id, tokenOfStream.has(id) ? await unitOf(tokenOfStream.get(id)) : BASE_UNITS])));
}
