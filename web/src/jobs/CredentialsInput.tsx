import { useQuery } from "@apollo/client/react";
import { MultiSelect, type MultiSelectProps } from "@mantine/core";
import { CredentialTypes } from "~/credentials/CredentialForm";
import { useEveryPage } from "~/ui/paging";
import { namedOptions } from "~/ui/values";

export function CredentialsInput(props: MultiSelectProps) {
  const kinds = useEveryPage(useQuery(CredentialTypes, { fetchPolicy: "cache-first" }));
  return <MultiSelect searchable data={namedOptions(kinds, props.value)} {...props} />;
}
