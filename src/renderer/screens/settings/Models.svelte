<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { Machine } from '../../../contract/api/machine.ts';
  import { formatBytes } from '../../format.ts';
  import ActionButton from '../../ui/ActionButton.svelte';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import FormRow from '../../ui/FormRow.svelte';
  import Section from '../../ui/Section.svelte';

  const { models, modelCache, onchange }: Pick<Machine, 'models' | 'modelCache'> & { onchange: () => void } = $props();
  let wanted = $state('');
  let doomed = $state<string>();
</script>

<Section title="Models on disk">
  <div class="card">
    {#each models as { id, bytes, hasWeights } (id)}
      <div class="row model">
        <span class="clipped">{id}</span>
        {#if !hasWeights}<span class="tag">no weights yet</span>{/if}
        <span class="pushed muted number">{formatBytes(bytes)}</span>
        <Button quiet icon={Trash} label="Delete {id}" onclick={() => (doomed = id)} />
      </div>
    {/each}
    <FormRow label="Download a model" help="A run downloads its own, so this only saves it the wait">
      {#snippet children(tie)}
        <input {...tie} placeholder="owner/name" bind:value={wanted} />
        <ActionButton
          icon={Download}
          label="Download"
          disabled={!wanted.trim()}
          what="download the model"
          request={(lab) => lab.downloadModel(wanted.trim()).finally(onchange)}
        />
      {/snippet}
    </FormRow>
  </div>
  <p class="note">They are in Hugging Face's cache, {modelCache}, which other tools share.</p>
</Section>
{#if doomed}
  <Dialog
    title="Delete {doomed}?"
    verb="Delete"
    request={(lab) => lab.deleteModel(doomed!).then(onchange)}
    onclose={() => (doomed = undefined)}
  >
    <p>Every tool that uses this model, and every run of it, will have to download it again.</p>
  </Dialog>
{/if}

<style>
  .model {
    border-bottom: var(--border);
    padding: var(--space-1) var(--space-2) var(--space-1) var(--space-4);
  }
</style>
