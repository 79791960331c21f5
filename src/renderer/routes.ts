export const RUN_TABS = { overview: 'Overview', episodes: 'Episodes', settings: 'Settings', log: 'Log' } as const;
export type RunTab = keyof typeof RUN_TABS;

/** What a tab has chosen, such as a filter. It lives in the address, so that links and Back keep it. */
export type Choices = Record<string, string | undefined>;

export type Route = { screen: 'home' } | { screen: 'run'; runId: string; tab: RunTab; choices: Choices };

export const HOME_LINK = '#/';

export function runLink(runId: string, tab: RunTab = 'overview', choices: Choices = {}): string {
  const made = Object.entries(choices).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return `#/${tab}?${new URLSearchParams([['run', runId], ...made])}`;
}

/** An address that names no screen leads home. */
export function parseRoute(hash: string): Route {
  const [tab, query] = hash.slice(HOME_LINK.length).split('?');
  const { run, ...choices } = Object.fromEntries(new URLSearchParams(query));
  if (!run || !Object.hasOwn(RUN_TABS, tab)) return { screen: 'home' };
  return { screen: 'run', runId: run, tab: tab as RunTab, choices };
}
