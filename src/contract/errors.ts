/** A fault in what the user gave or asked for. Its message names the cause and the fix, and is shown with no stack. */
export class InputError extends Error {
  override name = 'InputError';
}

/** The environment broke, through no act of the agent. The episode is retried, and is never scored as 0. */
export class EnvironmentFault extends Error {
  override name = 'EnvironmentFault';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
