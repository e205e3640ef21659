// A real MCP Apps host: shows one tool result in a sandboxed frame, through AppBridge.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

window.show = async (html, result, theme, callTool) => {
  const frame = document.createElement("iframe");
  frame.sandbox = "allow-scripts";
  frame.style = "width: 100%; border: 0";
  document.body.replaceChildren(frame);
  const offers = callTool ? { serverTools: {} } : {};
  const bridge = (window.bridge = new AppBridge(null, { name: "test", version: "1" }, offers, { hostContext: { theme } }));
  if (callTool) bridge.oncalltool = (params) => callTool(params);
  bridge.onsizechange = ({ height }) => (frame.height = height);
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: {} });
    await bridge.sendToolResult(result);
  };
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html;
};
