<script lang="ts">
  import type { LabApi } from '../../contract/lab.ts';
  import { choosePath } from '../lab/files.svelte.ts';
  import ActionButton from './ActionButton.svelte';

  /** The box hides the end of a longer one. */
  const LONG_PATH = 36;

  interface Props {
    label: string;
    /** A path on the lab's machine. A file that is chosen in a browser is uploaded there. */
    value: string;
    placeholder?: string;
    required?: boolean;
    takesFolder?: boolean;
  }
  let { label, value = $bindable(), placeholder, required = false, takesFolder = false }: Props = $props();
  const id = $props.id();
  const pick = (folder: boolean) => async (lab: LabApi) => (value = (await choosePath(lab, folder)) ?? value);
</script>

<div class="labelled">
  <label for={id}>{label}</label>
  <div class="row">
    <input {id} {placeholder} {required} bind:value />
    <ActionButton what="take that file" label="Choose a file: {label}" request={pick(false)}>
      Choose a file
    </ActionButton>
    {#if takesFolder}<ActionButton what="take that folder" request={pick(true)}>Choose a folder</ActionButton>{/if}
  </div>
  {#if value.length > LONG_PATH}<span class="note clipped">…/{value.split(/[/\\]/).at(-1)}</span>{/if}
</div>

<style>
  input {
    flex: 1;
  }
</style>
