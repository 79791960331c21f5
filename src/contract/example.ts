// The study that comes with the lab.

/** The name of its grid and of each of its runs. */
export const EXAMPLE = 'example';

/** Every other id of a run or grid is hexadecimal. */
export const exampleId = (part: string): string => `${EXAMPLE}_${part}`;

export const isExample = (id: string): boolean => id.startsWith(exampleId(''));

export const EXAMPLE_GRID = exampleId('grid');

export const EXAMPLE_LIMITS =
  'The example holds the scores, curves and a few episodes of the preset `claims`, and no adapters. Run that preset for agents of your own.';
