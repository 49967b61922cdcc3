// A small agent on the AI SDK. The SDK has no summariser and no store, so those are written here.
// Usage: node ai-sdk-agent.mjs SESSION < message
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { createMCPClient } from "@ai-sdk/mcp";
import { Experimental_StdioMCPTransport } from "@ai-sdk/mcp/mcp-stdio";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { APICallError, generateText } from "ai";

const { BASE_URL, API_KEY, MODEL, WINDOW, MCP_SERVER } = process.env;
const model = createOpenAICompatible({ name: "local", baseURL: BASE_URL, apiKey: API_KEY })(MODEL);
const [command, ...args] = JSON.parse(MCP_SERVER);
const mcp = await createMCPClient({ transport: new Experimental_StdioMCPTransport({ command, args }) });
const tools = await mcp.tools();

const file = `${homedir()}/${process.argv[2]}.json`;
const state = existsSync(file) ? JSON.parse(readFileSync(file)) : { summary: "", messages: [], used: 0 };
const size = (value) => Buffer.byteLength(JSON.stringify(value)) / 4;

async function ask(options) {
  const result = await generateText({ model, ...options });
  const isFinished = ["stop", "tool-calls"].includes(result.finishReason);
  if (!isFinished || !(result.text.trim() || result.toolCalls.length)) throw new Error("no usable reply");
  return result;
}

// Folds all but the last exchange into the summary, in parts that fit. A failure changes nothing.
async function compact() {
  const cut = state.messages.findLastIndex((message) => message.role !== "tool");
  const parts = [];
  for (const message of state.messages.slice(0, cut)) {
    if (!parts.length || size([parts.at(-1), message]) > WINDOW / 2) parts.push([]);
    parts.at(-1).push(message);
  }
  let { summary } = state;
  for (const part of parts) {
    const prompt = `${summary}\n${JSON.stringify(part)}\nSummarise this conversation.`;
    summary = (await ask({ instructions: "You write summaries.", prompt })).text;
  }
  Object.assign(state, { summary, messages: state.messages.slice(cut) });
}

async function step() {
  const summary = state.summary ? [{ role: "user", content: `So far: ${state.summary}` }] : [];
  const instructions = readFileSync("AGENTS.md", "utf8");
  return ask({ instructions, messages: [...summary, ...state.messages], tools });
}

try {
  state.messages.push({ role: "user", content: readFileSync(0, "utf8") });
  let result;
  do {
    if (state.used + size(state.messages.at(-1)) > 0.8 * WINDOW) await compact().catch(console.error);
    result = await step().catch(async (error) => {
      if (!(APICallError.isInstance(error) && /context length/.test(error.message))) throw error;
      await compact();
      return step();
    });
    // A call and its results are stored together, so a kill cannot leave a call open.
    state.messages.push(...result.response.messages);
    state.used = result.usage.totalTokens;
    writeFileSync(`${file}.new`, JSON.stringify(state));
    renameSync(`${file}.new`, file);
  } while (result.toolCalls.length);
  console.log(result.text);
} finally {
  await mcp.close();
}
