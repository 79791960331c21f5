<script lang="ts">
  import { link } from '../../../contract/routes.ts';
  import { runTitle } from '../../format.ts';
  import { choose } from '../../navigation.svelte.ts';
  import Empty from '../../ui/Empty.svelte';
  import Page from '../../ui/Page.svelte';
  import Select from '../../ui/Select.svelte';
  import type { ScreenProps } from '../screen.ts';
  import PairBrowser from './PairBrowser.svelte';
  import { evaluatedAgents } from './pairs.ts';

  const { runs: all, choices }: ScreenProps = $props();
  const runs = $derived(all.filter(({ results }) => results.length > 0));
  /** At first, a run's earliest agent against its latest. */
  const sides = $derived.by(() => {
    const first = runs.find(({ id }) => id === choices.a) ?? runs.at(0);
    if (!first) return [];
    const second = runs.find(({ id }) => id === choices.b) ?? first;
    return [first, second].map((run, index) => {
      const [side, agents] = [index === 0 ? 'a' : 'b', evaluatedAgents(run)];
      const usual = agents.at(index === 0 && first === second ? 0 : -1)!;
      return { side, run, agents, agent: agents.find(({ key }) => key === choices[`${side}Agent`]) ?? usual };
    });
  });
</script>

<Page title="Episodes" about="Two agents side by side, on each task that both played." fitted>
  {#if sides.length === 0}
    <Empty title="No evaluated agent yet">
      Episodes appear here once a <a href={link('new')}>run</a> has tested an agent.
    </Empty>
  {:else}
    <div class="sides">
      {#each sides as { side, run, agents, agent } (side)}
        {const name = $derived(side.toUpperCase())}
        <div class="side">
          <Select
            stacked
            label="Run {name}"
            options={runs.map((other) => [other.id, runTitle(other)])}
            value={run.id}
            onchange={(id) => choose({ a: sides[0].run.id, b: sides[1].run.id, [side]: id })}
          />
          <Select
            stacked
            label="Agent {name}"
            options={agents.map(({ key, title }) => [key, title])}
            value={agent.key}
            onchange={(key) => choose({ [`${side}Agent`]: key })}
          />
        </div>
      {/each}
    </div>
    <PairBrowser {sides} {choices} />
  {/if}
</Page>

<style>
  .sides {
    display: grid;
    gap: var(--space-5);
    grid-template-columns: 1fr 1fr;
    max-width: 72rem;
  }
  .side {
    display: grid;
    gap: var(--space-2);
    grid-template-columns: minmax(0, 2fr) minmax(0, 1fr);
  }
</style>
