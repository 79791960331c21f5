<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { toasts } from '../lab/toasts.svelte.ts';
  import Button from '../ui/Button.svelte';
</script>

<div class="stack toasts" aria-live="polite">
  {#each toasts.shown as toast (toast)}
    <div
      class="card row"
      data-tone={toast.fault === undefined ? 'accent' : 'bad'}
      role={toast.fault === undefined ? 'status' : 'alert'}
    >
      <div class="words">
        <strong>{toast.title}</strong>
        {#if toast.fault}<p>{toast.fault}</p>{/if}
      </div>
      {#if toast.action}
        <Button
          onclick={() => {
            toast.action?.perform();
            toasts.dismiss(toast);
          }}
        >
          {toast.action.label}
        </Button>
      {/if}
      <Button quiet icon={X} label="Dismiss" onclick={() => toasts.dismiss(toast)} />
    </div>
  {/each}
</div>

<style>
  .toasts {
    bottom: var(--space-5);
    position: fixed;
    right: var(--space-6);
    width: 26rem;
    z-index: 3;
  }
  .card {
    box-shadow:
      inset 3px 0 var(--tone),
      var(--shadow);
    padding: var(--space-3) var(--space-2) var(--space-3) var(--space-4);
  }
  .words {
    flex: 1;
    overflow-wrap: anywhere;
  }
</style>
