format: 1
install: npm install --global @earendil-works/pi-coding-agent
version: [pi, --version]
start: [pi, --provider, stand-in, --model, "{{ model }}", --print, "{{ text }}"]
resume: [pi, --provider, stand-in, --model, "{{ model }}", --continue, --print, "{{ text }}"]
read: {name: read, arguments: {path: "{{ path }}"}}
env:
  PI_OFFLINE: 1
  PI_TELEMETRY: 0
  DO_NOT_TRACK: 1
files:
  .pi/agent/models.json:
    providers:
      stand-in:
        baseUrl: "{{ url }}"
        api: anthropic-messages
        apiKey: "{{ key }}"
        models: [{id: "{{ model }}", contextWindow: "{{ window }}", maxTokens: 4000}]
  .pi/agent/settings.json: {enableInstallTelemetry: false}
  .pi/agent/mcp.json:
    mcpServers:
      kit: {command: "{{ mcp_command }}", args: "{{ mcp_args }}", exposure: direct}
