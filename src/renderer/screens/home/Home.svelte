<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { isExample } from '../../../contract/example.ts';
  import { link } from '../../../contract/routes.ts';
  import { isLive } from '../../../contract/run.ts';
  import { counted } from '../../format.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Page from '../../ui/Page.svelte';
  import Section from '../../ui/Section.svelte';
  import type { ScreenProps } from '../screen.ts';
  import LiveRun from './LiveRun.svelte';
  import PastRuns from './PastRuns.svelte';
  import Presets from './Presets.svelte';

  const LATEST_RUNS = 6;
  const WELCOME =
    'A planner sets sub-goals and an executor carries them out. A run trains both on this machine, evaluates the agent ' +
    'after each stage, and goes on if you close the lab.';

  const { runs: all }: ScreenProps = $props();
  const runs = $derived(all.filter(({ id }) => !isExample(id)));
  const presets = new Query((lab) => lab.presets());
  const machine = new Query((lab) => lab.machine());
  const firstLaunch = $derived(runs.length === 0);
  const queued = $derived(runs.filter(({ state }) => state === 'queued').length);
  const working = $derived(runs.filter(({ state }) => isLive(state) && state !== 'queued').reverse());
  const past = $derived(runs.filter(({ state }) => !isLive(state)).slice(0, LATEST_RUNS));
</script>

<Page title={firstLaunch ? 'Train your first agent' : 'Home'} about={firstLaunch ? WELCOME : undefined}>
  {#snippet actions()}<Button primary={!firstLaunch} icon={Plus} href={link('new')}>New experiment</Button>{/snippet}
  {#if machine.value?.damaged.length}
    <Notice tone="warning" title="A file of the workspace was damaged" message={machine.value.damaged.join('\n')}>
      The lab went on from its backup, where it had one, and kept the damaged file. Check your saved reports and
      settings, then delete it.
    </Notice>
  {/if}
  {#if working.length + queued > 0}
    <Section title="Running">
      {#snippet aside()}{#if queued > 0}<a href={link('runs')}>{counted(queued, 'run')} in the queue</a>{/if}{/snippet}
      {#each working as run (run.id)}<LiveRun {run} />{/each}
    </Section>
  {/if}
  {#if past.length > 0}
    <Section title="Latest runs">
      {#snippet aside()}<a href={link('runs')}>See all {counted(all.length, 'run')}</a>{/snippet}
      <PastRuns runs={past} />
    </Section>
  {/if}
  <Loaded query={presets} what="the presets">
    {#snippet children(offered)}<Presets presets={offered} {firstLaunch} />{/snippet}
  </Loaded>
</Page>
