format: 1
install: npm install --global @google/gemini-cli
version: [gemini, --version]
start: [gemini, --model, gemini-2.5-pro, --prompt, "{{ text }}"]
resume: [gemini, --model, gemini-2.5-pro, --resume, latest, --prompt, "{{ text }}"]
acp: [gemini, --model, gemini-2.5-pro, --acp]
own_window: 1048576
read: {name: read_file, arguments: {file_path: "{{ path }}"}}
env:
  GEMINI_API_KEY: "{{ key }}"
  GOOGLE_GEMINI_BASE_URL: "{{ url }}"
  GEMINI_CLI_TRUST_WORKSPACE: true
  GEMINI_CLI_NO_RELAUNCH: true
  DO_NOT_TRACK: 1
files:
  .gemini/settings.json:
    general: {enableAutoUpdate: false, enableAutoUpdateNotification: false}
    privacy: {usageStatisticsEnabled: false}
    telemetry: {enabled: false}
    security: {auth: {selectedType: gemini-api-key}}
    context: {fileName: AGENTS.md}
    # It lists its own skills in an order that varies from start to start, so runs would differ.
    skills: {enabled: false}
    model:
      # Its window cannot be set, so the threshold is scaled to 70% of the case's window.
      compressionThreshold: "{{ none if window == 1048576 else 0.7 * window / 1048576 }}"
    mcpServers:
      kit: {command: "{{ mcp_command }}", args: "{{ mcp_args }}", trust: true}
