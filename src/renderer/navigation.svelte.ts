import { type Choices, link, parseRoute } from '../contract/routes.ts';

class Place {
  route = $state.raw(parseRoute(location.hash));
}
export const place = new Place();
addEventListener('hashchange', () => (place.route = parseRoute(location.hash)));

/** Changes the screen's choices in place, so that Back leaves the screen and does not replay each of them. */
export function choose(changes: Choices): void {
  // Read from the address, which changes a moment before its event says so.
  const { screen, choices } = parseRoute(location.hash);
  place.route = { screen, choices: { ...choices, ...changes } };
  history.replaceState(null, '', link(screen, place.route.choices));
}

export function go(hash: string): void {
  location.hash = hash;
}
