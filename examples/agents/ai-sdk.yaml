format: 1
install: install Node.js 22 or later, and run `npm ci` in the folder of this recipe
version: [node, --print, "require('{{ here }}/node_modules/ai/package.json').version"]
start: [node, "{{ here }}/ai-sdk-agent.mjs", "{{ session }}"]
stdin: "{{ text }}"
window: 32000
env:
  BASE_URL: "{{ url }}/v1"
  API_KEY: "{{ key }}"
  MODEL: "{{ model }}"
  WINDOW: "{{ window }}"
  MCP_SERVER: "{{ [mcp_command] + mcp_args }}"
