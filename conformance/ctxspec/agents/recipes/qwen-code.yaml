format: 1
install: npm install --global @qwen-code/qwen-code
version: [qwen, --version]
start: [qwen, --prompt, "{{ text }}"]
resume: [qwen, --continue, --prompt, "{{ text }}"]
acp: [qwen, --acp]
window: 88000 # It holds back 33,000.
read: {name: read_file, arguments: {file_path: "{{ path }}"}}
summary_wrapper: "<state_snapshot>{{ summary }}</state_snapshot>"
env:
  OPENAI_API_KEY: "{{ key }}"
  OPENAI_BASE_URL: "{{ url }}/v1"
  OPENAI_MODEL: "{{ model }}"
  DO_NOT_TRACK: 1
files:
  .qwen/settings.json:
    general: {enableAutoUpdate: false, enableAutoUpdateNotification: false}
    privacy: {usageStatisticsEnabled: false}
    telemetry: {enabled: false}
    security: {auth: {selectedType: openai}}
    model:
      name: "{{ model }}"
      generationConfig: {contextWindowSize: "{{ window }}"}
    mcpServers:
      kit: {command: "{{ mcp_command }}", args: "{{ mcp_args }}", trust: true, alwaysLoadTools: true}
