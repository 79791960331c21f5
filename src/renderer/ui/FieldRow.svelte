<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import Undo from '@lucide/svelte/icons/undo-2';
  import type { Field } from '../../contract/settings.ts';
  import { desktop } from '../lab/connection.svelte.ts';
  import Button from './Button.svelte';
  import { labelOf, PATH_KINDS, textOf, valueOf } from './fields.ts';
  import FormRow from './FormRow.svelte';
  import Ticks from './Ticks.svelte';

  interface Props {
    field: Field;
    value: unknown;
    /** Null clears it. */
    onchange: (value: unknown) => void;
    /** Given while there is a change to take back. */
    onreset?: () => void;
    /** Why it cannot be changed. */
    fixedBy?: string;
    /** Labels by value: all that a choice offers, or else hints for a text. */
    options?: (readonly [string, string])[];
  }
  const { field, value, onchange, onreset, fixedBy, options: given }: Props = $props();
  const { path, kind, reference } = $derived(field);
  const options = $derived(given ?? field.options.map((option) => [option, option] as const));
  const disabled = $derived(fixedBy !== undefined);

  async function browse(): Promise<void> {
    const chosen = await desktop?.choosePath(PATH_KINDS[path]!);
    if (chosen) onchange(chosen);
  }
</script>

<FormRow
  label={labelOf(path)}
  help={fixedBy ? `${field.help}. ${fixedBy} fixes it` : field.help}
  path={path.includes('.') ? path : undefined}
  {reference}
  wide={kind === 'choices'}
>
  {#snippet children(tie)}
    {#if kind === 'switch'}
      <input
        {...tie}
        type="checkbox"
        {disabled}
        checked={value === true}
        onchange={(event) => onchange(event.currentTarget.checked)}
      />
    {:else if kind === 'choice'}
      <select {...tie} {disabled} value={value ?? ''} onchange={(event) => onchange(event.currentTarget.value || null)}>
        {#each options as [option, label] (option)}<option value={option}>{label}</option>{/each}
      </select>
    {:else if kind === 'choices'}
      <Ticks {options} {disabled} chosen={(value ?? []) as string[]} {onchange} />
    {:else}
      <input
        {...tie}
        {disabled}
        list={given && `${tie.id}-hints`}
        autocomplete="off"
        placeholder={textOf(field, field.default)}
        value={textOf(field, value)}
        onchange={(event) => onchange(valueOf(field, event.currentTarget.value))}
      />
      {#if given}
        <datalist id="{tie.id}-hints">
          {#each given as [hint] (hint)}<option value={hint}></option>{/each}
        </datalist>
      {/if}
      {#if desktop && PATH_KINDS[path]}<Button
          icon={FolderOpen}
          label="Browse for {labelOf(path)}"
          onclick={browse}
        />{/if}
    {/if}
    {#if onreset}<Button quiet icon={Undo} label="Reset {path}" onclick={onreset} />{/if}
  {/snippet}
</FormRow>
