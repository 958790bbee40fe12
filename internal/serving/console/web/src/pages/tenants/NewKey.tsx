import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { api, result } from "../../api/client";
import type { Schemas } from "../../api/types";
import { Action } from "../../ui/Dialog";
import { SelectField, TextField } from "../../ui/fields";
import { makingSecret, SecretDialog } from "../../ui/secret";
import type { Values } from "../../ui/values";

const kinds: [string, string][] = [
  ["", "Read and write"],
  ["read_only", "Only read"],
  ["public", "Only show availability, in a public page"],
];

interface NewKeyProps {
  label: string;
  /** Left out, the children must have a field for it. */
  tenant?: string;
  onClose: () => void;
  children?: ComponentChildren;
}

/** Makes a key and shows it. That is also all that it takes to make a tenant. */
export function NewKey({ label, tenant, onClose, children }: NewKeyProps) {
  const [made, setMade] = useState<Schemas["Key"]>();

  async function make(values: Values) {
    const path = { tenant: tenant ?? values.pathSegment("tenant") };
    // A key for a tenant that has been deleted meanwhile would make a new one of that name.
    if (tenant) await result(api.GET("/admin/v1/tenants/{tenant}", { params: { path } }));
    const body = {
      name: values.text("name"),
      read_only: values.text("kind") === "read_only",
      public: values.text("kind") === "public",
      new_tenant: !tenant,
    };
    setMade(await makingSecret(result(api.POST("/admin/v1/tenants/{tenant}/keys", { params: { path }, body }))));
  }

  return (
    <>
      <Action label={label} submit="Make the key" primary onSubmit={make} onClose={onClose}>
        {children}
        <TextField name="name" label="Name of the key" hint="Who or what uses it. Events show this name." />
        <SelectField name="kind" label="It may" options={kinds} />
      </Action>
      {made?.key && (
        <SecretDialog title={`A new key for ${made.tenant}`} secret={made.key} onClose={() => setMade(undefined)}>
          {made.public
            ? "It may be printed in a page, and does not sign in here."
            : "It signs in to this console, and to the API."}{" "}
          Every instance knows it within 5 seconds.
        </SecretDialog>
      )}
    </>
  );
}
