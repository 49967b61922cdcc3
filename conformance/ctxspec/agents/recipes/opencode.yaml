format: 1
install: npm install --global opencode-ai
version: [opencode, --version]
start: [opencode, run, --pure]
resume: [opencode, run, --pure, --continue]
stdin: "{{ text }}"
acp: [opencode, acp, --pure]
read: {name: read, arguments: {filePath: "{{ path }}"}}
env:
  OPENCODE_DISABLE_AUTOUPDATE: 1
  OPENCODE_DISABLE_MODELS_FETCH: 1
  OPENCODE_DISABLE_LSP_DOWNLOAD: 1
  OPENCODE_DISABLE_DEFAULT_PLUGINS: 1
  OPENCODE_DISABLE_CLAUDE_CODE: 1
  npm_config_offline: true
  DO_NOT_TRACK: 1
files:
  .config/opencode/opencode.json:
    autoupdate: false
    share: disabled
    model: "stand-in/{{ model }}"
    enabled_providers: [stand-in]
    provider:
      stand-in:
        npm: "@ai-sdk/openai-compatible"
        options: {baseURL: "{{ url }}/v1", apiKey: "{{ key }}"}
        models:
          "{{ model }}": {limit: {context: "{{ window }}", output: 4000}}
    mcp:
      kit: {type: local, command: "{{ [mcp_command] + mcp_args }}"}
