<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import type { Preset } from '../../../contract/lab.ts';
  import { Action } from '../../lab/action.svelte.ts';
  import { runLink } from '../../routes.ts';
  import Button from '../../ui/Button.svelte';
  import Facts from '../../ui/Facts.svelte';
  import Notice from '../../ui/Notice.svelte';

  const { preset, featured = false }: { preset: Preset; featured?: boolean } = $props();
  const starting = new Action();

  function start(): Promise<void> {
    return starting.perform(async (lab) => {
      const run = await lab.startRun({ preset: preset.id });
      location.hash = runLink(run.id);
    });
  }
</script>

<article class={['card padded stack', { featured }]}>
  <svelte:element this={featured ? 'h2' : 'h3'}>{preset.experiment.name}</svelte:element>
  <p class="muted">{preset.experiment.description}</p>
  <Facts facts={{ Benchmark: preset.experiment.benchmark.name, Model: preset.experiment.model }} />
  {#if starting.error}<Notice tone="bad" title="The run did not start" message={starting.error} />{/if}
  <div class="row spread">
    <Button primary={featured} icon={Play} disabled={starting.busy} onclick={start}>
      {starting.busy ? 'Starting…' : `Start ${preset.id}`}
    </Button>
    <code class="muted" title="The same from a terminal">npx multi2 run {preset.id}</code>
  </div>
</article>

<style>
  p {
    flex: 1;
    max-width: 44rem;
  }
  .featured {
    border-color: var(--accent);
    padding: var(--space-5);
  }
</style>
