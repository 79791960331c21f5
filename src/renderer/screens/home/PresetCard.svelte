<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import type { Preset } from '../../../contract/api/drafts.ts';
  import type { LabApi } from '../../../contract/lab.ts';
  import { link, runLink } from '../../../contract/routes.ts';
  import { go } from '../../navigation.svelte.ts';
  import ActionButton from '../../ui/ActionButton.svelte';
  import Button from '../../ui/Button.svelte';
  import Cost from '../draft/Cost.svelte';

  const { preset, featured = false }: { preset: Preset; featured?: boolean } = $props();
  const { id, experiment } = $derived(preset);
  const draft = $derived({ preset: id, changes: {} });
  const start = async (lab: LabApi): Promise<void> => go(runLink((await lab.start(draft)).id));
</script>

<article class={['card padded stack', { featured }]}>
  <svelte:element this={featured ? 'h2' : 'h3'}>{id}</svelte:element>
  <p class="muted">{preset.description}</p>
  {#if featured}<Cost {draft} />{/if}
  <div class="row">
    {#if experiment}
      <ActionButton primary={featured} icon={Play} what="start the run" request={start}>Start {id}</ActionButton>
      <Button quiet href={link('new', { preset: id })} label="Adjust {id}">Adjust</Button>
    {:else}
      <Button href={link('study', { preset: id })}>Set up {id}</Button>
    {/if}
  </div>
</article>

<style>
  p {
    flex: 1;
    max-width: 44rem;
  }
  .featured {
    --gap: var(--space-4);
    border-color: var(--accent);
    padding: var(--space-5);
  }
</style>
