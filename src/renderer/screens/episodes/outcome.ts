import Check from '@lucide/svelte/icons/check';
import CircleCheck from '@lucide/svelte/icons/circle-check';
import CircleX from '@lucide/svelte/icons/circle-x';
import EyeOff from '@lucide/svelte/icons/eye-off';
import Repeat from '@lucide/svelte/icons/repeat';
import X from '@lucide/svelte/icons/x';
import type { Step } from '../../../contract/episode.ts';
import type { EpisodeSummary } from '../../../contract/run.ts';
import { splitName, STAGE_TITLES } from '../../../reports/format.ts';

/** Each has an icon and a word of its own, so that colour never speaks alone. */
export const STEP_LOOKS = {
  valid: { label: 'Valid', tone: 'neutral', icon: Check },
  invalid: { label: 'Invalid', tone: 'bad', icon: X },
  looping: { label: 'Looping', tone: 'warning', icon: Repeat },
} as const;

export const MISTAKE_LOOK = { label: 'Not imitated', tone: 'warning', icon: EyeOff } as const;

export const OUTCOME_LOOKS = {
  solved: { label: 'Solved', tone: 'good', icon: CircleCheck },
  unsolved: { label: 'Not solved', tone: 'bad', icon: CircleX },
} as const;

/** A refused step that repeats an earlier one is both invalid and looping. */
export function kindsOf(step: Step): (keyof typeof STEP_LOOKS)[] {
  if (step.looping) return step.valid ? ['looping'] : ['invalid', 'looping'];
  return [step.valid ? 'valid' : 'invalid'];
}

export function originOf({ stage, split, step }: Pick<EpisodeSummary, 'stage' | 'split' | 'step'>): string {
  return `${STAGE_TITLES[stage]} · ${splitName(split)}${step === undefined ? '' : ` · update ${step}`}`;
}

export function outcomeOf(episode: { score: number }): keyof typeof OUTCOME_LOOKS {
  return episode.score >= 1 ? 'solved' : 'unsolved';
}
