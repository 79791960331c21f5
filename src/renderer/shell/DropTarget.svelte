<script lang="ts">
  import { fileLink } from '../../contract/routes.ts';
  import { pathOfDrop } from '../lab/files.svelte.ts';
  import { attempt } from '../lab/toasts.svelte.ts';
  import { go } from '../navigation.svelte.ts';

  let hovering = $state(false);

  function hover(event: DragEvent): void {
    hovering = event.dataTransfer?.types.includes('Files') ?? false;
    if (hovering) event.preventDefault();
  }

  function drop(event: DragEvent): void {
    const { dataTransfer } = event;
    hovering = false;
    if (!dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    void attempt('take that file', async (lab) => go(fileLink(await pathOfDrop(lab, dataTransfer))));
  }
</script>

<svelte:window ondragover={hover} ondragleave={(event) => (hovering &&= event.relatedTarget !== null)} ondrop={drop} />

{#if hovering}<div>Drop a dataset to import it, or an experiment's YAML file to open it</div>{/if}

<style>
  div {
    background: color-mix(in srgb, var(--surface) 90%, transparent);
    border: 2px dashed var(--accent);
    border-radius: var(--radius);
    display: grid;
    font-size: var(--text-heading);
    inset: var(--space-3);
    place-content: center;
    pointer-events: none;
    position: fixed;
    z-index: 4;
  }
</style>
