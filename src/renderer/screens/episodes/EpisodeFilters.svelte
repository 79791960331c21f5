<script lang="ts">
  import type { EpisodeSummary } from '../../../contract/run.ts';
  import { formatCount, splitName, STAGE_TITLES } from '../../../reports/format.ts';
  import type { Choices } from '../../routes.ts';
  import Select from '../../ui/Select.svelte';
  import { OUTCOME_LOOKS } from './outcome.ts';

  interface Props {
    all: EpisodeSummary[];
    matching: number;
    choices: Choices;
    onchoose: (changes: Choices) => void;
  }
  const { all, matching, choices, onchoose }: Props = $props();
</script>

<div class="row filters">
  <Select
    label="Agent"
    options={[...new Map(all.map(({ stage }) => [stage, STAGE_TITLES[stage]]))]}
    value={choices.agent}
    onchange={(agent) => onchoose({ agent })}
  />
  <Select
    label="Split"
    options={[...new Map(all.map(({ split }) => [split, splitName(split)]))]}
    value={choices.split}
    onchange={(split) => onchoose({ split })}
  />
  <Select
    label="Outcome"
    options={Object.entries(OUTCOME_LOOKS).map(([outcome, { label }]) => [outcome, label])}
    value={choices.outcome}
    onchange={(outcome) => onchoose({ outcome })}
  />
  <span class="muted number" role="status">{formatCount(matching)} of {formatCount(all.length)} episodes</span>
</div>

<style>
  .filters {
    flex-wrap: wrap;
    gap: var(--space-4);
  }
  span {
    margin-left: auto;
  }
</style>
