<script lang="ts">
  import type { DatasetsApi } from '../../../contract/api/datasets.ts';
  import type { Spread } from '../../../contract/dataset.ts';
  import { formatCount, formatPercent, RULE_TITLES, splitName } from '../../../reports/format.ts';
  import { counted } from '../../format.ts';
  import Facts from '../../ui/Facts.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Section from '../../ui/Section.svelte';
  import Histogram from './Histogram.svelte';

  const { dataset }: { dataset: Awaited<ReturnType<DatasetsApi['getDataset']>> } = $props();
  const { histograms, overlap } = $derived(dataset);
  const notes = $derived(Object.entries(dataset.notes));
  const describe = ({ least, median, most }: Spread): string => `${least} to ${most}, median ${median}`;
</script>

<div class="card padded">
  <Facts
    facts={{
      Source: dataset.source,
      'Sub-goals': RULE_TITLES[dataset.rule].split('.')[0],
      'Steps a sub-goal': describe(dataset.stepsPerSubgoal),
      'Refused steps': `${formatCount(dataset.failedCommands)} (${formatPercent(dataset.failedCommands / dataset.steps)})`,
    }}
  />
</div>
<Section title="Lengths and rewards">
  <div class="cards">
    <Histogram title="Steps an episode" note={describe(dataset.stepsPerEpisode)} histogram={histograms.steps} />
    <Histogram
      title="Sub-goals an episode"
      note={describe(dataset.subgoalsPerEpisode)}
      histogram={histograms.subgoals}
    />
    <Histogram
      title="Final score"
      note="{formatPercent(dataset.solved / dataset.episodes)} solved"
      histogram={histograms.score}
    />
  </div>
</Section>
<Section title="Overlap with test tasks">
  {#if overlap.checked}
    <div class="card">
      <table>
        <thead>
          <tr>
            <th>Test set</th><th class="number">Its tasks</th><th class="number">
              Also in this dataset, by {overlap.by}
            </th><th class="number">Episodes that play them</th>
          </tr>
        </thead>
        <tbody>
          {#each overlap.sets as { name, testTasks, sharedTasks, episodes } (name)}
            <tr>
              <th scope="row">{splitName(name)}</th>
              {#each [testTasks, sharedTasks, episodes] as count, column (column)}<td class="number">
                  {formatCount(count)}
                </td>{/each}
            </tr>
          {/each}
        </tbody>
      </table>
    </div>
    <p class="note">
      A score on a task that the dataset plays does not show that the agent generalises.
      {#if overlap.unidentified > 0}Not checked: {counted(overlap.unidentified, 'episode')} with no task id.{/if}
    </p>
  {:else}
    <Notice tone="neutral" title="Not checked" message={overlap.reason} />
  {/if}
</Section>
{#if notes.length > 0}
  <Section title="Left out or assumed">
    <ul class="card padded">
      {#each notes as [note, count] (note)}<li>{formatCount(count)} × {note}</li>{/each}
    </ul>
  </Section>
{/if}
