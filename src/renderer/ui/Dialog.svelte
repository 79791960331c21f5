<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { LabApi } from '../../contract/lab.ts';
  import { Action } from '../lab/action.svelte.ts';
  import Button from './Button.svelte';
  import Notice from './Notice.svelte';

  interface Props {
    title: string;
    /** The text of the button that does it. */
    verb: string;
    /** The dialog closes when this succeeds, and otherwise shows why not. */
    request: (lab: LabApi) => unknown;
    onclose: () => void;
    children: Snippet;
  }
  const { title, verb, request, onclose, children }: Props = $props();
  const action = new Action();
  let dialog = $state<HTMLDialogElement>();

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    void action.perform(async (lab) => {
      await request(lab);
      dialog?.close();
    });
  }
</script>

<dialog class="card" aria-label={title} bind:this={dialog} {onclose} {@attach (element) => element.showModal()}>
  <form class="stack" onsubmit={submit}>
    <h2>{title}</h2>
    {@render children()}
    {#if action.error}<Notice tone="bad" title="That did not work" message={action.error} />{/if}
    <div class="row buttons">
      <Button onclick={() => dialog?.close()}>{action.busy ? 'Hide' : 'Cancel'}</Button>
      <Button primary type="submit" aria-busy={action.busy}>{action.busy ? 'Working…' : verb}</Button>
    </div>
  </form>
</dialog>

<style>
  dialog {
    box-shadow: var(--shadow);
    color: inherit;
    margin: auto;
    padding: var(--space-5);
    width: 40rem;
  }
  dialog::backdrop {
    background: rgb(0 0 0 / 45%);
  }
  form {
    --gap: var(--space-4);
  }
  .buttons {
    justify-content: end;
  }
</style>
