<script lang="ts">
  import type { Discarded } from '../../../contract/api/machine.ts';
  import { counted } from '../../format.ts';
  import ActionButton from '../../ui/ActionButton.svelte';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';

  const { trash }: { trash: Discarded[] } = $props();
  let confirming = $state(false);
</script>

<div class="card">
  <div class="row spread line">
    <h3>Trash</h3>
    {#if trash.length > 0}<Button onclick={() => (confirming = true)}>Empty the trash</Button>{:else}<span
        class="muted"
      >
        Deleted runs and datasets wait here.
      </span>{/if}
  </div>
  <ul class="scrolls">
    {#each trash as { kind, name, ticket } (ticket)}
      <li class="row spread line">
        <span class="clipped">{kind === 'runs' ? 'Run' : 'Dataset'} {name}</span>
        <ActionButton quiet label="Restore {name}" what="restore it" request={(lab) => lab.restore([ticket])}>
          Restore
        </ActionButton>
      </li>
    {/each}
  </ul>
</div>
{#if confirming}
  <Dialog
    title="Empty the trash?"
    verb="Delete for good"
    request={(lab) => lab.emptyTrash()}
    onclose={() => (confirming = false)}
  >
    <p>This deletes {counted(trash.length, 'item')}, and cannot be undone.</p>
  </Dialog>
{/if}

<style>
  ul {
    max-height: 15rem;
  }
  .line {
    padding: var(--space-2) var(--space-4);
  }
  li {
    border-top: var(--border);
  }
</style>
