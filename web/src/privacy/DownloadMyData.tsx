import { useMutation } from "@apollo/client/react";
import { Text } from "@mantine/core";
import { graphql } from "~/gql";
import { useRoute } from "~/sheets/useRoute";
import { ActionButton } from "~/ui/ActionButton";
import { Section } from "~/ui/Facts";
import { saveFile } from "~/ui/saveFile";

const ExportMyData = graphql(`
  mutation ExportMyData {
    exportMyData {
      url
    }
  }
`);

export function DownloadMyData() {
  const [ask] = useMutation(ExportMyData, { fetchPolicy: "no-cache" });
  const route = useRoute();

  async function download() {
    const { pathname, searchParams } = new URL((await ask()).data?.exportMyData?.url ?? "", location.origin);
    await saveFile(await route(pathname, Object.fromEntries(searchParams)), "my-data.zip");
  }

  return (
    <Section
      title="Your data"
      action={
        <ActionButton variant="default" action={download}>
          Download my data
        </ActionButton>
      }
    >
      <Text size="sm" c="dimmed">
        One archive with your account, profile, applications, notifications and files, as you see them here. For what
        employers wrote about you, ask whoever runs this service.
      </Text>
    </Section>
  );
}
