/** A fault in what the user gave or asked for. Its message names the cause and the fix, and is shown with no stack. */
export class InputError extends Error {
  override name = 'InputError';
}

/** The environment broke, through no act of the agent. The episode is retried, and is never scored as 0. */
export class EnvironmentFault extends Error {
  override name = 'EnvironmentFault';
}

/** Also for a quota or a limit on a file's size. */
export function isDiskFull(error: unknown): boolean {
  const { code = '', errno } = (error ?? {}) as { code?: string; errno?: number };
  // Node has no name for Linux's EDQUOT.
  return ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(code) || errno === -122;
}

export function messageOf(error: unknown): string {
  if (isDiskFull(error)) return 'The disk is full, or over its quota. Free some space, then resume or try again.';
  return error instanceof Error ? error.message : String(error);
}
