// The addresses of the screens, which the page and the desktop's menus share.

/** In the order of the sidebar and of the shortcuts. */
export const SECTIONS = {
  home: 'Home',
  new: 'New experiment',
  runs: 'Runs',
  datasets: 'Datasets',
  episodes: 'Episodes',
  grids: 'Grids',
  reports: 'Reports',
  playground: 'Playground',
  settings: 'Settings',
} as const;
export type Section = keyof typeof SECTIONS;

const INNER_SCREENS = { run: 'runs', compare: 'runs', grid: 'grids', study: 'grids', dataset: 'datasets' } as const;
export type Screen = Section | keyof typeof INNER_SCREENS;

/** What a screen has chosen, such as a filter. It lives in the address, so that links and Back keep it. */
export type Choices = Record<string, string | undefined>;

export interface Route {
  screen: Screen;
  choices: Choices;
}

export function link(screen: Screen, choices: Choices = {}): string {
  const made = Object.entries(choices).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return `#/${screen}${made.length > 0 ? '?' : ''}${new URLSearchParams(made)}`;
}

export const RUN_TABS = { overview: 'Overview', episodes: 'Episodes', settings: 'Settings', log: 'Log' } as const;
export type RunTab = keyof typeof RUN_TABS;

export function runLink(id: string, tab?: RunTab, choices: Choices = {}): string {
  return link('run', { id, tab, ...choices });
}

/** Where a file that is opened or dropped leads. Nothing happens to it until the person confirms there. */
export function fileLink(path: string): string {
  return /\.ya?ml$/i.test(path) ? link('new', { file: path }) : link('datasets', { import: path });
}

/** An address that names no screen leads home. */
export function parseRoute(hash: string): Route {
  const [screen, query] = hash.slice('#/'.length).split('?');
  if (!Object.hasOwn({ ...SECTIONS, ...INNER_SCREENS }, screen)) return { screen: 'home', choices: {} };
  return { screen: screen as Screen, choices: Object.fromEntries(new URLSearchParams(query)) };
}

export function sectionOf(screen: Screen): Section {
  return INNER_SCREENS[screen as keyof typeof INNER_SCREENS] ?? screen;
}
