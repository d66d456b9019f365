/** Hands a fetched file to the browser as a download. A transfer that breaks off throws, and saves nothing. */
export async function saveFile(response: Response, name: string) {
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // Some browsers read the data only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
