import type { Choices } from '../../contract/routes.ts';
import type { RunSummary } from '../../contract/run.ts';

export interface ScreenProps {
  /** Newest first. */
  runs: RunSummary[];
  choices: Choices;
}
