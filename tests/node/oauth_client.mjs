// The official TypeScript client. It prints the URL to open, then calls a tool for each line that it is sent.
import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";

const [url, name] = process.argv.slice(2);
const listener = createServer((_, response) => response.end("Connected.")).listen(0, "127.0.0.1");
await once(listener, "listening");
const redirectUrl = `http://127.0.0.1:${listener.address().port}/callback`;

const kept = {};
const authProvider = {
  redirectUrl,
  clientMetadata: {
    client_name: name,
    redirect_uris: [redirectUrl],
    grant_types: ["authorization_code", "refresh_token"],
    token_endpoint_auth_method: "client_secret_basic",
  },
  state: () => "a state & more",
  redirectToAuthorization: (address) => console.log(address.href),
};
for (const [read, save] of Object.entries({
  clientInformation: "saveClientInformation",
  tokens: "saveTokens",
  codeVerifier: "saveCodeVerifier",
  discoveryState: "saveDiscoveryState",
})) {
  authProvider[read] = () => kept[read];
  authProvider[save] = (value) => void (kept[read] = value);
}

const transport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });
const first = transport();
const returning = once(listener, "request");
await new Client({ name, version: "1" }).connect(first).catch((error) => {
  if (!(error instanceof UnauthorizedError)) throw error;
});
await first.finishAuth(new URL((await returning)[0].url, redirectUrl).searchParams);

// With its access token spoilt, the client has to renew it.
kept.tokens.access_token += "x";
const client = new Client({ name, version: "1" });
await client.connect(transport());
for await (const line of createInterface({ input: process.stdin })) {
  const [tool, given] = JSON.parse(line);
  const text = await client.callTool({ name: tool, arguments: given }).then(
    (result) => result.content[0].text,
    (error) => `Failed: ${error}`,
  );
  console.log(JSON.stringify(text));
}
process.exit();
