import {get} from "./api.js";
import {relay} from "./relay.js";

export const definedNames = contracts => contracts.flatMap(({formats}) => Object.keys(formats));

/** Every event name that is defined or stored. */
export const allNames = async () => [...new Set([...definedNames(relay.contracts), ...(await get("/events/names")).names])].sort();

/** The names that typed ones can mean. The relay tells letter case apart, and a reader should not have to. */
export function spellings(typed, known) {
  const names = typed.split(",").map(name => name.trim()).filter(Boolean);
  const lower = names.map(name => name.toLowerCase());
  return [...new Set([...names, ...lower, ...known.filter(name => lower.includes(name.toLowerCase()))])];
}
